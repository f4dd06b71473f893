//! Judging the time of a case.

use super::findings::UnjudgedReason;
use super::slowdown::{CaseTime, Slowdown, estimate_slowdown};
use super::{MeasureCase, RegressionCheck, list_common_rows};
use crate::calibration::run_calibration;
use crate::plan::CaseSettings;
use crate::units::{format_ratio, format_time};
use crate::{Case, Error, Measurement, Status, Timing};

/// Shorter times vary with code alignment and the state of the caches.
const MIN_SOLVER_SECONDS: f64 = 0.001;
/// Shorter times are mostly the operating system's work of starting a process.
const MIN_PROGRAM_SECONDS: f64 = 0.005;
/// A suspect case is measured this many times in all, and the median decides.
const ATTEMPT_COUNT: usize = 3;
/// How long the machine's load is measured after a timeout.
const LOAD_PROBE_SECONDS: f64 = 0.1;

/// One measurement of a case, and its slowdown if no seed timed out.
struct Attempt {
    case: Case,
    slowdown: Option<Slowdown>,
}

impl RegressionCheck<'_> {
    /// Replaces a suspect `case` with the median of [`ATTEMPT_COUNT`] measurements.
    pub(super) fn check_calibrated_time(
        &mut self,
        old: &Case,
        case: &mut Case,
        tolerance: f64,
        mut measure_again: impl FnMut() -> Result<Case, Error>,
    ) -> Result<Result<(), UnjudgedReason>, Error> {
        let limit = 1.0 + tolerance;
        let min_seconds = if old.is_program { MIN_PROGRAM_SECONDS } else { MIN_SOLVER_SECONDS };
        let create_attempt = |case: Case| {
            let slowdown = compute_case_times(old, &case)
                .map(|[old, new]| estimate_slowdown(&old, &new, min_seconds));
            Attempt { slowdown, case }
        };
        let has_timeout = |case: &Case| {
            list_common_rows(old, case).any(|[_, new]| new.status == Status::OverBudget)
        };
        let mut attempts = vec![create_attempt(case.clone())];
        if has_timeout(case)
            || attempts[0].slowdown.is_some_and(|slowdown| slowdown.upper_bound > limit)
        {
            for _ in 1..ATTEMPT_COUNT {
                attempts.push(create_attempt(measure_again()?));
            }
        }
        let rank = |attempt: &Attempt| {
            attempt
                .slowdown
                .filter(|_| !has_timeout(&attempt.case))
                .map_or(f64::INFINITY, |s| s.estimate)
        };
        attempts.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        // A wrong answer in any attempt stands.
        let failed_index =
            attempts.iter().position(|attempt| attempt.case.count_status(Status::Failed) > 0);
        let attempt = attempts.swap_remove(failed_index.unwrap_or(attempts.len() / 2));
        *case = attempt.case;
        let Some((slowdown, [old_time, new_time])) =
            attempt.slowdown.zip(compute_case_times(old, case))
        else {
            return Ok(Ok(()));
        };
        let unbounded = estimate_slowdown(&old_time, &new_time, 0.0);
        if slowdown.lower_bound > limit {
            self.findings.regressions.push(format!(
                "{}: the time rose from {} to {}, which is {} after calibration",
                case.format_label(),
                format_time(old_time.seconds),
                format_time(new_time.seconds),
                format_ratio(unbounded.estimate),
            ));
        } else if old_time.estimate_idle_seconds() < min_seconds {
            return Ok(Err(UnjudgedReason::TooShort));
        } else if slowdown.estimate > limit {
            return Ok(Err(UnjudgedReason::TooNoisy));
        }
        case.slowdown = Some(unbounded.estimate);
        Ok(Ok(()))
    }

    /// Compares wall times, as format 1 requires. It timed only seed 0, and short runs in batches.
    pub(super) fn check_raw_time(
        &mut self,
        old: &Case,
        case: &Case,
        tolerance: f64,
        measure_case: MeasureCase,
    ) -> Result<(), Error> {
        let is_slower = |&[old, new]: &[Timing; 2]| new.seconds > old.seconds * (1.0 + tolerance);
        let mut slower = list_common_timings(old, case).into_iter().find(is_slower);
        if slower.is_some() {
            let batched = measure_case(CaseSettings { seed_count: Some(1), is_batched: true })?;
            slower =
                list_common_timings(old, &batched).first().copied().or(slower).filter(is_slower);
        }
        self.findings.regressions.extend(slower.map(|[old, new]| {
            let label = case.format_label();
            format!(
                "{label}: the time rose from {} to {}",
                format_time(old.seconds),
                format_time(new.seconds)
            )
        }));
        Ok(())
    }

    /// Whether a run within `tolerance` of `old` would have finished, at the machine's current
    /// speed and load.
    pub(super) fn is_limit_within_budget(&self, old: &Measurement, tolerance: f64) -> bool {
        old.timing.is_some_and(|timing| {
            let machine_slowdown = timing.calibrated.map_or(1.0, |calibrated| {
                (run_calibration(LOAD_PROBE_SECONDS).wall / calibrated.calibration_seconds).max(1.0)
            });
            timing.seconds * (1.0 + tolerance) * machine_slowdown < self.budget_seconds
        })
    }
}

pub(super) fn has_calibration(case: &Case) -> bool {
    case.measurements.iter().filter_map(|m| m.timing).all(|timing| timing.calibrated.is_some())
}

pub(super) fn list_common_timings(old: &Case, new: &Case) -> Vec<[Timing; 2]> {
    list_common_rows(old, new).filter_map(|[old, new]| Some([old.timing?, new.timing?])).collect()
}

/// Returns the times of `old` and `new`, over the seeds that both finished.
fn compute_case_times(old: &Case, new: &Case) -> Option<[CaseTime; 2]> {
    let (old, new): (Vec<_>, Vec<_>) =
        list_common_timings(old, new).into_iter().map(<(_, _)>::from).unzip();
    Some([CaseTime::from_timings(&old)?, CaseTime::from_timings(&new)?])
}
