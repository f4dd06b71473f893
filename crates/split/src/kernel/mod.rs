//! The vector kernel: one generic implementation for every instruction set.
//!
//! It has two algorithms. A [`join`] counts a colour's placements by popcount, at a cost per *pair*
//! of block placements. A [`frontier`] search enumerates them, at a cost per placement *found*. The
//! more queens a colour has, the fewer pairs are placements, so a batch is summed [`by_columns`] with
//! two joins if both colours have few queens, and otherwise [`by_rows`] with a search.

mod bit_slices;
mod by_columns;
mod by_rows;
mod cell_index;
mod expansion;
mod frontier;
mod join;
mod row_trie;
mod table;

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};

use crate::Parity::Odd;
use crate::Units;
use crate::job::Job;

/// The maximum number of major-colour queens for which a join was measured to be faster than a search.
const MAX_JOINED_MAJOR_QUEENS: usize = 10;

/// Creates the job that sums `batch`, whose `ce` all have the same popcount. The batch's members
/// share the enumeration of the right blocks, which does not depend on `ce`.
pub fn create_job(level: Level, batch: &[Units]) -> Box<dyn Job + '_> {
    fn create_generic_job<S: Simd>(simd: S, batch: &[Units]) -> Box<dyn Job + '_> {
        let major_queen_count = batch[0].geometry.size() as usize - batch[0].minor_queen_count();
        if major_queen_count <= MAX_JOINED_MAJOR_QUEENS {
            Box::new(by_columns::ByColumns::new(simd, batch))
        } else {
            Box::new(by_rows::ByRows::new(simd, batch))
        }
    }
    dispatch!(level, simd => create_generic_job(simd, batch))
}

/// One thread's reusable buffers.
struct Scratch {
    search: frontier::FrontierSearch,
    placements: Vec<bit_slices::ClassifiedPlacement>,
    slices: bit_slices::BitSlices,
    masks: Box<join::CompatibilityMasks>,
    cell_index: cell_index::CellIndex,
    major_table: table::Table,
    minor_table: table::Table,
}

impl Scratch {
    /// Calls `action` with the current thread's buffers.
    fn with_thread_local<T>(action: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
            search: frontier::FrontierSearch::new(),
            placements: Vec::new(),
            slices: bit_slices::BitSlices::default(),
            masks: bytemuck::zeroed_box(),
            cell_index: cell_index::CellIndex::new(),
            major_table: table::Table::default(),
            minor_table: table::Table::default(),
        }));
        SCRATCH.with_borrow_mut(action)
    }
}

/// Returns the sets of odd columns that the minor colour can occupy, and that have a nonzero weight
/// in some member of `batch`.
fn list_column_sets(batch: &[Units]) -> Vec<u32> {
    let queen_count = batch[0].major.sets[0].right.len() as u32;
    let has_weight =
        |columns| batch.iter().any(|units| units.weights.get_column_weight(columns, 0) > 0);
    (0..=batch[0].geometry.full_mask(Odd))
        .filter(|&columns| columns.count_ones() == queen_count)
        .filter(|&columns| batch[0].allows_minor_columns(columns) && has_weight(columns))
        .collect()
}
