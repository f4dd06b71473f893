//! A student's own search, from the lines `place R C` and `remove R C` that it prints.
//!
//! [`ProgramSearch::parse`] reads them, and [`verify_search`] finds the first wrong one. The result
//! is a [`Search`], so it has a trace and a tree like any solver.

mod coverage;
mod parser;
mod verdict;
mod verifier;

use std::fmt;

pub use parser::ParseError;
use queens_core::{
    CONTINUE, Event, Flow, Info, Observer, Puzzle, Search, Solution, Square, Steps, Strategy,
};
pub use verdict::{Verdict, WrongStep};
pub use verifier::{Requirements, verify_search};

/// The largest board on which a program's search is verified.
pub const MAX_SIZE: usize = 32;
/// The maximum number of steps. The textbook search of n = 12 has 1,712,376.
pub const MAX_STEP_COUNT: usize = 2_000_000;

/// One step as a program printed it. The row and column may be off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Step {
    is_placement: bool,
    row: i64,
    column: i64,
}

impl Step {
    /// Returns its square, if that is on a board of `size`.
    fn to_square(self, size: usize) -> Option<Square> {
        let square = Square::new(self.row.try_into().ok()?, self.column.try_into().ok()?);
        (square.row.max(square.column) < size).then_some(square)
    }

    /// Returns its event, if its square is on a board of `size`.
    fn to_event(self, size: usize) -> Option<Event<'static>> {
        let square = self.to_square(size)?;
        let state = &"";
        Some(if self.is_placement {
            Event::Place { square, state }
        } else {
            Event::Lift { square, state }
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_placement { "place" } else { "remove" };
        write!(f, "{verb} {} {}", self.row, self.column)
    }
}

/// The steps that a program printed, as a search that replays them.
#[derive(Clone, Debug, Default)]
pub struct ProgramSearch {
    steps: Vec<Step>,
}

impl ProgramSearch {
    /// Whether the program printed no step.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

/// Returns the columns of `queens` and the puzzle's own, if each row has exactly one. A program
/// need not report the queens that the puzzle places.
fn get_full_board(puzzle: &Puzzle, queens: &[Square]) -> Option<Solution> {
    if queens.len() + puzzle.placed().len() < puzzle.size() {
        return None;
    }
    let mut columns = vec![None; puzzle.size()];
    for queen in queens.iter().chain(puzzle.placed()) {
        let column = queen.column as u32;
        if columns[queen.row].replace(column).is_some_and(|previous| previous != column) {
            return None;
        }
    }
    columns.into_iter().collect()
}

/// Calls `visit` with the index of each step that is on the board, and the solution that it completes.
fn replay_steps(
    steps: &[Step],
    puzzle: &Puzzle,
    mut visit: impl FnMut(usize, Option<Solution>) -> Flow,
) -> Flow {
    let size = puzzle.size();
    let places_given_queen = |step: &Step| {
        step.is_placement && step.to_square(size).is_some_and(|s| puzzle.placed().contains(&s))
    };
    let mut queens = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let Some(square) = step.to_square(size) else { continue };
        queens.retain(|&queen| queen != square);
        let mut solution = None;
        if step.is_placement {
            queens.push(square);
            // A program that reports the puzzle's queens completes the board with the last of them.
            if !steps.get(index + 1).is_some_and(places_given_queen) {
                solution = get_full_board(puzzle, &queens)
                    .filter(|columns| queens_core::check(puzzle, columns).is_ok());
            }
        }
        visit(index, solution)?;
    }
    CONTINUE
}

impl Search for ProgramSearch {
    const STEPS: Steps = Steps::Placements;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        replay_steps(&self.steps, puzzle, |index, solution| {
            let event = self.steps[index].to_event(puzzle.size()).expect("it is on the board");
            event.send_to(observer)?;
            solution.map_or(CONTINUE, |columns| observer.solution(&columns))
        })
    }
}

impl Strategy for ProgramSearch {
    fn info(&self) -> Info {
        Info {
            name: "program",
            idea: "the steps that a program printed",
            cost: "one per step",
            max_size: MAX_SIZE,
            quick_size: MAX_SIZE,
            constraints: true,
            lexicographic: false,
        }
    }
}
