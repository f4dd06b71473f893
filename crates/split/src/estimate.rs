//! Estimating a count's duration from random samples.

use std::fmt;
use std::sync::Mutex;
use std::time::Instant;

use fastrand::Rng;
use queens_core::Error;

/// An expected duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The expected wall-clock time.
    pub seconds: f64,
    /// Two standard errors of the sampling, in seconds. It excludes changes in the machine's load.
    pub margin: f64,
    /// The number of samples.
    pub sample_count: usize,
}

struct TimeUnit {
    name: &'static str,
    seconds: f64,
}

const TIME_UNITS: [TimeUnit; 5] = [
    TimeUnit { name: "years", seconds: 31_557_600.0 },
    TimeUnit { name: "days", seconds: 86_400.0 },
    TimeUnit { name: "hours", seconds: 3600.0 },
    TimeUnit { name: "minutes", seconds: 60.0 },
    TimeUnit { name: "seconds", seconds: 1.0 },
];
const MILLISECONDS: TimeUnit = TimeUnit { name: "milliseconds", seconds: 0.001 };

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = TIME_UNITS.iter().find(|unit| self.seconds >= 2.0 * unit.seconds);
        let TimeUnit { name, seconds } = unit.unwrap_or(&MILLISECONDS);
        let duration = self.seconds / seconds;
        let margin = self.margin / seconds;
        write!(f, "about {duration:.1} {name} (± {margin:.1}, from {} samples)", self.sample_count)
    }
}

const MAX_SAMPLING_SECONDS: f64 = 4.0;
const MIN_SAMPLES: usize = 12;
const MAX_SAMPLES: usize = 2000;

/// Collects samples from any number of workers. Items are drawn in proportion to their modelled
/// cost, so that a sample only has to correct the model.
pub struct Sampler {
    cumulative_costs: Vec<f64>,
    start: Instant,
    /// Each sample's estimate of the seconds that one worker needs for all items.
    samples: Mutex<Vec<f64>>,
}

impl Sampler {
    /// Creates a sampler over items with these `costs`.
    pub fn new(costs: impl Iterator<Item = f64>) -> Self {
        let accumulate = |sum: &mut f64, cost| {
            *sum += cost;
            Some(*sum)
        };
        Self {
            cumulative_costs: costs.scan(0.0, accumulate).collect(),
            start: Instant::now(),
            samples: Mutex::default(),
        }
    }

    /// Collects samples until the time or sample limit is reached, or until sampling has taken as
    /// long as the work itself would. `estimate_seconds` returns the duration of the item with the
    /// given index.
    pub fn collect_samples(
        &self,
        mut estimate_seconds: impl FnMut(usize, &mut Rng) -> Result<f64, Error>,
    ) -> Result<(), Error> {
        let mut rng = Rng::new();
        let total_cost = self.cumulative_costs.last().copied().unwrap_or(0.0);
        let mut sample_count = 0;
        let mut time_limit = MAX_SAMPLING_SECONDS;
        while total_cost > 0.0
            && sample_count < MAX_SAMPLES
            && (sample_count < MIN_SAMPLES || self.start.elapsed().as_secs_f64() < time_limit)
        {
            let random_cost = rng.f64() * total_cost;
            let index = self.cumulative_costs.partition_point(|&end| end <= random_cost);
            let item_cost = self.cumulative_costs[index]
                - index.checked_sub(1).map_or(0.0, |previous| self.cumulative_costs[previous]);
            let sample = estimate_seconds(index, &mut rng)? * total_cost / item_cost;
            let mut samples = self.samples.lock().expect("the mutex is not poisoned");
            samples.push(sample);
            sample_count = samples.len();
            time_limit =
                MAX_SAMPLING_SECONDS.min(samples.iter().sum::<f64>() / sample_count as f64);
        }
        Ok(())
    }

    /// Returns the estimate for `worker_count` parallel workers.
    pub fn finish(self, worker_count: usize) -> Estimate {
        let samples = self.samples.into_inner().expect("the mutex is not poisoned");
        if samples.is_empty() {
            // The sum of no `f64` values is −0.0, which would print with its sign.
            return Estimate { seconds: 0.0, margin: 0.0, sample_count: 0 };
        }
        let count = samples.len().max(2) as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let variance =
            samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = 2.0 * (variance / count).sqrt();
        Estimate {
            seconds: mean / worker_count as f64,
            margin: margin / worker_count as f64,
            sample_count: samples.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_takes_no_time_gets_the_fewest_samples() {
        let sampler = Sampler::new([1.0, 2.0].into_iter());
        sampler.collect_samples(|_, _| Ok(0.0)).unwrap();
        assert_eq!(sampler.finish(1).sample_count, MIN_SAMPLES);
    }

    #[test]
    fn estimate_without_samples_prints_unsigned_zero() {
        let estimate = Sampler::new(std::iter::empty()).finish(2);
        assert_eq!(estimate.to_string(), "about 0.0 milliseconds (± 0.0, from 0 samples)");
    }
}
