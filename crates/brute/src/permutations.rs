//! A permutation gives each queen its own row and column, which leaves only the diagonals to check.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use itertools::Itertools;
use queens_core::{CONTINUE, Flow, Observer, Puzzle, squares};

pub fn try_permutations<O: Observer>(
    puzzle: &Puzzle,
    has_distinct_diagonals: impl Fn(&[u32], &mut O) -> bool,
    observer: &mut O,
) -> Flow {
    let n = puzzle.size();

    // Place: all n queens at once, with columns[row] as the column of each.
    for columns in (0..n as u32).permutations(n) {
        // Test: the whole candidate.
        observer.candidate(&mut squares(&columns))?;
        let is_solution = has_distinct_diagonals(&columns, observer)
            && squares(&columns).all(|queen| puzzle.allows(queen));

        if is_solution {
            // Solution.
            observer.solution(&columns)?;
        }
    }
    CONTINUE
}
