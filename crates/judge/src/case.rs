//! One puzzle of a test, and the combined result of its runs.

use std::fmt;
use std::time::Duration;

use queens_core::Puzzle;

use crate::random_boards::BoardSeed;
use crate::{RunResult, Verdict};

/// One puzzle and the program's result on it.
#[derive(Clone, Debug)]
pub struct Case {
    /// `n=5`, or `board 3 (n=5)`.
    pub name: String,
    /// The board's size.
    pub size: usize,
    /// The result of the first run that failed, or else of the first run.
    pub result: RunResult,
    /// The number of runs.
    pub run_count: u32,
    /// The number of runs that failed.
    pub failure_count: u32,
    /// Whether two runs that ended by themselves failed differently, or only one of them failed.
    pub is_nondeterministic: bool,
    /// The least wall-clock or CPU time of any run, which depends least on the machine's load.
    pub(crate) min_time: Duration,
    pub(crate) source: PuzzleSource,
    /// Whether its failure shows only in the format that the other cases' outputs establish.
    pub(crate) needs_other_cases: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum PuzzleSource {
    Open,
    Random(BoardSeed),
    Shrunk(Box<Puzzle>),
}

impl Case {
    /// Creates the case of the open board of `size`, with no recorded run.
    pub(crate) fn for_open_board(size: usize, result: RunResult) -> Self {
        Self {
            name: format!("n={size}"),
            size,
            result,
            run_count: 0,
            failure_count: 0,
            is_nondeterministic: false,
            min_time: Duration::MAX,
            source: PuzzleSource::Open,
            needs_other_cases: false,
        }
    }

    /// Returns whether the program passed.
    pub fn is_passed(&self) -> bool {
        self.result.verdict == Verdict::Correct
    }

    /// Returns the puzzle, unless it is the open board.
    pub(crate) fn build_board(&self) -> Option<Puzzle> {
        match &self.source {
            PuzzleSource::Open => None,
            PuzzleSource::Random(seed) => Some(seed.generate_puzzle()),
            PuzzleSource::Shrunk(puzzle) => Some(Puzzle::clone(puzzle)),
        }
    }

    pub(crate) fn build_puzzle(&self) -> Puzzle {
        self.build_board().unwrap_or_else(|| Puzzle::open(self.size))
    }

    /// Returns the verdict with its evidence, and any random board if `shows_board`.
    pub(crate) fn describe_failure(&self, shows_board: bool) -> String {
        let RunResult { verdict, summary, details, .. } = &self.result;
        let board = shows_board.then(|| self.build_board()).flatten();
        let board = board.map_or(String::new(), |board| board.to_string());
        format!("{verdict}: {summary}\n{details}\n{board}").trim_end().to_owned()
    }

    pub(crate) fn record_run(&mut self, result: RunResult, cpu_time: Option<Duration>) {
        let has_failed = result.verdict != Verdict::Correct;
        let get_answer =
            |result: &RunResult| (result.verdict, result.check.as_ref().map(|check| check.given));
        self.is_nondeterministic |= self.run_count > 0
            && (has_failed || !self.is_passed())
            && result.verdict != Verdict::TimedOut
            && get_answer(&result) != get_answer(&self.result);
        self.min_time = self.min_time.min(result.elapsed).min(cpu_time.unwrap_or(Duration::MAX));
        if self.run_count == 0 || has_failed && self.is_passed() {
            self.result = result;
        }
        self.run_count += 1;
        self.failure_count += u32::from(has_failed);
    }

    /// Completes the result of a case that should have had `repeat_count` runs.
    pub(crate) fn finish(&mut self, repeat_count: u32) {
        let Self { run_count, failure_count, .. } = *self;
        if self.is_passed() && run_count < repeat_count {
            let summary = format!("a smaller size timed out after {run_count} correct runs");
            self.result = RunResult::without_check(Verdict::Skipped, summary);
        } else if failure_count > 0 && run_count > 1 {
            self.result.summary += &format!("; {failure_count} of {run_count} runs failed");
        } else if run_count > 1 {
            self.result.summary += &format!("; {run_count} runs");
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RunResult { verdict, summary, elapsed, .. } = &self.result;
        let width = if self.name.contains(' ') { 16 } else { 5 };
        let time = match verdict {
            Verdict::Skipped => String::new(),
            _ => format!("{:.2} s", elapsed.as_secs_f64()),
        };
        write!(f, "{:width$} {verdict:10} {time:>8}  {summary}", self.name)
    }
}
