//! Counting a colour's placements up to 512 pairs at a time, without enumerating them.
//!
//! A colour's placement is a pair of block placements, one from each of its two blocks, that are
//! *compatible*: they have no diagonal or anti-diagonal in common.
//!
//! ```text
//! for each class A of one block, and each class B of the other:
//!     count = 0
//!     for each placement a in A, and each placement b in B:
//!         if no queen of b attacks a square of a:
//!             count += 1
//!     table[A][B] = count * weight
//! ```
//!
//! Optimisations:
//!
//! 1. The `b` are stored as [`BitSlices`], one bit each. An AND over the squares of `a` leaves the
//!    bits of all compatible `b`, and a popcount counts them.
//! 2. Each class B has its own 16-bit lane, so a vector counts up to 32 classes with no horizontal sum.
//!    The classes of one vector are a [`Strip`], and its layers that hold only padding are skipped.
//! 3. [`CompatibilityMasks`] precomputes the AND for every two squares, so `a` needs at most three
//!    loads. Each `a` is stored as a [`Code`]: the offsets of those loads.
//! 4. The number of loads is a const generic, so the loop over them is unrolled.
//! 5. A strip has up to three layers, which share the reading of a code and the storing of a count.
//! 6. On AVX2, which has no vector popcount, a carry-save adder halves the number of popcounts, and
//!    their sums stay in bytes.
//! 7. Classes A are sorted by size, so the branch predictor learns the inner loop's trip count.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::bit_slices::{BitSlices, LANES, Strip};
use super::table::Table;
use crate::geometry::iter_set_bits;
use crate::{BlockRow, Placement};

/// The maximum number of queens in either block.
pub const MAX_QUEENS: usize = 6;
/// Squares are looked up two at a time.
const MAX_PAIRS: usize = MAX_QUEENS / 2;
/// The maximum number of `u16` elements in one entry of [`CompatibilityMasks`].
const MAX_ENTRY_SIZE: usize = 2 * LANES;
/// The number of byte popcounts whose sum fits a byte.
const MAX_BYTE_SUMS: usize = 31;
const AVX2_LANES: usize = 8;

/// Returns the most layers in a strip: as many as keep [`CompatibilityMasks`] in the L1 cache.
const fn get_max_layer_count<S: Simd>() -> usize {
    if S::u16s::LEN < LANES { 3 } else { 2 }
}

/// Returns the number of `u16` elements in one entry of [`CompatibilityMasks`].
const fn get_entry_size<S: Simd>() -> usize {
    get_max_layer_count::<S>() * S::u16s::LEN
}

/// An encoded placement: for each pair of its columns, the offset in [`CompatibilityMasks`] of the
/// entry for the two squares that it occupies in them.
pub type Code = [u16; MAX_PAIRS];

/// Encodes the placements on one set of a block's columns, in any of the block's rows.
pub struct Encoder {
    rows: Vec<BlockRow>,
    columns: u32,
    /// The number of `u16` elements in one entry of [`CompatibilityMasks`].
    entry_size: usize,
    column_pairs: Vec<Vec<usize>>,
    /// The code with every queen in row 0, packed into one integer.
    base_code: u64,
    /// For each column, the increase in the packed code when its queen moves down one row.
    row_strides: [u64; 16],
}

impl Encoder {
    pub fn new<S: Simd>(mut rows: Vec<BlockRow>, columns: u32) -> Self {
        rows.sort();
        let column_list = Vec::from_iter(iter_set_bits(columns).map(|column| column as usize));
        let column_pairs = column_list.chunks(2).map(Vec::from).collect();
        let entry_size = get_entry_size::<S>();
        let mut encoder =
            Self { rows, columns, entry_size, column_pairs, base_code: 0, row_strides: [0; _] };
        let strides = [encoder.get_offset(0, 1, 0), encoder.get_offset(0, 0, 1)];
        for (pair_index, pair) in column_list.chunks(2).enumerate() {
            let shift = 16 * pair_index;
            encoder.base_code += (encoder.get_offset(pair_index, 0, 0) as u64) << shift;
            for (&column, stride) in pair.iter().zip(strides) {
                encoder.row_strides[column] = (stride as u64) << shift;
            }
        }
        encoder
    }

    /// Appends to `codes` every placement that fills `rows`, and returns their index range.
    pub fn encode_class(&self, rows: &[BlockRow], codes: &mut Vec<Code>) -> Range<usize> {
        let start = codes.len();
        let get_term =
            |row: BlockRow, column: usize| u64::from(row.index) * self.row_strides[column % 16];
        Placement::empty(self.columns).extend_with_sum(
            rows,
            self.base_code,
            &get_term,
            &mut |_, packed_code| {
                codes.push(std::array::from_fn(|index| (packed_code >> (16 * index)) as u16));
            },
        );
        start..codes.len()
    }

    /// With at most 15 rows the offset is under 3 · 15 · 15 · `MAX_ENTRY_SIZE`, so it fits a `u16`.
    #[inline(always)]
    fn get_offset(&self, pair_index: usize, first_row: usize, second_row: usize) -> usize {
        ((pair_index * self.rows.len() + second_row) * self.rows.len() + first_row)
            * self.entry_size
    }
}

/// For each two squares that a [`Code`] can refer to, the sliced placements that attack neither.
#[derive(Zeroable)]
#[repr(align(64))]
pub struct CompatibilityMasks([u16; (1 << 16) + MAX_ENTRY_SIZE]);

impl CompatibilityMasks {
    /// Counts, for each lane, the compatible pairs with `codes`. A count is at most 6! · 16 · 3,
    /// which fits a `u16`.
    #[inline(always)]
    fn count_pairs<S: Simd, const PAIRS: usize, const LAYERS: usize>(
        &self,
        simd: S,
        codes: &[Code],
    ) -> S::u16s {
        let mut counts = S::u16s::splat(simd, 0);
        if S::u32s::LEN != AVX2_LANES {
            for code in codes {
                for layer in 0..LAYERS {
                    counts += self.get_mask::<S, PAIRS>(simd, code, layer).count_ones();
                }
            }
            return counts;
        }
        // The carry-save adder: `parity` holds each bit's sum modulo 2; only carries are counted.
        let mut parity = counts;
        let mut add_masks = |a: S::u16s, b: S::u16s| {
            let carries: S::u8s = ((a & b) | ((a ^ b) & parity)).bitcast();
            parity ^= a ^ b;
            carries.count_ones()
        };
        let (code_pairs, remainder) = codes.as_chunks::<2>();
        if let [code] = remainder {
            let get_mask = |layer| {
                if layer < LAYERS {
                    self.get_mask::<S, PAIRS>(simd, code, layer)
                } else {
                    S::u16s::splat(simd, 0)
                }
            };
            for layer in (0..LAYERS).step_by(2) {
                counts += add_masks(get_mask(layer), get_mask(layer + 1)).pairwise_widening_add();
            }
        }
        for chunk in code_pairs.chunks(MAX_BYTE_SUMS) {
            let mut byte_counts = [S::u8s::splat(simd, 0); LAYERS];
            for [first_code, second_code] in chunk {
                for (layer, byte_counts) in byte_counts.iter_mut().enumerate() {
                    *byte_counts += add_masks(
                        self.get_mask::<S, PAIRS>(simd, first_code, layer),
                        self.get_mask::<S, PAIRS>(simd, second_code, layer),
                    );
                }
            }
            for byte_counts in byte_counts {
                counts += byte_counts.pairwise_widening_add();
            }
        }
        (counts << 1) + parity.count_ones()
    }

    /// Returns the placements of one layer that are compatible with `code`.
    #[inline(always)]
    fn get_mask<S: Simd, const PAIRS: usize>(
        &self,
        simd: S,
        code: &Code,
        layer_index: usize,
    ) -> S::u16s {
        let mut mask = S::u16s::splat(simd, !0);
        for &offset in &code[..PAIRS] {
            let entry = &self.0[usize::from(offset) + layer_index * S::u16s::LEN..];
            mask &= S::u16s::from_slice(simd, &entry[..S::u16s::LEN]);
        }
        mask
    }

    /// Computes every entry for one layer of `strip`.
    #[inline(always)]
    fn load_layer<S: Simd>(
        &mut self,
        simd: S,
        encoder: &Encoder,
        strip: Strip,
        layer_index: usize,
    ) {
        let lane_count = S::u16s::LEN;
        let layer = &strip.layers[layer_index];
        let present = strip.load_lanes(simd, &layer.present);
        let entries = &mut self.0[layer_index * lane_count..];
        present.store_slice(&mut entries[..lane_count]); // for a block with no queens
        for (pair_index, pair) in encoder.column_pairs.iter().enumerate() {
            let mut masks_by_column = [[present; 16]; 2];
            for (masks, column) in masks_by_column.iter_mut().zip(pair) {
                for (mask, row) in masks.iter_mut().zip(&encoder.rows) {
                    let anti_diagonal =
                        &layer.anti_diagonals[row.anti_diagonal_offset as usize + column];
                    let diagonal = &layer.diagonals[row.diagonal_offset as usize + column];
                    *mask = present
                        & !(strip.load_lanes(simd, anti_diagonal)
                            | strip.load_lanes(simd, diagonal));
                }
            }
            let [first_masks, second_masks] = &masks_by_column;
            let second_row_count = if pair.len() == 2 { encoder.rows.len() } else { 1 };
            for (second_row, &second) in second_masks[..second_row_count].iter().enumerate() {
                let offset = encoder.get_offset(pair_index, 0, second_row);
                let entries = entries[offset..].chunks_exact_mut(get_entry_size::<S>());
                for (entry, &first) in entries.zip(&first_masks[..encoder.rows.len()]) {
                    (first & second).store_slice(&mut entry[..lane_count]);
                }
            }
        }
    }
}

/// A class to join, and the destination of its counts.
#[derive(Clone, Copy)]
pub struct EncodedClass<'a> {
    pub codes: &'a [Code],
    pub table_row: usize,
    /// Selects the table's weights.
    pub ties: usize,
}

/// Fills a row of `table` for each of `classes`, with a cell for each lane of `slices`. It is
/// fastest if `classes` is sorted by size.
pub fn join_classes<S: Simd>(
    simd: S,
    encoder: &Encoder,
    classes: &[EncodedClass],
    slices: &BitSlices,
    masks: &mut CompatibilityMasks,
    table: &mut Table,
) {
    match encoder.column_pairs.len() {
        0 | 1 => join_unrolled::<S, 1>(simd, encoder, classes, slices, masks, table),
        2 => join_unrolled::<S, 2>(simd, encoder, classes, slices, masks, table),
        _ => join_unrolled::<S, MAX_PAIRS>(simd, encoder, classes, slices, masks, table),
    }
}

fn join_unrolled<S: Simd, const PAIRS: usize>(
    simd: S,
    encoder: &Encoder,
    classes: &[EncodedClass],
    slices: &BitSlices,
    masks: &mut CompatibilityMasks,
    table: &mut Table,
) {
    for strip in slices.iter_strips(S::u16s::LEN, get_max_layer_count::<S>()) {
        let join_strip = match strip.layers.len() {
            1 => join_strip::<S, PAIRS, 1>,
            2 => join_strip::<S, PAIRS, 2>,
            _ => join_strip::<S, PAIRS, 3>,
        };
        join_strip(simd, encoder, classes, strip, masks, table);
    }
}

fn join_strip<S: Simd, const PAIRS: usize, const LAYERS: usize>(
    simd: S,
    encoder: &Encoder,
    classes: &[EncodedClass],
    strip: Strip,
    masks: &mut CompatibilityMasks,
    table: &mut Table,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            for layer_index in 0..LAYERS {
                masks.load_layer(simd, encoder, strip, layer_index);
            }
            let half_length = S::u32s::LEN;
            let columns = table.get_columns(simd, strip.first_cell);
            for class in classes {
                let counts = masks.count_pairs::<S, PAIRS, LAYERS>(simd, class.codes);
                let cells =
                    &mut columns.cells[class.table_row * columns.row_length..][..2 * half_length];
                let halves: [S::u32s; 2] = counts.widen().into();
                for (half, counts) in halves.into_iter().enumerate() {
                    let cells = &mut cells[half * half_length..][..half_length];
                    let mut sum = counts * columns.weights[class.ties][half];
                    if !strip.is_first {
                        sum += S::u32s::from_slice(simd, cells);
                    }
                    sum.store_slice(cells);
                }
            }
        },
    )
}
