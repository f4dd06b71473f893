//! Grids: n rows of n symbols.

use itertools::Itertools;
use queens_formats::Tokenizer;

use super::{LayoutParser, Line};
use crate::{ParsedBoard, SolutionValidator};

/// In a queen's symbol, this stands for any number, as in `Q{}`.
pub const NUMBER_PLACEHOLDER: &str = "{}";
/// A board has only n different rows, so parsed lines are cached. These bound the cache.
const CACHE_BITS: u32 = 12;
const MAX_CACHED_LINE_BYTES: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub tokenizer: Tokenizer,
    pub queen: String,
    /// Several symbols serve a chequered board, or one that shows blocked or attacked squares.
    pub empty: Vec<String>,
}

/// The rows on one line.
#[derive(Default)]
struct Rows {
    /// For each row, the end of its part of `columns`.
    ends: Vec<usize>,
    columns: Vec<u32>,
}

impl Grid {
    fn is_queen(&self, cell: &str) -> bool {
        match self.queen.strip_suffix(NUMBER_PLACEHOLDER) {
            Some(prefix) => cell.strip_prefix(prefix).is_some_and(|it| it.parse::<u32>().is_ok()),
            None => is_same_symbol(cell, &self.queen),
        }
    }

    /// Replaces `rows` by the runs of symbols in `text` that are whole rows.
    fn parse_rows(&self, text: &str, size: usize, rows: &mut Rows) {
        rows.ends.clear();
        rows.columns.clear();
        // The current run: its length, and the index in it of each queen.
        let mut length = 0;
        let mut queens = Vec::new();
        let mut starts_with_number = false;
        let mut end_run = |length: usize, queens: &[usize], starts_with_number: bool| {
            // A row's label may be a symbol too, as in a grid of 0 and 1.
            let label_length =
                usize::from(starts_with_number && length == size + 1 && size != 2 && size != 3);
            let cell_count = length - label_length;
            // A long run with no queen is a border, unless it is whole boards.
            let unit = if queens.is_empty() { size.saturating_mul(size) } else { size };
            if cell_count == size || size > 1 && cell_count.is_multiple_of(unit) {
                let mut queens =
                    queens.iter().filter_map(|index| index.checked_sub(label_length)).peekable();
                for start in (0..cell_count).step_by(size) {
                    while let Some(index) = queens.next_if(|&index| index < start + size) {
                        rows.columns.push((index - start) as u32);
                    }
                    rows.ends.push(rows.columns.len());
                }
            }
        };
        self.tokenizer.for_each_cell(text, Some(size), |cell| {
            if length == 0 {
                starts_with_number = cell.starts_with(|c: char| c.is_ascii_digit());
            }
            if self.empty.iter().any(|symbol| is_same_symbol(cell, symbol)) {
                length += 1;
            } else if self.is_queen(cell) {
                queens.push(length);
                length += 1;
            } else if length > 0 {
                end_run(std::mem::take(&mut length), &queens, starts_with_number);
                queens.clear();
            }
        });
        end_run(length, &queens, starts_with_number);
    }
}

/// Symbols are a few bytes, for which this loop is faster than a call of `memcmp`.
#[inline]
pub fn is_same_symbol(cell: &str, symbol: &str) -> bool {
    cell.len() == symbol.len() && cell.bytes().zip(symbol.bytes()).all(|(a, b)| a == b)
}

pub struct GridParser {
    layout: Grid,
    /// A direct-mapped cache of short lines.
    cache: Vec<Option<Box<CachedLine>>>,
    assembler: BoardAssembler,
}

#[derive(Default)]
struct CachedLine {
    text: String,
    rows: Rows,
}

/// Hashes `text` eight bytes at a time. The last word overlaps the one before it.
#[inline]
fn compute_cache_index(text: &[u8]) -> usize {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = match text.last_chunk() {
        Some(&last) => {
            text.as_chunks().0.iter().fold(mix(0, u64::from_le_bytes(last)), |hash, &word| {
                mix(hash, u64::from_le_bytes(word))
            })
        }
        None => text.iter().fold(0, |hash, &byte| mix(hash, byte.into())),
    };
    (hash >> (64 - CACHE_BITS)) as usize
}

impl GridParser {
    pub fn new(layout: Grid, size: usize) -> Self {
        let cache = std::iter::repeat_with(|| None).take(1 << CACHE_BITS).collect();
        Self { layout, cache, assembler: BoardAssembler { size, ..Default::default() } }
    }

    #[inline(never)]
    fn parse_uncached_line(&mut self, line: &Line, boards: &mut SolutionValidator) -> bool {
        let size = self.assembler.size;
        if line.text.len() <= MAX_CACHED_LINE_BYTES {
            let index = compute_cache_index(line.text.as_bytes());
            let cached = self.cache[index].get_or_insert_default();
            line.text.clone_into(&mut cached.text);
            self.layout.parse_rows(line.text, size, &mut cached.rows);
            return self.assembler.add_rows(&cached.rows, line, boards);
        }
        // LeetCode's JSON is one long line with a row between any two commas. Those rows are cached.
        let mut rows = Rows::default();
        if let Some(text) = line.text.split(',').nth(1).filter(|_| size > 1) {
            self.layout.parse_rows(text, size, &mut rows);
        }
        if rows.ends.len() == 1 {
            let mut has_rows = false;
            for text in line.text.split(',') {
                has_rows |= self.parse_line(&Line { text, ..*line }, boards);
            }
            return has_rows;
        }
        self.layout.parse_rows(line.text, size, &mut rows);
        self.assembler.add_rows(&rows, line, boards)
    }
}

impl LayoutParser for GridParser {
    fn parse_line(&mut self, line: &Line, boards: &mut SolutionValidator) -> bool {
        match &self.cache[compute_cache_index(line.text.as_bytes())] {
            Some(cached) if cached.text == line.text => {
                self.assembler.add_rows(&cached.rows, line, boards)
            }
            _ => self.parse_uncached_line(line, boards),
        }
    }

    fn finish(&mut self, boards: &mut SolutionValidator) {
        let board = &self.assembler.board;
        let has_one_queen_per_line = board.extra_queens.is_empty()
            && !board.columns.contains(&ParsedBoard::NO_QUEEN)
            && board.columns.iter().all_unique();
        if has_one_queen_per_line {
            boards.evidence.final_row_count = board.columns.len();
        }
        self.assembler.end_block(boards);
    }
}

/// Groups rows into boards. The rows of a board are equally spaced, whatever lies between them.
#[derive(Default)]
struct BoardAssembler {
    size: usize,
    /// The rows so far, from the first that has a queen.
    board: ParsedBoard,
    /// The rows with no queen before those. They are borders, unless the board needs them.
    empty_row_count: usize,
    previous_line_index: usize,
    /// The distance in lines between the rows so far, once there are two.
    spacing: Option<usize>,
}

impl BoardAssembler {
    #[inline(always)]
    fn add_rows(&mut self, rows: &Rows, line: &Line, boards: &mut SolutionValidator) -> bool {
        let mut start = 0;
        for &end in &rows.ends {
            self.add_row(&rows.columns[start..end], line, boards);
            start = end;
        }
        boards.evidence.cell_count += rows.ends.len() * self.size;
        !rows.ends.is_empty()
    }

    #[inline(always)]
    fn add_row(&mut self, columns: &[u32], line: &Line, boards: &mut SolutionValidator) {
        // Several rows on one line count as adjacent.
        let distance = (line.index - self.previous_line_index).max(1);
        self.previous_line_index = line.index;
        if self.empty_row_count + self.board.columns.len() > 0 {
            match self.spacing {
                // The first row stood alone, and the second starts the board.
                Some(spacing)
                    if distance < spacing
                        && self.empty_row_count == 0
                        && self.board.columns.len() == 2 =>
                {
                    boards.add_incomplete_board(self.board.line);
                    self.board.remove_first_row();
                    self.spacing = Some(distance);
                }
                Some(spacing)
                    if distance != spacing
                        && (distance > spacing || !self.board.columns.is_empty()) =>
                {
                    self.end_block(boards)
                }
                _ => self.spacing = Some(distance),
            }
        }
        if self.board.columns.is_empty() {
            if self.empty_row_count == 0 || !columns.is_empty() {
                self.board.line = line.number;
            }
            if columns.is_empty() {
                self.empty_row_count += 1;
                if self.empty_row_count == self.size {
                    self.end_block(boards);
                }
                return;
            }
            self.spacing = self.spacing.filter(|_| self.empty_row_count > 1);
        }
        self.board.push_row(columns);
        if self.board.columns.len() == self.size {
            self.end_block(boards);
        }
    }

    #[inline(never)]
    fn end_block(&mut self, boards: &mut SolutionValidator) {
        let missing_row_count = self.size - self.board.columns.len();
        if missing_row_count <= self.empty_row_count {
            self.board.prepend_empty_rows(missing_row_count);
            boards.add_board(&self.board);
        } else if !self.board.columns.is_empty() {
            boards.add_incomplete_board(self.board.line);
        }
        self.board.clear();
        self.empty_row_count = 0;
        self.spacing = None;
    }
}
