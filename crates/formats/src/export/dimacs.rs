//! A puzzle as a CNF formula in the DIMACS format.
//!
//! Variable `r·n + c + 1` is true if a queen stands in row `r` and column `c`. The clauses are:
//!
//! 1. A unit clause excludes each square that the puzzle does not allow.
//! 2. Each row and each column has at least one queen. A placed queen is the only allowed square
//!    of its row, so this includes it.
//! 3. Each row, column and diagonal has at most one queen. A short line has a clause for each pair
//!    of allowed squares. A long line has a sequential counter, so the formula has O(n²) clauses.
//!
//! The squares determine every auxiliary variable, so models and solutions correspond one to one.

use std::io::{self, Write};

use queens_core::{Puzzle, Square};

use crate::decimal::{NUMBER_BUFFER_BYTES, write_number};

const BLOCK_BYTES: usize = 1 << 16;
/// The maximum number of allowed squares in a line that is encoded pairwise.
const MAX_PAIRWISE_LENGTH: usize = 16;

/// Returns the square of `variable` on a board of `size`, or `None` if it is not a square's.
pub fn decode_variable(variable: u64, size: usize) -> Option<Square> {
    let index = usize::try_from(variable.checked_sub(1)?).ok()?;
    (index < size * size).then(|| Square::new(index / size, index % size))
}

pub(super) fn write_formula(puzzle: &Puzzle, output: &mut dyn Write) -> io::Result<()> {
    let size = puzzle.size();
    let mut clause_count = 0u64;
    let variable_count = visit_clauses(puzzle, |_| {
        clause_count += 1;
        Ok(())
    })?;
    writeln!(output, "c {size} queens: variable {size}r + c + 1 is row r and column c, from 0")?;
    writeln!(output, "p cnf {variable_count} {clause_count}")?;
    // A block, and then room for the longest clause, which has a literal for each square of a line.
    let mut buffer = vec![0; BLOCK_BYTES + (size + 4) * NUMBER_BUFFER_BYTES];
    let mut length = 0;
    visit_clauses(puzzle, |clause| {
        for &literal in clause {
            buffer[length] = b'-';
            length += usize::from(literal < 0);
            length += write_number(literal.unsigned_abs(), &mut buffer[length..]);
            buffer[length] = b' ';
            length += 1;
        }
        buffer[length..length + 2].copy_from_slice(b"0\n");
        length += 2;
        if length >= BLOCK_BYTES {
            output.write_all(&buffer[..std::mem::take(&mut length)])?;
        }
        Ok(())
    })?;
    output.write_all(&buffer[..length])
}

/// Calls `visit` with each clause, and returns the number of variables.
fn visit_clauses(
    puzzle: &Puzzle,
    mut visit: impl FnMut(&[i32]) -> io::Result<()>,
) -> io::Result<i32> {
    let size = puzzle.size();
    // The allowed squares of n rows, n columns, 2n anti-diagonals and 2n diagonals.
    let mut lines = vec![Vec::new(); 6 * size];
    let mut variable = 0;
    for row in 0..size {
        for column in 0..size {
            variable += 1;
            if puzzle.allows(Square::new(row, column)) {
                for line in [row, size + column, 2 * size + row + column, 5 * size + row - column] {
                    lines[line].push(variable);
                }
            } else {
                visit(&[-variable])?;
            }
        }
    }
    lines[..2 * size].iter().try_for_each(|line| visit(line))?;
    for line in &lines {
        if line.len() <= MAX_PAIRWISE_LENGTH {
            for (index, &first) in line.iter().enumerate() {
                line[index + 1..].iter().try_for_each(|&second| visit(&[-first, -second]))?;
            }
            continue;
        }
        // `prefix` is true exactly if an earlier square of the line has a queen.
        let mut prefix = line[0];
        for &square in &line[1..] {
            variable += 1;
            visit(&[-prefix, -square])?;
            visit(&[-prefix, variable])?;
            visit(&[-square, variable])?;
            visit(&[-variable, prefix, square])?;
            prefix = variable;
        }
    }
    Ok(variable)
}

#[cfg(test)]
mod tests {
    use queens_core::published;

    use super::*;

    /// Parses the written formula, and counts its models by unit propagation and branching.
    fn count_models(puzzle: &Puzzle) -> u128 {
        let mut bytes = Vec::new();
        write_formula(puzzle, &mut bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        let parse = |line: &str| -> Vec<i32> {
            line.split(' ').filter_map(|word| word.parse().ok()).collect()
        };
        let header = parse(text.lines().nth(1).unwrap());
        let mut clauses = Vec::from_iter(text.lines().skip(2).map(parse));
        assert_eq!(header[1] as usize, clauses.len());
        assert!(clauses.iter_mut().all(|clause| clause.pop() == Some(0)));
        count_assignments(clauses, header[0])
    }

    fn count_assignments(clauses: Vec<Vec<i32>>, free_count: i32) -> u128 {
        let assign = |literal: i32| {
            let unsatisfied = clauses.iter().filter(|clause| !clause.contains(&literal));
            let reduce = |clause: &Vec<i32>| {
                Vec::from_iter(clause.iter().copied().filter(|&other| other != -literal))
            };
            count_assignments(unsatisfied.map(reduce).collect(), free_count - 1)
        };
        match clauses.iter().min_by_key(|clause| clause.len()).map(Vec::as_slice) {
            None => 1 << free_count,
            Some([]) => 0,
            Some(&[literal]) => assign(literal),
            Some(&[literal, ..]) => assign(literal) + assign(-literal),
        }
    }

    #[test]
    fn model_count_matches_published_count() {
        for size in 0..=7 {
            assert_eq!(Some(count_models(&Puzzle::open(size))), published::solution_count(size));
        }
    }

    #[test]
    fn constraints_exclude_models() {
        // The solutions of n = 4 are 1 3 0 2 and 2 0 3 1.
        let square = Square::new(0, 1);
        assert_eq!(count_models(&Puzzle::new(4, [square], []).unwrap()), 1);
        assert_eq!(count_models(&Puzzle::new(4, [], [square]).unwrap()), 1);
        assert_eq!(count_models(&Puzzle::new(4, [square], [Square::new(3, 2)]).unwrap()), 0);
        assert_eq!(count_models(&Puzzle::new(1, [], [Square::new(0, 0)]).unwrap()), 0);
    }

    #[test]
    fn sequential_counter_preserves_model_count() {
        // Column 2r mod 19 is a solution. Row 0 is free, and every other row allows only that
        // column, so row 0 has one completion.
        let size = 19;
        let squares = (size..size * size).map(|index| Square::new(index / size, index % size));
        let blocked = squares.filter(|square| square.column != 2 * square.row % size);
        assert_eq!(count_models(&Puzzle::new(size, [], blocked).unwrap()), 1);
    }

    #[test]
    fn only_square_variables_are_decoded() {
        let squares = [0, 1, 7, 16, 17].map(|variable| decode_variable(variable, 4));
        let square = |row, column| Some(Square::new(row, column));
        assert_eq!(squares, [None, square(0, 0), square(1, 2), square(3, 3), None]);
    }
}
