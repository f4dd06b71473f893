//! Measuring an outside program. Its output is spooled, and judged outside the timed part.

mod input;
mod judging;
mod lines;
mod sat;

use std::collections::VecDeque;

pub use judging::Verdict;
use judging::has_same_result;
use lines::parse_node_count;
use queens_core::Puzzle;
use queens_runner::{Execution, Termination};

use crate::calibration::{RunTime, run_calibration};
use crate::case::format_answer;
use crate::sampling::{Sample, collect_samples};
use crate::statistics::{compute_median, compute_spread};
use crate::verification::{OutputJudge, ProgramRun, Verifier};
use crate::{
    BenchmarkPuzzle, Error, Measurement, Plan, ProgramTarget, Sampling, StartupTime, Status,
    Timing, WorkCounts,
};

/// The judge infers the output format from the first runs on this many puzzles.
const INFERENCE_PUZZLE_COUNT: usize = 8;
const TRIVIAL_SIZE: usize = 1;
/// Up to this multiple of the start-up, a run is followed by a trivial one, so that a drift in the
/// machine's speed affects both alike.
const MAX_INTERLEAVED_STARTUP_RATIO: f64 = 10.0;

/// A judged run that precedes the samples.
struct FirstRun {
    execution: Execution,
    sample: Sample,
    verdict: Verdict,
}

/// Why sampling ended early.
enum Abort {
    Verdict(Verdict),
    Error(Error),
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A program, and what is known of it across the puzzles of a plan.
pub struct ProgramBenchmark<'a> {
    program: &'a ProgramTarget,
    plan: &'a Plan,
    verifier: &'a Verifier,
    judge: OutputJudge<'a>,
    trivial_puzzle: BenchmarkPuzzle,
    startup: Option<StartupTime>,
    /// The unused first runs, for the leading puzzles of the plan.
    first_runs: VecDeque<(&'a BenchmarkPuzzle, FirstRun)>,
}

impl<'a> ProgramBenchmark<'a> {
    /// Measures the program's start-up, and runs it once on each of the first puzzles.
    pub fn prepare(
        program: &'a ProgramTarget,
        plan: &'a Plan,
        verifier: &'a Verifier,
    ) -> Result<Self, Error> {
        let trivial_puzzle = match plan.puzzles.first().and_then(|first| first.id.get_path()) {
            Some(path) => BenchmarkPuzzle::from_file(Puzzle::open(TRIVIAL_SIZE), path.as_ref()),
            None => BenchmarkPuzzle::open(TRIVIAL_SIZE),
        };
        let mut benchmark = Self {
            program,
            plan,
            verifier,
            judge: verifier.create_output_judge(),
            trivial_puzzle,
            startup: None,
            first_runs: VecDeque::new(),
        };
        benchmark.startup = benchmark.measure_startup()?;
        let puzzles = plan.puzzles.iter().filter(|puzzle| program.accepts_size(puzzle.id.size));
        let first_runs = benchmark
            .run_first(puzzles.clone().take(INFERENCE_PUZZLE_COUNT), Self::judge_first_runs)?;
        benchmark.first_runs = puzzles.zip(first_runs).collect();
        Ok(benchmark)
    }

    pub fn measure_puzzle(
        &mut self,
        puzzle: &BenchmarkPuzzle,
        sampling: Sampling,
    ) -> Result<Measurement, Error> {
        if !self.program.accepts_size(puzzle.id.size) {
            return Ok(Measurement::from_status(Status::Declined));
        }
        let first = match self.first_runs.pop_front_if(|(other, _)| other.id == puzzle.id) {
            Some((_, first)) => first,
            None => self.run_first([puzzle].into_iter(), Self::judge_runs)?.remove(0),
        };
        Ok(match self.sample_puzzle(puzzle, first, sampling) {
            Ok(measurement) => measurement,
            Err(Abort::Error(error)) => return Err(error),
            Err(Abort::Verdict(Verdict::TimedOut)) => Measurement::from_status(Status::OverBudget),
            Err(Abort::Verdict(Verdict::GaveUp)) => Measurement::from_status(Status::GaveUp),
            Err(Abort::Verdict(Verdict::Failed(failure))) => Measurement::from_failure(failure),
            Err(Abort::Verdict(Verdict::Solutions(count))) => Measurement::from_failure(format!(
                "wrong: its answer changed to {} on a later run",
                format_answer(self.plan.task, count)
            )),
        })
    }

    fn sample_puzzle(
        &mut self,
        puzzle: &BenchmarkPuzzle,
        first: FirstRun,
        sampling: Sampling,
    ) -> Result<Measurement, Abort> {
        let Verdict::Solutions(solution_count) = first.verdict else {
            return Err(Abort::Verdict(first.verdict));
        };
        let mut nodes = parse_node_count(&first.execution)?;
        let is_interleaved = self.startup.is_some_and(|startup| {
            first.sample.run.wall < MAX_INTERLEAVED_STARTUP_RATIO * startup.seconds
        });
        let mut startup_times = Vec::new();
        let timing = collect_samples(first.sample, sampling, || {
            let execution = self.run_program(puzzle)?;
            if !has_same_result(&first.execution, &execution).map_err(Error::Io)? {
                let verdict =
                    self.judge_runs(&[ProgramRun { puzzle, execution: &execution }])?.remove(0);
                if verdict != first.verdict {
                    return Err(Abort::Verdict(verdict));
                }
            }
            // A count that varies between runs cannot be checked exactly.
            if nodes.is_some() && parse_node_count(&execution)? != nodes {
                nodes = None;
            }
            if is_interleaved {
                // The trivial run starts from the same state as the timed one.
                run_calibration(0.0);
                startup_times.extend(self.time_trivial_run()?);
            }
            Ok(get_run_time(&execution))
        })?;
        let startup =
            summarize_startup(&startup_times).filter(|_| startup_times.len() > 2).or(self.startup);
        Ok(Measurement {
            answer: Some(format_answer(self.plan.task, solution_count)),
            timing: Some(Timing { startup, ..timing }),
            work: WorkCounts { nodes, ..WorkCounts::default() },
            peak_bytes: first.execution.peak_memory_bytes,
            ..Measurement::from_status(Status::Ok)
        })
    }

    fn run_program(&self, puzzle: &BenchmarkPuzzle) -> Result<Execution, Error> {
        let input = self.program.prepare_input(self.plan.task, puzzle, self.plan.budget)?;
        Ok(input.invocation.run(&self.plan.options.cancel)?)
    }

    /// The run is not judged, since many programs refuse so small a board.
    fn time_trivial_run(&self) -> Result<Option<f64>, Error> {
        let execution = self.run_program(&self.trivial_puzzle)?;
        let has_exited = matches!(execution.termination, Termination::Exited(_));
        Ok(has_exited.then_some(execution.elapsed.as_secs_f64()))
    }

    fn measure_startup(&self) -> Result<Option<StartupTime>, Error> {
        let time_run = || match self.time_trivial_run() {
            Ok(Some(wall)) => Ok(RunTime { wall, cpu: None }),
            Ok(None) => Err(None),
            Err(error) => Err(Some(error)),
        };
        match time_run().and_then(|first| {
            collect_samples(Sample::calibrate_run(first), self.plan.sampling, time_run)
        }) {
            Ok(timing) => Ok(Some(StartupTime { seconds: timing.seconds, spread: timing.spread })),
            Err(error) => error.map_or(Ok(None), Err),
        }
    }

    /// Runs the program once on each of `puzzles`, until the plan would skip the rest, and judges
    /// the runs together.
    fn run_first<'p>(
        &mut self,
        puzzles: impl Iterator<Item = &'p BenchmarkPuzzle> + Clone,
        judge_runs: fn(&mut Self, &[ProgramRun]) -> Result<Vec<Verdict>, Error>,
    ) -> Result<Vec<FirstRun>, Error> {
        let mut executions = Vec::new();
        let mut samples = Vec::new();
        for puzzle in puzzles.clone() {
            let execution = self.run_program(puzzle)?;
            let is_last =
                execution.termination == Termination::TimedOut && self.plan.skips_after_timeout();
            samples.push(Sample::calibrate_run(get_run_time(&execution)));
            executions.push(execution);
            if is_last {
                break;
            }
        }
        let runs =
            puzzles.zip(&executions).map(|(puzzle, execution)| ProgramRun { puzzle, execution });
        let verdicts = judge_runs(self, &Vec::from_iter(runs))?;
        let parts = executions.into_iter().zip(samples).zip(verdicts);
        Ok(parts
            .map(|((execution, sample), verdict)| FirstRun { execution, sample, verdict })
            .collect())
    }
}

fn get_run_time(execution: &Execution) -> RunTime {
    let cpu = execution.cpu_time.map(|time| time.as_secs_f64().max(1e-6));
    RunTime { wall: execution.elapsed.as_secs_f64(), cpu }
}

fn summarize_startup(times: &[f64]) -> Option<StartupTime> {
    Some(StartupTime {
        seconds: compute_median(times.iter().copied())?,
        spread: compute_spread(times),
    })
}
