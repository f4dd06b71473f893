//! The result of verifying a program's search, in words and as a diagram.

use std::fmt;

use queens_core::{Puzzle, Solution, Square, squares};
use queens_formats::diagram::{Diagram, Tone};

use super::Step;
use crate::{Conflict, Position, format_columns};

/// Whether a program's search is sound. It prints as one line, with none of the program's own text.
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Verdict {
    /// It reached all `solution_count` solutions.
    Complete { solution_count: usize },
    /// It reached `solution_count` solutions, and every other is a rotation or reflection of one.
    CompleteUpToSymmetry { solution_count: usize },
    /// It missed no solution before its first, and stopped there.
    FirstSolution,
    /// The program did not exit normally, and none of its `step_count` steps is wrong.
    Unfinished { step_count: usize },
    /// It has a wrong step.
    Wrong(WrongStep),
}

/// The first wrong step of a program's search.
#[derive(Debug)]
pub struct WrongStep {
    pub(super) index: usize,
    /// `None` if it is the end of the program.
    pub(super) step: Option<Step>,
    /// The queens on the board before it.
    pub(super) queens: Vec<Square>,
    pub(super) violation: Violation,
}

#[derive(Debug)]
pub(super) enum Violation {
    OffBoard { size: usize },
    Conflict(Conflict),
    Occupied(Square),
    NoQueen(Square),
    MissedSolution { columns: Solution, has_reached_image: bool },
}

impl WrongStep {
    /// Returns the board at the step. A missed solution's other queens are outlined.
    pub fn create_diagram<'a>(&self, puzzle: &'a Puzzle) -> Diagram<'a> {
        let position = Position { puzzle, queens: self.queens.clone() };
        let marked = match &self.violation {
            Violation::Conflict(conflict) => return position.create_conflict_diagram(&[*conflict]),
            Violation::OffBoard { .. } => Vec::new(),
            Violation::Occupied(square) | Violation::NoQueen(square) => vec![*square],
            Violation::MissedSolution { columns, .. } => squares(columns)
                .filter(|queen| !self.queens.contains(queen) && !puzzle.placed().contains(queen))
                .collect(),
        };
        Diagram { marked, tone: Tone::Failure, ..position.create_diagram() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete { solution_count: 0 } => f.write_str("sound: there is no solution"),
            Self::Complete { solution_count } => {
                write!(f, "sound: it reached every solution ({solution_count})")
            }
            Self::CompleteUpToSymmetry { solution_count } => write!(
                f,
                "sound up to symmetry: it reached {solution_count} of the solutions, and skipped only rotations and reflections of those; --task solve requires them all"
            ),
            Self::FirstSolution => {
                f.write_str("sound up to its first solution; --task count requires the others")
            }
            Self::Unfinished { step_count } => {
                write!(f, "unfinished: none of its {step_count} steps is wrong")
            }
            Self::Wrong(wrong_step) => wrong_step.fmt(f),
        }
    }
}

impl fmt::Display for WrongStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "wrong step {}, `{step}`: ", self.index + 1)?,
            None => write!(f, "wrong end, after step {}: ", self.index)?,
        }
        match &self.violation {
            Violation::OffBoard { size } => {
                write!(f, "it is off the {size}x{size} board, whose rows and columns count from 0")
            }
            Violation::Conflict(conflict) => {
                write!(f, "{} is {conflict}", conflict.square)?;
                if conflict.attacker.is_some_and(|queen| queen.row == conflict.square.row) {
                    f.write_str(
                        "; a program that overwrites a queen must print its `remove` first",
                    )?;
                }
                Ok(())
            }
            Violation::Occupied(square) => write!(f, "{square} already has a queen"),
            Violation::NoQueen(square) => write!(f, "{square} has no queen to remove"),
            Violation::MissedSolution { columns, has_reached_image } => {
                if self.queens.is_empty() {
                    f.write_str("the search never reaches the solution")?;
                } else {
                    let names = Vec::from_iter(self.queens.iter().map(Square::to_string)).join(" ");
                    write!(f, "it leaves the branch {names}, which still holds the solution")?;
                }
                write!(f, " with columns {}", format_columns(columns))?;
                if *has_reached_image {
                    f.write_str(
                        "; if it skips rotations and reflections on purpose, add --distinct",
                    )?;
                }
                Ok(())
            }
        }
    }
}
