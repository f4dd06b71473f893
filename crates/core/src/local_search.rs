//! Observable strategies that find one solution by repairing a full board.

use std::sync::Arc;

use crate::observe::DynObserver;
use crate::stats::StatsObserver;
use crate::{
    Bounds, Error, Find, Info, Observe, Observer, Options, Puzzle, SearchStats, Solution, Source,
    Steps, Strategy, Task,
};

/// A finder that reports [`Steps::Swaps`]. Wrap it with [`Solver::local_search`](crate::Solver::local_search).
pub trait LocalSearch: Find {
    /// Like [`Find::find`], and reports each start, each swap and the solution to `observer`. If
    /// the observer stops it before a solution, it returns [`Error::Cancelled`].
    fn find_observed(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Result<Option<Solution>, Error>;
}

/// Implements [`Observe`], whose blanket implementation is taken by [`Search`](crate::Search).
pub(crate) struct ObservedLocalSearch<S>(pub Arc<S>);

impl<S: LocalSearch> ObservedLocalSearch<S> {
    fn run_task(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Result<(), Error> {
        if task != Task::Find {
            return Err(Error::UnsupportedTask { solver: self.info().name, task });
        }
        match self.0.find_observed(puzzle, options, observer) {
            // A stop by the observer is not an error.
            Ok(_) | Err(Error::Cancelled) => options.cancel.check(),
            Err(error) => Err(error),
        }
    }
}

impl<S: LocalSearch> Strategy for ObservedLocalSearch<S> {
    fn info(&self) -> Info {
        self.0.info()
    }

    fn check_availability(&self) -> Result<(), Error> {
        self.0.check_availability()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.0.bounds()
    }

    fn source(&self) -> Option<Source> {
        self.0.source()
    }

    fn depends_on_seed(&self, task: Task) -> bool {
        self.0.depends_on_seed(task)
    }
}

impl<S: LocalSearch> Observe for ObservedLocalSearch<S> {
    fn steps(&self) -> Steps {
        Steps::Swaps
    }

    fn has_textbook_tree(&self) -> bool {
        false
    }

    fn collect_stats(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
    ) -> Result<SearchStats, Error> {
        let mut observer = StatsObserver::new(task, 0);
        self.run_task(task, puzzle, options, &mut observer)?;
        Ok(observer.into_stats(Steps::Swaps))
    }

    fn observe(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.run_task(task, puzzle, options, &mut DynObserver { observer, task })
    }
}
