//! Exact cover by dancing links (Knuth's Algorithm X).
//!
//! Each square is an *option* that covers four *items*. Rows and columns are primary items, to be
//! covered exactly once. Diagonals are secondary, to be covered at most once.
//!
//! ```text
//!          rows       columns    r + c      r − c
//! r1c1     1 . . .    1 . . .    1 . . …    … . 1 . …
//! r1c2     1 . . .    . 1 . .    . 1 . …    … 1 . . …
//! r2c1     . 1 . .    1 . . .    . 1 . …    … . . 1 …
//! ```
//!
//! The search takes the primary item with the fewest options left, and tries each. An item's
//! options form a doubly linked list; a node that is unlinked keeps its own links, so undoing is
//! relinking.
//!
//! It visits far fewer nodes than the row-by-row search, but makes O(n) pointer updates at each.
//! The lists hold four nodes for each of the n² squares.
//!
//! ```
//! use queens_core::{Count, Options, Puzzle};
//!
//! assert_eq!(queens_dlx::Dlx.count(&Puzzle::open(8), &Options::default()), Ok(92));
//! ```

mod links;
mod search;

use links::Links;
use queens_core::{Bound, Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};

/// Exact cover by dancing links.
pub struct Dlx;

impl Search for Dlx {
    const STEPS: Steps = Steps::Placements;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        search::backtrack(&mut Links::new(puzzle), &mut vec![0; puzzle.size()], observer)
    }
}

impl Strategy for Dlx {
    fn info(&self) -> Info {
        Info {
            name: "dlx",
            idea: "exact cover by dancing links",
            cost: "fewer nodes, O(n) each",
            max_size: 128,
            quick_size: 12,
            constraints: true,
            lexicographic: false,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { space: Bound::QUADRATIC, ..Bounds::BACKTRACKING })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(include_str!("search.rs")))
    }
}
