//! The process that measures a built-in solver, which may ignore cancellation.
//!
//! The worker reads a [`Request`] as a line of JSON and writes a [`Message`] on each line. It
//! announces the timeout of every step, so the parent can tell a long measurement from a run that
//! exceeds the budget.

mod child;
mod parent;

use std::ops::Range;
use std::time::Duration;

pub use child::serve_request;
pub use parent::measure_solver;
use queens_core::Square;
use serde::{Deserialize, Serialize};

use crate::{Measurement, Sampling};

/// Precedes each message, since a user's solver may print to standard output too.
const MESSAGE_PREFIX: &str = "queens-worker ";

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub solver: String,
    pub task: String,
    pub size: usize,
    pub placed: Vec<SquareMessage>,
    pub blocked: Vec<SquareMessage>,
    /// The correct answer's solution count, if it is known.
    pub expected_count: Option<u128>,
    pub threads: usize,
    pub simd: String,
    pub budget: Duration,
    /// The sampling of each seed.
    pub sampling: Sampling,
    /// Whether to time a short run in batches, as format 1 did.
    pub is_batched: bool,
    pub seeds: Range<u64>,
    /// No further seed starts after this time.
    pub seed_time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SquareMessage {
    row: usize,
    column: usize,
}

impl From<&Square> for SquareMessage {
    fn from(&Square { row, column }: &Square) -> Self {
        Self { row, column }
    }
}

#[derive(Serialize, Deserialize)]
enum Message {
    /// The measurement of the next seed begins.
    SeedStarted,
    /// The next message will come within this time.
    Timeout(Duration),
    /// The current seed's result so far.
    Progress(Box<Measurement>),
    /// The solver cannot run at all.
    Error(String),
}
