//! Judging other people's solvers by what they print.
//!
//! [`Judge::check`] judges one output. A [`RunJudge`] judges the runs of one program, and infers
//! their format once for all of them. A [`TestSuite`] runs a [`Program`] on many puzzles.
//!
//! ```
//! use queens_core::Puzzle;
//! use queens_judge::{CheckSettings, Judge};
//!
//! let text = "Lösung 1: [1, 3, 0, 2]\nLösung 2: [2, 0, 3, 1]\n";
//! let result = Judge::default().check(&Puzzle::open(4), &CheckSettings::default(), text.as_bytes())?;
//! assert!(result.is_correct);
//! assert_eq!(result.format.to_string(), "columns base=0 separator=,");
//! # Ok::<(), queens_judge::Error>(())
//! ```

mod board;
mod case;
mod check;
mod diagnosis;
mod fault_models;
mod gradescope;
mod growth;
mod hints;
mod output;
mod program;
mod random_boards;
mod reference;
mod report;
mod reproduction;
mod result;
mod run;
mod suite;
mod validator;

use board::ParsedBoard;
pub use case::Case;
pub use check::CheckSettings;
pub use growth::{Growth, GrowthClass};
pub use output::{FormatSpec, OutputFormat};
pub use program::{Program, compute_output_limit};
pub use random_boards::RandomBoards;
pub use reference::{ExpectedAnswer, Judge};
pub use report::{Report, Score};
pub use reproduction::format_sizes;
pub use result::{CheckResult, ViolationCounts};
pub use run::{Run, RunJudge, RunResult, Verdict, quote_stream};
pub use suite::{Response, TestSuite, TestTarget};
pub use validator::SolutionValidator;

/// Why there is no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text has neither boards nor a total, or has lines that may be boards and do not parse.
    #[error("cannot read the output: {0}")]
    Unreadable(String),
    /// Two readings of the text give different verdicts.
    #[error("the output is ambiguous: {0}")]
    Ambiguous(String),
    /// The correct answer is not known, and cannot be computed.
    #[error("{0}")]
    NoReference(String),
    /// The program could not be run.
    #[error(transparent)]
    Runner(#[from] queens_runner::Error),
    /// The text could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The reference solver failed.
    #[error(transparent)]
    Solver(#[from] queens_core::Error),
}

impl Error {
    /// Returns whether the work was cancelled.
    pub fn is_cancelled(&self) -> bool {
        matches!(
            self,
            Self::Runner(queens_runner::Error::Cancelled)
                | Self::Solver(queens_core::Error::Cancelled)
        )
    }
}
