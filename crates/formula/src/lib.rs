//! One solution by an explicit construction, with no search.
//!
//! Go down the board a knight's move at a time: first along the even columns (counting from 1),
//! then along the odd ones.
//!
//! ```text
//! . Q . . . .     2
//! . . . Q . .     4
//! . . . . . Q     6
//! Q . . . . .     1
//! . . Q . . .     3
//! . . . . Q .     5
//! ```
//!
//! Along one such staircase r + c grows by 3 and r − c falls by 1, so it never attacks itself. The
//! two staircases meet on a diagonal only when n mod 6 is 2 or 3, and there moving a few queens to
//! the ends removes the conflict. The construction is folklore, in the line of Pauls (1874).
//!
//! Its time and space are proportional to the size of the answer.
//!
//! ```
//! use queens_core::{Find, Options, Puzzle};
//!
//! let board = queens_formula::Formula.find(&Puzzle::open(6), &Options::default());
//! assert_eq!(board, Ok(Some(vec![1, 3, 5, 0, 2, 4])));
//! ```

mod construction;

use queens_core::{Bound, Bounds, Error, Find, Info, Options, Puzzle, Solution, Source, Strategy};

/// The explicit construction.
pub struct Formula;

impl Find for Formula {
    fn find(&self, puzzle: &Puzzle, _: &Options) -> Result<Option<Solution>, Error> {
        self.info().admit(puzzle)?;
        if puzzle.has_unsolvable_size() {
            return Ok(None);
        }
        construction::construct_solution(puzzle.size()).map(Some)
    }
}

impl Strategy for Formula {
    fn info(&self) -> Info {
        Info {
            name: "formula",
            idea: "two staircases of knight's moves, with no search",
            cost: "one write per queen",
            max_size: 1_000_000_000,
            quick_size: 1_000_000,
            constraints: false,
            lexicographic: false,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds { time: Bound::LINEAR, space: Bound::LINEAR })
    }

    fn source(&self) -> Option<Source> {
        Some(Source::new(include_str!("construction.rs")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solution_is_valid_up_to_2000_and_for_large_sizes_of_each_remainder() {
        for n in (4..=2000).chain(10_000_000..10_000_006) {
            let puzzle = Puzzle::open(n);
            let board = Formula.find(&puzzle, &Options::default()).unwrap().unwrap();
            assert_eq!(queens_core::check(&puzzle, &board), Ok(()), "n = {n}");
        }
    }
}
