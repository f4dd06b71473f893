//! The check of a proof that a puzzle has no solution.

use std::collections::HashMap;

use crate::Subboard;

/// The lines through a square besides its row: its column, anti-diagonal and diagonal.
pub type SquareLines = [u32; 3];

/// A subboard's allowed squares, with its lines numbered: the k columns first, and then every
/// diagonal that has an allowed square.
pub struct Incidence {
    pub squares_by_row: Vec<Vec<SquareLines>>,
    pub line_count: usize,
}

impl Incidence {
    pub fn new(subboard: &Subboard) -> Self {
        let mut diagonal_numbers = HashMap::new();
        let mut list_squares = |row_index| {
            let row = subboard.rows()[row_index];
            Vec::from_iter(subboard.list_allowed(row_index).map(|column_index| {
                let column = subboard.columns()[column_index];
                let keys = [(true, row + column), (false, row.wrapping_sub(column))];
                let [anti_diagonal, diagonal] = keys.map(|key| {
                    let next_number = (subboard.size() + diagonal_numbers.len()) as u32;
                    *diagonal_numbers.entry(key).or_insert(next_number)
                });
                [column_index as u32, anti_diagonal, diagonal]
            }))
        };
        let squares_by_row = Vec::from_iter((0..subboard.size()).map(&mut list_squares));
        Self { squares_by_row, line_count: subboard.size() + diagonal_numbers.len() }
    }

    /// Returns whether `weights`, one for each line, prove that there is no solution.
    ///
    /// Proof. Let a square weigh the sum of its three lines. A solution has one queen in each row,
    /// so it weighs at least the sum of each row's lightest square. It uses each column once and
    /// each diagonal at most once, so if no diagonal's weight is negative, it weighs at most the sum
    /// of all weights. If the first sum exceeds the second, or a row has no square, none exists.
    pub fn is_refuted_by(&self, weights: &[i32]) -> bool {
        let weigh_square = |lines: &SquareLines| -> i64 {
            lines.iter().map(|&line| i64::from(weights[line as usize])).sum()
        };
        let lower_bound: Option<i64> =
            self.squares_by_row.iter().map(|squares| squares.iter().map(weigh_square).min()).sum();
        let upper_bound: i64 = weights.iter().copied().map(i64::from).sum();
        weights[self.squares_by_row.len()..].iter().all(|&weight| weight >= 0)
            && lower_bound.is_none_or(|lower_bound| lower_bound > upper_bound)
    }
}

#[cfg(test)]
mod tests {
    use queens_core::Puzzle;

    use super::*;

    #[test]
    fn no_weights_refute_a_solvable_puzzle() {
        let incidence = Incidence::new(&Subboard::from_free_lines(&Puzzle::open(4)));
        let mut rng = fastrand::Rng::with_seed(1);
        for min_weight in [-3, 0].into_iter().cycle().take(20_000) {
            let weights = Vec::from_iter((0..incidence.line_count).map(|_| rng.i32(min_weight..3)));
            assert!(!incidence.is_refuted_by(&weights), "{weights:?}");
        }
    }
}
