//! The [`Catalog`]: the one list of solvers, their capabilities, and the default for each task and
//! puzzle.
//!
//! ```
//! use queens_catalog::Catalog;
//! use queens_core::{Options, Puzzle, Task};
//!
//! let puzzle = Puzzle::open(8);
//! let solver = Catalog::default().select(None, Task::Count, &puzzle)?.solver;
//! assert_eq!(solver.as_count().unwrap().count(&puzzle, &Options::default())?, 92);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin;
mod closed_form;
mod costs;
mod defaults;
mod distinct;
mod entry;
mod lexicographic;
mod staged;

pub use builtin::{DEFAULT_RACE, DEFAULT_TRACED_SOLVER, FASTEST_TEXTBOOK_SOLVER, VERIFYING_SOLVER};
pub use defaults::{DEFAULTS, DefaultRule};
use distinct::DistinctLister;
pub use entry::Entry;
use queens_core::{Puzzle, Solver, Task};

/// The largest open board that may be counted. Its count is not yet known.
const MAX_OPEN_COUNT: usize = 30;

/// Returns every built-in solver, from the most naive to the most tuned.
pub fn all() -> Vec<Solver> {
    Catalog::default().solvers().cloned().collect()
}

/// Returns the entries of the lesson page: each built-in solver that lists solutions, reports its
/// steps and exports its source.
pub fn list_lesson_entries() -> Vec<Entry> {
    let mut entries = builtin::list_entries();
    entries.retain(|Entry { solver, .. }| {
        solver.supports(Task::Solve) && solver.as_observe().is_some() && solver.source().is_some()
    });
    entries
}

/// Returns whether `puzzle` has more than [`MAX_OPEN_COUNT`] free queens and too few constraints to
/// shrink the search. No solver could count it.
fn exceeds_count_limit(puzzle: &Puzzle) -> bool {
    let size = puzzle.size();
    let placed_count = puzzle.placed().len();
    size - placed_count > MAX_OPEN_COUNT && 4 * placed_count + 2 * puzzle.blocked().len() < size
}

/// Why no solver was selected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum SelectionError {
    /// No solver has this name.
    #[error("there is no solver named {name:?}; the nearest is `{nearest}`")]
    UnknownName { name: String, nearest: &'static str },
    /// The solver does not support the task.
    #[error("`{solver}` cannot {task}{}", format_alternatives(alternatives))]
    UnsupportedTask { solver: &'static str, task: Task, alternatives: Vec<&'static str> },
    /// The puzzle has too many free queens, and too few constraints, for any solver to count it.
    #[error("open or nearly open boards can be counted up to n = {MAX_OPEN_COUNT}, not {size}")]
    CountLimitExceeded { size: usize },
    /// The puzzle exceeds the solver's limits.
    #[error(transparent)]
    Declined(#[from] queens_core::Error),
}

fn format_alternatives(names: &[&str]) -> String {
    if names.is_empty() { String::new() } else { format!("; these can: {}", names.join(", ")) }
}

/// Why a solver was not added to a [`Catalog`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum AddError {
    /// Names are compared in any letter case.
    #[error("the catalog already has a solver named `{name}`")]
    DuplicateName { name: &'static str },
    /// The name could not be given in `--solver NAME,...`, or would not be plain text in a table.
    #[error(
        "solver name {name:?} must start with a letter or digit, and contain only letters, digits and - _ . +"
    )]
    InvalidName { name: &'static str },
}

/// The solvers that a command can use. The default value holds the built-in ones.
#[derive(Clone)]
pub struct Catalog {
    entries: Vec<Entry>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self { entries: builtin::list_entries() }
    }
}

impl Catalog {
    /// Returns the catalog with `solver` appended. Default comparisons include it.
    pub fn with_solver(mut self, solver: Solver) -> Result<Self, AddError> {
        let name = solver.name();
        let is_valid_character = |c: char| c.is_alphanumeric() || "-_.+".contains(c);
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_valid_character) {
            return Err(AddError::InvalidName { name });
        }
        if let Some(entry) = self.find_entry(name) {
            return Err(AddError::DuplicateName { name: entry.solver.name() });
        }
        self.entries.push(solver.into());
        Ok(self)
    }

    /// Every entry, in display order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Every solver, in display order.
    pub fn solvers(&self) -> impl Iterator<Item = &Solver> {
        self.entries.iter().map(|entry| &entry.solver)
    }

    /// Returns the solvers that a message may suggest for `task`: those that accept one of `puzzles`
    /// and can run on this machine. It may probe for a device, which is slow.
    pub fn list_runnable(&self, task: Task, puzzles: &[&Puzzle]) -> Vec<&'static str> {
        let is_runnable = |solver: &&Solver| {
            solver.supports(task)
                && puzzles.iter().any(|puzzle| solver.admit(puzzle).is_ok())
                && solver.check_availability().is_ok()
        };
        self.solvers().filter(is_runnable).map(Solver::name).collect()
    }

    /// Returns the solvers that a comparison of `task` runs when none is named.
    pub fn list_default_compared(&self, task: Task) -> Vec<Solver> {
        let entries = self.entries.iter().filter(|entry| entry.is_compared_by_default);
        entries.map(|entry| &entry.solver).filter(|s| s.supports(task)).cloned().collect()
    }

    fn find_entry(&self, name: &str) -> Option<&Entry> {
        let name = name.trim().to_lowercase();
        self.entries.iter().find(|entry| entry.solver.name().to_lowercase() == name)
    }

    /// Returns the entry named `name`, in any letter case.
    pub fn get_entry(&self, name: &str) -> Result<&Entry, SelectionError> {
        self.find_entry(name).ok_or_else(|| SelectionError::UnknownName {
            name: name.into(),
            nearest: self.find_nearest_name(name),
        })
    }

    /// Returns the most similar name of a solver that can run on this machine.
    fn find_nearest_name(&self, name: &str) -> &'static str {
        let compute_similarity = |solver: &Solver| {
            strsim::jaro_winkler(&name.to_lowercase(), &solver.name().to_lowercase())
        };
        let mut solvers = Vec::from_iter(self.solvers());
        solvers.sort_by(|a, b| compute_similarity(a).total_cmp(&compute_similarity(b)));
        let nearest = solvers.into_iter().rfind(|solver| solver.check_availability().is_ok());
        nearest.expect("a catalog holds the built-in solvers").name()
    }

    /// Returns the entry named `name`, if its solver supports `task`. Otherwise the error names the
    /// alternatives for `puzzles`; see [`list_runnable`](Self::list_runnable).
    pub fn get_entry_for_task(
        &self,
        name: &str,
        task: Task,
        puzzles: &[&Puzzle],
    ) -> Result<&Entry, SelectionError> {
        let entry = self.get_entry(name)?;
        if entry.solver.supports(task) {
            return Ok(entry);
        }
        let alternatives = self.list_runnable(task, puzzles);
        Err(SelectionError::UnsupportedTask { solver: entry.solver.name(), task, alternatives })
    }

    /// Returns the entry named `name`, or else the default. Its solver supports `task`, and
    /// `puzzle` is within its limits.
    pub fn select(
        &self,
        name: Option<&str>,
        task: Task,
        puzzle: &Puzzle,
    ) -> Result<Entry, SelectionError> {
        let entry = match name {
            Some(name) => self.get_entry_for_task(name, task, &[puzzle])?.clone(),
            None => defaults::select_default(self, task, puzzle)?,
        };
        if task == Task::Count && exceeds_count_limit(puzzle) {
            return Err(SelectionError::CountLimitExceeded { size: puzzle.size() });
        }
        entry.solver.admit(puzzle)?;
        Ok(entry)
    }

    /// Like [`select`](Self::select) for [`Task::Solve`] on the open board of `size`, but the solver
    /// lists only the lexicographically least of each set of rotations and reflections.
    pub fn select_distinct_lister(
        &self,
        name: Option<&str>,
        size: usize,
    ) -> Result<Entry, SelectionError> {
        let entry = self.select(name, Task::Solve, &Puzzle::open(size))?;
        Ok(Entry { solver: Solver::lister(DistinctLister(entry.clone())), ..entry })
    }

    /// Like [`select`](Self::select) for [`Task::Find`], but the default's board depends on the
    /// seed, even on an open board.
    pub fn select_randomised_finder(
        &self,
        name: Option<&str>,
        puzzle: &Puzzle,
    ) -> Result<Entry, SelectionError> {
        let default_name = puzzle.is_open().then_some(defaults::RANDOMISED_OPEN_FINDER);
        self.select(name.or(default_name), Task::Find, puzzle)
    }
}
