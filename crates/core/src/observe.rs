//! Observable strategies with the observer's type erased.

use std::fmt::Display;

use crate::stats::StatsObserver;
use crate::{
    Error, Flow, Observer, Options, Puzzle, STOP, Search, SearchStats, Square, Steps, Strategy,
    Swap, Task,
};

/// A [`Search`] or a [`LocalSearch`](crate::LocalSearch) with the observer's type erased,
/// at the cost of one virtual call per step.
pub trait Observe: Strategy {
    /// See [`Search::STEPS`].
    fn steps(&self) -> Steps;

    /// See [`Search::TEXTBOOK_TREE`].
    fn has_textbook_tree(&self) -> bool;

    /// Runs the search behind `task` and counts its steps, at nearly full speed.
    fn collect_stats(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
    ) -> Result<SearchStats, Error>;

    /// Runs the search behind `task`. For [`Task::Find`] it ends at the first solution.
    fn observe(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut dyn Observer,
    ) -> Result<(), Error>;
}

impl<S: Search> Observe for S {
    fn steps(&self) -> Steps {
        S::STEPS
    }

    fn has_textbook_tree(&self) -> bool {
        S::TEXTBOOK_TREE
    }

    fn collect_stats(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
    ) -> Result<SearchStats, Error> {
        self.admit(puzzle)?;
        let mut observer = StatsObserver::new(task, puzzle.size());
        let _ = self.search_for(task, puzzle, options, &mut observer);
        options.cancel.check().map(|()| observer.into_stats(S::STEPS))
    }

    fn observe(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.admit(puzzle)?;
        let _ = self.search_for(task, puzzle, options, &mut DynObserver { observer, task });
        options.cancel.check()
    }
}

/// Forwards each step, and stops [`Task::Find`] at its first solution.
pub(crate) struct DynObserver<'a> {
    pub observer: &'a mut dyn Observer,
    pub task: Task,
}

impl Observer for DynObserver<'_> {
    fn test(&mut self, square: Square) -> Flow {
        self.observer.test(square)
    }

    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        self.observer.candidate(queens)
    }

    fn place(&mut self, square: Square, state: &dyn Display) -> Flow {
        self.observer.place(square, state)
    }

    fn lift(&mut self, square: Square, state: &dyn Display) -> Flow {
        self.observer.lift(square, state)
    }

    fn add_checks(&mut self, count: u64) {
        self.observer.add_checks(count);
    }

    fn start_repair(&mut self, columns: &[u32], swap_count: u64, state: &dyn Display) -> Flow {
        self.observer.start_repair(columns, swap_count, state)
    }

    fn swap(&mut self, swap: Swap, state: &dyn Display) -> Flow {
        self.observer.swap(swap, state)
    }

    fn solution(&mut self, columns: &[u32]) -> Flow {
        let flow = self.observer.solution(columns);
        if self.task == Task::Find { STOP } else { flow }
    }
}
