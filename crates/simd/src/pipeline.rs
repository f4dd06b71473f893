//! Processing batches in parallel, and consuming their results in order.

use std::cell::LazyCell;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use queens_core::{Error, Flow, Options};
use queens_simd_util::limit_thread_count;

use crate::frontier::Frontiers;
use crate::key::MAX_BATCH;
use crate::prefixes::{Prefix, Prefixes};
use crate::tail::Tail;

/// Work shorter than this is not worth starting threads for.
const SINGLE_THREAD_DURATION: Duration = Duration::from_micros(500);
/// The maximum number of batches that wait for the visitor, per thread and in total.
const MAX_PENDING_PER_THREAD: usize = 8;
const MAX_PENDING: usize = 256;
/// Where prefixes are rare, a partial batch is returned after this many steps.
const MAX_STEPS_PER_BATCH: u64 = 1 << 16;

struct Batch {
    prefixes: Vec<Prefix>,
    /// The fraction of the search that is complete after this batch.
    progress: f64,
}

/// Batches start small, so that the first solution comes at once.
struct Batches<'a> {
    prefixes: Prefixes<'a>,
    size: usize,
}

impl Batches<'_> {
    fn take_next(&mut self) -> Option<Batch> {
        if self.prefixes.is_done() {
            return None;
        }
        let mut prefixes = Vec::with_capacity(self.size);
        let mut step_budget = MAX_STEPS_PER_BATCH;
        prefixes.extend(
            std::iter::from_fn(|| self.prefixes.find_next(&mut step_budget)).take(self.size),
        );
        self.size = MAX_BATCH.min(self.size + self.size.div_ceil(2));
        Some(Batch { prefixes, progress: self.prefixes.estimate_progress() })
    }
}

/// Calls `process` on every batch of prefixes, and passes the results to `consume` in order.
pub fn process_batches<T: Send>(
    tail: &Tail,
    options: &Options,
    process: fn(&Tail, &[Prefix], &mut Frontiers) -> T,
    mut consume: impl FnMut(&[Prefix], T) -> Flow,
) -> Result<(), Error> {
    let mut consume_result = |batch: Batch, result| {
        options.cancel.check()?;
        options.report_progress(batch.progress);
        Ok::<_, Error>(consume(&batch.prefixes, result).is_continue())
    };
    let mut batches = Batches { prefixes: tail.iterate_prefixes(), size: 1 };
    let start = Instant::now();
    let mut frontiers = Frontiers::default();
    let thread_count =
        LazyCell::new(|| limit_thread_count(options.thread_count()).min(MAX_PENDING));
    while start.elapsed() < SINGLE_THREAD_DURATION || *thread_count == 1 {
        let Some(batch) = batches.take_next() else { return Ok(()) };
        let result = process(tail, &batch.prefixes, &mut frontiers);
        if !consume_result(batch, result)? {
            return Ok(());
        }
    }

    // With each batch a worker queues, in order, the channel on which its result will come.
    let thread_count = *thread_count;
    let (order_sender, order_receiver) =
        mpsc::sync_channel(MAX_PENDING.min(MAX_PENDING_PER_THREAD * thread_count));
    let batches = &Mutex::new(batches);
    thread::scope(|scope| {
        for order_sender in std::iter::repeat_n(order_sender, thread_count) {
            let worker = move || {
                let mut frontiers = Frontiers::default();
                let claim_batch = || {
                    let mut batches = batches.lock().ok()?;
                    let batch = batches.take_next()?;
                    let (result_sender, result_receiver) = mpsc::sync_channel(1);
                    order_sender.send(result_receiver).ok()?;
                    Some((batch, result_sender))
                };
                while let Some((batch, result_sender)) = claim_batch() {
                    let result = process(tail, &batch.prefixes, &mut frontiers);
                    let _ = result_sender.send((batch, result));
                }
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, worker) {
                drop(order_receiver);
                return Err(Error::System(format!("cannot start {thread_count} threads: {error}")));
            }
        }
        for result_receiver in order_receiver {
            let (batch, result) = result_receiver
                .recv()
                .expect("a worker sends a result for each batch that it claims");
            if !consume_result(batch, result)? {
                break;
            }
        }
        Ok(())
    })
}
