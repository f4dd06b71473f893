//! The Linux back end: each run has a [`supervisor`] process between this process and the program.
//!
//! A separate process can do what a thread cannot:
//! - It outlives this process, so the program is killed even after a SIGKILL.
//! - It is the subreaper of one run alone, so it finds processes that called `setsid` or forked
//!   twice, and none of another run.
//! - It keeps running while this process is stopped, and stops the program and the clock too.
//! - It is small. Linux counts the memory of the forking process in the program's peak.

mod confinement;
mod mounts;
mod process_tree;
mod protocol;
mod readable_paths;
pub(crate) mod supervisor;
mod syscall_filter;

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::time::Duration;

pub(crate) use confinement::check_sandbox_support;
use protocol::{Request, Response};

use crate::invocation::{OutputPipes, ProcessReport};
use crate::{Error, Invocation};

/// It stays valid if the executable is replaced or deleted.
const OWN_EXECUTABLE: &str = "/proc/self/exe";
const ABORT_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Whether `/proc` has what a supervisor needs.
pub(crate) fn is_supervisor_supported() -> bool {
    static IS_SUPPORTED: LazyLock<bool> = LazyLock::new(|| {
        [OWN_EXECUTABLE, "/proc/thread-self/children"].iter().all(|path| Path::new(path).exists())
    });
    *IS_SUPPORTED
}

pub(crate) fn run_process(
    invocation: &Invocation,
    pipes: OutputPipes,
    should_abort: &dyn Fn() -> bool,
) -> Result<ProcessReport, Error> {
    let send_request = |use_mount_namespace| {
        let request = Request::from_invocation(invocation, use_mount_namespace)?;
        run_supervisor(&request, &invocation.stdin, &pipes, should_abort)
    };
    let response = match send_request(true)? {
        Response::MountNamespaceUnavailable => send_request(false)?,
        response => response,
    };
    match response {
        Response::Finished { wait_status, elapsed, cpu_time, peak_memory_bytes } => {
            Ok(ProcessReport {
                status: wait_status.map(ExitStatus::from_raw),
                elapsed,
                cpu_time: Some(cpu_time),
                peak_memory_bytes: Some(peak_memory_bytes),
            })
        }
        Response::StartFailed { errno } => {
            let cause = errno.map_or(ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error);
            Err(invocation.create_start_error(cause))
        }
        Response::Failed { message } => Err(io::Error::other(message).into()),
        Response::MountNamespaceUnavailable => unreachable!("no namespace was requested"),
    }
}

fn run_supervisor(
    request: &Request,
    stdin: &[u8],
    pipes: &OutputPipes,
    should_abort: &dyn Fn() -> bool,
) -> io::Result<Response> {
    let (socket, supervisor_socket) = UnixStream::pair()?;
    // A process group of its own keeps the terminal's signals, and a kill of ours, away from it.
    let mut supervisor = Command::new(OWN_EXECUTABLE)
        .arg0("run-supervisor")
        .env(supervisor::MARKER_VARIABLE, "1")
        .process_group(0)
        .stdin(OwnedFd::from(supervisor_socket))
        .stdout(pipes.stdout.try_clone()?)
        .stderr(pipes.stderr.try_clone()?)
        .spawn()
        .map_err(|error| io::Error::other(format!("cannot start a supervisor process: {error}")))?;
    let response = exchange_messages(socket, request, stdin, should_abort);
    let status = supervisor.wait()?;
    response.map_err(|error| {
        io::Error::other(format!("the supervisor process failed ({status}): {error}"))
    })
}

fn exchange_messages(
    mut socket: UnixStream,
    request: &Request,
    stdin: &[u8],
    should_abort: &dyn Fn() -> bool,
) -> io::Result<Response> {
    let mut line = serde_json::to_vec(request)?;
    line.push(b'\n');
    socket.write_all(&line)?;
    socket.write_all(stdin)?;
    socket.set_read_timeout(Some(ABORT_POLL_INTERVAL))?;
    let mut response = Vec::new();
    while let Err(error) = socket.read_to_end(&mut response) {
        if error.kind() != ErrorKind::WouldBlock {
            return Err(error);
        }
        if should_abort() {
            socket.shutdown(Shutdown::Write)?;
        }
    }
    Ok(serde_json::from_slice(&response)?)
}
