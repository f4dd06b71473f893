//! The search.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use queens_core::{CONTINUE, Flow, Observer, Square};

/// The attacked squares of the current row. Bit c is column c.
#[derive(Clone, Copy, Default)]
pub struct Attacks {
    pub columns: u64,
    /// Along the anti-diagonals, which move one column left in each row.
    pub leftward: u64,
    /// Along the diagonals, which move one column right in each row.
    pub rightward: u64,
}

/// `allowed[row]` has a bit for each square that the puzzle allows in `row`.
pub fn backtrack(
    allowed: &[u64],
    queens: &mut Vec<u32>,
    attacks: Attacks,
    observer: &mut impl Observer,
) -> Flow {
    let n = allowed.len();
    let row = queens.len();
    if row == n {
        // Solution: every row has a queen.
        return observer.solution(queens);
    }

    // Test: the whole row at once.
    let mut free = allowed[row] & !(attacks.columns | attacks.leftward | attacks.rightward);

    while free != 0 {
        let column = free.trailing_zeros();
        let bit = 1 << column;
        free ^= bit;
        let square = Square::new(row, column as usize);

        // Place: add its bit to each mask, and shift the diagonals for the next row.
        queens.push(column);
        let next_attacks = Attacks {
            columns: attacks.columns | bit,
            leftward: (attacks.leftward | bit) >> 1,
            rightward: (attacks.rightward | bit) << 1,
        };
        observer.place(square, &next_attacks.display(n))?;

        // Recurse: fill the rows below.
        backtrack(allowed, queens, next_attacks, observer)?;

        // Undo: `attacks` was never changed, so only the queen is removed.
        queens.pop();
        observer.lift(square, &attacks.display(n))?;
    }
    CONTINUE
}
