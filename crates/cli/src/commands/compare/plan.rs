//! Turning the arguments, and the baseline's defaults, into a plan.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use queens_catalog::Catalog;
use queens_core::{Options, Task, published};
use queens_formats::export::ExportFormat;
use queens_measure::{BenchmarkPuzzle, BenchmarkTarget, Comparison, Plan, Sampling, Tolerance};

use super::Compare;
use super::puzzles::load_puzzles;
use crate::args;

const DEFAULT_SIZES: RangeInclusive<usize> = 6..=12;
const DEFAULT_BUDGET_SECONDS: f64 = 2.0;
const MAX_BUDGET_SECONDS: f64 = 1e6;
/// The budget's multiple of the baseline's slowest row, so that a row that barely finished then
/// finishes now.
const BUDGET_MARGIN: f64 = 3.0;

impl Compare {
    pub(super) fn build_plan(
        &self,
        catalog: &Catalog,
        baseline: Option<&Comparison>,
    ) -> Result<Plan> {
        let puzzles = self.select_puzzles(baseline)?;
        let has_puzzle_files = puzzles[0].id.file.is_some();
        let reads_format = |format| self.program.iter().any(|program| program.reads_format(format));
        let is_decision = has_puzzle_files
            || reads_format(ExportFormat::Dimacs)
            || reads_format(ExportFormat::MiniZinc);
        let default_task = if is_decision { Task::Find } else { Task::Count };
        let task = self.task.or(baseline.map(|baseline| baseline.task)).unwrap_or(default_task);
        ensure!(
            task == Task::Find || !reads_format(ExportFormat::Dimacs),
            "a program that reads {{cnf}} finds one solution, so the task must be find, not {task}"
        );
        let max_size = puzzles[puzzles.len() - 1].id.size;
        ensure!(
            has_puzzle_files || task == Task::Find || published::solution_count(max_size).is_some(),
            "there is no published count for n = {max_size} to check answers against"
        );
        let measurements =
            baseline.iter().flat_map(|old| &old.cases).flat_map(|case| &case.measurements);
        let mut timings = measurements.filter_map(|measurement| measurement.timing);
        let max_seconds = timings.clone().map(|timing| timing.seconds).fold(0.0, f64::max);
        let default_budget =
            (BUDGET_MARGIN * max_seconds).clamp(DEFAULT_BUDGET_SECONDS, MAX_BUDGET_SECONDS);
        let judges_times = self.tolerance != Some(Tolerance::Disabled)
            && timings.any(|timing| self.tolerance.is_some() || timing.calibrated.is_some());
        Ok(Plan {
            task,
            targets: self.select_targets(catalog, baseline, task, &puzzles)?,
            puzzles,
            budget: self.budget.unwrap_or(Duration::from_secs_f64(default_budget)),
            sampling: if self.save.is_some() || judges_times {
                Sampling::PRECISE
            } else {
                Sampling::QUICK
            },
            seed_count: self.seeds,
            options: self.select_options(baseline)?,
        })
    }

    /// Returns at least one puzzle.
    fn select_puzzles(&self, baseline: Option<&Comparison>) -> Result<Vec<BenchmarkPuzzle>> {
        if !self.board.is_empty() {
            return load_puzzles(&self.board);
        }
        let sizes = match (&self.sizes, baseline) {
            (Some(list), _) => list.sizes.clone(),
            (None, None) => DEFAULT_SIZES.collect(),
            (None, Some(baseline)) if baseline.has_puzzle_files() => {
                let paths = baseline.cases.iter().filter_map(|case| case.puzzle.get_path());
                return load_puzzles(&Vec::from_iter(BTreeSet::from_iter(
                    paths.map(PathBuf::from),
                )))
                .context("cannot load the baseline's puzzles; give them with --board");
            }
            (None, Some(baseline)) => {
                ensure!(!baseline.cases.is_empty(), "the baseline checks nothing: it has no rows");
                let sizes =
                    Vec::from_iter(baseline.cases.iter().map(|case| case.puzzle.size.to_string()));
                args::parse_size_list(&sizes.join(","))
                    .map_err(anyhow::Error::msg)
                    .context("the baseline's sizes")?
                    .sizes
            }
        };
        Ok(sizes.into_iter().map(BenchmarkPuzzle::open).collect())
    }

    fn select_targets(
        &self,
        catalog: &Catalog,
        baseline: Option<&Comparison>,
        task: Task,
        puzzles: &[BenchmarkPuzzle],
    ) -> Result<Vec<BenchmarkTarget>> {
        let is_program_name = |name: &str| self.program.iter().any(|program| program.name == name);
        let given_names = self.solver.iter().map(|name| name.trim());
        let (program_names, mut solver_names): (Vec<_>, Vec<_>) =
            given_names.partition(|name| is_program_name(name) && catalog.get_entry(name).is_err());
        match baseline {
            _ if !self.solver.is_empty() => {}
            Some(baseline) => {
                for target in baseline.list_targets() {
                    // A baseline never runs a command.
                    if target.is_program && !is_program_name(&target.solver) {
                        bail!(
                            "the baseline has the program {:?}: give it again with --program, or choose rows with --solver",
                            target.solver
                        );
                    }
                    if !target.is_program {
                        catalog.get_entry(&target.solver).context("the baseline's solvers")?;
                        solver_names.push(&target.solver);
                    }
                }
            }
            None => {
                let has_file = puzzles[0].id.file.is_some();
                let solvers = catalog.list_default_compared(task).into_iter().filter(|solver| {
                    !has_file || puzzles.iter().any(|puzzle| solver.admit(&puzzle.puzzle).is_ok())
                });
                solver_names.extend(solvers.map(|solver| solver.name()));
            }
        }
        let puzzles = Vec::from_iter(puzzles.iter().map(|entry| &entry.puzzle));
        let mut targets = Vec::new();
        for name in solver_names {
            let solver = &catalog.get_entry_for_task(name, task, &puzzles)?.solver;
            solver.check_availability()?;
            targets.push(BenchmarkTarget::Solver(solver.clone()));
        }
        let programs = self.program.iter().filter(|program| {
            program_names.is_empty() || program_names.contains(&program.name.as_str())
        });
        targets.extend(programs.cloned().map(BenchmarkTarget::Program));
        for (index, name) in targets.iter().map(BenchmarkTarget::name).enumerate() {
            ensure!(
                targets[..index].iter().all(|other| other.name() != name),
                "`{name}` is named twice"
            );
        }
        ensure!(!targets.is_empty(), "no solver accepts these puzzles");
        Ok(targets)
    }

    /// The thread count and the SIMD level default to the baseline's, if this CPU has that level.
    fn select_options(&self, baseline: Option<&Comparison>) -> Result<Options> {
        let options = self.simd.to_options();
        let environment = baseline.map(|baseline| &baseline.environment);
        let threads = match (self.threads, environment) {
            (None, Some(saved)) => args::parse_threads(&saved.threads.to_string())
                .map_err(anyhow::Error::msg)
                .context("the baseline's threads")?,
            (threads, _) => threads.unwrap_or(NonZeroUsize::MIN),
        };
        let saved_simd = environment.and_then(|saved| {
            queens_simd_util::list_levels().find(|level| level.name() == saved.simd)
        });
        Ok(Options { threads: Some(threads), simd: options.simd.or(saved_simd), ..options })
    }
}
