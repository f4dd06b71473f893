//! The same boards as `bits`, in the same order, at every level and thread count.

use queens_bits::Bits;
use queens_core::{CONTINUE, Error, Options, Puzzle, STOP, Solution, Solve, Square};
use queens_simd::Vectors;

fn list_first_solutions(
    limit: usize,
    solver: &dyn Solve,
    puzzle: &Puzzle,
    options: &Options,
) -> Vec<Solution> {
    let mut boards = Vec::new();
    let mut collect_board = |columns: &[u32]| {
        boards.push(columns.to_vec());
        if boards.len() < limit { CONTINUE } else { STOP }
    };
    solver.solve(puzzle, options, &mut collect_board).unwrap();
    boards
}

#[test]
fn listing_matches_bits() {
    // On the widest board, queens placed in advance keep the search short.
    let staircase = (0..16).map(|row| Square::new(row, 2 * row + 1));
    let wide = Puzzle::new(32, staircase, [Square::new(31, 0)]).unwrap();
    // Up to n = 16 a queue entry has packed fields.
    let limited = [Puzzle::open(16), Puzzle::open(17), Puzzle::open(21), wide];
    for (puzzle, limit) in
        limited.map(|puzzle| (puzzle, 500)).into_iter().chain([(Puzzle::open(13), usize::MAX)])
    {
        let expected = list_first_solutions(limit, &Bits, &puzzle, &Options::default());
        assert!(!expected.is_empty());
        for (level, threads) in
            queens_simd_util::list_levels().flat_map(|level| [(level, 1), (level, 2), (level, 7)])
        {
            let options = Options { simd: Some(level), ..Options::default() }.with_threads(threads);
            assert!(
                list_first_solutions(limit, &Vectors, &puzzle, &options) == expected,
                "n = {}, {level}",
                puzzle.size()
            );
        }
    }
}

#[test]
fn cancelling_ends_a_listing_with_an_error() {
    let options = Options::default().with_threads(2);
    let mut boards = 0;
    let result = Vectors.solve(&Puzzle::open(20), &options, &mut |_| {
        boards += 1;
        if boards == 100_000 {
            options.cancel.cancel();
        }
        CONTINUE
    });
    assert_eq!(result, Err(Error::Cancelled));
}
