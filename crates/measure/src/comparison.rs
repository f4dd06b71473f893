//! The results of a whole run, and the metrics that relate its cases.

use std::collections::HashMap;

use queens_core::Task;

use crate::{Case, Environment, NetTime};

/// Benchmark cases, and the conditions under which they were measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The version of `queens`.
    pub queens_version: String,
    /// The machine and the settings.
    pub environment: Environment,
    /// The task.
    pub task: Task,
    /// The time limit of each run.
    pub budget_seconds: f64,
    /// The cases, with those of one puzzle adjacent. Open boards are in ascending order of size.
    pub cases: Vec<Case>,
}

/// How a target's net time grew from the previous size at which it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Growth {
    /// The factor for each step of 1 in n. It is constant for exponential growth.
    pub factor: f64,
    /// The `k` of nᵏ. It is constant for polynomial growth.
    pub exponent: Option<f64>,
}

/// A case with the metrics that depend on other cases.
pub(crate) struct CaseSummary<'a> {
    pub case: &'a Case,
    /// The shortest net time on the same puzzle.
    pub fastest_seconds: Option<f64>,
    pub growth: Option<Growth>,
}

struct SizeTime {
    size: f64,
    seconds: f64,
}

impl Comparison {
    /// Returns each target's first case, in order.
    pub fn list_targets(&self) -> Vec<&Case> {
        let mut firsts = Vec::<&Case>::new();
        for case in &self.cases {
            if firsts.iter().all(|first| first.solver != case.solver) {
                firsts.push(case);
            }
        }
        firsts
    }

    /// Whether any puzzle came from a file.
    pub fn has_puzzle_files(&self) -> bool {
        self.cases.iter().any(|case| case.puzzle.file.is_some())
    }

    /// Returns a message for each case that fails the run.
    pub fn list_failures(&self) -> Vec<String> {
        let describe = |case: &Case| {
            let failed = case.measurements.iter().find(|m| m.failure.is_some())?;
            Some(format!("{}: {}", case.format_seed_label(failed), failed.failure.as_ref()?))
        };
        self.cases.iter().filter_map(describe).collect()
    }

    /// Returns the summaries of each puzzle's cases.
    pub(crate) fn summarize_puzzles(&self) -> Vec<Vec<CaseSummary<'_>>> {
        let get_seconds = |case: &Case| case.compute_net_time().and_then(NetTime::to_exact_seconds);
        let mut previous_by_solver = HashMap::new();
        let mut groups = Vec::new();
        for cases in self.cases.chunk_by(|a, b| a.puzzle == b.puzzle) {
            let fastest_seconds = cases.iter().filter_map(get_seconds).reduce(f64::min);
            let mut group = Vec::new();
            for case in cases {
                let size = case.puzzle.size as f64;
                let growth =
                    get_seconds(case).filter(|_| case.puzzle.file.is_none()).and_then(|seconds| {
                        let previous =
                            previous_by_solver.insert(&case.solver, SizeTime { size, seconds })?;
                        let ratio = seconds / previous.seconds;
                        Some(Growth {
                            factor: ratio.powf(1.0 / (size - previous.size)),
                            exponent: (previous.size > 0.0)
                                .then(|| ratio.log(size / previous.size)),
                        })
                    });
                group.push(CaseSummary { case, fastest_seconds, growth });
            }
            groups.push(group);
        }
        groups
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::case::tests::create_case;

    pub fn create_comparison(cases: impl IntoIterator<Item = Case>) -> Comparison {
        Comparison {
            queens_version: "0.1.0".into(),
            environment: Environment {
                cpu: "A".into(),
                cpu_model: None,
                simd: "avx2".into(),
                threads: 1,
            },
            task: Task::Find,
            budget_seconds: 2.0,
            cases: cases.into_iter().collect(),
        }
    }

    #[test]
    fn growth_is_independent_of_size_spacing() {
        let list_growth = |get_seconds: fn(f64) -> f64| {
            let cases = [4, 5, 8, 20].map(|n| create_case("a", n, &[Some(get_seconds(n as f64))]));
            let comparison = create_comparison(cases);
            Vec::from_iter(
                comparison.summarize_puzzles().iter().filter_map(|group| group[0].growth),
            )
        };
        let factors = list_growth(|n| 5f64.powf(n)).into_iter().map(|g| format!("{:.6}", g.factor));
        assert_eq!(Vec::from_iter(factors), ["5.000000"; 3]);
        let exponents =
            list_growth(|n| n * n).into_iter().map(|g| format!("{:.6}", g.exponent.unwrap()));
        assert_eq!(Vec::from_iter(exponents), ["2.000000"; 3]);
    }
}
