//! The search space, from any n squares down to the solutions.

use std::fmt;

use queens_core::{Bound, Count, Options, Puzzle, published, symmetry};

use super::quantity::Quantity;
use super::tree_size::{TreeSize, describe_estimates};
use crate::Error;

/// Counting the solutions of a larger board would take more than a few seconds.
const MAX_COUNTED_SIZE: usize = 19;
/// The length of the longest bar, in characters.
const MAX_BAR_LENGTH: f64 = 50.0;

/// One set of boards in the sequence from all placements to the distinct solutions.
pub(crate) struct Stage {
    pub size: Quantity,
    pub name: &'static str,
    pub definition: &'static str,
}

/// How each idea shrinks the search on one open board. It prints as a table and a bar chart.
pub struct SearchSpaceReport {
    n: usize,
    pub(crate) stages: Vec<Stage>,
    levels: Vec<Quantity>,
}

impl SearchSpaceReport {
    /// `counter` counts the solutions of the open board that `tree` describes.
    pub fn new(tree: &TreeSize, counter: &dyn Count, options: &Options) -> Result<Self, Error> {
        let n = tree.n;
        let counts = tree.get_counts()?;
        let solutions;
        let distinct;
        if n <= MAX_COUNTED_SIZE {
            let total = counter.count(&Puzzle::open(n), options)?;
            solutions = Quantity::Exact(total);
            distinct = Quantity::Exact(symmetry::distinct_count(n, total));
        } else {
            solutions = published::solution_count(n).map_or(counts.levels[n], Quantity::Published);
            // Symmetric solutions are too rare at these sizes to change a displayed digit.
            let eighth = solutions
                .estimate()
                .map_or(Quantity::Log10(solutions.log10() - 8f64.log10()), |estimate| {
                    Quantity::Estimated(estimate.multiply(0.125))
                });
            distinct = published::distinct_count(n).map_or(eighth, Quantity::Published);
        }
        let create_stage = |size, name, definition| Stage { size, name, definition };
        let evaluate = |bound| Quantity::from_bound(bound, n);
        let stages = vec![
            create_stage(
                evaluate(Bound::COMBINATIONS),
                "placements",
                "any n of the n² squares: C(n², n)",
            ),
            create_stage(
                evaluate(Bound::CONSTANT.times_power(n as u32)),
                "with one queen a row",
                "each row picks any column: nⁿ",
            ),
            create_stage(
                evaluate(Bound::FACTORIAL),
                "permutations",
                "one a row and one a column: n!",
            ),
            create_stage(
                counts.tests,
                "squares tested",
                "by backtracking, which checks after each queen",
            ),
            create_stage(counts.nodes, "nodes", "safe partial boards, from empty to full"),
            create_stage(solutions, "solutions", "n queens, no two on a line"),
            create_stage(distinct, "distinct", "counting rotations and reflections as one"),
        ];
        Ok(Self { n, stages, levels: counts.levels.clone() })
    }
}

impl fmt::Display for SearchSpaceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quantities = || self.stages.iter().map(|stage| &stage.size).chain(&self.levels);
        let width = quantities().map(|size| size.to_string().chars().count()).max().unwrap_or(0);
        writeln!(f, "From any {0} squares of the {0}x{0} board down to the solutions\n", self.n)?;
        for Stage { size, name, definition } in &self.stages {
            let source = if matches!(size, Quantity::Published(_)) { " (published)" } else { "" };
            writeln!(f, "{size:>width$}  {name:20}  {definition}{source}")?;
        }
        writeln!(f, "\nNodes by the number of queens placed\n")?;
        let max_log10 = self.levels.iter().map(|level| level.log10()).fold(0.0, f64::max);
        for (depth, level) in self.levels.iter().enumerate() {
            let length = (MAX_BAR_LENGTH * 10f64.powf(level.log10() - max_log10)).round() as usize;
            let bar = if length == 0 && level.log10() >= 0.0 {
                "▏".into()
            } else {
                "█".repeat(length)
            };
            writeln!(f, "{}", format!("{depth:>3}  {level:>width$}  {bar}").trim_end())?;
        }
        if quantities().any(|size| size.estimate().is_some()) {
            writeln!(f, "\n{}", describe_estimates())?;
        }
        Ok(())
    }
}
