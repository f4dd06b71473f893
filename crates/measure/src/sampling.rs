//! Timing a run that may take nanoseconds or seconds.
//!
//! ```text
//! warm-up run, calibration, run, calibration, run, calibration, ...
//! ```
//!
//! Every sample is a single run, and is divided by the mean of the calibrations on its two sides.
//! A sample that is the only one, as of each of many seeds, has only the calibration before it.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::calibration::{RunTime, run_calibration};
use crate::statistics::{compute_median, compute_spread};

/// From this length a run needs no warm-up, and is sampled less often.
const LONG_RUN_SECONDS: f64 = 0.5;
/// A calibration lasts as long as the run, so that both meet the same load, up to this limit.
const MAX_CALIBRATION_SECONDS: f64 = 0.02;
const MAX_SAMPLE_COUNT: usize = 15;

/// How many samples to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampling {
    /// How long to continue after the minimum number of samples, up to 15 samples.
    pub measurement_time: Duration,
    /// The minimum number of samples of a run under half a second.
    pub min_sample_count: usize,
    /// The number of samples of a longer run.
    pub long_sample_count: usize,
}

impl Sampling {
    /// For a table that a user is waiting for.
    pub const QUICK: Self = Self {
        measurement_time: Duration::from_millis(60),
        min_sample_count: 3,
        long_sample_count: 1,
    };
    /// For saving a baseline, or judging times against one.
    pub const PRECISE: Self = Self { min_sample_count: 9, long_sample_count: 3, ..Self::QUICK };

    /// Returns the sampling of each seed, when a case has `seed_count` of them.
    pub(crate) fn divide_among_seeds(self, seed_count: u64) -> Self {
        let divisor = seed_count.clamp(1, 1000) as usize;
        Self {
            measurement_time: self.measurement_time / divisor as u32,
            min_sample_count: self.min_sample_count.div_ceil(divisor).max(self.long_sample_count),
            ..self
        }
    }
}

/// The summary of one measurement's samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The median wall time of a run.
    pub seconds: f64,
    /// The median absolute deviation, as a fraction of `seconds`.
    pub spread: Option<f64>,
    /// The number of timed runs.
    pub sample_count: usize,
    /// A program's time on a trivial puzzle.
    pub startup: Option<StartupTime>,
    /// `None` in a baseline of format 1.
    pub calibrated: Option<CalibratedTime>,
}

/// A program's time on a trivial puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartupTime {
    /// The median wall time.
    pub seconds: f64,
    /// The median absolute deviation, as a fraction of `seconds`.
    pub spread: Option<f64>,
}

/// A time relative to the calibration workload.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibratedTime {
    /// The median of a run's CPU time over the workload's. Where the operating system does not
    /// report CPU time, both are wall times.
    pub relative_time: f64,
    /// The median absolute deviation, as a fraction of `relative_time`.
    pub relative_spread: Option<f64>,
    /// The workload's median time, on the same clock.
    pub calibration_seconds: f64,
    /// The workload's wall time over its CPU time: 1 on an idle machine.
    pub load_factor: f64,
    /// The shortest wall time of a run.
    pub min_seconds: f64,
}

/// A run, and the calibration next to it.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub run: RunTime,
    calibration: RunTime,
}

impl Sample {
    /// Runs the calibration that follows `run`.
    pub fn calibrate_run(run: RunTime) -> Self {
        Self { run, calibration: run_calibration(run.wall.min(MAX_CALIBRATION_SECONDS)) }
    }
}

/// Times further calls of `run`, after the `first`, as `sampling` requires.
pub fn collect_samples<E>(
    first: Sample,
    sampling: Sampling,
    mut run: impl FnMut() -> Result<RunTime, E>,
) -> Result<Timing, E> {
    let is_long = first.run.wall >= LONG_RUN_SECONDS;
    let min_count = if is_long { sampling.long_sample_count } else { sampling.min_sample_count };
    if !is_long
        && min_count <= 1
        && sampling.measurement_time.as_secs_f64() < first.calibration.wall
    {
        return Ok(summarize_samples(&[Sample { run: run()?, ..first }]));
    }
    let mut samples = Vec::from_iter(is_long.then_some(first));
    let mut previous = first.calibration;
    let start = Instant::now();
    while samples.len() < min_count.max(1)
        || !is_long
            && samples.len() < MAX_SAMPLE_COUNT
            && start.elapsed() < sampling.measurement_time
    {
        let Sample { run, calibration: next } = Sample::calibrate_run(run()?);
        let cpu = previous.cpu.zip(next.cpu).map(|(before, after)| before.midpoint(after));
        samples.push(Sample {
            run,
            calibration: RunTime { wall: previous.wall.midpoint(next.wall), cpu },
        });
        previous = next;
    }
    Ok(summarize_samples(&samples))
}

fn summarize_samples(samples: &[Sample]) -> Timing {
    let median =
        |values: &[f64]| compute_median(values.iter().copied()).expect("there is a sample");
    let has_cpu_time = samples.iter().all(|s| s.run.cpu.is_some() && s.calibration.cpu.is_some());
    let select_clock = |time: RunTime| time.cpu.filter(|_| has_cpu_time).unwrap_or(time.wall);
    let wall_times = Vec::from_iter(samples.iter().map(|sample| sample.run.wall));
    let calibration_times = Vec::from_iter(samples.iter().map(|s| select_clock(s.calibration)));
    let relative_times =
        Vec::from_iter(samples.iter().map(|s| select_clock(s.run) / select_clock(s.calibration)));
    let calibration_wall: f64 = samples.iter().map(|sample| sample.calibration.wall).sum();
    Timing {
        seconds: median(&wall_times),
        spread: compute_spread(&wall_times),
        sample_count: samples.len(),
        startup: None,
        calibrated: Some(CalibratedTime {
            relative_time: median(&relative_times),
            relative_spread: compute_spread(&relative_times),
            calibration_seconds: median(&calibration_times),
            load_factor: (calibration_wall / calibration_times.iter().sum::<f64>()).max(1.0),
            min_seconds: wall_times.iter().copied().fold(f64::INFINITY, f64::min),
        }),
    }
}

/// Returns the median time of `run` in uninterrupted batches, in which the branch predictor learns
/// a small search. Baselines of format 1 hold such times.
pub fn time_batches<E>(mut run: impl FnMut() -> Result<(), E>) -> Result<f64, E> {
    const BATCH_TIME: Duration = Duration::from_micros(2400);
    const BATCH_COUNT: usize = 25;
    let mut time_batch = |run_count: u32| {
        let start = Instant::now();
        (0..run_count).try_for_each(|_| run()).map(|()| start.elapsed())
    };
    let mut run_count = 1;
    while time_batch(run_count)? < BATCH_TIME {
        run_count *= 2;
    }
    let times: Result<Vec<_>, E> = (0..BATCH_COUNT).map(|_| time_batch(run_count)).collect();
    let median = compute_median(times?.iter().map(Duration::as_secs_f64));
    Ok(median.expect("there are batches") / f64::from(run_count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_time_is_independent_of_speed_and_load() {
        let create_sample = |slowdown: f64| Sample {
            run: RunTime { wall: 24.0 * slowdown, cpu: Some(8.0 * slowdown) },
            calibration: RunTime { wall: 3.0 * slowdown, cpu: Some(slowdown) },
        };
        let timing = summarize_samples(&[1.0, 2.0, 4.0].map(create_sample));
        let expected = CalibratedTime {
            relative_time: 8.0,
            relative_spread: Some(0.0),
            calibration_seconds: 2.0,
            load_factor: 3.0,
            min_seconds: 24.0,
        };
        assert_eq!(timing.calibrated, Some(expected));
        assert_eq!(timing.seconds, 48.0);
    }

    #[test]
    fn first_run_is_sample_only_if_long() {
        let sampling = Sampling { measurement_time: Duration::ZERO, ..Sampling::QUICK };
        for (first_seconds, expected_seconds, expected_count) in [(0.4, 1e-6, 3), (0.6, 0.6, 1)] {
            let run = RunTime { wall: first_seconds, cpu: None };
            let repeat = || Ok::<_, ()>(RunTime { wall: 1e-6, cpu: None });
            let timing =
                collect_samples(Sample { run, calibration: run }, sampling, repeat).unwrap();
            assert_eq!(timing.seconds, expected_seconds);
            assert_eq!(timing.sample_count, expected_count);
        }
    }

    #[test]
    fn sample_count_follows_the_sampling() {
        let count_samples = |seconds, sampling| {
            let run = RunTime { wall: seconds, cpu: None };
            let first = Sample { run, calibration: RunTime { wall: 0.001, cpu: None } };
            collect_samples(first, sampling, || Ok::<_, ()>(run)).unwrap().sample_count
        };
        let unlimited = Sampling { measurement_time: Duration::MAX, ..Sampling::QUICK };
        assert_eq!(count_samples(1e-6, unlimited), 15);
        let precise = Sampling { measurement_time: Duration::ZERO, ..Sampling::PRECISE };
        assert_eq!(count_samples(1e-6, precise), 9);
        assert_eq!(count_samples(0.5, Sampling::PRECISE), 3);
        assert_eq!(count_samples(1e-6, Sampling::PRECISE.divide_among_seeds(100)), 3);
    }

    #[test]
    fn only_sample_of_a_seed_reuses_the_calibration_before_it() {
        let create_time = |wall| RunTime { wall, cpu: None };
        let first = Sample { run: create_time(0.25), calibration: create_time(0.5) };
        let sampling = Sampling::QUICK.divide_among_seeds(100);
        let timing = collect_samples(first, sampling, || Ok::<_, ()>(create_time(0.125))).unwrap();
        assert_eq!(timing.sample_count, 1);
        assert_eq!(timing.calibrated.unwrap().relative_time, 0.25);
    }
}
