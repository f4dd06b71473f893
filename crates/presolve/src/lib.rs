//! What can be learnt about a puzzle before searching it.
//!
//! - A [`Subboard`] is the rows and columns that have no placed queen, wherever they lie.
//! - A [`Crop`] is the box around those lines as bitmasks, if it is at most 64 squares wide.
//! - A [`Refuter`] looks for a proof that there is no solution, and checks it in exact integers.
//! - [`estimate_tree`] samples the size of a search tree.
//!
//! ```
//! use queens_core::{Puzzle, Square};
//! use queens_presolve::{Refuter, Subboard};
//!
//! // Three rows are confined to two columns.
//! let blocked = (0..3).flat_map(|row| (2..8).map(move |column| Square::new(row, column)));
//! let subboard = Subboard::from_free_lines(&Puzzle::new(8, [], blocked)?);
//! assert!(Refuter::new(&subboard).try_refute(u64::MAX));
//! # Ok::<(), queens_core::PuzzleError>(())
//! ```

mod certificate;
mod crop;
mod estimate;
mod refuter;
mod subboard;

pub use crop::{Crop, measure_span};
pub use estimate::{Branching, TreeEstimate, estimate_tree};
pub use refuter::Refuter;
pub use subboard::{Subboard, admit_free_rows};
