//! Lists: the column of each row's queen.

use itertools::Itertools;

use super::super::keywords::is_statistic;
use super::super::numbers::{Value, matches_separator, scan_tokens};
use super::{Base, LayoutParser, Line};
use crate::{ParsedBoard, SolutionValidator};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    pub separator: Separator,
    pub base: Base,
    /// Whether a list starts with one more number: its own number, or an array's unused element 0.
    pub skips_first: bool,
    /// Whether it gives the row of each column instead.
    pub is_transposed: bool,
}

/// What stands between two entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Separator {
    /// This text, with any white space.
    Text(String),
    /// Nothing, as in `2413`.
    None,
    Newline,
}

pub struct ListParser {
    layout: List,
    is_established: bool,
    previous_line_index: usize,
    run: Run,
}

/// Consecutive 0-based entries.
#[derive(Default)]
struct Run {
    size: usize,
    entries: Vec<i32>,
    board: ParsedBoard,
}

impl Run {
    /// Passes on the run if it is one or more whole lists, and clears it.
    fn end_run(&mut self, layout: &List, boards: &mut SolutionValidator) -> bool {
        let size = self.size;
        let entries = self.entries.get(usize::from(layout.skips_first)..).unwrap_or_default();
        let is_several = size > 3 && !layout.skips_first && entries.len().is_multiple_of(size);
        // A few entries off the board are a solver's error; more are a row of statistics.
        let is_list = |list: &[i32]| {
            let first = if size > 1 { -1 } else { 0 };
            list.iter().filter(|&&entry| !(first..size as i32).contains(&entry)).count() <= size / 4
        };
        let has_boards = !entries.is_empty()
            && (entries.len() == size || is_several)
            && entries.chunks(size).all(is_list);
        for list in entries.chunks(size).filter(|_| has_boards) {
            self.board.clear();
            // -1 marks a row with no queen, and an array that was never written to is all 0.
            let is_blank =
                size > 1 && list.iter().all(|&entry| entry == 0) && layout.base == Base::Zero;
            let columns = list
                .iter()
                .map(|&entry| if is_blank { ParsedBoard::NO_QUEEN } else { entry as u32 });
            self.board.columns.extend(columns);
            if layout.is_transposed {
                self.board.transpose();
            }
            boards.add_board(&self.board);
            boards.evidence.cell_count += size;
            let numbers = list.iter().map(|&entry| entry + i32::from(layout.base == Base::One));
            if matches!(numbers.filter(|&number| number != 0).exactly_one(), Ok(1)) {
                boards.evidence.binary_row_count += 1;
            }
        }
        self.entries.clear();
        has_boards
    }
}

impl ListParser {
    pub fn new(layout: List, size: usize, is_established: bool) -> Self {
        Self { layout, is_established, previous_line_index: 0, run: Run { size, ..Run::default() } }
    }

    /// For n = 1 every 0 or 1 is a list, so only the last on a line counts, and only if it stands
    /// in brackets, alone, or after a label.
    fn is_lone_entry_credible(&self, text: &str) -> bool {
        let mut tokens = scan_tokens(text, false);
        let (count, last) =
            tokens.by_ref().fold((0, None), |(count, _), token| (count + 1, Some(token)));
        last.is_some_and(|token| {
            let gap = token.gap.trim_end();
            let is_last_word = !tokens.rest.contains(char::is_alphabetic);
            gap.ends_with(['[', '(']) && tokens.rest.trim_start().starts_with([']', ')', ','])
                || is_last_word
                    && (self.is_established
                        || if count == 1 {
                            gap.is_empty()
                        } else {
                            gap.starts_with(':') && !text.contains('=')
                        })
        })
    }
}

impl LayoutParser for ListParser {
    fn parse_line(&mut self, line: &Line, boards: &mut SolutionValidator) -> bool {
        let size = self.run.size;
        let base = self.layout.base;
        let mut has_boards = false;
        if self.run.entries.is_empty() {
            self.run.board.line = line.number;
        }
        match &self.layout.separator {
            Separator::Text(separator) => {
                for token in scan_tokens(line.text, base == Base::Letter) {
                    let entry = base.to_index(token.value);
                    if !self.run.entries.is_empty()
                        && (entry.is_none() || !matches_separator(token.gap, separator))
                    {
                        has_boards |= size > 1 && self.run.end_run(&self.layout, boards);
                        self.run.entries.clear();
                    }
                    self.run.entries.extend(entry);
                }
                if size > 1 || self.is_lone_entry_credible(line.text) {
                    has_boards |= self.run.end_run(&self.layout, boards);
                }
                self.run.entries.clear();
            }
            Separator::None => {
                let words = line.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
                for word in words.map(|word| word.trim_end_matches('.')) {
                    let entries = word.bytes().map(|byte| match byte {
                        b'0'..=b'9' => base.to_index(Value::Integer(i32::from(byte - b'0'))),
                        _ => base.to_index(Value::Letter(i32::from(byte | 0x20) - i32::from(b'a'))),
                    });
                    if word.len() == size
                        && !is_statistic(line.text)
                        && entries.clone().all(|entry| {
                            entry.is_some_and(|entry| (0..size as i32).contains(&entry))
                        })
                    {
                        self.run.entries.extend(entries.flatten());
                        has_boards |= self.run.end_run(&self.layout, boards);
                    }
                }
            }
            // These lines stay prose too, since the last of them may be the total.
            Separator::Newline => {
                let entry = line
                    .text
                    .trim()
                    .parse()
                    .ok()
                    .and_then(|number: i32| base.to_index(Value::Integer(number.max(-2))));
                if entry.is_none() || line.index != self.previous_line_index + 1 {
                    self.run.entries.clear();
                    self.run.board.line = line.number;
                }
                self.previous_line_index = line.index;
                self.run.entries.extend(entry);
                if self.run.entries.len() == size {
                    self.run.end_run(&self.layout, boards);
                }
            }
        }
        has_boards
    }
}
