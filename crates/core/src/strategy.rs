//! The three tasks, as traits.

use std::fmt;

use crate::{Bounds, Error, Flow, Options, Puzzle, Solution, Source};

/// What a solver can be asked to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Task {
    /// Count the solutions.
    Count,
    /// List every solution.
    Solve,
    /// Find any one solution.
    Find,
}

impl Task {
    /// Every task.
    pub const ALL: [Self; 3] = [Self::Count, Self::Solve, Self::Find];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Solve => "solve",
            Self::Find => "find",
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A strategy's name, description and limits.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    /// Its name on the command line and in tables.
    pub name: &'static str,
    /// How it works, in a line.
    pub idea: &'static str,
    /// Its typical work, in a few words. The asymptotic bounds are [`Strategy::bounds`].
    pub cost: &'static str,
    /// The largest open board that it accepts; see also [`Strategy::admit`].
    pub max_size: usize,
    /// The largest open board on which its slowest task takes about a tenth of a second or less.
    /// Tests and benches size their work by it.
    pub quick_size: usize,
    /// Whether it accepts placed queens and blocked squares.
    pub constraints: bool,
    /// Whether it lists solutions in lexicographic order of their columns.
    pub lexicographic: bool,
}

impl Info {
    /// Returns an error if `puzzle` exceeds these limits. Every task starts with this.
    pub fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        let solver = self.name;
        if !self.constraints && !puzzle.is_open() {
            Err(Error::OpenBoardsOnly { solver })
        } else if puzzle.size() > self.max_size {
            Err(Error::TooLarge { solver, size: puzzle.size(), limit: self.max_size })
        } else {
            Ok(())
        }
    }
}

/// A way to solve the problem. The traits that it implements are the tasks that it supports.
pub trait Strategy: Send + Sync + 'static {
    /// Its name, idea, cost and limits.
    fn info(&self) -> Info;

    /// Returns an error if `puzzle` exceeds its limits. By default those are [`Info::admit`]'s; a
    /// strategy that searches only the free lines also accepts larger boards with few of them.
    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        self.info().admit(puzzle)
    }

    /// Whether it can run on this machine. The check may be slow, as when it opens a device.
    fn check_availability(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Its time and space bounds, if it states them.
    fn bounds(&self) -> Option<Bounds> {
        None
    }

    /// The source text of its search, if that is written to be read.
    fn source(&self) -> Option<Source> {
        None
    }

    /// Whether its result or its work for the task depends on [`Options::seed`].
    fn depends_on_seed(&self, _task: Task) -> bool {
        false
    }
}

/// Counts solutions.
pub trait Count: Strategy {
    /// The number of solutions.
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error>;
}

/// Receives each solution's columns, and returns whether to continue.
pub type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Flow;

/// Lists solutions.
pub trait Solve: Strategy {
    /// Calls `visit` once per solution, on the calling thread, until it returns [`STOP`](crate::STOP).
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error>;

    /// Every solution, in the order found.
    fn solutions(&self, puzzle: &Puzzle, options: &Options) -> Result<Vec<Solution>, Error> {
        let mut solutions = Vec::new();
        self.solve(puzzle, options, &mut |columns| {
            solutions.push(columns.to_vec());
            crate::CONTINUE
        })?;
        Ok(solutions)
    }

    /// The first solution listed.
    fn first(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        let mut first = None;
        self.solve(puzzle, options, &mut |columns| {
            first = Some(columns.to_vec());
            crate::STOP
        })?;
        Ok(first)
    }
}

/// Finds one solution.
pub trait Find: Strategy {
    /// Any one solution, or `None` when it is proved that there is none.
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error>;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    #[test]
    fn admit_enforces_the_size_limit_and_constraint_support() {
        let solver = "test";
        let info = Info {
            name: solver,
            idea: "",
            cost: "",
            max_size: 8,
            quick_size: 8,
            constraints: false,
            lexicographic: false,
        };
        assert_eq!(info.admit(&Puzzle::open(8)), Ok(()));
        assert_eq!(
            info.admit(&Puzzle::open(9)),
            Err(Error::TooLarge { solver, size: 9, limit: 8 })
        );
        let constrained = Puzzle::new(8, [], [Square::new(0, 0)]).unwrap();
        assert_eq!(info.admit(&constrained), Err(Error::OpenBoardsOnly { solver }));
        assert_eq!(Info { constraints: true, ..info }.admit(&constrained), Ok(()));
    }
}
