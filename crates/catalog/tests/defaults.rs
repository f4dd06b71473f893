//! The choice of the default solver, and the answers of the solvers that wrap it.

use std::collections::BTreeSet;

use fastrand::Rng;
use queens_catalog::{Catalog, SelectionError};
use queens_core::symmetry::list_images;
use queens_core::{
    CONTINUE, Error, Find, Options, Puzzle, STOP, Solution, Solve, Solver, Square, Task, check,
    squares,
};

fn create_puzzle(n: usize, mut is_blocked: impl FnMut(usize, usize) -> bool) -> Puzzle {
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    Puzzle::new(n, [], squares.filter(|square| is_blocked(square.row, square.column))).unwrap()
}

fn select_default(task: Task, puzzle: &Puzzle) -> Solver {
    Catalog::default().select(None, task, puzzle).unwrap().solver
}

fn find_board(puzzle: &Puzzle, seed: u64) -> Result<Option<Solution>, Error> {
    let options = Options { seed, ..Options::default() };
    select_default(Task::Find, puzzle).as_find().unwrap().find(puzzle, &options)
}

/// Places the queens of `board`, except for `free_row_count` random ones.
fn remove_queens(board: &[u32], free_row_count: usize) -> Puzzle {
    let mut placed = Vec::from_iter(squares(board));
    Rng::with_seed(1).shuffle(&mut placed);
    Puzzle::new(board.len(), placed.split_off(free_row_count), []).unwrap()
}

fn create_random_board(n: usize) -> Solution {
    queens_local::Local.find(&Puzzle::open(n), &Options::default()).unwrap().unwrap()
}

#[test]
fn default_follows_the_shape_of_the_puzzle() {
    let mut rng = Rng::with_seed(1);
    let cases = [
        (Puzzle::open(20), ["split", "simd", "formula"]),
        (create_puzzle(20, |row, column| row + column == 0), ["split", "simd", "mrv-simd"]),
        (create_puzzle(13, |row, column| row + column == 0), ["simd", "simd", "mrv-simd"]),
        (create_puzzle(17, |row, column| row >= 14 && column >= 5), ["mrv-simd"; 3]),
        (
            create_puzzle(24, |row, column| row >= 21 && column >= 5),
            ["split", "mrv-simd", "mrv-simd"],
        ),
        (create_puzzle(30, |_, _| rng.f64() < 0.75), ["mrv-simd"; 3]),
        (create_puzzle(70, |_, _| rng.f64() < 0.9), ["mrv"; 3]),
        (remove_queens(&create_random_board(5000), 30), ["mrv"; 3]),
        (remove_queens(&create_random_board(5000), 500), ["mrv", "mrv", "local"]),
    ];
    for (index, (puzzle, expected)) in cases.iter().enumerate() {
        assert_eq!(Task::ALL.map(|task| select_default(task, puzzle).name()), *expected, "{index}");
    }
}

#[test]
fn only_an_underconstrained_board_past_size_35_leaves_lexicographic_order() {
    let is_lexicographic = |puzzle| select_default(Task::Solve, &puzzle).info().lexicographic;
    let mut rng = Rng::with_seed(2);
    assert!(is_lexicographic(Puzzle::open(35)));
    assert!(is_lexicographic(create_puzzle(56, |_, _| rng.f64() < 0.85)));
    assert!(is_lexicographic(remove_queens(&create_random_board(1000), 40)));
    assert!(!is_lexicographic(Puzzle::open(36)));
    assert!(!is_lexicographic(remove_queens(&create_random_board(36), 34)));
    assert!(!is_lexicographic(create_puzzle(100, |_, _| rng.f64() < 0.5)));
}

#[test]
fn sorted_listing_matches_bits() {
    let options = Options::default();
    // The lister is selected for a tight board, and then given boards with many solutions.
    let sorted = select_default(Task::Solve, &create_puzzle(40, |row, column| row != column));
    assert_eq!(sorted.name(), "mrv-simd");
    let constrained = Puzzle::new(13, [Square::new(1, 4)], [Square::new(0, 0)]).unwrap();
    for puzzle in [Puzzle::open(0), Puzzle::open(3), Puzzle::open(13), constrained] {
        let list = |solver: &dyn Solve| solver.solutions(&puzzle, &options);
        assert_eq!(list(sorted.as_solve().unwrap()), list(&queens_bits::Bits));
    }
}

#[test]
fn sorted_listing_orders_solutions_with_long_common_prefix() {
    let list = |puzzle: &Puzzle, limit: usize| {
        let mut boards = Vec::new();
        let solver = select_default(Task::Solve, puzzle);
        let mut add_board = |columns: &[u32]| {
            boards.push(columns.to_vec());
            if boards.len() < limit { CONTINUE } else { STOP }
        };
        solver.as_solve().unwrap().solve(puzzle, &Options::default(), &mut add_board).unwrap();
        boards
    };
    let board = create_random_board(4000);
    assert_eq!(list(&remove_queens(&board, 0), 2), [board]);
    // These boards share more columns than a packed sort key holds.
    let boards = list(&Puzzle::open(33), 3000);
    assert!(boards.len() == 3000 && boards.is_sorted_by(|a, b| a < b));
}

#[test]
fn distinct_listing_has_least_image_of_each_class() {
    let options = Options::default();
    for n in 0..=10 {
        let puzzle = Puzzle::open(n);
        let solutions = queens_bits::Bits.solutions(&puzzle, &options).unwrap();
        let least_images = solutions.iter().map(|board| list_images(board).into_iter().min());
        let expected = Vec::from_iter(BTreeSet::from_iter(least_images.flatten()));
        for name in [None, Some("mrv"), Some("dlx"), Some(if n < 9 { "brute" } else { "arrays" })] {
            let solver = Catalog::default().select_distinct_lister(name, n).unwrap().solver;
            let mut boards = solver.as_solve().unwrap().solutions(&puzzle, &options).unwrap();
            if !solver.info().lexicographic {
                boards.sort();
            }
            assert_eq!(boards, expected, "n = {n}, {name:?}");
        }
    }
}

#[test]
fn default_changes_at_each_stated_size() {
    let get_name = |task, puzzle: Puzzle| select_default(task, &puzzle).name();
    let open_listers = [25, 26, 35, 36].map(|n| get_name(Task::Solve, Puzzle::open(n)));
    assert_eq!(open_listers, ["simd", "mrv-simd", "mrv-simd", "mrv"]);
    let block_corner = |n| Puzzle::new(n, [], [Square::new(0, 0)]).unwrap();
    assert_eq!(get_name(Task::Solve, block_corner(30)), "mrv-simd");
    let finders = [64, 65, 200, 201].map(|n| get_name(Task::Find, block_corner(n)));
    assert_eq!(finders, ["mrv-simd", "mrv", "mrv", "local"]);
    let seeded = Catalog::default().select_randomised_finder(None, &Puzzle::open(8)).unwrap();
    assert_eq!(seeded.solver.name(), "local");
}

#[test]
fn each_limit_is_accepted_and_next_size_is_refused() {
    let select = |task, puzzle: Puzzle| Catalog::default().select(None, task, &puzzle).map(drop);
    let place_corner = |n| Puzzle::new(n, [Square::new(0, 0)], []).unwrap();
    assert_eq!(select(Task::Count, Puzzle::open(30)), Ok(()));
    assert_eq!(select(Task::Count, place_corner(31)), Ok(()));
    for puzzle in [Puzzle::open(31), place_corner(32)] {
        let expected = SelectionError::CountLimitExceeded { size: puzzle.size() };
        assert_eq!(select(Task::Count, puzzle), Err(expected));
    }
    assert_eq!(select(Task::Find, Puzzle::open(1_000_000_000)), Ok(()));
    assert!(select(Task::Find, Puzzle::open(1_000_000_001)).is_err());
    let board = create_random_board(5000);
    for task in [Task::Count, Task::Solve] {
        assert_eq!(select(task, remove_queens(&board, 1024)), Ok(()));
        let error = select(task, remove_queens(&board, 1025)).unwrap_err();
        assert!(error.to_string().contains("up to 1024, not 1025"), "{error}");
    }
}

#[test]
fn part_of_a_large_solution_is_completed() {
    let n = 20_000;
    let constructed = find_board(&Puzzle::open(n), 0).unwrap().unwrap();
    for board in [create_random_board(n), constructed] {
        for free_row_count in [0, 1, 30, 100, 300, 1024, 1025, n / 2, n - 1] {
            let prefix = Puzzle::new(n, squares(&board).take(n - free_row_count), []).unwrap();
            for puzzle in [remove_queens(&board, free_row_count), prefix] {
                assert_eq!(check(&puzzle, &find_board(&puzzle, 0).unwrap().unwrap()), Ok(()));
            }
        }
    }
}

#[test]
fn exact_search_decides_what_local_search_cannot() {
    let puzzle = create_puzzle(210, |row, column| row < 3 && column >= 2);
    assert_eq!(select_default(Task::Find, &puzzle).name(), "local");
    assert_eq!(find_board(&puzzle, 0), Ok(None));
}
