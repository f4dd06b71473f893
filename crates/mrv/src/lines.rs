//! The empty rows and columns, and the safe squares of each. Squares here are in the indices of a
//! [`Subboard`].

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use queens_core::Square;
use queens_presolve::Subboard;

use crate::geometry::Geometry;

/// The most free rows.
pub const MAX_SIZE: usize = 1024;
/// Lines are updated this many at a time.
const LANES: usize = 8;

/// A line's *key* is its count of safe squares, its distance from the centre, whether it is a
/// column, and its index. So the least key is the line to branch on, and identifies it.
const INDEX_MASK: u64 = 0xffff;
const COLUMN_FLAG: u64 = 1 << 16;
const DISTANCE_SHIFT: u32 = 20;
const COUNT_SHIFT: u32 = 32;
/// The key of a lane with no line in it, which is never the least.
const PADDING: u64 = 1 << 62;

/// The empty rows or the empty columns. Each group of eight lines is a vector of keys, then a
/// vector for each word of their bitsets.
#[derive(Clone, Default)]
struct Family(Vec<[u64; LANES]>);

#[derive(Clone, Default)]
pub struct Lines {
    families: [Family; 2],
    /// The number of empty rows, which equals the number of empty columns.
    empty_count: usize,
    /// The number of vectors per group of eight lines.
    stride: usize,
}

/// The line to branch on, and how many of its squares have been tried.
#[derive(Clone, Copy)]
pub struct Branch {
    key: u64,
    tried_count: u32,
}

/// The location of a line in its [`Family`].
struct Slot {
    /// The index of its group's key vector.
    first_vector: usize,
    lane: usize,
}

impl Branch {
    pub fn remaining_count(self) -> u32 {
        (self.key >> COUNT_SHIFT) as u32 - self.tried_count
    }

    /// Returns its completed fraction, given that of its current square's subtree.
    pub fn estimate_progress(self, child_progress: f64) -> f64 {
        (f64::from(self.tried_count - 1) + child_progress)
            / f64::from(self.tried_count + self.remaining_count())
    }
}

impl Lines {
    pub fn new(subboard: &Subboard) -> Self {
        let n = subboard.size();
        let allowed = Vec::from_iter((0..n).map(|row| subboard.get_row(row)));
        let stride = 1 + n.div_ceil(64);
        let build_family = |is_column: bool| {
            let mut vectors = vec![[0; LANES]; n.div_ceil(LANES) * stride];
            vectors.iter_mut().step_by(stride).for_each(|keys| *keys = [PADDING; _]);
            for line in 0..n {
                let fields = &mut vectors[line / LANES * stride..];
                let lane = line % LANES;
                let distance = (2 * line + 1).abs_diff(n) as u64;
                fields[0][lane] = distance << DISTANCE_SHIFT
                    | if is_column { COLUMN_FLAG } else { 0 }
                    | line as u64;
                for square_index in
                    (0..n).filter(|&a| if is_column { allowed[a][line] } else { allowed[line][a] })
                {
                    fields[0][lane] += 1 << COUNT_SHIFT;
                    fields[1 + square_index / 64][lane] |= 1 << (square_index % 64);
                }
            }
            Family(vectors)
        };
        Self { families: [false, true].map(build_family), empty_count: n, stride }
    }

    fn iterate_keys(&self, family: usize) -> impl Iterator<Item = u64> {
        self.families[family]
            .0
            .iter()
            .step_by(self.stride)
            .flatten()
            .copied()
            .take(self.empty_count)
    }

    /// The line with the fewest safe squares, unless the board is full.
    pub fn select_mrv_line(&self) -> Option<Branch> {
        self.iterate_keys(0)
            .chain(self.iterate_keys(1))
            .min()
            .map(|key| Branch { key, tried_count: 0 })
    }

    /// Returns the location of line `index` in `family`.
    #[inline(always)]
    fn find_slot<S: Simd>(&self, simd: S, family: usize, index: u64) -> Slot {
        for first_vector in (0..self.families[family].0.len()).step_by(self.stride) {
            let keys = u64x8::load_array_ref(simd, &self.families[family].0[first_vector]);
            let lanes = (keys & (INDEX_MASK | PADDING)).simd_eq(index).to_bitmask();
            if lanes != 0 {
                return Slot { first_vector, lane: lanes.trailing_zeros() as usize };
            }
        }
        unreachable!("the line is empty")
    }

    /// Returns the branch's next square, cycling through its line's safe squares from
    /// `start_offset`.
    #[inline(always)]
    pub fn take_next_square<S: Simd>(
        &self,
        simd: S,
        branch: &mut Branch,
        start_offset: u32,
    ) -> Square {
        let family = usize::from(branch.key & COLUMN_FLAG != 0);
        let index = branch.key & INDEX_MASK;
        let Slot { first_vector, lane } = self.find_slot(simd, family, index);
        let mut skip_count =
            (branch.tried_count + start_offset) % (branch.key >> COUNT_SHIFT) as u32;
        branch.tried_count += 1;
        for (word, bits) in self.families[family].0[first_vector + 1..].iter().enumerate() {
            if skip_count < bits[lane].count_ones() {
                let rest = (0..skip_count).fold(bits[lane], |bits, _| bits & (bits - 1));
                let line = index as usize;
                let square_index = 64 * word + rest.trailing_zeros() as usize;
                return if family == 1 {
                    Square::new(square_index, line)
                } else {
                    Square::new(line, square_index)
                };
            }
            skip_count -= bits[lane].count_ones();
        }
        unreachable!("the key counts the line's squares")
    }

    /// Sets `self` to `parent` plus `queen`, and returns the result of [`Self::select_mrv_line`].
    #[inline(always)]
    pub fn place<S: Simd>(
        &mut self,
        simd: S,
        parent: &Self,
        queen: Square,
        geometry: &Geometry,
    ) -> Option<Branch> {
        self.empty_count = parent.empty_count - 1;
        self.stride = parent.stride;
        let row = queen.row as u64;
        let column = queen.column as u64;
        let stride = self.stride;
        let zero = u64x8::splat(simd, 0);
        let one = u64x8::splat(simd, 1);
        let mut min_keys = u64x8::splat(simd, PADDING);
        for (family, (line_index, square_index)) in
            [(row, column), (column, row)].into_iter().enumerate()
        {
            let old = &parent.families[family].0;
            let new = &mut self.families[family].0;
            let vector_count = parent.empty_count.div_ceil(LANES) * stride;
            new.resize(vector_count, [0; _]);
            for first_vector in (0..vector_count).step_by(stride) {
                let mut keys = u64x8::load_array_ref(simd, &old[first_vector]);
                // In a line `offset` away, the queen attacks `square_index` and `offset` to each
                // side.
                let offset = (keys & INDEX_MASK) - line_index;
                let mut attacked =
                    [zero + square_index, offset + square_index, zero + square_index - offset];
                if !geometry.is_contiguous() {
                    let lines = (keys & INDEX_MASK).to_array();
                    let [first, second] = geometry.list_attacked(family, lines, queen);
                    attacked[1] = u64x8::load_array(simd, first);
                    attacked[2] = u64x8::load_array(simd, second);
                }
                for word in first_vector + 1..first_vector + stride {
                    let mut mask = zero;
                    for square in &mut attacked {
                        mask |= (*square >> 6).simd_eq(0).select(one << (*square & 63), zero);
                        *square -= 64;
                    }
                    let safe = u64x8::load_array_ref(simd, &old[word]);
                    keys -= (safe & mask).count_ones() << COUNT_SHIFT;
                    (safe & !mask).store_array(&mut new[word]);
                }
                min_keys = offset.simd_eq(0).select(min_keys, min_keys.min(keys));
                keys.store_array(&mut new[first_vector]);
            }
            // The last line replaces the queen's line.
            let Slot { first_vector, lane } = parent.find_slot(simd, family, line_index);
            let last_vector = vector_count - stride;
            let last_lane = self.empty_count % LANES;
            for field in 0..stride {
                new[first_vector + field][lane] = new[last_vector + field][last_lane];
                new[last_vector + field][last_lane] = if field == 0 { PADDING } else { 0 };
            }
        }
        (self.empty_count > 0).then_some(Branch { key: min_keys.reduce_min(), tried_count: 0 })
    }

    /// Writes each empty line's count of safe squares.
    pub fn write_counts(&self, f: &mut fmt::Formatter<'_>, geometry: &Geometry) -> fmt::Result {
        f.write_str("squares left")?;
        for (family, kind) in ['r', 'c'].into_iter().enumerate() {
            let mut keys = Vec::from_iter(self.iterate_keys(family));
            keys.sort_unstable_by_key(|key| key & INDEX_MASK);
            for key in keys {
                let number = geometry.get_line(family, (key & INDEX_MASK) as usize) + 1;
                write!(f, " {kind}{number}:{}", key >> COUNT_SHIFT)?;
            }
        }
        Ok(())
    }
}
