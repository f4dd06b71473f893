//! The one list of built-in solvers.

use queens_core::{Bound, Solver};

use crate::Entry;

/// Returns the entry of every built-in solver, from the most naive to the most tuned.
pub fn list_entries() -> Vec<Entry> {
    vec![
        Entry {
            candidate_count: Some(Bound::COMBINATIONS),
            ..exclude_from_default_comparison(Solver::search(queens_brute::Anywhere))
        },
        Entry {
            candidate_count: Some(Bound::FACTORIAL),
            ..Solver::search(queens_brute::Brute).into()
        },
        Entry {
            candidate_count: Some(Bound::FACTORIAL),
            ..exclude_from_default_comparison(Solver::search(queens_brute::BruteSets))
        },
        Solver::search(queens_sets::Sets).into(),
        Solver::search(queens_arrays::Arrays).into(),
        Solver::search(queens_bits::Bits).into(),
        exclude_from_default_comparison(Solver::search(queens_csp::FC)),
        Solver::search(queens_csp::FC_MRV).into(),
        exclude_from_default_comparison(Solver::search(queens_csp::FC_MRV_LCV)),
        exclude_from_default_comparison(Solver::search(queens_csp::FC_MRV_MIDDLE)),
        Solver::search(queens_dlx::Dlx).into(),
        Solver::search(queens_mrv::Mrv).into(),
        Solver::local_search(queens_local::Local).into(),
        Solver::finder(queens_formula::Formula).into(),
        #[cfg(not(target_family = "wasm"))]
        Solver::complete(queens_simd::Vectors).into(),
        #[cfg(not(target_family = "wasm"))]
        Solver::complete(queens_mrv_simd::MrvSimd).into(),
        #[cfg(not(target_family = "wasm"))]
        Entry {
            backend: Some(&queens_split::Split),
            ..Solver::counter(queens_split::Split).into()
        },
        #[cfg(not(target_family = "wasm"))]
        Entry {
            backend: Some(&queens_gpu::Gpu),
            needs_device: true,
            is_compared_by_default: false,
            ..Solver::counter(queens_gpu::Gpu).into()
        },
    ]
}

fn exclude_from_default_comparison(solver: Solver) -> Entry {
    Entry { is_compared_by_default: false, ..solver.into() }
}

/// The textbook backtracker whose state is easiest to read in a trace or a tree.
pub const DEFAULT_TRACED_SOLVER: &str = "arrays";
/// The fastest solver that searches the textbook tree and reports its steps.
pub const FASTEST_TEXTBOOK_SOLVER: &str = "bits";
/// The solvers that race when the lesson page opens.
pub const DEFAULT_RACE: [&str; 2] = ["brute", DEFAULT_TRACED_SOLVER];
/// The lister that finds the solutions below a branch of a program's search. It sees dead ends early.
pub const VERIFYING_SOLVER: &str = "mrv";
