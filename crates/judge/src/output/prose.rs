//! The lines of an output that hold no board.

use std::collections::VecDeque;

use itertools::Itertools;
use queens_formats::escape_controls;

use super::lines::Line;
use super::numbers::{Value, scan_tokens, split_words};

/// A total stands near one end of the output, so this many lines are kept from each.
const KEPT_LINE_COUNT: usize = 200;
const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct ProseLine {
    pub number: usize,
    pub text: String,
    /// The number of boards that precede it.
    pub boards_before: u64,
    /// Whether it has a board too, as in `{"count": 2, "solutions": [[1, 3, 0, 2], …]}`.
    pub has_board: bool,
}

#[derive(Default)]
pub struct Prose {
    head: Vec<ProseLine>,
    tail: VecDeque<ProseLine>,
}

impl Prose {
    #[inline]
    pub fn add_line(&mut self, line: &Line, boards_before: u64, has_board: bool) {
        // Only a line that ends a list can have a labelled total before its boards.
        if !has_board || line.text.ends_with([']', '}']) && line.text.contains([':', '=']) {
            self.keep_line(line, boards_before, has_board);
        }
    }

    fn keep_line(&mut self, line: &Line, boards_before: u64, has_board: bool) {
        let trimmed = line.text.trim();
        if trimmed.is_empty() {
            return;
        }
        let reused = if self.tail.len() == KEPT_LINE_COUNT { self.tail.pop_front() } else { None };
        let mut text = reused.unwrap_or_default().text;
        text.clear();
        text.push_str(&trimmed[..trimmed.floor_char_boundary(MAX_LINE_BYTES)]);
        let line = ProseLine { number: line.number, text, boards_before, has_board };
        if self.head.len() < KEPT_LINE_COUNT {
            self.head.push(line)
        } else {
            self.tail.push_back(line)
        }
    }

    pub fn into_lines(self) -> Vec<ProseLine> {
        self.head.into_iter().chain(self.tail).collect()
    }
}

impl ProseLine {
    /// Returns `line 3 ("text")`, safe for a terminal.
    pub fn describe(&self) -> String {
        let ellipsis = if self.text.chars().count() > 60 { "…" } else { "" };
        format!(
            "line {} (\"{}{ellipsis}\")",
            self.number,
            escape_controls(&format!("{:.60}", self.text))
        )
    }

    /// Returns whether the line has control characters that no text has.
    pub fn is_binary(&self) -> bool {
        self.text.contains(|c| matches!(c, '\0'..='\u{6}' | '\u{e}'..='\u{19}'))
    }

    /// Returns whether the line is a heading such as `Solution #1`.
    pub fn is_board_heading(&self) -> bool {
        compute_shape(&self.text.to_lowercase()).trim_end_matches(':').replace([' ', '#'], "")
            == "solution{}"
    }

    /// Returns whether the line looks like a piece of a board of `size`, in some layout.
    pub fn resembles_board(&self, size: usize) -> bool {
        let is_symbol = |word: &str| word.len() == 1 || word.chars().all(|c| "QqXxOo".contains(c));
        let has_words = !split_words(&self.text).all(is_symbol);
        let values = Vec::from_iter(scan_tokens(&self.text, !has_words).map(|token| token.value));
        let has_coordinates =
            values.len() >= 3 && values.iter().all(|value| value.is_coordinate(size));
        let has_queen = self.text.contains(['Q', '♛', '♕'])
            && values
                .iter()
                .all(|value| value.is_coordinate(size) || matches!(value, Value::Letter(_)));
        let symbols = self.text.chars().filter(|c| {
            !" \t-=_+*#~|[](){},;:<>/\\`.\u{fffd}".contains(*c)
                && !('\u{2500}'..='\u{257f}').contains(c)
        });
        let is_drawing = !self.text.contains(char::is_alphanumeric) && symbols.unique().count() > 1;
        let is_list = has_coordinates && (!has_words || self.text.contains('['));
        !self.has_board && (is_list || has_queen && !has_words || is_drawing)
    }
}

/// Returns `line` with `{}` for each number, and single spaces.
pub fn compute_shape(line: &str) -> String {
    let mut tokens = scan_tokens(line, false);
    let shape =
        String::from_iter(tokens.by_ref().flat_map(|token| [token.gap, "{}"])) + tokens.rest;
    shape.split_whitespace().join(" ")
}
