//! The min-conflicts repair.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use std::ops::ControlFlow;

use fastrand::Rng;
use queens_core::{Observer, Swap};

use crate::UnassignedRows;
use crate::greedy::GreedyStart;
use crate::permutation::Permutation;

/// The maximum swaps tried in one repair, per unassigned queen.
pub const MAX_SWAPS_PER_QUEEN: usize = 2000;

/// Returns whether every queen was assigned.
pub fn repair_conflicts(
    board: &mut Permutation,
    start: GreedyStart,
    rng: &mut Rng,
    observer: &mut impl Observer,
) -> ControlFlow<(), bool> {
    let n = board.free_row_count();

    // Place: the greedy start has put a queen in every row.
    let mut unassigned = start.unassigned_rows;
    observer.start_repair(&board.columns, start.swap_count, &UnassignedRows(&unassigned))?;

    for _ in 0..MAX_SWAPS_PER_QUEEN.min(4 * n) * unassigned.len() {
        let Some(&row) = unassigned.last() else { break };

        // Test: swap an unassigned queen with a random one, unless more would be unassigned.
        let other_row = board.get_free_row(rng.u32(..n as u32) as usize);
        let is_made = try_swap(board, &mut unassigned, row, other_row);
        let swap = Swap { row: row as usize, other_row: other_row as usize, is_made };
        observer.swap(swap, &UnassignedRows(&unassigned))?;
    }
    if unassigned.is_empty() {
        // Solution: no queen is left unassigned.
        let _ = observer.solution(&board.columns);
    }
    ControlFlow::Continue(unassigned.is_empty())
}

/// Returns whether the swap was kept. `row` is the last of `unassigned`.
fn try_swap(board: &mut Permutation, unassigned: &mut Vec<u32>, row: u32, other_row: u32) -> bool {
    if unassigned.contains(&other_row) {
        board.columns.swap(row as usize, other_row as usize);
        unassigned.retain(|&row| !board.try_assign(row));
        return row != other_row;
    }
    board.unassign(other_row);
    board.columns.swap(row as usize, other_row as usize);
    match (board.try_assign(row), board.try_assign(other_row)) {
        (true, true) => _ = unassigned.pop(),
        (true, false) => *unassigned.last_mut().expect("the list holds `row`") = other_row,
        (false, true) => {}
        (false, false) => {
            // Undo: the swap would leave one more queen unassigned.
            board.columns.swap(row as usize, other_row as usize);
            board.try_assign(other_row);
            return false;
        }
    }
    true
}
