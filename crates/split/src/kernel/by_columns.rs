//! The job for balanced colour counts: join both colours, for one set of odd columns at a time.
//!
//! With `ce` and `co` fixed, each colour's counts are a matrix over `re` and `ro`, and the sum is
//! that of the two matrices' element-wise product.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Simd;
use queens_core::Error;

use super::Scratch;
use super::bit_slices::{BitSlices, ClassifiedPlacement};
use super::join::{Code, CompatibilityMasks, EncodedClass, Encoder, join_classes};
use super::table::Table;
use crate::Parity::Odd;
use crate::job::{Job, StepCallback};
use crate::{Geometry, OrbitWeight, RowSet, Side, Units};

/// One side of one batch member, with its left classes bit-sliced.
struct SlicedSide<'a> {
    side: &'a Side,
    slices: BitSlices,
    /// The weight of each lane's row set.
    weights: Vec<OrbitWeight>,
}

impl<'a> SlicedSide<'a> {
    fn new(side: &'a Side) -> Self {
        let mut placements = Vec::new();
        for (class, set) in side.sets.iter().enumerate() {
            side.visit_class(set, |placement| {
                placements.push(ClassifiedPlacement { class, placement })
            });
        }
        let mut slices = BitSlices::default();
        slices.load_classes(0..side.sets.len(), &placements);
        let weights = slices.classes.iter().map(|&class| side.sets[class].weight).collect();
        Self { side, slices, weights }
    }

    fn get_row_set(&self, lane: usize) -> &'a RowSet {
        &self.side.sets[self.slices.classes[lane]]
    }
}

/// A row set that occurs in at least one member of the batch.
struct SharedRowSet<'a> {
    row_set: &'a RowSet,
    /// Its lane in each member that has it.
    lane_by_member: Vec<Option<usize>>,
}

/// The major sides, or the minor sides, of all members of a batch.
struct BatchSide<'a> {
    members: Vec<SlicedSide<'a>>,
    row_sets: Vec<SharedRowSet<'a>>,
}

impl<'a> BatchSide<'a> {
    fn new(sides: impl Iterator<Item = &'a Side>) -> Self {
        let members = Vec::from_iter(sides.map(SlicedSide::new));
        let mut row_sets = BTreeMap::new();
        for (member_index, member) in members.iter().enumerate() {
            for lane in 0..member.side.sets.len() {
                let row_set = member.get_row_set(lane);
                let shared = row_sets.entry(row_set.mask).or_insert_with(|| SharedRowSet {
                    row_set,
                    lane_by_member: vec![None; members.len()],
                });
                shared.lane_by_member[member_index] = Some(lane);
            }
        }
        Self { members, row_sets: row_sets.into_values().collect() }
    }

    fn encode_right_blocks<S: Simd>(&self, geometry: Geometry, columns: u32) -> RightBlocks<'_> {
        let parity = self.members[0].side.parity;
        let rows = geometry.list_rows(geometry.full_mask(parity), parity, Odd);
        let encoder = Encoder::new::<S>(rows, columns);
        // Preallocated, because reallocating would often take another thread's allocator lock.
        let mut codes = Vec::with_capacity(1 << 13);
        let mut classes = Vec::from_iter(self.row_sets.iter().map(|shared| RightClass {
            code_range: encoder.encode_class(&shared.row_set.right, &mut codes),
            lane_by_member: &shared.lane_by_member,
        }));
        classes.sort_unstable_by_key(|class| class.code_range.len());
        RightBlocks { members: &self.members, encoder, codes, classes }
    }
}

/// The classes of one side's right blocks on one set of columns.
struct RightBlocks<'a> {
    members: &'a [SlicedSide<'a>],
    encoder: Encoder,
    codes: Vec<Code>,
    /// In ascending order of size.
    classes: Vec<RightClass<'a>>,
}

struct RightClass<'a> {
    code_range: Range<usize>,
    lane_by_member: &'a [Option<usize>],
}

impl RightBlocks<'_> {
    /// Fills `table` with one colour's counts for one member, by joining these right blocks with the
    /// left blocks of `other_side`. A cell is weighted by the `factor` of its lane's row set, times
    /// the element of `weight_by_ties` for both row sets.
    fn fill_table<S: Simd>(
        &self,
        simd: S,
        member_index: usize,
        other_side: &BatchSide,
        weight_by_ties: [u32; 4],
        masks: &mut CompatibilityMasks,
        table: &mut Table,
    ) {
        let own = &self.members[member_index];
        let other = &other_side.members[member_index];
        table.reset_layout(own.side.sets.len(), other.side.sets.len(), |ties, lane| {
            let weight = other.weights[lane];
            weight.factor * weight_by_ties[ties + weight.ties as usize]
        });
        let mut classes = Vec::with_capacity(self.classes.len());
        classes.extend(self.classes.iter().filter_map(|class| {
            let table_row = class.lane_by_member[member_index]?;
            let ties = own.weights[table_row].ties as usize;
            Some(EncodedClass { codes: &self.codes[class.code_range.clone()], table_row, ties })
        }));
        join_classes(simd, &self.encoder, &classes, &other.slices, masks, table);
    }
}

/// A batch, with a part for each set of odd columns and a step for each member.
pub struct ByColumns<'a, S> {
    simd: S,
    batch: &'a [Units],
    major: BatchSide<'a>,
    minor: BatchSide<'a>,
    column_sets: Vec<u32>,
}

impl<'a, S: Simd> ByColumns<'a, S> {
    pub fn new(simd: S, batch: &'a [Units]) -> Self {
        let major = BatchSide::new(batch.iter().map(|units| &units.major));
        let minor = BatchSide::new(batch.iter().map(|units| &units.minor));
        Self { simd, batch, major, minor, column_sets: super::list_column_sets(batch) }
    }
}

impl<S: Simd> Job for ByColumns<'_, S> {
    fn part_count(&self) -> usize {
        self.column_sets.len()
    }

    fn step_count(&self, _part: usize) -> usize {
        self.batch.len()
    }

    fn run_steps(
        &self,
        part: usize,
        steps: Range<usize>,
        on_step: StepCallback,
    ) -> Result<(), Error> {
        Scratch::with_thread_local(|Scratch { masks, major_table, minor_table, .. }| {
            let Self { simd, major, minor, .. } = self;
            let geometry = self.batch[0].geometry;
            let minor_columns = self.column_sets[part];
            let major_columns = geometry.full_mask(Odd) ^ minor_columns;
            // A side's right blocks have the opposite colour to the side.
            let minor_blocks = major.encode_right_blocks::<S>(geometry, minor_columns);
            let major_blocks = minor.encode_right_blocks::<S>(geometry, major_columns);
            for index in steps {
                let weights = [0, 1, 2, 3]
                    .map(|ties| self.batch[index].weights.get_column_weight(minor_columns, ties));
                if weights[0] == 0 {
                    on_step(index, 0)?;
                    continue;
                }
                // Only one of the two tables includes the weight of the columns.
                minor_blocks.fill_table(*simd, index, minor, weights, masks, minor_table);
                major_blocks.fill_table(*simd, index, major, [1; 4], masks, major_table);
                on_step(index, minor_table.compute_product_trace(*simd, major_table))?;
            }
            Ok(())
        })
    }
}
