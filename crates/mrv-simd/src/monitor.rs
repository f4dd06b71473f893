//! The calling thread's duties: visiting solutions, progress, cancellation and the refuter.

use queens_core::{CONTINUE, Flow, Options, Puzzle, STOP, Solution, Visitor};
use queens_presolve::{Branching, Crop, Refuter, Subboard, estimate_tree};

/// The refuter gets one update of a square for this many nodes: under a tenth of the time.
const NODES_PER_REFUTER_UPDATE: u64 = 8;
/// Progress needs an estimate of the tree, which only a search of this many nodes is worth.
const MIN_NODES_FOR_PROGRESS: u64 = 1 << 25;
const ESTIMATE_SAMPLE_COUNT: usize = 4096;
/// The progress shown once the search has outgrown its estimate.
const MAX_PROGRESS: f64 = 0.99;

/// The result and the work of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The solutions reached. It is their total if the search was not stopped.
    pub solution_count: u128,
    /// The queens placed. In a search that is stopped or refuted, it varies with the threads.
    pub node_count: u64,
    /// Whether a checked proof ended the search.
    pub is_refuted: bool,
}

pub struct Monitor<'a> {
    crop: &'a Crop,
    options: &'a Options,
    visit: Visitor<'a>,
    /// The placed queens, and the latest solution's others.
    solution: Solution,
    refuter: Refuter<'a>,
    estimated_node_count: Option<f64>,
    summary: Summary,
}

impl<'a> Monitor<'a> {
    pub fn new(
        puzzle: &Puzzle,
        subboard: &'a Subboard,
        crop: &'a Crop,
        options: &'a Options,
        visit: Visitor<'a>,
    ) -> Self {
        Self {
            crop,
            options,
            visit,
            solution: Subboard::create_partial_solution(puzzle),
            refuter: Refuter::new(subboard),
            estimated_node_count: None,
            summary: Summary::default(),
        }
    }

    pub fn into_summary(self) -> Summary {
        self.summary
    }

    /// Reports the one solution of a puzzle with no free row.
    pub fn accept_full_board(&mut self) {
        self.summary.solution_count = 1;
        let _ = (self.visit)(&self.solution);
    }

    /// Visits a job's [`boards`](crate::job::JobOutput::boards).
    pub fn visit_boards(&mut self, boards: &[u8]) -> Flow {
        let Crop { origin, span, rows, .. } = *self.crop;
        for board in boards.chunks_exact(span) {
            for (row, &column) in board.iter().enumerate().filter(|(row, _)| rows >> row & 1 != 0) {
                self.solution[origin.row + row] = origin.column as u32 + u32::from(column);
            }
            (self.visit)(&self.solution)?;
        }
        CONTINUE
    }

    /// Takes the totals of all finished jobs, and returns whether the search should continue.
    pub fn record_totals(&mut self, node_count: u64, solution_count: u128) -> Flow {
        let update_count = (node_count - self.summary.node_count) / NODES_PER_REFUTER_UPDATE;
        let is_refuted = solution_count == 0 && self.refuter.try_refute(update_count);
        self.summary = Summary { solution_count, node_count, is_refuted };
        if self.options.progress.is_some() && node_count >= MIN_NODES_FOR_PROGRESS {
            let estimate = *self.estimated_node_count.get_or_insert_with(|| {
                estimate_tree(self.crop, Branching::FewestSquares, ESTIMATE_SAMPLE_COUNT)
                    .sum_nodes()
            });
            self.options.report_progress((node_count as f64 / estimate).min(MAX_PROGRESS));
        }
        if is_refuted || self.options.cancel.check().is_err() { STOP } else { CONTINUE }
    }
}
