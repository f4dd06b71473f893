//! Solver errors.

/// Why a solver returned no answer. "There is no solution" is an answer, never an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    /// The board exceeds the strategy's size limit.
    #[error("`{solver}` takes boards up to n = {limit}, not {size}")]
    TooLarge { solver: &'static str, size: usize, limit: usize },
    /// The rows and columns with no placed queen exceed the strategy's limit on `quantity`.
    #[error("`{solver}` takes puzzles with {quantity} of up to {limit}, not {value}")]
    TooManyFreeLines { solver: &'static str, quantity: &'static str, value: usize, limit: usize },
    /// The strategy supports no constraints.
    #[error("`{solver}` takes only open boards, with no placed queens or blocked squares")]
    OpenBoardsOnly { solver: &'static str },
    /// [`Solver::run_task`](crate::Solver::run_task) was given a task that the strategy lacks.
    #[error("`{solver}` cannot {task}")]
    UnsupportedTask { solver: &'static str, task: crate::Task },
    /// An incomplete search ended with neither a solution nor a proof that there is none.
    #[error("`{solver}` gave up, which proves nothing: try another seed")]
    GaveUp { solver: &'static str },
    /// The strategy cannot run on this machine.
    #[error("`{solver}` is unavailable: {reason}")]
    Unavailable { solver: &'static str, reason: String },
    /// Memory allocation, thread creation or a device failed.
    #[error("{0}")]
    System(String),
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::System("there is not enough memory for a board of this size".into())
    }
}
