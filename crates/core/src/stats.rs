//! Work counts: the cost of a search in metrics that are the same on every machine.

use std::fmt::Display;

use crate::{CONTINUE, Flow, Observer, STOP, Square, Steps, Swap, Task};

/// The work of one search. A metric that does not apply to the strategy is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchStats {
    /// Partial placements by their number of queens, from the empty board to the solutions.
    pub levels: Option<Vec<u64>>,
    /// Squares tried, whole candidates tried, or swaps tried.
    pub tests: Option<u64>,
    /// The elementary checks within whole candidates; see [`Observer::add_checks`].
    pub checks: Option<u64>,
    /// The swaps that a local search made, of the `tests` that it tried.
    pub swaps_made: Option<u64>,
    /// Solutions reached.
    pub solutions: u64,
}

impl SearchStats {
    /// Partial placements, the empty board and the solutions included.
    pub fn node_count(&self) -> Option<u64> {
        self.levels.as_ref().map(|levels| levels.iter().sum())
    }
}

#[derive(Default)]
pub(crate) struct StatsObserver {
    stops_at_solution: bool,
    levels: Vec<u64>,
    depth: usize,
    test_count: u64,
    check_count: u64,
    made_swap_count: u64,
    solution_count: u64,
}

impl StatsObserver {
    /// `max_depth` is the maximum number of queens that the search reports as placed.
    pub fn new(task: Task, max_depth: usize) -> Self {
        let mut levels = vec![0; max_depth + 1];
        levels[0] = 1;
        Self { stops_at_solution: task == Task::Find, levels, ..Self::default() }
    }

    pub fn into_stats(self, steps: Steps) -> SearchStats {
        SearchStats {
            levels: steps.has_tree().then_some(self.levels),
            tests: (steps != Steps::Placements).then_some(self.test_count),
            checks: (steps == Steps::Candidates).then_some(self.check_count),
            swaps_made: (steps == Steps::Swaps).then_some(self.made_swap_count),
            solutions: self.solution_count,
        }
    }
}

impl Observer for StatsObserver {
    #[inline]
    fn test(&mut self, _: Square) -> Flow {
        self.test_count += 1;
        CONTINUE
    }

    #[inline]
    fn candidate(&mut self, _: &mut dyn Iterator<Item = Square>) -> Flow {
        self.test_count += 1;
        CONTINUE
    }

    #[inline]
    fn add_checks(&mut self, count: u64) {
        self.check_count += count;
    }

    #[inline]
    fn place(&mut self, _: Square, _: &dyn Display) -> Flow {
        self.depth += 1;
        self.levels[self.depth] += 1;
        CONTINUE
    }

    #[inline]
    fn lift(&mut self, _: Square, _: &dyn Display) -> Flow {
        self.depth -= 1;
        CONTINUE
    }

    #[inline]
    fn start_repair(&mut self, _: &[u32], swap_count: u64, _: &dyn Display) -> Flow {
        self.test_count += swap_count;
        self.made_swap_count += swap_count;
        CONTINUE
    }

    #[inline]
    fn swap(&mut self, swap: Swap, _: &dyn Display) -> Flow {
        self.test_count += 1;
        self.made_swap_count += u64::from(swap.is_made);
        CONTINUE
    }

    #[inline]
    fn solution(&mut self, _: &[u32]) -> Flow {
        self.solution_count += 1;
        if self.stops_at_solution { STOP } else { CONTINUE }
    }
}
