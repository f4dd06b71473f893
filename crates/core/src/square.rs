//! Squares, and solutions as lists of columns.

use std::fmt;

/// The 0-based column of each row's queen, top row first.
pub type Solution = Vec<u32>;

/// A square, 0-based with row 0 on top. It prints 1-based, as `r2c7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub column: usize,
}

impl Square {
    /// The square in this row and column.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Whether the two squares share a row, a column or a diagonal.
    #[inline]
    pub fn attacks(self, other: Self) -> bool {
        let row_distance = self.row.abs_diff(other.row);
        let column_distance = self.column.abs_diff(other.column);
        row_distance == 0 || column_distance == 0 || row_distance == column_distance
    }

    /// Its chess name on a board of `size`, with `a1` bottom left; `r2c7` where it has none.
    pub fn name(self, size: usize) -> String {
        if size <= 26 && self.row < size && self.column < size {
            format!("{}{}", char::from(b'a' + self.column as u8), size - self.row)
        } else {
            self.to_string()
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// The squares of a list of columns, top row first.
#[inline]
pub fn squares(columns: &[u32]) -> impl Iterator<Item = Square> + Clone {
    columns.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize))
}
