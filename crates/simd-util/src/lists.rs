//! Lists of records that are read and appended a vector at a time.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

/// The maximum number of records in [`Lists`]. Each search must prove that it stays below this.
pub const CAPACITY: usize = 1 << 14;
/// The maximum number of `u32` lanes in a vector.
pub const MAX_LANES: usize = 16;

/// Records of `K` fields, stored by field. Allocate them with `bytemuck::zeroed_box`.
///
/// Each list needs one vector of padding. With 21, neighbouring lists start in different cache sets.
#[derive(Zeroable)]
pub struct Lists<const K: usize>(pub [[u32; CAPACITY + 21 * MAX_LANES]; K]);

/// Returns the indices of a vector. `index` is below [`CAPACITY`]; the modulo only lets the compiler
/// drop a bounds check.
#[inline(always)]
fn get_lane_range<S: Simd>(index: usize) -> std::ops::Range<usize> {
    debug_assert!(index < CAPACITY);
    index % CAPACITY..index % CAPACITY + S::u32s::LEN
}

impl<const K: usize> Lists<K> {
    /// Loads a vector of records, starting at `index`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> [S::u32s; K] {
        let mut fields = [S::u32s::splat(simd, 0); K];
        for (field, list) in fields.iter_mut().zip(&self.0) {
            *field = S::u32s::from_slice(simd, &list[get_lane_range::<S>(index)]);
        }
        fields
    }

    /// Overwrites a vector of records, starting at `index`.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, fields: [S::u32s; K]) {
        for (list, field) in self.0.iter_mut().zip(fields) {
            field.store_slice(&mut list[get_lane_range::<S>(index)]);
        }
    }

    /// Appends the lanes in which `keep` is not zero, and zeroes the rest of a vector after them.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, len: &mut usize, keep: S::u32s, mut fields: [S::u32s; K]) {
        let keep = keep.simd_ne(0);
        for field in &mut fields {
            *field = field.compress(keep);
        }
        self.store::<S>(*len, fields);
        *len += keep.to_bitmask().count_ones() as usize;
    }
}
