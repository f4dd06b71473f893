//! `queens trace`, `tree` and `explain`.

mod explain;
mod subject;
mod trace;
mod tree;

use anyhow::{Context, Result};
pub use explain::Explain;
use queens_catalog::Catalog;
use queens_core::{Observe, Solver};
pub use trace::Trace;
pub use tree::Tree;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
}

fn get_observable<'a>(catalog: &Catalog, solver: &'a Solver) -> Result<&'a dyn Observe> {
    solver.as_observe().with_context(|| {
        let alternatives = catalog.solvers().filter(|other| other.as_observe().is_some());
        format!(
            "`{}` has no steps to show; these have: {}",
            solver.name(),
            Vec::from_iter(alternatives.map(Solver::name)).join(", ")
        )
    })
}
