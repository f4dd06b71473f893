//! Brute force: build a whole candidate, and only then check it.
//!
//! ```text
//! Q . . .      The first two queens already conflict, yet the other two are
//! . Q . .      placed before any test, and then placed again in the other
//! . . Q .      order. Backtracking avoids that waste by testing after every
//! . . . Q      queen.
//! ```
//!
//! | Strategy | Candidates | At n = 8 | Test of one candidate |
//! |---|---|---|---|
//! | [`Anywhere`] | any n of the n² squares | 4,426,165,368 | up to n(n − 1)/2 pairs |
//! | [`Brute`] | permutations | 40,320 | up to n(n − 1)/2 pairs |
//! | [`BruteSets`] | permutations | 40,320 | always 2n set insertions |
//!
//! ```
//! use queens_brute::{Anywhere, Brute, BruteSets};
//! use queens_core::{Count, Options, Puzzle};
//!
//! let puzzle = Puzzle::open(4);
//! let options = Options::default();
//! assert_eq!(Anywhere.count(&puzzle, &options), Ok(2));
//! assert_eq!(Brute.count(&puzzle, &options), Ok(2));
//! assert_eq!(BruteSets.count(&puzzle, &options), Ok(2));
//! ```

mod anywhere;
mod pairwise;
mod permutations;
mod two_sets;

use queens_core::{Bound, Bounds, Flow, Info, Observer, Puzzle, Search, Source, Steps, Strategy};

/// Tries any n of the n² squares, then checks every pair.
pub struct Anywhere;

/// Tries every permutation, then checks its diagonals pair by pair.
pub struct Brute;

/// Tries every permutation, then checks its diagonals with two sets.
pub struct BruteSets;

impl Search for Anywhere {
    const STEPS: Steps = Steps::Candidates;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        anywhere::try_combinations(puzzle, observer)
    }
}

impl Strategy for Anywhere {
    fn info(&self) -> Info {
        Info {
            name: "anywhere",
            idea: "any n of the n² squares, then check every pair",
            cost: "C(n², n) candidates",
            max_size: 9,
            quick_size: 6,
            constraints: true,
            lexicographic: true,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::COMBINATIONS.times_power(2), space: Bound::QUADRATIC })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(include_str!("anywhere.rs")))
    }
}

impl Search for Brute {
    const STEPS: Steps = Steps::Candidates;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        permutations::try_permutations(puzzle, pairwise::has_distinct_diagonals, observer)
    }
}

impl Strategy for Brute {
    fn info(&self) -> Info {
        Info {
            name: "brute",
            idea: "every permutation, then a pairwise diagonal check",
            cost: "n! candidates",
            max_size: 16,
            quick_size: 9,
            constraints: true,
            lexicographic: true,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::FACTORIAL.times_power(2), space: Bound::LINEAR })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(concat!(include_str!("permutations.rs"), include_str!("pairwise.rs"))))
    }
}

impl Search for BruteSets {
    const STEPS: Steps = Steps::Candidates;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        permutations::try_permutations(puzzle, two_sets::has_distinct_diagonals, observer)
    }
}

impl Strategy for BruteSets {
    fn info(&self) -> Info {
        Info {
            name: "brute-sets",
            idea: "every permutation; its r+c and r−c values must each be distinct",
            quick_size: 8,
            ..Brute.info()
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::FACTORIAL.times_power(1), space: Bound::LINEAR })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(concat!(include_str!("permutations.rs"), include_str!("two_sets.rs"))))
    }
}
