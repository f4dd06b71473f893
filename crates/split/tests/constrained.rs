//! Constrained boards, against `simd`, which shares no search code with `split`.

use fastrand::Rng;
use queens_core::{Count, Options, Puzzle, SimdLevel, Square, Strategy, published};
use queens_simd::Vectors;
use queens_simd_util::list_levels;
use queens_split::{Backend, Geometry, Split, Units, compute_value, list_pieces};

fn create_options(level: SimdLevel) -> Options {
    Options { simd: Some(level), ..Options::default() }
}

fn create_geometry(puzzle: &Puzzle) -> Geometry {
    Geometry::from_puzzle(Split.info(), puzzle).unwrap()
}

fn list_squares(size: usize) -> Vec<Square> {
    (0..size * size).map(|index| Square::new(index / size, index % size)).collect()
}

/// Places up to `placed_count` queens, then blocks `blocked_count` other squares.
fn create_puzzle(size: usize, placed_count: usize, blocked_count: usize, rng: &mut Rng) -> Puzzle {
    let mut squares = list_squares(size);
    rng.shuffle(&mut squares);
    let mut placed = Vec::<Square>::new();
    for square in squares.split_off(blocked_count.min(size * size)) {
        if placed.len() < placed_count && placed.iter().all(|queen| !queen.attacks(square)) {
            placed.push(square);
        }
    }
    Puzzle::new(size, placed, squares).unwrap()
}

#[test]
fn random_puzzles_match_simd() {
    let mut rng = Rng::with_seed(17);
    let mut solvable_count = 0;
    for size in 1..=16 {
        for placed_count in [0, 0, 0, 1, 2, 3, 5] {
            let blocked_count = rng.usize(1..=(size * size / 3).max(1));
            let puzzle = create_puzzle(size, placed_count, blocked_count, &mut rng);
            let expected = Vectors.count(&puzzle, &Options::default()).unwrap();
            // The narrower levels are slow on the two largest sizes.
            for level in list_levels().take(if size <= 14 { usize::MAX } else { 1 }) {
                let count = Split.count(&puzzle, &create_options(level));
                assert_eq!(count, Ok(expected), "{level}\n{puzzle}");
            }
            solvable_count += usize::from(expected > 0);
        }
    }
    assert!(solvable_count > 40, "only {solvable_count} puzzles have a solution");
}

#[test]
fn larger_puzzles_with_many_placed_queens_match_simd() {
    let mut rng = Rng::with_seed(23);
    for size in 17..=24 {
        let puzzle = create_puzzle(size, size / 2 - 3, size, &mut rng);
        let expected = Vectors.count(&puzzle, &Options::default()).unwrap();
        assert!(expected > 0, "{puzzle}");
        assert_eq!(Split.count(&puzzle, &Options::default()), Ok(expected), "{puzzle}");
    }
}

#[test]
fn counts_with_and_without_a_square_add_up_to_published_count() {
    for size in [16, 17] {
        let square = Square::new(5, 8);
        let puzzles = [Puzzle::new(size, [square], []), Puzzle::new(size, [], [square])];
        let counts = puzzles.map(|puzzle| Split.count(&puzzle.unwrap(), &Options::default()));
        let sum = counts.into_iter().map(Result::unwrap).sum();
        assert_eq!(Some(sum), published::solution_count(size));
    }
}

#[test]
fn blocked_line_or_colour_gives_zero_and_an_estimate() {
    let predicates: [fn(&Square) -> bool; 5] = [
        |square| square.row == 2,
        |square| square.row == 3,
        |square| square.column == 2,
        |square| square.column == 3,
        |square| (square.row + square.column) % 2 == 1,
    ];
    for size in [12, 13, 30] {
        for is_blocked in predicates {
            let blocked = list_squares(size).into_iter().filter(is_blocked);
            let puzzle = Puzzle::new(size, [], blocked).unwrap();
            assert_eq!(Split.count(&puzzle, &Options::default()), Ok(0), "{puzzle}");
            let geometry = create_geometry(&puzzle);
            let estimate = Split.estimate(geometry, &list_pieces(geometry), &Options::default());
            assert_eq!(estimate.unwrap().sample_count, 0, "{puzzle}");
        }
    }
}

/// Samples a few units for each possible number of dark queens.
#[test]
fn sampled_units_of_large_puzzles_match_scalar_reference() {
    let mut rng = Rng::with_seed(28);
    for size in [19, 20, 21, 22, 23, 26, 28] {
        let geometry = create_geometry(&create_puzzle(size, 2, 2 * size, &mut rng));
        let mut pieces = list_pieces(geometry);
        rng.shuffle(&mut pieces);
        pieces.sort_by_key(|piece| piece.ce.count_ones());
        let mut nonzero_count = 0;
        for group in pieces.chunk_by(|a, b| a.ce.count_ones() == b.ce.count_ones()) {
            let sample = Units::from_piece(geometry, group[0]).unwrap().sample(6, 12, &mut rng);
            let values = Vec::from_iter(
                list_levels().map(|level| compute_value(&sample, &create_options(level)).unwrap()),
            );
            assert!(values.iter().all(|&value| value == values[0]), "n = {size}: {values:?}");
            nonzero_count += usize::from(values[0] > 0);
        }
        assert!(nonzero_count > 0, "n = {size}: every sampled value is 0");
    }
}
