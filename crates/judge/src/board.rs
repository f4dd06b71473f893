//! A board as a program wrote it, which may be invalid.

use queens_core::{Puzzle, Square, squares};
use queens_formats::diagram::Diagram;

/// A larger board is too wide to draw.
const MAX_DRAWN_SIZE: usize = 40;

#[derive(Default)]
pub struct ParsedBoard {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The column of the first queen in each row, or [`Self::NO_QUEEN`].
    pub columns: Vec<u32>,
    /// The queens that share a row with an earlier one, or whose row is off the board.
    pub extra_queens: Vec<Square>,
}

impl ParsedBoard {
    /// The value of -1, which programs also use for a row with no queen.
    pub const NO_QUEEN: u32 = u32::MAX;

    pub fn clear(&mut self) {
        self.columns.clear();
        self.extra_queens.clear();
    }

    /// Appends a row with queens in `columns`.
    #[inline]
    pub fn push_row(&mut self, columns: &[u32]) {
        let row = self.columns.len();
        self.columns.push(columns.first().copied().unwrap_or(Self::NO_QUEEN));
        for &column in columns.iter().skip(1) {
            self.extra_queens.push(Square::new(row, column as usize));
        }
    }

    pub fn remove_first_row(&mut self) {
        self.columns.remove(0);
        self.extra_queens.retain(|queen| queen.row > 0);
        self.extra_queens.iter_mut().for_each(|queen| queen.row -= 1);
    }

    #[inline]
    pub fn prepend_empty_rows(&mut self, row_count: usize) {
        if row_count > 0 {
            self.columns.splice(..0, std::iter::repeat_n(Self::NO_QUEEN, row_count));
            self.extra_queens.iter_mut().for_each(|queen| queen.row += row_count);
        }
    }

    /// Replaces the board by one of `size` with these queens.
    pub fn set_queens(&mut self, size: usize, queens: impl Iterator<Item = Square>) {
        self.clear();
        self.columns.resize(size, Self::NO_QUEEN);
        for queen in queens {
            match self.columns.get_mut(queen.row) {
                Some(column @ &mut Self::NO_QUEEN) => *column = queen.column as u32,
                _ => self.extra_queens.push(queen),
            }
        }
    }

    pub fn transpose(&mut self) {
        let queens =
            Vec::from_iter(self.list_queens().map(|queen| Square::new(queen.column, queen.row)));
        self.set_queens(self.columns.len(), queens.into_iter());
    }

    pub fn list_queens(&self) -> impl Iterator<Item = Square> {
        let first_queens =
            squares(&self.columns).filter(|queen| queen.column != Self::NO_QUEEN as usize);
        first_queens.chain(self.extra_queens.iter().copied())
    }

    /// Draws the board on lines of its own, with the `marked` squares in brackets.
    pub fn draw(&self, puzzle: &Puzzle, marked: &[Square]) -> String {
        if puzzle.size() > MAX_DRAWN_SIZE {
            return String::new();
        }
        let diagram = Diagram {
            // A queen of the puzzle is drawn only if the program's board has it.
            placed: &[],
            marked: marked.to_vec(),
            ..Diagram::new(puzzle, self.list_queens())
        };
        diagram.render_text(false).iter().map(|line| format!("\n   {line}")).collect()
    }
}

/// Describes a solution on one line.
pub fn describe_solution(columns: &[u32]) -> String {
    let shown =
        Vec::from_iter(columns.iter().take(MAX_DRAWN_SIZE).map(|column| (column + 1).to_string()));
    format!(
        "columns {}{} (from 1)",
        shown.join(" "),
        if columns.len() > MAX_DRAWN_SIZE { " …" } else { "" }
    )
}
