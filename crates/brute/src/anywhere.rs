//! The search that uses nothing but the rules.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use itertools::Itertools;
use queens_core::{CONTINUE, Flow, Observer, Puzzle, Square};

pub fn try_combinations(puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
    let n = puzzle.size();
    let board = (0..n * n).map(|index| Square::new(index / n, index % n));

    // Place: all n queens at once, on any n squares.
    for queens in board.combinations(n) {
        // Test: the whole candidate.
        observer.candidate(&mut queens.iter().copied())?;
        if has_attack(&queens, observer) || !queens.iter().all(|&queen| puzzle.allows(queen)) {
            continue;
        }

        // Solution: each queen has its own row, and a combination is in row order.
        observer.solution(&queens.iter().map(|queen| queen.column as u32).collect_vec())?;
    }
    CONTINUE
}

fn has_attack(queens: &[Square], observer: &mut impl Observer) -> bool {
    for [queen, other_queen] in queens.iter().array_combinations() {
        observer.add_checks(1);
        if queen.attacks(*other_queen) {
            return true;
        }
    }
    false
}
