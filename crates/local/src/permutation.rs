//! A permutation of columns, and the diagonals that its assigned queens occupy.

use queens_core::{Error, Puzzle, Square};

pub struct Permutation<'a> {
    pub columns: Vec<u32>,
    /// One bit per line: 2n anti-diagonals, then 2n diagonals.
    occupied: Vec<u64>,
    /// The rows whose queens may move, or `None` if all may.
    free_rows: Option<Vec<u32>>,
    puzzle: &'a Puzzle,
}

impl<'a> Permutation<'a> {
    /// The placed queens, assigned, and an unassigned queen on the i-th free column of the i-th free
    /// row.
    pub fn new(puzzle: &'a Puzzle) -> Result<Self, Error> {
        let n = puzzle.size();
        let mut columns = Vec::new();
        let mut occupied = Vec::new();
        columns.try_reserve_exact(n)?;
        occupied.try_reserve_exact(n / 16 + 1)?;
        columns.extend(0..n as u32);
        occupied.resize(n / 16 + 1, 0);
        let mut board = Self { columns, occupied, free_rows: None, puzzle };
        if !puzzle.placed().is_empty() {
            let mut free_rows = Vec::new();
            free_rows.try_reserve_exact(puzzle.free_row_count())?;
            for (row, column) in puzzle.free_rows().zip(puzzle.free_columns()) {
                free_rows.push(row as u32);
                board.columns[row] = column as u32;
            }
            board.free_rows = Some(free_rows);
            for queen in puzzle.placed() {
                board.columns[queen.row] = queen.column as u32;
                board.try_assign(queen.row as u32);
            }
        }
        Ok(board)
    }

    /// The number of queens that may move.
    #[inline]
    pub fn free_row_count(&self) -> usize {
        self.puzzle.free_row_count()
    }

    /// Returns the free row with this `index`, from the top.
    #[inline]
    pub fn get_free_row(&self, index: usize) -> u32 {
        self.free_rows.as_ref().map_or(index as u32, |rows| rows[index])
    }

    /// Returns the bit indices of the two diagonals of the queen in `row`.
    #[inline]
    fn get_diagonal_indices(&self, row: u32) -> [usize; 2] {
        let row = row as usize;
        let column = self.columns[row] as usize;
        [row + column, 3 * self.columns.len() + row - column]
    }

    /// Assigns the unassigned queen of `row` if both of its diagonals are free and its square is
    /// not blocked; returns whether it did.
    #[inline]
    pub fn try_assign(&mut self, row: u32) -> bool {
        let square = Square::new(row as usize, self.columns[row as usize] as usize);
        !self.puzzle.is_blocked(square) && self.try_assign_unblocked(row)
    }

    /// Returns whether the puzzle has no constraints.
    pub fn is_open(&self) -> bool {
        self.puzzle.is_open()
    }

    /// [`Self::try_assign`] for a queen whose square is known not to be blocked.
    #[inline]
    pub fn try_assign_unblocked(&mut self, row: u32) -> bool {
        let [anti_diagonal, diagonal] = self.get_diagonal_indices(row);
        let free = !(self.occupied[anti_diagonal / 64] >> (anti_diagonal % 64)
            | self.occupied[diagonal / 64] >> (diagonal % 64))
            & 1;
        self.occupied[anti_diagonal / 64] |= free << (anti_diagonal % 64);
        self.occupied[diagonal / 64] |= free << (diagonal % 64);
        free == 1
    }

    /// Frees the diagonals of the assigned queen of `row`.
    pub fn unassign(&mut self, row: u32) {
        for diagonal in self.get_diagonal_indices(row) {
            self.occupied[diagonal / 64] &= !(1 << (diagonal % 64));
        }
    }
}
