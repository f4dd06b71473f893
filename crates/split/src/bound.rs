//! The pruning bound: a proved limit on the number of queens of one colour.

use crate::Geometry;
use crate::Parity::{self, Even, Odd};

/// Returns `false` only if no solution has exactly `dark_count` queens on dark squares.
pub fn allows_dark_count(geometry: Geometry, dark_count: u32) -> bool {
    dark_count <= geometry.size()
        && allows_colour_count(geometry, dark_count, Even)
        && allows_colour_count(geometry, geometry.size() - dark_count, Odd)
}

/// Returns `false` only if `queen_count` queens cannot all be on squares where r + c has the parity
/// `colour`.
///
/// Proof. Measure from the centre: x = 2c − (n − 1) and y = 2r − (n − 1). Every square has
/// (x + y)² + (x − y)² = 2(x² + y²); sum that over the queens. They occupy distinct anti-diagonals
/// and distinct diagonals of their colour, so the left side is at least its value for the most
/// central such diagonals. They occupy distinct rows and columns, so the right side is at most its
/// value for the outermost lines. If the lower bound exceeds the upper bound, there is no placement.
fn allows_colour_count(geometry: Geometry, queen_count: u32, colour: Parity) -> bool {
    let n = i64::from(geometry.size());
    let queen_count = queen_count as usize;
    let has_colour = |index: &i64| index.rem_euclid(2) == colour as i64;
    let anti_diagonals =
        square_and_sort((0..2 * n - 1).filter(has_colour).map(|sum| 2 * (sum - (n - 1))));
    let diagonals = square_and_sort((1 - n..n).filter(has_colour).map(|difference| 2 * difference));
    let lines = square_and_sort((0..n).map(|line| 2 * line - (n - 1)));

    let lower_bound: i64 =
        anti_diagonals.iter().take(queen_count).chain(diagonals.iter().take(queen_count)).sum();
    let upper_bound: i64 = 4 * lines.iter().rev().take(queen_count).sum::<i64>();
    queen_count <= anti_diagonals.len().min(diagonals.len()) && lower_bound <= upper_bound
}

fn square_and_sort(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut squares = Vec::from_iter(values.map(|value| value * value));
    squares.sort_unstable();
    squares
}
