//! The timeout on each call of the solver.
//!
//! A thread cannot be interrupted, so the suite runs on a worker thread and the caller's thread
//! watches it. After a timeout the worker is left running, and ends with the process.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use queens_core::{Puzzle, Task};

/// At least a main thread's stack, so that a recursive solver has the depth that it has in use.
const STACK_BYTES: usize = 16 << 20;

/// One call of the solver.
pub struct Call {
    pub task: Task,
    pub puzzle: Puzzle,
}

/// The worker's connection to the watching thread. It sends `None` when no call is running.
pub struct Watchdog(Sender<Option<Call>>);

impl Watchdog {
    /// Runs `call_solver` under the timeout. The suite's own work between calls has none.
    pub fn time_call<T>(&self, task: Task, puzzle: &Puzzle, call_solver: impl FnOnce() -> T) -> T {
        if self.0.send(Some(Call { task, puzzle: puzzle.clone() })).is_err() {
            // An earlier call timed out and has now returned, so nobody reads further results.
            loop {
                thread::park();
            }
        }
        let result = call_solver();
        let _ = self.0.send(None);
        result
    }
}

/// Returns the result of `run_suite`, or the first call that exceeded `timeout`.
pub fn run_with_timeout<T: Send + 'static>(
    timeout: Duration,
    run_suite: impl FnOnce(&Watchdog) -> T + Send + 'static,
) -> Result<T, Box<Call>> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().name("conformance".into()).stack_size(STACK_BYTES);
    let worker = builder
        .spawn(move || run_suite(&Watchdog(sender)))
        .expect("cannot start the conformance thread");
    let mut running_call = None;
    loop {
        match receiver.recv_timeout(timeout.max(Duration::from_millis(1))) {
            Ok(call) => running_call = call,
            Err(RecvTimeoutError::Timeout) => {
                if let Some(call) = running_call {
                    return Err(Box::new(call));
                }
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
        }
    }
}
