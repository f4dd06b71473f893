//! Lexicographic order from solvers that list in some other.

use std::sync::Arc;

use queens_core::{
    CONTINUE, Error, Flow, Info, Options, Puzzle, STOP, Solve, Solver, Square, Strategy, Visitor,
};

use crate::costs::estimate_solution_count;
use crate::defaults::ExactSolvers;

/// The limit on the solutions that are buffered for sorting starts here, so that the listing starts
/// soon. It then grows to the number visited, so that little of the search is repeated.
const MIN_BUFFER_LIMIT: usize = 256;
/// The limit on the columns of all buffered solutions, which take 16 MiB.
const MAX_BUFFERED_COLUMN_COUNT: usize = 1 << 22;
/// Filling a smaller buffer takes about as long as an estimate of whether it would overflow.
const MIN_ESTIMATED_BUFFER_LIMIT: usize = 4096;

/// Sorts the solutions if they are few. If not, it tries each square of the top free row in turn,
/// which leaves subpuzzles whose listings are consecutive.
pub struct LexicographicLister {
    /// The solver for the whole puzzle.
    pub solver: Solver,
    /// A subpuzzle is narrower, so a faster solver may accept it.
    pub exact_solvers: ExactSolvers,
}

struct Listing<'a> {
    exact_solvers: &'a ExactSolvers,
    visit: Visitor<'a>,
    visited_count: usize,
}

/// Returns `options` for part `index` of the work, out of `part_count` equal ones.
pub fn scale_progress(options: &Options, index: usize, part_count: usize) -> Options {
    let progress = options.progress.clone().map(|report| {
        Arc::new(move |fraction| report((index as f64 + fraction) / part_count as f64)) as _
    });
    Options { progress, ..options.clone() }
}

/// The columns of one solution's free rows. The derived order is the lexicographic one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    /// The first of `columns`, packed, which decide most comparisons without a memory access.
    prefix: u64,
    columns: &'a [u32],
}

/// Returns the solutions in `buffer`, of `row_count` columns below `size` each, in ascending order.
fn sort_solutions(buffer: &[u32], row_count: usize, size: usize) -> Vec<SortKey<'_>> {
    let column_bit_count = size.ilog2() + 1;
    let mut keys = Vec::from_iter(buffer.chunks_exact(row_count).map(|columns| {
        let first_columns = columns.iter().take((u64::BITS / column_bit_count) as usize);
        let prefix =
            first_columns.fold(0, |prefix, &column| prefix << column_bit_count | u64::from(column));
        SortKey { prefix, columns }
    }));
    keys.sort_unstable();
    keys
}

impl Listing<'_> {
    fn list_in_order(&mut self, puzzle: &Puzzle, options: &Options) -> Result<Flow, Error> {
        let solver = self.exact_solvers.select(puzzle).expect("the whole puzzle was admitted");
        let (Some(lister), Some(finder)) = (solver.as_solve(), solver.as_find()) else {
            unreachable!("an exact solver supports every task");
        };
        // `find` uses restarts, so it detects a branch without solutions more reliably than `solve`.
        let Some(mut solution) = finder.find(puzzle, options)? else {
            options.report_progress(1.0);
            return Ok(CONTINUE);
        };
        let free_rows = Vec::from_iter(puzzle.free_rows());
        if free_rows.is_empty() {
            return Ok((self.visit)(&solution));
        }
        let buffer_limit =
            self.visited_count.clamp(MIN_BUFFER_LIMIT, MAX_BUFFERED_COLUMN_COUNT / free_rows.len());
        if buffer_limit >= MIN_ESTIMATED_BUFFER_LIMIT
            && estimate_solution_count(puzzle).is_some_and(|count| count >= buffer_limit as f64)
        {
            return self.list_subpuzzles(puzzle, free_rows[0], options);
        }
        let max_length = buffer_limit * free_rows.len();
        let mut buffer = Vec::new();
        lister.solve(puzzle, options, &mut |columns| {
            buffer.extend(free_rows.iter().map(|&row| columns[row]));
            if buffer.len() < max_length { CONTINUE } else { STOP }
        })?;
        if buffer.len() >= max_length {
            drop(buffer);
            return self.list_subpuzzles(puzzle, free_rows[0], options);
        }
        options.report_progress(1.0);
        let keys = sort_solutions(&buffer, free_rows.len(), puzzle.size());
        self.visited_count += keys.len();
        Ok(keys.iter().try_for_each(|key| {
            free_rows.iter().zip(key.columns).for_each(|(&row, &column)| solution[row] = column);
            (self.visit)(&solution)
        }))
    }

    fn list_subpuzzles(
        &mut self,
        puzzle: &Puzzle,
        row: usize,
        options: &Options,
    ) -> Result<Flow, Error> {
        let squares = puzzle.free_columns().map(|column| Square::new(row, column));
        let queens = Vec::from_iter(squares.filter(|&square| puzzle.allows(square)));
        for (index, &queen) in queens.iter().enumerate() {
            let placed = puzzle.placed().iter().copied().chain([queen]);
            let subpuzzle = Puzzle::new(puzzle.size(), placed, puzzle.blocked().to_vec())
                .expect("the square is allowed");
            if self
                .list_in_order(&subpuzzle, &scale_progress(options, index, queens.len()))?
                .is_break()
            {
                return Ok(STOP);
            }
        }
        Ok(CONTINUE)
    }
}

impl Solve for LexicographicLister {
    fn solve(&self, puzzle: &Puzzle, options: &Options, visit: Visitor<'_>) -> Result<(), Error> {
        self.admit(puzzle)?;
        let mut listing = Listing { exact_solvers: &self.exact_solvers, visit, visited_count: 0 };
        listing.list_in_order(puzzle, options).map(drop)
    }
}

impl Strategy for LexicographicLister {
    fn info(&self) -> Info {
        Info { lexicographic: true, ..self.solver.info() }
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        self.solver.admit(puzzle)
    }
}
