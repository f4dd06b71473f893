//! The diagonal test of `brute-sets`: O(n), but it never exits early.

use std::collections::HashSet;

use queens_core::Observer;

/// r + c identifies an anti-diagonal and r − c a diagonal, and n queens need n of each.
pub fn has_distinct_diagonals(columns: &[u32], observer: &mut impl Observer) -> bool {
    let n = columns.len();
    let sums: HashSet<i64> = (0..).zip(columns).map(|(r, &c)| r + i64::from(c)).collect();
    let differences: HashSet<i64> = (0..).zip(columns).map(|(r, &c)| r - i64::from(c)).collect();
    observer.add_checks(2 * n as u64);
    sums.len() == n && differences.len() == n
}
