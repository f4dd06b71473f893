//! The box around a puzzle's free lines.

use std::cmp::Reverse;

use queens_core::{Puzzle, Square};

use crate::Subboard;

/// Returns the longer side of the box around the rows and columns that have no placed queen.
pub fn measure_span(puzzle: &Puzzle) -> usize {
    fn measure(mut lines: impl Iterator<Item = usize>) -> usize {
        lines.next().map_or(0, |first| lines.last().unwrap_or(first) - first + 1)
    }
    if puzzle.placed().is_empty() {
        return puzzle.size();
    }
    measure(puzzle.free_rows()).max(measure(puzzle.free_columns()))
}

/// A puzzle translated so that its first free row and first free column are both 0. A translation
/// preserves attacks, so the solutions correspond one to one.
#[derive(Clone, Debug)]
pub struct Crop {
    /// The puzzle's square at the box's top left.
    pub origin: Square,
    /// The longer side of the box.
    pub span: usize,
    /// Bit r is set if row r needs a queen.
    pub rows: u64,
    /// Bit c is set if column c needs a queen.
    pub columns: u64,
    /// For each row, its allowed columns.
    pub allowed_by_row: [u64; Self::MAX_SPAN],
    /// For each column, its allowed rows.
    pub allowed_by_column: [u64; Self::MAX_SPAN],
}

impl Crop {
    /// The widest box.
    pub const MAX_SPAN: usize = 64;

    /// Returns the box around `subboard`, unless it is wider than [`Self::MAX_SPAN`].
    pub fn new(subboard: &Subboard) -> Option<Self> {
        let [top, left] =
            [subboard.rows(), subboard.columns()].map(|lines| lines.first().map_or(0, |&it| it));
        let height = subboard.rows().last().map_or(0, |last| last - top + 1);
        let width = subboard.columns().last().map_or(0, |last| last - left + 1);
        let span = height.max(width);
        if span > Self::MAX_SPAN {
            return None;
        }
        let mut crop = Self {
            origin: Square::new(top, left),
            span,
            rows: subboard.rows().iter().map(|row| 1 << (row - top)).sum(),
            columns: subboard.columns().iter().map(|column| 1 << (column - left)).sum(),
            allowed_by_row: [0; _],
            allowed_by_column: [0; _],
        };
        for (row_index, row) in subboard.rows().iter().map(|row| row - top).enumerate() {
            for column_index in subboard.list_allowed(row_index) {
                let column = subboard.columns()[column_index] - left;
                crop.allowed_by_row[row] |= 1 << column;
                crop.allowed_by_column[column] |= 1 << row;
            }
        }
        Some(crop)
    }

    /// Returns the anti-diagonals and the diagonals that have an allowed square. Those of square
    /// (r, c) are bits r + c and c − r + 63.
    pub fn list_allowed_diagonals(&self) -> [u128; 2] {
        (0..).zip(self.allowed_by_row).fold(
            [0; 2],
            |[anti_diagonals, diagonals], (row, allowed)| {
                let allowed = u128::from(allowed);
                [anti_diagonals | allowed << row, diagonals | allowed << (Self::MAX_SPAN - 1 - row)]
            },
        )
    }

    /// Whether each square that is not allowed lies on a row, column or diagonal with no allowed
    /// square. That holds if the puzzle has only placed queens and excluded diagonals.
    pub fn is_line_defined(&self) -> bool {
        let [anti_diagonals, diagonals] = self.list_allowed_diagonals();
        (0..self.span).filter(|row| self.rows >> row & 1 != 0).all(|row| {
            let columns = anti_diagonals >> row & diagonals >> (Self::MAX_SPAN - 1 - row);
            self.allowed_by_row[row] == self.columns & columns as u64
        })
    }

    /// Returns the rank of each row and of each column, which is below [`Self::span`]. Among lines
    /// with equally many squares, a search should branch on the least rank: the line whose queen
    /// removes the most squares.
    ///
    /// If [`Self::is_line_defined`], a rank is twice the distance from the centre, where diagonals
    /// are longest. Otherwise lines are ordered by the mean number of allowed squares on the
    /// diagonals of their own.
    pub fn rank_lines(&self) -> [[u8; Self::MAX_SPAN]; 2] {
        if self.is_line_defined() {
            return [self.rows, self.columns].map(|lines| {
                let last = lines.checked_ilog2().unwrap_or(0) as usize;
                std::array::from_fn(|line| (2 * line.min(last)).abs_diff(last) as u8)
            });
        }
        [&self.allowed_by_row, &self.allowed_by_column]
            .map(|allowed| rank_by_attacks(&allowed[..self.span]))
    }
}

/// Ranks lines by the mean number of allowed squares on the diagonals of their `allowed` squares,
/// greatest first.
fn rank_by_attacks(allowed: &[u64]) -> [u8; Crop::MAX_SPAN] {
    let list_diagonals = |line: usize| {
        let squares = list_bits(allowed[line]).map(|square| square as usize);
        squares.flat_map(move |square| [square + line, square + 3 * Crop::MAX_SPAN - line])
    };
    let mut lengths = [0; 4 * Crop::MAX_SPAN];
    (0..allowed.len()).flat_map(list_diagonals).for_each(|diagonal| lengths[diagonal] += 1);
    let mut order = Vec::from_iter(0..allowed.len());
    order.sort_by_cached_key(|&line| {
        let total: u32 = list_diagonals(line).map(|diagonal| lengths[diagonal]).sum();
        Reverse((total << 8).checked_div(allowed[line].count_ones()))
    });
    let mut ranks = [0; _];
    (0..).zip(order).for_each(|(rank, line)| ranks[line] = rank);
    ranks
}

/// Iterates over the indices of the set bits of `bits`.
pub(crate) fn list_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = bits.trailing_zeros();
        bits &= bits.checked_sub(1)?;
        Some(index)
    })
}
