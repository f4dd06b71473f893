//! Each solver's time bound beside its counted work.

use queens_core::{Bounds, Observe, Options, Puzzle, SearchStats, Solver, Steps, Task};
use rayon::prelude::*;

use super::quantity::Quantity;
use super::tree_size::TreeSize;
use crate::Error;

/// The bounds and the work of some solvers at some sizes. It prints as a table.
pub struct WorkReport {
    pub(super) series: Vec<Series>,
    pub(super) size_count: usize,
}

/// One solver.
pub(super) struct Series {
    pub solver: &'static str,
    pub bounds: Option<Bounds>,
    /// `None` if the solver reports no steps.
    pub unit: Option<Unit>,
    /// One for each size, in ascending order.
    pub points: Vec<Point>,
}

pub(super) struct Point {
    pub n: usize,
    /// The value of the expression in the time bound.
    pub bound: Option<Quantity>,
    /// `None` if counting would be slow and there is no estimate.
    pub work: Option<Quantity>,
}

/// The finest unit of work that a solver reports.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Candidates,
    Checks,
    Squares,
    Nodes,
    Swaps,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Candidates => "candidates",
            Self::Checks => "checks",
            Self::Squares => "squares",
            Self::Nodes => "nodes",
            Self::Swaps => "swaps",
        }
    }

    pub fn definition(self) -> &'static str {
        match self {
            Self::Candidates => "whole boards tested, while counting every solution",
            Self::Checks => "pairs of queens compared or values inserted in a set, while counting",
            Self::Squares => "squares tested, while counting every solution",
            Self::Nodes => "partial placements, while counting every solution",
            Self::Swaps => "swaps tried, while finding one solution",
        }
    }

    fn select(search: &dyn Observe, options: &Options) -> Result<Self, Error> {
        Ok(match search.steps() {
            Steps::Squares => Self::Squares,
            Steps::Placements => Self::Nodes,
            Steps::Swaps => Self::Swaps,
            Steps::Candidates => {
                // Reporting checks is optional, and every test of 4 queens needs at least one.
                let puzzle = Puzzle::open(search.info().max_size.min(4));
                let stats = search.collect_stats(Task::Count, &puzzle, options)?;
                if stats.checks > Some(0) { Self::Checks } else { Self::Candidates }
            }
        })
    }

    fn read_count(self, stats: &SearchStats) -> Option<u64> {
        match self {
            Self::Checks => stats.checks,
            Self::Nodes => stats.node_count(),
            Self::Candidates | Self::Squares | Self::Swaps => stats.tests,
        }
    }
}

impl Point {
    /// Returns the base-10 logarithm of the work over the bound, if both are positive.
    pub fn compute_log10_ratio(&self) -> Option<f64> {
        Some(self.work?.log10() - self.bound?.log10()).filter(|ratio| ratio.is_finite())
    }
}

impl WorkReport {
    /// Runs each of `solvers` at the size of each of `trees`, up to its `quick_size`. Above that, a
    /// solver that searches the textbook tree takes its work from `trees`, and any other has none.
    pub fn new(solvers: &[Solver], trees: &[TreeSize], options: &Options) -> Result<Self, Error> {
        let series = solvers.iter().map(|solver| measure_series(solver, trees, options));
        Ok(Self { series: series.collect::<Result<_, _>>()?, size_count: trees.len() })
    }

    pub(super) fn has_estimate(&self) -> bool {
        let mut points = self.series.iter().flat_map(|series| &series.points);
        points.any(|point| point.work.and_then(Quantity::estimate).is_some())
    }
}

fn measure_series(solver: &Solver, trees: &[TreeSize], options: &Options) -> Result<Series, Error> {
    let bounds = solver.bounds();
    let search = solver.as_observe();
    let unit = search.map(|search| Unit::select(search, options)).transpose()?;
    let measure_point = |tree: &TreeSize| {
        let bound = bounds.map(|bounds| Quantity::from_bound(bounds.time, tree.n));
        let work = match search.zip(unit) {
            Some((search, unit)) => measure_work(search, unit, tree, options)?,
            None => None,
        };
        Ok(Point { n: tree.n, bound, work })
    };
    let points = trees.par_iter().map(measure_point).collect::<Result<_, Error>>()?;
    Ok(Series { solver: solver.name(), bounds, unit, points })
}

fn measure_work(
    search: &dyn Observe,
    unit: Unit,
    tree: &TreeSize,
    options: &Options,
) -> Result<Option<Quantity>, Error> {
    let info = search.info();
    if tree.n > info.quick_size.min(info.max_size) {
        let counts = search.has_textbook_tree().then(|| tree.get_counts()).transpose()?;
        return Ok(
            counts.map(|counts| if unit == Unit::Squares { counts.tests } else { counts.nodes })
        );
    }
    let task = if unit == Unit::Swaps { Task::Find } else { Task::Count };
    match search.collect_stats(task, &Puzzle::open(tree.n), options) {
        Ok(stats) => Ok(unit.read_count(&stats).map(|count| Quantity::Exact(count.into()))),
        Err(queens_core::Error::GaveUp { .. }) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
