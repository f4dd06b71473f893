//! The only code that starts a user's program: output spooling, timeouts, resource usage and the
//! sandbox.
//!
//! On Linux each run has a supervisor process, which is a second copy of the calling executable.
//! The crate must therefore be linked into the executable, not into a shared library.

mod allocation;
mod capture;
mod clock;
mod direct;
mod invocation;
#[cfg(target_os = "linux")]
mod linux;
mod os;
mod process_setup;
mod sandbox;
mod spool;

use std::io;

pub use allocation::{Allocator, measure_peak_allocation};
pub use invocation::{Execution, Invocation, Termination};
pub use process_setup::{cancel_on_signals, prepare_process, was_stdout_closed};
pub use sandbox::{Sandbox, SandboxUnavailable};
pub use spool::Spool;

/// Why a program could not be run to a [`Termination`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program is missing or not executable.
    #[error("cannot start {command}: {cause}")]
    Start {
        /// The first argument of the invocation.
        command: String,
        /// The operating system's error.
        cause: io::Error,
    },
    /// The run was cancelled, and the program has been killed.
    #[error("cancelled")]
    Cancelled,
    /// A failure of the runner itself, such as a full temporary directory.
    #[error(transparent)]
    Io(#[from] io::Error),
}
