//! What to measure, and in which order.

use std::process::Command;
use std::time::Duration;

use queens_catalog::Catalog;
use queens_core::{Options, Solver, Task};

use crate::consensus::fail_disagreements;
use crate::program::ProgramBenchmark;
use crate::verification::Verifier;
use crate::worker::{Request, measure_solver};
use crate::{
    BenchmarkPuzzle, BenchmarkTarget, Case, Comparison, Environment, Error, Measurement,
    RegressionCheck, Sampling, Status,
};

/// The most seeds of one case.
pub const MAX_SEED_COUNT: u64 = 10_000;
const DEFAULT_MAX_SEED_COUNT: u64 = 100;

/// What to measure.
#[derive(Clone)]
pub struct Plan {
    /// The task, which every target must support.
    pub task: Task,
    /// Open boards in ascending order of size, or puzzle files.
    pub puzzles: Vec<BenchmarkPuzzle>,
    /// The solvers and programs.
    pub targets: Vec<BenchmarkTarget>,
    /// The time limit of each run.
    pub budget: Duration,
    /// How many samples to take.
    pub sampling: Sampling,
    /// The seeds of a randomised solver. The default is the baseline's number, or else up to 100,
    /// of which none starts once the case has used half of `budget`.
    pub seed_count: Option<u64>,
    /// The thread count, the SIMD level, the progress callback and cancellation.
    pub options: Options,
}

/// What a [`RegressionCheck`] may vary when it has a case measured.
#[derive(Clone, Copy)]
pub(crate) struct CaseSettings {
    pub seed_count: Option<u64>,
    /// See [`Request::is_batched`].
    pub is_batched: bool,
}

enum TargetRunner<'a> {
    Solver(&'a Solver),
    Program(Box<ProgramBenchmark<'a>>),
}

struct TargetState<'a> {
    name: &'a str,
    runner: TargetRunner<'a>,
    has_timed_out: bool,
}

impl Plan {
    /// Measures every case. `create_worker` returns the command of a process that calls
    /// [`serve_request`](crate::serve_request) with `catalog`. A `check` judges each case at once,
    /// so that it can have a suspect one measured again.
    ///
    /// # Errors
    /// If the run is cancelled, or a target cannot start.
    pub fn run(
        &self,
        catalog: &Catalog,
        create_worker: &dyn Fn() -> Command,
        mut check: Option<&mut RegressionCheck>,
    ) -> Result<Comparison, Error> {
        let environment = Environment::detect(&self.options);
        let verifier = Verifier::new(catalog, self.task, &self.options);
        let mut targets = Vec::new();
        for target in &self.targets {
            let runner = match target {
                BenchmarkTarget::Solver(solver) => TargetRunner::Solver(solver),
                BenchmarkTarget::Program(program) => TargetRunner::Program(Box::new(
                    ProgramBenchmark::prepare(program, self, &verifier)?,
                )),
            };
            targets.push(TargetState { name: target.name(), runner, has_timed_out: false });
        }
        let case_count = self.puzzles.len() * targets.len();
        let mut cases = Vec::new();
        for puzzle in &self.puzzles {
            let expected_count = verifier.find_expected_count(&puzzle.puzzle);
            let first_index = cases.len();
            for target in &mut targets {
                self.options.report_progress(cases.len() as f64 / case_count as f64);
                let skipped_case = Case {
                    solver: target.name.into(),
                    is_program: matches!(target.runner, TargetRunner::Program(_)),
                    puzzle: puzzle.id.clone(),
                    measurements: vec![Measurement::from_status(Status::Skipped)],
                    slowdown: None,
                };
                let mut measure_case = |settings: CaseSettings| {
                    let measurements = match &mut target.runner {
                        TargetRunner::Program(program) => {
                            vec![program.measure_puzzle(puzzle, self.sampling)?]
                        }
                        TargetRunner::Solver(solver) => {
                            let request =
                                self.build_request(solver, puzzle, &environment, settings);
                            self.measure_seeds(
                                solver,
                                puzzle,
                                Request { expected_count, ..request },
                                create_worker,
                            )?
                        }
                    };
                    Ok(Case { measurements, ..skipped_case.clone() })
                };
                let settings = CaseSettings { seed_count: self.seed_count, is_batched: false };
                let checked_case = match &mut check {
                    Some(check) => check.check_case(&skipped_case, settings, &mut measure_case)?,
                    None => None,
                };
                let case = match checked_case {
                    Some(case) => case,
                    None if target.has_timed_out && self.skips_after_timeout() => skipped_case,
                    None => measure_case(settings)?,
                };
                target.has_timed_out |= case.summarize_status() == Status::OverBudget;
                cases.push(case);
            }
            fail_disagreements(&mut cases[first_index..]);
        }
        Ok(Comparison {
            queens_version: env!("CARGO_PKG_VERSION").into(),
            environment,
            task: self.task,
            budget_seconds: self.budget.as_secs_f64(),
            cases,
        })
    }

    /// Whether each puzzle is harder than the last. A larger board's first solution may come sooner.
    pub(crate) fn skips_after_timeout(&self) -> bool {
        self.task != Task::Find && self.puzzles.iter().all(|puzzle| puzzle.id.file.is_none())
    }

    fn build_request(
        &self,
        solver: &Solver,
        puzzle: &BenchmarkPuzzle,
        environment: &Environment,
        settings: CaseSettings,
    ) -> Request {
        let fixed_seed_count =
            if solver.depends_on_seed(self.task) { settings.seed_count } else { Some(1) };
        let seed_count = fixed_seed_count.unwrap_or(DEFAULT_MAX_SEED_COUNT);
        Request {
            solver: solver.name().into(),
            task: self.task.to_string(),
            size: puzzle.id.size,
            placed: puzzle.puzzle.placed().iter().map(Into::into).collect(),
            blocked: puzzle.puzzle.blocked().iter().map(Into::into).collect(),
            expected_count: None,
            threads: environment.threads,
            simd: environment.simd.clone(),
            budget: self.budget,
            sampling: self.sampling.divide_among_seeds(seed_count),
            is_batched: settings.is_batched,
            seeds: 0..seed_count,
            seed_time_limit: fixed_seed_count.is_none().then_some(self.budget / 2),
        }
    }

    fn measure_seeds(
        &self,
        solver: &Solver,
        puzzle: &BenchmarkPuzzle,
        request: Request,
        create_worker: &dyn Fn() -> Command,
    ) -> Result<Vec<Measurement>, Error> {
        if solver.admit(&puzzle.puzzle).is_err() {
            return Ok(vec![Measurement::from_status(Status::Declined)]);
        }
        let mut measurements = measure_solver(create_worker, request, &self.options.cancel)?;
        for (seed, measurement) in (0..).zip(&mut measurements) {
            measurement.seed = solver.depends_on_seed(self.task).then_some(seed);
        }
        Ok(measurements)
    }
}
