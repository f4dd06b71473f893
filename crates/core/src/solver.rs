//! Strategies with their types erased.

use std::fmt;
use std::sync::Arc;

use crate::local_search::ObservedLocalSearch;
use crate::{
    Bounds, Count, Error, Find, Flow, Info, LocalSearch, Observe, Options, Puzzle, Search, Solve,
    Source, Strategy, Task,
};

/// Any strategy, with a handle for each task that it supports.
#[derive(Clone)]
pub struct Solver {
    strategy: Arc<dyn Strategy>,
    count: Option<Arc<dyn Count>>,
    solve: Option<Arc<dyn Solve>>,
    find: Option<Arc<dyn Find>>,
    observe: Option<Arc<dyn Observe>>,
}

impl Solver {
    fn without_tasks(strategy: Arc<dyn Strategy>) -> Self {
        Self { strategy, count: None, solve: None, find: None, observe: None }
    }

    /// A strategy that only counts.
    pub fn counter(strategy: impl Count) -> Self {
        let strategy = Arc::new(strategy);
        Self { count: Some(strategy.clone()), ..Self::without_tasks(strategy) }
    }

    /// A strategy that only lists.
    pub fn lister(strategy: impl Solve) -> Self {
        let strategy = Arc::new(strategy);
        Self { solve: Some(strategy.clone()), ..Self::without_tasks(strategy) }
    }

    /// A strategy that only finds.
    pub fn finder(strategy: impl Find) -> Self {
        let strategy = Arc::new(strategy);
        Self { find: Some(strategy.clone()), ..Self::without_tasks(strategy) }
    }

    /// A strategy that only finds, and reports its swaps.
    pub fn local_search(strategy: impl LocalSearch) -> Self {
        let strategy = Arc::new(strategy);
        let observe = Arc::new(ObservedLocalSearch(strategy.clone()));
        Self {
            find: Some(strategy.clone()),
            observe: Some(observe),
            ..Self::without_tasks(strategy)
        }
    }

    /// A strategy that supports all three tasks, but cannot be observed.
    pub fn complete(strategy: impl Count + Solve + Find) -> Self {
        Self::with_all_tasks(Arc::new(strategy))
    }

    /// An observable search, which supports all three tasks.
    pub fn search(strategy: impl Search) -> Self {
        let strategy = Arc::new(strategy);
        Self { observe: Some(strategy.clone()), ..Self::with_all_tasks(strategy) }
    }

    fn with_all_tasks(strategy: Arc<impl Count + Solve + Find>) -> Self {
        Self {
            count: Some(strategy.clone()),
            solve: Some(strategy.clone()),
            find: Some(strategy.clone()),
            ..Self::without_tasks(strategy)
        }
    }

    /// Its name, idea, cost and limits.
    pub fn info(&self) -> Info {
        self.strategy.info()
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.info().name
    }

    /// See [`Strategy::admit`].
    pub fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        self.strategy.admit(puzzle)
    }

    /// See [`Strategy::check_availability`].
    pub fn check_availability(&self) -> Result<(), Error> {
        self.strategy.check_availability()
    }

    /// See [`Strategy::bounds`].
    pub fn bounds(&self) -> Option<Bounds> {
        self.strategy.bounds()
    }

    /// See [`Strategy::source`].
    pub fn source(&self) -> Option<Source> {
        self.strategy.source()
    }

    /// See [`Strategy::depends_on_seed`].
    pub fn depends_on_seed(&self, task: Task) -> bool {
        self.strategy.depends_on_seed(task)
    }

    /// Whether it supports `task`.
    pub fn supports(&self, task: Task) -> bool {
        match task {
            Task::Count => self.count.is_some(),
            Task::Solve => self.solve.is_some(),
            Task::Find => self.find.is_some(),
        }
    }

    /// Runs `task`, and returns the number of solutions that it counted, listed or found.
    ///
    /// `visit` receives each listed or found solution; [`Task::Count`] never calls it.
    #[inline]
    pub fn run_task(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        mut visit: impl FnMut(&[u32]) -> Flow,
    ) -> Result<u128, Error> {
        let unsupported = || Error::UnsupportedTask { solver: self.name(), task };
        match task {
            Task::Count => self.as_count().ok_or_else(unsupported)?.count(puzzle, options),
            Task::Solve => {
                let mut solution_count = 0;
                self.as_solve().ok_or_else(unsupported)?.solve(
                    puzzle,
                    options,
                    &mut |columns| {
                        solution_count += 1;
                        visit(columns)
                    },
                )?;
                Ok(solution_count)
            }
            Task::Find => {
                let solution = self.as_find().ok_or_else(unsupported)?.find(puzzle, options)?;
                Ok(solution.map(|columns| visit(&columns)).is_some().into())
            }
        }
    }

    /// The strategy, if it counts.
    pub fn as_count(&self) -> Option<&dyn Count> {
        self.count.as_deref()
    }

    /// The strategy, if it lists solutions.
    pub fn as_solve(&self) -> Option<&dyn Solve> {
        self.solve.as_deref()
    }

    /// The strategy, if it finds one solution.
    pub fn as_find(&self) -> Option<&dyn Find> {
        self.find.as_deref()
    }

    /// The strategy, if it can be observed.
    pub fn as_observe(&self) -> Option<&dyn Observe> {
        self.observe.as_deref()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(&self.name()).finish()
    }
}
