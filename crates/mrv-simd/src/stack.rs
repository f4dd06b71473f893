//! A stack of nodes that is read and appended a vector at a time.

use fearless_simd::prelude::*;

use crate::word::{Vector, Word};

/// The nodes in one step. It is the same at every instruction level, and so the search is too.
pub const BATCH_SIZE: usize = 64;

/// The maximum length.
///
/// Proof. A node at index i has at least ⌊i / `BATCH_SIZE`⌋ queens: a step moves a parent no
/// higher, and puts its child at most `BATCH_SIZE` above where the parent was. Splitting a stack
/// only lowers indices. A node on the stack has fewer than 64 queens.
const CAPACITY: usize = 64 * BATCH_SIZE;
/// More than a vector, and such that neighbouring fields start in different cache sets.
const PADDING: usize = 80;

/// Nodes of `F` fields, stored by field.
pub struct Stack<W, const F: usize> {
    fields: Box<[[W; CAPACITY + PADDING]; F]>,
    len: usize,
}

/// Returns a vector's indices. The minimum only lets the compiler drop a bounds check.
#[inline(always)]
fn get_lane_range<W: Word, S: Simd>(index: usize) -> std::ops::Range<usize> {
    debug_assert!(index <= CAPACITY);
    index.min(CAPACITY)..index.min(CAPACITY) + Vector::<W, S>::LEN
}

impl<W: Word, const F: usize> Stack<W, F> {
    pub fn new() -> Self {
        let fields = vec![[W::default(); _]; F].try_into().expect("the vector has F fields");
        Self { fields, len: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Replaces the contents with `nodes`, bottom first.
    pub fn set_nodes(&mut self, nodes: &[[W; F]]) {
        self.len = nodes.len();
        for (field_index, field) in self.fields.iter_mut().enumerate() {
            field.iter_mut().zip(nodes).for_each(|(word, node)| *word = node[field_index]);
        }
    }

    /// Returns the nodes, bottom first.
    pub fn list_nodes(&self) -> Vec<[W; F]> {
        (0..self.len).map(|index| self.fields.each_ref().map(|field| field[index])).collect()
    }

    /// Removes up to [`BATCH_SIZE`] nodes, and returns their indices. They can be loaded until a
    /// push overwrites them. The lanes past the last one are zero.
    #[inline(always)]
    pub fn pop_batch<S: Simd>(&mut self, simd: S) -> std::ops::Range<usize> {
        let end = self.len;
        if end < BATCH_SIZE {
            for field in self.fields.iter_mut() {
                Vector::<W, S>::splat(simd, W::default())
                    .store_slice(&mut field[get_lane_range::<W, S>(end)]);
            }
        }
        self.len = end.saturating_sub(BATCH_SIZE);
        self.len..end
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> [Vector<W, S>; F] {
        let mut node = [Vector::<W, S>::splat(simd, W::default()); F];
        for (vector, field) in node.iter_mut().zip(self.fields.iter()) {
            *vector = Vector::<W, S>::from_slice(simd, &field[get_lane_range::<W, S>(index)]);
        }
        node
    }

    /// Appends the lanes of `node` in which `keep` is not zero. It overwrites a whole vector.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, keep: Vector<W, S>, node: &[Vector<W, S>; F]) {
        let keep = keep.simd_ne(W::default());
        let lanes = get_lane_range::<W, S>(self.len);
        self.len += keep.to_bitmask().count_ones() as usize;
        for (vector, field) in node.iter().zip(self.fields.iter_mut()) {
            vector.compress(keep).store_slice(&mut field[lanes.clone()]);
        }
    }
}
