//! The estimated time of each exhaustive method, from samples of its search tree.
//!
//! The constants are nanoseconds on one thread with AVX2, fitted to timed counts of n = 13 to 21.
//! Only their ratios matter. `benches/defaults.rs` measures the resulting choices.

use queens_core::{Puzzle, Task};
use queens_presolve::{Branching, Crop, Subboard, estimate_tree};

use crate::MAX_OPEN_COUNT;

/// How a solver covers all solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// `split`.
    ColourSplit,
    /// `simd`.
    RowByRow,
    /// `mrv-simd`.
    FewestSquares,
}

/// With at most this many free rows, every method takes about as long as an estimate.
const MAX_TRIVIAL_ROW_COUNT: usize = 10;
/// With more free rows than this, a listing that has few dead ends overall is too long to finish. Only
/// its start matters, where the top queens are all on the left, and a search by row has many dead ends.
pub const MAX_ROW_BY_ROW_LISTING_SIZE: usize = 25;
/// The nodes sampled at each depth: about a millisecond in all.
const SAMPLE_COUNT: usize = 256;

/// `simd` searches only this many rows, the last, on vectors.
const VECTOR_ROW_COUNT: usize = 11;
const VECTOR_NODE_COST: f64 = 1.2;
const SCALAR_NODE_COST: f64 = 12.0;
const MRV_NODE_COST_PER_ROW: f64 = 0.65;
/// Decoding and sorting a solution of `mrv-simd`.
const SORTED_SOLUTION_COST: f64 = 400.0;
/// A sorted listing searches some subtrees more than once.
const SORTED_SEARCH_FACTOR: f64 = 1.5;
/// `split` visits pairs of row and column sets, whose number blocked squares hardly reduce.
const SPLIT_BASE_COST: f64 = 0.3;
const SPLIT_GROWTH_PER_ROW: f64 = 3.5;
const SPLIT_SOLUTION_COST: f64 = 2.0;
const SPLIT_SETUP_COST: f64 = 5e6;

/// Returns the estimated number of solutions, if the free lines of `puzzle` span at most 64.
pub fn estimate_solution_count(puzzle: &Puzzle) -> Option<f64> {
    let free_lines = Crop::new(&Subboard::from_free_lines(puzzle))?;
    estimate_tree(&free_lines, Branching::FewestSquares, SAMPLE_COUNT).node_counts.pop()
}

/// Returns the method with the least estimated time for counting or listing `puzzle`, which must
/// be within the size limit of `simd`.
pub fn select_fastest(task: Task, puzzle: &Puzzle) -> Method {
    if puzzle.free_row_count() <= MAX_TRIVIAL_ROW_COUNT {
        return Method::RowByRow;
    }
    if task == Task::Solve && puzzle.free_row_count() > MAX_ROW_BY_ROW_LISTING_SIZE {
        return Method::FewestSquares;
    }
    let n = puzzle.size();
    let crop_lines = |subboard| Crop::new(&subboard).expect("the size is at most 32");
    // `simd` visits the rows of placed queens too.
    let all_lines = crop_lines(Subboard::from_all_lines(puzzle));
    let row_tree = estimate_tree(&all_lines, Branching::RowByRow, SAMPLE_COUNT);
    let free_lines = crop_lines(Subboard::from_free_lines(puzzle));
    let mrv_tree = estimate_tree(&free_lines, Branching::FewestSquares, SAMPLE_COUNT);
    let solution_count = *mrv_tree.node_counts.last().expect("there are free rows");

    let (scalar_rows, vector_rows) = row_tree.node_counts.split_at(n - VECTOR_ROW_COUNT);
    let row_cost = SCALAR_NODE_COST * scalar_rows.iter().sum::<f64>()
        + VECTOR_NODE_COST * vector_rows.iter().sum::<f64>();
    let mrv_cost = MRV_NODE_COST_PER_ROW * puzzle.free_row_count() as f64 * mrv_tree.sum_nodes();
    let mrv_cost = match task {
        Task::Count => mrv_cost,
        _ => SORTED_SEARCH_FACTOR * mrv_cost + SORTED_SOLUTION_COST * solution_count,
    };
    let split_cost = if task == Task::Count && n <= MAX_OPEN_COUNT {
        SPLIT_SETUP_COST
            + SPLIT_BASE_COST * SPLIT_GROWTH_PER_ROW.powi(puzzle.free_row_count() as i32)
            + SPLIT_SOLUTION_COST * solution_count
    } else {
        f64::INFINITY
    };
    if split_cost < row_cost.min(mrv_cost) {
        Method::ColourSplit
    } else if row_cost < mrv_cost {
        Method::RowByRow
    } else {
        Method::FewestSquares
    }
}
