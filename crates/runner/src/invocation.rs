//! A run's parameters and its result.

use std::io::{self, PipeWriter};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use queens_core::Cancel;

use crate::capture::{Capture, OverflowPolicy};
use crate::{Error, Sandbox, Spool};

/// One run of a program. No process that it starts outlives the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// The program and its arguments. They never pass through a shell.
    pub arguments: Vec<String>,
    /// The program's whole standard input.
    pub stdin: Vec<u8>,
    /// The limit on wall-clock time, not counting suspensions.
    pub timeout: Duration,
    /// The limit on standard output. The default is 1 GiB.
    pub max_output_bytes: u64,
    /// How much of the start of standard error is kept, besides its last 16 KiB. More is not an
    /// error. The default is 16 MiB.
    pub max_stderr_bytes: u64,
    /// The program's working directory, from which a relative program path is resolved too. The
    /// default is this process's.
    pub working_directory: Option<PathBuf>,
    /// The program's restrictions. The default is none.
    pub sandbox: Option<Sandbox>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The program exited, or a signal killed it.
    Exited(ExitStatus),
    /// It was still running after [`Invocation::timeout`].
    TimedOut,
    /// Its standard output exceeded [`Invocation::max_output_bytes`].
    OutputLimitExceeded,
}

/// The result of a run.
#[derive(Clone, Debug)]
pub struct Execution {
    /// How the run ended.
    pub termination: Termination,
    /// Wall-clock time from the program's start to its end, without suspensions.
    pub elapsed: Duration,
    /// User and system time of the program and its descendants. Linux only.
    pub cpu_time: Option<Duration>,
    /// The peak resident memory of the largest of those processes. Linux only.
    pub peak_memory_bytes: Option<u64>,
    /// Standard output, up to [`Invocation::max_output_bytes`].
    pub stdout: Spool,
    /// Standard error. Past [`Invocation::max_stderr_bytes`], a line `[output omitted]` replaces
    /// its middle.
    pub stderr: Spool,
}

/// The write ends of a program's output pipes.
pub(crate) struct OutputPipes {
    pub stdout: PipeWriter,
    pub stderr: PipeWriter,
}

/// What a back end reports after the program's last process has ended.
pub(crate) struct ProcessReport {
    /// `None` if the program timed out or the run was aborted.
    pub status: Option<ExitStatus>,
    pub elapsed: Duration,
    pub cpu_time: Option<Duration>,
    pub peak_memory_bytes: Option<u64>,
}

impl Invocation {
    /// An invocation with empty standard input and the default limits.
    pub fn new(arguments: Vec<String>, timeout: Duration) -> Self {
        Self {
            arguments,
            stdin: Vec::new(),
            timeout,
            max_output_bytes: 1 << 30,
            max_stderr_bytes: 16 << 20,
            working_directory: None,
            sandbox: None,
        }
    }

    /// Runs the program to its end. Several threads may do so at once.
    ///
    /// # Errors
    /// If the program cannot start, `cancel` is set, or the output cannot be stored.
    pub fn run(&self, cancel: &Cancel) -> Result<Execution, Error> {
        cancel.check().map_err(|_| Error::Cancelled)?;
        if self.arguments.is_empty() {
            return Err(self.create_start_error(io::Error::other("the command is empty")));
        }
        if self.sandbox.is_some() {
            Sandbox::check_support().map_err(io::Error::other)?;
        }
        let abort = Arc::new(AtomicBool::new(false));
        let (stdout_capture, stdout) =
            Capture::start(self.max_output_bytes, OverflowPolicy::Abort, &abort)?;
        let (stderr_capture, stderr) =
            Capture::start(self.max_stderr_bytes, OverflowPolicy::KeepTail, &abort)?;
        let should_abort = || abort.load(Ordering::Relaxed) || cancel.check().is_err();
        let report = self.run_process(OutputPipes { stdout, stderr }, &should_abort);
        cancel.check().map_err(|_| Error::Cancelled)?;
        let report = report?;
        let stdout = stdout_capture.finish()?;
        Ok(Execution {
            termination: if stdout.is_truncated {
                Termination::OutputLimitExceeded
            } else {
                report.status.map_or(Termination::TimedOut, Termination::Exited)
            },
            elapsed: report.elapsed,
            cpu_time: report.cpu_time,
            peak_memory_bytes: report.peak_memory_bytes,
            stdout: stdout.spool,
            stderr: stderr_capture.finish()?.spool,
        })
    }

    fn run_process(
        &self,
        pipes: OutputPipes,
        should_abort: &dyn Fn() -> bool,
    ) -> Result<ProcessReport, Error> {
        #[cfg(unix)]
        crate::os::reset_child_signal();
        #[cfg(target_os = "linux")]
        if crate::linux::is_supervisor_supported() {
            return crate::linux::run_process(self, pipes, should_abort);
        }
        crate::direct::run_process(self, pipes, should_abort)
    }

    pub(crate) fn create_start_error(&self, cause: io::Error) -> Error {
        Error::Start { command: self.arguments.first().cloned().unwrap_or_default(), cause }
    }
}
