//! Printing for commands whose exit status is a verdict.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};

/// Writes `text` to standard output, as it is, and flushes it.
///
/// A closed pipe is not an error: the command must still reach its verdict and write its output
/// files.
pub fn print_report(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    check_stdout_write(stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()))
}

/// Ignores a closed pipe, and adds context to any other error.
pub fn check_stdout_write(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
