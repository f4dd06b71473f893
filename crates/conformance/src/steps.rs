//! Verification of the steps that an observable search reports.

use std::fmt::Display;

use queens_core::{
    CONTINUE, Error, Flow, Observer, Options, Puzzle, STOP, Solver, Square, Steps, Swap, Task,
    published, squares,
};

use crate::watchdog::Watchdog;
use crate::{VerifyResult, reference};

pub fn verify_steps(
    watchdog: &Watchdog,
    solver: &Solver,
    puzzle: &Puzzle,
    textbook_tree: bool,
) -> VerifyResult {
    let n = puzzle.size();
    let options = Options::default();
    if textbook_tree && !solver.as_observe().is_some_and(|search| search.steps().has_tree()) {
        return Err("it reports no nodes".into());
    }
    let observable = solver.as_observe().filter(|search| search.steps() != Steps::Candidates);
    let Some(search) = observable.filter(|_| n <= reference::MAX_SIZE) else { return Ok(()) };
    let task = if search.steps() == Steps::Swaps { Task::Find } else { Task::Solve };
    let mut validator = StepValidator { queens: Vec::new(), result: Ok(()) };
    match watchdog
        .time_call(task, puzzle, || search.observe(task, puzzle, &options, &mut validator))
    {
        Ok(()) | Err(Error::GaveUp { .. }) => validator.result?,
        Err(error) => return Err(error.to_string()),
    }
    if !textbook_tree {
        return Ok(());
    }
    let collect_stats = |task| {
        let stats =
            watchdog.time_call(task, puzzle, || search.collect_stats(task, puzzle, &options));
        stats.map_err(|error| error.to_string())
    };
    let count_stats = collect_stats(Task::Count)?;
    let find_stats = collect_stats(Task::Find)?;
    if count_stats.levels != reference::look_up_levels(n)
        || count_stats.node_count().map(u128::from) != published::node_count(n)
    {
        return Err(format!(
            "its nodes by level are {:?}, not {:?}",
            count_stats.levels,
            reference::look_up_levels(n)
        ));
    }
    match find_stats.tests.zip(published::tests_to_first_solution(n)) {
        Some((tests, expected)) if u128::from(tests) != expected => {
            Err(format!("it tests {tests} squares until its first solution, not {expected}"))
        }
        _ => Ok(()),
    }
}

/// Replays the reported steps on a separate board.
struct StepValidator {
    queens: Vec<Square>,
    result: VerifyResult,
}

impl StepValidator {
    fn check_condition(&mut self, condition: bool, message: &str) -> Flow {
        if condition {
            return CONTINUE;
        }
        self.result = Err(message.into());
        STOP
    }
}

impl Observer for StepValidator {
    fn place(&mut self, square: Square, _: &dyn Display) -> Flow {
        let is_safe = !self.queens.iter().any(|queen| queen.attacks(square));
        self.queens.push(square);
        self.check_condition(is_safe, "it reports placing a queen on an attacked square")
    }

    fn lift(&mut self, square: Square, _: &dyn Display) -> Flow {
        let latest = self.queens.pop();
        self.check_condition(
            latest == Some(square),
            "it reports lifting a queen that is not the latest",
        )
    }

    fn start_repair(&mut self, columns: &[u32], _: u64, _: &dyn Display) -> Flow {
        self.queens = squares(columns).collect();
        CONTINUE
    }

    fn swap(&mut self, Swap { row, other_row, is_made }: Swap, _: &dyn Display) -> Flow {
        self.check_condition(
            row.max(other_row) < self.queens.len(),
            "it reports swapping an empty row",
        )?;
        if is_made {
            let column = self.queens[row].column;
            self.queens[row].column = std::mem::replace(&mut self.queens[other_row].column, column);
        }
        CONTINUE
    }

    fn solution(&mut self, columns: &[u32]) -> Flow {
        let is_placed = self.queens.len() == columns.len()
            && squares(columns).all(|q| self.queens.contains(&q));
        self.check_condition(
            is_placed,
            "it reports a solution other than the queens that it placed",
        )
    }
}
