//! Completing a batch of prefixes through the last rows.

use fearless_simd::{Level, dispatch};
use queens_core::{CONTINUE, Flow, Options, Puzzle, SimdLevel, Visitor};

use crate::MAX_SIZE;
use crate::frontier::{Frontiers, SolutionSink};
use crate::key::{COLUMN_BITS, MAX_ROWS};
use crate::prefixes::{Prefix, Prefixes};

/// Below this size, setting up the vector search takes longer than the scalar one.
const MIN_VECTOR_SIZE: usize = 10;

pub struct Tail {
    allowed: Vec<u32>,
    /// The number of rows in a prefix.
    prefix_row_count: usize,
    level: Option<Level>,
}

impl Tail {
    pub fn new(puzzle: &Puzzle, options: &Options) -> Self {
        let n = puzzle.size();
        let allowed = puzzle.allowed_masks().into_iter().map(|row| row as u32).collect();
        // With no fast lane compress, the scalar search is three times as fast.
        let queens_simd_util::Dispatch { level, token } = queens_simd_util::select_level(options);
        let level = token.filter(|_| n >= MIN_VECTOR_SIZE && level != SimdLevel::Sse2);
        // Prefixes of at least a quarter of the board let a search for one solution end early.
        Self { allowed, prefix_row_count: n.saturating_sub(MAX_ROWS).max(n / 4), level }
    }

    pub fn iterate_prefixes(&self) -> Prefixes<'_> {
        Prefixes::new(&self.allowed[..self.prefix_row_count], Default::default())
    }

    /// Counts the solutions that start with a prefix in `batch`.
    pub fn count_solutions(&self, batch: &[Prefix], frontiers: &mut Frontiers) -> u64 {
        let mut count = 0;
        self.search(batch, frontiers, SolutionSink::Count(&mut count));
        count
    }

    /// Returns the sorted keys of the solutions that start with a prefix in `batch`.
    pub fn list_keys(&self, batch: &[Prefix], frontiers: &mut Frontiers) -> Vec<u64> {
        let mut keys = Vec::new();
        self.search(batch, frontiers, SolutionSink::Keys(&mut keys));
        keys.sort_unstable();
        keys
    }

    fn search(&self, batch: &[Prefix], frontiers: &mut Frontiers, mut sink: SolutionSink) {
        let rows = &self.allowed[self.prefix_row_count..];
        if let Some(level) = self.level {
            let size = self.allowed.len();
            return dispatch!(level, simd => frontiers.search(simd, size, rows, batch, &mut sink));
        }
        for (index, prefix) in (0..).zip(batch) {
            let mut suffixes = Prefixes::new(rows, prefix.attacks);
            let mut step_budget = u64::MAX;
            while let Some(Prefix { queens, .. }) = suffixes.find_next(&mut step_budget) {
                let append = |key, &column| key << COLUMN_BITS | u64::from(column);
                match &mut sink {
                    SolutionSink::Count(count) => **count += 1,
                    SolutionSink::Keys(keys) => {
                        keys.push(queens[..rows.len()].iter().fold(index, append))
                    }
                }
            }
        }
    }

    /// Calls `visit` with the solution of each key.
    pub fn visit_solutions(&self, batch: &[Prefix], keys: &[u64], visit: Visitor) -> Flow {
        let n = self.allowed.len();
        let suffix_bits = COLUMN_BITS * (n - self.prefix_row_count);
        let mut columns = [0; MAX_SIZE + MAX_ROWS];
        for keys in keys.chunk_by(|a, b| a >> suffix_bits == b >> suffix_bits) {
            columns[..MAX_SIZE]
                .copy_from_slice(&batch[(keys[0] >> suffix_bits) as usize].queens.map(u32::from));
            for key in keys {
                // A fixed number of rows unrolls; any past the board are not passed to `visit`.
                let key = key << (COLUMN_BITS * MAX_ROWS - suffix_bits);
                for (row, column) in
                    columns[self.prefix_row_count..][..MAX_ROWS].iter_mut().enumerate()
                {
                    *column =
                        (key >> (COLUMN_BITS * (MAX_ROWS - 1 - row))) as u32 % MAX_SIZE as u32;
                }
                visit(&columns[..n])?;
            }
        }
        CONTINUE
    }
}
