//! The job for unbalanced colour counts: tabulate the minor colour, then search the major one.
//!
//! Few pairs of major-colour block placements are compatible, so a search that prunes is faster than
//! a join. For one row set of the major side, the table has a row for each row set in a tile of the
//! minor side, and a cell for each set of odd columns. Each placement found adds its cell to the sum.

use std::ops::Range;

use fearless_simd::Simd;
use queens_core::Error;

use super::Scratch;
use super::bit_slices::ClassifiedPlacement;
use super::join::{self, Code, EncodedClass, Encoder, join_classes};
use super::row_trie::RowTrie;
use crate::Parity::{Even, Odd};
use crate::job::{Job, StepCallback};
use crate::{OrbitWeight, Placement, RowSet, Side, Units};

/// The approximate maximum number of table cells, which keeps the table in the L2 cache.
const MAX_TABLE_CELLS: usize = 3 << 16;
/// The minimum number of table rows: a smaller tile would share too little of the search.
const MIN_TILE_SIZE: usize = 64;

/// A subset of the minor side's row sets.
struct Tile<'a> {
    sets: Vec<&'a RowSet>,
    /// The weights of `sets`, copied so that reading one does not miss the cache.
    weights: Vec<OrbitWeight>,
    right_blocks: RowTrie,
    codes: Vec<Code>,
    /// In ascending order of size; empty unless the minor colour is joined.
    left_classes: Vec<LeftClass>,
}

struct LeftClass {
    set_index: usize,
    code_range: Range<usize>,
}

impl<'a> Tile<'a> {
    fn new(sets: &[&'a RowSet], encoder: Option<&Encoder>, column_count: u32) -> Self {
        let mut codes = Vec::new();
        let mut left_classes = Vec::new();
        if let Some(encoder) = encoder {
            left_classes.extend(sets.iter().enumerate().map(|(set_index, set)| LeftClass {
                set_index,
                code_range: encoder.encode_class(&set.left, &mut codes),
            }));
            left_classes.sort_unstable_by_key(|class| class.code_range.len());
        }
        let weights = sets.iter().map(|set| set.weight).collect();
        let right_blocks = RowTrie::new(sets, column_count);
        Self { sets: sets.to_vec(), weights, right_blocks, codes, left_classes }
    }
}

/// The data of one batch member that is the same for every major row set.
struct Member<'a> {
    units: &'a Units,
    /// `None` if the minor colour has too many queens for a join, and is searched too.
    encoder: Option<Encoder>,
    tiles: Vec<Tile<'a>>,
    /// Indexed by the odd columns, and then by the number of ties.
    weights: Vec<[u8; 3]>,
}

impl<'a> Member<'a> {
    fn new<S: Simd>(units: &'a Units, cells_per_row: usize) -> Self {
        let geometry = units.geometry;
        let Side { parity, columns, sets } = &units.minor;
        let encoder = (units.minor_queen_count() <= 2 * join::MAX_QUEENS).then(|| {
            Encoder::new::<S>(
                geometry.list_rows(geometry.full_mask(*parity), *parity, Even),
                *columns,
            )
        });
        let mut sets = Vec::from_iter(sets);
        // A tile of neighbouring sets has the most rows in common.
        sets.sort_unstable_by_key(|set| &set.right);
        let tile_count = sets.len().div_ceil(MIN_TILE_SIZE.max(MAX_TABLE_CELLS / cells_per_row));
        let chunks = sets.chunks(sets.len().div_ceil(tile_count));
        let tiles = chunks
            .map(|sets| Tile::new(sets, encoder.as_ref(), geometry.line_count(Odd)))
            .collect();
        let get_weights =
            |columns| [0, 1, 2].map(|ties| units.weights.get_column_weight(columns, ties) as u8);
        let weights = (0..=geometry.full_mask(Odd)).map(get_weights).collect();
        Self { units, encoder, tiles, weights }
    }
}

/// One row set of one member's major side.
#[derive(Clone, Copy)]
struct MajorSet<'a> {
    member_index: usize,
    row_set: &'a RowSet,
}

/// A batch, with a part for each distinct major row set, and a step for each tile of each member
/// that has that row set.
pub struct ByRows<'a, S> {
    simd: S,
    members: Vec<Member<'a>>,
    parts: Vec<Vec<MajorSet<'a>>>,
    column_sets: Vec<usize>,
}

impl<'a, S: Simd> ByRows<'a, S> {
    pub fn new(simd: S, batch: &'a [Units]) -> Self {
        let column_sets =
            Vec::from_iter(super::list_column_sets(batch).into_iter().map(|set| set as usize));
        let members =
            batch.iter().map(|units| Member::new::<S>(units, column_sets.len() + 1)).collect();
        let mut major_sets = Vec::new();
        for (member_index, units) in batch.iter().enumerate() {
            let row_sets = units.major.sets.iter();
            major_sets.extend(row_sets.map(|row_set| MajorSet { member_index, row_set }));
        }
        major_sets.sort_by_key(|set| set.row_set.mask);
        let groups = major_sets.chunk_by(|a, b| a.row_set.mask == b.row_set.mask);
        Self { simd, members, parts: groups.map(Vec::from).collect(), column_sets }
    }

    /// Assigns the table's cells for `major_set`, and bit-slices its right block if it is joined.
    fn prepare_part(&self, major_set: &RowSet, scratch: &mut Scratch) {
        let Scratch { slices, cell_index, placements, .. } = scratch;
        let odd_columns = self.members[0].units.geometry.full_mask(Odd);
        if self.members[0].encoder.is_none() {
            return cell_index.assign_cells(odd_columns, &self.column_sets);
        }
        placements.clear();
        Placement::empty(odd_columns).extend(&major_set.right, |placement| {
            let class = (odd_columns ^ placement.unused_columns) as usize;
            placements.push(ClassifiedPlacement { class, placement });
        });
        slices.load_classes(self.column_sets.iter().copied(), placements);
        cell_index.assign_cells(odd_columns, &slices.classes);
    }

    /// Counts the minor colour's placements, into one table row for each row set of `tile`.
    fn fill_table(&self, member: &Member, major_set: &RowSet, tile: &Tile, scratch: &mut Scratch) {
        let Scratch { search, slices, masks, cell_index, minor_table: table, .. } = scratch;
        let column_sets = &cell_index.column_sets;
        table.reset_layout(tile.sets.len(), column_sets.len() + 1, |ties, cell| {
            column_sets.get(cell).map_or(0, |&columns| member.weights[columns][ties].into())
        });
        let count_ties = |row: usize| (major_set.weight.ties + tile.weights[row].ties) as usize;
        if let Some(encoder) = &member.encoder {
            // The join does not write the sentinel cell if that is alone in its group.
            (0..tile.sets.len()).for_each(|row| table.clear_last_group(row));
            let classes = Vec::from_iter(tile.left_classes.iter().map(|class| EncodedClass {
                codes: &tile.codes[class.code_range.clone()],
                table_row: class.set_index,
                ties: count_ties(class.set_index),
            }));
            return join_classes(self.simd, encoder, &classes, slices, masks, table);
        }
        let right_block = RowTrie::new(&[major_set], member.units.geometry.line_count(Odd));
        let odd_columns = member.units.geometry.full_mask(Odd);
        for (row, set) in tile.sets.iter().enumerate() {
            table.get_row(row, 0).cells.fill(Default::default());
            let class = list_left_class(member.units, &member.units.minor, set);
            search.extend_class(self.simd, &class, &right_block, |_, unused_masks| {
                cell_index.accumulate_counts(
                    table,
                    row,
                    count_ties(row),
                    odd_columns,
                    unused_masks,
                );
            });
        }
    }
}

/// Returns the placements of the left block of `set`, ready to be extended into a right block.
fn list_left_class(units: &Units, side: &Side, set: &RowSet) -> Vec<Placement> {
    let mut class = Vec::with_capacity(256);
    side.visit_class(set, |placement| {
        class.push(placement.with_columns(units.geometry.full_mask(Odd)))
    });
    class
}

impl<S: Simd> Job for ByRows<'_, S> {
    fn part_count(&self) -> usize {
        self.parts.len()
    }

    fn step_count(&self, part: usize) -> usize {
        self.parts[part].iter().map(|set| self.members[set.member_index].tiles.len()).sum()
    }

    fn run_steps(
        &self,
        part: usize,
        steps: Range<usize>,
        on_step: StepCallback,
    ) -> Result<(), Error> {
        Scratch::with_thread_local(|scratch| {
            self.prepare_part(self.parts[part][0].row_set, scratch);
            let mut step_indices = 0..;
            for &MajorSet { member_index, row_set } in &self.parts[part] {
                let member = &self.members[member_index];
                let class = list_left_class(member.units, &member.units.major, row_set);
                let tile_steps = member.tiles.iter().zip(&mut step_indices);
                for (tile, _) in tile_steps.filter(|(_, step)| steps.contains(step)) {
                    self.fill_table(member, row_set, tile, scratch);
                    let Scratch { search, cell_index, minor_table, .. } = scratch;
                    let mut value = 0;
                    search.extend_class(self.simd, &class, &tile.right_blocks, |row, leaves| {
                        // At most 2¹⁴ leaves of under 2³⁰ each, times at most 8, fits a `u64`.
                        let factor = row_set.weight.factor * tile.weights[row].factor;
                        let sum = cell_index.sum_cells(minor_table.get_window(row), leaves);
                        value += u128::from(sum * u64::from(factor));
                    });
                    on_step(member_index, value)?;
                }
            }
            Ok(())
        })
    }
}
