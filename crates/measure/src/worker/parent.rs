//! The parent's side of the protocol.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use queens_core::Cancel;

use super::{MESSAGE_PREFIX, Message, Request};
use crate::{Error, Measurement, Status};

/// The time that a worker may take to start, which includes opening a device.
const STARTUP_TIMEOUT: Duration = Duration::from_mins(1);
/// How late a message may be.
const GRACE_PERIOD: Duration = Duration::from_millis(100);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The exit status of a worker that could not do its job, as when it ran out of memory.
const ERROR_EXIT_STATUS: i32 = 2;

/// Kills the worker on every path out of a measurement.
struct WorkerGuard(Child);

impl Drop for WorkerGuard {
    fn drop(&mut self) {
        // Both fail only if the worker has been reaped.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Returns a measurement for each seed of `request` that ran, with no seed set. When a worker is
/// killed or crashes, a new one continues, unless the request has a `seed_time_limit`.
pub fn measure_solver(
    create_worker: &dyn Fn() -> Command,
    mut request: Request,
    cancel: &Cancel,
) -> Result<Vec<Measurement>, Error> {
    let mut measurements = Vec::new();
    loop {
        let results = run_worker(create_worker(), &request, cancel)?;
        request.seeds.start += results.len() as u64;
        measurements.extend(results);
        if request.seeds.is_empty() || request.seed_time_limit.is_some() {
            return Ok(measurements);
        }
    }
}

/// Returns at least one measurement.
fn run_worker(
    mut command: Command,
    request: &Request,
    cancel: &Cancel,
) -> Result<Vec<Measurement>, Error> {
    let mut worker = WorkerGuard(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
    // Standard input stays open: when it closes, the worker knows that this process has exited.
    let mut stdin = worker.0.stdin.take().expect("it is piped");
    let stdout = worker.0.stdout.take().expect("it is piped");
    stdin
        .write_all((serde_json::to_string(request).map_err(io::Error::from)? + "\n").as_bytes())?;
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        let parse = |line: Vec<u8>| {
            serde_json::from_slice(line.strip_prefix(MESSAGE_PREFIX.as_bytes())?).ok()
        };
        lines.filter_map(parse).try_for_each(|message: Message| sender.send(message))
    });

    let mut timeout = STARTUP_TIMEOUT;
    let mut measurements = Vec::new();
    let end = loop {
        match receive_message(&messages, timeout + GRACE_PERIOD, cancel)? {
            // This result stands if the seed sends no other.
            Ok(Message::SeedStarted) => {
                measurements.push(Measurement::from_status(Status::OverBudget))
            }
            Ok(Message::Timeout(next_timeout)) => timeout = next_timeout,
            Ok(Message::Progress(measurement)) => {
                measurements.pop();
                measurements.push(*measurement);
            }
            Ok(Message::Error(message)) => return Err(Error::Setup(message)),
            Err(end) => break end,
        }
    };
    if end == RecvTimeoutError::Disconnected {
        let status = worker.0.wait()?;
        if status.code() == Some(ERROR_EXIT_STATUS) {
            let Request { solver, size, .. } = request;
            return Err(Error::Setup(format!("cannot measure {solver} at n = {size}")));
        }
        if !status.success() {
            measurements.pop();
            measurements.push(Measurement::from_failure(format!("crashed: {status}")));
        }
    }
    if measurements.is_empty() {
        return Err(Error::Setup(format!(
            "the worker process for {} did not start",
            request.solver
        )));
    }
    Ok(measurements)
}

/// Waits for at most `timeout`, not counting the time for which this process is suspended.
fn receive_message(
    messages: &Receiver<Message>,
    mut timeout: Duration,
    cancel: &Cancel,
) -> Result<Result<Message, RecvTimeoutError>, Error> {
    loop {
        let start = Instant::now();
        let result = messages.recv_timeout(POLL_INTERVAL.min(timeout));
        cancel.check().map_err(|_| Error::Cancelled)?;
        timeout = timeout.saturating_sub(start.elapsed().min(2 * POLL_INTERVAL));
        if timeout.is_zero() || !matches!(result, Err(RecvTimeoutError::Timeout)) {
            return Ok(result);
        }
    }
}
