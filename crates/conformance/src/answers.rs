//! Verification of a solver's answers to one puzzle.

use std::collections::BTreeSet;

use queens_core::{
    CONTINUE, Error, Find, Options, Puzzle, STOP, Solution, Solve, Solver, Task, check, published,
    symmetry,
};

use crate::watchdog::Watchdog;
use crate::{VerifyResult, reference};

pub fn verify_answers(
    watchdog: &Watchdog,
    solver: &Solver,
    puzzle: &Puzzle,
    options: &Options,
) -> VerifyResult {
    let expected_solutions =
        (puzzle.size() <= reference::MAX_SIZE).then(|| reference::list_solutions(puzzle));
    let expected_count = if puzzle.is_open() {
        published::solution_count(puzzle.size())
    } else {
        expected_solutions.as_ref().map(|expected_solutions| expected_solutions.len() as u128)
    };
    if let (Some(counter), Some(expected)) = (solver.as_count(), expected_count) {
        let counted = watchdog
            .time_call(Task::Count, puzzle, || counter.count(puzzle, options))
            .map_err(|error| format!("count fails: {error}"))?;
        if counted != expected {
            return Err(format!("count gives {counted}, not {expected}"));
        }
    }
    if let (Some(lister), Some(expected_solutions)) = (solver.as_solve(), &expected_solutions) {
        verify_list(watchdog, lister, puzzle, options, expected_solutions)?;
    }
    solver.as_find().map_or(Ok(()), |finder| {
        verify_find(watchdog, finder, puzzle, options, expected_count != Some(0))
    })
}

fn verify_list(
    watchdog: &Watchdog,
    lister: &dyn Solve,
    puzzle: &Puzzle,
    options: &Options,
    expected_solutions: &[Solution],
) -> VerifyResult {
    let describe_error = |error| format!("solve fails: {error}");
    // Lists at most `limit` solutions, which also stops a solver that lists for ever.
    let list_solutions = |limit: usize| {
        let mut listed = Vec::new();
        let mut collect_board = |columns: &[u32]| {
            listed.push(columns.to_vec());
            if listed.len() < limit { CONTINUE } else { STOP }
        };
        watchdog
            .time_call(Task::Solve, puzzle, || lister.solve(puzzle, options, &mut collect_board))
            .map(|()| listed)
            .map_err(describe_error)
    };
    let listed = list_solutions(expected_solutions.len() + 1)?;
    let mut seen = BTreeSet::new();
    for board in &listed {
        check(puzzle, board)
            .map_err(|violation| format!("solve lists {board:?}, but {violation}"))?;
        if !seen.insert(board) {
            return Err(format!("solve lists {board:?} twice"));
        }
    }
    for board in listed.iter().filter(|_| puzzle.is_open()) {
        if let Some(image) = symmetry::list_images(board).iter().find(|image| !seen.contains(image))
        {
            return Err(format!("solve lists {board:?}, but misses its image {image:?}"));
        }
    }
    if let Some(board) = expected_solutions.iter().find(|board| !seen.contains(board)) {
        return Err(format!("solve misses {board:?}"));
    }
    if lister.info().lexicographic {
        let published = reference::look_up_first_solution(puzzle);
        if !listed.is_sorted() || published.is_some_and(|first| listed.first() != Some(&first)) {
            return Err("solve does not keep the lexicographic order that it states".into());
        }
    }
    for limit in [1, 3].into_iter().filter(|&limit| limit < expected_solutions.len()) {
        let listed_count = list_solutions(limit)?.len();
        if listed_count != limit {
            return Err(format!(
                "solve lists {listed_count} boards when it is stopped after {limit}"
            ));
        }
    }
    Ok(())
}

/// A search may give up, but not on all of this many seeds.
const SEED_COUNT: u64 = 10;

fn verify_find(
    watchdog: &Watchdog,
    finder: &dyn Find,
    puzzle: &Puzzle,
    options: &Options,
    is_solvable: bool,
) -> VerifyResult {
    for seed in (0..SEED_COUNT).map(|step| options.seed.wrapping_add(step)) {
        let options = Options { seed, ..options.clone() };
        return match watchdog.time_call(Task::Find, puzzle, || finder.find(puzzle, &options)) {
            Ok(Some(board)) => check(puzzle, &board)
                .map_err(|violation| format!("find gives a board, but {violation}")),
            Ok(None) if is_solvable => {
                Err("find says that there is no solution, but there is".into())
            }
            Ok(None) => Ok(()),
            Err(Error::GaveUp { .. }) => continue,
            Err(error) => Err(format!("find fails: {error}")),
        };
    }
    if is_solvable {
        Err(format!("find gives up on {SEED_COUNT} consecutive seeds"))
    } else {
        Ok(())
    }
}
