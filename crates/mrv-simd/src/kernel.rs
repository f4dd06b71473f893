//! One step of the search, for a batch of nodes.
//!
//! ```text
//! for each node popped from the stack:
//!     take one untried square of its line; push the node back if it has more
//!     child = node + a queen on that square
//!     if the child has no empty row: it is a solution
//!     its line = the empty row or column with the fewest safe squares
//!     push the child if that line has any
//! ```
//!
//! Every empty row and column needs a queen, so dropping a child with such a line loses no solution.
//!
//! 1. A node holds no board. A line's safe squares are recomputed from the occupied diagonals by
//!    shifts, so a node is eight words, and lanes can hold nodes of any depths.
//! 2. One pass over the rows counts the columns too: the rows' masks are summed in bit-sliced
//!    counters, which hold one bit of every column's count in each word.
//! 3. The pass skips the rows that are empty in no lane of the vector. If the puzzle excludes only
//!    whole lines, as placed queens do, each lane visits just its own empty rows.
//! 4. If another column has one safe square, it gets its queen at once, which saves a pass.
//! 5. Each phase runs over the whole batch before the next begins, so that independent vectors
//!    hide each other's latency.
//! 6. The queens' columns are kept, bit-sliced by row, only if boards are to be visited.

use fearless_simd::prelude::*;

use crate::node::{
    COLUMN_FLAG, EMPTY_COLUMNS, EMPTY_ROWS, LINE, Nodes, PATH, UNTRIED, get_unattacked_squares,
    place_queen, place_queen_in_line, take_square,
};
use crate::selection::{LineCounts, RowPairs, SafeRow, list_own_rows, list_shared_rows};
use crate::stack::{BATCH_SIZE, Stack};
use crate::tables::{RowTable, Tables};
use crate::word::{Vector, Word, get_lowest_bit, splat};

/// A vector of children, between the phases of a step.
#[derive(Clone, Copy)]
struct Children<W: Word, S: Simd, const F: usize> {
    nodes: Nodes<W, S, F>,
    counts: LineCounts<W, S>,
}

/// The tables and the memory that steps use besides the stack.
pub struct Kernel<'a, W: Word, S: Simd, const F: usize> {
    simd: S,
    tables: &'a Tables<W>,
    rows: RowTable<Vector<W, S>>,
    pairs: RowPairs<W, S>,
    batch: Vec<Children<W, S, F>>,
}

impl<'a, W: Word, S: Simd, const F: usize> Kernel<'a, W, S, F> {
    #[inline(always)]
    pub fn new(simd: S, tables: &'a Tables<W>) -> Self {
        let zero = splat::<W, S>(simd, 0);
        let children = Children { nodes: [zero; F], counts: LineCounts::new(simd, &[]) };
        let batch = vec![children; BATCH_SIZE / Vector::<W, S>::LEN];
        Self {
            simd,
            tables,
            rows: tables.broadcast_rows(simd),
            pairs: SafeRow::create_pairs(simd),
            batch,
        }
    }

    /// Returns the first node, unless it has a line with no square. The crop must have at least one
    /// row.
    #[inline(always)]
    pub fn create_root(mut self) -> Option<[W; F]> {
        for (field, word) in self.batch[0].nodes.iter_mut().zip(self.tables.root) {
            *field |= word;
        }
        self.select_lines(1);
        Some(self.batch[0].nodes.map(|field| field[0])).filter(|root| root[UNTRIED] != W::default())
    }

    /// Advances one batch, and returns the number of queens placed. A square in
    /// `preferred_squares` is tried before the others. `on_solution` receives each solution's `PATH`
    /// fields.
    #[inline(always)]
    pub fn run_step(
        &mut self,
        stack: &mut Stack<W, F>,
        preferred_squares: W,
        mut on_solution: impl FnMut(&[W]),
    ) -> usize {
        let simd = self.simd;
        let lane_count = Vector::<W, S>::LEN;
        let indices = stack.pop_batch(simd);
        let vector_count = indices.len().div_ceil(lane_count);
        for (vector_index, children) in self.batch[..vector_count].iter_mut().enumerate() {
            // A push ends no later than the vector just loaded, so it overwrites no unread node.
            let mut nodes = stack.load(simd, indices.start + vector_index * lane_count);
            let square = take_square::<W, S, F>(simd, &mut nodes, preferred_squares);
            stack.push::<S>(nodes[UNTRIED], &nodes);
            place_queen_in_line::<W, S, F>(simd, &mut nodes, square);
            children.nodes = nodes;
        }
        let forced_count = self.select_lines(vector_count);
        for Children { nodes, .. } in &self.batch[..vector_count] {
            stack.push::<S>(nodes[UNTRIED], nodes);
            let mut solved_lanes = nodes[EMPTY_ROWS].simd_eq(W::default()).to_bitmask();
            while solved_lanes != 0 {
                let lane = solved_lanes.trailing_zeros() as usize;
                solved_lanes &= solved_lanes - 1;
                on_solution(&nodes.each_ref().map(|field| field.as_slice()[lane])[PATH..]);
            }
        }
        indices.len() + forced_count
    }

    /// Sets `LINE` and `UNTRIED` in the first `vector_count` vectors of the batch, and returns the
    /// number of queens that it placed in forced columns.
    #[inline(always)]
    fn select_lines(&mut self, vector_count: usize) -> usize {
        let Self { simd, tables, .. } = *self;
        let batch = &mut self.batch[..vector_count];
        for Children { nodes, counts } in batch.iter_mut() {
            let pairs = if tables.is_line_defined {
                list_own_rows(simd, *nodes, tables.last_row, &mut self.pairs)
            } else {
                list_shared_rows(simd, *nodes, &self.rows, &mut self.pairs)
            };
            *counts = LineCounts::new(simd, pairs);
        }
        for Children { nodes, counts } in batch.iter_mut() {
            nodes[LINE] = counts.select_line(simd, tables, nodes[EMPTY_COLUMNS]);
        }
        let mut forced_count = 0;
        for children in batch.iter_mut() {
            forced_count += children.fill_forced_column(simd, tables);
        }
        for Children { nodes, .. } in batch {
            let squares = get_unattacked_squares::<W, S, F>(nodes, nodes[LINE]);
            nodes[UNTRIED] = tables.retain_allowed::<S>(nodes[LINE], squares);
        }
        forced_count
    }
}

impl<W: Word, S: Simd, const F: usize> Children<W, S, F> {
    /// Places the queen of a forced column other than the node's line, in each lane that has one,
    /// and returns their number.
    ///
    /// The column needs a queen and has one safe square, so every solution has that square. If it
    /// is in the node's line, it is left to that line, which has the fewest squares and so no other.
    /// The line thus stays empty.
    #[inline(always)]
    fn fill_forced_column(&mut self, simd: S, tables: &Tables<W>) -> usize {
        let zero = splat::<W, S>(simd, 0);
        let nodes = &mut self.nodes;
        let index = nodes[LINE] & W::truncate(W::LAST_INDEX);
        let line_bit = (nodes[LINE] >> COLUMN_FLAG.ilog2()) << index;
        let column_bit = get_lowest_bit::<W, S>(simd, self.counts.get_forced_columns() & !line_bit);
        let column = W::get_bit_index::<S>(column_bit) | W::truncate(COLUMN_FLAG);
        let square = get_unattacked_squares::<W, S, F>(nodes, column);
        let square = tables.retain_allowed::<S>(column, square);
        let row = W::get_bit_index::<S>(square);
        let is_placed = column_bit.simd_ne(zero) & row.simd_ne(nodes[LINE]);
        let row_bit = is_placed.select(square, zero);
        place_queen::<W, S, F>(simd, nodes, row, row_bit, is_placed.select(column_bit, zero));
        is_placed.to_bitmask().count_ones() as usize
    }
}
