//! Estimating how much slower a case has become, on a machine whose speed and load vary.
//!
//! Two kinds of slowdown are estimated, and the larger counts.
//!
//! 1. **More computation.** CPU time does not include waiting for a core, and its ratio to the
//!    calibration workload does not depend on the machine's current speed.
//! 2. **More waiting**, as from a sleep, a device or lost parallelism. This shows only in wall time.
//!    The fastest sample is used, less a generous bound on the delay that the load explains.

use crate::statistics::compute_standard_error;
use crate::{CalibratedTime, Timing};

/// An upper bound on the wait for a core after a process starts or wakes, for each competing process.
const SCHEDULING_DELAY_SECONDS: f64 = 0.005;

/// A case's time, as the mean over its seeds.
#[derive(Clone, Copy, Debug)]
pub struct CaseTime {
    pub seconds: f64,
    min_seconds: f64,
    relative_time: f64,
    /// The standard error of `relative_time`, as a fraction of it.
    relative_error: f64,
    calibration_seconds: f64,
    load_factor: f64,
}

impl CaseTime {
    /// Returns `None` if there are no `timings`, or one has no calibration.
    pub fn from_timings(timings: &[Timing]) -> Option<Self> {
        let calibrated: Vec<_> =
            timings.iter().map(|timing| timing.calibrated).collect::<Option<_>>()?;
        let count = timings.len() as f64;
        let mean =
            |get: fn(&CalibratedTime) -> f64| calibrated.iter().map(get).sum::<f64>() / count;
        let relative_time = mean(|time| time.relative_time);
        // The seeds' errors are independent, so their squares add.
        let variances = timings.iter().zip(&calibrated).map(|(timing, time)| {
            (time.relative_time * compute_standard_error(time.relative_spread, timing.sample_count))
                .powi(2)
        });
        (!timings.is_empty()).then(|| Self {
            seconds: timings.iter().map(|timing| timing.seconds).sum::<f64>() / count,
            min_seconds: mean(|time| time.min_seconds),
            relative_time,
            relative_error: variances.sum::<f64>().sqrt() / count / relative_time,
            calibration_seconds: mean(|time| time.calibration_seconds),
            load_factor: mean(|time| time.load_factor),
        })
    }

    /// Returns the time that a run occupies when nothing else is running: its CPU time, or its
    /// wall time if it waits.
    pub fn estimate_idle_seconds(&self) -> f64 {
        (self.relative_time * self.calibration_seconds).max(self.min_seconds / self.load_factor)
    }
}

/// A new time over an old one.
#[derive(Clone, Copy, Debug)]
pub struct Slowdown {
    pub estimate: f64,
    /// One standard error below the estimate.
    pub lower_bound: f64,
    /// Two standard errors above it.
    pub upper_bound: f64,
}

/// An `old` time under `min_seconds` counts as `min_seconds`, so noise in a short case cannot make
/// it look slower.
pub fn estimate_slowdown(old: &CaseTime, new: &CaseTime, min_seconds: f64) -> Slowdown {
    let machine_slowdown = new.calibration_seconds / old.calibration_seconds;
    let old_seconds = old.estimate_idle_seconds();
    // A run that uses more threads may take more CPU time and yet finish sooner.
    let wall_ratio = new.seconds / machine_slowdown / old.seconds.min(old_seconds).max(min_seconds);
    let cpu_seconds = new.relative_time * new.calibration_seconds;
    // Schedulers favour a process that uses little CPU time.
    let scheduling_delay = SCHEDULING_DELAY_SECONDS.min(cpu_seconds / 4.0);
    let load_delay = 2.0 * (new.load_factor - 1.0) * (cpu_seconds + scheduling_delay);
    // A slower machine lengthens computation, but not a sleep.
    let cpu_fraction = old.relative_time * old.calibration_seconds / old_seconds;
    let expected_factor = 1.0 + (machine_slowdown - 1.0).max(0.0) * cpu_fraction;
    let waiting_ratio =
        (new.min_seconds - load_delay) / expected_factor / old.seconds.max(min_seconds);
    let compute_ratio = |error_factor: f64| {
        let added_seconds =
            (new.relative_time * error_factor - old.relative_time) * old.calibration_seconds;
        let computation_ratio = (old_seconds + added_seconds) / old_seconds.max(min_seconds);
        computation_ratio.min(wall_ratio * error_factor).max(waiting_ratio)
    };
    let error = old.relative_error.hypot(new.relative_error);
    Slowdown {
        estimate: compute_ratio(1.0),
        lower_bound: compute_ratio(1.0 / (1.0 + error)),
        upper_bound: compute_ratio(1.0 + 2.0 * error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A run of `cpu` and `sleep` seconds on an idle machine of speed 1, on `threads` threads.
    #[derive(Clone, Copy)]
    struct Scenario {
        cpu: f64,
        sleep: f64,
        threads: f64,
        machine_slowdown: f64,
        load_factor: f64,
    }

    const BUSY: Scenario =
        Scenario { cpu: 0.1, sleep: 0.0, threads: 1.0, machine_slowdown: 1.0, load_factor: 1.0 };
    const SLEEPING: Scenario = Scenario { cpu: 0.001, sleep: 0.1, ..BUSY };

    fn create_time(scenario: Scenario) -> CaseTime {
        let Scenario { cpu, sleep, threads, machine_slowdown, load_factor } = scenario;
        let seconds = cpu * machine_slowdown * load_factor / threads + sleep;
        CaseTime {
            seconds,
            min_seconds: seconds,
            relative_time: cpu / 0.001,
            relative_error: 0.0,
            calibration_seconds: 0.001 * machine_slowdown,
            load_factor,
        }
    }

    fn estimate_ratio(old: Scenario, new: Scenario) -> f64 {
        estimate_slowdown(&create_time(old), &create_time(new), 0.005).estimate
    }

    #[test]
    fn machine_speed_and_load_cause_no_slowdown() {
        for idle in [BUSY, SLEEPING, Scenario { threads: 4.0, ..BUSY }] {
            let noisy = Scenario { machine_slowdown: 1.7, load_factor: 3.0, ..idle };
            assert!(estimate_ratio(idle, noisy) < 1.01 && estimate_ratio(noisy, idle) < 1.01);
        }
    }

    #[test]
    fn doubled_computation_shows_under_any_load() {
        let noisy = Scenario { machine_slowdown: 1.7, load_factor: 3.0, ..BUSY };
        for [old, new] in [[BUSY, BUSY], [BUSY, noisy], [noisy, BUSY]] {
            assert!((estimate_ratio(old, Scenario { cpu: 0.2, ..new }) - 2.0).abs() < 1e-9);
        }
    }

    #[test]
    fn added_waiting_and_lost_parallelism_show() {
        assert!(
            estimate_ratio(SLEEPING, Scenario { sleep: 0.2, load_factor: 2.0, ..SLEEPING }) > 1.8
        );
        let noisy = Scenario { sleep: 0.04, machine_slowdown: 1.5, load_factor: 3.0, ..SLEEPING };
        assert!(estimate_ratio(Scenario { sleep: 0.02, ..SLEEPING }, noisy) > 1.6);
        assert!(estimate_ratio(BUSY, Scenario { sleep: 0.1, ..BUSY }) > 1.99);
        assert!(estimate_ratio(Scenario { threads: 2.0, ..BUSY }, BUSY) > 1.99);
    }

    #[test]
    fn added_parallelism_is_no_slowdown() {
        assert!(estimate_ratio(BUSY, Scenario { cpu: 0.2, threads: 4.0, ..BUSY }) < 1.0);
    }

    #[test]
    fn short_case_is_compared_with_minimum_time() {
        let short = Scenario { cpu: 0.0001, ..BUSY };
        assert!(estimate_ratio(short, Scenario { cpu: 0.001, ..BUSY }) < 1.0);
        assert!((estimate_ratio(short, BUSY) - 20.0).abs() < 1e-9);
    }
}
