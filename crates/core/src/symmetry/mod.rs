//! The eight symmetries of the board, and solutions that differ by more than one of them.

mod burnside;

pub use burnside::distinct_count;

use crate::{Solution, Square};

/// The images of a solution under the eight rotations and reflections, itself first.
///
/// # Panics
/// If `columns` holds an out-of-range column.
pub fn list_images(columns: &[u32]) -> [Solution; 8] {
    let mut rows = vec![0; columns.len()];
    transpose(columns, &mut rows);
    std::array::from_fn(|index| iterate_image(columns, &rows, index).collect())
}

/// Returns the image of `square` under symmetry `index` of [`list_images`], on a board of `size`.
/// Bit 2 of `index` transposes, and then bit 0 mirrors the columns and bit 1 the rows.
#[inline]
pub fn transform_square(square: Square, index: usize, size: usize) -> Square {
    let Square { row, column } =
        if index & 4 == 0 { square } else { Square::new(square.column, square.row) };
    let mirror = |line: usize, bit| if index & bit == 0 { line } else { size - 1 - line };
    Square::new(mirror(row, 2), mirror(column, 1))
}

/// Whether a solution is the lexicographically least of its images, as one in each class is.
pub fn is_canonical(columns: &[u32]) -> bool {
    let mut stack_buffer = [0; 32];
    let mut heap_buffer = Vec::new();
    let rows = stack_buffer.get_mut(..columns.len()).unwrap_or_else(|| {
        heap_buffer.resize(columns.len(), 0);
        &mut heap_buffer
    });
    transpose(columns, rows);
    (1..8).all(|index| columns.iter().copied().le(iterate_image(columns, rows, index)))
}

/// Whether a lexicographic list has no canonical solution from this one on: once the top queen is
/// right of centre, the mirror image is always less.
pub fn is_past_every_canonical(columns: &[u32]) -> bool {
    columns.first().is_some_and(|&first_column| 2 * first_column as usize >= columns.len())
}

fn transpose(columns: &[u32], rows: &mut [u32]) {
    for (row, &column) in (0..).zip(columns) {
        rows[column as usize] = row;
    }
}

/// The bits of `index` select whether to mirror left to right, top to bottom, and in the diagonal.
#[inline]
fn iterate_image<'a>(
    columns: &'a [u32],
    rows: &'a [u32],
    index: usize,
) -> impl Iterator<Item = u32> + 'a {
    let source = if index & 4 == 0 { columns } else { rows };
    let n = columns.len();
    (0..n).map(move |row| {
        let column = source[if index & 2 == 0 { row } else { n - 1 - row }];
        if index & 1 == 0 { column } else { n as u32 - 1 - column }
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::{Puzzle, check, published};

    #[test]
    fn classes_match_the_published_counts() {
        for n in 1..=8 {
            let boards = (0..n as u32).permutations(n);
            let solutions =
                boards.filter(|board| check(&Puzzle::open(n), board).is_ok()).collect_vec();
            let canonical = solutions.iter().filter(|board| is_canonical(board)).collect_vec();
            assert_eq!(Some(canonical.len() as u128), published::distinct_count(n));
            let images = canonical.iter().flat_map(|board| list_images(board)).sorted().dedup();
            assert_eq!(images.collect_vec(), solutions);
        }
    }
}
