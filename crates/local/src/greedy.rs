//! The greedy start.

use fastrand::Rng;
use queens_core::{Error, Options};

use crate::permutation::Permutation;

/// Neighbouring rows swap with neighbouring rows, so that their diagonals share cache lines.
const MAX_RUN_LENGTH: usize = 4096;

/// The result of [`assign_greedily`].
pub struct GreedyStart {
    pub unassigned_rows: Vec<u32>,
    pub swap_count: u64,
}

/// An open board needs about 3 swaps per queen, and one with most queens placed about 30.
const MAX_SWAPS_PER_QUEEN: u64 = 200;
/// The start ends after this many consecutive rounds that assign no queen.
const MAX_IDLE_ROUND_COUNT: u32 = 8;

/// Assigns queens until [`MAX_IDLE_ROUND_COUNT`] or [`MAX_SWAPS_PER_QUEEN`] is reached.
pub fn assign_greedily(
    board: &mut Permutation,
    rng: &mut Rng,
    options: &Options,
) -> Result<GreedyStart, Error> {
    // Testing for constraints in the inner loops would cost an open board 15%.
    if board.is_open() {
        run_rounds::<true>(board, rng, options)
    } else {
        run_rounds::<false>(board, rng, options)
    }
}

fn run_rounds<const IS_OPEN: bool>(
    board: &mut Permutation,
    rng: &mut Rng,
    options: &Options,
) -> Result<GreedyStart, Error> {
    let n = board.free_row_count();
    let get_free_row =
        |board: &Permutation, index| if IS_OPEN { index as u32 } else { board.get_free_row(index) };
    for start in (0..n).step_by(compute_run_length(n)) {
        for offset in 1..compute_run_length(n).min(n - start) {
            let row = get_free_row(board, start + offset);
            let other_row = get_free_row(board, start + rng.u32(..=offset as u32) as usize);
            board.columns.swap(row as usize, other_row as usize);
        }
    }
    let mut unassigned = run_greedy_round::<IS_OPEN>(board, n, get_free_row, rng)?;
    // The shuffle swaps each queen but the first of a run, and a round swaps each queen that it
    // tries.
    let mut swap_count = (2 * n - n.div_ceil(compute_run_length(n))) as u64;
    let mut idle_round_count = 0;
    while idle_round_count < MAX_IDLE_ROUND_COUNT && swap_count <= MAX_SWAPS_PER_QUEEN * n as u64 {
        options.cancel.check()?;
        options.report_progress(1.0 - unassigned.len() as f64 / n.max(1) as f64);
        let remaining =
            run_greedy_round::<IS_OPEN>(board, unassigned.len(), |_, i| unassigned[i], rng)?;
        swap_count += unassigned.len() as u64;
        idle_round_count =
            if remaining.len() == unassigned.len() { idle_round_count + 1 } else { 0 };
        unassigned = remaining;
    }
    Ok(GreedyStart { unassigned_rows: unassigned, swap_count })
}

/// Many short runs mix the columns well; a few long ones would concentrate queens on some
/// diagonals.
fn compute_run_length(queen_count: usize) -> usize {
    (queen_count / 1024).clamp(1, MAX_RUN_LENGTH)
}

/// Tries each of `count` unassigned queens once, on the column of one that has not been tried yet.
/// `get_row` maps an index below `count` to a row. Returns the rows that are still unassigned.
fn run_greedy_round<'a, const IS_OPEN: bool>(
    board: &mut Permutation<'a>,
    count: usize,
    get_row: impl Fn(&Permutation<'a>, usize) -> u32,
    rng: &mut Rng,
) -> Result<Vec<u32>, Error> {
    let mut unassigned = Vec::new();
    let length = compute_run_length(count);
    unassigned.try_reserve_exact(count)?;
    for start in (0..count).step_by(length) {
        let run = start..count.min(start + length);
        let partners = rng.u32(start as u32..=(count - run.len()) as u32) as usize..;
        for (index, partner) in run.clone().zip(partners) {
            let row = get_row(board, index);
            let partner_row = get_row(board, partner);
            board.columns.swap(row as usize, partner_row as usize);
        }
        // Written always and kept only on failure: a branch here would be unpredictable.
        let mut unassigned_count = unassigned.len();
        unassigned.resize(unassigned_count + run.len(), 0);
        for index in run {
            let row = get_row(board, index);
            unassigned[unassigned_count] = row;
            let is_assigned =
                if IS_OPEN { board.try_assign_unblocked(row) } else { board.try_assign(row) };
            unassigned_count += usize::from(!is_assigned);
        }
        unassigned.truncate(unassigned_count);
    }
    Ok(unassigned)
}
