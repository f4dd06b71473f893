//! Pairs and chess squares: two coordinates for each queen.

use queens_core::Square;

use super::super::numbers::{Token, matches_separator, scan_tokens, split_words};
use super::{Base, LayoutParser, Line};
use crate::{ParsedBoard, SolutionValidator};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    /// The last word before a pair, such as `queen` in `queen(1,2)`. Empty matches any.
    pub prefix: String,
    /// The text between the two coordinates.
    pub separator: String,
    pub first_base: Base,
    pub second_base: Base,
    /// Whether the column comes first.
    pub is_transposed: bool,
}

impl Pairs {
    /// Whether a pair is a file letter and a rank, which counts from the bottom.
    pub fn is_chess(&self) -> bool {
        self.first_base == Base::Letter
    }

    fn parse_square(&self, first: Token, second: Token, size: usize) -> Option<Square> {
        let has_prefix =
            self.prefix.is_empty() || split_words(first.gap).next_back() == Some(&self.prefix);
        let is_spaced = self.separator.is_empty() && !second.gap.is_empty();
        if !has_prefix || is_spaced || !matches_separator(second.gap, &self.separator) {
            return None;
        }
        let first = self.first_base.to_index(first.value)?;
        let second = self.second_base.to_index(second.value)?;
        // One step off the board is a solver's error; further off, the numbers are something else.
        let margin = i32::from(size > 1);
        let to_index = |index: i32| {
            (-margin..size as i32 + margin)
                .contains(&index)
                .then(|| usize::try_from(index).unwrap_or(size))
        };
        Some(match (self.is_chess(), self.is_transposed) {
            (true, _) => {
                Square::new(to_index((size as i32 - 1).saturating_sub(second))?, to_index(first)?)
            }
            (false, true) => Square::new(to_index(second)?, to_index(first)?),
            (false, false) => Square::new(to_index(first)?, to_index(second)?),
        })
    }
}

pub struct PairsParser {
    layout: Pairs,
    size: usize,
    queens: Vec<Square>,
    board: ParsedBoard,
    /// The index of the line of the last pair, and its distance from the line of the pair before.
    previous_line_index: usize,
    spacing: usize,
}

impl PairsParser {
    pub fn new(layout: Pairs, size: usize) -> Self {
        Self {
            layout,
            size,
            queens: Vec::new(),
            board: ParsedBoard::default(),
            previous_line_index: 0,
            spacing: 0,
        }
    }

    fn add_queen(&mut self, queen: Square, line: &Line, boards: &mut SolutionValidator) {
        // The pairs of one board share a line, or stand on equally spaced lines.
        let distance = line.index - self.previous_line_index;
        if self.queens.len() > 1 && distance > self.spacing.max(1) {
            self.finish(boards);
        }
        self.previous_line_index = line.index;
        self.spacing = distance;
        if self.queens.is_empty() {
            self.board.line = line.number;
        }
        self.queens.push(queen);
        boards.evidence.cell_count += 2;
        if self.queens.len() == self.size {
            self.board.set_queens(self.size, self.queens.drain(..));
            boards.add_board(&self.board);
        }
    }
}

impl LayoutParser for PairsParser {
    fn parse_line(&mut self, line: &Line, boards: &mut SolutionValidator) -> bool {
        let has_letters = [self.layout.first_base, self.layout.second_base].contains(&Base::Letter);
        let mut previous = None;
        let mut pair_count = 0;
        for token in scan_tokens(line.text, has_letters) {
            match previous
                .take()
                .and_then(|first| self.layout.parse_square(first, token, self.size))
            {
                Some(queen) => {
                    self.add_queen(queen, line, boards);
                    pair_count += 1;
                }
                None => previous = Some(token),
            }
        }
        // A line of several pairs is a board by itself, unless it is wrapped after a comma.
        if (2..self.size).contains(&pair_count)
            && self.queens.len() == pair_count
            && !line.text.trim_end().ends_with(',')
        {
            self.finish(boards);
        }
        pair_count > 0
    }

    fn finish(&mut self, boards: &mut SolutionValidator) {
        if !self.queens.is_empty() {
            boards.add_incomplete_board(self.board.line);
            self.queens.clear();
        }
    }
}
