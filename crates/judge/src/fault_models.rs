//! Small models of well-known faults: one backtracking search, with each fault as a variation.

/// A fault whose counts can be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoColumnTest,
    NoDiagonalTest,
    OneDiagonalDirection,
    AbsoluteDiagonalKey,
    WrappedDiagonalKey,
    PreviousRowOnly,
    /// r − c and r + c go into one set; with `is_offset`, r − c + n − 1 and r + c.
    SharedDiagonalSet {
        is_offset: bool,
    },
    /// The bits say which flags stay set: 1 the column, 2 the anti-diagonal, 4 the diagonal.
    FlagNotCleared {
        kinds: u8,
    },
    /// The loop skips the first or the last column, in every row or only in the top one.
    ColumnSkipped {
        is_first: bool,
        is_top_row_only: bool,
    },
    MiddleColumnTwice,
    OnePerSymmetryClass,
    FirstSolutionOnly,
}

impl Fault {
    pub fn list_all() -> impl Iterator<Item = Self> {
        use Fault::*;
        let simple = [
            NoColumnTest,
            NoDiagonalTest,
            OneDiagonalDirection,
            AbsoluteDiagonalKey,
            WrappedDiagonalKey,
            PreviousRowOnly,
            MiddleColumnTwice,
            OnePerSymmetryClass,
            FirstSolutionOnly,
        ];
        let skips = itertools::iproduct!([true, false], [true, false]);
        (simple.into_iter())
            .chain([false, true].map(|is_offset| SharedDiagonalSet { is_offset }))
            .chain((1..8).map(|kinds| FlagNotCleared { kinds }))
            .chain(
                skips
                    .map(|(is_first, is_top_row_only)| ColumnSkipped { is_first, is_top_row_only }),
            )
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::NoColumnTest => "the column test is missing",
            Self::NoDiagonalTest => "the diagonals are not tested",
            Self::OneDiagonalDirection => "only one direction of diagonal is tested",
            Self::AbsoluteDiagonalKey => {
                "abs(row − column) is the diagonal's key, which merges two diagonals"
            }
            Self::WrappedDiagonalKey => {
                "a negative row − column wraps around in an array of n flags"
            }
            Self::PreviousRowOnly => "diagonals are tested against the previous row only",
            Self::SharedDiagonalSet { .. } => "one set serves both diagonal directions",
            Self::FlagNotCleared { .. } => "a flag is not cleared when the queen is lifted",
            Self::ColumnSkipped { .. } => {
                "a loop over the columns starts at 1 or stops one short, so the boards that need an edge column are missing"
            }
            Self::MiddleColumnTwice => "the half-board shortcut counts the middle column twice",
            Self::OnePerSymmetryClass => "only one board of each symmetry class is counted",
            Self::FirstSolutionOnly => {
                "the results of sibling branches are lost, or the search stops at its first solution"
            }
        }
    }

    /// Returns the count that a program with this fault gives for the open board of `size`.
    pub fn compute_count(self, size: usize) -> u64 {
        let mut model =
            Model { fault: self, size, queens: Vec::new(), flags: vec![false; 8 * size] };
        let count = model.backtrack();
        if self == Self::FirstSolutionOnly { count.min(1) } else { count }
    }
}

struct Model {
    fault: Fault,
    size: usize,
    queens: Vec<u32>,
    /// The columns from 0, the anti-diagonals from 2n and the diagonals from 5n.
    flags: Vec<bool>,
}

impl Model {
    /// Returns the indices in `flags` of the column, the anti-diagonal and the diagonal of a square.
    fn list_flags(&self, row: usize, column: usize) -> [Option<usize>; 3] {
        let n = self.size;
        let anti_diagonal = Some(2 * n + row + column);
        let diagonal = Some(6 * n + row - column);
        match self.fault {
            Fault::NoColumnTest => [None, anti_diagonal, diagonal],
            Fault::NoDiagonalTest | Fault::PreviousRowOnly => [Some(column), None, None],
            Fault::OneDiagonalDirection => [Some(column), anti_diagonal, None],
            Fault::AbsoluteDiagonalKey => {
                [Some(column), anti_diagonal, Some(5 * n + row.abs_diff(column))]
            }
            Fault::WrappedDiagonalKey => {
                [Some(column), anti_diagonal, Some(5 * n + (n + row - column) % n)]
            }
            Fault::SharedDiagonalSet { is_offset } => [
                Some(column),
                anti_diagonal,
                Some(2 * n + row + if is_offset { n - 1 } else { 0 } - column),
            ],
            _ => [Some(column), anti_diagonal, diagonal],
        }
    }

    fn backtrack(&mut self) -> u64 {
        let row = self.queens.len();
        if row == self.size {
            return match self.fault {
                Fault::OnePerSymmetryClass => {
                    queens_core::symmetry::is_canonical(&self.queens).into()
                }
                Fault::MiddleColumnTwice if 2 * self.queens[0] as usize >= self.size => 0,
                Fault::MiddleColumnTwice => 2,
                _ => 1,
            };
        }
        let mut count = 0;
        for column in 0..self.size {
            let is_skipped = match self.fault {
                Fault::ColumnSkipped { is_first, is_top_row_only } => {
                    column == if is_first { 0 } else { self.size - 1 }
                        && (row == 0 || !is_top_row_only)
                }
                Fault::PreviousRowOnly => {
                    self.queens.last().is_some_and(|&above| column.abs_diff(above as usize) == 1)
                }
                _ => false,
            };
            let flags = self.list_flags(row, column);
            if is_skipped || flags.iter().flatten().any(|&flag| self.flags[flag]) {
                continue;
            }
            flags.iter().flatten().for_each(|&flag| self.flags[flag] = true);
            self.queens.push(column as u32);
            count += self.backtrack();
            self.queens.pop();
            for (kind, flag) in
                flags.into_iter().enumerate().filter_map(|(kind, flag)| Some((kind, flag?)))
            {
                self.flags[flag] =
                    matches!(self.fault, Fault::FlagNotCleared { kinds } if kinds >> kind & 1 == 1);
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::Fault::*;

    /// The expected counts come from separate programs that have each fault.
    #[test]
    fn models_give_the_counts_of_the_faulty_programs() {
        for (fault, expected) in [
            (NoColumnTest, [1, 2, 5, 24, 125, 796, 5635, 48042]),
            (NoDiagonalTest, [1, 2, 6, 24, 120, 720, 5040, 40320]),
            (OneDiagonalDirection, [1, 1, 3, 7, 23, 83, 405, 2113]),
            (AbsoluteDiagonalKey, [1, 0, 0, 0, 4, 0, 0, 0]),
            (WrappedDiagonalKey, [1, 0, 0, 0, 10, 0, 32, 0]),
            (PreviousRowOnly, [1, 0, 0, 2, 14, 90, 646, 5242]),
            (MiddleColumnTwice, [2, 0, 0, 2, 12, 4, 46, 92]),
            (OnePerSymmetryClass, [1, 0, 0, 1, 2, 1, 6, 12]),
        ] {
            assert_eq!(
                Vec::from_iter((1..=8).map(|size| fault.compute_count(size))),
                expected,
                "{fault:?}"
            );
        }
    }
}
