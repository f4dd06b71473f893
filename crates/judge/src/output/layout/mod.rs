//! Board layouts, each with one strict, streaming parser.

mod grid;
mod list;
mod pairs;

pub use grid::{Grid, NUMBER_PLACEHOLDER, is_same_symbol};
pub use list::{List, Separator};
pub use pairs::Pairs;
use queens_formats::Tokenizer;

use super::lines::Line;
use super::numbers::Value;
use crate::SolutionValidator;

/// How a board is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    Grid(Grid),
    List(List),
    Pairs(Pairs),
}

/// How the first row or column is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Zero,
    One,
    Letter,
}

impl Base {
    pub const ALL: [Self; 3] = [Self::Zero, Self::One, Self::Letter];

    pub fn name(self) -> &'static str {
        ["0", "1", "a"][self as usize]
    }

    /// Returns the 0-based index that `value` stands for, if it is written in this base.
    #[inline]
    fn to_index(self, value: Value) -> Option<i32> {
        match (self, value) {
            (Self::Zero, Value::Integer(index)) | (Self::Letter, Value::Letter(index)) => {
                Some(index)
            }
            (Self::One, Value::Integer(number)) => Some(number - 1),
            _ => None,
        }
    }

    fn describe(self) -> &'static str {
        ["0-based", "1-based", "lettered"][self as usize]
    }
}

/// A parser of one layout.
pub trait LayoutParser {
    /// Passes the boards that `line` completes to `boards`. Returns whether `line` is part of one.
    fn parse_line(&mut self, line: &Line, boards: &mut SolutionValidator) -> bool;

    /// Reports a board that the text left incomplete.
    fn finish(&mut self, _boards: &mut SolutionValidator) {}
}

impl Layout {
    /// Creates the parser for boards of `size`. `is_established` says that the layout was seen on
    /// larger boards.
    pub fn create_parser(&self, size: usize, is_established: bool) -> Box<dyn LayoutParser> {
        match self.clone() {
            Self::Grid(layout) => Box::new(grid::GridParser::new(layout, size)),
            Self::List(layout) => Box::new(list::ListParser::new(layout, size, is_established)),
            Self::Pairs(layout) => Box::new(pairs::PairsParser::new(layout, size)),
        }
    }

    /// Returns the layout with rows and columns exchanged, if the text could mean either.
    pub fn transpose(&self) -> Option<Self> {
        match self.clone() {
            Self::List(list) => {
                Some(Self::List(List { is_transposed: !list.is_transposed, ..list }))
            }
            Self::Pairs(pairs) if !pairs.is_chess() => {
                Some(Self::Pairs(Pairs { is_transposed: !pairs.is_transposed, ..pairs }))
            }
            _ => None,
        }
    }

    /// Returns whether text in this layout is evidently a board, even if it is not a solution.
    pub fn is_conventional(&self) -> bool {
        match self {
            Self::Grid(Grid { queen, empty, .. }) => {
                ["Q", "q", "♛", "♕"].contains(&&**queen)
                    || *queen == "1" && *empty == ["0"]
                    || *empty == ["."] && queen.len() == 1
            }
            Self::List(List { separator, base, skips_first, .. }) => {
                matches!(separator, Separator::Text(text) if text == " " || text == ",")
                    && *base != Base::Letter
                    && !skips_first
            }
            Self::Pairs(pairs) => pairs.separator == "," || pairs.is_chess(),
        }
    }

    /// Its name for `--read`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Grid(Grid { tokenizer: Tokenizer::Fen, .. }) => "fen",
            Self::Grid(_) => "grid",
            Self::List(list) => ["columns", "rows"][usize::from(list.is_transposed)],
            Self::Pairs(pairs) if pairs.is_chess() => "squares",
            Self::Pairs(pairs) => ["pairs", "swapped-pairs"][usize::from(pairs.is_transposed)],
        }
    }

    /// Returns a description for people, such as `lists of 1-based columns`.
    pub fn describe(&self) -> String {
        match self {
            Self::Grid(Grid { tokenizer: Tokenizer::Fen, .. }) => "FEN".into(),
            Self::Grid(grid) => format!("grids with '{}' for a queen", grid.queen.escape_debug()),
            Self::List(list) => format!("lists of {} {}", list.base.describe(), self.name()),
            Self::Pairs(pairs) if pairs.is_chess() => "chess squares".into(),
            Self::Pairs(pairs) => {
                let order = if pairs.is_transposed { "column, row" } else { "row, column" };
                format!("{} ({order}) pairs", pairs.first_base.describe())
            }
        }
    }
}
