//! The suite that every solver passes, yours included.
//!
//! ```
//! # let solver = queens_catalog::Catalog::default().get_entry("arrays").unwrap().solver.clone();
//! queens_conformance::assert_conforms(&solver);
//! ```
//!
//! It tests each task that the solver does, on open boards from n = 0 to the solver's
//! `quick_size`, on published puzzles, and on random ones. Expected values come from published
//! tables and from a naive search of the suite's own. There is no way to accept another answer.

mod answers;
mod random;
mod reference;
mod steps;
mod watchdog;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use queens_core::{Error, Options, Puzzle, STOP, SimdLevel, Solver, Square, Task};
use watchdog::{Call, Watchdog};

/// Runs the suite with its defaults.
///
/// # Panics
/// With the [`Failure`], if there is one.
#[track_caller]
pub fn assert_conforms(solver: &Solver) {
    if let Err(failure) = Suite::for_solver(solver).run(solver) {
        panic!("{failure}");
    }
}

/// What to test.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The largest open board. Lists of solutions stop at n = 12, and counts where the published
    /// ones do.
    pub max_size: usize,
    /// The seed of the random puzzles. By default it is `QUEENS_SEED` from the environment, or 0.
    pub seed: u64,
    /// Whether the solver must search the textbook's row-by-row tree, node for node.
    pub textbook_tree: bool,
    /// The limit on one task on one puzzle. By default it is `QUEENS_TIMEOUT` from the environment,
    /// in seconds, or 30 seconds. A call that exceeds it keeps running until the process ends.
    pub timeout: Duration,
}

/// A wrong answer or a timeout, and the puzzle that causes it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Failure {
    /// The solver's name.
    pub solver: &'static str,
    /// The puzzle. A random one with a wrong answer has been shrunk.
    pub puzzle: Puzzle,
    /// What was wrong.
    pub message: String,
    /// The suite's seed.
    pub seed: u64,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, puzzle, message, seed } = self;
        write!(f, "`{solver}` fails at n = {} (QUEENS_SEED={seed}): {message}", puzzle.size())?;
        if puzzle.is_open() { Ok(()) } else { write!(f, "\n{puzzle}") }
    }
}

/// The error is the message of a [`Failure`].
type VerifyResult = Result<(), String>;

/// Every size up to this is tested. Above it, only the largest.
const MAX_CONSECUTIVE_SIZE: usize = 64;
/// Up to this size, every thread count, instruction level and seed is tested as well.
const MAX_SIZE_FOR_ALL_OPTIONS: usize = 12;
/// A call at a solver's `quick_size` takes 0.1 s, and some 50 times that in a debug build.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

impl Suite {
    /// Returns the defaults for `solver`.
    ///
    /// # Panics
    /// If `QUEENS_SEED` or `QUEENS_TIMEOUT` has an invalid value.
    pub fn for_solver(solver: &Solver) -> Self {
        let seed = read_variable("QUEENS_SEED", "an integer from 0", |text| text.parse().ok());
        let timeout =
            read_variable("QUEENS_TIMEOUT", "a positive number of seconds", parse_seconds);
        Self {
            max_size: solver.info().quick_size,
            seed: seed.unwrap_or(0),
            textbook_tree: false,
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
        }
    }

    /// Tests `solver`, smallest boards first, and stops at its first failure.
    pub fn run(&self, solver: &Solver) -> Result<(), Box<Failure>> {
        let worker_suite = self.clone();
        let worker_solver = solver.clone();
        let run_cases = move |watchdog: &Watchdog| worker_suite.run_cases(watchdog, &worker_solver);
        watchdog::run_with_timeout(self.timeout, run_cases).unwrap_or_else(|call| {
            let Call { task, puzzle } = *call;
            let message = format!(
                "{task} exceeds the timeout of {:?}; if it is only slow, set QUEENS_TIMEOUT (in \
                 seconds) or `Suite::timeout`",
                self.timeout
            );
            Err(self.create_failure(solver, &puzzle, message))
        })
    }

    fn create_failure(&self, solver: &Solver, puzzle: &Puzzle, message: String) -> Box<Failure> {
        Box::new(Failure {
            solver: solver.name(),
            puzzle: puzzle.clone(),
            message,
            seed: self.seed,
        })
    }

    fn run_cases(&self, watchdog: &Watchdog, solver: &Solver) -> Result<(), Box<Failure>> {
        let run_case = |puzzle: &Puzzle, verify: &dyn Fn() -> VerifyResult| {
            catch_panic(verify).map_err(|message| self.create_failure(solver, puzzle, message))
        };
        let info = solver.info();
        let max_size = self.max_size.min(info.max_size);
        let large_size = (max_size > MAX_CONSECUTIVE_SIZE).then_some(max_size);
        for n in (0..=max_size.min(MAX_CONSECUTIVE_SIZE)).chain(large_size) {
            let puzzle = Puzzle::open(n);
            for options in self.list_options(n) {
                run_case(&puzzle, &|| {
                    answers::verify_answers(watchdog, solver, &puzzle, &options)
                })?;
            }
            run_case(&puzzle, &|| {
                steps::verify_steps(watchdog, solver, &puzzle, self.textbook_tree)
            })?;
        }
        if info.constraints {
            let verify = |puzzle: &Puzzle| {
                answers::verify_answers(watchdog, solver, puzzle, &Options::default())
            };
            for published in reference::list_published_puzzles() {
                let puzzle = &published.puzzle;
                if puzzle.size() <= max_size {
                    let reference_count = reference::list_solutions(puzzle).len();
                    assert_eq!(reference_count, published.solution_count, "the reference is wrong");
                    run_case(puzzle, &|| verify(puzzle))?;
                }
            }
            random::verify_random_puzzles(max_size, self.seed, |puzzle| {
                catch_panic(&|| verify(puzzle))
            })
            .map_err(|example| self.create_failure(solver, &example.puzzle, example.message))?;
        } else {
            let puzzle = Puzzle::new(4, [], [Square::new(0, 1)]).expect("it is on the board");
            let is_expected = |error: &Error| matches!(error, Error::OpenBoardsOnly { .. });
            run_case(&puzzle, &|| verify_declined(watchdog, solver, &puzzle, is_expected))?;
        }
        let Some(too_large) = info.max_size.checked_add(1).map(Puzzle::open) else { return Ok(()) };
        let is_expected = |error: &Error| matches!(error, Error::TooLarge { .. });
        run_case(&too_large, &|| verify_declined(watchdog, solver, &too_large, is_expected))
    }

    fn list_options(&self, n: usize) -> Vec<Options> {
        let level_count = if n <= MAX_SIZE_FOR_ALL_OPTIONS { SimdLevel::ALL.len() } else { 1 };
        let create_options = |(index, level)| {
            let seed = self.seed.wrapping_add(index as u64);
            Options { seed, simd: Some(level), ..Options::default() }.with_threads(3 - index % 3)
        };
        SimdLevel::ALL.into_iter().take(level_count).enumerate().map(create_options).collect()
    }
}

/// Returns `None` if the environment variable `name` is unset or empty.
fn read_variable<T>(name: &str, expected: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
    let text = std::env::var(name).ok().filter(|text| !text.trim().is_empty())?;
    Some(parse(text.trim()).unwrap_or_else(|| panic!("{name} must be {expected}, got {text:?}")))
}

fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim_end_matches('s').parse().ok()?;
    Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero())
}

/// Turns a panic in the solver into a failure.
fn catch_panic(verify: &dyn Fn() -> VerifyResult) -> VerifyResult {
    catch_unwind(AssertUnwindSafe(verify)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(format!("it panics: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("?")))
    })
}

fn verify_declined(
    watchdog: &Watchdog,
    solver: &Solver,
    puzzle: &Puzzle,
    is_expected: fn(&Error) -> bool,
) -> VerifyResult {
    for task in Task::ALL.into_iter().filter(|&task| solver.supports(task)) {
        let run_task = || solver.run_task(task, puzzle, &Options::default(), |_| STOP);
        if !watchdog.time_call(task, puzzle, run_task).is_err_and(|error| is_expected(&error)) {
            return Err(format!("{task} does not decline a puzzle past its stated limits"));
        }
    }
    Ok(())
}

/// Compiles and runs the Rust blocks of the library page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct LibraryPageExamples;
