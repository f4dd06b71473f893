//! A solver and the facts that other crates need about it.

use queens_core::{Bound, Solver};

/// One solver in a [`Catalog`](crate::Catalog). `Entry::from(solver)` sets every fact to its default.
#[derive(Clone)]
pub struct Entry {
    /// The solver.
    pub solver: Solver,
    /// Whether it needs a device. Probing for one is slow, so such a solver is never a default.
    pub needs_device: bool,
    /// The solver as a source of colour-split pieces. Journals, shards and estimates require one.
    #[cfg(not(target_family = "wasm"))]
    pub backend: Option<&'static dyn queens_split::Backend>,
    /// Whether a comparison that names no solvers includes it.
    pub is_compared_by_default: bool,
    /// For brute force, the exact number of candidates, which no constraint changes.
    pub candidate_count: Option<Bound>,
}

impl From<Solver> for Entry {
    fn from(solver: Solver) -> Self {
        Self {
            solver,
            needs_device: false,
            #[cfg(not(target_family = "wasm"))]
            backend: None,
            is_compared_by_default: true,
            candidate_count: None,
        }
    }
}
