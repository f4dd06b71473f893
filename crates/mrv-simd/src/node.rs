//! A vector of nodes: its fields, and the operations that need only them.

use fearless_simd::prelude::*;

use crate::word::{Vector, Word, get_lowest_bit, splat};

// With w bits in a lane, a queen on (r, c) occupies anti-diagonal r + c and diagonal
// c + (w − 1 − r). Each set takes two fields: indices 0 to w − 1, and w − 1 to 2w − 2.
pub const EMPTY_ROWS: usize = 0;
pub const EMPTY_COLUMNS: usize = 1;
pub const ANTI_DIAGONALS: usize = 2;
pub const DIAGONALS: usize = 4;
/// The index of the line to branch on, plus [`COLUMN_FLAG`] for a column.
pub const LINE: usize = 6;
pub const UNTRIED: usize = 7;
/// Bit r of field `PATH + i` is bit i of the column of row r's queen.
pub const PATH: usize = 8;

pub const COUNT_FIELDS: usize = PATH;
pub const NARROW_PATH_FIELDS: usize = PATH + 5;
pub const WIDE_PATH_FIELDS: usize = PATH + 6;

pub const COLUMN_FLAG: u64 = 64;

/// The columns whose index has bit i set, for each i.
const INDEX_PLANES: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// One node in each lane.
pub type Nodes<W, S, const F: usize> = [Vector<W, S>; F];

/// Removes one square from `UNTRIED`, from `preferred_squares` if possible, and returns its bit.
#[inline(always)]
pub fn take_square<W: Word, S: Simd, const F: usize>(
    simd: S,
    nodes: &mut Nodes<W, S, F>,
    preferred_squares: W,
) -> Vector<W, S> {
    let preferred = nodes[UNTRIED] & preferred_squares;
    let choices = preferred.simd_eq(W::default()).select(nodes[UNTRIED], preferred);
    let square = get_lowest_bit::<W, S>(simd, choices);
    nodes[UNTRIED] ^= square;
    square
}

/// Puts a queen on the one bit of `square` in each node's line. A lane of zeros, which pads a
/// batch, gets one empty row and no empty column: it is neither a solution nor pushed.
#[inline(always)]
pub fn place_queen_in_line<W: Word, S: Simd, const F: usize>(
    simd: S,
    nodes: &mut Nodes<W, S, F>,
    square: Vector<W, S>,
) {
    let index = nodes[LINE] & W::truncate(W::LAST_INDEX);
    let is_row = index.simd_eq(nodes[LINE]);
    let line_bit = splat::<W, S>(simd, 1) << index;
    let row_bit = is_row.select(line_bit, square);
    let row = W::get_bit_index::<S>(row_bit);
    place_queen::<W, S, F>(simd, nodes, row, row_bit, is_row.select(square, line_bit));
}

/// Puts a queen in row number `row` and the column of `column_bit`. It does nothing in the lanes
/// in which both bits are 0.
#[inline(always)]
pub fn place_queen<W: Word, S: Simd, const F: usize>(
    simd: S,
    nodes: &mut Nodes<W, S, F>,
    row: Vector<W, S>,
    row_bit: Vector<W, S>,
    column_bit: Vector<W, S>,
) {
    let zero = splat::<W, S>(simd, 0);
    let mirrored_row = row ^ W::truncate(W::LAST_INDEX);
    nodes[EMPTY_ROWS] ^= row_bit;
    nodes[EMPTY_COLUMNS] ^= column_bit;
    nodes[ANTI_DIAGONALS] |= column_bit << row;
    nodes[ANTI_DIAGONALS + 1] |= column_bit >> mirrored_row;
    nodes[DIAGONALS] |= column_bit << mirrored_row;
    nodes[DIAGONALS + 1] |= column_bit >> row;
    for (path, plane) in nodes[PATH..].iter_mut().zip(INDEX_PLANES) {
        *path |= (column_bit & W::truncate(plane)).simd_eq(zero).select(zero, row_bit);
    }
}

/// Returns the squares of the empty line `line`, a `LINE` value, that no queen attacks.
#[inline(always)]
pub fn get_unattacked_squares<W: Word, S: Simd, const F: usize>(
    nodes: &Nodes<W, S, F>,
    line: Vector<W, S>,
) -> Vector<W, S> {
    let last_index = W::truncate(W::LAST_INDEX);
    let index = line & last_index;
    let is_row = index.simd_eq(line);
    let get_window = |field: usize, start: Vector<W, S>| {
        nodes[field] >> start | nodes[field + 1] << (start ^ last_index)
    };
    // Down a column the diagonals' indices fall, so their window is reversed.
    let diagonals = get_window(DIAGONALS, is_row.select(index ^ last_index, index));
    let squares = is_row
        .select(nodes[EMPTY_COLUMNS] & !diagonals, nodes[EMPTY_ROWS] & !diagonals.reverse_bits());
    squares & !get_window(ANTI_DIAGONALS, index)
}
