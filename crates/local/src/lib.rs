//! Local search: a greedy start, then min-conflicts repair.
//!
//! The board is always a permutation, so only diagonals can conflict. A queen is *assigned* if it
//! was put on two free diagonals, and *unassigned* if not.
//!
//! 1. **Greedy start.** Unassigned queens swap columns at random, and are assigned where possible.
//!    After about 3n swaps only a few dozen are left, whatever n is.
//! 2. **Repair.** An unassigned queen swaps columns with a random other, unless that would leave
//!    more of them unassigned.
//!
//! ```text
//! . Q . .          . Q . .
//! . . . Q          . . . Q
//! . . q .    →     Q . . .      the unassigned queens q swap columns, and both are assigned
//! q . . .          . . Q .
//! ```
//!
//! Placed queens are assigned first and never move, and no queen is assigned on a blocked square.
//!
//! Its time is linear in practice, with no guarantee. It uses under 8 bytes per queen, or 12 with
//! placed queens. The search is incomplete: it may give up, and could never prove that there is no
//! solution.
//!
//! ```
//! use queens_core::{Find, Options, Puzzle, check};
//!
//! let puzzle = Puzzle::open(100_000);
//! let board = queens_local::Local.find(&puzzle, &Options::default())?.unwrap();
//! assert_eq!(check(&puzzle, &board), Ok(()));
//! # Ok::<(), queens_core::Error>(())
//! ```

mod greedy;
mod permutation;
mod repair;

use std::fmt;

use fastrand::Rng;
use permutation::Permutation;
use queens_core::{
    Bound, Bounds, Error, Find, Info, LocalSearch, Observer, Options, Puzzle, Solution, Source,
    Strategy, Task,
};

/// Min-conflicts repair of a greedy start.
pub struct Local;

/// Small boards often reach a local minimum, and are cheap to restart.
const MAX_ATTEMPTS: usize = 1000;
/// A constrained board may have no solution, so its attempts also end after about this many swaps,
/// which take a few seconds.
const MAX_CONSTRAINED_SWAP_COUNT: u64 = 200_000_000;
/// The repair is quadratic in the unassigned queens, so a start with more than this is discarded.
const MAX_UNASSIGNED_COUNT: usize = 2000;

impl LocalSearch for Local {
    fn find_observed(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Result<Option<Solution>, Error> {
        self.info().admit(puzzle)?;
        if puzzle.has_unsolvable_size() {
            return Ok(None);
        }
        let mut rng = Rng::with_seed(options.seed);
        let mut swap_count = 0;
        for _ in 0..MAX_ATTEMPTS {
            if !puzzle.is_open() && swap_count > MAX_CONSTRAINED_SWAP_COUNT {
                break;
            }
            let mut board = Permutation::new(puzzle)?;
            let start = greedy::assign_greedily(&mut board, &mut rng, options)?;
            let unassigned_count = start.unassigned_rows.len();
            swap_count += start.swap_count
                + (puzzle.size() + repair::MAX_SWAPS_PER_QUEEN * unassigned_count) as u64;
            if !puzzle.is_open() && unassigned_count > MAX_UNASSIGNED_COUNT {
                continue;
            }
            let flow = repair::repair_conflicts(&mut board, start, &mut rng, observer);
            if flow.continue_value().ok_or(Error::Cancelled)? {
                return Ok(Some(board.columns));
            }
        }
        Err(Error::GaveUp { solver: self.info().name })
    }
}

impl Find for Local {
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        struct NullObserver;
        impl Observer for NullObserver {}
        self.find_observed(puzzle, options, &mut NullObserver)
    }
}

/// The state that the repair reports.
struct UnassignedRows<'a>(&'a [u32]);

impl fmt::Display for UnassignedRows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = std::collections::BTreeSet::from_iter(self.0);
        let names = Vec::from_iter(rows.into_iter().map(|row| format!("r{}", row + 1)));
        write!(f, "unassigned {{{}}}", names.join(" "))
    }
}

impl Strategy for Local {
    fn info(&self) -> Info {
        Info {
            name: "local",
            idea: "min-conflicts repair of a greedy start",
            cost: "a few swaps per queen; may give up",
            max_size: 1_000_000_000,
            quick_size: 1_000_000,
            constraints: true,
            lexicographic: false,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::LINEAR.mark_empirical(), space: Bound::LINEAR })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(include_str!("repair.rs")))
    }

    fn depends_on_seed(&self, _: Task) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_board(n: usize, seed: u64) -> Solution {
        Local.find(&Puzzle::open(n), &Options { seed, ..Options::default() }).unwrap().unwrap()
    }

    #[test]
    fn every_seed_gives_a_valid_board() {
        for n in (4..=100).chain([1023, 2048, 2049, 50_000]) {
            for seed in 0..20 {
                assert_eq!(queens_core::check(&Puzzle::open(n), &find_board(n, seed)), Ok(()));
            }
        }
    }

    #[test]
    fn swap_counts_match_the_events_and_are_linear() {
        use queens_core::{CONTINUE, Event, Solver, create_observer};
        let n = 100_000;
        let puzzle = Puzzle::open(n);
        let options = Options::default();
        let mut greedy_count = 0;
        let mut repair_swaps = Vec::new();
        let mut observer = create_observer(|event| {
            match event {
                Event::StartRepair { swap_count, .. } => greedy_count += swap_count,
                Event::Swap { swap, .. } => repair_swaps.push(swap),
                _ => {}
            }
            CONTINUE
        });
        assert_eq!(
            Local.find_observed(&puzzle, &options, &mut observer),
            Ok(Some(find_board(n, 0)))
        );
        drop(observer);
        let solver = Solver::local_search(Local);
        let stats =
            solver.as_observe().unwrap().collect_stats(Task::Find, &puzzle, &options).unwrap();
        let made_count = repair_swaps.iter().filter(|swap| swap.is_made).count();
        assert!(0 < made_count && made_count < repair_swaps.len());
        assert_eq!(stats.tests, Some(greedy_count + repair_swaps.len() as u64));
        assert_eq!(stats.swaps_made, Some(greedy_count + made_count as u64));
        assert!((2 * n..6 * n).contains(&(greedy_count as usize)), "{greedy_count}");
    }

    #[test]
    fn placed_queens_are_kept_and_blocked_squares_avoided() {
        let n = 20_000;
        let solution = Vec::from_iter(queens_core::squares(&find_board(n, 1)));
        let mut rng = Rng::with_seed(2);
        for free_row_count in [n - 1, n / 2, 2000, 500] {
            let mut placed = solution.clone();
            rng.shuffle(&mut placed);
            placed.truncate(n - free_row_count);
            let unblocked = Puzzle::new(n, placed.clone(), []).unwrap();
            let board = Local.find(&unblocked, &Options::default()).unwrap().unwrap();
            assert_eq!(queens_core::check(&unblocked, &board), Ok(()));
            // The same seed would give the same board if blocked squares were ignored.
            let blocked = queens_core::squares(&board).filter(|&q| solution[q.row] != q);
            let puzzle = Puzzle::new(n, placed, blocked).unwrap();
            let board = Local.find(&puzzle, &Options::default()).unwrap().unwrap();
            assert_eq!(queens_core::check(&puzzle, &board), Ok(()));
        }
    }

    #[test]
    fn unsolvable_puzzle_gives_no_verdict() {
        let puzzle = Puzzle::new(4, [queens_core::Square::new(0, 0)], []).unwrap();
        assert_eq!(
            Local.find(&puzzle, &Options::default()),
            Err(Error::GaveUp { solver: "local" })
        );
    }

    #[test]
    fn seed_determines_the_board() {
        assert_eq!(find_board(500, 7), find_board(500, 7));
        assert_ne!(find_board(500, 7), find_board(500, 8));
    }
}
