//! Which terms of the sum are computed, and the weight of each.
//!
//! A term is a choice of the dark queens' even rows `re`, odd rows `ro`, even columns `ce` and odd
//! columns `co`. A symmetry of the board maps a term's solutions one to one onto another term's, so
//! a term may be skipped if another is weighted for it. Weights are tripled to keep them integral.
//!
//! **Odd n.** Symmetries preserve colours and parities, and act on (`re`, `ce`) by reversing either
//! or swapping them. Each orbit has one pair in which both are no greater than their reversals and
//! `re` ≤ `ce`. Its size doubles for each of those three inequalities that is strict.
//!
//! **Even n.** A reflection swaps colours, and parities in one direction. Give an even set the key
//! min(S, not S), and an odd set the key of its reversal. The symmetries then permute the four keys
//! like the sides of a square, and the two that fix `ce` differ by complementing it. So
//! if m keys tie for largest, exactly m of the eight symmetries lead to a term whose `ce` is its
//! own key and is the largest. Such a term is weighted 8/m.
//!
//! **Constrained boards** use no symmetry: every term that `constraints` allows has weight 1.

use std::ops::RangeInclusive;

use crate::Geometry;
use crate::Parity::{Even, Odd};
use crate::constraints::TermConstraints;

/// The factor by which all weights, and therefore all piece values, are scaled.
pub const SCALE: u128 = 3;

/// A row set's contribution to the weight of its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrbitWeight {
    /// A multiplier, from 1 to 8.
    pub factor: u32,
    /// 1 if the row set's key equals `ce`, and otherwise 0.
    pub ties: u32,
}

impl OrbitWeight {
    const IDENTITY: Self = Self { factor: 1, ties: 0 };
}

/// A value of `re` or `ro` that is not skipped.
pub(crate) struct WeightedMask {
    pub mask: u32,
    pub weight: OrbitWeight,
}

/// The weights of the terms with one `ce`. A term's weight is the product of the `factor`s of its
/// two row sets and [`Self::get_column_weight`].
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    geometry: Geometry,
    ce: u32,
    /// `None` on an open board.
    constraints: Option<TermConstraints>,
}

impl Weights {
    /// Returns `None` if every term with this `ce` is skipped.
    pub fn new(geometry: Geometry, ce: u32) -> Option<Self> {
        let constraints = (!geometry.is_open()).then(|| TermConstraints::new(geometry));
        let weights = Self { geometry, ce, constraints };
        let Some(constraints) = constraints else {
            return (weights.get_key(ce) == ce).then_some(weights);
        };
        let odd_count = ce.count_ones().checked_sub(geometry.size() % 2)?;
        let has_odd_sets = [constraints.ro, constraints.co]
            .iter()
            .all(|constraint| constraint.allows_popcount(geometry.full_mask(Odd), odd_count));
        (has_odd_sets && constraints.ce.allows_mask(ce)).then_some(weights)
    }

    /// Returns `false` only if the constraints exclude `co`, so that its terms are 0.
    pub(crate) fn allows_odd_columns(&self, co: u32) -> bool {
        self.constraints.is_none_or(|constraints| constraints.co.allows_mask(co))
    }

    /// Iterates over the `re` in `range` that have the popcount that `ce` implies and are not skipped.
    pub(crate) fn iter_even_sets(
        self,
        range: RangeInclusive<u32>,
    ) -> impl Iterator<Item = WeightedMask> {
        let last = *range.end();
        let first = { range }.find(|re| re.count_ones() == self.ce.count_ones());
        std::iter::successors(first, move |&re| get_next_subset(re).filter(|&next| next <= last))
            .filter_map(move |mask| {
                Some(WeightedMask { mask, weight: self.get_even_weight(mask)? })
            })
    }

    /// Iterates over the `ro` that have the popcount that `ce` implies and are not skipped.
    pub(crate) fn iter_odd_sets(self) -> impl Iterator<Item = WeightedMask> {
        (0..=self.geometry.full_mask(Odd))
            .filter(move |ro| ro.count_ones() + self.geometry.size() % 2 == self.ce.count_ones())
            .filter(move |&ro| self.constraints.is_none_or(|all| all.ro.allows_mask(ro)))
            .filter_map(move |mask| Some(WeightedMask { mask, weight: self.get_odd_weight(mask)? }))
    }

    /// Returns the weight of `re`, or `None` if it is skipped.
    pub(crate) fn get_even_weight(&self, re: u32) -> Option<OrbitWeight> {
        if let Some(constraints) = self.constraints {
            return constraints.re.allows_mask(re).then_some(OrbitWeight::IDENTITY);
        }
        if self.reflections_swap_colours() {
            return self.get_key_weight(self.get_key(re));
        }
        let is_strict =
            [re != self.reverse_mask(re), self.ce != self.reverse_mask(self.ce), re != self.ce];
        let factor = is_strict.iter().map(|&is_strict| 1 + u32::from(is_strict)).product();
        (re == self.get_key(re) && re <= self.ce).then_some(OrbitWeight { factor, ties: 0 })
    }

    /// Returns the weight of an odd set (`ro` or `co`), or `None` if symmetry skips it.
    fn get_odd_weight(&self, mask: u32) -> Option<OrbitWeight> {
        if self.reflections_swap_colours() {
            self.get_key_weight(self.get_key(self.reverse_mask(mask)))
        } else {
            Some(OrbitWeight::IDENTITY)
        }
    }

    /// Returns the remaining factor of a term's weight, from 0 to 24. `ties` is the sum over both row
    /// sets. `co` and its complement have the same weight.
    pub fn get_column_weight(&self, co: u32, ties: u32) -> u32 {
        let group_order = if self.reflections_swap_colours() { 8 } else { 1 };
        self.get_odd_weight(co)
            .map_or(0, |weight| SCALE as u32 * group_order / (1 + ties + weight.ties))
    }

    fn get_key_weight(&self, key: u32) -> Option<OrbitWeight> {
        (key <= self.ce).then_some(OrbitWeight { factor: 1, ties: u32::from(key == self.ce) })
    }

    fn get_key(&self, mask: u32) -> u32 {
        mask.min(if self.reflections_swap_colours() {
            mask ^ self.geometry.full_mask(Even)
        } else {
            self.reverse_mask(mask)
        })
    }

    fn reverse_mask(&self, mask: u32) -> u32 {
        mask.reverse_bits().unbounded_shr(32 - self.geometry.line_count(Even))
    }

    /// Whether the rule for even n applies. Every symmetry fixes the empty board, so n = 0 follows
    /// the rule for odd n.
    fn reflections_swap_colours(&self) -> bool {
        let size = self.geometry.size();
        self.geometry.is_open() && size.is_multiple_of(2) && size > 0
    }
}

/// Returns the least greater mask with the same popcount, if `mask` is not 0: its lowest run of ones
/// carries into the next bit, and the rest of that run moves to the bottom.
fn get_next_subset(mask: u32) -> Option<u32> {
    let shift = std::num::NonZero::new(mask)?.trailing_zeros();
    let carried = mask + (1 << shift);
    Some(carried | (carried ^ mask) >> (shift + 2))
}
