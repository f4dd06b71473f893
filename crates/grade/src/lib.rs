//! From a source file to a verdict, and from a directory of submissions to scores.
//!
//! ```text
//! path ──Source::read──▶ files ──build──▶ command ──detection──▶ how it takes n ──judge──▶ Report
//! ```
//!
//! What differs between languages is data, in `languages.toml`. A [`Tester`] tests one [`Source`].
//! A [`Class`] lists the submissions in a directory, and grades them in parallel.

mod build;
mod class;
mod detection;
mod feedback;
mod function;
mod language;
mod launcher;
mod printed_size;
mod scores;
mod source;
mod source_file;
mod source_test;
mod target;
mod tester;
mod toolchain;

use std::io;
use std::path::PathBuf;

pub use class::{Class, Grade, StrayFile, Submission, report_invalid_source};
pub use language::list_extensions;
pub use launcher::Isolation;
pub use scores::Scores;
pub use source::{Origin, Source};
pub use tester::Tester;

/// Why a source has no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The files are not one program of a supported language and size.
    #[error("{0}")]
    InvalidSource(String),
    /// A compiler or interpreter is not installed, or does not work.
    #[error("{0}")]
    MissingToolchain(String),
    /// The program cannot be tested with these options.
    #[error("{0}")]
    Unsupported(String),
    /// A file or directory could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// Its path.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// A temporary file could not be written.
    #[error("cannot write a temporary file: {0}")]
    Temporary(io::Error),
    /// A run could not be made or judged.
    #[error(transparent)]
    Judge(#[from] queens_judge::Error),
}

impl From<queens_runner::Error> for Error {
    fn from(error: queens_runner::Error) -> Self {
        Self::Judge(error.into())
    }
}

impl Error {
    /// Returns whether the work was cancelled.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Judge(error) if error.is_cancelled())
    }
}
