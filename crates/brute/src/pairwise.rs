//! The diagonal test of `brute`: O(n²) at worst, but it exits at the first conflict.

use queens_core::Observer;

/// Two queens share a diagonal when they are as many columns apart as rows.
pub fn has_distinct_diagonals(columns: &[u32], observer: &mut impl Observer) -> bool {
    for row in 0..columns.len() {
        for other_row in row + 1..columns.len() {
            observer.add_checks(1);
            if columns[row].abs_diff(columns[other_row]) as usize == other_row - row {
                return false;
            }
        }
    }
    true
}
