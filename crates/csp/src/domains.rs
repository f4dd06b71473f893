//! The domains of the empty rows, as bitsets.

use std::fmt;

use queens_core::{Puzzle, Square};

/// A domain is one `u128`.
pub const MAX_SIZE: usize = u128::BITS as usize;

/// An empty row, and the columns in which it can still have a queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    /// The row.
    pub row: usize,
    /// Bit c is set if column c is in the domain.
    pub columns: u128,
}

impl Domain {
    /// The number of columns.
    pub fn size(self) -> u32 {
        self.columns.count_ones()
    }

    /// Returns the columns in ascending order.
    pub fn list_columns(self) -> Vec<usize> {
        let mut columns = Vec::with_capacity(self.size() as usize);
        let mut remaining = self.columns;
        while remaining != 0 {
            columns.push(remaining.trailing_zeros() as usize);
            remaining &= remaining - 1;
        }
        columns
    }

    /// Returns this domain without the squares that `queen`, in another row, attacks.
    fn remove_attacked(self, queen: Square) -> Self {
        let bit = 1u128 << queen.column;
        let distance = self.row.abs_diff(queen.row);
        Self { columns: self.columns & !(bit | bit << distance | bit >> distance), ..self }
    }
}

/// The domain of every empty row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domains {
    board_size: usize,
    empty_rows: Vec<Domain>,
}

impl Domains {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let board_size = puzzle.size();
        let create_domain = |row| {
            let columns = (0..board_size).filter(|&column| puzzle.allows(Square::new(row, column)));
            Domain { row, columns: columns.map(|column| 1 << column).sum() }
        };
        Self { board_size, empty_rows: (0..board_size).map(create_domain).collect() }
    }

    /// The number of rows and columns of the board.
    pub fn board_size(&self) -> usize {
        self.board_size
    }

    /// Returns the domains, top row first.
    pub fn iter(&self) -> impl Iterator<Item = Domain> {
        self.empty_rows.iter().copied()
    }

    /// Returns the number of values that a queen on `square` would remove from other rows' domains.
    pub fn count_removed(&self, square: Square) -> u32 {
        let other_rows = self.iter().filter(|domain| domain.row != square.row);
        other_rows.map(|domain| domain.size() - domain.remove_attacked(square).size()).sum()
    }

    /// Returns the domains of the other rows after a queen is placed on `square`.
    pub(crate) fn place_queen(&self, square: Square) -> Self {
        let other_rows = self.iter().filter(|domain| domain.row != square.row);
        let mut empty_rows = Vec::with_capacity(self.empty_rows.len());
        empty_rows.extend(other_rows.map(|domain| domain.remove_attacked(square)));
        Self { board_size: self.board_size, empty_rows }
    }
}

/// Each domain, 1-based as squares are: `domains  r2 {c3 c4}  r3 {}`.
impl fmt::Display for Domains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.empty_rows.is_empty() { "no domains left" } else { "domains" })?;
        for domain in self.iter() {
            let names = domain.list_columns().into_iter().map(|column| format!("c{}", column + 1));
            write!(f, "  r{} {{{}}}", domain.row + 1, Vec::from_iter(names).join(" "))?;
        }
        Ok(())
    }
}
