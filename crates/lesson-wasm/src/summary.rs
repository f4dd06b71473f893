//! One pass over a whole search, for its totals, its solutions and the top of its tree.

use std::fmt::Display;

use queens_core::{CONTINUE, Flow, Observer, Options, Puzzle, STOP, Solution, Square, Task};
use serde::Serialize;

use crate::frame::Frame;
use crate::protocol::{Job, Limit, Window};
use crate::recorder::Recorder;
use crate::{Host, Result, send_json};

/// The tree keeps as many levels as have at most this many nodes. All 2,056 of n = 8 fit.
const MAX_TREE_NODE_COUNT: usize = 2500;
/// Brute force reads the clock once per this many candidates.
const POLL_INTERVAL: u64 = 1 << 13;
/// The time between progress reports, in seconds.
const REPORT_INTERVAL: f64 = 0.2;
/// A browser optimises a function only for its later calls, so brute force first runs this long.
const WARM_UP: Limit = Limit { seconds: 0.08, min_work: 0 };

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Status {
    Running,
    Finished,
    TimedOut,
    /// The board exceeds the solver's limit. The speed is that on its largest board.
    Declined,
}

#[derive(Serialize)]
struct FoundSolution {
    work: u64,
    columns: Solution,
}

/// The nodes below the root, in preorder.
#[derive(Serialize)]
struct TreeNode {
    work: u64,
    depth: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    status: Status,
    /// The last step reached.
    frame: Frame,
    /// The work of brute force to try every candidate.
    candidate_work: Option<f64>,
    work_per_second: f64,
    /// The number of steps that the page shows for a backtracking search.
    step_count: u64,
    solutions: &'a [FoundSolution],
    tree: &'a [TreeNode],
    /// The tree has every node down to this depth.
    tree_depth: usize,
}

struct SummaryBuilder<'a> {
    job: &'a Job,
    host: &'a dyn Host,
    limit: Limit,
    recorder: Recorder<'a>,
    status: Status,
    start_time: f64,
    /// The elapsed time at which to report progress.
    next_report_time: f64,
    step_count: u64,
    solutions: Vec<FoundSolution>,
    tree: Vec<TreeNode>,
    tree_depth: usize,
}

/// Sends progress reports of brute force while it runs, and then the final summary.
pub fn send_summaries(job: &Job, limit: Limit, host: &dyn Host) -> Result<()> {
    let info = job.entry.solver.info();
    if job.entry.candidate_count.is_some() && job.puzzle.size() > info.quick_size {
        let size = job.puzzle.size().min(info.max_size);
        let trial_job = Job { puzzle: Puzzle::open(size), stops_at_first: false, ..job.clone() };
        let run_trial = || SummaryBuilder::run(&trial_job, WARM_UP, f64::INFINITY, host);
        run_trial()?;
        if size < job.puzzle.size() {
            let trial = run_trial()?;
            let sentence = format!("{} accepts boards up to {size} × {size}.", info.name);
            let summary = Summary {
                status: Status::Declined,
                candidate_work: job.compute_candidate_work(),
                solutions: &[],
                frame: Recorder::new(job).frame_builder.create_idle_frame(sentence),
                ..trial.create_summary(trial.create_last_frame())
            };
            send_json(host, &summary);
            return Ok(());
        }
    }
    let builder = SummaryBuilder::run(job, limit, REPORT_INTERVAL, host)?;
    send_json(host, &builder.create_summary(builder.create_last_frame()));
    Ok(())
}

impl<'a> SummaryBuilder<'a> {
    fn run(job: &'a Job, limit: Limit, first_report_time: f64, host: &'a dyn Host) -> Result<Self> {
        let mut builder = Self {
            job,
            host,
            limit,
            recorder: Recorder::new(job),
            status: Status::Running,
            start_time: host.read_clock(),
            next_report_time: first_report_time,
            step_count: 0,
            solutions: Vec::new(),
            tree: Vec::new(),
            tree_depth: job.puzzle.size(),
        };
        job.get_search().observe(Task::Solve, &job.puzzle, &Options::default(), &mut builder)?;
        if builder.status == Status::Running {
            builder.status = Status::Finished;
        }
        Ok(builder)
    }

    fn create_summary(&self, frame: Frame) -> Summary<'_> {
        let seconds = self.host.read_clock() - self.start_time;
        Summary {
            status: self.status,
            frame,
            candidate_work: self.job.compute_candidate_work(),
            work_per_second: self.recorder.frame_builder.work as f64 / seconds.max(1e-6),
            step_count: self.step_count,
            solutions: &self.solutions,
            tree: &self.tree,
            tree_depth: self.tree_depth,
        }
    }

    /// Returns the frame at the timeout, or else that of the last solution.
    fn create_last_frame(&self) -> Frame {
        let frame_builder = &self.recorder.frame_builder;
        if let Some(frame) = self.recorder.frames.last() {
            return frame.clone();
        }
        let Some(FoundSolution { columns, .. }) = self.solutions.last() else {
            return frame_builder.create_idle_frame("Finished: there is no solution.".into());
        };
        let sentence = if self.job.stops_at_first {
            "Finished at the first solution."
        } else {
            "Finished. The board shows the last solution."
        };
        let diagram = frame_builder.position.create_solution_diagram(columns);
        frame_builder.create_frame(None, sentence.into(), &diagram)
    }

    /// Reports progress or stops, if either is due, with the frame of the candidate `queens`.
    fn poll_clock(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        let seconds = self.host.read_clock() - self.start_time;
        let work = self.recorder.frame_builder.work + self.job.puzzle.size() as u64;
        let is_timed_out = seconds >= self.limit.seconds && work > self.limit.min_work;
        if !is_timed_out && seconds < self.next_report_time {
            return self.recorder.candidate(queens);
        }
        self.recorder.set_window(Window { start: work, stride: 1, count: 1 });
        self.recorder.candidate(queens)?;
        if is_timed_out {
            self.status = Status::TimedOut;
            return STOP;
        }
        send_json(self.host, &self.create_summary(self.create_last_frame()));
        self.recorder.frames.clear();
        self.recorder.frame_builder.state.clear();
        self.recorder.set_window(Window { start: u64::MAX, stride: 1, count: 0 });
        self.next_report_time = seconds + REPORT_INTERVAL;
        CONTINUE
    }
}

impl Observer for SummaryBuilder<'_> {
    fn test(&mut self, _: Square) -> Flow {
        self.step_count += 1;
        CONTINUE
    }

    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        self.step_count += 1;
        if self.step_count.is_multiple_of(POLL_INTERVAL) {
            return self.poll_clock(queens);
        }
        self.recorder.candidate(queens)
    }

    fn place(&mut self, square: Square, state: &dyn Display) -> Flow {
        // The placement, the descent after it, and the lift.
        self.step_count += 3;
        self.recorder.place(square, state)?;
        let depth = self.recorder.frame_builder.position.queens.len();
        if depth <= self.tree_depth {
            self.tree.push(TreeNode { work: self.recorder.frame_builder.work, depth });
        }
        while self.tree.len() > MAX_TREE_NODE_COUNT {
            self.tree_depth -= 1;
            self.tree.retain(|node| node.depth <= self.tree_depth);
        }
        CONTINUE
    }

    fn lift(&mut self, square: Square, state: &dyn Display) -> Flow {
        self.recorder.lift(square, state)
    }

    fn solution(&mut self, columns: &[u32]) -> Flow {
        let work = self.recorder.frame_builder.work;
        self.solutions.push(FoundSolution { work, columns: columns.to_vec() });
        self.recorder.solution(columns)
    }
}
