//! The interface for computing piece values, and progress reporting.

use std::sync::Mutex;

use queens_core::{Error, Options};

use crate::{Estimate, Geometry, Piece, PieceValue, SCALE, estimate_costs, list_pieces};

/// A callback that receives completed pieces with their values. Any thread may call it.
pub type RecordCallback<'a> = &'a (dyn Fn(&[PieceValue]) -> Result<(), Error> + Sync);

/// Computes piece values. Every `pieces` argument must be in ascending order.
pub trait Backend: Sync {
    /// Passes each of `pieces` to `record` exactly once, in any order, and updates `progress`.
    fn compute(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
        progress: &ProgressTracker,
        record: RecordCallback,
    ) -> Result<(), Error>;

    /// Estimates the duration of [`compute`](Self::compute) from a few seconds of samples.
    fn estimate(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
    ) -> Result<Estimate, Error>;

    /// Returns the value of each of `pieces`, in ascending order of piece.
    fn compute_values(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
    ) -> Result<Vec<PieceValue>, Error> {
        let values = Mutex::new(Vec::new());
        let collect_values = |completed: &[PieceValue]| {
            values.lock().expect("the mutex is not poisoned").extend_from_slice(completed);
            Ok(())
        };
        let progress = ProgressTracker::new(geometry, pieces, pieces, options);
        self.compute(geometry, pieces, options, &progress, &collect_values)?;
        let mut values = values.into_inner().expect("the mutex is not poisoned");
        values.sort_unstable();
        Ok(values)
    }

    /// Returns the number of solutions.
    fn count_solutions(&self, geometry: Geometry, options: &Options) -> Result<u128, Error> {
        let values = self.compute_values(geometry, &list_pieces(geometry), options)?;
        Ok(values.iter().map(|entry| entry.value).sum::<u128>() / SCALE)
    }
}

/// Converts completed cost, in the units of [`estimate_costs`], into calls of `options.progress`.
pub struct ProgressTracker<'a> {
    options: &'a Options,
    total_cost: f64,
    completed_cost: Mutex<f64>,
}

impl<'a> ProgressTracker<'a> {
    /// Tracks `all_pieces`, of which only `remaining_pieces` are not yet computed.
    pub fn new(
        geometry: Geometry,
        all_pieces: &[Piece],
        remaining_pieces: &[Piece],
        options: &'a Options,
    ) -> Self {
        let sum_costs = |pieces| {
            options.progress.as_ref().map_or(0.0, |_| estimate_costs(geometry, pieces).iter().sum())
        };
        let total_cost = sum_costs(all_pieces);
        let is_resumed = remaining_pieces.len() < all_pieces.len();
        let completed_cost =
            if is_resumed { total_cost - sum_costs(remaining_pieces) } else { 0.0 };
        Self { options, total_cost, completed_cost: Mutex::new(completed_cost) }
    }

    /// Adds `cost` to the completed cost. Returns an error if `options.cancel` is set.
    pub fn advance(&self, cost: f64) -> Result<(), Error> {
        if self.total_cost > 0.0 {
            let mut completed_cost = self.completed_cost.lock().expect("the mutex is not poisoned");
            *completed_cost += cost;
            self.options.report_progress((*completed_cost / self.total_cost).min(1.0));
        }
        self.options.cancel.check()
    }
}
