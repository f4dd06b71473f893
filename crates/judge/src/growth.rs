//! How a program's time grows with n, net of its start-up.
//!
//! Row-by-row backtracking visits a published number of nodes, which grows 4 to 5 times a size from
//! n = 8 to 12. Enumerating permutations takes n! steps, which grows n times. The measured ratio of
//! two sizes is an interval, widened by the noise, and has a class only if all of it has that class.

use std::fmt;

use itertools::Itertools;
use queens_core::{Task, published};

use crate::Case;

/// Up to this size, the time of a search is negligible beside the start-up.
const MAX_STARTUP_SIZE: usize = 5;
/// Below this size the two classes grow too much alike.
const MIN_CLASSIFIED_SIZE: usize = 8;
/// A time that has not grown by this size is flat, unless the noise could hide a typical search.
const MIN_FLAT_SIZE: usize = 10;
/// An increase of less than this is no growth.
const MIN_GROWTH_SECONDS: f64 = 0.001;
const TYPICAL_NODE_SECONDS: f64 = 2e-7;
/// The larger time must be this many start-ups, or a JIT compiler's warm-up can dominate it.
const MIN_STARTUP_MULTIPLE: f64 = 3.0;
const MIN_NET_SECONDS: f64 = 0.01;
const MIN_NOISE_SECONDS: f64 = 0.0002;
/// The relative error of a long run's time, as from a shared core or cache.
const RELATIVE_ERROR: f64 = 0.08;
/// The two sizes that are compared are at most this many cases apart.
const MAX_SPAN: usize = 3;
/// How much less than the node count a backtracking program's time may grow at each size, as when
/// printing takes much of it.
const BACKTRACKING_TOLERANCE: f64 = 1.7;
/// Enumeration does n! steps exactly, so a ratio clearly below this fraction of n is something else.
const PERMUTATIONS_TOLERANCE: f64 = 0.95;

/// The kind of algorithm that a program's times match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrowthClass {
    /// The time does not grow measurably.
    Flat,
    /// It grows as the backtracking tree does.
    Backtracking,
    /// It grows as n! does, or faster.
    Permutations,
    /// The times do not decide.
    Inconclusive,
}

impl GrowthClass {
    /// Returns its name in tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Backtracking => "backtracking",
            Self::Permutations => "permutations",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// A class and its evidence. It prints as one line.
#[derive(Clone, Debug)]
pub struct Growth {
    /// The class.
    pub class: GrowthClass,
    /// The measured ratio of the times of consecutive sizes.
    pub ratio: Option<f64>,
    explanation: String,
}

#[derive(Clone, Copy)]
struct Timing {
    size: usize,
    seconds: f64,
}

impl Growth {
    /// Creates an inconclusive result with its `reason`.
    pub fn inconclusive(reason: &str) -> Self {
        Self { class: GrowthClass::Inconclusive, ratio: None, explanation: reason.into() }
    }

    /// Classifies the times of the passed `cases`, which are on open boards and in order of size.
    pub(crate) fn estimate(cases: &[Case], task: Option<Task>) -> Self {
        if task == Some(Task::Find) {
            return Self::inconclusive("the time to one solution is not regular in n");
        }
        let passed = cases.iter().filter(|case| case.is_passed());
        Self::classify(&Vec::from_iter(
            passed.map(|case| Timing { size: case.size, seconds: case.min_time.as_secs_f64() }),
        ))
    }

    fn classify(timings: &[Timing]) -> Self {
        let (small, large) =
            timings.split_at(timings.partition_point(|timing| timing.size <= MAX_STARTUP_SIZE));
        let Some(last) = large.last().filter(|last| last.size >= MIN_CLASSIFIED_SIZE) else {
            return Self::inconclusive(&format!("no size from n = {MIN_CLASSIFIED_SIZE} passed"));
        };
        let startups = Vec::from_iter(small.iter().map(|it| it.seconds).sorted_by(f64::total_cmp));
        let Some(&startup) = startups.get(startups.len().saturating_sub(1) / 2) else {
            return Self::inconclusive(&format!(
                "no size up to n = {MAX_STARTUP_SIZE} passed, so the start-up time is unknown"
            ));
        };
        // Load only adds time, so the spread below the median estimates the noise.
        let noise = (startup - startups[0]).max(startup / 10.0).max(MIN_NOISE_SECONDS);
        let get_net = |timing: &Timing| timing.seconds - startup;
        let search_seconds = published::node_count(last.size)
            .map_or(f64::INFINITY, |count| count as f64 * TYPICAL_NODE_SECONDS);
        let max_flat_seconds = (3.0 * noise).max(startup / 2.0).max(MIN_GROWTH_SECONDS);
        if last.size >= MIN_FLAT_SIZE && get_net(last) <= max_flat_seconds {
            let could_hide_search = get_net(last).max(0.0) + noise > search_seconds;
            let class =
                if could_hide_search { GrowthClass::Inconclusive } else { GrowthClass::Flat };
            let explanation = format!(
                "the time does not grow measurably up to n = {}, as with a fast solver or a lookup table; \
                 try --boards, which no table passes",
                last.size
            );
            return Self { class, ratio: None, explanation };
        }
        let earlier = &large[large.len().saturating_sub(MAX_SPAN + 1)..large.len() - 1];
        let first = earlier.iter().find(|it| get_net(it) >= (2.0 * startup).max(10.0 * noise));
        let is_long = get_net(last) >= (MIN_STARTUP_MULTIPLE * startup).max(MIN_NET_SECONDS);
        let Some(first) = first.or(earlier.last()).filter(|it| is_long && get_net(it) > noise)
        else {
            return Self::inconclusive("the runs are too short beside the start-up time");
        };
        let (Some(first_nodes), Some(last_nodes)) =
            (published::node_count(first.size), published::node_count(last.size))
        else {
            return Self::inconclusive("no tree size is published for these sizes");
        };

        let per_size = |ratio: f64| ratio.powf(1.0 / (last.size - first.size) as f64);
        let get_low = |timing| get_net(timing) * (1.0 - RELATIVE_ERROR) - noise;
        let get_high = |timing| get_net(timing) * (1.0 + RELATIVE_ERROR) + noise;
        let ratio = per_size(get_net(last) / get_net(first));
        let min_ratio = per_size(get_low(last) / get_high(first));
        let max_ratio = per_size(get_high(last) / get_low(first).max(f64::MIN_POSITIVE));
        // Each node tests n squares.
        let backtracking =
            per_size(last_nodes as f64 * last.size as f64 / first_nodes as f64 / first.size as f64);
        let permutations = per_size((first.size + 1..=last.size).map(|n| n as f64).product());
        let boundary = (backtracking * permutations).sqrt();
        let class = if min_ratio > boundary && max_ratio > permutations * PERMUTATIONS_TOLERANCE {
            GrowthClass::Permutations
        } else if max_ratio < boundary && min_ratio > backtracking / BACKTRACKING_TOLERANCE {
            GrowthClass::Backtracking
        } else {
            GrowthClass::Inconclusive
        };
        let explanation = format!(
            "the time grows {ratio:.1} times a size from n = {} to {}, net of {:.0} ms of start-up; \
             backtracking gives about {backtracking:.1}, and enumerating all n! permutations {permutations:.1}",
            first.size,
            last.size,
            startup * 1000.0
        );
        Self { class, ratio: Some(ratio), explanation }
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.class.name(), self.explanation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Classifies a program with 20 ms of start-up and the given search time for each size.
    fn classify_model(max_size: usize, compute_seconds: impl Fn(usize) -> f64) -> GrowthClass {
        let timings =
            (1..=max_size).map(|size| Timing { size, seconds: 0.02 + compute_seconds(size) });
        Growth::classify(&Vec::from_iter(timings)).class
    }

    #[test]
    fn models_get_their_classes() {
        let count_nodes = |size| published::node_count(size).unwrap() as f64;
        let factorial = |size| (1..=size).product::<usize>() as f64;
        for max_size in [10, 12] {
            for exponent in 0..=2 {
                let step_seconds = |size| 1e-5 * (size as f64 / 10.0).powi(exponent);
                let class = classify_model(max_size, |size| count_nodes(size) * step_seconds(size));
                assert_eq!(class, GrowthClass::Backtracking);
                let class =
                    classify_model(max_size, |size| factorial(size) * step_seconds(size) / 10.0);
                assert_eq!(class, GrowthClass::Permutations);
            }
            assert_eq!(classify_model(max_size, |_| 0.0), GrowthClass::Flat);
        }
    }

    #[test]
    fn weak_evidence_is_inconclusive() {
        let short = |size| published::node_count(size).unwrap() as f64 * 5e-7;
        assert_eq!(classify_model(10, short), GrowthClass::Inconclusive);
        assert_eq!(classify_model(7, |_| 0.0), GrowthClass::Inconclusive);
        let doubling = |size| 1e-3 * 2f64.powi(size as i32);
        assert_eq!(classify_model(12, doubling), GrowthClass::Inconclusive);
        let one_spike = |size| if size == 12 { 1.0 } else { 0.0 };
        assert_eq!(classify_model(12, one_spike), GrowthClass::Inconclusive);
    }
}
