//! Refutations against a search, and crops and estimates against known values.

use fastrand::Rng;
use queens_bits::Bits;
use queens_core::{Count, Options, Puzzle, Square};
use queens_presolve::{Branching, Crop, Refuter, Subboard, estimate_tree, measure_span};

fn create_puzzle(n: usize, mut is_blocked: impl FnMut(usize, usize) -> bool) -> Puzzle {
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    Puzzle::new(n, [], squares.filter(|square| is_blocked(square.row, square.column))).unwrap()
}

fn is_refuted(puzzle: &Puzzle) -> bool {
    Refuter::new(&Subboard::from_free_lines(puzzle)).try_refute(20_000_000)
}

#[test]
fn counting_arguments_are_found_at_size_100() {
    assert!(is_refuted(&create_puzzle(100, |row, column| row < 51 && column >= 50)));
    assert!(is_refuted(&create_puzzle(100, |row, column| row % 2 == 0 && column < 51)));
    assert!(is_refuted(&create_puzzle(100, |row, column| (row + column) % 2 == 0)));
    assert!(is_refuted(&create_puzzle(100, |row, column| (row + column) % 2 == 1)));
    assert!(is_refuted(&create_puzzle(100, |row, column| column > row + 25)));
    assert!(is_refuted(&create_puzzle(100, |row, _| row == 70)));
    assert!(is_refuted(&create_puzzle(100, |_, column| column == 70)));
}

#[test]
fn only_unsolvable_puzzles_are_refuted() {
    let mut rng = Rng::with_seed(1);
    let mut refuted_count = 0;
    let mut solvable_count = 0;
    for _ in 0..1000 {
        let n = rng.usize(1..=10);
        let density = 0.7 * rng.f64();
        let base = create_puzzle(n, |_, _| rng.f64() < density);
        let queen = rng.bool().then(|| Square::new(rng.usize(..n), rng.usize(..n)));
        let puzzle = Puzzle::new(n, queen, base.blocked().to_vec()).unwrap_or(base);
        let is_solvable = Bits.count(&puzzle, &Options::default()).unwrap() > 0;
        let is_refuted = is_refuted(&puzzle);
        assert!(!(is_solvable && is_refuted), "{puzzle}");
        refuted_count += usize::from(is_refuted);
        solvable_count += usize::from(is_solvable);
    }
    assert!(refuted_count > 200 && solvable_count > 200, "{refuted_count}, {solvable_count}");
}

#[test]
fn crop_is_the_box_around_the_free_lines() {
    let puzzle = Puzzle::new(5, [Square::new(0, 0), Square::new(2, 4)], []).unwrap();
    let crop = Crop::new(&Subboard::from_free_lines(&puzzle)).unwrap();
    assert_eq!((crop.origin, crop.span, measure_span(&puzzle)), (Square::new(1, 1), 4, 4));
    assert_eq!((crop.rows, crop.columns), (0b1101, 0b111));
    assert_eq!(crop.allowed_by_row[..4], [0b010, 0, 0b011, 0b101]);
    assert!(Crop::new(&Subboard::from_free_lines(&Puzzle::open(65))).is_none());
}

#[test]
fn estimate_is_exact_for_a_small_tree_and_close_for_a_large_one() {
    let estimate = |n, branching| {
        let crop = Crop::new(&Subboard::from_free_lines(&Puzzle::open(n))).unwrap();
        estimate_tree(&crop, branching, 1024)
    };
    // The textbook tree of n = 8 has 2,057 nodes with its root, and that of n = 12 has 856,189.
    assert_eq!(estimate(8, Branching::RowByRow).sum_nodes().round(), 2056.0);
    assert_eq!(estimate(8, Branching::FewestSquares).node_counts[7].round(), 92.0);
    let ratio = estimate(12, Branching::RowByRow).sum_nodes() / 856_188.0;
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}
