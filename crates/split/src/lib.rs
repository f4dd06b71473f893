//! Counting solutions without visiting them, by splitting the board's two colours.
//!
//! A diagonal has squares of one colour, so dark and light queens meet only through rows and
//! columns. Count each colour's placements on given rows R and columns C, and multiply:
//!
//! ```text
//! Q(n) = Σ  dark(R, C) · light(not R, not C)
//!
//!             even columns       odd columns
//! even rows   dark:  re, ce      light: not re, not co
//! odd rows    light: not ro,     dark:  ro, co
//!                    not ce
//! ```
//!
//! `peterallenwebb/pnqueens` and `SergeyChere/colorsplit-nqueens` published the split in 2026.
//! `docs/colour-split.md` has the derivation, which the modules follow:
//!
//! | Module | Step |
//! |---|---|
//! | `geometry`, `placement` | the four blocks, and the placements in one block |
//! | `symmetry`, `bound`, `constraints` | which terms can be skipped |
//! | `units`, `piece` | the terms, grouped for computing and for recording |
//! | `scalar`, `kernel` | their sum: the scalar reference, and the vector kernel |
//! | `backend`, `job`, `cpu`, `cost`, `estimate` | scheduling |
//!
//! Time: about 5x for each step in n near n = 20, where backtracking takes 8x. Space: under
//! 50 MB on two threads at n = 20, and under 400 MB at n = 30.
//!
//! ```
//! use queens_core::{Count, Options, Puzzle};
//!
//! assert_eq!(queens_split::Split.count(&Puzzle::open(14), &Options::default()), Ok(365_596));
//! ```

mod backend;
mod bound;
mod constraints;
mod cost;
mod cpu;
mod estimate;
mod geometry;
mod job;
mod kernel;
mod piece;
mod placement;
mod scalar;
mod symmetry;
mod units;

pub use backend::{Backend, ProgressTracker, RecordCallback};
pub use cost::estimate_costs;
pub use cpu::{compute_value, create_thread_pool};
pub use estimate::{Estimate, Sampler};
pub use geometry::{BlockRow, Geometry, MAX_SIZE, Parity};
pub use piece::{Piece, PieceValue, list_pieces};
pub use placement::Placement;
use queens_core::{Bound, Bounds, Count, Error, Info, Options, Puzzle, Strategy};
pub use symmetry::{OrbitWeight, SCALE, Weights};
pub use units::{RowSet, Side, Units};

/// The colour split on the CPU.
pub struct Split;

impl Count for Split {
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error> {
        self.count_solutions(Geometry::from_puzzle(self.info(), puzzle)?, options)
    }
}

impl Strategy for Split {
    fn info(&self) -> Info {
        Info {
            name: "split",
            idea: "count the two square colours apart and multiply",
            cost: "about 5x for each step in n",
            max_size: MAX_SIZE,
            quick_size: 17,
            constraints: true,
            lexicographic: false,
        }
    }

    /// Time: there are at most 2^(3n/2) units. The pruning bound leaves a colour about 0.4n queens
    /// in a block, so it has at most (0.4n)! · (n/2)! placements in a unit. The product is
    /// n^(0.9n) · 2^O(n), which is O(n!). Space: measured up to [`MAX_SIZE`]; the tables and the piece
    /// list are indexed by sets of lines.
    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::FACTORIAL, space: Bound::EXPONENTIAL.mark_empirical() })
    }
}
