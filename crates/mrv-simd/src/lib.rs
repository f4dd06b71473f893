//! The search of `queens-mrv`, with one node in each vector lane, on all threads.
//!
//! ```text
//! crop      the puzzle becomes the box around its free lines: 32-bit lanes if they suffice, else 64-bit
//! kernel    a step takes 64 nodes from a stack, and gives each its next child, with no data-dependent branch
//! job       a stack is searched for about a millisecond, and what is left is split into two jobs
//! schedule  threads take the first jobs in depth-first order, and results are consumed in that order
//! ```
//!
//! The jobs depend only on the puzzle and the seed. So `solve` lists in one fixed order, and `find`
//! gives one board for each seed, at any thread count and instruction level.
//!
//! When finding, each job ends with a short random restart from the root. Until a solution is
//! seen, the calling thread also spends a little time on a [`Refuter`](queens_presolve::Refuter).
//!
//! ```
//! use queens_core::{Count, Options, Puzzle, Square};
//!
//! let puzzle = Puzzle::new(8, [Square::new(4, 1), Square::new(3, 3)], [])?;
//! assert_eq!(queens_mrv_simd::MrvSimd.count(&puzzle, &Options::default()), Ok(2));
//! # Ok::<(), queens_core::PuzzleError>(())
//! ```

mod job;
mod kernel;
mod monitor;
mod node;
mod schedule;
mod selection;
mod stack;
mod tables;
mod word;

use job::Searcher;
use monitor::Monitor;
pub use monitor::Summary;
use node::{COUNT_FIELDS, NARROW_PATH_FIELDS, WIDE_PATH_FIELDS};
use queens_core::{
    Bound, Bounds, CONTINUE, Count, Error, Find, Info, Options, Puzzle, STOP, Solution, Solve,
    Strategy, Task, Visitor,
};
use queens_presolve::{Crop, Subboard, admit_free_rows, measure_span};
use word::Word;

/// Forward checking, fewest squares first, on vector lanes and threads.
pub struct MrvSimd;

impl MrvSimd {
    /// Runs `task`, and returns its work as well as its result. `visit` receives each listed or
    /// found solution.
    pub fn run_search(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        visit: Visitor<'_>,
    ) -> Result<Summary, Error> {
        self.admit(puzzle)?;
        let subboard = Subboard::from_free_lines(puzzle);
        let crop = Crop::new(&subboard).expect("an admitted puzzle fits a crop");
        let mut monitor = Monitor::new(puzzle, &subboard, &crop, options, visit);
        let search = match (task, crop.span <= u32::BITS as usize) {
            (Task::Count, true) => search_crop::<u32, COUNT_FIELDS>,
            (Task::Count, false) => search_crop::<u64, COUNT_FIELDS>,
            (_, true) => search_crop::<u32, NARROW_PATH_FIELDS>,
            (_, false) => search_crop::<u64, WIDE_PATH_FIELDS>,
        };
        search(task, &crop, options, &mut monitor);
        options.cancel.check().map(|()| monitor.into_summary())
    }
}

fn search_crop<W: Word, const F: usize>(
    task: Task,
    crop: &Crop,
    options: &Options,
    monitor: &mut Monitor,
) {
    if crop.rows == 0 {
        return monitor.accept_full_board();
    }
    schedule::run_jobs(&Searcher::<W, F>::new(task, crop, options), options, monitor);
}

impl Count for MrvSimd {
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error> {
        Ok(self.run_search(Task::Count, puzzle, options, &mut |_| CONTINUE)?.solution_count)
    }
}

impl Solve for MrvSimd {
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error> {
        self.run_search(Task::Solve, puzzle, options, visit).map(drop)
    }
}

impl Find for MrvSimd {
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        let mut solution = None;
        self.run_search(Task::Find, puzzle, options, &mut |columns| {
            solution = Some(columns.to_vec());
            STOP
        })?;
        Ok(solution)
    }
}

impl Strategy for MrvSimd {
    fn info(&self) -> Info {
        Info {
            name: "mrv-simd",
            idea: "the search of mrv, with one node in each vector lane, on threads",
            cost: "the nodes of mrv, up to 16 at a time",
            max_size: Crop::MAX_SPAN,
            quick_size: 13,
            constraints: true,
            lexicographic: false,
        }
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        admit_free_rows(self.info(), puzzle)?;
        let Info { name: solver, max_size: limit, .. } = self.info();
        let value = measure_span(puzzle);
        let quantity = "a span of free rows or columns";
        if value > limit {
            return Err(Error::TooManyFreeLines { solver, quantity, value, limit });
        }
        Ok(())
    }

    /// A stack holds 64 nodes for each depth, and the crop is built from an n × n table.
    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { space: Bound::QUADRATIC, ..Bounds::BACKTRACKING })
    }

    fn depends_on_seed(&self, task: Task) -> bool {
        task == Task::Find
    }
}
