//! Some rows and columns of a puzzle, and the allowed squares where they cross.

use queens_core::{Error, Info, Puzzle, Solution};

/// Like [`Info::admit`], but applies `info.max_size` to the rows with no placed queen.
pub fn admit_free_rows(info: Info, puzzle: &Puzzle) -> Result<(), Error> {
    let Info { name: solver, max_size: limit, .. } = info;
    let value = puzzle.free_row_count();
    if puzzle.placed().is_empty() {
        info.admit(puzzle)
    } else if value > limit {
        Err(Error::TooManyFreeLines { solver, quantity: "a free row count", value, limit })
    } else {
        Ok(())
    }
}

/// k rows and k columns, each of which needs one queen. Methods take indices into
/// [`rows`](Self::rows) and [`columns`](Self::columns).
///
/// It takes k² bytes, and O(k²) time beyond reading the puzzle, so callers limit k first.
pub struct Subboard {
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// Row-major.
    allowed: Vec<bool>,
}

impl Subboard {
    /// The lines with no placed queen.
    pub fn from_free_lines(puzzle: &Puzzle) -> Self {
        let n = puzzle.size();
        let rows = Vec::from_iter(puzzle.free_rows());
        let columns = Vec::from_iter(puzzle.free_columns());
        // 2n anti-diagonals, then 2n diagonals.
        let mut is_occupied = vec![false; 4 * n];
        let list_diagonals = |row: usize, column: usize| [row + column, 3 * n + row - column];
        for queen in puzzle.placed() {
            for diagonal in list_diagonals(queen.row, queen.column) {
                is_occupied[diagonal] = true;
            }
        }
        let mut allowed = Vec::with_capacity(rows.len() * columns.len());
        for &row in &rows {
            allowed.extend(columns.iter().map(|&column| {
                let [anti_diagonal, diagonal] = list_diagonals(row, column);
                !(is_occupied[anti_diagonal] | is_occupied[diagonal])
            }));
        }
        for square in puzzle.blocked() {
            if let Ok(row_index) = rows.binary_search(&square.row)
                && let Ok(column_index) = columns.binary_search(&square.column)
            {
                allowed[row_index * rows.len() + column_index] = false;
            }
        }
        Self { rows, columns, allowed }
    }

    /// Every line. A placed queen's square is the only allowed one in its row and its column.
    pub fn from_all_lines(puzzle: &Puzzle) -> Self {
        let lines = Vec::from_iter(0..puzzle.size());
        Self { rows: lines.clone(), columns: lines, allowed: puzzle.allowed_grid().concat() }
    }

    /// The number of rows, which is also the number of columns.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The puzzle's row for each row index, in increasing order.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The puzzle's column for each column index, in increasing order.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// Returns, for each column index, whether its square in the row is allowed.
    pub fn get_row(&self, row_index: usize) -> &[bool] {
        &self.allowed[row_index * self.size()..][..self.size()]
    }

    /// Returns the column indices of the row's allowed squares.
    pub fn list_allowed(&self, row_index: usize) -> impl Iterator<Item = usize> {
        (0..).zip(self.get_row(row_index)).filter_map(|(index, &allowed)| allowed.then_some(index))
    }

    /// Returns a board with the placed queens of `puzzle`, and column 0 in its other rows.
    pub fn create_partial_solution(puzzle: &Puzzle) -> Solution {
        let mut columns = vec![0; puzzle.size()];
        puzzle.placed().iter().for_each(|queen| columns[queen.row] = queen.column as u32);
        columns
    }
}
