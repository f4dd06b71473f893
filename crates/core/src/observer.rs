//! Observing a search.

use std::fmt::Display;
use std::ops::ControlFlow;

use crate::Square;

/// Whether a search continues. A search propagates [`STOP`] with `?`.
pub type Flow = ControlFlow<()>;
/// Continue the search.
pub const CONTINUE: Flow = ControlFlow::Continue(());
/// End the search.
pub const STOP: Flow = ControlFlow::Break(());

/// Receives each step of a search, and can stop the search at any of them.
///
/// # The `?` after each call
///
/// A search is the textbook algorithm plus lines such as `observer.place(square, state)?`. Such a
/// line is not part of the algorithm. It reports a step, so that one function serves counting,
/// listing, traces and trees. The `?` means "if the observer returned [`STOP`], return at once",
/// which unwinds the recursion. That is how `find` ends at the first solution.
///
/// Searches are generic over their observer, so a step that it ignores compiles to nothing.
/// `state` is the strategy's data structures just after the step, as one line of text with two
/// spaces between its parts. To receive every step in one closure, use
/// [`create_observer`](crate::create_observer).
#[allow(unused_variables)]
pub trait Observer {
    /// A square is about to be tested.
    #[inline]
    fn test(&mut self, square: Square) -> Flow {
        CONTINUE
    }

    /// A whole candidate is about to be tested.
    #[inline]
    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        CONTINUE
    }

    /// Testing the latest candidate took `count` more elementary checks, such as comparisons of two
    /// queens or insertions into a set. This is a work count, not a step.
    #[inline]
    fn add_checks(&mut self, count: u64) {}

    /// A queen was placed.
    #[inline]
    fn place(&mut self, square: Square, state: &dyn Display) -> Flow {
        CONTINUE
    }

    /// The latest queen was lifted.
    #[inline]
    fn lift(&mut self, square: Square, state: &dyn Display) -> Flow {
        CONTINUE
    }

    /// A local search is about to repair the full board `columns`, built with `swap_count` swaps.
    #[inline]
    fn start_repair(&mut self, columns: &[u32], swap_count: u64, state: &dyn Display) -> Flow {
        CONTINUE
    }

    /// A local search tried a swap.
    #[inline]
    fn swap(&mut self, swap: Swap, state: &dyn Display) -> Flow {
        CONTINUE
    }

    /// A solution was reached.
    #[inline]
    fn solution(&mut self, columns: &[u32]) -> Flow {
        CONTINUE
    }
}

/// An attempt to exchange the columns of two rows' queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    /// The row whose queen is being repaired.
    pub row: usize,
    /// The other row.
    pub other_row: usize,
    /// Whether the swap was made. If not, the board is unchanged.
    pub is_made: bool,
}
