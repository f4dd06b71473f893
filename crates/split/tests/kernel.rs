//! The vector kernel against the scalar reference, and both against the published counts.

use fastrand::Rng;
use queens_core::{Count, Error, Options, Puzzle, SimdLevel, published};
use queens_simd_util::list_levels;
use queens_split::{
    Backend, Geometry, Piece, PieceValue, Split, Units, compute_value, list_pieces,
};

fn create_options(level: SimdLevel) -> Options {
    Options { simd: Some(level), ..Options::default() }
}

#[test]
fn every_simd_level_matches_published_counts() {
    for level in list_levels() {
        // 17 is the first size at which a plausible but unproved pruning bound loses solutions.
        for n in 0..=17 {
            let count = Split.count(&Puzzle::open(n), &create_options(level));
            assert_eq!(count.ok(), published::solution_count(n), "n = {n}, {level}");
        }
    }
}

#[test]
fn total_above_32_bits_is_correct() {
    assert_eq!(Split.count(&Puzzle::open(19), &Options::default()), Ok(4_968_057_848));
}

#[test]
fn piece_values_are_independent_of_level_threads_and_partition() {
    for n in [13, 14] {
        let geometry = Geometry::new(n).unwrap();
        let pieces = list_pieces(geometry);
        let expected =
            Split.compute_values(geometry, &pieces, &create_options(SimdLevel::Scalar)).unwrap();
        for level in list_levels() {
            let options = create_options(level).with_threads(3);
            assert_eq!(Split.compute_values(geometry, &pieces, &options).unwrap(), expected);
            for &PieceValue { piece, value: expected_value } in &expected {
                let middle = piece.first.midpoint(piece.last);
                let halves =
                    [Piece { last: middle, ..piece }, Piece { first: middle + 1, ..piece }];
                let units = halves.iter().filter_map(|&half| Units::from_piece(geometry, half));
                let sum: u128 = units.map(|units| compute_value(&units, &options).unwrap()).sum();
                assert_eq!(sum, expected_value);
            }
        }
    }
}

/// Samples a few units for each possible number of dark queens.
#[test]
fn sampled_units_of_every_size_match_scalar_reference() {
    let mut rng = Rng::with_seed(30);
    for n in (1..=23).chain([26, 27, 28, 30]) {
        let geometry = Geometry::new(n).unwrap();
        let mut nonzero_count = 0;
        let mut pieces = list_pieces(geometry);
        rng.shuffle(&mut pieces);
        pieces.sort_by_key(|piece| piece.ce.count_ones());
        for group in pieces.chunk_by(|a, b| a.ce.count_ones() == b.ce.count_ones()) {
            let Some(units) = group.iter().find_map(|&piece| Units::from_piece(geometry, piece))
            else {
                continue;
            };
            let sample =
                if n <= 23 { units.sample(20, 40, &mut rng) } else { units.sample(1, 2, &mut rng) };
            let values = Vec::from_iter(
                list_levels().map(|level| compute_value(&sample, &create_options(level)).unwrap()),
            );
            assert!(values.iter().all(|&value| value == values[0]), "n = {n}: {values:?}");
            nonzero_count += usize::from(values[0] > 0);
        }
        assert!(nonzero_count > 0 || n < 10, "n = {n}: every sampled value is 0");
    }
}

#[test]
fn cancelled_count_returns_error() {
    let options = Options::default();
    options.cancel.cancel();
    assert_eq!(Split.count(&Puzzle::open(24), &options), Err(Error::Cancelled));
}
