//! The scalar reference: sums one unit at a time. Every faster implementation is tested against it.

use std::ops::Range;

use queens_core::Error;

use crate::Parity::Odd;
use crate::job::{Job, StepCallback};
use crate::{RowSet, Units};

/// Units are grouped into steps to amortise the step callback.
const UNITS_PER_STEP: usize = 8;

/// One piece, with a part for each row set of the major side.
pub struct ScalarJob<'a> {
    pub units: &'a Units,
}

impl Job for ScalarJob<'_> {
    fn part_count(&self) -> usize {
        self.units.major.sets.len()
    }

    fn step_count(&self, _part: usize) -> usize {
        self.units.minor.sets.len().div_ceil(UNITS_PER_STEP)
    }

    fn run_steps(
        &self,
        part: usize,
        steps: Range<usize>,
        on_step: StepCallback,
    ) -> Result<(), Error> {
        let units = self.units;
        let major = &units.major.sets[part];
        let mut table = vec![0; units.geometry.full_mask(Odd) as usize + 1];
        for sets in units.minor.sets.chunks(UNITS_PER_STEP).take(steps.end).skip(steps.start) {
            on_step(0, sets.iter().map(|minor| sum_unit(units, major, minor, &mut table)).sum())?;
        }
        Ok(())
    }
}

/// Counts the major colour's placements in `table`, indexed by their odd columns. Each placement of
/// the minor colour then forms a solution with all those that occupy exactly its unused odd columns.
fn sum_unit(units: &Units, major: &RowSet, minor: &RowSet, table: &mut [u64]) -> u128 {
    let odd_columns = units.geometry.full_mask(Odd);
    table.fill(0);
    units.major.visit_class(major, |left| {
        left.with_columns(odd_columns)
            .extend(&minor.right, |leaf| table[(odd_columns ^ leaf.unused_columns) as usize] += 1);
    });
    if table.iter().all(|&placement_count| placement_count == 0) {
        return 0;
    }
    let ties = major.weight.ties + minor.weight.ties;
    for (co, cell) in (0..).zip(table.iter_mut()).filter(|(_, cell)| **cell > 0) {
        *cell *= u64::from(units.weights.get_column_weight(co, ties));
    }
    let mut sum = 0;
    units.minor.visit_class(minor, |left| {
        left.with_columns(odd_columns)
            .extend(&major.right, |leaf| sum += u128::from(table[leaf.unused_columns as usize]));
    });
    sum * u128::from(major.weight.factor * minor.weight.factor)
}
