//! Counting symmetry classes from the few solutions that are invariant under a rotation.

use crate::Square;

/// The number of solutions up to symmetry on the open board of `size`, given the `total`.
///
/// By Burnside's lemma this is the mean number of solutions that a symmetry fixes. From n = 2 on no
/// reflection fixes any: a queen off its axis would share a line with its image, and queens on the
/// axis would share the axis. That leaves the half turn and the two quarter turns.
///
/// # Panics
/// If `size` is over 32.
pub fn distinct_count(size: usize, total: u128) -> u128 {
    assert!(size <= 32, "size must be at most 32 for 64-bit diagonal masks, got {size}");
    if size < 2 {
        return total;
    }
    (total + count_fixed_solutions(size, 2) + 2 * count_fixed_solutions(size, 1)) / 8
}

/// One bit for each occupied line.
#[derive(Clone, Copy, Default)]
struct LineMasks {
    rows: u64,
    columns: u64,
    anti_diagonals: u64,
    diagonals: u64,
}

impl LineMasks {
    fn from_square(n: usize, Square { row, column }: Square) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            anti_diagonals: 1 << (row + column),
            diagonals: 1 << (n - 1 - row + column),
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            anti_diagonals: self.anti_diagonals | other.anti_diagonals,
            diagonals: self.diagonals | other.diagonals,
        }
    }

    fn intersects(self, other: Self) -> bool {
        self.rows & other.rows != 0
            || self.columns & other.columns != 0
            || self.anti_diagonals & other.anti_diagonals != 0
            || self.diagonals & other.diagonals != 0
    }
}

/// Counts the solutions that are invariant under a rotation by `quarter_turns`.
fn count_fixed_solutions(n: usize, quarter_turns: usize) -> u128 {
    let list_row_orbits = |row| {
        (0..n).map(|column| compute_orbit(n, quarter_turns, Square::new(row, column))).collect()
    };
    backtrack(&Vec::from_iter((0..n).map(list_row_orbits)), LineMasks::default()).into()
}

/// Returns the lines of a queen on `start` and of its images, or `None` if two of them share a line.
fn compute_orbit(n: usize, quarter_turns: usize, start: Square) -> Option<LineMasks> {
    let mut occupied = LineMasks::default();
    let mut square = start;
    loop {
        let lines = LineMasks::from_square(n, square);
        if occupied.intersects(lines) {
            return None;
        }
        occupied = occupied.union(lines);
        for _ in 0..quarter_turns {
            square = Square::new(square.column, n - 1 - square.row);
        }
        if square == start {
            return Some(occupied);
        }
    }
}

/// Places whole orbits. The queens so far are symmetric, so where a square is safe its images are.
fn backtrack(orbits: &[Vec<Option<LineMasks>>], occupied: LineMasks) -> u64 {
    let n = orbits.len();
    let LineMasks { rows, columns, anti_diagonals, diagonals } = occupied;
    // The most central empty row; the upper half mirrors the lower.
    let row = n / 2 + (!rows >> (n / 2)).trailing_zeros() as usize;
    if row == n {
        return 1;
    }
    let mut free = !(columns | anti_diagonals >> row | diagonals >> (n - 1 - row)) & ((1 << n) - 1);
    let mut solution_count = 0;
    while free != 0 {
        if let Some(orbit) = orbits[row][free.trailing_zeros() as usize] {
            solution_count += backtrack(orbits, occupied.union(orbit));
        }
        free &= free - 1;
    }
    solution_count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::published;

    #[test]
    fn fixed_and_distinct_counts_match_published_counts() {
        for n in 1..=20 {
            assert_eq!(Some(count_fixed_solutions(n, 2)), published::half_turn_count(n), "n = {n}");
            assert_eq!(
                Some(count_fixed_solutions(n, 1)),
                published::quarter_turn_count(n),
                "n = {n}"
            );
            let total = published::solution_count(n).unwrap();
            assert_eq!(Some(distinct_count(n, total)), published::distinct_count(n), "n = {n}");
        }
    }

    #[test]
    #[should_panic(expected = "at most 32")]
    fn size_past_the_mask_limit_panics() {
        distinct_count(33, 0);
    }
}
