//! The cost model for pieces, used by progress reports, estimates and shard assignment.
//!
//! Shard assignment depends on it, so it is part of the journal format. It uses only + − × ÷, whose
//! results are the same on every machine.

use crate::Parity::{self, Even, Odd};
use crate::geometry::iter_set_bits;
use crate::units::count_dark_queens;
use crate::{Geometry, Piece, Weights};

/// Each queen that the major colour has beyond n / 2 multiplies its search cost by about this factor.
const FACTOR_PER_EXTRA_QUEEN: f64 = 0.66;
/// The approximate cost, in units, of the setup for each row set of the major side.
const MAJOR_ROW_SET_COST: f64 = 20.0;

/// Returns the relative cost of each of `pieces`, which must be in ascending order.
pub fn estimate_costs(geometry: Geometry, pieces: &[Piece]) -> Vec<f64> {
    let size = geometry.size();
    let [even_factors, odd_factors] = [Even, Odd].map(|parity| {
        let masks = 0..=geometry.full_mask(parity);
        Vec::from_iter(masks.map(|mask| estimate_line_factor(geometry, mask, parity)))
    });
    let mut costs = Vec::with_capacity(pieces.len());
    for group in pieces.chunk_by(|a, b| a.ce == b.ce) {
        let ce = group[0].ce;
        let Some((weights, dark_count)) =
            Weights::new(geometry, ce).zip(count_dark_queens(geometry, ce))
        else {
            costs.extend(group.iter().map(|_| 0.0));
            continue;
        };
        let is_dark_major = 2 * dark_count >= size;
        let get_factor = |dark_mask: u32, parity| {
            let light_mask = dark_mask ^ geometry.full_mask(parity);
            let factors = if parity == Even { &even_factors } else { &odd_factors };
            factors[if is_dark_major { dark_mask } else { light_mask } as usize]
        };
        let extra_count = dark_count.max(size - dark_count) - size.div_ceil(2);
        let scale =
            (0..extra_count).fold(get_factor(ce, Even), |scale, _| scale * FACTOR_PER_EXTRA_QUEEN);
        let odd_sum: f64 = weights.iter_odd_sets().map(|ro| get_factor(ro.mask, Odd)).sum();
        costs.extend(group.iter().map(|piece| {
            let even_sets = weights.iter_even_sets(piece.first..=piece.last);
            let even_sum: f64 = even_sets.map(|re| get_factor(re.mask, Even)).sum();
            let major_sum = if is_dark_major { even_sum } else { odd_sum };
            scale * (even_sum * odd_sum + MAJOR_ROW_SET_COST * major_sum)
        }));
    }
    costs
}

/// Returns the factor by which the major colour's lines in `mask` scale its search cost. Outer lines
/// are attacked less; a set whose mean squared distance from the centre is the board's gives 1.
fn estimate_line_factor(geometry: Geometry, mask: u32, parity: Parity) -> f64 {
    let size = geometry.size();
    let square_distance = |index: u32| (4 * index + 2 * parity as u32 + 1).abs_diff(size).pow(2);
    let distance_sum: u32 = iter_set_bits(mask).map(square_distance).sum();
    let ratio = f64::from(3 * distance_sum + 1) / f64::from(size * size * mask.count_ones() + 1);
    (0.4 + 0.6 * ratio) * (0.4 + 0.6 * ratio)
}
