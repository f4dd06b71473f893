//! The two lane widths.

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;

/// The widest vector of `W` at the level `S`.
pub type Vector<W, S> = <W as SimdIntElement>::Native<S>;

/// A lane: one bit for each row or column.
pub trait Word: SimdIntElement + Into<u64> + Send + Sync + 'static {
    const LAST_INDEX: u64 = Self::BITS as u64 - 1;

    /// Returns the low bits of `bits`.
    fn truncate(bits: u64) -> Self;

    /// Returns the lanewise minimum of values that are each below 2³² or all ones.
    fn select_min<S: Simd>(a: Vector<Self, S>, b: Vector<Self, S>) -> Vector<Self, S>;

    /// Returns the index of each lane's only set bit. Any other lane gives some valid index.
    fn get_bit_index<S: Simd>(bit: Vector<Self, S>) -> Vector<Self, S>;

    /// Returns the lanewise absolute difference of values below 2³¹.
    fn get_distance<S: Simd>(a: Vector<Self, S>, b: Self) -> Vector<Self, S>;
}

#[inline(always)]
pub fn splat<W: Word, S: Simd>(simd: S, bits: u64) -> Vector<W, S> {
    Vector::<W, S>::splat(simd, W::truncate(bits))
}

#[inline(always)]
pub fn get_lowest_bit<W: Word, S: Simd>(simd: S, bits: Vector<W, S>) -> Vector<W, S> {
    bits & (splat::<W, S>(simd, 0) - bits)
}

impl Word for u32 {
    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits as u32
    }

    #[inline(always)]
    fn select_min<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
        a.min(b)
    }

    /// As a float, ±2ⁱ has the exponent field i + 127, which is i − 1 modulo 32.
    #[inline(always)]
    fn get_bit_index<S: Simd>(bit: S::u32s) -> S::u32s {
        let float: S::f32s = bit.bitcast::<S::i32s>().to_float();
        ((float.bitcast::<S::u32s>() >> (f32::MANTISSA_DIGITS - 1)) + 1) & (u32::BITS - 1)
    }

    #[inline(always)]
    fn get_distance<S: Simd>(a: S::u32s, b: u32) -> S::u32s {
        (a - b).bitcast::<S::i32s>().abs().bitcast()
    }
}

impl Word for u64 {
    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits
    }

    /// AVX2 has no 64-bit minimum, and for such values that of each half is the same.
    #[inline(always)]
    fn select_min<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
        a.bitcast::<S::u32s>().min(b.bitcast::<S::u32s>()).bitcast()
    }

    #[inline(always)]
    fn get_bit_index<S: Simd>(bit: S::u64s) -> S::u64s {
        (bit - 1).count_ones() & Self::LAST_INDEX
    }

    /// The high halves are 0, and stay so.
    #[inline(always)]
    fn get_distance<S: Simd>(a: S::u64s, b: u64) -> S::u64s {
        let b = S::u64s::splat(a.token(), b);
        (a.bitcast::<S::i32s>() - b.bitcast::<S::i32s>()).abs().bitcast()
    }
}
