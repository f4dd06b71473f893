//! The correct answers, from published counts and the catalog's default solvers.

use queens_catalog::Catalog;
use queens_core::{CONTINUE, Flow, Options, Puzzle, STOP, Solution, Task, published};

use crate::{Error, SolutionValidator};

/// Counting takes milliseconds when at most this many queens are free, on a board up to this size.
const MAX_QUICK_FREE_QUEENS: usize = 14;
const MAX_QUICK_SIZE: usize = 100;
/// How many solutions [`Judge::find_missing_quickly`] samples.
const SAMPLE_COUNT: u64 = 3;

/// Judges output against published counts and reference solvers.
#[derive(Clone, Default)]
pub struct Judge {
    /// Its default solvers are the reference for constrained puzzles.
    pub catalog: Catalog,
    /// How those solvers run. Its cancel flag also ends a running program.
    pub options: Options,
}

/// The correct answer to a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpectedAnswer {
    /// The number of solutions, for counting and listing.
    Count(u128),
    /// Whether there is a solution, for finding.
    Solvable(bool),
}

impl ExpectedAnswer {
    /// Returns the value of [`Solver::run_task`](queens_core::Solver::run_task) that is correct.
    pub fn to_solution_count(self) -> u128 {
        match self {
            Self::Count(count) => count,
            Self::Solvable(is_solvable) => is_solvable.into(),
        }
    }
}

impl Judge {
    /// Returns the correct answer to `task`. A constrained puzzle is solved, which may be slow.
    pub fn compute_expected(&self, task: Task, puzzle: &Puzzle) -> Result<ExpectedAnswer, Error> {
        let size = puzzle.size();
        let count_solutions = |task| self.run_reference(task, puzzle, &self.options, |_| STOP);
        let create_error = || {
            Error::NoReference(format!(
                "no solution count is published for n = {size}; --task find checks a single board"
            ))
        };
        Ok(match (task, puzzle.is_open()) {
            (Task::Find, true) => ExpectedAnswer::Solvable(!puzzle.has_unsolvable_size()),
            (Task::Find, false) => ExpectedAnswer::Solvable(count_solutions(Task::Find)? > 0),
            (_, true) => {
                ExpectedAnswer::Count(published::solution_count(size).ok_or_else(create_error)?)
            }
            (_, false) => ExpectedAnswer::Count(count_solutions(Task::Count)?),
        })
    }

    fn run_reference(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        visit: impl FnMut(&[u32]) -> Flow,
    ) -> Result<u128, Error> {
        let entry = self
            .catalog
            .select(None, task, puzzle)
            .map_err(|error| Error::NoReference(error.to_string()))?;
        Ok(entry.solver.run_task(task, puzzle, options, visit)?)
    }

    /// Returns the number of solutions if it is published or takes milliseconds to compute.
    pub(crate) fn count_quickly(&self, puzzle: &Puzzle) -> Result<Option<u128>, Error> {
        if puzzle.is_open() {
            return Ok(published::solution_count(puzzle.size()));
        }
        let is_quick =
            puzzle.free_row_count() <= MAX_QUICK_FREE_QUEENS && puzzle.size() <= MAX_QUICK_SIZE;
        is_quick
            .then(|| Ok(self.compute_expected(Task::Count, puzzle)?.to_solution_count()))
            .transpose()
    }

    /// Returns the first solution, in lexicographic order, that is not among `boards`.
    pub(crate) fn find_first_missing(
        &self,
        puzzle: &Puzzle,
        boards: &SolutionValidator,
    ) -> Result<Solution, Error> {
        let mut missing = Solution::new();
        self.run_reference(Task::Solve, puzzle, &self.options, |columns| {
            if boards.contains(columns) {
                return CONTINUE;
            }
            missing = columns.to_vec();
            STOP
        })?;
        Ok(missing)
    }

    /// Samples a few solutions, and returns one that is not among `boards`. That proves a list
    /// incomplete without a count, which on a large board can take hours.
    pub(crate) fn find_missing_quickly(
        &self,
        puzzle: &Puzzle,
        boards: &SolutionValidator,
    ) -> Result<Option<Solution>, Error> {
        let mut restricted = puzzle.clone();
        for seed in 0..SAMPLE_COUNT {
            let mut found = None;
            self.run_reference(
                Task::Find,
                &restricted,
                &Options { seed, ..self.options.clone() },
                |columns| {
                    found = Some(columns.to_vec());
                    STOP
                },
            )?;
            let Some(columns) = found else { break };
            if !boards.contains(&columns) {
                return Ok(Some(columns));
            }
            // Blocking one of its queens excludes this solution from the next search.
            let Some(queen) = queens_core::squares(&columns)
                .find(|queen| puzzle.placed().binary_search(queen).is_err())
            else {
                break;
            };
            let blocked = restricted.blocked().iter().copied().chain([queen]);
            restricted = Puzzle::new(puzzle.size(), puzzle.placed().to_vec(), blocked)
                .expect("the square is free");
        }
        Ok(None)
    }
}
