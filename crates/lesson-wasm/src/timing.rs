//! The duration of a search that nothing observes.

use std::hint::black_box;

use queens_core::{CONTINUE, Options, STOP, Task};
use serde::Serialize;

use crate::protocol::Job;
use crate::{Host, Result};

/// Browsers round their clock to as much as 1 ms, so a sample repeats the search for this long.
const MIN_SAMPLE_SECONDS: f64 = 0.008;
/// The first sample may run code that the browser has not yet optimised.
const SAMPLE_COUNT: usize = 3;

#[derive(Serialize)]
pub struct Timing {
    /// The time of one search in the fastest sample.
    seconds: f64,
    /// The queens placed to find every solution; absent when the job stops at the first.
    work: Option<u64>,
}

pub fn time_search(job: &Job, host: &dyn Host) -> Result<Timing> {
    let options = Options::default();
    let flow = if job.stops_at_first { STOP } else { CONTINUE };
    let mut work = None;
    if !job.stops_at_first {
        work = match job.compute_candidate_work() {
            Some(candidate_work) => Some(candidate_work as u64),
            None => {
                let stats = job.get_search().collect_stats(Task::Solve, &job.puzzle, &options)?;
                stats.node_count().map(|node_count| node_count - 1)
            }
        };
    }
    let mut seconds = f64::INFINITY;
    for _ in 0..SAMPLE_COUNT {
        let start_time = host.read_clock();
        let mut run_count = 0;
        let mut elapsed = 0.0;
        // Batches double, so that reading the clock is a negligible part of a short search.
        while elapsed < MIN_SAMPLE_SECONDS {
            for _ in 0..run_count.max(1) {
                black_box(job.entry.solver.run_task(Task::Solve, &job.puzzle, &options, |_| flow)?);
                run_count += 1;
            }
            elapsed = host.read_clock() - start_time;
        }
        seconds = seconds.min(elapsed / f64::from(run_count));
    }
    Ok(Timing { seconds, work })
}
