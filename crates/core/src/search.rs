//! One observable search, from which all three tasks follow.

use std::fmt::Display;

use crate::{
    CONTINUE, Count, Error, Find, Flow, Observer, Options, Puzzle, Solution, Solve, Square,
    Strategy, Task, Visitor,
};

/// The steps that a search reports, which determine the work counts that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steps {
    /// Whole candidates: tests, but no nodes.
    Candidates,
    /// Squares tested, and queens placed and lifted: tests and nodes.
    Squares,
    /// Queens placed and lifted, only ever on free squares: nodes, but no tests.
    Placements,
    /// The swaps of a [`LocalSearch`](crate::LocalSearch): swaps tried and made, but no nodes.
    Swaps,
}

impl Steps {
    /// Whether queens are placed and lifted one at a time, so that the search has a tree of nodes.
    pub fn has_tree(self) -> bool {
        matches!(self, Self::Squares | Self::Placements)
    }
}

/// An exhaustive search that reports to an [`Observer`]. Implementing it gives a strategy
/// [`Count`], [`Solve`] and [`Find`], limit checks, work counts and traces.
pub trait Search: Strategy {
    /// The steps that it reports besides solutions.
    const STEPS: Steps;

    /// Whether it visits exactly the nodes of the textbook search: rows from the top, and in each
    /// row every unattacked square from the left. This implies lexicographic order, but a search
    /// that prunes more can list in that order and have a smaller tree.
    const TEXTBOOK_TREE: bool = false;

    /// Reports each solution of a puzzle within the strategy's limits, once.
    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow;

    /// The search behind `task`; for [`Task::Find`] it is stopped at its first solution. Override it
    /// to use the options, or a method specific to one task, such as random restarts. It may
    /// stop once the options are cancelled: its results are then discarded.
    fn search_for(
        &self,
        _task: Task,
        puzzle: &Puzzle,
        _options: &Options,
        observer: &mut impl Observer,
    ) -> Flow {
        self.search(puzzle, observer)
    }
}

impl<S: Search> Count for S {
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error> {
        let mut count = 0;
        visit_solutions(self, Task::Count, puzzle, options, |_| {
            count += 1;
            CONTINUE
        })?;
        Ok(count)
    }
}

impl<S: Search> Solve for S {
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error> {
        visit_solutions(self, Task::Solve, puzzle, options, visit)
    }
}

impl<S: Search> Find for S {
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        self.admit(puzzle)?;
        let mut solution = None;
        let mut keep_first = SolutionObserver(|columns: &[u32]| {
            solution = Some(columns.to_vec());
            crate::STOP
        });
        let _ = self.search_for(Task::Find, puzzle, options, &mut keep_first);
        options.cancel.check().map(|()| solution)
    }
}

fn visit_solutions(
    strategy: &impl Search,
    task: Task,
    puzzle: &Puzzle,
    options: &Options,
    visit: impl FnMut(&[u32]) -> Flow,
) -> Result<(), Error> {
    strategy.admit(puzzle)?;
    let _ = if options.progress.is_some() && strategy.info().lexicographic {
        let size = puzzle.size() as f64;
        strategy.search_for(
            task,
            puzzle,
            options,
            &mut ProgressObserver { visit, options, size, top_columns: [0; 4] },
        )
    } else {
        strategy.search_for(task, puzzle, options, &mut SolutionObserver(visit))
    };
    options.cancel.check()
}

/// Observes only solutions.
struct SolutionObserver<F>(F);

impl<F: FnMut(&[u32]) -> Flow> Observer for SolutionObserver<F> {
    #[inline]
    fn solution(&mut self, columns: &[u32]) -> Flow {
        (self.0)(columns)
    }
}

/// Also reports the progress of a lexicographic search: its top queens' columns, read as a
/// fraction in base n.
struct ProgressObserver<'a, F> {
    visit: F,
    options: &'a Options,
    size: f64,
    top_columns: [usize; 4],
}

impl<F> ProgressObserver<'_, F> {
    #[inline]
    fn update_progress(&mut self, Square { row, column }: Square) {
        if self.top_columns.get(row).is_some_and(|&previous| previous != column) {
            self.top_columns[row..].fill(0);
            self.top_columns[row] = column;
            let fraction =
                self.top_columns.iter().rev().fold(0.0, |rest, &c| (c as f64 + rest) / self.size);
            self.options.report_progress(fraction);
        }
    }
}

impl<F: FnMut(&[u32]) -> Flow> Observer for ProgressObserver<'_, F> {
    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        let one_per_row = queens.enumerate().take_while(|(row, queen)| queen.row == *row);
        one_per_row.take(self.top_columns.len()).for_each(|(_, queen)| self.update_progress(queen));
        CONTINUE
    }

    #[inline]
    fn place(&mut self, square: Square, _: &dyn Display) -> Flow {
        self.update_progress(square);
        CONTINUE
    }

    #[inline]
    fn solution(&mut self, columns: &[u32]) -> Flow {
        (self.visit)(columns)
    }
}
