//! A matrix of one colour's weighted placement counts.
//!
//! A cell is under 2³⁰. A colour with a table has at most 14 queens (at n = 30 both colours have an
//! even number), so at most 7 in a block. A cell counts at most 7! · 7! pairs of weight at most 24.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::bit_slices::LANES;

/// Any `u16` can index this many cells without a bounds check.
pub const WINDOW_SIZE: usize = 1 << 16;

/// The cells of one group of lanes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CellGroup(pub [u32; LANES]);

#[derive(Default)]
pub struct Table {
    cells: Vec<CellGroup>,
    /// Indexed by the number of ties: the weight of each cell of a row.
    weights: [Vec<CellGroup>; 3],
    groups_per_row: usize,
}

/// One row's cells, and the weight of each.
pub struct TableRow<'a> {
    pub cells: &'a mut [u32],
    pub weights: &'a [u32],
}

/// Two vectors of cells in every row.
pub struct TableColumns<'a, S: Simd> {
    /// Starts with those of row 0.
    pub cells: &'a mut [u32],
    pub row_length: usize,
    /// Indexed by the number of ties.
    pub weights: [[S::u32s; 2]; 3],
}

impl Table {
    /// Resizes the table and sets each weight to `get_weight(ties, cell)`. Cell values are unspecified.
    pub fn reset_layout(
        &mut self,
        row_count: usize,
        cells_per_row: usize,
        get_weight: impl Fn(usize, usize) -> u32,
    ) {
        self.groups_per_row = cells_per_row.div_ceil(LANES);
        for (ties, weights) in self.weights.iter_mut().enumerate() {
            weights.clear();
            weights.resize(self.groups_per_row, CellGroup::default());
            let weights: &mut [u32] = bytemuck::cast_slice_mut(weights);
            (0..cells_per_row).for_each(|cell| weights[cell] = get_weight(ties, cell));
        }
        let padded_row_count = row_count.next_multiple_of(LANES);
        let padding = row_count * self.groups_per_row..padded_row_count * self.groups_per_row;
        let group_count = self.cells.len().max(padding.end + WINDOW_SIZE / LANES);
        self.cells.resize(group_count, CellGroup::default());
        self.cells[padding].fill(CellGroup::default());
    }

    #[inline(always)]
    pub fn get_row(&mut self, row: usize, ties: usize) -> TableRow<'_> {
        let cells = &mut self.cells[row * self.groups_per_row..][..self.groups_per_row];
        let weights = &self.weights[ties][..self.groups_per_row];
        TableRow { cells: bytemuck::cast_slice_mut(cells), weights: bytemuck::cast_slice(weights) }
    }

    #[inline(always)]
    pub fn get_columns<S: Simd>(&mut self, simd: S, first_cell: usize) -> TableColumns<'_, S> {
        let mut weights = [[S::u32s::splat(simd, 0); 2]; 3];
        for (vectors, row) in weights.iter_mut().zip(&self.weights) {
            let row: &[u32] = bytemuck::cast_slice(row);
            for (vector, lanes) in
                vectors.iter_mut().zip(row[first_cell..].chunks_exact(S::u32s::LEN))
            {
                *vector = S::u32s::from_slice(simd, lanes);
            }
        }
        let cells: &mut [u32] = bytemuck::cast_slice_mut(&mut self.cells);
        TableColumns {
            cells: &mut cells[first_cell..],
            row_length: self.groups_per_row * LANES,
            weights,
        }
    }

    pub fn clear_last_group(&mut self, row: usize) {
        self.cells[(row + 1) * self.groups_per_row - 1] = CellGroup::default();
    }

    /// Returns [`WINDOW_SIZE`] cells, starting at the first cell of `row`.
    #[inline(always)]
    pub fn get_window(&self, row: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.cells[row * self.groups_per_row..])[..WINDOW_SIZE]
    }

    /// Returns the sum of `self[i][j] * other[j][i]`. Each table has a cell per row of the other.
    pub fn compute_product_trace<S: Simd>(&self, simd: S, other: &Self) -> u128 {
        let own_cells: &[u32] = bytemuck::cast_slice(&self.cells);
        let other_cells: &[u32] = bytemuck::cast_slice(&other.cells);
        let column_count = self.groups_per_row * LANES;
        let row_count = other.groups_per_row * LANES;
        simd.vectorize(
            #[inline(always)]
            move || {
                // Bound here, because a captured value would not be a compile-time constant.
                let block_size = S::u32s::LEN;
                let mut total = 0;
                for i in (0..row_count).step_by(block_size) {
                    // A joined cell is under 6! · 6! · 24 < 2²⁴, and a lane adds under 2¹⁵ products.
                    let mut sum = S::u64s::splat(simd, 0);
                    for j in (0..column_count).step_by(block_size) {
                        let mut block = load_block(simd, other_cells, row_count, j, i);
                        transpose_block::<S>(&mut block);
                        let own_block = load_block(simd, own_cells, column_count, i, j);
                        for (own_vector, vector) in
                            own_block.into_iter().zip(block).take(block_size)
                        {
                            let a: S::u64s = own_vector.bitcast();
                            let b: S::u64s = vector.bitcast();
                            sum += (a & 0xffff_ffff) * (b & 0xffff_ffff) + (a >> 32) * (b >> 32);
                        }
                    }
                    total += sum.as_slice().iter().map(|&lane| u128::from(lane)).sum::<u128>();
                }
                total
            },
        )
    }
}

/// Loads the square block of `S::u32s::LEN` rows whose first cell is at `row` and `column`.
#[inline(always)]
fn load_block<S: Simd>(
    simd: S,
    cells: &[u32],
    row_length: usize,
    row: usize,
    column: usize,
) -> [S::u32s; 16] {
    let mut block = [S::u32s::splat(simd, 0); 16];
    for (offset, vector) in block[..S::u32s::LEN].iter_mut().enumerate() {
        let start = (row + offset) * row_length + column;
        *vector = S::u32s::from_slice(simd, &cells[start..][..S::u32s::LEN]);
    }
    block
}

/// Transposes the square matrix in the first `S::u32s::LEN` vectors of `block`. Each round rotates
/// the bits of an element's index by one.
#[inline(always)]
fn transpose_block<S: Simd>(block: &mut [S::u32s; 16]) {
    let half = S::u32s::LEN / 2;
    for _ in 0..S::u32s::LEN.ilog2() {
        let previous = *block;
        for k in 0..half {
            (block[2 * k], block[2 * k + 1]) = previous[k].interleave(previous[k + half]);
        }
    }
}
