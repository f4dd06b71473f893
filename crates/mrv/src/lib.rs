//! Forward checking, with the minimum-remaining-values rule.
//!
//! Every empty row and every empty column keeps a bitset of its safe squares. The search branches
//! on the line with the fewest, so a forced queen is placed at once, and a line with none ends the
//! branch however far down the board it lies. Every row and every column needs a queen, so that
//! loses no solution.
//!
//! ```text
//! Q x x x   squares left
//! x x . .   2
//! x . x .   2
//! x . # x   1   ← branch here
//! ```
//!
//! An early wrong choice can take exponentially long to refute. So `find` periodically pauses for a
//! **random restart**, a short search in a random value order, and then resumes. Easy puzzles end
//! quickly, and the search stays complete. Its speed at finding is due to the restarts as well as
//! to the heuristic; `fc-mrv` in `queens-csp` is the heuristic alone. Past n = 35, `solve` starts in
//! the same way, with a fixed seed, and runs the first search that reaches a solution to its end.
//!
//! Past n = 64 it searches only the lines with no placed queen, so the board may have any size.
//! Until it has a solution, it also gives a fraction of its time to a [`Refuter`].
//!
//! Each node updates O(n) bitsets. The search keeps 2n bitsets of n bits at up to n depths.
//!
//! ```
//! use queens_core::{Find, Options, Puzzle, Square, check};
//!
//! let puzzle = Puzzle::new(100, [Square::new(0, 0), Square::new(50, 7)], [])?;
//! let board = queens_mrv::Mrv.find(&puzzle, &Options::default())?.unwrap();
//! assert_eq!(check(&puzzle, &board), Ok(()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod geometry;
mod levels;
mod lines;
mod search;

use std::ops::ControlFlow;

use fastrand::Rng;
use geometry::Geometry;
use queens_core::{
    Bound, Bounds, CONTINUE, Error, Flow, Info, Observer, Options, Puzzle, Search, Source, Steps,
    Strategy, Task,
};
use queens_presolve::{Refuter, Subboard};
use search::DepthFirstSearch;

/// Up to this size, placed queens are searched like any others, so that a trace shows them.
const MAX_UNREDUCED_SIZE: usize = 64;
/// Past this size, a listing without restarts can take hours to reach its first solution.
pub const MAX_SIZE_WITHOUT_RESTARTS: usize = 35;
/// The nodes before the refuter's first instalment, so that it leaves small trees whole.
const MIN_NODES_FOR_REFUTER: u64 = 1 << 12;

/// Forward checking on bitsets, fewest squares first.
pub struct Mrv;

impl Search for Mrv {
    const STEPS: Steps = Steps::Placements;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        self.search_for(Task::Solve, puzzle, &Options::default(), observer)
    }

    fn search_for(
        &self,
        task: Task,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Flow {
        let subboard = if puzzle.size() <= MAX_UNREDUCED_SIZE {
            Subboard::from_all_lines(puzzle)
        } else {
            Subboard::from_free_lines(puzzle)
        };
        let geometry = Geometry::new(&subboard);
        let main_search = DepthFirstSearch::new(puzzle, &subboard, &geometry, options);
        let restart_seed = match task {
            Task::Find => Some(options.seed),
            Task::Solve if puzzle.size() > MAX_SIZE_WITHOUT_RESTARTS => Some(0),
            Task::Solve | Task::Count => None,
        };
        match reach_first_solution(main_search, &subboard, restart_seed, observer)? {
            Some(mut search) => search.resume_search(u64::MAX, observer).map_continue(drop),
            None => CONTINUE,
        }
    }
}

/// Alternates between `main_search`, random restarts if there is a `restart_seed`, and the refuter.
/// Returns the one search that has reported solutions, or `None` if there are no more to report.
/// Each search alone is complete, so continuing that one reports every other solution once.
fn reach_first_solution<'a>(
    mut main_search: DepthFirstSearch<'a>,
    subboard: &Subboard,
    restart_seed: Option<u64>,
    observer: &mut impl Observer,
) -> ControlFlow<(), Option<DepthFirstSearch<'a>>> {
    let size = subboard.size() as u64;
    let mut rng = restart_seed.map(Rng::with_seed);
    if let Some(rng) = rng.as_mut().filter(|_| restart_seed != Some(0)) {
        // Otherwise every seed would give the board of an easy puzzle's first descent.
        main_search.restart(rng);
    }
    let restart_node_limit = 2 * size + 100;
    let mut random_search = None;
    let mut refuter = Refuter::new(subboard);
    let mut node_count = 0;
    for round in 0.. {
        // Restarts get half of the nodes at first, and a decreasing fraction in later rounds.
        let node_limit = if rng.is_some() {
            restart_node_limit * (1 + round / 8)
        } else {
            MIN_NODES_FOR_REFUTER
        };
        if main_search.resume_search(node_limit, observer)? {
            break;
        }
        if main_search.has_solution() {
            return ControlFlow::Continue(Some(main_search));
        }
        main_search.report_progress();
        if let Some(rng) = &mut rng {
            main_search.pause(observer)?;
            let search = random_search.get_or_insert_with(|| main_search.clone());
            search.restart(rng);
            if search.resume_search(restart_node_limit, observer)? {
                break;
            }
            if search.has_solution() {
                return ControlFlow::Continue(random_search);
            }
            search.pause(observer)?;
        }
        node_count += node_limit;
        // A node's time grows with the size, so this is about a twentieth of the search's.
        if node_count >= MIN_NODES_FOR_REFUTER && refuter.try_refute(node_limit * size / 32) {
            main_search.pause(observer)?;
            break;
        }
    }
    ControlFlow::Continue(None)
}

impl Strategy for Mrv {
    fn info(&self) -> Info {
        Info {
            name: "mrv",
            idea: "forward checking on rows and columns, fewest squares first; find adds random restarts",
            cost: "fewer nodes, O(n) each",
            max_size: lines::MAX_SIZE,
            quick_size: 12,
            constraints: true,
            lexicographic: false,
        }
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        queens_presolve::admit_free_rows(self.info(), puzzle)
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { space: Bound::LINEAR.times_power(2), ..Bounds::BACKTRACKING })
    }

    fn source(&self) -> Option<Source> {
        let text = include_str!("search.rs");
        let text = &text[text.find("    fn search_nodes")?..];
        let closing_brace = "\n    }";
        Some(Source::new(&text[..text.find(closing_brace)? + closing_brace.len()]))
    }

    fn depends_on_seed(&self, task: Task) -> bool {
        task == Task::Find
    }
}
