//! The breadth-first vector search.
//!
//! Each row has a queue of placements that have a square left to try in it. A step takes a vector
//! of them and tries each one's lowest square. A child with a free square in the next row joins
//! that row's queue, and a parent with more to try joins its own again.
//!
//! A queue entry thus represents one queen. It records the index of its parent's entry, so a
//! solution is reconstructed by following those links, and no lane has to carry its path.

use std::ops::{BitOr, Shl};

use fearless_simd::prelude::*;
use queens_simd_util::{CAPACITY, Lists, MAX_LANES};

use crate::key::COLUMN_BITS;
use crate::prefixes::Prefix;

/// An entry has five values: squares to try, the parent's entry, and the three attack masks.
const UNPACKED_FIELDS: usize = 5;
/// Each field costs a compress and a store, so masks of at most [`HALF_BITS`] share fields in pairs.
const PACKED_FIELDS: usize = 3;
const HALF_BITS: u32 = 16;
const LOW_HALF: u32 = (1 << HALF_BITS) - 1;

/// A row's queue is drained once it has this many entries, and a step adds at most a vector.
/// An entry is requeued once per square, so a queue cannot overflow if its row has at most 12
/// columns left: a frontier has at most 11 rows.
const DRAIN_THRESHOLD: usize = 1024;
const _: () = assert!((DRAIN_THRESHOLD + MAX_LANES) * 12 <= CAPACITY);

/// The destination of the solutions.
pub enum SolutionSink<'a> {
    Count(&'a mut u64),
    Keys(&'a mut Vec<u64>),
}

/// A thread's queues.
#[derive(Default)]
pub struct Frontiers {
    packed: Queues<PACKED_FIELDS>,
    unpacked: Queues<UNPACKED_FIELDS>,
}

impl Frontiers {
    /// Completes each of `batch` through `rows`, the last one or more rows of a board of `size`.
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        size: usize,
        rows: &[u32],
        batch: &[Prefix],
        sink: &mut SolutionSink,
    ) {
        if size <= HALF_BITS as usize {
            self.packed.search(simd, rows, batch, sink);
        } else {
            self.unpacked.search(simd, rows, batch, sink);
        }
    }
}

/// One queue per row, with `K` fields in an entry.
#[derive(Default)]
struct Queues<const K: usize>(Vec<Lists<K>>);

impl<const K: usize> Queues<K> {
    fn search<S: Simd>(
        &mut self,
        simd: S,
        rows: &[u32],
        batch: &[Prefix],
        sink: &mut SolutionSink,
    ) {
        if self.0.len() != rows.len() {
            self.0 = bytemuck::zeroed_vec(rows.len());
        }
        let mut queue_length = 0;
        for (index, Prefix { attacks, .. }) in (0..).zip(batch) {
            let free = attacks.get_free_mask(rows[0]);
            let fields: [u32; K] =
                encode_entry([free, index, attacks.columns, attacks.leftward, attacks.rightward]);
            self.0[0].0.iter_mut().zip(fields).for_each(|(list, field)| list[queue_length] = field);
            queue_length += usize::from(free != 0);
        }
        self.drain_queue(simd, rows, 0, queue_length, sink);
    }

    fn drain_queue<S: Simd>(
        &mut self,
        simd: S,
        rows: &[u32],
        row: usize,
        mut queue_length: usize,
        sink: &mut SolutionSink,
    ) {
        if row + 1 == rows.len() {
            // One column is left, so each entry is exactly one solution.
            return match sink {
                SolutionSink::Count(count) => **count += queue_length as u64,
                SolutionSink::Keys(keys) => self.read_keys(queue_length, keys),
            };
        }
        let mut expanded_count = 0;
        while expanded_count < queue_length {
            let [parents, children, ..] = &mut self.0[row..] else { unreachable!("a row follows") };
            let counts = expand_parents(
                simd,
                parents,
                expanded_count,
                queue_length,
                rows[row + 1],
                children,
            );
            expanded_count = counts.expanded_count;
            queue_length = counts.queue_length;
            self.drain_queue(simd, rows, row + 1, counts.child_count, sink);
        }
    }

    /// Follows the links of several solutions in step, so that their loads overlap.
    fn read_keys(&self, count: usize, keys: &mut Vec<u64>) {
        const GROUP_SIZE: usize = 4;
        let final_length = keys.len() + count;
        for start in (0..count).step_by(GROUP_SIZE) {
            // Entries past `count` are stale, and their keys are truncated below.
            let mut entries: [usize; GROUP_SIZE] = std::array::from_fn(|offset| start + offset);
            let mut group = [0u64; GROUP_SIZE];
            for Lists(fields) in self.0.iter().rev() {
                let [squares, parents, ..] = &fields[..] else { unreachable!("K is at least 2") };
                for (key, entry) in group.iter_mut().zip(&mut entries) {
                    let index = *entry % CAPACITY;
                    let column = squares[index].trailing_zeros();
                    *key = (*key | u64::from(column)).rotate_right(COLUMN_BITS as u32);
                    *entry = parents[index] as usize;
                }
            }
            let suffix_bits = (COLUMN_BITS * self.0.len()) as u32;
            let pairs = group.into_iter().zip(entries);
            keys.extend(pairs.map(|(key, prefix)| (key | prefix as u64).rotate_left(suffix_bits)));
        }
        keys.truncate(final_length);
    }
}

/// The queue positions after [`expand_parents`].
struct QueueCounts {
    /// The parent entries that have been expanded.
    expanded_count: usize,
    /// The length of the parent queue.
    queue_length: usize,
    /// The length of the child queue.
    child_count: usize,
}

/// Takes steps until `children` reaches [`DRAIN_THRESHOLD`] or every parent is expanded.
fn expand_parents<S: Simd, const K: usize>(
    simd: S,
    parents: &mut Lists<K>,
    mut expanded_count: usize,
    mut queue_length: usize,
    allowed: u32,
    children: &mut Lists<K>,
) -> QueueCounts {
    simd.vectorize(
        #[inline(always)]
        move || {
            let lanes = S::u32s::from_fn(simd, |lane| lane as u32);
            let mut child_count = 0;
            while expanded_count < queue_length && child_count < DRAIN_THRESHOLD {
                while expanded_count + S::u32s::LEN <= queue_length && child_count < DRAIN_THRESHOLD
                {
                    let entries = parents.load(simd, expanded_count);
                    expand_vector::<S, K>(
                        entries,
                        lanes + expanded_count as u32,
                        allowed,
                        parents,
                        &mut queue_length,
                        children,
                        &mut child_count,
                    );
                    expanded_count += S::u32s::LEN;
                }
                if expanded_count < queue_length && child_count < DRAIN_THRESHOLD {
                    let mut entries = parents.load(simd, expanded_count);
                    let end = queue_length;
                    let indices = lanes + expanded_count as u32;
                    entries[0] =
                        indices.simd_lt(end as u32).select(entries[0], S::u32s::splat(simd, 0));
                    expand_vector::<S, K>(
                        entries,
                        indices,
                        allowed,
                        parents,
                        &mut queue_length,
                        children,
                        &mut child_count,
                    );
                    expanded_count = end;
                }
            }
            QueueCounts { expanded_count, queue_length, child_count }
        },
    )
}

#[inline(always)]
fn expand_vector<S: Simd, const K: usize>(
    mut entry: [S::u32s; K],
    indices: S::u32s,
    allowed: u32,
    parents: &mut Lists<K>,
    queue_length: &mut usize,
    children: &mut Lists<K>,
    child_count: &mut usize,
) {
    let previous = entry[0];
    entry[0] &= previous - 1;
    let bit = previous ^ entry[0];
    let untried = if K == PACKED_FIELDS { entry[0] & LOW_HALF } else { entry[0] };
    parents.push::<S>(queue_length, untried, entry);
    let [columns, leftward, rightward] = match entry[..] {
        [_, _, columns, leftward, rightward] => [columns, leftward, rightward],
        _ => [previous >> HALF_BITS, entry[K - 1] & LOW_HALF, entry[K - 1] >> HALF_BITS],
    };
    let columns = columns | bit;
    let leftward = (leftward | bit) >> 1;
    let rightward = (rightward | bit) << 1;
    let free = !(columns | leftward | rightward) & allowed;
    let child = encode_entry([free, indices, columns, leftward, rightward]);
    children.push::<S>(child_count, free.min(bit), child);
}

/// Returns the `K` fields of an entry, given its five values as scalars or as vectors.
#[inline(always)]
fn encode_entry<T, const K: usize>(values: [T; UNPACKED_FIELDS]) -> [T; K]
where
    T: Copy + BitOr<Output = T> + Shl<u32, Output = T>,
{
    let [squares, parent, columns, leftward, rightward] = values;
    let packed = [squares | columns << HALF_BITS, parent, leftward | rightward << HALF_BITS];
    let mut fields = [squares; K];
    fields.copy_from_slice(if K == PACKED_FIELDS { &packed } else { &values });
    fields
}
