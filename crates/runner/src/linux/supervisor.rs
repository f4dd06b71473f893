//! The supervisor process: it starts one program, times it, and kills all that it leaves behind.
//!
//! It has one thread. Its standard output and standard error are the program's.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{self, SigSet};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::time::TimeValLike;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::confinement::Confinement;
use super::mounts::enter_mount_namespace;
use super::process_tree::{ProcessTree, read_resident_bytes};
use super::protocol::{Request, Response, SandboxRequest};
use crate::clock::RunClock;
use crate::os;

/// Its presence in the environment makes an executable a supervisor.
pub(crate) const MARKER_VARIABLE: &str = "QUEENS_RUN_SUPERVISOR";
/// How often the parent's state and the sandbox's limits are checked. An exit is seen at once.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// How long to wait for killed processes, which may be blocked in the kernel.
const KILL_TIMEOUT: Duration = Duration::from_secs(30);

/// Carries out the request on standard input, and writes the response to it.
pub(crate) fn serve() -> io::Result<()> {
    // Only the client's socket ends a run, so that no catchable signal skips the clean-up.
    SigSet::all().thread_block()?;
    let _ = rustix::thread::set_name(c"run-supervisor");
    let mut socket = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let response = supervise(&socket).unwrap_or_else(|error| Response::Failed {
        message: format!("cannot run the program: {error}"),
    });
    socket.write_all(&serde_json::to_vec(&response)?)
}

fn supervise(socket: &File) -> io::Result<Response> {
    let mut reader = BufReader::new(socket);
    let mut line = String::new();
    reader.read_line(&mut line)?;
    let mut request: Request = serde_json::from_str(&line)?;
    let mut stdin = File::from(memfd_create("stdin", MemfdFlags::CLOEXEC)?);
    io::copy(&mut reader.take(request.stdin_bytes), &mut stdin)?;
    stdin.rewind()?;

    if let Some(sandbox) = request.sandbox.as_mut().filter(|sandbox| sandbox.use_mount_namespace)
        && enter_mount_namespace(sandbox).is_err()
    {
        return Ok(Response::MountNamespaceUnavailable);
    }
    process::set_child_subreaper(Some(process::getpid()))?;
    let flags = SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC;
    let child_signals = SignalFd::with_flags(&SigSet::from(signal::SIGCHLD), flags)?;
    let tree = ProcessTree::open()?;
    let confinement = request.sandbox.as_ref().map(Confinement::prepare).transpose()?;
    let (program, start) = match start_program(build_command(&request, stdin), confinement) {
        Ok(started) => started,
        Err(error) => return Ok(Response::StartFailed { errno: error.raw_os_error() }),
    };

    let mut run = Run { program, wait_status: None, tree, child_signals };
    let elapsed = run.wait_for_end(&request, socket, start);
    let wait_status = run.wait_status;
    run.kill_descendants();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu_microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Response::Finished {
        wait_status,
        elapsed,
        cpu_time: Duration::from_micros(cpu_microseconds as u64),
        peak_memory_bytes: usage.max_rss() as u64 * 1024,
    })
}

fn build_command(request: &Request, stdin: File) -> Command {
    let mut command = Command::new(&request.arguments[0]);
    command.args(&request.arguments[1..]).stdin(stdin).process_group(0).env_remove(MARKER_VARIABLE);
    if let Some(directory) = &request.working_directory {
        command.current_dir(directory).env("PWD", directory);
    }
    if let Some(sandbox) = &request.sandbox {
        command.env_clear();
        command.envs(["HOME", "TMPDIR"].map(|name| (name, &sandbox.working_directory)));
        command.envs(sandbox.environment.iter().cloned());
    }
    command
}

/// Returns the program's PID and the time of its `exec`. The child reads the clock itself, which
/// leaves out the fork and the sandbox's set-up, however the two processes are scheduled.
fn start_program(
    command: Command,
    mut confinement: Option<Confinement>,
) -> io::Result<(Pid, Instant)> {
    let (mut delay_reader, mut delay_writer) = io::pipe()?;
    os::split_file_mappings();
    let epoch = Instant::now();
    let child = os::spawn_with_setup(command, move || {
        SigSet::empty().thread_set_mask()?;
        confinement.take().map(Confinement::apply).transpose()?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        delay_writer.write_all(&(epoch.elapsed().as_nanos() as u64).to_ne_bytes())
    })?;
    let mut delay = [0; 8];
    // A child that was killed before its `exec` has written nothing, and is reaped like any other.
    let _ = delay_reader.read_exact(&mut delay);
    Ok((Pid::from_child(&child), epoch + Duration::from_nanos(u64::from_ne_bytes(delay))))
}

struct Run {
    program: Pid,
    /// Set once `program` has been reaped.
    wait_status: Option<i32>,
    tree: ProcessTree,
    child_signals: SignalFd,
}

impl Run {
    /// Waits for the program's exit, the timeout or the client's abort. Returns the running time.
    fn wait_for_end(&mut self, request: &Request, socket: &File, start: Instant) -> Duration {
        let mut clock = RunClock::new(start);
        let mut elapsed = Duration::ZERO;
        let mut is_suspended = false;
        let mut sandbox = request.sandbox.as_ref();
        loop {
            let interval = CHECK_INTERVAL.min(request.timeout.saturating_sub(elapsed));
            let is_aborted = self.wait_for_event(Some(socket), interval);
            let now = Instant::now();
            if is_suspended {
                clock.skip_to(now);
            }
            elapsed = clock.tick(now);
            self.reap_children();
            if self.wait_status.is_some() || is_aborted || elapsed >= request.timeout {
                return elapsed;
            }
            if self.tree.is_parent_stopped() != is_suspended {
                is_suspended = !is_suspended;
                self.signal_all(if is_suspended { Signal::STOP } else { Signal::CONT });
            }
            if let Some(violation) = sandbox.and_then(|limits| self.find_violation(limits)) {
                sandbox = None;
                self.signal_all(Signal::KILL);
                let _ = writeln!(io::stderr(), "killed by the sandbox: {violation}");
            }
        }
    }

    /// Waits for a SIGCHLD or the end of `socket`, and returns whether the socket has ended.
    fn wait_for_event(&self, socket: Option<&File>, timeout: Duration) -> bool {
        let mut descriptors = vec![PollFd::new(&self.child_signals, PollFlags::IN)];
        descriptors.extend(socket.map(|socket| PollFd::new(socket, PollFlags::IN)));
        // After an error the callers check their conditions and wait again.
        let _ = poll(&mut descriptors, Timespec::try_from(timeout).ok().as_ref());
        let _ = self.child_signals.read_signal();
        descriptors.get(1).is_some_and(|socket| !socket.revents().is_empty())
    }

    /// Reaps the children that have ended, and returns whether any is left.
    fn reap_children(&mut self) -> bool {
        loop {
            match process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.program => {
                    self.wait_status.get_or_insert(status.as_raw());
                }
                Ok(Some(_)) => {}
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    /// Signals every descendant, and returns whether all of them refused, as under `sudo`.
    fn signal_all(&self, signal: Signal) -> bool {
        // A group is signalled atomically, so forking does not escape it. Its number is not reused
        // before its leader is reaped.
        if self.wait_status.is_none() {
            let _ = process::kill_process_group(self.program, signal);
        }
        self.tree.signal_descendants(signal)
    }

    /// A descendant whose parent dies becomes a child, so with no child there is no descendant.
    fn kill_descendants(&mut self) {
        let deadline = Instant::now() + KILL_TIMEOUT;
        while self.reap_children() && !self.signal_all(Signal::KILL) && Instant::now() < deadline {
            self.wait_for_event(None, CHECK_INTERVAL);
        }
    }

    fn find_violation(&self, limits: &SandboxRequest) -> Option<String> {
        let mut process_count = 0;
        let mut resident_bytes = 0;
        self.tree.visit_descendants(|id| {
            process_count += 1;
            resident_bytes += read_resident_bytes(id);
            process_count <= limits.max_process_count
        });
        if process_count > limits.max_process_count {
            Some(format!("more than {} processes", limits.max_process_count))
        } else if resident_bytes > limits.max_memory_bytes {
            Some(format!("more than {} MiB of memory", limits.max_memory_bytes >> 20))
        } else {
            None
        }
    }
}
