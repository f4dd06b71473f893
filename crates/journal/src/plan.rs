//! Routing a count: to an estimate, to a back end with a journal, or to a plain solver.

use std::path::PathBuf;

use queens_catalog::{Catalog, Entry};
use queens_core::{Options, Puzzle, Task};
use queens_split::Geometry;

use crate::format::Header;
use crate::long_count::estimate_remaining;
use crate::{CountReport, CountResult, Error, JournalLocation, LongCount, Notify, Shard};

/// The options of a count.
#[derive(Clone, Debug, Default)]
pub struct CountRequest {
    /// The solver's name; by default, the catalog's choice for the puzzle or, if another field needs
    /// piece values, its first back end that needs no device.
    pub solver_name: Option<String>,
    /// The explicit journal; by default, a long count has an automatic one.
    pub journal_path: Option<PathBuf>,
    /// The shard to count; by default, the whole count.
    pub shard: Option<Shard>,
    /// Whether to estimate the duration instead of counting.
    pub is_estimate: bool,
}

/// A request that has been validated for one puzzle, with its selected solver.
pub struct CountPlan<'a> {
    request: &'a CountRequest,
    puzzle: Puzzle,
    entry: Entry,
}

impl<'a> CountPlan<'a> {
    /// Selects the solver, and checks that it is available and supports `request`.
    pub fn new(
        catalog: &Catalog,
        request: &'a CountRequest,
        puzzle: Puzzle,
    ) -> Result<Self, Error> {
        let needs_backend =
            request.is_estimate || request.journal_path.is_some() || request.shard.is_some();
        let iter_backends = || catalog.entries().iter().filter(|entry| entry.backend.is_some());
        let default_backend = iter_backends().find(|entry| needs_backend && !entry.needs_device);
        let default_backend_name = default_backend.map(|entry| entry.solver.name());
        let solver_name = request.solver_name.as_deref().or(default_backend_name);
        let entry = catalog.select(solver_name, Task::Count, &puzzle)?;
        if needs_backend && entry.backend.is_none() {
            // With a puzzle past every back end's limits, this names the limit instead.
            catalog.select(default_backend_name, Task::Count, &puzzle)?;
            let runnable_names = catalog.list_runnable(Task::Count, &[&puzzle]);
            let names = iter_backends().map(|entry| entry.solver.name());
            let alternatives = names.filter(|name| runnable_names.contains(name)).collect();
            return Err(Error::NoBackend { alternatives });
        }
        entry.solver.check_availability()?;
        Ok(Self { request, puzzle, entry })
    }

    /// The puzzle to count.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Runs the count or the estimate.
    pub fn run(&self, options: &Options, notify: Notify) -> Result<CountReport, Error> {
        let Some(backend) = self.entry.backend else {
            let counter = self.entry.solver.as_count().expect("it was selected for Task::Count");
            return Ok(CountResult::Total(counter.count(&self.puzzle, options)?).into());
        };
        let geometry = Geometry::from_puzzle(self.entry.solver.info(), &self.puzzle)?;
        let shard = self.request.shard.unwrap_or(Shard::WHOLE);
        let location = match &self.request.journal_path {
            Some(path) => Some(JournalLocation::Explicit(path.clone())),
            None => JournalLocation::find_automatic().filter(|_| shard == Shard::WHOLE),
        };
        if self.request.is_estimate {
            let header = Header { geometry, shard };
            let estimate = estimate_remaining(header, location, backend, options, notify)?;
            return Ok(CountResult::Estimate(estimate).into());
        }
        LongCount::open(geometry, shard, location, notify)?.run(backend, options, notify)
    }
}
