//! The line sets that a puzzle's constraints leave to the dark queens.
//!
//! Proof that no solution is lost: every row and column has a queen, on an allowed square. So a line
//! without an allowed light square is in the dark queens' set, and a line without an allowed dark
//! square is not. A placed queen thus fixes one bit of a row set, and one of a column set.

use crate::Geometry;
use crate::Parity::{self, Even, Odd};
use crate::geometry::extract_lines;

/// The bits of one of `re`, `ro`, `ce` and `co` that are fixed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SetConstraint {
    /// The lines that have no allowed light square.
    required: u32,
    /// The lines that have no allowed dark square.
    forbidden: u32,
}

impl SetConstraint {
    pub fn allows_mask(self, mask: u32) -> bool {
        mask & self.required == self.required && mask & self.forbidden == 0
    }

    /// Whether it allows some subset of `full_mask` with `member_count` members.
    pub fn allows_popcount(self, full_mask: u32, member_count: u32) -> bool {
        let counts = self.required.count_ones()..=(full_mask & !self.forbidden).count_ones();
        self.required & self.forbidden == 0 && counts.contains(&member_count)
    }
}

/// The constraints on the four sets of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TermConstraints {
    pub re: SetConstraint,
    pub ro: SetConstraint,
    pub ce: SetConstraint,
    pub co: SetConstraint,
}

/// The lines that have an allowed square of one colour, with bit `i` for line `i` of the board.
struct ColourLines {
    rows: u32,
    columns: u32,
}

impl ColourLines {
    /// `colour` is the parity of r + c.
    fn new(geometry: Geometry, colour: Parity) -> Self {
        let mut lines = Self { rows: 0, columns: 0 };
        for (row, allowed_mask) in geometry.allowed_masks().iter().enumerate() {
            let squares = allowed_mask & 0x5555_5555 << ((row + colour as usize) % 2);
            lines.rows |= u32::from(squares != 0) << row;
            lines.columns |= squares;
        }
        lines
    }
}

impl TermConstraints {
    pub fn new(geometry: Geometry) -> Self {
        let dark = ColourLines::new(geometry, Even);
        let light = ColourLines::new(geometry, Odd);
        let create_constraint = |dark_lines: u32, light_lines: u32, parity| SetConstraint {
            required: extract_lines(!light_lines, parity) & geometry.full_mask(parity),
            forbidden: extract_lines(!dark_lines, parity) & geometry.full_mask(parity),
        };
        Self {
            re: create_constraint(dark.rows, light.rows, Even),
            ro: create_constraint(dark.rows, light.rows, Odd),
            ce: create_constraint(dark.columns, light.columns, Even),
            co: create_constraint(dark.columns, light.columns, Odd),
        }
    }
}
