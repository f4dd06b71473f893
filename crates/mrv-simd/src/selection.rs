//! Counting the safe squares of every empty line, and choosing the line with the fewest.

use fearless_simd::prelude::*;
use queens_presolve::Crop;

use crate::node::{ANTI_DIAGONALS, COLUMN_FLAG, DIAGONALS, EMPTY_COLUMNS, EMPTY_ROWS, Nodes};
use crate::tables::{COUNT_SHIFT, RANK_SHIFT, Row, RowTable, Tables};
use crate::word::{Vector, Word, get_lowest_bit, splat};

/// A row's safe squares, and its key with a count of 0. The key is all ones where it is not empty.
#[derive(Clone, Copy)]
pub struct SafeRow<W: Word, S: Simd> {
    squares: Vector<W, S>,
    key: Vector<W, S>,
}

/// Room for every row of a crop.
pub type RowPairs<W, S> = [[SafeRow<W, S>; 2]; Crop::MAX_SPAN / 2];

impl<W: Word, S: Simd> SafeRow<W, S> {
    #[inline(always)]
    pub fn create_pairs(simd: S) -> RowPairs<W, S> {
        [[Self { squares: splat::<W, S>(simd, 0), key: splat::<W, S>(simd, 0) }; _]; _]
    }

    /// The row is empty in the lanes in which `empty_bit` is not 0.
    #[inline(always)]
    fn new<const F: usize>(
        simd: S,
        nodes: &Nodes<W, S, F>,
        row: &Row<Vector<W, S>>,
        empty_bit: Vector<W, S>,
    ) -> Self {
        let zero = splat::<W, S>(simd, 0);
        let occupied = empty_bit.simd_eq(zero).select(!zero, zero);
        let attacked = nodes[ANTI_DIAGONALS] >> row.shifts[0]
            | nodes[ANTI_DIAGONALS + 1] << row.shifts[1]
            | nodes[DIAGONALS] >> row.shifts[2]
            | nodes[DIAGONALS + 1] << row.shifts[3];
        let squares = nodes[EMPTY_COLUMNS] & row.allowed & !(attacked | occupied);
        Self { squares, key: row.key | occupied }
    }
}

/// Lists each row that is empty in any lane, in all lanes.
#[inline(always)]
pub fn list_shared_rows<'a, W: Word, S: Simd, const F: usize>(
    simd: S,
    nodes: Nodes<W, S, F>,
    row_table: &RowTable<Vector<W, S>>,
    pairs: &'a mut RowPairs<W, S>,
) -> &'a [[SafeRow<W, S>; 2]] {
    let mut rows = nodes[EMPTY_ROWS].as_slice().iter().fold(0, |all, &lane| all | lane.into());
    let pairs = &mut pairs[..rows.count_ones().div_ceil(2) as usize];
    for pair in pairs.iter_mut() {
        for safe_row in pair {
            let row = &row_table[rows.trailing_zeros() as usize];
            rows &= rows.wrapping_sub(1);
            *safe_row = SafeRow::new(simd, &nodes, row, nodes[EMPTY_ROWS] & row.bit);
        }
    }
    pairs
}

/// Lists only each lane's own empty rows. It needs [`Tables::is_line_defined`], since a row's
/// constants are computed instead of loaded.
#[inline(always)]
pub fn list_own_rows<W: Word, S: Simd, const F: usize>(
    simd: S,
    nodes: Nodes<W, S, F>,
    last_row: W,
    pairs: &mut RowPairs<W, S>,
) -> &[[SafeRow<W, S>; 2]] {
    let mut rows = nodes[EMPTY_ROWS];
    let max_row_count: u64 = rows.count_ones().reduce_max().into();
    let pairs = &mut pairs[..max_row_count.div_ceil(2) as usize];
    for pair in pairs.iter_mut() {
        for safe_row in pair {
            let other_rows = rows & (rows - W::truncate(1));
            let bit = rows ^ other_rows;
            rows = other_rows;
            let index = W::get_bit_index::<S>(bit);
            let mirrored_index = index ^ W::truncate(W::LAST_INDEX);
            let rank = W::get_distance::<S>(index + index, last_row);
            let row = Row {
                bit,
                shifts: [index, mirrored_index, mirrored_index, index],
                allowed: splat::<W, S>(simd, !0),
                key: rank << RANK_SHIFT as u32 | index,
            };
            *safe_row = SafeRow::new(simd, &nodes, &row, bit);
        }
    }
    pairs
}

/// The result of a pass over the rows.
#[derive(Clone, Copy)]
pub struct LineCounts<W: Word, S: Simd> {
    /// The least key of a row, and after [`Self::select_line`] of any line.
    min_key: Vector<W, S>,
    /// Bits 0 to 3 of each column's count of safe squares, and then whether it is at least 16.
    column_counts: [Vector<W, S>; 5],
}

impl<W: Word, S: Simd> LineCounts<W, S> {
    #[inline(always)]
    pub fn new(simd: S, pairs: &[[SafeRow<W, S>; 2]]) -> Self {
        let zero = splat::<W, S>(simd, 0);
        let mut counts = Self { min_key: !zero, column_counts: [zero; _] };
        for pair in pairs {
            for row in pair {
                let key = row.squares.count_ones() << COUNT_SHIFT as u32 | row.key;
                counts.min_key = W::select_min::<S>(counts.min_key, key);
            }
            counts.add_to_columns([pair[0].squares, pair[1].squares]);
        }
        counts
    }

    /// A full adder takes the pair of rows, and half adders propagate its carry.
    #[inline(always)]
    fn add_to_columns(&mut self, pair: [Vector<W, S>; 2]) {
        let counts = &mut self.column_counts;
        let odd = pair[0] ^ pair[1];
        let mut carry = pair[0] & pair[1] | odd & counts[0];
        counts[0] ^= odd;
        for count in &mut counts[1..4] {
            let next_carry = *count & carry;
            *count ^= carry;
            carry = next_carry;
        }
        counts[4] |= carry;
    }

    /// Returns the columns with exactly one safe square, or none if a line has no safe square.
    /// It must follow [`Self::select_line`].
    #[inline(always)]
    pub fn get_forced_columns(&self) -> Vector<W, S> {
        let [ones, twos, fours, eights, overflow] = self.column_counts;
        let min_count = self.min_key >> COUNT_SHIFT as u32;
        min_count
            .simd_eq(W::default())
            .select(min_count, ones & !(twos | fours | eights | overflow))
    }

    /// Returns the `LINE` value of the line with the least key.
    #[inline(always)]
    pub fn select_line(
        &mut self,
        simd: S,
        tables: &Tables<W>,
        empty_columns: Vector<W, S>,
    ) -> Vector<W, S> {
        let zero = splat::<W, S>(simd, 0);
        // From a key's top bit down, keep the columns that have a 0 there, if any has.
        let mut columns = empty_columns;
        let mut column_key = splat::<W, S>(simd, COLUMN_FLAG);
        let mut narrow_columns = |plane: Vector<W, S>, key_bit: usize| {
            let smaller = columns & !plane;
            let is_none_smaller = smaller.simd_eq(zero);
            columns = is_none_smaller.select(columns, smaller);
            column_key |= is_none_smaller.select(splat::<W, S>(simd, 1 << key_bit), zero);
        };
        for bit in (0..self.column_counts.len()).rev() {
            narrow_columns(self.column_counts[bit], COUNT_SHIFT + bit);
        }
        for bit in (0..W::BITS.ilog2() as usize).rev() {
            narrow_columns(Vector::<W, S>::splat(simd, tables.rank_planes[bit]), RANK_SHIFT + bit);
        }
        column_key |= W::get_bit_index::<S>(get_lowest_bit::<W, S>(simd, columns));
        self.min_key = W::select_min::<S>(self.min_key, column_key);
        self.min_key & W::truncate(2 * COLUMN_FLAG - 1)
    }
}
