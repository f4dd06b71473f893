//! Boards of several words, and puzzles that need the search to pause and resume.

use std::collections::BTreeSet;

use fastrand::Rng;
use queens_core::{
    CONTINUE, Count, Find, Options, Puzzle, STOP, Solution, Solve, Solver, Square, Task, check,
};
use queens_mrv::Mrv;

fn create_random_puzzle(n: usize, count: usize, rng: &mut Rng) -> Puzzle {
    let mut queens = Vec::<Square>::new();
    while queens.len() < count {
        let square = Square::new(rng.usize(..n), rng.usize(..n));
        queens.extend(queens.iter().all(|queen| !queen.attacks(square)).then_some(square));
    }
    Puzzle::new(n, queens, []).unwrap()
}

/// Nodes, unlike times, are the same on every machine.
#[test]
fn easy_puzzles_have_no_heavy_tail() {
    let mut rng = Rng::with_seed(3);
    let solver = Solver::search(Mrv);
    for n in (0..60).map(|case| [64, 65, 100, 100, 128, 200][case % 6]) {
        let puzzle = create_random_puzzle(n, rng.usize(1..10), &mut rng);
        for level in queens_simd_util::list_levels() {
            let board = Mrv.find(&puzzle, &Options { simd: Some(level), ..Options::default() });
            assert_eq!(check(&puzzle, &board.unwrap().unwrap()), Ok(()));
        }
        let stats =
            solver.as_observe().unwrap().collect_stats(Task::Find, &puzzle, &Options::default());
        assert!(stats.unwrap().node_count().unwrap() < 100_000, "{puzzle}");
    }
}

#[test]
fn pausing_for_restarts_loses_no_solution() {
    let mut rng = Rng::with_seed(5);
    let options = Options::default();
    let mut solvable_count = 0;
    for _ in 0..40 {
        let squares = (0..30 * 30).map(|i| Square::new(i / 30, i % 30));
        let puzzle =
            Puzzle::new(30, [], Vec::from_iter(squares.filter(|_| rng.f64() < 0.77))).unwrap();
        let is_solvable = Mrv.count(&puzzle, &options).unwrap() > 0;
        assert_eq!(Mrv.find(&puzzle, &options).unwrap().is_some(), is_solvable);
        solvable_count += usize::from(is_solvable);
    }
    assert!((1..40).contains(&solvable_count), "{solvable_count} of 40 puzzles are solvable");
}

fn list_first(puzzle: &Puzzle, limit: usize) -> Vec<Solution> {
    let mut boards = Vec::new();
    let mut collect_board = |columns: &[u32]| {
        boards.push(columns.to_vec());
        if boards.len() < limit { CONTINUE } else { STOP }
    };
    Mrv.solve(puzzle, &Options::default(), &mut collect_board).unwrap();
    boards
}

#[test]
fn large_open_board_is_listed_from_a_restart() {
    for n in [36, 100, 300] {
        let puzzle = Puzzle::open(n);
        let boards = list_first(&puzzle, 50);
        assert_eq!(BTreeSet::from_iter(&boards).len(), 50);
        assert!(boards.iter().all(|board| check(&puzzle, board).is_ok()));
    }
}

#[test]
fn listing_after_restarts_has_each_solution_once() {
    let mut rng = Rng::with_seed(7);
    let mut solution_count = 0;
    for _ in 0..10 {
        let squares = (0..40 * 40).map(|i| Square::new(i / 40, i % 40));
        let puzzle = Puzzle::new(40, [], squares.filter(|_| rng.f64() < 0.815)).unwrap();
        let boards = list_first(&puzzle, usize::MAX);
        assert_eq!(BTreeSet::from_iter(&boards).len(), boards.len());
        assert_eq!(Mrv.count(&puzzle, &Options::default()), Ok(boards.len() as u128));
        solution_count += boards.len();
    }
    assert!(solution_count > 10, "{solution_count}");
}

/// Returns the number of completions, by trying every allowed square of each row in turn.
fn count_naively(rows: &[Vec<Square>], queens: &mut Vec<Square>) -> u128 {
    let Some(row) = rows.get(queens.len()) else { return 1 };
    let count_with = |&square: &Square| {
        if queens.iter().any(|queen| queen.attacks(square)) {
            return 0;
        }
        queens.push(square);
        let count = count_naively(rows, queens);
        queens.pop();
        count
    };
    row.iter().map(count_with).sum()
}

#[test]
fn scattered_free_lines_are_counted_exactly() {
    let mut rng = Rng::with_seed(11);
    let mut max_count = 0;
    for n in [65, 70, 100, 200] {
        let solution = Mrv.find(&Puzzle::open(n), &Options::default()).unwrap().unwrap();
        let mut placed = Vec::from_iter(queens_core::squares(&solution));
        rng.shuffle(&mut placed);
        let puzzle = Puzzle::new(n, placed.split_off(20), []).unwrap();
        let rows = Vec::from_iter(puzzle.free_rows().map(|row| {
            Vec::from_iter((0..n).map(|c| Square::new(row, c)).filter(|&s| puzzle.allows(s)))
        }));
        let expected = count_naively(&rows, &mut Vec::new());
        assert_eq!(Mrv.count(&puzzle, &Options::default()), Ok(expected));
        max_count = max_count.max(expected);
    }
    assert!(max_count > 10, "{max_count}");
}

#[test]
fn backtracking_to_a_recomputed_depth_loses_no_solution() {
    // Each row may use its square in either of two solutions. The rows in which they agree are
    // forced first, so the first choice is at a depth with a shared slot.
    let n = 301;
    let first = Vec::from_iter((0..n).map(|row| Square::new(row, 2 * row % n)));
    let mut rng = Rng::with_seed(13);
    let placed = Vec::from_iter(rng.choose_multiple(first.iter().copied(), 5));
    let second = Mrv.find(&Puzzle::new(n, placed, []).unwrap(), &Options::default());
    let second = Vec::from_iter(queens_core::squares(&second.unwrap().unwrap()));
    let squares = (0..n * n).map(|i| Square::new(i / n, i % n));
    let blocked =
        squares.filter(|&square| square != first[square.row] && square != second[square.row]);
    let puzzle = Puzzle::new(n, [], blocked).unwrap();
    let boards = list_first(&puzzle, usize::MAX);
    assert!(boards.iter().all(|board| check(&puzzle, board).is_ok()));
    for expected in [first, second] {
        assert!(
            boards.iter().any(|board| queens_core::squares(board).eq(expected.iter().copied()))
        );
    }
}

#[test]
fn seeds_give_different_boards() {
    let puzzle = Puzzle::new(20, [Square::new(0, 0)], []).unwrap();
    let find = |seed| Mrv.find(&puzzle, &Options { seed, ..Options::default() }).unwrap();
    assert_eq!(BTreeSet::from_iter((0..5).map(find)).len(), 5);
}

#[test]
fn refuter_ends_a_search_that_would_not_finish() {
    let blocked = (0..51).flat_map(|row| (50..100).map(move |column| Square::new(row, column)));
    let puzzle = Puzzle::new(100, [], blocked).unwrap();
    assert_eq!(Mrv.find(&puzzle, &Options::default()), Ok(None));
    assert_eq!(Mrv.count(&puzzle, &Options::default()), Ok(0));
}
