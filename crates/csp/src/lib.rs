//! N-Queens as a constraint satisfaction problem, solved by forward checking.
//!
//! Each row is a *variable*, and its *domain* is the set of columns that no queen attacks. Placing
//! a queen removes the squares that it attacks from every other domain. An empty domain ends the
//! branch at once, however far down the board its row is.
//!
//! ```text
//! Q x x x   domain
//! x x . .   {3, 4}
//! x . x .   {2, 4}
//! x . . x   {2, 3}
//! ```
//!
//! There is one search. The solvers differ only in two [`ordering`] functions:
//!
//! | Solver | Next variable | Order of its values |
//! |---|---|---|
//! | [`FC`] | the first empty row | ascending |
//! | [`FC_MRV`] | minimum remaining values | ascending |
//! | [`FC_MRV_LCV`] | minimum remaining values | least constraining value first |
//! | [`FC_MRV_MIDDLE`] | minimum remaining values | from the middle outward |
//!
//! The variable order changes the size of the tree. The value order only changes which solution
//! comes first, so it matters for `find` alone. None of them restarts. Each node costs O(n), and
//! each of the n depths keeps a copy of the domains.
//!
//! ```
//! use queens_core::{Find, Options, Puzzle, check};
//!
//! let puzzle = Puzzle::open(50);
//! let board = queens_csp::FC_MRV_LCV.find(&puzzle, &Options::default())?.unwrap();
//! assert_eq!(check(&puzzle, &board), Ok(()));
//! # Ok::<(), queens_core::Error>(())
//! ```

mod domains;
pub mod ordering;
mod search;

pub use domains::{Domain, Domains};
use queens_core::{Bound, Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};

/// Forward checking with a given variable and value ordering.
#[derive(Clone, Copy)]
pub struct ForwardChecking {
    /// The solver's name and limits. Its `max_size` is capped at 128.
    pub info: Info,
    /// Returns the row to fill next, or `None` if no row is empty.
    pub select_variable: fn(&Domains) -> Option<Domain>,
    /// Returns every column of the selected row's domain, in the order to try them.
    pub order_values: fn(&Domains, Domain) -> Vec<usize>,
}

/// Forward checking with no heuristic.
pub const FC: ForwardChecking = ForwardChecking {
    info: Info {
        name: "fc",
        idea: "forward checking: backtrack as soon as any row's domain is empty",
        cost: "fewer nodes, O(n) each",
        max_size: domains::MAX_SIZE,
        quick_size: 11,
        constraints: true,
        lexicographic: true,
    },
    select_variable: ordering::select_first_row,
    order_values: ordering::order_ascending,
};

/// Forward checking with the minimum-remaining-values heuristic.
pub const FC_MRV: ForwardChecking = ForwardChecking {
    info: Info {
        name: "fc-mrv",
        idea: "forward checking; the row with the smallest domain first",
        lexicographic: false,
        ..FC.info
    },
    select_variable: ordering::select_mrv_row,
    ..FC
};

/// [`FC_MRV`] with the least-constraining-value heuristic.
pub const FC_MRV_LCV: ForwardChecking = ForwardChecking {
    info: Info {
        name: "fc-mrv-lcv",
        idea: "fc-mrv, trying the least constraining column first",
        ..FC_MRV.info
    },
    order_values: ordering::order_least_constraining,
    ..FC_MRV
};

/// [`FC_MRV`] with columns tried from the middle outward.
pub const FC_MRV_MIDDLE: ForwardChecking = ForwardChecking {
    info: Info {
        name: "fc-mrv-middle",
        idea: "fc-mrv, trying columns from the middle outward",
        ..FC_MRV.info
    },
    order_values: ordering::order_middle_out,
    ..FC_MRV
};

impl Search for ForwardChecking {
    const STEPS: Steps = Steps::Placements;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        search::backtrack(self, &Domains::new(puzzle), &mut vec![0; puzzle.size()], observer)
    }
}

impl Strategy for ForwardChecking {
    fn info(&self) -> Info {
        Info { max_size: self.info.max_size.min(domains::MAX_SIZE), ..self.info }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { space: Bound::QUADRATIC, ..Bounds::BACKTRACKING })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(concat!(include_str!("search.rs"), include_str!("ordering.rs"))))
    }
}
