//! The interface of the scalar reference and the vector kernel, so that one scheduler runs both.

use std::ops::Range;

use queens_core::Error;

/// Called after each step with the index of the step's batch member and the step's weighted sum.
pub type StepCallback<'a> = &'a dyn Fn(usize, u128) -> Result<(), Error>;

/// The work of a batch of pieces. Its parts are independent; each has a setup phase, then its steps.
pub trait Job: Sync {
    fn part_count(&self) -> usize;
    fn step_count(&self, part: usize) -> usize;
    fn run_steps(
        &self,
        part: usize,
        steps: Range<usize>,
        on_step: StepCallback,
    ) -> Result<(), Error>;
}
