//! Units: the terms of the sum that share `ce`, `re` and `ro`.

use fastrand::Rng;

use crate::Parity::{self, Even, Odd};
use crate::symmetry::{OrbitWeight, WeightedMask, Weights};
use crate::{BlockRow, Geometry, Piece, Placement, bound};

/// One choice of the dark queens' even rows, or of their odd rows.
///
/// Each row of that parity has its queen either in the left block, on the even columns, or in the
/// right block, on the odd columns. The two blocks have opposite colours.
#[derive(Clone, Debug)]
pub struct RowSet {
    /// `re` or `ro`.
    pub mask: u32,
    /// The rows whose queens are in the left block.
    pub left: Vec<BlockRow>,
    /// The rows whose queens are in the right block.
    pub right: Vec<BlockRow>,
    /// Its contribution to the weight of its terms.
    pub weight: OrbitWeight,
}

impl RowSet {
    fn new(geometry: Geometry, parity: Parity, dark_rows: WeightedMask) -> Self {
        let WeightedMask { mask, weight } = dark_rows;
        let full_mask = geometry.full_mask(parity);
        // The left block is dark in even rows, and light in odd rows.
        let left_mask = if parity == Even { mask } else { mask ^ full_mask };
        let left = geometry.list_rows(left_mask, parity, Even);
        let right = geometry.list_rows(left_mask ^ full_mask, parity, Odd);
        Self { mask, left, right, weight }
    }
}

/// The row sets of one parity.
#[derive(Clone, Debug)]
pub struct Side {
    /// The rows' parity.
    pub parity: Parity,
    /// The even columns that the left block's queens occupy.
    pub columns: u32,
    /// The row sets that are not skipped, in ascending order.
    pub sets: Vec<RowSet>,
}

impl Side {
    /// Calls `visit` for each placement in the class of `row_set`: those that fill its left block.
    pub fn visit_class(&self, row_set: &RowSet, visit: impl FnMut(Placement)) {
        Placement::empty(self.columns).extend(&row_set.left, visit);
    }
}

/// The units of a piece: each pairs a row set of one side with a row set of the other.
///
/// A colour's queens fill the left block of one side and the right block of the other. The *major*
/// colour has more queens than the *minor* one (dark, if they have equally many). Each side is named
/// for the colour of its left block.
#[derive(Clone, Debug)]
pub struct Units {
    /// The board's geometry.
    pub geometry: Geometry,
    /// The side whose left block has the major colour.
    pub major: Side,
    /// The side whose left block has the minor colour.
    pub minor: Side,
    /// The weights of the units' terms.
    pub weights: Weights,
}

impl Units {
    /// Returns the units of `piece`, or `None` if every one is skipped.
    pub fn from_piece(geometry: Geometry, piece: Piece) -> Option<Self> {
        let weights = Weights::new(geometry, piece.ce)?;
        let dark_count = count_dark_queens(geometry, piece.ce)
            .filter(|&dark_count| bound::allows_dark_count(geometry, dark_count))?;
        let even_sets = weights.iter_even_sets(piece.first..=piece.last);
        let even_side = Side {
            parity: Even,
            columns: piece.ce,
            sets: even_sets.map(|re| RowSet::new(geometry, Even, re)).collect(),
        };
        let odd_side = Side {
            parity: Odd,
            columns: piece.ce ^ geometry.full_mask(Even),
            sets: weights.iter_odd_sets().map(|ro| RowSet::new(geometry, Odd, ro)).collect(),
        };
        let units = if 2 * dark_count >= geometry.size() {
            Self { geometry, major: even_side, minor: odd_side, weights }
        } else {
            Self { geometry, major: odd_side, minor: even_side, weights }
        };
        (units.unit_count() > 0).then_some(units)
    }

    /// Returns the number of units.
    pub fn unit_count(&self) -> usize {
        self.major.sets.len() * self.minor.sets.len()
    }

    /// Returns a subset with at most `max_major_sets` and `max_minor_sets` consecutive row sets, each
    /// range starting at a random index.
    pub fn sample(&self, max_major_sets: usize, max_minor_sets: usize, rng: &mut Rng) -> Self {
        let mut sample_side = |side: &Side, max_sets: usize| {
            let start = rng.usize(..=side.sets.len().saturating_sub(max_sets));
            Side { sets: side.sets[start..].iter().take(max_sets).cloned().collect(), ..*side }
        };
        let major = sample_side(&self.major, max_major_sets);
        let minor = sample_side(&self.minor, max_minor_sets);
        Self { major, minor, ..*self }
    }

    /// Returns `false` only if the constraints exclude `columns` as the minor colour's odd columns.
    pub(crate) fn allows_minor_columns(&self, columns: u32) -> bool {
        let is_minor_dark = self.minor.parity == Even;
        let co = if is_minor_dark { columns } else { columns ^ self.geometry.full_mask(Odd) };
        self.weights.allows_odd_columns(co)
    }

    /// The number of queens of the minor colour.
    pub fn minor_queen_count(&self) -> usize {
        self.minor.sets[0].left.len() + self.major.sets[0].right.len()
    }
}

/// Returns the number of dark queens in any solution whose dark queens occupy exactly the even
/// columns `ce`.
///
/// Proof. Let `ce` have a members. The other even columns hold light queens, all in odd rows, which
/// leaves a − (n mod 2) odd rows for dark queens.
pub(crate) fn count_dark_queens(geometry: Geometry, ce: u32) -> Option<u32> {
    (2 * ce.count_ones()).checked_sub(geometry.size() % 2)
}
