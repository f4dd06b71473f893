//! Converting units to the flat arrays that the kernel reads.

use bytemuck::{Pod, Zeroable};
use queens_core::Error;
use queens_split::Parity::Odd;
use queens_split::{Side, Units};
use rayon::prelude::*;

use crate::groups::Group;
use crate::layout::{BlockLayout, DeviceLimits};

/// A tile of the major side is closed once it has this many roots.
const TILE_ROOT_COUNT: usize = 1 << 22;
/// The classes of this many groups are listed in parallel.
const LISTING_CHUNK_SIZE: usize = 32;
/// The kernel accesses a table plane 8 cells at a time.
const MIN_ODD_COLUMNS: u32 = 4;

/// Returns whether the kernel can compute `units`. It needs two rows in each right block.
pub fn is_kernel_supported(units: &Units) -> bool {
    units.geometry.line_count(Odd) >= MIN_ODD_COLUMNS
        && count_right_rows(&units.major).min(count_right_rows(&units.minor)) >= 2
}

/// Returns the number of rows in each of the right blocks of `side`.
pub fn count_right_rows(side: &Side) -> u32 {
    side.sets[0].right.len() as u32
}

/// `RowGroup` of `count.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RowGroup {
    right_rows: u64,
    first_root: u32,
    root_count: u32,
    first_class_size: u32,
    factors: [u8; 2],
    ties: [u8; 2],
}

/// A placement of a left block. Bit `j` of each mask attacks column `j` of the row with index 0 in
/// the right block of the same colour.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Root {
    anti_diagonals: u32,
    diagonals: u32,
}

/// Some groups of one side, with the classes of their left blocks.
#[derive(Default)]
pub struct Tile {
    pub groups: Vec<RowGroup>,
    pub roots: Vec<Root>,
}

impl Tile {
    /// Takes groups of `side` from the front of `groups` until the tile has `root_limit` roots.
    fn take_groups(
        side: &Side,
        other_side: &Side,
        groups: &mut &[Group],
        root_limit: usize,
    ) -> Self {
        // Each step in a row's index moves its anti-diagonals up one and its diagonals down one.
        let row = other_side.sets[0].right[0];
        let list_classes = |group: &Group| {
            let mut roots = Vec::with_capacity(256);
            let mut first_class_size = None;
            for set in group.list_sets() {
                side.visit_class(set, |placement| {
                    roots.push(Root {
                        anti_diagonals: placement
                            .anti_diagonals
                            .rotate_right(row.anti_diagonal_offset - row.index),
                        diagonals: placement
                            .diagonals
                            .rotate_right(row.diagonal_offset + row.index),
                    });
                });
                first_class_size.get_or_insert(roots.len() as u32);
            }
            (roots, first_class_size.unwrap_or(0))
        };
        let mut tile = Self::default();
        while !groups.is_empty() && tile.roots.len() < root_limit {
            let chunk;
            (chunk, *groups) = groups.split_at(LISTING_CHUNK_SIZE.min(groups.len()));
            let classes: Vec<_> = chunk.par_iter().map(list_classes).collect();
            for (group, (roots, first_class_size)) in chunk.iter().zip(classes) {
                let mut row_group = RowGroup {
                    right_rows: group.pack_right_rows(),
                    first_root: tile.roots.len() as u32,
                    root_count: roots.len() as u32,
                    first_class_size,
                    ..Zeroable::zeroed()
                };
                for (index, set) in group.list_sets().enumerate() {
                    row_group.factors[index] = set.weight.factor as u8;
                    row_group.ties[index] = set.weight.ties as u8;
                }
                tile.groups.push(row_group);
                tile.roots.extend(roots);
            }
        }
        tile
    }
}

/// What the kernel needs for every tile of a piece's major side.
pub struct PiecePlan<'a> {
    pub units: &'a Units,
    pub layout: BlockLayout,
    /// For 0, 1 and 2 ties, the weight of each table cell.
    pub weights: Vec<u8>,
    /// The whole minor side, which has at most 6,435 classes of under 7! roots.
    pub minor_tile: Tile,
    pub major_groups: Vec<Group<'a>>,
}

impl<'a> PiecePlan<'a> {
    /// Plans `units`, for which [`is_kernel_supported`] must hold.
    pub fn new(units: &'a Units, limits: DeviceLimits) -> Result<Self, Error> {
        let Units { geometry, major, minor, .. } = units;
        let column_count = geometry.line_count(Odd);
        let max_row_count = count_right_rows(major).max(count_right_rows(minor));
        let layout = BlockLayout::select(limits, column_count, max_row_count)?;

        // A cell's index is the set of the minor colour's odd columns, without column 0.
        let column_sets = (0..1u32 << (column_count - 1))
            .map(|cell| cell << 1 | u32::from(cell.count_ones() != count_right_rows(major)));
        let weights = (0..3).flat_map(|ties| {
            column_sets
                .clone()
                .map(move |columns| units.weights.get_column_weight(columns, ties) as u8)
        });
        let minor_groups = Group::partition_side(*geometry, minor, layout.minor_group_size);
        Ok(Self {
            units,
            layout,
            weights: weights.collect(),
            minor_tile: Tile::take_groups(minor, major, &mut &minor_groups[..], usize::MAX),
            major_groups: Group::partition_side(*geometry, major, layout.major_group_size),
        })
    }

    /// Takes a tile of bounded size from the front of `groups`, which are of the major side.
    pub fn take_major_tile(&self, groups: &mut &[Group]) -> Tile {
        Tile::take_groups(&self.units.major, &self.units.minor, groups, TILE_ROOT_COUNT)
    }
}

#[cfg(test)]
mod tests;
