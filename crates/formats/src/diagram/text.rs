//! A diagram as text, three characters to a square.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use queens_core::Square;

use super::{Diagram, Tone};

impl Diagram<'_> {
    /// Returns one line per row, with ANSI styles if `is_styled`.
    ///
    /// `Q` is a queen, `q` a queen of the puzzle that the search has not reached, `*` a blocked
    /// square and `x` an attacked one. Marked squares and attacking queens are in brackets.
    pub fn render_text(&self, is_styled: bool) -> Vec<String> {
        let render_row = |row| {
            let mut line = String::new();
            for square in (0..self.size).map(|column| Square::new(row, column)) {
                let is_marked = self.marked.contains(&square)
                    || self.attacks.iter().any(|attack| attack.queen == square);
                let symbol = self.get_symbol(square, is_marked);
                let style =
                    if is_styled { self.get_style(symbol, is_marked) } else { Style::new() };
                let [open, close] = if is_marked { ['[', ']'] } else { [' ', ' '] };
                let _ = write!(line, "{style}{open}{symbol}{close}{style:#}");
            }
            line.trim_end().to_owned()
        };
        (0..self.size).map(render_row).collect()
    }

    fn get_symbol(&self, square: Square, is_marked: bool) -> char {
        if self.queens.contains(&square) {
            'Q'
        } else if self.is_placed(square) {
            'q'
        } else if self.is_blocked(square) {
            '*'
        } else if is_marked && self.attacks.iter().any(|attack| attack.target == square) {
            '?'
        } else if self.has_attack_mark(square) {
            'x'
        } else {
            '.'
        }
    }

    fn get_style(&self, symbol: char, is_marked: bool) -> Style {
        let colour = match self.tone {
            Tone::Failure if is_marked => Some(AnsiColor::Red),
            Tone::Neutral if is_marked => Some(AnsiColor::Yellow),
            Tone::Success if symbol == 'Q' => Some(AnsiColor::Green),
            _ => None,
        };
        match (colour, symbol) {
            (Some(colour), _) => colour.on_default().bold(),
            (None, 'Q') => Style::new().bold(),
            (None, 'x') => Style::new().dimmed(),
            (None, _) => Style::new(),
        }
    }
}
