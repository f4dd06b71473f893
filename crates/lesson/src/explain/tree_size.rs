//! The size of the textbook search tree: counted if that is quick, and estimated if not.

use std::sync::OnceLock;

use queens_core::{Observe, Options, Puzzle, Square, Task};
use queens_formats::format_thousands;
use rayon::prelude::*;

use super::probe;
use super::quantity::Quantity;
use crate::Error;

/// The largest tree that is counted. It has 171 million nodes.
const MAX_COUNTED_SIZE: usize = 15;
const PROBE_COUNT: u32 = 200_000;

/// The work of the row-by-row search on one open board, measured when a report first needs it.
pub struct TreeSize<'a> {
    pub(super) n: usize,
    search: &'a dyn Observe,
    options: &'a Options,
    counts: OnceLock<TreeCounts>,
}

pub(super) struct TreeCounts {
    /// The nodes at each depth.
    pub levels: Vec<Quantity>,
    pub nodes: Quantity,
    /// The squares tested: n below every node but a solution.
    pub tests: Quantity,
}

impl<'a> TreeSize<'a> {
    /// Returns the tree of each of `sizes`. `search` must search the textbook tree.
    pub fn create_all(
        sizes: &[usize],
        search: &'a dyn Observe,
        options: &'a Options,
    ) -> Result<Vec<Self>, Error> {
        let limit = probe::MAX_SIZE;
        if let Some(n) = sizes.iter().find(|&&n| n > limit) {
            return Err(Error::Limit(format!(
                "boards can be explained up to n = {limit}, not {n}"
            )));
        }
        Ok(sizes.iter().map(|&n| Self { n, search, options, counts: OnceLock::new() }).collect())
    }

    pub(super) fn get_counts(&self) -> Result<&TreeCounts, Error> {
        if let Some(counts) = self.counts.get() {
            return Ok(counts);
        }
        let counts =
            if self.n <= MAX_COUNTED_SIZE { self.count_nodes()? } else { self.estimate_nodes() };
        Ok(self.counts.get_or_init(|| counts))
    }

    /// Mirroring the columns maps the subtree below column c of the first row onto that below column
    /// n − 1 − c, depth for depth. So only the left half is searched.
    fn count_nodes(&self) -> Result<TreeCounts, Error> {
        let n = self.n;
        let search_subtree = |column| {
            let puzzle = Puzzle::new(n, [Square::new(0, column)], []).expect("it is on the board");
            let stats = self.search.collect_stats(Task::Count, &puzzle, self.options)?;
            Ok(stats.levels.expect("`search` has a tree"))
        };
        let subtrees: Result<Vec<_>, Error> =
            (0..n.div_ceil(2)).into_par_iter().map(search_subtree).collect();
        let mut levels = vec![0; n + 1];
        for (column, subtree_levels) in subtrees?.into_iter().enumerate() {
            let weight = if 2 * column + 1 == n { 1 } else { 2 };
            for (level, count) in levels.iter_mut().zip(subtree_levels) {
                *level += weight * u128::from(count);
            }
        }
        levels[0] = 1;
        let inner_count: u128 = levels[..n].iter().sum();
        Ok(TreeCounts {
            nodes: Quantity::Exact(inner_count + levels[n]),
            tests: Quantity::Exact(inner_count * n as u128),
            levels: levels.into_iter().map(Quantity::Exact).collect(),
        })
    }

    fn estimate_nodes(&self) -> TreeCounts {
        let estimate = probe::estimate_tree(self.n, PROBE_COUNT, 0);
        let mut levels = Vec::from_iter(estimate.levels.into_iter().map(Quantity::Estimated));
        // Every probe agrees on the root and its n children.
        levels[0] = Quantity::Exact(1);
        levels[1] = Quantity::Exact(self.n as u128);
        TreeCounts {
            levels,
            nodes: Quantity::Estimated(estimate.nodes),
            tests: Quantity::Estimated(estimate.inner_nodes.multiply(self.n as f64)),
        }
    }
}

/// Returns the note under a report that holds an estimate.
pub(super) fn describe_estimates() -> String {
    format!(
        "~ marks an estimate by Knuth's method, from {} random probes of the search tree, ± one\n\
         standard error. An error above 10% is itself rough, and the estimate is then usually too low.",
        format_thousands(PROBE_COUNT.into())
    )
}
