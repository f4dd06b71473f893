//! The [`Lines`] at each depth of the search.
//!
//! Keeping them all would take 140 MB at n = 1,024. So among the large ones, near the root, only
//! every 32nd is a *checkpoint* with a slot of its own. The others share slots, and are recomputed
//! from their checkpoint if the search backtracks to them, which at those depths is rare.

use fearless_simd::Simd;
use queens_core::Square;

use crate::geometry::Geometry;
use crate::lines::{Branch, Lines};

const CHECKPOINT_INTERVAL: usize = 32;
/// A depth with at most this many empty rows always has its own slot.
const MAX_UNSHARED_ROW_COUNT: usize = 128;

#[derive(Clone, Default)]
struct Slot {
    lines: Lines,
    /// The depth that was last written here.
    depth: usize,
}

#[derive(Clone)]
pub struct Levels<'a> {
    slots: Vec<Slot>,
    first_unshared_depth: usize,
    geometry: &'a Geometry<'a>,
}

impl<'a> Levels<'a> {
    pub fn new(root: Lines, row_count: usize, geometry: &'a Geometry<'a>) -> Self {
        let mut slots = vec![Slot::default(); row_count + 1];
        slots[0].lines = root;
        let first_unshared_depth = row_count.saturating_sub(MAX_UNSHARED_ROW_COUNT);
        Self { slots, first_unshared_depth, geometry }
    }

    #[inline(always)]
    fn get_slot_index(&self, depth: usize) -> usize {
        let is_shared =
            depth < self.first_unshared_depth && !depth.is_multiple_of(CHECKPOINT_INTERVAL);
        if is_shared { depth % CHECKPOINT_INTERVAL } else { depth }
    }

    /// Returns the lines at a `depth` of the current path, unless they have been overwritten.
    #[inline(always)]
    pub fn get_lines(&self, depth: usize) -> Option<&Lines> {
        let slot = &self.slots[self.get_slot_index(depth)];
        (slot.depth == depth).then_some(&slot.lines)
    }

    /// Returns the depth of the last checkpoint at or above `depth`.
    pub fn get_checkpoint_depth(depth: usize) -> usize {
        depth - depth % CHECKPOINT_INTERVAL
    }

    /// Computes the lines at `depth + 1` from those at `depth`, which must be present.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, depth: usize, queen: Square) -> Option<Branch> {
        let indices = [self.get_slot_index(depth), self.get_slot_index(depth + 1)];
        let [parent, child] =
            self.slots.get_disjoint_mut(indices).expect("consecutive depths have different slots");
        child.depth = depth + 1;
        child.lines.place(simd, &parent.lines, queen, self.geometry)
    }
}
