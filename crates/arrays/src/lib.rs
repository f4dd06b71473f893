//! Backtracking with three boolean arrays.
//!
//! The search of `queens-sets`, without the hashing: columns and diagonals are small numbers, so
//! each can index a flag. r − c can be negative, so its index is offset by n − 1.
//!
//! ```text
//!    r + c       r + n − 1 − c
//!   0 1 2 3        3 2 1 0
//!   1 2 3 4        4 3 2 1
//!   2 3 4 5        5 4 3 2
//!   3 4 5 6        6 5 4 3
//! ```
//!
//! It visits the same nodes with n tests each, but a test is now three loads.
//!
//! ```
//! use queens_core::{Count, Options, Puzzle};
//!
//! assert_eq!(queens_arrays::Arrays.count(&Puzzle::open(8), &Options::default()), Ok(92));
//! ```

mod search;

use std::fmt;

use queens_core::{Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};
use search::SearchState;

/// Row-by-row backtracking with three boolean arrays.
pub struct Arrays;

impl Search for Arrays {
    const STEPS: Steps = Steps::Squares;
    const TEXTBOOK_TREE: bool = true;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        let n = puzzle.size();
        let diagonal_count = (2 * n).saturating_sub(1);
        let mut state = SearchState {
            queens: Vec::new(),
            columns: vec![false; n],
            anti_diagonals: vec![false; diagonal_count],
            diagonals: vec![false; diagonal_count],
        };
        search::backtrack(puzzle, &mut state, observer)
    }
}

impl Strategy for Arrays {
    fn info(&self) -> Info {
        Info {
            name: "arrays",
            idea: "row-by-row backtracking with three boolean arrays",
            cost: "under n! nodes, n tests each",
            max_size: 64,
            quick_size: 12,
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
        let format_flags = |flags: &Vec<bool>| {
            String::from_iter(flags.iter().map(|&is_set| if is_set { 'T' } else { '.' }))
        };
        let [columns, anti_diagonals, diagonals] =
            [&self.columns, &self.anti_diagonals, &self.diagonals].map(format_flags);
        write!(f, "c [{columns}]  r+c [{anti_diagonals}]  r+n-1-c [{diagonals}]")
    }
}
