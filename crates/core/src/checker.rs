//! Validation of one board. It shares no code with a search, so one bug cannot affect both.

use crate::{Puzzle, Square, squares};

/// The largest board whose 64-bit masks leave a bit for the columns that are off the board.
const MAX_MASK_SIZE: usize = 63;

/// Why a board does not solve a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    /// The board has too few or too many rows.
    #[error("it has {found} queens, not {expected}")]
    Length {
        /// The puzzle's size.
        expected: usize,
        /// The board's length.
        found: usize,
    },
    /// A column index is out of range.
    #[error("{0} is off the board")]
    OffBoard(Square),
    /// Two queens share a column or a diagonal.
    #[error("the queens on {0} and {1} attack each other")]
    Attack(Square, Square),
    /// A queen stands on a blocked square.
    #[error("{0} is blocked")]
    Blocked(Square),
    /// A placed queen is absent.
    #[error("the queen placed on {0} is missing")]
    MissingPlaced(Square),
}

/// Checks that `columns` solves `puzzle`, in O(n) time and five bits per row.
#[inline]
pub fn check(puzzle: &Puzzle, columns: &[u32]) -> Result<(), Violation> {
    if columns.len() != puzzle.size() {
        return Err(Violation::Length { expected: puzzle.size(), found: columns.len() });
    }
    if !is_small_solution(columns) {
        check_lines(columns)?;
    }
    if puzzle.is_open() { Ok(()) } else { check_constraints(puzzle, columns) }
}

/// Returns whether `columns` solves an open board of at most [`MAX_MASK_SIZE`]. It allocates nothing
/// and has no branch for each queen, so it is several times as fast as [`check_lines`].
#[inline]
fn is_small_solution(columns: &[u32]) -> bool {
    if columns.len() > MAX_MASK_SIZE {
        return false;
    }
    // Each mask has the attacked squares of the current row, with column 0 in bit 0.
    let mut vertical = 0u64;
    let mut anti_diagonal = 0;
    let mut diagonal = 0;
    let mut conflicts = 0;
    for &column in columns {
        let bit = 1 << column.min(63);
        conflicts |= bit & (vertical | anti_diagonal | diagonal);
        vertical |= bit;
        anti_diagonal = (anti_diagonal | bit) >> 1;
        diagonal = (diagonal | bit) << 1;
    }
    conflicts == 0 && vertical >> columns.len() == 0
}

/// Returns the first queen that is off the board or attacked, as an error.
fn check_lines(columns: &[u32]) -> Result<(), Violation> {
    let n = columns.len();
    // One bit per line: n columns, then 2n anti-diagonals, then 2n diagonals.
    let mut occupied_lines = vec![0u64; (5 * n).div_ceil(64)];
    for queen in squares(columns) {
        let Square { row, column } = queen;
        if column >= n {
            return Err(Violation::OffBoard(queen));
        }
        for line in [column, n + row + column, 4 * n + row - column] {
            let word = &mut occupied_lines[line / 64];
            let bit = 1 << (line % 64);
            if *word & bit != 0 {
                let attacker = squares(columns).find(|other| other.attacks(queen));
                return Err(Violation::Attack(attacker.expect("a queen occupies the line"), queen));
            }
            *word |= bit;
        }
    }
    Ok(())
}

fn check_constraints(puzzle: &Puzzle, columns: &[u32]) -> Result<(), Violation> {
    let has_queen = |square: &&Square| columns[square.row] as usize == square.column;
    if let Some(&square) = puzzle.blocked().iter().find(has_queen) {
        return Err(Violation::Blocked(square));
    }
    match puzzle.placed().iter().find(|square| !has_queen(square)) {
        Some(&square) => Err(Violation::MissingPlaced(square)),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::published;

    #[test]
    fn accepted_board_count_matches_published_count() {
        for n in 1..=6 {
            let boards = (0..n).map(|_| 0..n as u32).multi_cartesian_product();
            let valid = boards.filter(|board| check(&Puzzle::open(n), board).is_ok());
            assert_eq!(Some(valid.count() as u128), published::solution_count(n));
        }
    }

    #[test]
    fn each_violation_is_reported() {
        let open = Puzzle::open(4);
        let square = Square::new(0, 1);
        assert_eq!(check(&open, &[1]), Err(Violation::Length { expected: 4, found: 1 }));
        assert_eq!(check(&open, &[1, 4, 0, 2]), Err(Violation::OffBoard(Square::new(1, 4))));
        assert_eq!(check(&open, &[1, 3, 1, 2]), Err(Violation::Attack(square, Square::new(2, 1))));
        let blocked = Puzzle::new(4, [], [square]).unwrap();
        assert_eq!(check(&blocked, &[1, 3, 0, 2]), Err(Violation::Blocked(square)));
        let placed = Puzzle::new(4, [square], []).unwrap();
        assert_eq!(check(&placed, &[2, 0, 3, 1]), Err(Violation::MissingPlaced(square)));
    }

    #[test]
    fn masks_and_lines_agree_on_either_side_of_the_mask_limit() {
        // The even columns and then the odd ones are a solution unless n mod 6 is 2 or 3.
        for n in [4, 31, 32, 60, 61, 62, 63, 64, 65] {
            let board = (1..n).step_by(2).chain((0..n).step_by(2)).collect_vec();
            let puzzle = Puzzle::open(n as usize);
            assert_eq!(check(&puzzle, &board).is_ok(), !matches!(n % 6, 2 | 3), "n = {n}");
            for (row, column) in (0..n as usize).cartesian_product((0..n + 2).chain([u32::MAX])) {
                let mut changed = board.clone();
                changed[row] = column;
                assert_eq!(check(&puzzle, &changed), check_lines(&changed), "{changed:?}");
            }
        }
    }
}
