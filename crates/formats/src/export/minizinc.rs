//! A puzzle as a MiniZinc model.

use std::io::{self, Write};

use queens_core::Puzzle;

/// The search may branch on a row or on a column, whichever has the fewest squares left.
const MODEL: &str = r#"
% This declares Gecode's own constraint, which some installations would decompose into pairs.
% For another solver, replace the declaration with
%   include "alldifferent.mzn";
%   predicate all_different_offset(array[int] of int: d, array[int] of var int: x) =
%     alldifferent([x[i] + d[i] | i in index_set(x)]);
predicate all_different_offset(array[int] of int: d, array[int] of var int: x);
include "inverse.mzn";

array[1..n] of var 1..n: column_of;
array[1..n] of var 1..n: row_of;

constraint forall(r in 1..n)(column_of[r] in (1..n) diff excluded[r]);
% Without domain propagation, row_of would not see which squares are excluded.
constraint n > 0 -> inverse(column_of, row_of) :: domain;
constraint n > 0 -> all_different_offset([r | r in 1..n], column_of);
constraint n > 0 -> all_different_offset([-r | r in 1..n], column_of);

solve :: int_search(column_of ++ row_of, first_fail, indomain_min) satisfy;
output [show(column_of), "\n"];
"#;

pub(super) fn write_model(puzzle: &Puzzle, output: &mut dyn Write) -> io::Result<()> {
    let size = puzzle.size();
    writeln!(output, "% {size} queens. Rows and columns count from 1, with row 1 on top.")?;
    writeln!(output, "int: n = {size};")?;
    writeln!(output, "array[1..n] of set of int: excluded = [")?;
    let mut excluded_columns = vec![Vec::new(); size];
    for square in puzzle.blocked() {
        excluded_columns[square.row].push((square.column + 1).to_string());
    }
    let mut placed = puzzle.placed().iter().peekable();
    for (row, columns) in excluded_columns.iter().enumerate() {
        let separator = if row + 1 < size { "," } else { "" };
        match placed.next_if(|square| square.row == row) {
            Some(queen) => writeln!(output, "  (1..n) diff {{{}}}{separator}", queen.column + 1)?,
            None => writeln!(output, "  {{{}}}{separator}", columns.join(","))?,
        }
    }
    writeln!(output, "];")?;
    output.write_all(MODEL.as_bytes())
}

#[cfg(test)]
mod tests {
    use queens_core::Square;

    use super::*;

    #[test]
    fn constraints_are_written_one_based() {
        let blocked = [Square::new(2, 0), Square::new(2, 2)];
        let mut bytes = Vec::new();
        write_model(&Puzzle::new(3, [Square::new(0, 1)], blocked).unwrap(), &mut bytes).unwrap();
        let model = String::from_utf8(bytes).unwrap();
        assert!(model.contains("[\n  (1..n) diff {2},\n  {},\n  {1,3}\n];"), "{model}");
    }
}
