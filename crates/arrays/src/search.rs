//! The search.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use queens_core::{CONTINUE, Flow, Observer, Puzzle, Square};

pub struct SearchState {
    /// The column of each queen so far, top row first.
    pub queens: Vec<u32>,
    /// n flags.
    pub columns: Vec<bool>,
    /// 2n − 1 flags, indexed by r + c.
    pub anti_diagonals: Vec<bool>,
    /// 2n − 1 flags, indexed by r − c + (n − 1), which is never negative.
    pub diagonals: Vec<bool>,
}

pub fn backtrack(puzzle: &Puzzle, state: &mut SearchState, observer: &mut impl Observer) -> Flow {
    let n = puzzle.size();
    let row = state.queens.len();
    if row == n {
        // Solution: every row has a queen.
        return observer.solution(&state.queens);
    }
    for column in 0..n {
        let square = Square::new(row, column);
        let anti_diagonal = row + column;
        let diagonal = row + (n - 1) - column;

        // Test: are its column and both of its diagonals free?
        observer.test(square)?;
        let is_attacked = state.columns[column]
            || state.anti_diagonals[anti_diagonal]
            || state.diagonals[diagonal];
        if is_attacked || !puzzle.allows(square) {
            continue;
        }

        // Place: set the flags of its three lines.
        state.queens.push(column as u32);
        state.columns[column] = true;
        state.anti_diagonals[anti_diagonal] = true;
        state.diagonals[diagonal] = true;
        observer.place(square, state)?;

        // Recurse: fill the rows below.
        backtrack(puzzle, state, observer)?;

        // Undo: clear them again.
        state.queens.pop();
        state.columns[column] = false;
        state.anti_diagonals[anti_diagonal] = false;
        state.diagonals[diagonal] = false;
        observer.lift(square, state)?;
    }
    CONTINUE
}
