//! The portable back end: the program is a direct child, in a process group or job of its own.

use std::io::{Seek, Write};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::clock::RunClock;
use crate::invocation::{OutputPipes, ProcessReport};
use crate::{Error, Invocation};

/// The resolution of the measured time.
const POLL_INTERVAL: Duration = Duration::from_micros(100);

/// Kills the whole group on every path out of a run.
struct GroupGuard(Box<dyn ChildWrapper>);

impl Drop for GroupGuard {
    fn drop(&mut self) {
        // Both fail only if the group no longer exists.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().wait();
    }
}

pub(crate) fn run_process(
    invocation: &Invocation,
    pipes: OutputPipes,
    should_abort: &dyn Fn() -> bool,
) -> Result<ProcessReport, Error> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(&invocation.stdin)?;
    stdin.rewind()?;
    let mut command = CommandWrap::with_new(&invocation.arguments[0], |command| {
        command.args(&invocation.arguments[1..]);
        command.stdin(stdin).stdout(pipes.stdout).stderr(pipes.stderr);
        if let Some(directory) = &invocation.working_directory {
            command.current_dir(directory);
        }
    });
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut clock = RunClock::new(Instant::now());
    let mut group =
        GroupGuard(command.spawn().map_err(|cause| invocation.create_start_error(cause))?);
    loop {
        // The wrapper's own wait reaps the whole group, and can lose the leader's status.
        let status = group.0.inner_mut().try_wait()?;
        let elapsed = clock.tick(Instant::now());
        if status.is_some() || elapsed >= invocation.timeout || should_abort() {
            return Ok(ProcessReport { status, elapsed, cpu_time: None, peak_memory_bytes: None });
        }
        thread::sleep(POLL_INTERVAL);
    }
}
