//! Measuring solvers side by side.
//!
//! A [`Plan`] gives a [`Comparison`]. That has a benchmark [`Case`] for each target and puzzle, and
//! each case has a [`Measurement`] for each seed. A built-in solver is measured in a worker
//! process, which can be killed when it exceeds its budget; the worker is any program that calls
//! [`serve_request`]. A saved comparison is the baseline of a [`RegressionCheck`].

mod baseline;
mod calibration;
mod case;
mod comparison;
mod consensus;
mod environment;
mod plan;
mod plot;
mod program;
mod puzzle;
mod regression;
mod report;
mod sampling;
mod statistics;
mod stored;
mod target;
mod units;
mod verification;
mod worker;

pub use baseline::BaselineError;
use case::NetTime;
pub use case::{Case, Measurement, Status, WorkCounts};
pub use comparison::Comparison;
pub use environment::Environment;
pub use plan::{MAX_SEED_COUNT, Plan};
pub use puzzle::{BenchmarkPuzzle, PuzzleFile, PuzzleId};
pub use regression::{Findings, RegressionCheck, Tolerance};
pub use report::Format;
pub use sampling::{CalibratedTime, Sampling, StartupTime, Timing};
pub use target::{BenchmarkTarget, ProgramTarget};
pub use worker::serve_request;

/// Why a comparison could not be made. A wrong answer or a crash is a [`Status`], not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The plan's `options.cancel` was set.
    #[error("cancelled")]
    Cancelled,
    /// A solver, a program or the judge could not run.
    #[error("{0}")]
    Setup(String),
    /// A worker or a temporary file failed.
    #[error("cannot measure: {0}")]
    Io(std::io::Error),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<queens_runner::Error> for Error {
    fn from(error: queens_runner::Error) -> Self {
        match error {
            queens_runner::Error::Cancelled => Self::Cancelled,
            error => Self::Setup(error.to_string()),
        }
    }
}
