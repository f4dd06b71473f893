//! A crop, as the kernel reads it.

use fearless_simd::prelude::*;
use queens_presolve::Crop;

use crate::node::{ANTI_DIAGONALS, COUNT_FIELDS, DIAGONALS, EMPTY_COLUMNS, EMPTY_ROWS};
use crate::word::{Vector, Word};

// A line's *key* is its count of safe squares, its rank, and its `LINE` value. The least is chosen.
pub const RANK_SHIFT: usize = 8;
pub const COUNT_SHIFT: usize = 16;

/// A row's constants. The default value is a row that is never empty.
#[derive(Clone, Copy, Default)]
pub struct Row<T> {
    pub bit: T,
    /// The shifts that align the four diagonal fields with the row. Equal ones are stored twice,
    /// because LLVM adds a range check to two shifts by one value.
    pub shifts: [T; 4],
    pub allowed: T,
    /// Its key with a count of 0.
    pub key: T,
}

/// The entry past the last row pads a pair.
pub type RowTable<T> = [Row<T>; Crop::MAX_SPAN + 1];

pub struct Tables<W> {
    rows: RowTable<W>,
    /// Each line's allowed squares, indexed by its `LINE` value.
    allowed: [W; 2 * Crop::MAX_SPAN],
    /// The columns whose rank has bit i set, for each i.
    pub rank_planes: [W; 6],
    /// The node with no queens and no line. Diagonals with no allowed square count as occupied.
    pub root: [W; COUNT_FIELDS],
    /// Whether `root` alone excludes every square that is not allowed. A line's rank is then its
    /// doubled distance from the centre.
    pub is_line_defined: bool,
    pub last_row: W,
}

impl<W: Word> Tables<W> {
    pub fn new(crop: &Crop) -> Self {
        let [row_ranks, column_ranks] = crop.rank_lines();
        let mut rows = [Row::default(); _];
        for (index, rank) in (0..=W::LAST_INDEX).zip(row_ranks) {
            let mirrored_index = W::LAST_INDEX - index;
            rows[index as usize] = Row {
                bit: W::truncate(1 << index),
                shifts: [index, mirrored_index, mirrored_index, index].map(W::truncate),
                allowed: W::truncate(crop.allowed_by_row[index as usize]),
                key: W::truncate(u64::from(rank) << RANK_SHIFT | index),
            };
        }
        let allowed = [crop.allowed_by_row, crop.allowed_by_column];
        let create_rank_plane = |plane: usize| {
            let bits = (0..).zip(column_ranks).map(|(i, rank)| u64::from(rank >> plane & 1) << i);
            W::truncate(bits.sum())
        };
        let mut root = [0; COUNT_FIELDS];
        root[EMPTY_ROWS] = crop.rows;
        root[EMPTY_COLUMNS] = crop.columns;
        let [anti_diagonals, diagonals] = crop.list_allowed_diagonals();
        let diagonals = diagonals >> (Crop::MAX_SPAN - W::BITS);
        for (field, allowed) in [(ANTI_DIAGONALS, anti_diagonals), (DIAGONALS, diagonals)] {
            root[field] = !allowed as u64;
            root[field + 1] = (!allowed >> W::LAST_INDEX) as u64;
        }
        Self {
            rows,
            allowed: std::array::from_fn(|line| W::truncate(allowed.as_flattened()[line])),
            rank_planes: std::array::from_fn(create_rank_plane),
            root: root.map(W::truncate),
            is_line_defined: crop.is_line_defined(),
            last_row: W::truncate(crop.rows.checked_ilog2().unwrap_or(0).into()),
        }
    }

    /// Returns the rows' constants in every lane.
    #[inline(always)]
    pub fn broadcast_rows<S: Simd>(&self, simd: S) -> RowTable<Vector<W, S>> {
        let broadcast = |word| Vector::<W, S>::splat(simd, word);
        self.rows.map(|row| Row {
            bit: broadcast(row.bit),
            shifts: row.shifts.map(broadcast),
            allowed: broadcast(row.allowed),
            key: broadcast(row.key),
        })
    }

    /// Returns the allowed ones among the unattacked `squares` of `line`, a `LINE` value.
    #[inline(always)]
    pub fn retain_allowed<S: Simd>(
        &self,
        mut line: Vector<W, S>,
        squares: Vector<W, S>,
    ) -> Vector<W, S> {
        if self.is_line_defined {
            return squares;
        }
        for lane in line.as_mut_slice() {
            *lane = self.allowed[(*lane).into() as usize % self.allowed.len()];
        }
        squares & line
    }
}
