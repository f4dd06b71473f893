//! The search.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use std::collections::HashSet;

use queens_core::{CONTINUE, Flow, Observer, Puzzle, Square};

#[derive(Default)]
pub struct SearchState {
    /// The column of each queen so far, top row first.
    pub queens: Vec<u32>,
    pub columns: HashSet<i32>,
    /// The r + c of each queen.
    pub anti_diagonals: HashSet<i32>,
    /// The r − c of each queen.
    pub diagonals: HashSet<i32>,
}

pub fn backtrack(puzzle: &Puzzle, state: &mut SearchState, observer: &mut impl Observer) -> Flow {
    let n = puzzle.size() as i32;
    let row = state.queens.len() as i32;
    if row == n {
        // Solution: every row has a queen.
        return observer.solution(&state.queens);
    }
    for column in 0..n {
        let square = Square::new(row as usize, column as usize);

        // Test: are its column and both of its diagonals free?
        observer.test(square)?;
        let is_attacked = state.columns.contains(&column)
            || state.anti_diagonals.contains(&(row + column))
            || state.diagonals.contains(&(row - column));
        if is_attacked || !puzzle.allows(square) {
            continue;
        }

        // Place: add its three lines to the sets.
        state.queens.push(column as u32);
        state.columns.insert(column);
        state.anti_diagonals.insert(row + column);
        state.diagonals.insert(row - column);
        observer.place(square, state)?;

        // Recurse: fill the rows below.
        backtrack(puzzle, state, observer)?;

        // Undo: remove them again.
        state.queens.pop();
        state.columns.remove(&column);
        state.anti_diagonals.remove(&(row + column));
        state.diagonals.remove(&(row - column));
        observer.lift(square, state)?;
    }
    CONTINUE
}
