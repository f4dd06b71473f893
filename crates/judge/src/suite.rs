//! Testing a program on a list of sizes, or on random boards.

use std::time::{Duration, Instant};

use queens_core::{Cancel, Puzzle, Task};
use queens_runner::{Execution, Termination};

use crate::case::PuzzleSource;
use crate::output::MIN_INFORMATIVE_SIZE;
use crate::random_boards::list_simpler_puzzles;
use crate::{
    Case, CheckSettings, Error, Growth, Judge, RandomBoards, Report, Run, RunJudge, RunResult,
    Verdict, hints,
};

/// Shrinking ends after this long, with the smallest failing board so far.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(30);
/// The outputs of this many runs are held at once. The format is inferred from the first batch.
const BATCH_SIZE: usize = 32;
/// Sizes that are run only to infer the format, if the suite has too few informative sizes.
const PROBE_SIZES: [usize; 3] = [4, 5, 6];

/// The puzzles and limits of a test.
#[derive(Clone, Debug)]
pub struct TestSuite {
    /// The board sizes, in ascending order; not empty.
    pub sizes: Vec<usize>,
    /// A timeout at a larger size than this ends the test with a note, and is not a failure.
    pub max_required_size: usize,
    /// The task, and how the output is read.
    pub settings: CheckSettings,
    /// The time limit of each run.
    pub timeout: Duration,
    /// The number of runs on each puzzle, all of which must pass; at least 1.
    pub repeat_count: u32,
    /// Random boards to use instead of open ones.
    pub boards: Option<RandomBoards>,
}

/// A program that a [`TestSuite`] can run.
pub trait TestTarget {
    /// Returns its name in reports.
    fn describe(&self) -> String;

    /// Runs it once on `puzzle`.
    fn run(&self, suite: &TestSuite, puzzle: &Puzzle, cancel: &Cancel) -> Result<Response, Error>;

    /// Returns a shell command that shows the failure of `case` again.
    fn build_reproduction(&self, suite: &TestSuite, case: &Case) -> String;

    /// Returns the likely usage errors behind `results`, which belong to `runs`.
    fn list_hints(&self, _suite: &TestSuite, _runs: &[Run], _results: &[RunResult]) -> Vec<String> {
        Vec::new()
    }
}

/// What one run of a [`TestTarget`] gave.
pub enum Response {
    /// A termination and output to judge.
    Output(Execution),
    /// A failure that the target found itself, such as a return value of the wrong type.
    Failure(RunResult),
}

/// The state of one test.
struct TestRun<'a> {
    suite: &'a TestSuite,
    target: &'a dyn TestTarget,
    judge: &'a Judge,
    run_judge: RunJudge<'a>,
    /// The smallest size that has timed out.
    timeout_size: Option<usize>,
    /// The hints from the first batch, once it is judged.
    hints: Option<Vec<String>>,
    started_run_count: usize,
}

impl TestSuite {
    /// Refuses a size that cannot be judged.
    pub fn check_sizes(&self, judge: &Judge) -> Result<(), Error> {
        if self.boards.is_none() {
            let task = self.settings.task.unwrap_or(Task::Count);
            judge.compute_expected(task, &Puzzle::open(self.get_max_size()))?;
        }
        Ok(())
    }

    /// Runs every case, and passes each to `notify` once it is judged.
    pub fn run(
        &self,
        target: &dyn TestTarget,
        judge: &Judge,
        mut notify: impl FnMut(&Case),
    ) -> Result<Report, Error> {
        self.check_sizes(judge)?;
        let mut test = TestRun {
            suite: self,
            target,
            judge,
            run_judge: RunJudge::new(judge, &self.settings),
            timeout_size: None,
            hints: None,
            started_run_count: 0,
        };
        let mut cases = self.list_cases();
        for batch in cases.chunks_mut(BATCH_SIZE) {
            for _ in 0..self.repeat_count {
                test.run_batch(batch)?;
            }
            for case in batch {
                case.finish(self.repeat_count);
                if test.is_reported(case) {
                    notify(case);
                }
            }
        }
        cases.retain(|case| test.is_reported(case));

        let mut report = Report::new(target.describe(), cases);
        if self.boards.is_none() {
            report.requested_sizes = self.sizes.clone();
            report.growth = Some(Growth::estimate(&report.cases, self.settings.task));
        }
        if let Some(size) = test.timeout_size.filter(|&size| size > self.max_required_size) {
            report.notes.push(format!(
                "n = {size} timed out after {:?}, which ended the test; it is a failure only if --sizes asks for it",
                self.timeout
            ));
        }
        if let Some(case) = &mut report.smallest_failure {
            test.shrink(case)?;
            case.needs_other_cases = !test.fails_alone(case)?;
            report.reproduce = Some(target.build_reproduction(self, case));
            report.hints = test.hints.unwrap_or_default();
        }
        Ok(report)
    }

    fn judge_puzzle(
        &self,
        target: &dyn TestTarget,
        run_judge: &mut RunJudge,
        puzzle: &Puzzle,
    ) -> Result<RunResult, Error> {
        Ok(match target.run(self, puzzle, &run_judge.judge.options.cancel)? {
            Response::Failure(result) => result,
            Response::Output(execution) => {
                run_judge.judge_batch(&[Run { puzzle: puzzle.clone(), execution }])?.remove(0)
            }
        })
    }

    fn get_max_size(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// Returns the cases, each skipped until a run is recorded.
    fn list_cases(&self) -> Vec<Case> {
        let create_case = |size| {
            let summary = "a smaller size timed out".into();
            Case::for_open_board(size, RunResult::without_check(Verdict::Skipped, summary))
        };
        let Some(boards) = self.boards else {
            return self.sizes.iter().copied().map(create_case).collect();
        };
        let cases = (1..).zip(boards.list_seeds(&self.sizes)).map(|(number, seed)| {
            let mut case = create_case(seed.size);
            case.name = format!("board {number} ({})", case.name);
            case.source = PuzzleSource::Random(seed);
            case
        });
        cases.collect()
    }
}

impl TestRun<'_> {
    /// Runs each of `cases` once more, unless a timeout excludes it, and records the result.
    fn run_batch(&mut self, cases: &mut [Case]) -> Result<(), Error> {
        let Self { suite, target, judge, .. } = *self;
        let case_count = suite.boards.map_or(suite.sizes.len(), |boards| boards.count);
        let total_run_count = case_count as f64 * f64::from(suite.repeat_count);
        let mut runs = Vec::new();
        let mut case_indices = Vec::new();
        for (index, case) in cases.iter_mut().enumerate() {
            judge.options.report_progress(self.started_run_count as f64 / total_run_count);
            self.started_run_count += 1;
            let is_excluded = |size| case.size > size || case.size == size && case.run_count > 0;
            if self.timeout_size.is_some_and(is_excluded) {
                continue;
            }
            let puzzle = case.build_puzzle();
            match target.run(suite, &puzzle, &judge.options.cancel)? {
                Response::Failure(result) => case.record_run(result, None),
                Response::Output(execution) => {
                    if execution.termination == Termination::TimedOut {
                        self.timeout_size = Some(case.size);
                    }
                    runs.push(Run { puzzle, execution });
                    case_indices.push(index);
                }
            }
        }
        let mut results = self.run_judge.judge_batch(&runs)?;
        let informative_count =
            runs.iter().filter(|run| run.puzzle.size() >= MIN_INFORMATIVE_SIZE).count();
        let is_unreadable = results.iter().any(|result| result.verdict == Verdict::Unreadable);
        let needs_probes = suite.get_max_size() < MIN_INFORMATIVE_SIZE
            || is_unreadable && informative_count < PROBE_SIZES.len();
        if self.hints.is_none() && needs_probes && runs.iter().any(Run::has_finished) {
            for puzzle in
                PROBE_SIZES.into_iter().filter(|size| !suite.sizes.contains(size)).map(Puzzle::open)
            {
                if let Response::Output(execution) =
                    target.run(suite, &puzzle, &judge.options.cancel)?
                {
                    runs.push(Run { puzzle, execution });
                }
            }
            self.run_judge = RunJudge::new(judge, &suite.settings);
            results = self.run_judge.judge_batch(&runs)?;
        }
        self.hints.get_or_insert_with(|| {
            let mut hints = target.list_hints(suite, &runs, &results);
            hints.extend(hints::explain_exit_code(judge, &suite.settings, &runs));
            hints
        });
        for ((index, run), result) in case_indices.into_iter().zip(&runs).zip(results) {
            cases[index].record_run(result, run.execution.cpu_time);
        }
        Ok(())
    }

    /// Returns `false` for a case that a timeout past the required sizes left without a verdict.
    fn is_reported(&self, case: &Case) -> bool {
        self.timeout_size.is_none_or(|size| size <= self.suite.max_required_size)
            || !matches!(case.result.verdict, Verdict::TimedOut | Verdict::Skipped)
    }

    /// Returns whether a new run of the failed `case` has the same result with no other output to
    /// infer its format from, as in `queens check`.
    fn fails_alone(&self, case: &Case) -> Result<bool, Error> {
        if !case.result.is_from_output() {
            return Ok(true);
        }
        let mut run_judge = RunJudge::new(self.judge, &self.suite.settings);
        let result = self.suite.judge_puzzle(self.target, &mut run_judge, &case.build_puzzle())?;
        Ok(result.verdict == case.result.verdict
            && case.result.summary.starts_with(&result.summary))
    }

    /// Removes lines and blocked squares of a random board while the verdict stays the same.
    fn shrink(&mut self, case: &mut Case) -> Result<(), Error> {
        let start = Instant::now();
        'shrink: while let Some(board) = case.build_board() {
            for puzzle in list_simpler_puzzles(&board, self.suite.sizes[0])
                .take_while(|_| start.elapsed() < SHRINK_TIMEOUT)
            {
                let result = self.suite.judge_puzzle(self.target, &mut self.run_judge, &puzzle)?;
                if result.verdict == case.result.verdict {
                    case.size = puzzle.size();
                    case.result = result;
                    case.source = PuzzleSource::Shrunk(Box::new(puzzle));
                    continue 'shrink;
                }
            }
            break;
        }
        Ok(())
    }
}
