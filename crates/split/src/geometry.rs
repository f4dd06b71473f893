//! The board as four blocks, by the parity of row and column.
//!
//! A set of even rows is a mask whose bit `i` is row `2i`; in a set of odd rows it is row `2i + 1`.
//! Sets of columns use the same encoding.

use queens_core::{Error, Info, Puzzle};

/// The maximum board size: 15 lines of one parity fit 16 bits, and 30 diagonals of one colour fit a
/// 32-bit lane.
pub const MAX_SIZE: usize = 30;

/// Even or odd lines, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    /// Lines 0, 2, 4…
    Even,
    /// Lines 1, 3, 5…
    Odd,
}

/// One row of a block. Its square `j` is on anti-diagonal `j + anti_diagonal_offset` and diagonal
/// `j + diagonal_offset` of its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockRow {
    /// The row's bit index in a set of rows.
    pub index: u32,
    /// The anti-diagonal index of the row's first square.
    pub anti_diagonal_offset: u32,
    /// The diagonal index of the row's first square.
    pub diagonal_offset: u32,
    /// The block's columns in which the puzzle allows this row's queen.
    pub allowed_columns: u32,
}

/// The lines, blocks and allowed squares of a board whose size is at most [`MAX_SIZE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    size: u32,
    is_open: bool,
    /// 0 for the rows past `size`.
    allowed_masks: [u32; MAX_SIZE],
}

impl Geometry {
    /// Returns the open board, or `None` if `size` exceeds [`MAX_SIZE`].
    pub fn new(size: usize) -> Option<Self> {
        Self::from_allowed_masks([(1 << size.min(MAX_SIZE)) - 1; MAX_SIZE].get(..size)?)
    }

    /// Returns the board that allows column `c` of row `r` if `masks[r]` has bit `c`, or `None` if
    /// there are more than [`MAX_SIZE`] rows or a bit is off the board.
    pub fn from_allowed_masks(masks: &[u32]) -> Option<Self> {
        let mut allowed_masks = [0; MAX_SIZE];
        allowed_masks.get_mut(..masks.len())?.copy_from_slice(masks);
        let size = masks.len() as u32;
        let full_row = (1 << size) - 1;
        let is_open = masks.iter().all(|&mask| mask == full_row);
        masks.iter().all(|&mask| mask <= full_row).then_some(Self { size, is_open, allowed_masks })
    }

    /// Returns an error if `puzzle` exceeds [`MAX_SIZE`] or another limit in `info`.
    pub fn from_puzzle(info: Info, puzzle: &Puzzle) -> Result<Self, Error> {
        Info { max_size: MAX_SIZE, ..info }.admit(puzzle)?;
        let masks = Vec::from_iter(puzzle.allowed_masks().into_iter().map(|mask| mask as u32));
        Ok(Self::from_allowed_masks(&masks).expect("the size is at most MAX_SIZE"))
    }

    /// Whether every square is allowed.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The allowed squares of each row, with bit `c` for column `c`.
    pub fn allowed_masks(&self) -> &[u32] {
        &self.allowed_masks[..self.size as usize]
    }

    /// The board size, n.
    pub fn size(self) -> u32 {
        self.size
    }

    /// The number of rows, or of columns, that have `parity`.
    pub fn line_count(self, parity: Parity) -> u32 {
        (self.size + 1 - parity as u32) / 2
    }

    /// The set of all rows, or of all columns, that have `parity`.
    pub fn full_mask(self, parity: Parity) -> u32 {
        (1 << self.line_count(parity)) - 1
    }

    /// Returns the rows of `row_mask` in the block with these parities, centre first: central rows
    /// are the most attacked, so a search that starts with them has a low branching factor. For the
    /// same reason, rows with at most one allowed square precede all others.
    pub fn list_rows(
        self,
        row_mask: u32,
        row_parity: Parity,
        column_parity: Parity,
    ) -> Vec<BlockRow> {
        let get_board_row = |index: u32| 2 * index + row_parity as u32;
        // Within a colour, row + column and column − row have fixed parity, so halving is injective.
        let column = column_parity as u32;
        let to_block_row = |row: u32| BlockRow {
            index: row / 2,
            anti_diagonal_offset: (row + column) / 2,
            diagonal_offset: (column + self.size / 2 * 2 - row) / 2,
            allowed_columns: extract_lines(self.allowed_masks[row as usize], column_parity),
        };
        let mut rows = Vec::with_capacity(row_mask.count_ones() as usize);
        rows.extend(iter_set_bits(row_mask).map(get_board_row).map(to_block_row));
        rows.sort_by_key(|row| {
            let centre_distance = (2 * get_board_row(row.index) + 1).abs_diff(self.size);
            (row.allowed_columns.count_ones() > 1, centre_distance)
        });
        rows
    }
}

/// Returns the set of the lines of `parity` in `board_mask`, whose bit `i` is line `i` of the board.
pub(crate) fn extract_lines(board_mask: u32, parity: Parity) -> u32 {
    // Each round halves the gaps between the groups of kept bits.
    let mut mask = board_mask >> parity as u32 & 0x5555_5555;
    mask = (mask | mask >> 1) & 0x3333_3333;
    mask = (mask | mask >> 2) & 0x0f0f_0f0f;
    mask = (mask | mask >> 4) & 0x00ff_00ff;
    (mask | mask >> 8) & 0xffff
}

/// Iterates over the indices of the set bits of `mask`, in ascending order.
#[inline]
pub(crate) fn iter_set_bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest_index = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lowest_index)
    })
}
