//! Listing the lexicographically least solution of each symmetry class.
//!
//! Filtering a whole listing is not enough. In any order but the lexicographic one, the first
//! canonical solution of a large board may come after astronomically many others. So the search is
//! limited to subpuzzles in which most solutions are canonical.

use queens_core::symmetry::{is_canonical, is_past_every_canonical};
use queens_core::{CONTINUE, Error, Info, Options, Puzzle, STOP, Solve, Square, Strategy, Visitor};

use crate::Entry;
use crate::lexicographic::scale_progress;

/// Lists the canonical solutions of an open board, in lexicographic order if its solver does so.
pub struct DistinctLister(pub Entry);

/// Returns disjoint puzzles, in lexicographic order of their solutions, that together have every
/// canonical solution whose top queen is in `top_column`.
///
/// The first element of each of a solution's eight images is the distance of a border queen from
/// one end of its border. So in a canonical solution no border queen is nearer to a corner than
/// `top_column`. With a queen in the corner that excludes nothing, but the transpose then has the
/// same first element, and its second is the row of the queen in column 1. So that row is at least
/// the column of the queen in row 1.
fn list_subpuzzles(size: usize, top_column: usize) -> Vec<Puzzle> {
    let top_queen = Square::new(0, top_column);
    let last = size - 1;
    let puzzles = if top_column == 0 {
        Vec::from_iter((2..size).map(|column| {
            let blocked = (0..column).map(|row| Square::new(row, 1));
            Puzzle::new(size, [top_queen, Square::new(1, column)], blocked)
        }))
    } else {
        let lines = (0..top_column).flat_map(|distance| [distance, last - distance]);
        let blocked = lines.flat_map(|line| {
            [Square::new(last, line), Square::new(line, 0), Square::new(line, last)]
        });
        vec![Puzzle::new(size, [top_queen], blocked)]
    };
    puzzles.into_iter().map(|puzzle| puzzle.expect("the placed queens are compatible")).collect()
}

impl DistinctLister {
    /// Returns whether `visit` stopped the listing, or no canonical solution can follow.
    fn list_canonical(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        visit: Visitor<'_>,
    ) -> Result<bool, Error> {
        let lister = self.0.solver.as_solve().expect("it was selected for Task::Solve");
        let is_lexicographic = lister.info().lexicographic;
        let mut flow = CONTINUE;
        lister.solve(puzzle, options, &mut |columns| {
            if is_lexicographic && is_past_every_canonical(columns) {
                flow = STOP;
            } else if is_canonical(columns) {
                flow = visit(columns);
            }
            flow
        })?;
        Ok(flow.is_break())
    }
}

impl Solve for DistinctLister {
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error> {
        self.admit(puzzle)?;
        let size = puzzle.size();
        // Brute force would try all of its candidates again for each subpuzzle.
        if size < 2 || !self.0.solver.info().constraints || self.0.candidate_count.is_some() {
            return self.list_canonical(puzzle, options, visit).map(drop);
        }
        // For odd n, the middle column would need the bottom queen in that column too.
        let top_column_count = size / 2;
        for top_column in 0..top_column_count {
            let options = scale_progress(options, top_column, top_column_count);
            let subpuzzles = list_subpuzzles(size, top_column);
            for (index, subpuzzle) in subpuzzles.iter().enumerate() {
                let options = scale_progress(&options, index, subpuzzles.len());
                if self.list_canonical(subpuzzle, &options, visit)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

impl Strategy for DistinctLister {
    fn info(&self) -> Info {
        Info { constraints: false, ..self.0.solver.info() }
    }
}
