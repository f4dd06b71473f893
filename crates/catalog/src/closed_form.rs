//! Completing a puzzle with the explicit construction, where that satisfies its constraints.
//!
//! Part of a staircase of knight's moves occupies every long diagonal, and often has no other
//! completion. A local search cannot find that one, and an exact search cannot hold a large board.

use queens_core::symmetry::transform_square;
use queens_core::{Error, Find, Options, Puzzle, Solution, Square, squares};

/// The indices of the symmetries, in order of preference.
const SYMMETRY_ORDER: [usize; 8] = [0, 2, 1, 3, 4, 5, 6, 7];

/// Returns a rotation or reflection of the board of `formula` that solves `puzzle`, if one does.
pub fn find_matching_image(puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
    let size = puzzle.size();
    let Some(board) = queens_formula::Formula.find(&Puzzle::open(size), options)? else {
        return Ok(None);
    };
    let satisfies_puzzle = |&symmetry: &usize| {
        let has_queen = |&square: &Square| {
            let image = transform_square(square, symmetry, size);
            board[image.row] as usize == image.column
        };
        puzzle.placed().iter().all(has_queen) && !puzzle.blocked().iter().any(has_queen)
    };
    Ok(SYMMETRY_ORDER.into_iter().find(satisfies_puzzle).map(|symmetry| {
        // Each is its own inverse, except for the two quarter turns.
        let inverse = [0, 1, 2, 3, 4, 6, 5, 7][symmetry];
        let mut solution = vec![0; size];
        for queen in squares(&board).map(|queen| transform_square(queen, inverse, size)) {
            solution[queen.row] = queen.column as u32;
        }
        solution
    }))
}

#[cfg(test)]
mod tests {
    use queens_core::symmetry::list_images;

    use super::*;

    #[test]
    fn each_image_is_recovered_and_blocked_squares_are_respected() {
        let options = Options::default();
        let board = queens_formula::Formula.find(&Puzzle::open(21), &options).unwrap().unwrap();
        for image in list_images(&board) {
            let placed = squares(&image).skip(2);
            let puzzle = Puzzle::new(21, placed.clone(), []).unwrap();
            assert_eq!(find_matching_image(&puzzle, &options), Ok(Some(image.clone())));
            let blocked = Puzzle::new(21, placed, squares(&image).take(1)).unwrap();
            assert_eq!(find_matching_image(&blocked, &options), Ok(None));
        }
    }
}
