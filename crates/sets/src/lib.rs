//! Backtracking with three hash sets.
//!
//! Place one queen per row, and backtrack as soon as a row has no safe square. A square is safe
//! when its column and its two diagonals are free. Along an anti-diagonal r + c is constant, and
//! along a diagonal r − c is, so three sets of numbers record which lines are occupied.
//!
//! ```text
//!    r + c           r − c
//!   0 1 2 3       0 -1 -2 -3
//!   1 2 3 4       1  0 -1 -2
//!   2 3 4 5       2  1  0 -1
//!   3 4 5 6       3  2  1  0
//! ```
//!
//! Each node costs n tests. There are far fewer nodes than permutations: 2,057 against 40,320 at
//! n = 8.
//!
//! ```
//! use queens_core::{Find, Options, Puzzle};
//!
//! let first = queens_sets::Sets.find(&Puzzle::open(4), &Options::default());
//! assert_eq!(first, Ok(Some(vec![1, 3, 0, 2])));
//! ```

mod search;

use std::collections::BTreeSet;
use std::fmt;

use queens_core::{Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};
use search::SearchState;

/// Row-by-row backtracking with three `HashSet`s.
pub struct Sets;

impl Search for Sets {
    const STEPS: Steps = Steps::Squares;
    const TEXTBOOK_TREE: bool = true;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        search::backtrack(puzzle, &mut SearchState::default(), observer)
    }
}

impl Strategy for Sets {
    fn info(&self) -> Info {
        Info {
            name: "sets",
            idea: "row-by-row backtracking with three hash sets",
            cost: "under n! nodes, n lookups each",
            max_size: 64,
            quick_size: 11,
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

impl fmt::Display for SearchState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [columns, sums, differences] =
            [&self.columns, &self.anti_diagonals, &self.diagonals].map(BTreeSet::from_iter);
        write!(f, "c {columns:?}  r+c {sums:?}  r-c {differences:?}")
    }
}
