//! The board during a search, and the reasons behind its steps.

use std::fmt;

use queens_core::{Event, Puzzle, Square, Swap, squares};
use queens_formats::diagram::{Attack, Diagram, Tone};

/// A puzzle and the queens that a search has put on it.
#[derive(Clone, Debug)]
pub struct Position<'a> {
    /// The puzzle.
    pub puzzle: &'a Puzzle,
    /// The queens, in the order of their placement.
    pub queens: Vec<Square>,
}

/// Why a square cannot have a queen. It prints as `attacked by r1c2 (same column)` or `blocked`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The square.
    pub square: Square,
    /// The queen that attacks it, or `None` if it is blocked.
    pub attacker: Option<Square>,
}

/// A row or a column, each of which needs a queen. It prints from 1, as `row 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// The row with this index.
    Row(usize),
    /// The column with this index.
    Column(usize),
}

impl Conflict {
    /// Returns the kind of line that the square shares with `attacker`.
    pub fn get_line_name(self, attacker: Square) -> &'static str {
        if attacker.row == self.square.row {
            "row"
        } else if attacker.column == self.square.column {
            "column"
        } else {
            "diagonal"
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.attacker {
            Some(queen) => write!(f, "attacked by {queen} (same {})", self.get_line_name(queen)),
            None => f.write_str("blocked"),
        }
    }
}

impl Line {
    /// Returns whether `square` is on the line.
    pub fn contains(self, square: Square) -> bool {
        self == Self::Row(square.row) || self == Self::Column(square.column)
    }

    /// Returns its squares on a board of `size`, in ascending order.
    pub fn list_squares(self, size: usize) -> impl Iterator<Item = Square> {
        (0..size).map(move |index| match self {
            Self::Row(row) => Square::new(row, index),
            Self::Column(column) => Square::new(index, column),
        })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row) => write!(f, "row {}", row + 1),
            Self::Column(column) => write!(f, "column {}", column + 1),
        }
    }
}

impl<'a> Position<'a> {
    /// The position before the first step.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, queens: Vec::new() }
    }

    /// Moves the queens as `event` does.
    #[inline]
    pub fn apply_event(&mut self, event: &Event<'_>) {
        match *event {
            Event::Place { square, .. } => self.queens.push(square),
            Event::Lift { square, .. } => {
                if let Some(index) = self.queens.iter().rposition(|&queen| queen == square) {
                    self.queens.remove(index);
                }
            }
            Event::Candidate { queens } => queens.clone_into(&mut self.queens),
            Event::StartRepair { columns, .. } => self.queens = squares(columns).collect(),
            Event::Swap { swap: Swap { row, other_row, is_made: true }, .. } => {
                let column = self.queens[row].column;
                self.queens[row].column = self.queens[other_row].column;
                self.queens[other_row].column = column;
            }
            Event::Test { .. } | Event::Swap { .. } | Event::Solution { .. } => {}
        }
    }

    /// Returns why `square` cannot have a queen, not counting any queen on `square` itself.
    pub fn find_conflict(&self, square: Square) -> Option<Conflict> {
        if self.puzzle.is_blocked(square) {
            return Some(Conflict { square, attacker: None });
        }
        let mut queens = self.queens.iter().chain(self.puzzle.placed()).copied();
        let attacker = queens.find(|&queen| queen != square && queen.attacks(square))?;
        Some(Conflict { square, attacker: Some(attacker) })
    }

    /// Returns why the queens are rejected as a whole candidate: the first pair on one line, in
    /// the order of a nested loop, or else a constraint of the puzzle.
    pub fn find_candidate_conflict(&self) -> Option<Conflict> {
        let pair_conflict = self.queens.iter().enumerate().find_map(|(index, &queen)| {
            let square = *self.queens[index + 1..].iter().find(|other| other.attacks(queen))?;
            Some(Conflict { square, attacker: Some(queen) })
        });
        pair_conflict.or_else(|| self.queens.iter().find_map(|&queen| self.find_conflict(queen)))
    }

    /// Returns the conflict of each unsafe square of `line`.
    pub fn list_conflicts(&self, line: Line) -> Vec<Conflict> {
        let squares = line.list_squares(self.puzzle.size());
        squares.filter_map(|square| self.find_conflict(square)).collect()
    }

    /// Returns the number of squares of `line` that have no conflict.
    pub fn count_safe_squares(&self, line: Line) -> usize {
        self.puzzle.size() - self.list_conflicts(line).len()
    }

    /// Returns the first row, or else column, that has neither a queen nor a safe square.
    pub fn find_unsatisfiable_line(&self) -> Option<Line> {
        let indices = 0..self.puzzle.size();
        let mut lines = indices.clone().map(Line::Row).chain(indices.map(Line::Column));
        lines.find(|&line| {
            !self.queens.iter().any(|&queen| line.contains(queen))
                && self.count_safe_squares(line) == 0
        })
    }

    /// Returns the diagram of the queens and the squares that they attack.
    pub fn create_diagram(&self) -> Diagram<'a> {
        Diagram { shows_attacked_squares: true, ..Diagram::new(self.puzzle, self.queens.clone()) }
    }

    /// Returns the diagram with `square` outlined.
    pub fn create_step_diagram(&self, square: Square) -> Diagram<'a> {
        Diagram { marked: vec![square], ..self.create_diagram() }
    }

    /// Returns the diagram with each square of `conflicts` outlined and joined to its attacker.
    pub fn create_conflict_diagram(&self, conflicts: &[Conflict]) -> Diagram<'a> {
        let attacks = conflicts.iter().filter_map(|conflict| {
            Some(Attack { queen: conflict.attacker?, target: conflict.square })
        });
        Diagram {
            marked: conflicts.iter().map(|conflict| conflict.square).collect(),
            attacks: attacks.collect(),
            tone: Tone::Failure,
            ..self.create_diagram()
        }
    }

    /// Returns the diagram of the solution `columns`.
    pub fn create_solution_diagram(&self, columns: &[u32]) -> Diagram<'a> {
        Diagram { tone: Tone::Success, ..Diagram::new(self.puzzle, squares(columns)) }
    }
}
