//! The suite can fail: bugs seen in public programs are injected here, and each must be caught
//! at the size that first shows it.

use std::time::Duration;

use queens_conformance::{Failure, Suite};
use queens_core::{
    CONTINUE, Count, Error, Find, Flow, Info, Observer, Options, Puzzle, Search, Solution, Solver,
    Square, Steps, Strategy, published, squares,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    NoColumnTest,
    NoDiagonalTest,
    OneDiagonal,
    AbsoluteKey,
    WrappedKey,
    PreviousRowOnly,
    FlagNotCleared,
    MiddleColumnTwice,
    WrongReflection,
    SiblingsLost,
    FixedStorage(usize),
    IgnoresStop,
    IgnoresBlocksOffTheTopRow,
}

const INFO: Info = Info {
    name: "faulty",
    idea: "",
    cost: "",
    max_size: 29,
    quick_size: 11,
    constraints: true,
    lexicographic: false,
};

impl Strategy for Fault {
    fn info(&self) -> Info {
        INFO
    }
}

impl Fault {
    fn is_attack(self, n: i32, queen: Square, square: Square) -> bool {
        let [r, c, row, column] =
            [queen.row, queen.column, square.row, square.column].map(|index| index as i32);
        let same_column = c == column;
        let same_anti_diagonal = r + c == row + column;
        let same_diagonal = r - c == row - column;
        match self {
            Self::NoColumnTest => same_anti_diagonal || same_diagonal,
            Self::NoDiagonalTest => same_column,
            Self::OneDiagonal => same_column || same_anti_diagonal,
            Self::AbsoluteKey => {
                same_column || same_anti_diagonal || (r - c).abs() == (row - column).abs()
            }
            Self::WrappedKey => {
                same_column || same_anti_diagonal || (r - c - row + column) % n == 0
            }
            Self::PreviousRowOnly => {
                same_column || (r + 1 == row && (same_anti_diagonal || same_diagonal))
            }
            _ => same_column || same_anti_diagonal || same_diagonal,
        }
    }

    fn backtrack(
        self,
        puzzle: &Puzzle,
        board: &mut Solution,
        stale_flags: &mut Vec<i32>,
        solutions: &mut Vec<Solution>,
    ) {
        let n = puzzle.size() as i32;
        let row = board.len() as i32;
        if row == n {
            return solutions.push(board.clone());
        }
        for column in 0..n {
            let square = Square::new(row as usize, column as usize);
            let ignored =
                self == Self::IgnoresBlocksOffTheTopRow && puzzle.is_blocked(square) && row > 0;
            let attacked = squares(board).any(|queen| self.is_attack(n, queen, square));
            if attacked
                || stale_flags.contains(&(row + column))
                || !(puzzle.allows(square) || ignored)
            {
                continue;
            }
            if let Self::FixedStorage(length) = self {
                vec![0; length][column as usize] = 1;
            }
            board.push(column as u32);
            self.backtrack(puzzle, board, stale_flags, solutions);
            board.pop();
            stale_flags.extend((self == Self::FlagNotCleared).then_some(row + column));
        }
    }
}

impl Search for Fault {
    const STEPS: Steps = Steps::Candidates;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        let mut solutions = Vec::new();
        let last_column = (puzzle.size() as u32).saturating_sub(1);
        self.backtrack(puzzle, &mut Vec::new(), &mut Vec::new(), &mut solutions);
        let compare_to_middle =
            |board: &Solution| board.first().map(|&column| (2 * column).cmp(&last_column));
        match self {
            Self::MiddleColumnTwice if last_column > 0 => {
                solutions.extend(
                    solutions
                        .clone()
                        .into_iter()
                        .filter(|board| compare_to_middle(board).is_some_and(|s| s.is_eq())),
                );
            }
            Self::WrongReflection => {
                for board in solutions
                    .iter_mut()
                    .filter(|board| compare_to_middle(board).is_some_and(|s| s.is_gt()))
                {
                    *board = board.iter().rev().map(|column| last_column - column).collect();
                }
            }
            Self::SiblingsLost => solutions.truncate(1),
            _ => {}
        }
        solutions.iter().try_for_each(|board| {
            let flow = observer.solution(board);
            if *self == Self::IgnoresStop { CONTINUE } else { flow }
        })
    }
}

fn run_suite(solver: &Solver) -> Result<(), Box<Failure>> {
    Suite::for_solver(solver).run(solver)
}

#[test]
fn search_without_a_fault_passes() {
    run_suite(&Solver::search(Fault::None)).unwrap();
}

#[test]
fn each_search_fault_fails_at_its_smallest_size() {
    for (fault, size, expected_text) in [
        (Fault::NoColumnTest, 2, "gives 2, not 0"),
        (Fault::NoDiagonalTest, 2, "gives 2, not 0"),
        (Fault::OneDiagonal, 2, "gives 1, not 0"),
        (Fault::AbsoluteKey, 4, "gives 0, not 2"),
        (Fault::WrappedKey, 4, "gives 0, not 2"),
        (Fault::PreviousRowOnly, 5, "gives 14, not 10"),
        (Fault::FlagNotCleared, 4, "not 2"),
        (Fault::MiddleColumnTwice, 5, "gives 12, not 10"),
        (Fault::WrongReflection, 5, "twice"),
        (Fault::SiblingsLost, 4, "gives 1, not 2"),
        (Fault::FixedStorage(8), 9, "panics"),
        (Fault::FixedStorage(10), 11, "panics"),
        (Fault::IgnoresStop, 4, "stopped after 1"),
    ] {
        let failure = run_suite(&Solver::search(fault)).unwrap_err();
        assert_eq!(failure.puzzle, Puzzle::open(size), "{fault:?}: {failure}");
        assert!(failure.message.contains(expected_text), "{fault:?}: {failure}");
    }
}

#[test]
fn a_fault_with_constraints_is_shrunk_to_a_small_board() {
    let solver = Solver::search(Fault::IgnoresBlocksOffTheTopRow);
    // Below the size of the published puzzles that would show it, only a random one can.
    let failure =
        Suite { max_size: 7, seed: 0, ..Suite::for_solver(&solver) }.run(&solver).unwrap_err();
    assert_eq!(
        (failure.puzzle.blocked().len(), failure.puzzle.placed().len()),
        (1, 0),
        "{failure}"
    );
    assert!(failure.puzzle.size() <= 5 && failure.to_string().contains('*'), "{failure}");
}

/// Counts with the given function, whatever the puzzle.
struct FaultySolver(fn(usize) -> u128);

impl Strategy for FaultySolver {
    fn info(&self) -> Info {
        Info { quick_size: 29, constraints: false, ..INFO }
    }
}

impl Count for FaultySolver {
    fn count(&self, puzzle: &Puzzle, _: &Options) -> Result<u128, Error> {
        self.info().admit(puzzle).map(|()| self.0(puzzle.size()))
    }
}

impl Find for FaultySolver {
    /// A local search that stops on an attacked board.
    fn find(&self, puzzle: &Puzzle, _: &Options) -> Result<Option<Solution>, Error> {
        Ok((!puzzle.has_unsolvable_size()).then(|| (0..puzzle.size() as u32).collect()))
    }
}

#[test]
fn lookup_tables_overflows_unsound_pruning_and_invalid_boards_fail() {
    fn get_published_count(n: usize) -> u128 {
        published::solution_count(n).unwrap()
    }
    run_suite(&Solver::counter(FaultySolver(get_published_count))).unwrap();
    for (solver, size) in [
        (Solver::counter(FaultySolver(|n| get_published_count(n.min(9)))), 10),
        (
            Solver::counter(FaultySolver(|n| {
                get_published_count(n) - if n == 17 { 88 } else { 0 }
            })),
            17,
        ),
        (Solver::counter(FaultySolver(|n| (get_published_count(n) as u32).into())), 19),
        (Solver::counter(FaultySolver(|n| (get_published_count(n) as u64).into())), 29),
        (Solver::finder(FaultySolver(get_published_count)), 4),
    ] {
        assert_eq!(run_suite(&solver).unwrap_err().puzzle, Puzzle::open(size));
    }
}

#[test]
fn a_call_that_never_returns_fails_with_its_size_and_task() {
    let solver = Solver::counter(FaultySolver(|n| {
        if n == 7 {
            loop {
                std::thread::park();
            }
        }
        published::solution_count(n).unwrap()
    }));
    let suite = Suite { timeout: Duration::from_secs(2), ..Suite::for_solver(&solver) };
    let message = suite.run(&solver).unwrap_err().to_string();
    assert!(
        message.contains("n = 7") && message.contains("count exceeds the timeout of 2s"),
        "{message}"
    );
}
