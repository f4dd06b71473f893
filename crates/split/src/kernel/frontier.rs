//! Breadth-first search of a right block, one vector of placements at a time.
//!
//! ```text
//! for each right block:
//!     frontier = the placements of the left block's class
//!     for each row of the right block:
//!         children = []
//!         for each parent in frontier:
//!             for each allowed, unused column of row that parent does not attack:
//!                 append parent plus that queen to children
//!         frontier = children
//!     report the unused columns of each placement in frontier
//! ```
//!
//! Optimisations:
//!
//! 1. One parent per lane. All parents at one depth meet the same row, so the shifts are uniform.
//! 2. No inner loop over columns. Each step places one queen in every lane; lanes with untried
//!    columns are compressed onto the end of a queue and processed again, so vectors stay full.
//! 3. Each field of a queue entry costs a compress, so columns share fields: an entry has three or,
//!    up to n = 22, two. [`expansion`](super::expansion) has the layouts.
//! 4. The last four vectors of a queue stay in registers, which avoids store-forwarding stalls.
//! 5. The last row keeps only the unused columns: one field instead of two or three.
//! 6. Right blocks form a [`RowTrie`], in which each has the order of rows that shares the most search.
//! 7. Frontiers are expanded in chunks, depth first, which bounds memory and needs no allocation.
//!    A chunk is as large as its children allow, because draining a queue has a high fixed cost.
//! 8. Where all remaining blocks have the same next row, parents that attack all of it are dropped.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::Simd;
use queens_simd_util::{CAPACITY, Lists};

use super::expansion::{PADDING, RowExpander, can_pack, encode_placement};
use super::row_trie::{DiagonalWindow, RowTrie, TrieNode};
use crate::Placement;

/// Returns the number of parents that are expanded together, if each has `unused_count` unused
/// columns. That bounds its children, so the chunk's queue, children and padding all fit their lists.
/// A multiple of [`PADDING`] keeps the vectors of one chunk out of the next.
fn get_chunk_size(unused_count: usize) -> usize {
    (CAPACITY - PADDING) / unused_count.max(1) / PADDING * PADDING
}

/// Records of `K` fields, followed by [`PADDING`].
#[derive(Zeroable)]
#[repr(align(64))]
struct Frontier<const K: usize> {
    lists: Lists<K>,
}

#[derive(Zeroable)]
#[repr(C, align(64))]
struct FrontierBuffers<const K: usize> {
    queue: Lists<K>,
    last_row_queue: Lists<1>,
    leaves: Lists<1>,
}

/// One thread's buffers for searches.
pub struct FrontierSearch {
    packed: RecordSearch<2>,
    unpacked: RecordSearch<3>,
}

impl FrontierSearch {
    pub fn new() -> Self {
        Self { packed: RecordSearch::new(), unpacked: RecordSearch::new() }
    }

    /// Extends each placement of `class` through each right block of `trie`. `on_leaves` receives a
    /// block's index and a batch of its complete placements, each with its unused columns in the low
    /// 16 bits.
    pub fn extend_class<S: Simd>(
        &mut self,
        simd: S,
        class: &[Placement],
        trie: &RowTrie,
        mut on_leaves: impl FnMut(usize, &[u32]),
    ) {
        if trie.depth == 0 {
            class.iter().for_each(|placement| on_leaves(0, &[placement.unused_columns]));
        } else if can_pack(trie.window) {
            self.packed.extend_class(simd, class, trie, &mut on_leaves);
        } else {
            self.unpacked.extend_class(simd, class, trie, &mut on_leaves);
        }
    }
}

/// The buffers for records of `K` fields.
struct RecordSearch<const K: usize> {
    /// One frontier for each depth.
    frontiers: Vec<Frontier<K>>,
    buffers: Box<FrontierBuffers<K>>,
}

impl<const K: usize> RecordSearch<K> {
    fn new() -> Self {
        Self { frontiers: Vec::new(), buffers: bytemuck::zeroed_box() }
    }

    fn extend_class<S: Simd>(
        &mut self,
        simd: S,
        class: &[Placement],
        trie: &RowTrie,
        on_leaves: &mut impl FnMut(usize, &[u32]),
    ) {
        let Self { frontiers, buffers } = self;
        if frontiers.len() < trie.depth {
            *frontiers = bytemuck::zeroed_vec(trie.depth);
        }
        for chunk in class.chunks(get_chunk_size(trie.window.column_count as usize)) {
            let lists = &mut frontiers[0].lists.0;
            for (index, &placement) in chunk.iter().enumerate() {
                let fields = encode_placement::<K>(placement, trie.window);
                lists.iter_mut().zip(fields).for_each(|(list, field)| list[index] = field);
            }
            lists[0][chunk.len()..][..PADDING].fill(0);
            let RowTrie { nodes, window, .. } = trie;
            search_subtries(simd, nodes, window, frontiers, 0..chunk.len(), buffers, on_leaves);
        }
    }
}

/// Extends the placements `chunk` of `frontiers[0]` through each subtrie in `nodes`.
fn search_subtries<S: Simd, const K: usize>(
    simd: S,
    mut nodes: &[TrieNode],
    window: &DiagonalWindow,
    frontiers: &mut [Frontier<K>],
    chunk: Range<usize>,
    buffers: &mut FrontierBuffers<K>,
    on_leaves: &mut impl FnMut(usize, &[u32]),
) {
    let (parents, deeper) = frontiers.split_first_mut().expect("there is a frontier for each row");
    while let [node, later_nodes @ ..] = nodes {
        let descendants;
        (descendants, nodes) = later_nodes.split_at(node.descendant_count as usize);
        let FrontierBuffers { queue, last_row_queue, leaves } = buffers;
        if descendants.is_empty() {
            let leaf_count =
                expand_row(simd, node, window, parents, chunk.clone(), last_row_queue, leaves);
            on_leaves(node.block_index as usize, &leaves.0[0][..leaf_count]);
            continue;
        }
        let children = &mut deeper[0].lists;
        let child_count = expand_row(simd, node, window, parents, chunk.clone(), queue, children);
        children.0[0][child_count..][..PADDING].fill(0);
        let chunk_size = get_chunk_size(node.unused_count as usize);
        for start in (0..child_count).step_by(chunk_size) {
            let child_chunk = start..child_count.min(start + chunk_size);
            search_subtries(simd, descendants, window, deeper, child_chunk, buffers, on_leaves);
        }
    }
}

/// Runs [`RowExpander::expand_parents`] for the row of `node`, with the instruction set of `simd`.
#[inline(always)]
fn expand_row<S: Simd, const K: usize, const Q: usize>(
    simd: S,
    node: &TrieNode,
    window: &DiagonalWindow,
    parents: &Frontier<K>,
    chunk: Range<usize>,
    queue: &mut Lists<Q>,
    children: &mut Lists<Q>,
) -> usize {
    simd.vectorize(
        #[inline(always)]
        move || {
            let expander = RowExpander::<S, K>::new(simd, node.row, *window);
            expander.expand_parents(&parents.lists, chunk, node.required_row, queue, children)
        },
    )
}
