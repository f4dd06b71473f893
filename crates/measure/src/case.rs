//! The results of one target on one puzzle. The serde forms are only for messages from the worker.

use queens_core::Task;
use serde::{Deserialize, Serialize};

use crate::statistics::{compute_median, compute_spread};
use crate::{Environment, PuzzleId, Timing};

/// The answer to [`Task::Find`] when there is a valid board.
pub const FOUND: &str = "found";
/// The answer to [`Task::Find`] when there is no solution.
pub const NOT_FOUND: &str = "none";
/// Two start-up times differ by at least this fraction, whatever their spreads.
const MIN_STARTUP_NOISE: f64 = 0.05;

/// Returns the answer to `task` that `solution_count` gives.
pub fn format_answer(task: Task, solution_count: u128) -> String {
    match task {
        Task::Find if solution_count == 0 => NOT_FOUND.into(),
        Task::Find => FOUND.into(),
        Task::Count | Task::Solve => solution_count.to_string(),
    }
}

/// How a measurement ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It finished, and its answer passed the checks. Only such a measurement has a time.
    Ok,
    /// It was killed at the budget.
    OverBudget,
    /// It was not run, because a smaller size was over budget.
    #[default]
    Skipped,
    /// The puzzle exceeds the target's limits.
    Declined,
    /// An incomplete search ended with no answer.
    GaveUp,
    /// The answer was wrong or unreadable, or the target crashed.
    Failed,
}

/// Work in units that are the same on every machine. A count that does not apply is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkCounts {
    /// Partial placements.
    pub nodes: Option<u64>,
    /// Squares, whole candidates or swaps tried.
    pub tests: Option<u64>,
    /// Swaps that a local search made.
    pub swaps_made: Option<u64>,
}

/// One target on one puzzle with one seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// `None` if the target does not depend on a seed.
    pub seed: Option<u64>,
    /// How it ended.
    pub status: Status,
    /// The number of solutions, or for [`Task::Find`] either `found` or `none`.
    pub answer: Option<String>,
    /// The cause of [`Status::Failed`].
    pub failure: Option<String>,
    /// Its time.
    pub timing: Option<Timing>,
    /// Its work.
    pub work: WorkCounts,
    /// A solver's peak heap allocation, or a program's peak resident memory.
    pub peak_bytes: Option<u64>,
    /// Its time in the baseline.
    pub baseline_seconds: Option<f64>,
    /// Where it was made, if that differs from the environment of its comparison.
    #[serde(skip)]
    pub environment: Option<Environment>,
}

impl Measurement {
    pub(crate) fn from_status(status: Status) -> Self {
        Self { status, ..Self::default() }
    }

    pub(crate) fn from_failure(failure: impl Into<String>) -> Self {
        Self { failure: Some(failure.into()), ..Self::from_status(Status::Failed) }
    }

    /// Returns the seed that it ran with. Format 1 stores no seeds, and always used 0.
    pub(crate) fn get_effective_seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Returns its net time over its nodes.
    pub(crate) fn compute_seconds_per_node(&self) -> Option<f64> {
        let node_count = self.work.nodes.filter(|&count| count > 0)?;
        Some(self.compute_net_time()?.to_exact_seconds()? / node_count as f64)
    }

    /// Returns its time without a program's start-up.
    pub(crate) fn compute_net_time(&self) -> Option<NetTime> {
        let timing = self.timing?;
        let Some(startup) = timing.startup else {
            return Some(NetTime { seconds: timing.seconds, is_upper_bound: false });
        };
        let deviation = timing.seconds * timing.spread.unwrap_or(0.0)
            + startup.seconds * startup.spread.unwrap_or(0.0);
        let noise = (2.0 * deviation).clamp(MIN_STARTUP_NOISE * startup.seconds, startup.seconds);
        let difference = (timing.seconds - startup.seconds).max(0.0);
        let is_upper_bound = difference <= noise;
        Some(NetTime {
            seconds: difference + if is_upper_bound { noise } else { 0.0 },
            is_upper_bound,
        })
    }
}

/// A time without a program's start-up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NetTime {
    /// The time, or its upper bound.
    pub seconds: f64,
    /// Whether the time is within the noise of the start-up, so that only a bound is known.
    pub is_upper_bound: bool,
}

impl NetTime {
    /// Returns the time, unless only a bound is known.
    pub(crate) fn to_exact_seconds(self) -> Option<f64> {
        (!self.is_upper_bound).then_some(self.seconds)
    }
}

/// A benchmark case: one target on one puzzle.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The target's name.
    pub solver: String,
    /// Whether the target is an outside program.
    pub is_program: bool,
    /// The puzzle.
    pub puzzle: PuzzleId,
    /// One for each seed, in ascending order; never empty.
    pub measurements: Vec<Measurement>,
    /// Its calibrated time over the baseline's, if that was judged.
    pub slowdown: Option<f64>,
}

impl Case {
    /// Returns the number of measurements with `status`.
    pub(crate) fn count_status(&self, status: Status) -> usize {
        self.measurements.iter().filter(|measurement| measurement.status == status).count()
    }

    /// Returns [`Status::Failed`] if any seed failed, [`Status::Ok`] if more than half finished, and
    /// otherwise the most frequent other status.
    pub(crate) fn summarize_status(&self) -> Status {
        if self.count_status(Status::Failed) > 0 {
            return Status::Failed;
        }
        if 2 * self.count_status(Status::Ok) > self.measurements.len() {
            return Status::Ok;
        }
        let others = [Status::Skipped, Status::Declined, Status::GaveUp, Status::OverBudget];
        others.into_iter().max_by_key(|&status| self.count_status(status)).expect("there are four")
    }

    /// Returns the median of `metric` over the seeds, if the case finished. A seed without a value
    /// counts as infinite, since leaving it out would favour a solver that often gives up.
    pub(crate) fn compute_median(
        &self,
        metric: impl Fn(&Measurement) -> Option<f64>,
    ) -> Option<f64> {
        let values = self.measurements.iter().map(|m| metric(m).unwrap_or(f64::INFINITY));
        compute_median(values)
            .filter(|median| median.is_finite() && self.summarize_status() == Status::Ok)
    }

    /// Returns the median of a work count or a byte count, rounded.
    pub(crate) fn compute_median_count(
        &self,
        count: impl Fn(&Measurement) -> Option<u64>,
    ) -> Option<u64> {
        self.compute_median(|m| count(m).map(|count| count as f64))
            .map(|median| median.round() as u64)
    }

    /// Returns the median wall time.
    pub(crate) fn compute_seconds(&self) -> Option<f64> {
        self.compute_median(|measurement| measurement.timing.map(|timing| timing.seconds))
    }

    /// Returns the median time without a program's start-up.
    pub(crate) fn compute_net_time(&self) -> Option<NetTime> {
        let seconds = self.compute_median(|m| m.compute_net_time().map(|time| time.seconds))?;
        let mut times = self.measurements.iter().filter_map(Measurement::compute_net_time);
        Some(NetTime { seconds, is_upper_bound: times.any(|time| time.is_upper_bound) })
    }

    /// Returns the spread between seeds, or for one seed between its samples.
    pub(crate) fn compute_spread(&self) -> Option<f64> {
        self.compute_seconds()?;
        let get_seconds = |m: &Measurement| m.timing.map_or(f64::INFINITY, |timing| timing.seconds);
        match self.measurements.as_slice() {
            [only] => only.timing?.spread,
            all => compute_spread(&Vec::from_iter(all.iter().map(get_seconds))),
        }
    }

    /// Returns the answer of the first seed that has one.
    pub(crate) fn get_answer(&self) -> Option<&str> {
        self.measurements.iter().find_map(|measurement| measurement.answer.as_deref())
    }

    /// Returns the measurement of `seed`.
    pub(crate) fn find_measurement(&self, seed: u64) -> Option<&Measurement> {
        let index = self.measurements.binary_search_by_key(&seed, Measurement::get_effective_seed);
        index.ok().map(|index| &self.measurements[index])
    }

    /// Returns `bits at n = 8` or `mrv on hard.param`.
    pub(crate) fn format_label(&self) -> String {
        format!("{} {}", self.solver.escape_debug(), self.puzzle)
    }

    /// Returns the label, with the seed of `measurement` if it has one.
    pub(crate) fn format_seed_label(&self, measurement: &Measurement) -> String {
        let seed = measurement.seed.map_or(String::new(), |seed| format!(", seed {seed}"));
        self.format_label() + &seed
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::StartupTime;

    /// A case with a seed for each of `times`; `None` gave up.
    pub fn create_case(solver: &str, size: usize, times: &[Option<f64>]) -> Case {
        let create_measurement = |(seed, time): (u64, &Option<f64>)| Measurement {
            seed: (times.len() > 1).then_some(seed),
            answer: time.map(|_| FOUND.into()),
            timing: time.map(|seconds| Timing {
                seconds,
                spread: None,
                sample_count: 1,
                startup: None,
                calibrated: None,
            }),
            ..Measurement::from_status(time.map_or(Status::GaveUp, |_| Status::Ok))
        };
        Case {
            solver: solver.into(),
            is_program: false,
            puzzle: PuzzleId { size, file: None },
            measurements: (0..).zip(times).map(create_measurement).collect(),
            slowdown: None,
        }
    }

    #[test]
    fn unfinished_seeds_count_as_slowest() {
        let case = create_case("a", 8, &[Some(1.0), None, Some(3.0), None, Some(2.0)]);
        assert_eq!(case.compute_seconds(), Some(3.0));
        let case = create_case("a", 8, &[Some(1.0), None]);
        assert_eq!(case.compute_seconds(), None);
        assert_eq!(case.summarize_status(), Status::GaveUp);
    }

    #[test]
    fn net_time_within_startup_noise_is_upper_bound() {
        for (total, seconds, is_upper_bound) in
            [(12.0, 4.0, false), (9.0, 3.0, true), (7.0, 2.0, true)]
        {
            let mut case = create_case("a", 8, &[Some(total)]);
            case.measurements[0].timing.as_mut().unwrap().startup =
                Some(StartupTime { seconds: 8.0, spread: Some(0.125) });
            assert_eq!(case.compute_net_time(), Some(NetTime { seconds, is_upper_bound }));
        }
    }
}
