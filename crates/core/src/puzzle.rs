//! A board size with placed queens and blocked squares.

use std::collections::BTreeMap;
use std::fmt;

use crate::Square;

/// What is to be solved. Its memory follows the constraints, not the size: five words per placed
/// queen, and two per blocked square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    size: usize,
    placed: Vec<Square>,
    blocked: Vec<Square>,
    /// The placed queens' columns, anti-diagonals and diagonals, each sorted.
    occupied_lines: [Vec<usize>; 3],
}

/// Why a set of constraints is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum PuzzleError {
    /// A constraint lies outside the board.
    #[error("{square} is off the {size}x{size} board")]
    OffBoard { square: Square, size: usize },
    /// Two placed queens share a line.
    #[error("the queens placed on {} and {} attack each other", format_both_notations(*.first, *.size), format_both_notations(*.second, *.size))]
    Attack { first: Square, second: Square, size: usize },
    /// A square is both placed and blocked.
    #[error("{} is blocked, yet has a queen placed on it", format_both_notations(*.square, *.size))]
    PlacedOnBlocked { square: Square, size: usize },
}

/// Users write squares in either notation, so errors give both.
fn format_both_notations(square: Square, size: usize) -> String {
    let name = square.name(size);
    let numbers = square.to_string();
    if name == numbers { name } else { format!("{name} ({numbers})") }
}

/// Returns the indices of the square's column, anti-diagonal and diagonal. Wrapping keeps them
/// distinct on any board of up to `usize::MAX / 2` rows.
fn list_lines(Square { row, column }: Square) -> [usize; 3] {
    [column, row.wrapping_add(column), row.wrapping_sub(column)]
}

/// Returns the first of the sorted `placed` queens that an earlier one attacks, as an error.
fn validate_no_attack(placed: &[Square], size: usize) -> Result<(), PuzzleError> {
    let mut queen_by_line = BTreeMap::new();
    for &second in placed {
        for line in [second.row].into_iter().chain(list_lines(second)).enumerate() {
            if let Some(first) = queen_by_line.insert(line, second) {
                return Err(PuzzleError::Attack { first, second, size });
            }
        }
    }
    Ok(())
}

/// Returns the numbers below `size` that are not among the sorted `occupied`.
fn skip_occupied(
    size: usize,
    occupied: impl Iterator<Item = usize>,
) -> impl Iterator<Item = usize> {
    let mut occupied = occupied.peekable();
    (0..size).filter(move |index| occupied.next_if_eq(index).is_none())
}

fn sort_unique(squares: impl IntoIterator<Item = Square>) -> Vec<Square> {
    let mut squares = Vec::from_iter(squares);
    squares.sort_unstable();
    squares.dedup();
    squares
}

impl Puzzle {
    /// The classic problem: `size` queens on an empty board.
    pub fn open(size: usize) -> Self {
        Self { size, placed: Vec::new(), blocked: Vec::new(), occupied_lines: Default::default() }
    }

    /// A board on which every solution has queens on `placed` and none on `blocked`.
    /// A square may be listed twice.
    pub fn new(
        size: usize,
        placed: impl IntoIterator<Item = Square>,
        blocked: impl IntoIterator<Item = Square>,
    ) -> Result<Self, PuzzleError> {
        let placed = sort_unique(placed);
        let blocked = sort_unique(blocked);
        if let Some(&square) = placed.iter().chain(&blocked).find(|s| s.row.max(s.column) >= size) {
            return Err(PuzzleError::OffBoard { square, size });
        }
        if let Some(&square) = placed.iter().find(|square| blocked.binary_search(square).is_ok()) {
            return Err(PuzzleError::PlacedOnBlocked { square, size });
        }
        let occupied_lines = [0, 1, 2].map(|family| {
            let mut lines = Vec::from_iter(placed.iter().map(|&queen| list_lines(queen)[family]));
            lines.sort_unstable();
            lines
        });
        let are_lines_distinct = placed.is_sorted_by(|a, b| a.row < b.row)
            && occupied_lines.iter().all(|lines| lines.is_sorted_by(|a, b| a < b));
        if !are_lines_distinct {
            validate_no_attack(&placed, size)?;
        }
        Ok(Self { size, placed, blocked, occupied_lines })
    }

    /// The number of rows, of columns and of queens.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The placed queens, in row-major order.
    pub fn placed(&self) -> &[Square] {
        &self.placed
    }

    /// The blocked squares, in row-major order.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// The number of rows with no placed queen, which is also the number of such columns.
    pub fn free_row_count(&self) -> usize {
        self.size - self.placed.len()
    }

    /// The rows with no placed queen, in increasing order.
    pub fn free_rows(&self) -> impl Iterator<Item = usize> {
        skip_occupied(self.size, self.placed.iter().map(|queen| queen.row))
    }

    /// The columns with no placed queen, in increasing order.
    pub fn free_columns(&self) -> impl Iterator<Item = usize> {
        skip_occupied(self.size, self.occupied_lines[0].iter().copied())
    }

    /// Whether there are no constraints.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.placed.is_empty() && self.blocked.is_empty()
    }

    /// Whether n is 2 or 3, the sizes with no solution. For strategies that cannot prove it.
    ///
    /// Proof. Queens in neighbouring rows are at least two columns apart. With two columns that is
    /// impossible. With three, the middle row's queen leaves one column at most for both others.
    pub fn has_unsolvable_size(&self) -> bool {
        matches!(self.size, 2 | 3)
    }

    /// Whether `square` is blocked.
    pub fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
    }

    /// Whether `square` is neither blocked nor attacked by a placed queen other than its own.
    ///
    /// This is all that a search needs to know of the constraints: a placed queen excludes the
    /// rest of its row, so a full board on allowed squares includes it.
    #[inline]
    pub fn allows(&self, square: Square) -> bool {
        self.is_open() || (!self.is_blocked(square) && !self.is_attacked(square))
    }

    fn is_attacked(&self, square: Square) -> bool {
        match self.placed.binary_search_by_key(&square.row, |queen| queen.row) {
            Ok(index) => self.placed[index] != square,
            Err(_) => (self.occupied_lines.iter().zip(list_lines(square)))
                .any(|(lines, line)| lines.binary_search(&line).is_ok()),
        }
    }

    /// [`allows`](Self::allows) for every square, indexed by row and then column.
    pub fn allowed_grid(&self) -> Vec<Vec<bool>> {
        let row = |r| (0..self.size).map(|c| self.allows(Square::new(r, c))).collect();
        (0..self.size).map(row).collect()
    }

    /// [`allows`](Self::allows) as one mask per row, with bit `c` for column `c` of the first 64.
    pub fn allowed_masks(&self) -> Vec<u64> {
        let bit = |r, c| u64::from(self.allows(Square::new(r, c))) << c;
        (0..self.size).map(|r| (0..self.size.min(64)).map(|c| bit(r, c)).sum()).collect()
    }
}

/// One line per row: `Q` is placed, `*` blocked and `.` free.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut placed = self.placed.iter().peekable();
        let mut blocked = self.blocked.iter().peekable();
        let mut line = vec![b'\n'; self.size + 1];
        for row in 0..self.size {
            line[..self.size].fill(b'.');
            for (squares, symbol) in [(&mut placed, b'Q'), (&mut blocked, b'*')] {
                while let Some(square) = squares.next_if(|square| square.row == row) {
                    line[square.column] = symbol;
                }
            }
            f.write_str(str::from_utf8(&line).expect("the symbols are ASCII"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attack_error_names_both_queens() {
        let error = Puzzle::new(8, [Square::new(4, 1), Square::new(2, 3)], []).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the queens placed on d6 (r3c4) and b4 (r5c2) attack each other"
        );
    }

    #[test]
    fn out_of_range_and_contradictory_constraints_are_rejected() {
        let square = Square::new(1, 4);
        let size = 4;
        assert_eq!(Puzzle::new(4, [], [square]), Err(PuzzleError::OffBoard { square, size }));
        let both = Puzzle::new(5, [square], [square]);
        assert_eq!(both, Err(PuzzleError::PlacedOnBlocked { square, size: 5 }));
    }

    #[test]
    fn placed_queen_excludes_attacked_squares() {
        let queen = Square::new(0, 1);
        let puzzle = Puzzle::new(4, [queen, queen], [Square::new(3, 3)]).unwrap();
        assert_eq!(puzzle.allowed_masks(), [0b0010, 0b1000, 0b0101, 0b0101]);
        assert_eq!(puzzle.allowed_grid()[2], [true, false, true, false]);
        assert_eq!(Vec::from_iter(puzzle.free_rows()), [1, 2, 3]);
        assert_eq!(Vec::from_iter(puzzle.free_columns()), [0, 2, 3]);
    }

    #[test]
    fn two_queens_are_rejected_exactly_if_they_attack() {
        let squares = Vec::from_iter((0..25).map(|index| Square::new(index / 5, index % 5)));
        for &first in &squares {
            let puzzle = Puzzle::new(5, [first], []).unwrap();
            for &second in &squares {
                let is_compatible = first == second || !first.attacks(second);
                assert_eq!(Puzzle::new(5, [first, second], []).is_ok(), is_compatible);
                assert_eq!(puzzle.allows(second), is_compatible);
            }
        }
    }

    #[test]
    fn display_marks_each_constraint() {
        let blocked = [Square::new(0, 0), Square::new(0, 2), Square::new(2, 2)];
        let puzzle = Puzzle::new(3, [Square::new(0, 1)], blocked).unwrap();
        assert_eq!(puzzle.to_string(), "*Q*\n...\n..*\n");
        assert_eq!(Puzzle::open(0).to_string(), "");
    }
}
