//! Random puzzles, shrunk when one fails.

use proptest::collection::vec;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use queens_core::{Puzzle, Square};

use crate::VerifyResult;

const MAX_SIZE: usize = 10;
const CASE_COUNT: u32 = 128;

/// Why a random puzzle failed, after shrinking.
pub struct Counterexample {
    pub puzzle: Box<Puzzle>,
    pub message: String,
}

#[derive(Clone, Debug)]
struct Sample {
    size: usize,
    placed: Vec<Square>,
    blocked: Vec<Square>,
}

impl Sample {
    /// Every sample is a puzzle: squares wrap onto the board, and a conflicting queen is dropped.
    /// So size and squares shrink independently.
    fn to_puzzle(&self) -> Puzzle {
        let n = self.size;
        let wrap_square = |square: &Square| Square::new(square.row % n, square.column % n);
        let empty = Puzzle::new(n, [], self.blocked.iter().map(wrap_square))
            .expect("the squares are on the board");
        self.placed.iter().map(wrap_square).fold(empty, |puzzle, queen| {
            let placed = puzzle.placed().iter().copied().chain([queen]);
            Puzzle::new(n, placed, puzzle.blocked().to_vec()).unwrap_or(puzzle)
        })
    }
}

pub fn verify_random_puzzles(
    max_size: usize,
    seed: u64,
    verify: impl Fn(&Puzzle) -> VerifyResult,
) -> Result<(), Counterexample> {
    // The largest quick size is too slow to try so often.
    let max_size = max_size.saturating_sub(1).clamp(1, MAX_SIZE);
    let square = (0..max_size, 0..max_size).prop_map(|(row, column)| Square::new(row, column));
    let squares = |max_count| vec(square.clone(), 0..=max_count);
    let samples = (1..=max_size, squares(2), squares(2 * max_size))
        .prop_map(|(size, placed, blocked)| Sample { size, placed, blocked });
    let config = Config {
        cases: CASE_COUNT,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let test = |sample: Sample| verify(&sample.to_puzzle()).map_err(TestCaseError::fail);
    match TestRunner::new(config).run(&samples, test) {
        Ok(()) => Ok(()),
        Err(TestError::Fail(reason, sample)) => Err(Counterexample {
            puzzle: sample.to_puzzle().into(),
            message: reason.message().into(),
        }),
        Err(TestError::Abort(reason)) => unreachable!("no sample is rejected: {reason}"),
    }
}
