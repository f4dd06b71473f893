//! A user's command, and how it is given a puzzle.

use std::time::Duration;

use itertools::Itertools;
use queens_core::{Cancel, Puzzle, Square, Task, published};
use queens_runner::Invocation;

use crate::{Case, Error, Response, Run, RunResult, TestSuite, TestTarget, Verdict, hints};

/// Stands for the board's size in a command.
const SIZE_PLACEHOLDER: &str = "{n}";

/// A command as a list of arguments. It never passes through a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program(pub Vec<String>);

impl Program {
    /// Returns whether n is among its arguments. If not, n goes to its standard input.
    pub(crate) fn takes_size_argument(&self) -> bool {
        self.0.iter().any(|argument| argument.contains(SIZE_PLACEHOLDER))
    }

    /// Returns its run on `puzzle`, which it reads as n and a grid if `sends_board`.
    pub fn build_invocation(
        &self,
        task: Option<Task>,
        puzzle: &Puzzle,
        sends_board: bool,
        timeout: Duration,
    ) -> Invocation {
        let size = puzzle.size();
        let arguments =
            self.0.iter().map(|argument| argument.replace(SIZE_PLACEHOLDER, &size.to_string()));
        let stdin = match (sends_board, self.takes_size_argument()) {
            (true, _) => format!("{size}\n{puzzle}"),
            (false, false) => format!("{size}\n"),
            (false, true) => String::new(),
        };
        Invocation {
            stdin: stdin.into_bytes(),
            max_output_bytes: compute_output_limit(task, size),
            max_stderr_bytes: 4096,
            ..Invocation::new(arguments.collect(), timeout)
        }
    }

    fn build_suite_invocation(&self, suite: &TestSuite, puzzle: &Puzzle) -> Invocation {
        self.build_invocation(suite.settings.task, puzzle, suite.boards.is_some(), suite.timeout)
    }
}

impl TestTarget for Program {
    fn describe(&self) -> String {
        shell_words::join(&self.0)
    }

    fn run(&self, suite: &TestSuite, puzzle: &Puzzle, cancel: &Cancel) -> Result<Response, Error> {
        Ok(Response::Output(self.build_suite_invocation(suite, puzzle).run(cancel)?))
    }

    fn build_reproduction(&self, suite: &TestSuite, case: &Case) -> String {
        // `queens check` has one output to infer a format from, and no output limit.
        let is_over_limit = case.result.verdict == Verdict::Wrong && !case.result.is_from_output();
        if case.needs_other_cases || case.is_nondeterministic || is_over_limit {
            let options = suite.format_reproduction_options(case);
            return format!("queens test{options} -- {}", self.describe());
        }
        let puzzle = case.build_puzzle();
        let invocation = self.build_suite_invocation(suite, &puzzle);
        let input = String::from_utf8_lossy(&invocation.stdin).replace('\n', "\\n");
        let mut command = if input.is_empty() { input } else { format!("printf '{input}' | ") };
        command += &shell_words::join(invocation.arguments);
        if case.result.is_from_output() {
            command += &format!(" | queens check {}{}", case.size, suite.settings.to_options());
            if !puzzle.is_open() {
                let squares = puzzle.blocked().iter().map(Square::to_string).join(",");
                command += &format!(" --block {squares}");
            }
        }
        command
    }

    fn list_hints(&self, suite: &TestSuite, runs: &[Run], results: &[RunResult]) -> Vec<String> {
        hints::list_usage_hints(self, suite.boards.is_some(), runs, results)
    }
}

/// Returns the output limit in bytes for a board of `size`: room for every solution of the open
/// board in a very verbose format, up to a cap that protects the disk.
pub fn compute_output_limit(task: Option<Task>, size: usize) -> u64 {
    let board_bytes = 1000 + 100 * size as u128 + 60 * (size.min(10_000) as u128).pow(2);
    let cap: u128 = if task == Some(Task::Find) { 2 << 30 } else { 32 << 30 };
    let listing_bytes =
        published::solution_count(size).map_or(cap, |count| (count * board_bytes).min(cap));
    (listing_bytes.max(board_bytes) + (32 << 20)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_limit_is_capped_for_each_task() {
        let margin = 32 << 20;
        assert_eq!(compute_output_limit(None, 8), 92 * (1000 + 800 + 60 * 64) + margin);
        assert_eq!(compute_output_limit(None, 29), (32 << 30) + margin);
        assert_eq!(compute_output_limit(Some(Task::Find), 1000), (2 << 30) + margin);
    }
}
