//! The search for a proof that a puzzle has no solution.
//!
//! The *linear relaxation* puts a fraction of a queen on each allowed square, so that each row and
//! column sums to 1 and each diagonal to at most 1. Coordinate descent minimises the sum of the
//! lines' squared violations. If the minimum is positive, the violations at it are weights that
//! pass [`Incidence::is_refuted_by`] (Farkas' lemma). That covers every argument by counting: too
//! many rows for their columns, too few diagonals, or an unreachable Σ(r − c) or Σ(r − c)².
//!
//! Floating point only proposes the weights. The verdict is the integer check's.

use crate::Subboard;
use crate::certificate::Incidence;

/// A square is on four lines, so a step of 1/4 of the gradient is exact, and any below 1/2 descends.
const STEP_SIZE: f64 = 0.4;
const SWEEPS_PER_CHECK: u64 = 16;
const MAX_CHECK_COUNT: u32 = 1000;
/// With every violation below this, the relaxation is taken to be feasible, and no proof to exist.
const FEASIBILITY_TOLERANCE: f64 = 1e-5;
/// The largest weight's magnitude.
const WEIGHT_SCALE: f64 = 1e9;

/// A search for a proof that runs in instalments, so that it can share time with a tree search.
pub struct Refuter<'a> {
    subboard: &'a Subboard,
    /// Created by the first sweep.
    relaxation: Option<Relaxation>,
    /// Square updates that were granted and not yet spent.
    update_budget: u64,
    remaining_check_count: u32,
}

impl<'a> Refuter<'a> {
    /// Does no work yet.
    pub fn new(subboard: &'a Subboard) -> Self {
        Self {
            subboard,
            relaxation: None,
            update_budget: 0,
            remaining_check_count: MAX_CHECK_COUNT,
        }
    }

    /// Continues for about `update_count` updates of a square, a few nanoseconds each. Returns
    /// `true` if that proved that there is no solution; `false` proves nothing.
    pub fn try_refute(&mut self, update_count: u64) -> bool {
        self.update_budget = self.update_budget.saturating_add(update_count);
        let check_cost = SWEEPS_PER_CHECK * self.subboard.size().pow(2) as u64;
        while self.remaining_check_count > 0 && self.update_budget >= check_cost {
            self.update_budget -= check_cost;
            self.remaining_check_count -= 1;
            let relaxation = self.relaxation.get_or_insert_with(|| Relaxation::new(self.subboard));
            (0..SWEEPS_PER_CHECK).for_each(|_| relaxation.sweep_squares());
            match relaxation.propose_weights() {
                Some(weights) if relaxation.incidence.is_refuted_by(&weights) => return true,
                Some(_) => {}
                None => self.remaining_check_count = 0,
            }
        }
        false
    }
}

struct Relaxation {
    incidence: Incidence,
    /// The fraction of a queen on each square, indexed like `incidence.squares_by_row`.
    fractions: Vec<Vec<f64>>,
    /// Each row's sum, minus 1.
    row_excesses: Vec<f64>,
    /// Each other line's sum, minus 1.
    line_excesses: Vec<f64>,
}

impl Relaxation {
    /// Spreads each row's queen evenly.
    fn new(subboard: &Subboard) -> Self {
        let incidence = Incidence::new(subboard);
        let mut line_excesses = vec![-1.0; incidence.line_count];
        let fractions = Vec::from_iter(incidence.squares_by_row.iter().map(|squares| {
            let fraction = 1.0 / squares.len() as f64;
            squares.iter().flatten().for_each(|&line| line_excesses[line as usize] += fraction);
            vec![fraction; squares.len()]
        }));
        let row_excesses = fractions.iter().map(|row| row.iter().sum::<f64>() - 1.0).collect();
        Self { incidence, fractions, row_excesses, line_excesses }
    }

    fn sweep_squares(&mut self) {
        let rows = self.incidence.squares_by_row.iter().zip(&mut self.fractions);
        for ((squares, fractions), row_excess) in rows.zip(&mut self.row_excesses) {
            for (lines, fraction) in squares.iter().zip(fractions) {
                let [column, anti_diagonal, diagonal] =
                    lines.map(|line| self.line_excesses[line as usize]);
                let gradient = column + anti_diagonal.max(0.0) + diagonal.max(0.0) + *row_excess;
                let change = (-STEP_SIZE * gradient).max(-*fraction);
                *fraction += change;
                *row_excess += change;
                lines.iter().for_each(|&line| self.line_excesses[line as usize] += change);
            }
        }
    }

    /// Returns the lines' violations scaled to integers, or `None` if the relaxation is feasible.
    fn propose_weights(&self) -> Option<Vec<i32>> {
        let (columns, diagonals) = self.line_excesses.split_at(self.row_excesses.len());
        let violations = columns.iter().copied().chain(diagonals.iter().map(|it| it.max(0.0)));
        let all_violations = violations.clone().chain(self.row_excesses.iter().copied());
        let max_violation = all_violations.map(f64::abs).fold(0.0, f64::max);
        (max_violation > FEASIBILITY_TOLERANCE)
            .then(|| violations.map(|it| (it / max_violation * WEIGHT_SCALE) as i32).collect())
    }
}
