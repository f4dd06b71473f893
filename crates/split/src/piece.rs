//! Pieces: the partial sums that are scheduled, journalled and sharded.

use crate::Parity::Even;
use crate::symmetry::Weights;
use crate::units::count_dark_queens;
use crate::{Geometry, bound};

/// The terms with one `ce` and with `re` from `first` to `last`. Its value is their weighted sum,
/// which depends only on these three fields and the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// The even columns of the dark queens.
    pub ce: u32,
    /// The minimum `re`.
    pub first: u32,
    /// The maximum `re`.
    pub last: u32,
}

/// A computed piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceValue {
    /// The piece.
    pub piece: Piece,
    /// The weighted sum of its terms, scaled by [`SCALE`](crate::SCALE).
    pub value: u128,
}

/// Returns the maximum number of `re` values in a piece, chosen so that up to n = 28 a piece takes at
/// most about a minute on one core. This partition is part of the journal format.
fn get_max_row_sets(geometry: Geometry) -> usize {
    match geometry.size() {
        ..=24 => usize::MAX,
        25 => 512,
        26 => 128,
        27 => 32,
        // Without symmetry, runs of 16 would make ten million pieces.
        29.. if !geometry.is_open() => 64,
        _ => 16,
    }
}

/// Returns every piece of the board, in ascending order.
pub fn list_pieces(geometry: Geometry) -> Vec<Piece> {
    let iter_masks = || 0..=geometry.full_mask(Even);
    let masks_by_popcount = Vec::from_iter((0..=geometry.line_count(Even)).map(|popcount| {
        let is_feasible = count_dark_queens(geometry, (1 << popcount) - 1)
            .is_some_and(|dark_count| bound::allows_dark_count(geometry, dark_count));
        Vec::from_iter(iter_masks().filter(|mask| is_feasible && mask.count_ones() == popcount))
    }));
    let mut pieces = Vec::new();
    for (ce, weights) in iter_masks().filter_map(|ce| Some((ce, Weights::new(geometry, ce)?))) {
        let candidates = masks_by_popcount[ce.count_ones() as usize].iter().copied();
        let masks = Vec::from_iter(candidates.filter(|&re| weights.get_even_weight(re).is_some()));
        let to_piece = |chunk: &[u32]| Piece { ce, first: chunk[0], last: chunk[chunk.len() - 1] };
        pieces.extend(masks.chunks(get_max_row_sets(geometry)).map(to_piece));
    }
    pieces
}
