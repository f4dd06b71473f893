//! Agreement with `mrv`, and independence from threads and instruction levels.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use queens_core::{
    CONTINUE, Count, Error, Find, Options, Puzzle, STOP, Solve, Square, Task, check, squares,
};
use queens_mrv::Mrv;
use queens_mrv_simd::MrvSimd;
use queens_presolve::{Crop, Subboard};

/// Blocks squares at random, leaving about `squares_per_row` in each row.
fn create_random_puzzle(n: usize, squares_per_row: f64, rng: &mut Rng) -> Puzzle {
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    Puzzle::new(n, [], squares.filter(|_| rng.f64() * n as f64 > squares_per_row)).unwrap()
}

fn list_options() -> impl Iterator<Item = Options> {
    queens_simd_util::list_levels().zip([3, 1, 2].into_iter().cycle()).map(|(level, threads)| {
        Options { simd: Some(level), ..Options::default() }.with_threads(threads)
    })
}

#[test]
fn solutions_match_mrv_at_both_lane_widths() {
    let mut rng = Rng::with_seed(1);
    let options = Options::default();
    for n in [17, 31, 32, 33, 63, 64] {
        for _ in 0..4 {
            // A planted solution, so that the list is never empty.
            let seeded = Options { seed: rng.u64(1..), ..Options::default() };
            let planted = Mrv.find(&Puzzle::open(n), &seeded).unwrap().unwrap();
            let mut blocked = create_random_puzzle(n, 5.5, &mut rng).blocked().to_vec();
            blocked.retain(|square| planted[square.row] as usize != square.column);
            let placed = squares(&planted).filter(|_| rng.u8(..10) == 0);
            let puzzle = Puzzle::new(n, placed, blocked).unwrap();
            let mut expected = Mrv.solutions(&puzzle, &options).unwrap();
            let mut listed = MrvSimd.solutions(&puzzle, &options).unwrap();
            expected.sort();
            listed.sort();
            assert_eq!(listed, expected, "{puzzle}");
            assert_eq!(MrvSimd.count(&puzzle, &options), Ok(expected.len() as u128));
        }
    }
}

#[test]
fn order_is_independent_of_threads_and_levels() {
    for puzzle in [Puzzle::open(13), Puzzle::open(40)] {
        let list_first = |options| {
            let mut boards = Vec::new();
            let mut collect_board = |columns: &[u32]| {
                boards.push(columns.to_vec());
                if boards.len() < 20_000 { CONTINUE } else { STOP }
            };
            MrvSimd.solve(&puzzle, &options, &mut collect_board).unwrap();
            boards
        };
        let listings = Vec::from_iter(list_options().map(list_first));
        assert!(listings.iter().all(|listing| *listing == listings[0]));
    }
}

#[test]
fn seed_determines_the_found_board() {
    let mut rng = Rng::with_seed(2);
    let mut max_node_count = 0;
    for seed in 0..4 {
        let puzzle = create_random_puzzle(64, 9.0, &mut rng);
        let options = Options { seed, ..Options::default() }.with_threads(1);
        let expected = MrvSimd.find(&puzzle, &options).unwrap().unwrap();
        assert_eq!(check(&puzzle, &expected), Ok(()));
        for options in list_options().take(3) {
            assert_eq!(
                MrvSimd.find(&puzzle, &Options { seed, ..options }),
                Ok(Some(expected.clone()))
            );
        }
        let summary = MrvSimd.run_search(Task::Find, &puzzle, &options, &mut |_| STOP).unwrap();
        max_node_count = max_node_count.max(summary.node_count);
    }
    assert!(max_node_count > 400_000, "no puzzle needs several jobs: {max_node_count} nodes");
    let find_open = |seed| MrvSimd.find(&Puzzle::open(30), &Options { seed, ..Options::default() });
    assert_ne!(find_open(1), find_open(2));
}

#[test]
fn large_puzzle_is_cropped_to_its_free_lines() {
    // Row r has column 2r mod n, which is a solution for a size coprime to 6.
    let n = 5003;
    let board = Vec::from_iter((0..n as u32).map(|row| 2 * row % n as u32));
    let free_rows = |count: usize| {
        let placed = squares(&board).filter(|queen| !(1000..1000 + count).contains(&queen.row));
        MrvSimd.find(&Puzzle::new(n, placed, []).unwrap(), &Options::default())
    };
    assert_eq!(free_rows(0), Ok(Some(board.clone())));
    assert_eq!(free_rows(16), Ok(Some(board.clone())));
    assert_eq!(free_rows(32), Ok(Some(board.clone())));
    assert!(matches!(free_rows(33), Err(Error::TooManyFreeLines { value: 65, .. })));
}

#[test]
fn refuter_ends_a_search_that_would_not_finish() {
    let blocked = (0..31).flat_map(|row| (30..60).map(move |column| Square::new(row, column)));
    let puzzle = Puzzle::new(60, [], blocked).unwrap();
    let summary = MrvSimd.run_search(Task::Count, &puzzle, &Options::default(), &mut |_| STOP);
    assert!(summary.is_ok_and(|summary| summary.is_refuted && summary.solution_count == 0));
}

#[test]
fn long_search_reports_progress_and_can_be_cancelled() {
    let mut options = Options::default();
    let cancel = options.cancel.clone();
    let fractions = Arc::new(Mutex::new(Vec::new()));
    let shared_fractions = Arc::clone(&fractions);
    options.progress = Some(Arc::new(move |fraction| {
        shared_fractions.lock().unwrap().push(fraction);
        cancel.cancel();
    }));
    assert_eq!(MrvSimd.count(&Puzzle::open(18), &options), Err(Error::Cancelled));
    let first_fraction = fractions.lock().unwrap()[0];
    assert!(0.0 < first_fraction && first_fraction < 0.1, "{first_fraction}");
}

#[test]
fn solutions_match_mrv_if_only_whole_lines_are_excluded() {
    let mut rng = Rng::with_seed(3);
    let options = Options::default();
    for n in [14, 31, 32, 33, 63, 64, 64, 64] {
        // The first and last lines stay free, so that the crop spans the board.
        let seeded = Options { seed: rng.u64(1..), ..Options::default() };
        let planted = Mrv.find(&Puzzle::open(n), &seeded).unwrap().unwrap();
        let mut queens = Vec::from_iter(squares(&planted));
        rng.shuffle(&mut queens);
        queens.sort_by_key(|queen| !(queen.row % (n - 1) == 0 || queen.column % (n - 1) == 0));
        let excluded = queens[n - 1].row + queens[n - 1].column + 1;
        let is_used = queens.iter().any(|queen| queen.row + queen.column == excluded);
        let blocked = (0..n).filter(|&row| !is_used && (row..row + n).contains(&excluded));
        let blocked = blocked.map(|row| Square::new(row, excluded - row));
        let puzzle = Puzzle::new(n, queens.split_off(8 + n / 8), blocked).unwrap();
        let crop = Crop::new(&Subboard::from_free_lines(&puzzle)).unwrap();
        assert!(crop.is_line_defined() && crop.span == n, "{puzzle}");
        let mut expected = Mrv.solutions(&puzzle, &options).unwrap();
        expected.sort();
        for options in list_options() {
            let mut listed = MrvSimd.solutions(&puzzle, &options).unwrap();
            listed.sort();
            assert_eq!(listed, expected, "{puzzle}");
        }
    }
}
