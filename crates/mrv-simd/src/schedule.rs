//! Running jobs on threads, and consuming their boards in depth-first order.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use queens_core::{Flow, Options, STOP, Task};

use crate::job::{Job, Searcher};
use crate::monitor::Monitor;
use crate::stack::Stack;
use crate::word::Word;

/// A job is not started behind this many unvisited results, which bounds memory behind a slow
/// visitor.
const MAX_RESULTS_AHEAD: usize = 256;

enum Slot<W, const F: usize> {
    Pending(Job<W, F>),
    Running { worker_id: usize },
    Finished { boards: Vec<u8> },
}

struct Queue<W, const F: usize> {
    /// The rest of the search, in depth-first order.
    slots: VecDeque<Slot<W, F>>,
    node_count: u64,
    solution_count: u128,
    is_stopped: bool,
}

struct Scheduler<'a, W, const F: usize> {
    searcher: &'a Searcher<W, F>,
    queue: Mutex<Queue<W, F>>,
    queue_changed: Condvar,
}

/// Stops every thread when one leaves, even by a panic.
struct StopGuard<'a, W: Word, const F: usize>(&'a Scheduler<'a, W, F>);

impl<W: Word, const F: usize> Drop for StopGuard<'_, W, F> {
    fn drop(&mut self) {
        self.0.lock_queue().is_stopped = true;
        self.0.queue_changed.notify_all();
    }
}

/// Runs the whole search, or until `monitor` stops it. The calling thread is worker 0, and the
/// others start only if the first job leaves work.
pub fn run_jobs<W: Word, const F: usize>(
    searcher: &Searcher<W, F>,
    options: &Options,
    monitor: &mut Monitor,
) {
    let slots = VecDeque::from([Slot::Pending(searcher.create_root_job())]);
    let queue = Mutex::new(Queue { slots, node_count: 0, solution_count: 0, is_stopped: false });
    let scheduler = &Scheduler { searcher, queue, queue_changed: Condvar::new() };
    let mut stack = Stack::new();
    if scheduler.advance_caller(&mut stack, monitor).is_break() {
        return;
    }
    let thread_count = queens_simd_util::limit_thread_count(options.thread_count());
    thread::scope(|scope| {
        let _guard = StopGuard(scheduler);
        for worker_id in 1..thread_count {
            let run_worker = move || scheduler.run_worker(worker_id);
            // The result does not depend on the threads, so it can do with those that start.
            if thread::Builder::new().spawn_scoped(scope, run_worker).is_err() {
                break;
            }
        }
        while scheduler.advance_caller(&mut stack, monitor).is_continue() {}
    });
}

impl<W: Word, const F: usize> Scheduler<'_, W, F> {
    fn lock_queue(&self) -> MutexGuard<'_, Queue<W, F>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_worker(&self, worker_id: usize) {
        let _guard = StopGuard(self);
        let mut stack = Stack::new();
        loop {
            let queue = self.lock_queue();
            if queue.is_stopped {
                return;
            }
            self.run_job_or_wait(queue, worker_id, &mut stack);
        }
    }

    /// Runs at most one job, and then reports what is finished to `monitor`.
    fn advance_caller(&self, stack: &mut Stack<W, F>, monitor: &mut Monitor) -> Flow {
        let queue = self.lock_queue();
        match queue.slots.front() {
            Some(Slot::Pending(_) | Slot::Running { .. }) if !queue.is_stopped => {
                self.run_job_or_wait(queue, 0, stack);
            }
            _ => drop(queue),
        }
        let mut queue = self.lock_queue();
        let is_finished = |slot: &mut Slot<W, F>| matches!(slot, Slot::Finished { .. });
        let results = Vec::from_iter(std::iter::from_fn(|| queue.slots.pop_front_if(is_finished)));
        let is_over = queue.slots.is_empty() || queue.is_stopped;
        let Queue { node_count, solution_count, .. } = *queue;
        drop(queue);
        let flow = monitor.record_totals(node_count, solution_count);
        for result in results {
            if let Slot::Finished { boards } = result {
                monitor.visit_boards(&boards)?;
                self.queue_changed.notify_all();
            }
        }
        if is_over { STOP } else { flow }
    }

    /// Runs the first job that may start. If there is none, it waits for the queue to change.
    fn run_job_or_wait(
        &self,
        mut queue: MutexGuard<'_, Queue<W, F>>,
        worker_id: usize,
        stack: &mut Stack<W, F>,
    ) {
        // When finding, nothing behind a solution matters.
        let result_limit = if self.searcher.task == Task::Find { 1 } else { MAX_RESULTS_AHEAD };
        let Some(job) = queue.claim_job(worker_id, result_limit) else {
            return drop(self.queue_changed.wait(queue));
        };
        drop(queue);
        let (output, successors) = self.searcher.run_job(job, stack);
        let mut queue = self.lock_queue();
        queue.node_count += output.node_count;
        queue.solution_count += u128::from(output.solution_count);
        let result =
            (!output.boards.is_empty()).then_some(Slot::Finished { boards: output.boards });
        queue.replace_running(
            worker_id,
            result.into_iter().chain(successors.into_iter().map(Slot::Pending)),
        );
        drop(queue);
        self.queue_changed.notify_all();
    }
}

impl<W, const F: usize> Queue<W, F> {
    /// Takes the first pending job, unless `result_limit` results precede it.
    fn claim_job(&mut self, worker_id: usize, result_limit: usize) -> Option<Job<W, F>> {
        let mut result_count = 0;
        let mut candidates = self.slots.iter_mut().take_while(|slot| {
            result_count += usize::from(matches!(slot, Slot::Finished { .. }));
            result_count < result_limit
        });
        let slot = candidates.find(|slot| matches!(slot, Slot::Pending(_)))?;
        match mem::replace(slot, Slot::Running { worker_id }) {
            Slot::Pending(job) => Some(job),
            _ => unreachable!("the slot is pending"),
        }
    }

    fn replace_running(&mut self, id: usize, replacements: impl Iterator<Item = Slot<W, F>>) {
        let is_own = |slot: &_| matches!(slot, &Slot::Running { worker_id } if worker_id == id);
        let index = self.slots.iter().position(is_own).expect("the worker has claimed a slot");
        self.slots.remove(index);
        (index..).zip(replacements).for_each(|(index, slot)| self.slots.insert(index, slot));
    }
}
