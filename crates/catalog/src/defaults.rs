//! Which solver runs when none is named.

use std::cell::LazyCell;

use queens_core::{Puzzle, Solver, Task};
use queens_presolve::Subboard;

use crate::costs::{self, Method};
use crate::lexicographic::LexicographicLister;
use crate::staged::StagedFinder;
use crate::{Catalog, Entry, SelectionError};

/// When a solver is the default, and why.
pub struct DefaultRule {
    /// The task.
    pub task: Task,
    /// The puzzles, in words.
    pub puzzles: &'static str,
    /// The solver's name.
    pub solver: &'static str,
    /// Why it is the best choice.
    pub reason: &'static str,
    condition: Condition,
}

/// What a rule requires, besides that its solver admits the puzzle.
#[derive(Clone, Copy)]
enum Condition {
    Always,
    Open,
    /// See [`costs::MAX_ROW_BY_ROW_LISTING_SIZE`].
    SmallOpen,
    /// See [`is_underconstrained`].
    Underconstrained,
    /// The method has the least estimated time.
    Fastest(Method),
    /// See [`MAX_EXACT_FREE_ROW_COUNT`].
    ManyFreeRows,
}

/// What `find --seed` uses on an open board.
pub const RANDOMISED_OPEN_FINDER: &str = "local";
/// With more free rows than this, a local search finds a board sooner than an exact one.
const MAX_EXACT_FREE_ROW_COUNT: usize = 200;
/// The exact searches for a puzzle of any shape. The first that admits it is the faster.
const EXACT_SOLVERS: [&str; 2] = ["mrv-simd", "mrv"];

const fn create_rule(
    task: Task,
    condition: Condition,
    puzzles: &'static str,
    solver: &'static str,
    reason: &'static str,
) -> DefaultRule {
    DefaultRule { task, puzzles, solver, reason, condition }
}

/// The rules; the first that applies decides.
#[rustfmt::skip]
pub const DEFAULTS: &[DefaultRule] = {
    use Condition::{Always, Fastest, ManyFreeRows, Open, SmallOpen, Underconstrained};
    use Task::{Count, Find, Solve};
    &[
        create_rule(Count, Open, "open", "split", "it multiplies solutions and visits none"),
        create_rule(Count, Fastest(Method::ColourSplit), "many solutions, n ≤ 30", "split", "it multiplies solutions and visits none"),
        create_rule(Count, Fastest(Method::RowByRow), "few dead ends by row, n ≤ 32", "simd", "it has the cheapest nodes"),
        create_rule(Count, Always, "free lines span ≤ 64", "mrv-simd", "it sees dead ends early"),
        create_rule(Count, Always, "any other", "mrv", "it takes scattered lines"),
        create_rule(Solve, Underconstrained, "underconstrained, n > 35", "mrv", "it starts at once, in its own order"),
        create_rule(Solve, SmallOpen, "open, n ≤ 25", "simd", "it has the cheapest nodes"),
        create_rule(Solve, Fastest(Method::RowByRow), "few dead ends, ≤ 25 free rows", "simd", "it has the cheapest nodes"),
        create_rule(Solve, Always, "free lines span ≤ 64", "mrv-simd", "it sees dead ends early; then sorted"),
        create_rule(Solve, Always, "any other", "mrv", "it takes scattered lines; then sorted"),
        create_rule(Find, Open, "open, with no --seed", "formula", "it needs no search"),
        create_rule(Find, ManyFreeRows, "open, or over 200 free rows", "local", "it takes linear time; then mrv"),
        create_rule(Find, Always, "free lines span ≤ 64", "mrv-simd", "it sees dead ends early"),
        create_rule(Find, Always, "any other", "mrv", "it takes scattered lines"),
    ]
};

/// Returns whether `puzzle` is past n = 35 and has so many solutions that the first in
/// lexicographic order is out of reach.
///
/// With s squares in each of k rows there are about (s/7)ᵏ solutions: for an open board that is
/// Simkin's (0.143n)ⁿ. The limit on that product is 10¹⁷, and the open n = 36 has 4 × 10²⁵.
fn is_underconstrained(puzzle: &Puzzle) -> bool {
    if puzzle.size() <= queens_mrv::MAX_SIZE_WITHOUT_RESTARTS {
        return false;
    }
    let subboard = Subboard::from_free_lines(puzzle);
    let square_counts = (0..subboard.size()).map(|row| subboard.list_allowed(row).count());
    square_counts.map(|count| (count as f64 / 7.0).log10()).sum::<f64>() > 17.0
}

/// Returns the first rule for `task` that applies to `puzzle`, or else the last.
fn find_rule(catalog: &Catalog, task: Task, puzzle: &Puzzle) -> &'static DefaultRule {
    let fastest_method = LazyCell::new(|| costs::select_fastest(task, puzzle));
    let is_met = |condition| match condition {
        Condition::Always => true,
        Condition::Open => puzzle.is_open(),
        Condition::SmallOpen => {
            puzzle.is_open() && puzzle.size() <= costs::MAX_ROW_BY_ROW_LISTING_SIZE
        }
        Condition::Underconstrained => is_underconstrained(puzzle),
        Condition::Fastest(method) => *fastest_method == method,
        Condition::ManyFreeRows => puzzle.free_row_count() > MAX_EXACT_FREE_ROW_COUNT,
    };
    let mut rules = DEFAULTS.iter().filter(|rule| rule.task == task);
    let last_rule = rules.next_back().expect("each task has rules");
    let applies = |rule: &&DefaultRule| {
        catalog.get_entry(rule.solver).is_ok_and(|entry| entry.solver.admit(puzzle).is_ok())
            && is_met(rule.condition)
    };
    rules.find(applies).unwrap_or(last_rule)
}

/// Returns the default for `task`. Its solver has the name of the rule's, and may wrap it.
pub(crate) fn select_default(
    catalog: &Catalog,
    task: Task,
    puzzle: &Puzzle,
) -> Result<Entry, SelectionError> {
    let rule = find_rule(catalog, task, puzzle);
    let entry = catalog.get_entry(rule.solver)?;
    let solver = entry.solver.clone();
    let list_exact_solvers = || {
        let entries = EXACT_SOLVERS.iter().filter_map(|name| catalog.get_entry(name).ok());
        ExactSolvers(entries.map(|entry| entry.solver.clone()).collect())
    };
    let keeps_order =
        solver.info().lexicographic || matches!(rule.condition, Condition::Underconstrained);
    let solver = match task {
        Task::Solve if !keeps_order => {
            Solver::lister(LexicographicLister { solver, exact_solvers: list_exact_solvers() })
        }
        Task::Find if !puzzle.is_open() => {
            Solver::finder(StagedFinder { solver, exact_solvers: list_exact_solvers() })
        }
        _ => solver,
    };
    Ok(Entry { solver, ..entry.clone() })
}

/// The solvers of [`EXACT_SOLVERS`].
pub(crate) struct ExactSolvers(Vec<Solver>);

impl ExactSolvers {
    /// Returns the fastest one that admits `puzzle`.
    pub fn select(&self, puzzle: &Puzzle) -> Option<&Solver> {
        self.0.iter().find(|solver| solver.admit(puzzle).is_ok())
    }
}
