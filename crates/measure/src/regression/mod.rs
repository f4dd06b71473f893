//! The regression check: answers and work counts exactly, and times within a tolerance.

mod findings;
mod slowdown;
mod time;

use std::collections::HashMap;

pub use findings::Findings;
use findings::UnjudgedReason;
use queens_formats::escape_controls;
use time::{has_calibration, list_common_timings};

use crate::plan::CaseSettings;
use crate::puzzle::PuzzleKey;
use crate::{
    BaselineError, Case, Comparison, Environment, Error, MAX_SEED_COUNT, Measurement, Plan, Status,
};

/// The fraction by which a time may rise under [`Tolerance::Default`].
const DEFAULT_TOLERANCE: f64 = 0.5;

/// How much slower than the baseline a case may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// 50%, for calibrated times from the same environment.
    Default,
    /// This fraction, for all times.
    Fraction(f64),
    /// Times are not judged.
    Disabled,
}

type MeasureCase<'a> = &'a mut dyn FnMut(CaseSettings) -> Result<Case, Error>;

/// Compares the cases of a running [`Plan`] with a baseline.
pub struct RegressionCheck<'a> {
    baseline: &'a Comparison,
    /// The baseline's finished cases that have not been checked yet, by solver and puzzle.
    pending_cases: HashMap<(String, PuzzleKey), &'a Case>,
    environment: Environment,
    budget_seconds: f64,
    tolerance: Tolerance,
    findings: Findings,
}

impl<'a> RegressionCheck<'a> {
    /// Prepares to check `plan` against `baseline`.
    ///
    /// # Errors
    /// If they have no finished case in common.
    pub fn new(
        baseline: &'a Comparison,
        plan: &Plan,
        tolerance: Tolerance,
    ) -> Result<Self, BaselineError> {
        let finished_cases = baseline.cases.iter().filter(|case| case.count_status(Status::Ok) > 0);
        let pending_cases = HashMap::from_iter(
            finished_cases.map(|case| ((case.solver.clone(), case.puzzle.to_key()), case)),
        );
        let has_common_case = plan.puzzles.iter().any(|puzzle| {
            let mut keys =
                plan.targets.iter().map(|target| (target.name().into(), puzzle.id.to_key()));
            keys.any(|key| pending_cases.contains_key(&key))
        });
        if plan.task != baseline.task || !has_common_case {
            return Err(BaselineError::Unrelated);
        }
        let applied_tolerance = match tolerance {
            Tolerance::Default => Some(DEFAULT_TOLERANCE),
            Tolerance::Fraction(fraction) => Some(fraction),
            Tolerance::Disabled => None,
        };
        Ok(Self {
            baseline,
            pending_cases,
            environment: Environment::detect(&plan.options),
            budget_seconds: plan.budget.as_secs_f64(),
            tolerance,
            findings: Findings { tolerance: applied_tolerance, ..Findings::default() },
        })
    }

    /// Returns the findings, after the plan has run.
    pub fn into_findings(self) -> Findings {
        Findings { omitted_case_count: self.pending_cases.len(), ..self.findings }
    }

    /// Measures and judges the case with the solver and puzzle of `identity`. Returns `None`, and
    /// measures nothing, if the baseline did not finish that case.
    pub(crate) fn check_case(
        &mut self,
        identity: &Case,
        settings: CaseSettings,
        measure_case: MeasureCase,
    ) -> Result<Option<Case>, Error> {
        let Some(old) =
            self.pending_cases.remove(&(identity.solver.clone(), identity.puzzle.to_key()))
        else {
            let is_changed = |old: &&Case| {
                old.solver == identity.solver && old.puzzle.get_path() == identity.puzzle.get_path()
            };
            if identity.puzzle.file.is_some() && self.pending_cases.values().any(is_changed) {
                let label = identity.format_label();
                self.findings.unchecked.push(format!(
                    "{label}: the puzzle has changed; use --save without --baseline"
                ));
            }
            self.findings.new_case_count += 1;
            return Ok(None);
        };
        let last_seed = old.measurements.last().and_then(|measurement| measurement.seed);
        let old_seed_count = last_seed.map(|seed| seed.min(MAX_SEED_COUNT - 1) + 1);
        let settings =
            CaseSettings { seed_count: settings.seed_count.or(old_seed_count), ..settings };
        let mut case = measure_case(settings)?;
        let tolerance = self.select_tolerance(old);
        let time_verdict = match tolerance {
            Ok(_) if case.count_status(Status::Failed) > 0 => Ok(()),
            Ok(tolerance) if has_calibration(old) => {
                self.check_calibrated_time(old, &mut case, tolerance, || measure_case(settings))?
            }
            Ok(tolerance) => Ok(self.check_raw_time(old, &case, tolerance, measure_case)?),
            Err(reason) => Err(reason),
        };
        match time_verdict {
            _ if list_common_timings(old, &case).is_empty() => {}
            Ok(()) => self.findings.judged_case_count += 1,
            Err(reason) => {
                self.findings.unjudged_cases.entry(reason).or_default().push(identity.clone())
            }
        }
        self.check_rows(old, &mut case, tolerance.ok());
        Ok(Some(case))
    }

    /// Also records how the environments differ.
    fn select_tolerance(&mut self, old: &Case) -> Result<f64, UnjudgedReason> {
        let new = &self.environment;
        let mut differences = Vec::new();
        for measurement in &old.measurements {
            let saved = measurement.environment.as_ref().unwrap_or(&self.baseline.environment);
            if !saved.has_same_cpu(new) {
                differences.push(format!(
                    "the baseline's CPU is {}, and this one is {}",
                    saved.describe_cpu(),
                    new.describe_cpu()
                ));
            }
            if !old.is_program && saved.simd != new.simd {
                differences.push(format!(
                    "the baseline's SIMD level is {}, and this run's is {}",
                    saved.simd, new.simd
                ));
            }
            if !old.is_program && saved.threads != new.threads {
                differences.push(format!(
                    "the baseline's thread count is {}, and this run's is {}",
                    saved.threads, new.threads
                ));
            }
        }
        let is_same_environment = differences.is_empty();
        self.findings.differences.extend(differences);
        match self.tolerance {
            Tolerance::Fraction(fraction) => Ok(fraction),
            Tolerance::Disabled => Err(UnjudgedReason::Disabled),
            Tolerance::Default if !has_calibration(old) => Err(UnjudgedReason::NoCalibration),
            Tolerance::Default if !is_same_environment => Err(UnjudgedReason::OtherEnvironment),
            Tolerance::Default => Ok(DEFAULT_TOLERANCE),
        }
    }

    /// Compares the status, answer and work counts of each seed, and reports the first change.
    fn check_rows(&mut self, old_case: &Case, case: &mut Case, tolerance: Option<f64>) {
        let mut regressions = Vec::new();
        for [old, new] in list_common_rows(old_case, case) {
            self.findings.compared_row_count += 1;
            let label = case.format_seed_label(new);
            let lacks_counts = old.work.nodes.is_some() && new.work.nodes.is_none()
                || old.work.tests.is_some() && new.work.tests.is_none();
            let mut changes = Vec::new();
            match new.status {
                Status::OverBudget
                    if tolerance
                        .is_some_and(|tolerance| self.is_limit_within_budget(old, tolerance)) =>
                {
                    changes.push("it is now over budget".into());
                }
                Status::OverBudget => {
                    self.findings
                        .unchecked
                        .push(format!("{label}: it did not finish; raise --budget"));
                }
                // The comparison's own failures report this.
                Status::Failed => {}
                _ => changes = list_changes(old, new),
            }
            if new.status == Status::Ok && lacks_counts {
                let cause = if case.is_program {
                    "it no longer prints the same `nodes: N` on every run"
                } else {
                    "its work counts did not finish; raise --budget"
                };
                self.findings.unchecked.push(format!("{label}: {cause}"));
            }
            if regressions.is_empty() {
                regressions.extend(changes.iter().map(|change| format!("{label}: {change}")));
            }
        }
        self.findings.regressions.extend(regressions);
        for new in &mut case.measurements {
            let old = old_case.find_measurement(new.get_effective_seed());
            new.baseline_seconds = old.and_then(|old| old.timing).map(|timing| timing.seconds);
        }
    }
}

/// Pairs each finished seed of `old` with the same seed of `new`.
fn list_common_rows<'a>(
    old: &'a Case,
    new: &'a Case,
) -> impl Iterator<Item = [&'a Measurement; 2]> {
    let finished = old.measurements.iter().filter(|measurement| measurement.status == Status::Ok);
    finished.filter_map(|old| Some([old, new.find_measurement(old.get_effective_seed())?]))
}

fn list_changes(old: &Measurement, new: &Measurement) -> Vec<String> {
    let mut changes = Vec::new();
    if new.answer != old.answer {
        let format_answer =
            |m: &Measurement| escape_controls(m.answer.as_deref().unwrap_or("missing"));
        changes.push(format!(
            "the answer was {} and is now {}",
            format_answer(old),
            format_answer(new)
        ));
    }
    let mut compare_counts = |name: &str, old: Option<u64>, new: Option<u64>| {
        let increase = old.zip(new).filter(|(old, new)| new > old);
        changes.extend(increase.map(|(old, new)| format!("{name} rose from {old} to {new}")));
    };
    compare_counts("nodes", old.work.nodes, new.work.nodes);
    compare_counts("tests", old.work.tests, new.work.tests);
    changes
}
