//! Bit-sliced classes: one bit per placement, so that one AND tests 512 placements against a square.
//!
//! ```text
//!                        class 7           class 2        …32 lanes
//! present          1111111111111111  0011111111111111
//! anti-diagonal 0  0000010000000100  0000000000000000     the placements that occupy it
//! anti-diagonal 1  1000000100100000  0001000010000001
//! ```

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::prelude::*;

use crate::geometry::iter_set_bits;
use crate::{MAX_SIZE, Placement};

/// The number of classes in a group, which is one 512-bit vector wide.
pub const LANES: usize = 32;
const LANE_BITS: usize = u16::BITS as usize;

pub type BitVector = [u16; LANES];

/// Up to 16 placements of each class in a group.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Layer {
    pub present: BitVector,
    pub anti_diagonals: [BitVector; MAX_SIZE],
    pub diagonals: [BitVector; MAX_SIZE],
}

/// The lanes of some layers of one group that fill one vector.
#[derive(Clone, Copy)]
pub struct Strip<'a> {
    pub layers: &'a [Layer],
    /// The index of its first class in [`BitSlices::classes`].
    pub first_cell: usize,
    /// Whether no earlier strip has these classes.
    pub is_first: bool,
}

impl Strip<'_> {
    /// Loads this strip's lanes of `bits`.
    #[inline(always)]
    pub fn load_lanes<S: Simd>(self, simd: S, bits: &BitVector) -> S::u16s {
        S::u16s::from_slice(simd, &bits[self.first_cell % LANES..][..S::u16s::LEN])
    }
}

/// A placement, and the identifier of its class.
pub struct ClassifiedPlacement {
    pub class: usize,
    pub placement: Placement,
}

/// Where the next placement of a class is stored.
#[derive(Clone)]
struct Cursor {
    lane: usize,
    /// Counted across all layers.
    bit_index: usize,
}

/// Classes of one block, one per lane.
#[derive(Default)]
pub struct BitSlices {
    layers: Vec<Layer>,
    /// The layers of each group.
    layer_ranges: Vec<Range<usize>>,
    /// The class in each lane. Classes are sorted by size, which minimises padding bits.
    pub classes: Vec<usize>,
}

impl BitSlices {
    /// Divides the placements into strips of `lane_count` lanes and at most `max_layer_count` layers.
    /// Each class is in at least one; other layers without placements are omitted.
    pub fn iter_strips(
        &self,
        lane_count: usize,
        max_layer_count: usize,
    ) -> impl Iterator<Item = Strip<'_>> {
        (0..self.classes.len()).step_by(lane_count).flat_map(move |first_cell| {
            let layers = &self.layers[self.layer_ranges[first_cell / LANES].clone()];
            // The first class of a strip is its largest.
            let is_occupied = |layer: &Layer| layer.present[first_cell % LANES] != 0;
            let layer_count = layers.partition_point(is_occupied).max(1);
            let chunks = layers[..layer_count].chunks(max_layer_count).enumerate();
            chunks.map(move |(index, layers)| Strip { layers, first_cell, is_first: index == 0 })
        })
    }

    /// Replaces the contents with those `placements` whose class is in `classes`.
    pub fn load_classes(
        &mut self,
        classes: impl Iterator<Item = usize>,
        placements: &[ClassifiedPlacement],
    ) {
        self.classes.clear();
        self.classes.extend(classes);
        let class_limit = self.classes.iter().max().map_or(0, |max_class| max_class + 1);
        let iter_placements = || placements.iter().filter(|entry| entry.class < class_limit);
        let mut class_sizes = vec![0usize; class_limit];
        iter_placements().for_each(|entry| class_sizes[entry.class] += 1);
        self.classes.sort_unstable_by_key(|&class| Reverse(class_sizes[class]));

        let mut cursors = vec![None; class_limit];
        self.layers.clear();
        self.layer_ranges.clear();
        for group in self.classes.chunks(LANES) {
            for (lane, &class) in group.iter().enumerate() {
                cursors[class] = Some(Cursor { lane, bit_index: self.layers.len() * LANE_BITS });
            }
            let layer_count = class_sizes[group[0]].div_ceil(LANE_BITS).max(1);
            let layer_range = self.layers.len()..self.layers.len() + layer_count;
            self.layers.resize_with(layer_range.end, Layer::default);
            self.layer_ranges.push(layer_range);
        }
        for ClassifiedPlacement { class, placement } in iter_placements() {
            let Some(Cursor { lane, bit_index }) = &mut cursors[*class] else { continue };
            let layer = &mut self.layers[*bit_index / LANE_BITS];
            let bit = 1 << (*bit_index % LANE_BITS);
            *bit_index += 1;
            layer.present[*lane] |= bit;
            iter_set_bits(placement.anti_diagonals)
                .for_each(|index| layer.anti_diagonals[index as usize][*lane] |= bit);
            iter_set_bits(placement.diagonals)
                .for_each(|index| layer.diagonals[index as usize][*lane] |= bit);
        }
    }
}
