//! The types and traits that every N-Queens solver shares.
//!
//! - A [`Puzzle`] is a board size with optional placed queens and blocked [`Square`]s.
//! - A [`Solution`] lists the column of each row's queen. Both are 0-based, with row 0 on top.
//! - A [`Strategy`] supports some of three tasks: [`Count`], [`Solve`] and [`Find`]. One that
//!   implements [`Search`] gets all three, and reports its steps to an [`Observer`].
//! - A strategy may also state its [`Bounds`] and export its [`Source`].
//! - A [`Solver`] is any strategy with its type erased, for lists and tables.
//! - [`check`] validates a board and shares no code with any search. [`published`] has known answers.
//!
//! ```
//! use queens_core::{Violation, Puzzle, Square, check};
//!
//! let puzzle = Puzzle::open(4);
//! assert_eq!(check(&puzzle, &[1, 3, 0, 2]), Ok(()));
//! assert_eq!(
//!     check(&puzzle, &[1, 3, 2, 0]),
//!     Err(Violation::Attack(Square::new(1, 3), Square::new(2, 2)))
//! );
//! ```

mod bounds;
mod checker;
mod error;
mod event;
mod local_search;
mod observe;
mod observer;
mod options;
pub mod published;
mod puzzle;
mod search;
mod solver;
mod source;
mod square;
mod stats;
mod strategy;
pub mod symmetry;

pub use bounds::{Bound, Bounds};
pub use checker::{Violation, check};
pub use error::Error;
pub use event::{Event, create_observer};
pub use local_search::LocalSearch;
pub use observe::Observe;
pub use observer::{CONTINUE, Flow, Observer, STOP, Swap};
pub use options::{Cancel, Options, SimdLevel};
pub use puzzle::{Puzzle, PuzzleError};
pub use search::{Search, Steps};
pub use solver::Solver;
pub use source::{Label, Source, SourceLine};
pub use square::{Solution, Square, squares};
pub use stats::SearchStats;
pub use strategy::{Count, Find, Info, Solve, Strategy, Task, Visitor};
