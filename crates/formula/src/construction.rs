//! The construction. Its comments count columns from 1.

use queens_core::{Error, Solution};

/// Returns a solution for any `n` but 2 and 3.
pub fn construct_solution(n: usize) -> Result<Solution, Error> {
    let mut columns = Vec::new();
    columns.try_reserve_exact(n)?;

    // Place: 2 4 6 …, then 1 3 5 …
    columns.extend((0..n as u32 / 2).map(|index| 2 * index + 1));
    columns.extend((0..n.div_ceil(2) as u32).map(|index| 2 * index));

    // Test: the two staircases share a diagonal only for these remainders.
    let (even_columns, odd_columns) = columns.split_at_mut(n / 2);
    match n % 6 {
        2 => {
            odd_columns.swap(0, 1); // 3 1 5 7 …
            odd_columns[2..].rotate_left(1); // 3 1 7 … 5
        }
        3 => {
            even_columns.rotate_left(1); // 4 6 … 2
            odd_columns.rotate_left(2); // 5 7 … 1 3
        }
        _ => {}
    }

    // Solution.
    Ok(columns)
}
