//! The restrictions of a sandboxed run.

use std::ffi::OsString;
use std::path::PathBuf;

/// What a sandboxed program may use. [`Invocation::working_directory`](crate::Invocation) is
/// required, and is the only directory that the program can write. `docs/sandbox.md` lists what
/// is and is not prevented.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sandbox {
    /// The whole environment. `HOME` and `TMPDIR` default to the working directory.
    pub environment: Vec<(String, OsString)>,
    /// Files and directories that may be read and executed, besides the system directories and the
    /// working directory. Paths that do not exist are skipped.
    pub readable_paths: Vec<PathBuf>,
    /// Files and directories that stay unreadable even below a system directory or one of
    /// `readable_paths`. The working directory, and any readable path strictly below a denied one,
    /// are exempt.
    pub denied_paths: Vec<PathBuf>,
    /// The limit on each process's private writable memory (`RLIMIT_DATA`). A run whose processes
    /// together have more than this resident is killed.
    pub max_memory_bytes: u64,
    /// The limit on the size of each file written (`RLIMIT_FSIZE`).
    pub max_file_bytes: u64,
    /// The limit on simultaneous processes. A run that exceeds it is killed.
    pub max_process_count: usize,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            environment: Vec::new(),
            readable_paths: Vec::new(),
            denied_paths: Vec::new(),
            max_memory_bytes: 2 << 30,
            max_file_bytes: 256 << 20,
            max_process_count: 256,
        }
    }
}

/// The reason why this system cannot enforce a [`Sandbox`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxUnavailable(pub(crate) String);

impl Sandbox {
    /// Checks that this system can enforce the restrictions.
    ///
    /// # Errors
    /// With the reason, if it cannot.
    pub fn check_support() -> Result<(), SandboxUnavailable> {
        #[cfg(target_os = "linux")]
        return crate::linux::check_sandbox_support().map_err(SandboxUnavailable);
        #[cfg(not(target_os = "linux"))]
        return Err(SandboxUnavailable("the sandbox needs Linux 6.2 or later".into()));
    }
}
