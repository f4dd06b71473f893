//! Knuth's estimate of a search tree's size (Mathematics of Computation 29, 1975).
//!
//! A probe descends at random. If the rows so far had d₁, d₂ … dₖ safe squares, then
//! d₁ · d₂ · … · dₖ is an unbiased estimate of the nodes at depth k. The result is the mean of many
//! probes, with the standard error of that mean.

use fastrand::Rng;

/// A row is one `u128`.
pub const MAX_SIZE: usize = 128;

/// Samples lie between 1 and 128! < 10²¹⁶. Scaled by this, their squares fit an `f64`.
const SCALE: f64 = 1e-108;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

impl Estimate {
    pub fn multiply(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, standard_error: self.standard_error * factor }
    }
}

/// The estimated node counts of the row-by-row search.
pub struct TreeEstimate {
    /// The nodes at each depth. The mean is 0 for a depth that no probe reached.
    pub levels: Vec<Estimate>,
    pub nodes: Estimate,
    /// The nodes that are not solutions.
    pub inner_nodes: Estimate,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    square_sum: f64,
}

impl Moments {
    fn add_sample(&mut self, sample: f64) {
        self.sum += sample;
        self.square_sum += (sample * SCALE).powi(2);
    }

    /// Probes that added no sample count as 0.
    fn compute_estimate(self, probe_count: u32) -> Estimate {
        let count = f64::from(probe_count);
        let mean = self.sum / count;
        let variance = (self.square_sum / count - (mean * SCALE).powi(2)).max(0.0);
        Estimate { mean, standard_error: (variance / (count - 1.0)).sqrt() / SCALE }
    }
}

pub fn estimate_tree(n: usize, probe_count: u32, seed: u64) -> TreeEstimate {
    let mut rng = Rng::with_seed(seed);
    let mut levels = vec![Moments::default(); n + 1];
    let mut nodes = Moments::default();
    let mut inner_nodes = Moments::default();
    let all_columns = u128::MAX.unbounded_shr((MAX_SIZE - n) as u32);
    for _ in 0..probe_count {
        let [mut columns, mut leftward, mut rightward] = [0u128; 3];
        let mut level_size = 1.0;
        let mut inner_count = 0.0;
        for level in &mut levels[..n] {
            level.add_sample(level_size);
            inner_count += level_size;
            let free = all_columns & !(columns | leftward | rightward);
            level_size *= f64::from(free.count_ones());
            if free == 0 {
                break;
            }
            let bit = select_set_bit(free, rng.u32(..free.count_ones()));
            columns |= bit;
            leftward = (leftward | bit) >> 1;
            rightward = (rightward | bit) << 1;
        }
        levels[n].add_sample(level_size);
        inner_nodes.add_sample(inner_count);
        nodes.add_sample(inner_count + level_size);
    }
    TreeEstimate {
        levels: levels.iter().map(|level| level.compute_estimate(probe_count)).collect(),
        nodes: nodes.compute_estimate(probe_count),
        inner_nodes: inner_nodes.compute_estimate(probe_count),
    }
}

/// Returns the set bit of `mask` that has `index` set bits below it.
fn select_set_bit(mask: u128, index: u32) -> u128 {
    let remaining = (0..index).fold(mask, |bits, _| bits & (bits - 1));
    remaining & remaining.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use queens_core::published;

    use super::*;

    /// The root mean square of the errors, in standard errors, is near 1 only if the stated errors
    /// are neither too small nor too large.
    #[test]
    fn standard_errors_describe_the_distance_to_published_counts() {
        let errors = Vec::from_iter((0..260).map(|seed| {
            let n = 6 + seed as usize % 13;
            let Estimate { mean, standard_error } = estimate_tree(n, 2000, seed).nodes;
            assert!(standard_error < 0.05 * mean, "n = {n}");
            (mean - published::node_count(n).unwrap() as f64) / standard_error
        }));
        let mean_square =
            errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64;
        assert!((0.85..1.15).contains(&mean_square.sqrt()), "{errors:?}");
    }

    #[test]
    fn largest_size_has_a_finite_error() {
        let Estimate { mean, standard_error } = estimate_tree(MAX_SIZE, 500, 0).nodes;
        assert!(mean > 1e154 && standard_error.is_finite() && standard_error > 0.0, "{mean}");
    }
}
