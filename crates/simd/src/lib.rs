//! The bitmask search of `queens-bits`, on vector lanes and threads.
//!
//! ```text
//! top rows      one thread at a time enumerates them in order, and distributes batches of prefixes
//! last 11 rows  breadth first: a vector of placements takes one step, and the active lanes
//!               are compressed into the next row's list
//! output        each batch's solutions are sorted, and the batches are visited in order
//! ```
//!
//! So the output is lexicographic, as that of `bits` is, at any thread count. Only a few batches
//! per thread are ever ahead of the visitor, which bounds memory behind a slow reader.
//!
//! It visits the nodes of `bits`, up to 16 per instruction. Its queues have a fixed size, a few
//! megabytes per thread.
//!
//! ```
//! use queens_core::{Count, Options, Puzzle};
//!
//! assert_eq!(queens_simd::Vectors.count(&Puzzle::open(12), &Options::default()), Ok(14_200));
//! ```

mod frontier;
mod key;
mod pipeline;
mod prefixes;
mod tail;

use queens_core::{
    Bounds, CONTINUE, Count, Error, Find, Info, Options, Puzzle, Solution, Solve, Strategy, Visitor,
};
use tail::Tail;

/// The bitmask search on vector lanes and threads.
pub struct Vectors;

/// A lane holds a row.
const MAX_SIZE: usize = u32::BITS as usize;

impl Count for Vectors {
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error> {
        self.info().admit(puzzle)?;
        let tail = Tail::new(puzzle, options);
        let mut count = 0;
        pipeline::process_batches(&tail, options, Tail::count_solutions, |_, batch_count| {
            count += u128::from(batch_count);
            CONTINUE
        })?;
        Ok(count)
    }
}

impl Solve for Vectors {
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error> {
        self.info().admit(puzzle)?;
        let tail = Tail::new(puzzle, options);
        pipeline::process_batches(&tail, options, Tail::list_keys, |batch, keys| {
            tail.visit_solutions(batch, &keys, visit)
        })
    }
}

impl Find for Vectors {
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        self.first(puzzle, options)
    }
}

impl Strategy for Vectors {
    fn info(&self) -> Info {
        Info {
            name: "simd",
            idea: "the bitmask search on vector lanes and threads",
            cost: "the nodes of bits, up to 16 at a time",
            max_size: MAX_SIZE,
            quick_size: 14,
            constraints: true,
            lexicographic: true,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::BACKTRACKING)
    }
}
