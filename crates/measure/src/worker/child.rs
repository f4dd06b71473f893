//! The worker's side of the protocol.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use queens_catalog::Catalog;
use queens_core::{CONTINUE, Error, Options, Puzzle, SimdLevel, Solver, Square, Task, check};
use queens_runner::measure_peak_allocation;

use super::{MESSAGE_PREFIX, Message, Request, SquareMessage};
use crate::calibration::{CpuClock, RunTime, Stopwatch};
use crate::case::format_answer;
use crate::sampling::{Sample, collect_samples, time_batches};
use crate::verification::count_valid_solutions;
use crate::{Measurement, Status, WorkCounts};

/// An upper bound on the time to validate one queen.
const QUEEN_VALIDATION_TIME: Duration = Duration::from_micros(2);
/// An upper bound on the time of a calibration or a series of batches, on a loaded machine.
const OVERHEAD_TIMEOUT: Duration = Duration::from_secs(2);
/// Format 1 timed longer runs singly.
const MAX_BATCHED_SECONDS: f64 = 0.0024;

/// Answers the request in `request_line` with the solvers of `catalog`, and writes the replies to
/// `output`.
///
/// # Errors
/// If the request is malformed.
pub fn serve_request(
    request_line: &str,
    catalog: &Catalog,
    output: &mut dyn Write,
) -> io::Result<()> {
    let request: Request = serde_json::from_str(request_line)?;
    let to_squares = |squares: &[SquareMessage]| {
        Vec::from_iter(squares.iter().map(|square| Square::new(square.row, square.column)))
    };
    let simd = SimdLevel::ALL.into_iter().find(|level| level.name() == request.simd);
    let task = Task::ALL.into_iter().find(|task| task.name() == request.task);
    let mut worker = Worker {
        request: &request,
        solver: &catalog.get_entry(&request.solver).map_err(io::Error::other)?.solver,
        task: task.ok_or(io::ErrorKind::InvalidInput)?,
        puzzle: &Puzzle::new(
            request.size,
            to_squares(&request.placed),
            to_squares(&request.blocked),
        )
        .map_err(io::Error::other)?,
        options: Options { simd, ..Options::default() }.with_threads(request.threads),
        output,
    };
    if let Err(error) = worker.solver.check_availability() {
        worker.send(&Message::Error(error.to_string()));
        return Ok(());
    }
    let start = Instant::now();
    for seed in request.seeds.clone() {
        worker.options.seed = seed;
        worker.send(&Message::SeedStarted);
        match worker.measure_seed() {
            Ok(()) => {}
            Err(Abort::Result(measurement)) => worker.send(&Message::Progress(measurement)),
            Err(Abort::Error(error)) => worker.send(&Message::Error(error)),
        }
        if request.seed_time_limit.is_some_and(|limit| start.elapsed() > limit) {
            break;
        }
    }
    Ok(())
}

/// Why a seed has no time.
enum Abort {
    Result(Box<Measurement>),
    Error(String),
}

impl From<Measurement> for Abort {
    fn from(measurement: Measurement) -> Self {
        Self::Result(Box::new(measurement))
    }
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        match error {
            Error::GaveUp { .. } => Measurement::from_status(Status::GaveUp).into(),
            error => Self::Error(error.to_string()),
        }
    }
}

fn fail_seed<T>(failure: String) -> Result<T, Abort> {
    Err(Measurement::from_failure(failure).into())
}

struct Worker<'a> {
    request: &'a Request,
    solver: &'a Solver,
    task: Task,
    puzzle: &'a Puzzle,
    options: Options,
    output: &'a mut dyn Write,
}

struct FirstRun {
    solution_count: u128,
    time: RunTime,
    peak_bytes: u64,
}

impl Worker<'_> {
    /// A write fails only if the parent has exited, and then this process is about to exit too.
    fn send(&mut self, message: &Message) {
        let json = serde_json::to_string(message).expect("a message is serializable");
        let line = format!("\n{MESSAGE_PREFIX}{json}\n");
        let _ = self.output.write_all(line.as_bytes()).and_then(|()| self.output.flush());
    }

    fn measure_seed(&mut self) -> Result<(), Abort> {
        let Request { budget, sampling, is_batched, size, .. } = *self.request;
        let FirstRun { solution_count, time, peak_bytes } = self.run_first()?;
        let mut timing = collect_samples(Sample::calibrate_run(time), sampling, || {
            let stopwatch = Stopwatch::start(CpuClock::Process);
            let result = self.run_again(solution_count);
            let time = stopwatch.read_time();
            // This wakes the parent, so it is sent before the calibration and not before a run.
            self.send(&Message::Timeout(budget + OVERHEAD_TIMEOUT));
            result.map(|()| time)
        })?;
        if is_batched && timing.seconds < MAX_BATCHED_SECONDS {
            timing.seconds = time_batches(|| self.run_again(solution_count))?;
        }
        if self.task == Task::Solve {
            let queen_count = solution_count as f64 * size as f64;
            self.send(&Message::Timeout(2 * budget + QUEEN_VALIDATION_TIME.mul_f64(queen_count)));
            let valid_count = count_valid_solutions(self.solver, self.puzzle, &self.options)?;
            if valid_count != solution_count {
                return fail_seed(format!(
                    "only {valid_count} of its {solution_count} boards are valid and distinct"
                ));
            }
        }
        let mut measurement = Measurement {
            answer: Some(format_answer(self.task, solution_count)),
            timing: Some(timing),
            peak_bytes: Some(peak_bytes),
            ..Measurement::from_status(Status::Ok)
        };
        self.send(&Message::Progress(Box::new(measurement.clone())));
        if let Some(search) = self.solver.as_observe() {
            // Observing slows a search, and a run within the budget should still get its counts.
            self.send(&Message::Timeout(budget + Duration::from_secs_f64(3.0 * time.wall)));
            let stats = search.collect_stats(self.task, self.puzzle, &self.options)?;
            measurement.work = WorkCounts {
                nodes: stats.node_count(),
                tests: stats.tests,
                swaps_made: stats.swaps_made,
            };
            self.send(&Message::Progress(Box::new(measurement)));
        }
        Ok(())
    }

    /// Runs the task with its allocations counted, and checks the answer.
    fn run_first(&mut self) -> Result<FirstRun, Abort> {
        let Request { budget, size, expected_count, .. } = *self.request;
        // Reserved now, so that the copy is not counted as the solver's allocation.
        let mut found_board = Vec::with_capacity(if self.task == Task::Find { size } else { 0 });
        let mut time_to_board = None;
        self.send(&Message::Timeout(budget));
        let stopwatch = Stopwatch::start(CpuClock::Process);
        let (result, peak_bytes) = measure_peak_allocation(|| {
            self.solver.run_task(self.task, self.puzzle, &self.options, |columns| {
                if self.task == Task::Find {
                    time_to_board = Some(stopwatch.read_time());
                    found_board.extend_from_slice(columns);
                }
                CONTINUE
            })
        });
        let time = time_to_board.unwrap_or(stopwatch.read_time());
        let solution_count = result?;
        if time.wall > budget.as_secs_f64() {
            return Err(Measurement::from_status(Status::OverBudget).into());
        }
        let validation_time = QUEEN_VALIDATION_TIME.mul_f64(size as f64);
        self.send(&Message::Timeout(budget + OVERHEAD_TIMEOUT + validation_time));
        if time_to_board.is_some()
            && let Err(violation) = check(self.puzzle, &found_board)
        {
            return fail_seed(format!("its board is invalid: {violation}"));
        }
        match expected_count.filter(|&expected| expected != solution_count) {
            None => Ok(FirstRun { solution_count, time, peak_bytes }),
            Some(_) if self.task == Task::Find => {
                fail_seed("it finds no solution, but there is one".into())
            }
            Some(expected) => fail_seed(format!("it gives {solution_count}, not {expected}")),
        }
    }

    fn run_again(&self, first_count: u128) -> Result<(), Abort> {
        let count =
            self.solver.run_task(self.task, black_box(self.puzzle), &self.options, |columns| {
                black_box(columns);
                CONTINUE
            })?;
        if count == first_count {
            Ok(())
        } else {
            fail_seed(format!("it gives {first_count} on one run and {count} on another"))
        }
    }
}
