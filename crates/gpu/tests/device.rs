//! Compares the kernel with `split`. These tests need a device or the emulated driver, so they run
//! only under `cargo xtask gpu`.

use fastrand::Rng;
use queens_core::{Count, Options, Puzzle, published};
use queens_gpu::Gpu;
use queens_split::{Geometry, Units, list_pieces};

#[test]
#[ignore = "needs a device"]
fn small_boards_give_published_counts() {
    for n in 0..=13 {
        let expected = published::solution_count(n).unwrap();
        assert_eq!(Gpu.count(&Puzzle::open(n), &Options::default()), Ok(expected), "n = {n}");
    }
}

/// Checks a sample of `major_count` by `minor_count` row sets for each size of `ce`. Each size gives
/// right blocks of a different height, and so a different layout.
fn assert_samples_match_split(n: usize, major_count: usize, minor_count: usize) {
    let mut rng = Rng::with_seed(7);
    let options = Options::default();
    let geometry = Geometry::new(n).unwrap();
    let mut pieces = list_pieces(geometry);
    rng.shuffle(&mut pieces);
    pieces.sort_by_key(|piece| piece.ce.count_ones());
    let mut nonzero_count = 0;
    for same_size in pieces.chunk_by(|a, b| a.ce.count_ones() == b.ce.count_ones()) {
        let Some(units) = same_size.iter().find_map(|&piece| Units::from_piece(geometry, piece))
        else {
            continue;
        };
        let sample = units.sample(major_count, minor_count, &mut rng);
        let expected = queens_split::compute_value(&sample, &options).unwrap();
        assert_eq!(queens_gpu::compute_value(&sample, &options), Ok(expected), "n = {n}");
        nonzero_count += usize::from(expected > 0);
    }
    assert!(nonzero_count > 0, "n = {n}: every sample is zero");
}

#[test]
#[ignore = "needs a device"]
fn samples_match_split_up_to_size_24() {
    for n in [16, 17, 20, 21, 22, 23, 24] {
        assert_samples_match_split(n, 3, 4);
    }
}

#[test]
#[ignore = "needs a device"]
fn samples_match_split_at_size_27() {
    assert_samples_match_split(27, 2, 2);
}

#[test]
#[ignore = "needs a device"]
fn samples_match_split_at_size_28() {
    assert_samples_match_split(28, 1, 2);
}

#[test]
#[ignore = "needs a device"]
fn samples_match_split_at_size_30() {
    assert_samples_match_split(30, 1, 1);
}
