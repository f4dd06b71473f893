//! Backtracking with three bitmasks.
//!
//! The search of `queens-arrays`, a whole row at a time. Bit c of each mask says that column c of
//! the current row is attacked. One row down, a diagonal's attack has moved one column over, which
//! is a shift. The masks are passed by value, so returning from the call is the undo.
//!
//! ```text
//!             columns   leftward   rightward   free
//! . Q . .
//! x x x .     . 1 . .   1 . . .    . . 1 .     . . . 1
//! . x . x     . 1 . .   . . . .    . . . 1     1 . 1 .
//! ```
//!
//! It visits the same nodes at O(1) each, since an attacked square is never tested.
//!
//! ```
//! use queens_core::{Options, Puzzle, Solve};
//!
//! let all = queens_bits::Bits.solutions(&Puzzle::open(4), &Options::default());
//! assert_eq!(all, Ok(vec![vec![1, 3, 0, 2], vec![2, 0, 3, 1]]));
//! ```

mod search;

use std::fmt;

use queens_core::{Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};
use search::Attacks;

/// Row-by-row backtracking with three bitmasks.
pub struct Bits;

impl Search for Bits {
    const STEPS: Steps = Steps::Placements;
    const TEXTBOOK_TREE: bool = true;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        search::backtrack(&puzzle.allowed_masks(), &mut Vec::new(), Attacks::default(), observer)
    }
}

impl Strategy for Bits {
    fn info(&self) -> Info {
        Info {
            name: "bits",
            idea: "row-by-row backtracking with three bitmasks",
            cost: "under n! nodes, O(1) each",
            max_size: u64::BITS as usize,
            quick_size: 13,
            constraints: true,
            lexicographic: true,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::BACKTRACKING)
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(include_str!("search.rs")))
    }
}

impl Attacks {
    /// Formats the masks of a board of `size`, with column 0 on the left as on the board.
    fn display(self, size: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let format_mask = |mask: u64| {
                String::from_iter(
                    (0..size).map(|column| if mask >> column & 1 == 1 { '1' } else { '0' }),
                )
            };
            let [columns, leftward, rightward] =
                [self.columns, self.leftward, self.rightward].map(format_mask);
            write!(f, "columns {columns}  leftward {leftward}  rightward {rightward}")
        })
    }
}
