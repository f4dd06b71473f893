//! A job: the search below a stack of nodes, for a limited number of steps.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use queens_core::{Options, Task};
use queens_presolve::Crop;

use crate::kernel::Kernel;
use crate::stack::Stack;
use crate::tables::Tables;
use crate::word::Word;

/// The steps in a job: about a millisecond.
const JOB_STEP_COUNT: usize = 2048;
/// The steps in a random restart, per free row. A descent takes one step per row.
const RESTART_STEPS_PER_ROW: usize = 2;
/// A job that lists ends after this many solutions, which bounds its memory.
const MAX_SOLUTIONS_PER_JOB: u64 = 4096;

pub struct Job<W, const F: usize> {
    /// The bottom of the stack first.
    nodes: Vec<[W; F]>,
    /// Determines the order in which squares are tried, and the seeds of the job's successors.
    rng: Rng,
}

#[derive(Default)]
pub struct JobOutput {
    pub node_count: u64,
    pub solution_count: u64,
    /// For each solution, the column of each row of the crop. Empty when counting.
    pub boards: Vec<u8>,
}

/// What all jobs of one search share.
pub struct Searcher<W, const F: usize> {
    pub task: Task,
    tables: Tables<W>,
    root: Option<[W; F]>,
    span: usize,
    restart_step_count: usize,
    seed: u64,
    level: Level,
}

impl<W: Word, const F: usize> Searcher<W, F> {
    pub fn new(task: Task, crop: &Crop, options: &Options) -> Self {
        let tables = Tables::new(crop);
        let level = queens_simd_util::select_token(options);
        Self {
            task,
            root: dispatch!(level, simd => Kernel::new(simd, &tables).create_root()),
            tables,
            span: crop.span,
            restart_step_count: RESTART_STEPS_PER_ROW * crop.rows.count_ones() as usize,
            seed: if task == Task::Find { options.seed } else { 0 },
            level,
        }
    }

    pub fn create_root_job(&self) -> Job<W, F> {
        Job { nodes: Vec::from_iter(self.root), rng: Rng::with_seed(self.seed) }
    }

    /// Returns the job's output, and the jobs that continue it, in depth-first order. `stack` is
    /// scratch space.
    pub fn run_job(&self, job: Job<W, F>, stack: &mut Stack<W, F>) -> (JobOutput, Vec<Job<W, F>>) {
        let Job { nodes, mut rng } = job;
        let mut output = JobOutput::default();
        stack.set_nodes(&nodes);
        self.run_steps(stack, JOB_STEP_COUNT, &mut rng, &mut output);
        let remaining_nodes = stack.list_nodes();
        if self.task == Task::Find && output.solution_count == 0 && !stack.is_empty() {
            stack.set_nodes(self.root.as_slice());
            self.run_steps(stack, self.restart_step_count, &mut rng, &mut output);
        }
        // Most of the work is below the bottom nodes, so alternate nodes divide it evenly.
        let create_half = |first_index| Job {
            nodes: remaining_nodes.iter().copied().skip(first_index).step_by(2).collect(),
            rng: rng.fork(),
        };
        (output, (0..remaining_nodes.len().min(2)).map(create_half).collect())
    }

    fn run_steps(
        &self,
        stack: &mut Stack<W, F>,
        step_count: usize,
        rng: &mut Rng,
        output: &mut JobOutput,
    ) {
        dispatch!(self.level, simd => self.run_steps_at_level(simd, stack, step_count, rng, output));
    }

    #[inline(always)]
    fn run_steps_at_level<S: Simd>(
        &self,
        simd: S,
        stack: &mut Stack<W, F>,
        step_count: usize,
        rng: &mut Rng,
        output: &mut JobOutput,
    ) {
        let solution_limit = match self.task {
            Task::Count => u64::MAX,
            Task::Solve => MAX_SOLUTIONS_PER_JOB,
            Task::Find => 1,
        };
        let mut kernel = Kernel::new(simd, &self.tables);
        for _ in 0..step_count {
            if stack.is_empty() || output.solution_count >= solution_limit {
                break;
            }
            let preferred_squares = W::truncate(rng.u64(..) & rng.u64(..));
            let record_solution = |path: &[W]| {
                output.solution_count += 1;
                if !path.is_empty() {
                    decode_path(path, self.span, &mut output.boards);
                }
            };
            let node_count = kernel.run_step(stack, preferred_squares, record_solution);
            output.node_count += node_count as u64;
        }
    }
}

/// Appends the columns of the first `row_count` rows to `boards`.
fn decode_path<W: Word>(path: &[W], row_count: usize, boards: &mut Vec<u8>) {
    boards.extend((0..row_count).map(|row| {
        path.iter().rev().fold(0, |column, &plane| 2 * column + (plane.into() >> row & 1) as u8)
    }));
}
