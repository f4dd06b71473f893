//! Finding the first wrong step of a program's search.

use std::collections::HashSet;

use queens_core::{CONTINUE, Event, Options, Puzzle, Solution, Solve, Task};

use super::coverage::{Coverage, SymmetryRule};
use super::verdict::Violation;
use super::{ProgramSearch, Step, Verdict, WrongStep, get_full_board, replay_steps};
use crate::{Error, Position};

/// What a program's search must achieve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requirements {
    /// [`Task::Find`] requires one solution, [`Task::Count`] all up to the mirrors of each
    /// branch, and [`Task::Solve`] every one. `None` is `Find` for a search that places no queen
    /// after its first solution, and otherwise `Count`.
    pub task: Option<Task>,
    /// Whether one of each set of rotations and reflections suffices, in whichever branch.
    pub is_distinct: bool,
    /// Whether the program was killed or failed, so that the end of its steps is not a step.
    pub is_unfinished: bool,
}

/// Verifies `search` with the solutions of `lister`, and truncates it at its first wrong step. A
/// placement on an attacked or blocked square is kept, so that it can be drawn.
pub fn verify_search(
    search: &mut ProgramSearch,
    puzzle: &Puzzle,
    requirements: Requirements,
    lister: &dyn Solve,
    options: &Options,
) -> Result<Verdict, Error> {
    let Solutions { reached, first_end } = collect_solutions(&search.steps, puzzle);
    if let Some(end) = first_end.filter(|_| requirements.task == Some(Task::Find)) {
        search.steps.truncate(end);
    }
    let steps = &search.steps[..];
    let stop_index = first_end.filter(|&end| {
        requirements.task.is_none_or(|task| task == Task::Find)
            && steps[end..].iter().all(|step| !step.is_placement)
    });

    // The removals after the stop unwind the recursion: they must be legal, but leave no branch.
    let illegal_step = find_illegal_step(steps, puzzle);
    let legal_count = illegal_step.as_ref().map_or(steps.len(), |wrong_step| wrong_step.index);
    let checked_steps = steps[..legal_count.min(stop_index.unwrap_or(usize::MAX))]
        .iter()
        .map(|step| step.to_event(puzzle.size()).expect("a legal step is on the board"));
    let exits_at_end =
        illegal_step.is_none() && stop_index.is_none() && !requirements.is_unfinished;

    let rule = match requirements {
        Requirements { is_distinct: true, .. } => SymmetryRule::OfPuzzle,
        Requirements { task: Some(Task::Solve), .. } => SymmetryRule::Disallowed,
        _ => SymmetryRule::OfNode,
    };
    let coverage = Coverage { puzzle, lister, options, reached: &reached, rule };
    let missed_step =
        coverage.find_first_miss(checked_steps, exits_at_end)?.map(|miss| WrongStep {
            index: miss.step_index,
            step: steps.get(miss.step_index).copied(),
            queens: miss.queens,
            violation: Violation::MissedSolution {
                has_reached_image: coverage.has_reached_image(&miss.columns),
                columns: miss.columns,
            },
        });
    if let Some(wrong_step) = missed_step.or(illegal_step) {
        let is_drawn = matches!(wrong_step.violation, Violation::Conflict(_));
        search.steps.truncate(wrong_step.index + usize::from(is_drawn));
        return Ok(Verdict::Wrong(wrong_step));
    }
    let solution_count = reached.len();
    Ok(if requirements.is_unfinished {
        Verdict::Unfinished { step_count: steps.len() }
    } else if stop_index.is_some() && requirements.task.is_some() {
        Verdict::FirstSolution
    } else if !coverage.has_unreached_solution()? {
        Verdict::Complete { solution_count }
    } else if stop_index.is_some() {
        Verdict::FirstSolution
    } else {
        Verdict::CompleteUpToSymmetry { solution_count }
    })
}

struct Solutions {
    reached: HashSet<Solution>,
    /// The number of steps up to the first solution.
    first_end: Option<usize>,
}

fn collect_solutions(steps: &[Step], puzzle: &Puzzle) -> Solutions {
    // A puzzle that places every queen is solved before the first step.
    let mut reached = HashSet::from_iter(get_full_board(puzzle, &[]));
    let mut first_end = None;
    let _ = replay_steps(steps, puzzle, |index, solution| {
        if let Some(columns) = solution {
            reached.insert(columns);
            first_end.get_or_insert(index + 1);
        }
        CONTINUE
    });
    Solutions { reached, first_end }
}

/// Returns the first step that breaks the rules of the puzzle.
fn find_illegal_step(steps: &[Step], puzzle: &Puzzle) -> Option<WrongStep> {
    let mut position = Position::new(puzzle);
    for (index, &step) in steps.iter().enumerate() {
        let event = step.to_event(puzzle.size());
        let violation = match event {
            Some(Event::Place { square, .. }) if position.queens.contains(&square) => {
                Some(Violation::Occupied(square))
            }
            Some(Event::Place { square, .. }) => {
                position.find_conflict(square).map(Violation::Conflict)
            }
            Some(Event::Lift { square, .. }) if !position.queens.contains(&square) => {
                Some(Violation::NoQueen(square))
            }
            Some(_) => None,
            None => Some(Violation::OffBoard { size: puzzle.size() }),
        };
        if let Some(violation) = violation {
            return Some(WrongStep { index, step: Some(step), queens: position.queens, violation });
        }
        position.apply_event(&event?);
    }
    None
}
