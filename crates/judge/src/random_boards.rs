//! Random puzzles, and simpler versions of one.

use fastrand::Rng;
use queens_core::{Puzzle, Square};

/// A number of random puzzles.
#[derive(Clone, Copy, Debug)]
pub struct RandomBoards {
    /// How many.
    pub count: usize,
    /// The seed of the sequence.
    pub seed: u64,
}

/// What a puzzle is regenerated from, so that 100,000 of them need not be stored.
#[derive(Clone, Debug)]
pub struct BoardSeed {
    pub size: usize,
    rng_state: u64,
}

impl RandomBoards {
    /// Returns the seed of each puzzle, whose size is one of `sizes`.
    pub(crate) fn list_seeds(self, sizes: &[usize]) -> impl Iterator<Item = BoardSeed> {
        let mut rng = Rng::with_seed(self.seed);
        (0..self.count).map(move |_| {
            // Large boards, and few blocks, leave solutions to get wrong.
            let mut draw_size = || sizes[rng.u64(0..=sizes.len() as u64 - 1) as usize];
            let seed = BoardSeed { size: draw_size().max(draw_size()), rng_state: rng.get_seed() };
            draw_blocked_squares(seed.size, &mut rng);
            seed
        })
    }
}

impl BoardSeed {
    pub fn generate_puzzle(&self) -> Puzzle {
        let blocked = draw_blocked_squares(self.size, &mut Rng::with_seed(self.rng_state));
        Puzzle::new(self.size, [], blocked).expect("the squares are on the board")
    }
}

fn draw_blocked_squares(size: usize, rng: &mut Rng) -> Vec<Square> {
    let mut draw_below = |bound: usize| rng.u64(..bound.max(1) as u64) as usize;
    let square_count = if size == 0 { 0 } else { 1 + draw_below(size * size / 5) };
    (0..square_count).map(|_| Square::new(draw_below(size), draw_below(size))).collect()
}

/// Returns the puzzles that are one step simpler: first with a row and a column fewer, down to
/// `min_size`, then with fewer blocked squares.
pub fn list_simpler_puzzles(puzzle: &Puzzle, min_size: usize) -> impl Iterator<Item = Puzzle> {
    let size = puzzle.size();
    let blocked = puzzle.blocked();
    let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(move |_| size > min_size);
    let cropped = corners.map(move |(top, left)| {
        let moved = blocked.iter().filter_map(|it| {
            Some(Square::new(it.row.checked_sub(top)?, it.column.checked_sub(left)?))
        });
        Puzzle::new(size - 1, [], moved.filter(|it| it.row.max(it.column) < size - 1))
    });
    let lengths = std::iter::successors(Some(blocked.len()), |length| Some(length / 2))
        .take_while(|&length| length > 0);
    let ranges = lengths.flat_map(move |length| {
        (0..blocked.len())
            .step_by(length)
            .map(move |start| start..blocked.len().min(start + length))
    });
    let with_fewer_blocks = ranges.map(move |range| {
        Puzzle::new(size, [], [&blocked[..range.start], &blocked[range.end..]].concat())
    });
    cropped.chain(with_fewer_blocks).map(|puzzle| puzzle.expect("the squares are on the board"))
}
