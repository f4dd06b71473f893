//! One step of the [`frontier`](super::frontier) search: adding a row's queen to many placements.
//!
//! A placement is a record of `K` fields, shown here with their high bits on the left:
//!
//! | | field 0 | field 1 | field 2 |
//! |---|---|---|---|
//! | `K` = 3 | untried, unused columns | anti-diagonals | diagonals |
//! | `K` = 2 | anti-diagonals, unused columns | diagonals, untried columns | |
//! | `K` = 1, for the last row | untried, unused columns | | |
//!
//! The untried columns are meaningful only in a queue. Outside one they are 0 if `K` is 2, and
//! otherwise unspecified.

use std::ops::Range;

use fearless_simd::prelude::*;
use queens_simd_util::{Lists, MAX_LANES};

use super::row_trie::DiagonalWindow;
use crate::{BlockRow, Placement};

/// The number of vectors that each iteration of a loop processes.
const UNROLL: usize = 4;
/// A frontier is followed by this many records with no unused columns.
pub const PADDING: usize = UNROLL * MAX_LANES;
/// The width of each half of a field that holds both the untried and the unused columns.
const HALF_BITS: u32 = 16;
const LOW_HALF: u32 = (1 << HALF_BITS) - 1;

/// Returns the record of `placement`. `K` may be 2 only if [`can_pack`] holds.
pub fn encode_placement<const K: usize>(placement: Placement, window: DiagonalWindow) -> [u32; K] {
    let shift = get_diagonal_shift::<K>(window);
    let mut fields = [0; K];
    fields[0] = placement.unused_columns;
    fields[K - 2] |= placement.anti_diagonals >> window.first_anti_diagonal << shift;
    fields[K - 1] = placement.diagonals >> window.first_diagonal << shift;
    fields
}

/// Whether a field has room for both the diagonals of `window` and a set of columns.
pub fn can_pack(window: DiagonalWindow) -> bool {
    window.width + window.column_count <= u32::BITS
}

fn get_diagonal_shift<const K: usize>(window: DiagonalWindow) -> u32 {
    if K == 2 { window.column_count } else { 0 }
}

/// A row's constants, for records of `K` fields.
#[derive(Clone, Copy)]
struct RowVectors<S: Simd, const K: usize> {
    anti_diagonal_shift: S::u32s,
    diagonal_shift: S::u32s,
    allowed_columns: S::u32s,
}

impl<S: Simd, const K: usize> RowVectors<S, K> {
    #[inline(always)]
    fn new(simd: S, row: BlockRow, window: DiagonalWindow) -> Self {
        let shift = get_diagonal_shift::<K>(window);
        Self {
            anti_diagonal_shift: S::u32s::splat(simd, row.anti_diagonal_offset + shift),
            diagonal_shift: S::u32s::splat(simd, row.diagonal_offset + shift),
            allowed_columns: S::u32s::splat(simd, row.allowed_columns),
        }
    }

    #[inline(always)]
    fn get_free_columns(self, record: [S::u32s; K]) -> S::u32s {
        let attacked =
            record[K - 2] >> self.anti_diagonal_shift | record[K - 1] >> self.diagonal_shift;
        record[0] & self.allowed_columns & !attacked
    }
}

/// Adds a queen in one row to records of `K` fields.
#[derive(Clone, Copy)]
pub struct RowExpander<S: Simd, const K: usize> {
    simd: S,
    row: RowVectors<S, K>,
    window: DiagonalWindow,
    all_columns: S::u32s,
}

/// The result of taking one untried column from each entry of a vector.
#[derive(Clone, Copy)]
struct Choice<S: Simd, const K: usize> {
    /// Not zero in the lanes that have another untried column.
    untried: S::u32s,
    parent: [S::u32s; K],
    child: [S::u32s; K],
}

impl<S: Simd, const K: usize> RowExpander<S, K> {
    #[inline(always)]
    pub fn new(simd: S, row: BlockRow, window: DiagonalWindow) -> Self {
        Self {
            simd,
            row: RowVectors::new(simd, row, window),
            window,
            all_columns: S::u32s::splat(simd, (1 << window.column_count) - 1),
        }
    }

    /// Writes to `children` a record of `Q` fields for each free square of the row in each parent of
    /// `chunk`, and returns their number. `Q` is `K`, or 1 for the last row.
    ///
    /// A parent with no free square in `required_row`, which every block fills later, is dropped:
    /// further queens only attack more squares, so it has no complete placement.
    #[inline(always)]
    pub fn expand_parents<const Q: usize>(
        self,
        parents: &Lists<K>,
        chunk: Range<usize>,
        required_row: Option<BlockRow>,
        queue: &mut Lists<Q>,
        children: &mut Lists<Q>,
    ) -> usize {
        // Two calls, so that each inlined loop has no branch on the option.
        let queue_length = match required_row {
            Some(row) if Q > 1 => {
                let row = RowVectors::new(self.simd, row, self.window);
                self.enqueue_parents(parents, chunk, Some(row), queue)
            }
            _ => self.enqueue_parents(parents, chunk, None, queue),
        };
        self.drain_queue(queue, queue_length, children)
    }

    /// Enqueues each parent that has a free square in the row, and returns the queue's length.
    #[inline(always)]
    fn enqueue_parents<const Q: usize>(
        self,
        parents: &Lists<K>,
        chunk: Range<usize>,
        required_row: Option<RowVectors<S, K>>,
        queue: &mut Lists<Q>,
    ) -> usize {
        let mut queue_length = 0;
        let mut index = chunk.start;
        while index < chunk.end {
            for _ in 0..UNROLL {
                let parent = parents.load(self.simd, index);
                index += S::u32s::LEN;
                let free = self.row.get_free_columns(parent);
                let mut entry = [free; Q];
                entry.copy_from_slice(&parent[..Q]);
                match Q {
                    2 => entry[Q - 1] |= free,
                    _ => entry[0] = free << HALF_BITS | parent[0] & self.all_columns,
                }
                let keep = match required_row {
                    Some(row) => free.min(row.get_free_columns(parent)),
                    None => free,
                };
                queue.push::<S>(&mut queue_length, keep, entry);
            }
        }
        queue_length
    }

    /// Writes a child for each untried column in `queue`, and returns the number of children.
    #[inline(always)]
    fn drain_queue<const Q: usize>(
        self,
        queue: &mut Lists<Q>,
        mut queue_length: usize,
        children: &mut Lists<Q>,
    ) -> usize {
        let group_size = UNROLL * S::u32s::LEN;
        // Each dequeued entry produces one child, so this is also the index of the queue's head.
        let mut child_count = 0;
        while child_count + group_size <= queue_length {
            for _ in 0..UNROLL {
                let choice = self.pop_column(queue.load(self.simd, child_count));
                children.store::<S>(child_count, choice.child);
                queue.push::<S>(&mut queue_length, choice.untried, choice.parent);
                child_count += S::u32s::LEN;
            }
        }
        // The last entries stay in registers: loading what was just stored would stall.
        let zero = S::u32s::splat(self.simd, 0);
        let mut untried = [zero; UNROLL];
        let mut entries = [[zero; Q]; UNROLL];
        let lanes = S::u32s::from_fn(self.simd, |lane| lane as u32);
        for (vector_index, (untried, entry)) in untried.iter_mut().zip(&mut entries).enumerate() {
            let index = child_count + vector_index * S::u32s::LEN;
            *entry = queue.load(self.simd, index);
            *untried = (lanes + index as u32).simd_lt(queue_length as u32).select(!zero, zero);
        }
        loop {
            let mut any_untried = zero;
            for (untried, entry) in untried.iter_mut().zip(&mut entries) {
                let choice = self.pop_column(*entry);
                children.push::<S>(&mut child_count, *untried, choice.child);
                *untried = choice.untried.min(*untried);
                *entry = choice.parent;
                any_untried |= *untried;
            }
            if any_untried.simd_eq(0).all_true() {
                return child_count;
            }
        }
    }

    /// Places a queen in the lowest untried column of each entry. A lane without one gives garbage.
    #[inline(always)]
    fn pop_column<const Q: usize>(self, entry: [S::u32s; Q]) -> Choice<S, Q> {
        let mut parent = entry;
        let mut child = entry;
        let bit;
        let untried;
        if Q == 2 {
            parent[Q - 1] &= entry[Q - 1] - 1;
            bit = entry[Q - 1] ^ parent[Q - 1];
            untried = parent[Q - 1] & self.all_columns;
            child[Q - 1] &= !self.all_columns;
        } else {
            parent[0] &= entry[0] - (1 << HALF_BITS);
            bit = (entry[0] ^ parent[0]) >> HALF_BITS;
            untried = parent[0] & !LOW_HALF;
        }
        child[0] ^= bit;
        if Q > 1 {
            child[Q.saturating_sub(2)] |= bit << self.row.anti_diagonal_shift;
            child[Q - 1] |= bit << self.row.diagonal_shift;
        }
        Choice { untried, parent, child }
    }
}
