//! Classifying boards as valid, invalid or repeated, while keeping only the valid ones' keys.

use foldhash::HashSet;
use queens_core::{Puzzle, Solution, Square, Violation, check};

use crate::board::{ParsedBoard, describe_solution};

/// 20! is under 2⁶⁴, so up to this size a solution's key is its rank among the permutations.
const MAX_RANKED_SIZE: usize = 20;

/// The boards of one kind: their number, and the first of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrences {
    pub count: u64,
    pub first_line: usize,
    pub last_line: usize,
    pub example: String,
}

impl Occurrences {
    fn add(&mut self, line: usize, describe: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first_line = line;
            self.example = format!("line {line}: {}", describe());
        }
        self.last_line = line;
        self.count += 1;
    }
}

/// Validates the boards of one output against a puzzle.
pub struct SolutionValidator<'a> {
    puzzle: &'a Puzzle,
    /// The valid boards, if repeats are to be detected.
    solutions: Option<SolutionSet>,
    /// Repeats included.
    pub(crate) valid_count: u64,
    pub(crate) last_valid_line: usize,
    pub(crate) repeated: Occurrences,
    /// Boards with n or more queens that are not solutions.
    pub(crate) invalid: Occurrences,
    /// Boards with some queens, but fewer than n.
    pub(crate) partial: Occurrences,
    /// Boards with no queens.
    pub(crate) empty: Occurrences,
    /// Boards whose text ends early.
    pub(crate) incomplete: Occurrences,
    pub(crate) evidence: LayoutEvidence,
}

/// What inference weighs if a layout gives no solution.
#[derive(Default)]
pub(crate) struct LayoutEvidence {
    /// The symbols and numbers parsed.
    pub cell_count: usize,
    /// Invalid boards with one queen in each row and column.
    pub permutation_count: u64,
    /// Invalid boards with a queen off the board.
    pub off_board_count: u64,
    /// Lists of zeros and a single 1, which are also rows of a grid.
    pub binary_row_count: u64,
    /// The rows of a grid that the text ends in, if each has one queen in a column of its own.
    pub final_row_count: usize,
}

impl<'a> SolutionValidator<'a> {
    /// Creates a validator that has seen no board.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self::with_deduplication(puzzle, true)
    }

    pub(crate) fn with_deduplication(puzzle: &'a Puzzle, detects_repeats: bool) -> Self {
        Self {
            puzzle,
            solutions: detects_repeats.then(SolutionSet::default),
            valid_count: 0,
            last_valid_line: 0,
            repeated: Occurrences::default(),
            invalid: Occurrences::default(),
            partial: Occurrences::default(),
            empty: Occurrences::default(),
            incomplete: Occurrences::default(),
            evidence: LayoutEvidence::default(),
        }
    }

    /// Adds a list of columns from a solver. Returns whether it is a solution.
    pub fn add_solution(&mut self, columns: &[u32]) -> bool {
        self.add_if_valid(0, columns).is_ok()
    }

    /// Returns the number of different solutions among the boards.
    pub fn count_distinct(&self) -> u64 {
        self.valid_count - self.repeated.count
    }

    /// Returns the number of boards that have a queen.
    #[inline]
    pub(crate) fn count_boards(&self) -> u64 {
        self.valid_count + self.invalid.count + self.partial.count
    }

    pub(crate) fn contains(&self, columns: &[u32]) -> bool {
        self.solutions.as_ref().is_some_and(|solutions| solutions.contains(columns))
    }

    pub(crate) fn add_incomplete_board(&mut self, line: usize) {
        self.incomplete.add(line, String::new);
    }

    #[inline]
    pub(crate) fn add_board(&mut self, board: &ParsedBoard) {
        let size = self.puzzle.size();
        let result = match board.extra_queens.first() {
            None => self.add_if_valid(board.line, &board.columns),
            Some(&queen) if queen.row >= size => Err(Violation::OffBoard(queen)),
            Some(&queen) => Err(Violation::Attack(
                Square::new(queen.row, board.columns[queen.row] as usize),
                queen,
            )),
        };
        if let Err(violation) = result {
            self.add_violation(board, violation);
        }
    }

    #[inline]
    fn add_if_valid(&mut self, line: usize, columns: &[u32]) -> Result<(), Violation> {
        check(self.puzzle, columns)?;
        let is_new = self.solutions.as_mut().is_none_or(|solutions| solutions.insert(columns));
        // The 1x1 board is written as a 0 or a 1, so a second one may well be the total.
        if is_new || columns.len() > 1 {
            self.valid_count += 1;
            self.last_valid_line = line;
            if !is_new {
                self.repeated.add(line, || describe_solution(columns));
            }
        }
        Ok(())
    }

    fn add_violation(&mut self, board: &ParsedBoard, violation: Violation) {
        let puzzle = self.puzzle;
        let size = puzzle.size();
        let queen_count = board.list_queens().count();
        if queen_count == 0 {
            return self.empty.add(board.line, String::new);
        }
        if queen_count < size {
            let row = board
                .columns
                .iter()
                .position(|&column| column == ParsedBoard::NO_QUEEN)
                .unwrap_or(0);
            return self.partial.add(board.line, || {
                format!("row {} has no queen{}", row + 1, board.draw(puzzle, &[]))
            });
        }
        if board.list_queens().any(|queen| queen.row.max(queen.column) >= size) {
            self.evidence.off_board_count += 1;
        } else if board.extra_queens.is_empty() {
            let mut is_used = vec![false; size];
            let is_permutation = board
                .columns
                .iter()
                .all(|&column| !std::mem::replace(&mut is_used[column as usize], true));
            // `1 2 3 4` is more likely a ruler, or a table of sizes.
            self.evidence.permutation_count +=
                u64::from(is_permutation && !board.columns.is_sorted());
        }
        self.invalid.add(board.line, || {
            let (cause, marked) = match violation {
                Violation::OffBoard(queen) if queen.row < size => {
                    (format!("the queen of row {} is off the board", queen.row + 1), vec![])
                }
                Violation::OffBoard(_) | Violation::Length { .. } => {
                    ("a queen is off the board".into(), vec![])
                }
                Violation::Attack(first, second) => (violation.to_string(), vec![first, second]),
                Violation::Blocked(square) | Violation::MissingPlaced(square) => {
                    (violation.to_string(), vec![square])
                }
            };
            cause + &board.draw(puzzle, &marked)
        });
    }
}

/// A set of solutions of one size.
#[derive(Default)]
struct SolutionSet {
    /// Ranks that came in ascending order, as most programs list them. These need no hashing.
    ascending_ranks: Vec<u64>,
    other_ranks: HashSet<u64>,
    large_solutions: HashSet<Solution>,
}

impl SolutionSet {
    /// Returns whether `columns` is new.
    #[inline]
    fn insert(&mut self, columns: &[u32]) -> bool {
        if columns.len() > MAX_RANKED_SIZE {
            return self.large_solutions.insert(columns.to_vec());
        }
        let rank = compute_rank(columns);
        if self.other_ranks.is_empty()
            && self.ascending_ranks.last().is_none_or(|&last| last < rank)
        {
            self.ascending_ranks.push(rank);
            return true;
        }
        self.ascending_ranks.binary_search(&rank).is_err() && self.other_ranks.insert(rank)
    }

    fn contains(&self, columns: &[u32]) -> bool {
        if columns.len() > MAX_RANKED_SIZE {
            return self.large_solutions.contains(columns);
        }
        let rank = compute_rank(columns);
        self.ascending_ranks.binary_search(&rank).is_ok() || self.other_ranks.contains(&rank)
    }
}

/// Returns a key that orders permutations lexicographically: their hexadecimal digits if those fit,
/// and else their index in that order.
#[inline]
fn compute_rank(columns: &[u32]) -> u64 {
    if columns.len() <= 16 {
        return columns.iter().fold(0, |rank, &column| rank << 4 | u64::from(column));
    }
    let mut rank = 0;
    let mut unused = u32::MAX;
    for (radix, column) in (1..columns.len() as u64 + 1).rev().zip(columns) {
        rank = rank * radix + u64::from((unused & ((1 << column) - 1)).count_ones());
        unused ^= 1 << column;
    }
    rank
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_finds_repeats_in_any_order_at_each_key_limit() {
        for size in [16, 17, MAX_RANKED_SIZE, MAX_RANKED_SIZE + 1] {
            let ascending = Vec::from_iter(0..size as u32);
            let mut boards = Vec::from_iter((1..size).map(|index| {
                let mut board = ascending.clone();
                board.swap(index - 1, index);
                board
            }));
            boards.insert(1, ascending.iter().copied().rev().collect());
            let mut set = SolutionSet::default();
            assert!(boards.iter().all(|board| set.insert(board)), "n = {size}");
            assert!(
                boards.iter().all(|board| set.contains(board) && !set.insert(board)),
                "n = {size}"
            );
            assert!(!set.contains(&ascending), "n = {size}");
        }
    }
}
