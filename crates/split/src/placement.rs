//! Enumerating the placements of one colour's queens in one block.

use crate::BlockRow;
use crate::geometry::iter_set_bits;

/// Queens of one colour, reduced to the masks that constrain further queens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// The occupied anti-diagonals.
    pub anti_diagonals: u32,
    /// The occupied diagonals.
    pub diagonals: u32,
    /// The available columns of the current block.
    pub unused_columns: u32,
}

impl Placement {
    /// The placement with no queens, in a block with these `columns`.
    pub fn empty(columns: u32) -> Self {
        Self::default().with_columns(columns)
    }

    /// Returns the same queens, for continuing in their colour's other block, which has `columns`.
    pub fn with_columns(self, columns: u32) -> Self {
        Self { unused_columns: columns, ..self }
    }

    /// Calls `visit` for every way to add one queen in each of `rows`.
    #[inline]
    pub fn extend(self, rows: &[BlockRow], mut visit: impl FnMut(Self)) {
        self.extend_with_sum(rows, 0, &|_, _| 0, &mut |placement, _| visit(placement));
    }

    /// Like [`extend`](Self::extend), and adds `get_term(row, column)` to `sum` for each new queen.
    pub(crate) fn extend_with_sum(
        self,
        rows: &[BlockRow],
        sum: u64,
        get_term: &impl Fn(BlockRow, usize) -> u64,
        visit: &mut impl FnMut(Self, u64),
    ) {
        match *rows {
            [] => visit(self, sum),
            [row, last_row] => {
                for (child, column) in self.iter_children(row) {
                    let sum = sum + get_term(row, column);
                    for (leaf, column) in child.iter_children(last_row) {
                        visit(leaf, sum + get_term(last_row, column));
                    }
                }
            }
            [row, ref later_rows @ ..] => {
                for (child, column) in self.iter_children(row) {
                    child.extend_with_sum(later_rows, sum + get_term(row, column), get_term, visit);
                }
            }
        }
    }

    /// Iterates over the placements with one more queen in `row`, each with that queen's column.
    #[inline]
    fn iter_children(self, row: BlockRow) -> impl Iterator<Item = (Self, usize)> {
        let free_columns = self.unused_columns
            & row.allowed_columns
            & !(self.anti_diagonals >> row.anti_diagonal_offset
                | self.diagonals >> row.diagonal_offset);
        iter_set_bits(free_columns).map(move |column| {
            let bit = 1 << column;
            let child = Self {
                anti_diagonals: self.anti_diagonals | bit << row.anti_diagonal_offset,
                diagonals: self.diagonals | bit << row.diagonal_offset,
                unused_columns: self.unused_columns ^ bit,
            };
            (child, column as usize)
        })
    }
}
