//! Streaming boards out as text.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::decimal::{NUMBER_BUFFER_BYTES, write_number};

/// A text format for boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    /// Rows of `Q` and `.`, with an empty line between boards.
    Grid,
    /// LeetCode 51's JSON: one array of boards, each an array of rows.
    Leetcode,
    /// A board a line: the 1-based column of each row, space-separated.
    Columns,
    /// A board a line: a JSON array of 1-based columns.
    Jsonl,
}

/// The text around boards, and the one byte that separates a board's rows.
struct Punctuation {
    before_first: &'static str,
    before_others: &'static str,
    between_rows: u8,
    after_board: &'static str,
    after_last: &'static str,
    no_boards: &'static str,
}

impl TextFormat {
    fn get_punctuation(self) -> Punctuation {
        let lines = Punctuation {
            before_first: "",
            before_others: "",
            between_rows: b' ',
            after_board: "\n",
            after_last: "",
            no_boards: "",
        };
        match self {
            Self::Grid => Punctuation { before_others: "\n", between_rows: b'\n', ..lines },
            Self::Leetcode => Punctuation {
                before_first: "[[",
                before_others: ",[",
                between_rows: b',',
                after_board: "]",
                after_last: "]\n",
                no_boards: "[]\n",
            },
            Self::Columns => lines,
            Self::Jsonl => Punctuation {
                before_first: "[",
                before_others: "[",
                between_rows: b',',
                after_board: "]\n",
                ..lines
            },
        }
    }

    /// Returns the maximum number of bytes that `write_row` overwrites.
    fn get_max_row_bytes(self, size: usize) -> usize {
        match self {
            Self::Grid | Self::Leetcode => size + 2,
            Self::Columns | Self::Jsonl => NUMBER_BUFFER_BYTES,
        }
    }

    /// Writes the row whose queen is in `column`, and returns its length.
    #[inline(always)]
    fn write_row(self, size: usize, column: u32, out: &mut [u8]) -> usize {
        match self {
            Self::Grid => write_grid_row(column, &mut out[..size]),
            Self::Leetcode => {
                out[0] = b'"';
                out[size + 1] = b'"';
                write_grid_row(column, &mut out[1..=size]) + 2
            }
            Self::Columns | Self::Jsonl => write_number(column + 1, out),
        }
    }
}

fn write_grid_row(column: u32, row: &mut [u8]) -> usize {
    row.fill(b'.');
    row[column as usize] = b'Q';
    row.len()
}

/// The buffer is flushed once it holds this many bytes.
const BLOCK_BYTES: usize = 1 << 16;
/// A row of at most this length, with its separator, is copied from a table in one move.
const MAX_TABLE_ROW_BYTES: usize = 32;
/// The largest board size that has a row table.
const MAX_TABLE_SIZE: usize = 64;
/// The maximum length of a board whose rows come from the table.
const MAX_TABLE_BYTES: usize = MAX_TABLE_SIZE * MAX_TABLE_ROW_BYTES;
/// The widest single store that every 64-bit CPU has.
const SHORT_ROW_BYTES: usize = 16;
/// The batch size doubles if the last flush was less than this long ago.
const FLUSH_INTERVAL: Duration = Duration::from_millis(10);

/// The text of a row with its separator, by the column of its queen.
#[repr(C, align(64))]
struct RowTable {
    texts: [[u8; MAX_TABLE_ROW_BYTES]; MAX_TABLE_SIZE],
    lengths: [u8; MAX_TABLE_SIZE],
    /// Whether every row fits [`SHORT_ROW_BYTES`].
    has_short_rows: bool,
}

impl RowTable {
    fn new(format: TextFormat, size: usize) -> Self {
        let mut table = Self { texts: [[0; _]; _], lengths: [0; _], has_short_rows: true };
        for column in 0..size {
            let text = &mut table.texts[column];
            let end = format.write_row(size, column as u32, text);
            text[end] = format.get_punctuation().between_rows;
            table.lengths[column] = end as u8 + 1;
            table.has_short_rows &= end < SHORT_ROW_BYTES;
        }
        table
    }

    /// Writes the rows of `columns`, each by a move of `WIDTH` bytes, and returns their length.
    #[inline(always)]
    fn write_rows<const WIDTH: usize>(&self, columns: &[u32], out: &mut [u8]) -> usize {
        // No row starts at or past `MAX_TABLE_BYTES`; the modulo only removes a bounds check.
        let out = &mut out[..MAX_TABLE_BYTES + WIDTH];
        let mut length = 0;
        for &column in columns {
            let column = column as usize % MAX_TABLE_SIZE;
            out[length % MAX_TABLE_BYTES..][..WIDTH].copy_from_slice(&self.texts[column][..WIDTH]);
            length += usize::from(self.lengths[column]);
        }
        length
    }
}

/// Writes boards of one size as they come, in constant memory.
///
/// ```
/// use queens_formats::{BoardWriter, TextFormat};
///
/// let mut text = Vec::new();
/// let mut writer = BoardWriter::new(TextFormat::Columns, 4, &mut text);
/// writer.write_board(&[1, 3, 0, 2])?;
/// writer.finish()?;
/// assert_eq!(text, b"2 4 1 3\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct BoardWriter<W> {
    out: W,
    format: TextFormat,
    punctuation: Punctuation,
    size: usize,
    /// `None` if the rows are long.
    table: Option<Box<RowTable>>,
    buffer: Vec<u8>,
    buffer_length: usize,
    board_count: u64,
    /// Boards per flush: 1 while boards are rare, and doubling while they are frequent.
    batch_size: u64,
    unflushed_count: u64,
    last_flush: Instant,
}

impl<W: Write> BoardWriter<W> {
    /// A writer of boards with `size` rows. It buffers, so `out` need not.
    pub fn new(format: TextFormat, size: usize, out: W) -> Self {
        let punctuation = format.get_punctuation();
        let max_row_bytes = format.get_max_row_bytes(size);
        let table = (size <= MAX_TABLE_SIZE && max_row_bytes < MAX_TABLE_ROW_BYTES)
            .then(|| Box::new(RowTable::new(format, size)));
        let buffer =
            vec![0; BLOCK_BYTES + max_row_bytes + (MAX_TABLE_SIZE + 2) * MAX_TABLE_ROW_BYTES];
        let last_flush = Instant::now();
        Self {
            out,
            format,
            punctuation,
            size,
            table,
            buffer,
            buffer_length: 0,
            board_count: 0,
            batch_size: 1,
            unflushed_count: 0,
            last_flush,
        }
    }

    /// Writes one board.
    ///
    /// # Panics
    /// May panic if `columns` does not fit the writer's size.
    #[inline]
    pub fn write_board(&mut self, columns: &[u32]) -> io::Result<()> {
        self.push_text(if self.board_count == 0 {
            self.punctuation.before_first
        } else {
            self.punctuation.before_others
        });
        if let Some(table) = &self.table {
            let out = &mut self.buffer[self.buffer_length..];
            self.buffer_length += if table.has_short_rows {
                table.write_rows::<SHORT_ROW_BYTES>(columns, out)
            } else {
                table.write_rows::<MAX_TABLE_ROW_BYTES>(columns, out)
            };
        } else {
            self.write_long_rows(columns)?;
        }
        self.buffer_length -= usize::from(!columns.is_empty()); // no separator follows the last row
        self.push_text(self.punctuation.after_board);
        self.board_count += 1;
        self.unflushed_count += 1;
        if self.unflushed_count >= self.batch_size || self.buffer_length >= BLOCK_BYTES {
            let is_frequent = self.last_flush.elapsed() < FLUSH_INTERVAL;
            self.batch_size = if is_frequent {
                2 * self.unflushed_count
            } else {
                self.unflushed_count.div_ceil(4)
            };
            self.flush_buffer()?;
        }
        Ok(())
    }

    /// Ends the list, and returns how many boards it had.
    pub fn finish(mut self) -> io::Result<u64> {
        self.push_text(if self.board_count == 0 {
            self.punctuation.no_boards
        } else {
            self.punctuation.after_last
        });
        self.flush_buffer()?;
        Ok(self.board_count)
    }

    fn write_long_rows(&mut self, columns: &[u32]) -> io::Result<()> {
        let format = self.format;
        let size = self.size;
        let separator = self.punctuation.between_rows;
        let mut buffer_length = self.buffer_length;
        for &column in columns {
            if buffer_length >= BLOCK_BYTES {
                self.out.write_all(&self.buffer[..std::mem::take(&mut buffer_length)])?;
            }
            let rest = &mut self.buffer[buffer_length..];
            let length = format.write_row(size, column, rest);
            rest[length] = separator;
            buffer_length += length + 1;
        }
        self.buffer_length = buffer_length;
        Ok(())
    }

    #[inline]
    fn push_text(&mut self, text: &str) {
        for byte in text.bytes() {
            self.buffer[self.buffer_length] = byte;
            self.buffer_length += 1;
        }
    }

    fn flush_buffer(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer[..self.buffer_length])?;
        self.buffer_length = 0;
        self.unflushed_count = 0;
        self.last_flush = Instant::now();
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_boards(format: TextFormat, size: usize, boards: &[&[u32]]) -> String {
        let mut bytes = Vec::new();
        let mut writer = BoardWriter::new(format, size, &mut bytes);
        boards.iter().for_each(|board| writer.write_board(board).unwrap());
        assert_eq!(writer.finish().unwrap(), boards.len() as u64);
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn each_format_writes_two_boards() {
        let format_two = |format| format_boards(format, 2, &[&[0, 1], &[1, 0]]);
        assert_eq!(format_two(TextFormat::Grid), "Q.\n.Q\n\n.Q\nQ.\n");
        assert_eq!(format_two(TextFormat::Leetcode), "[[\"Q.\",\".Q\"],[\".Q\",\"Q.\"]]\n");
        assert_eq!(format_two(TextFormat::Columns), "1 2\n2 1\n");
        assert_eq!(format_two(TextFormat::Jsonl), "[1,2]\n[2,1]\n");
    }

    #[test]
    fn no_boards_differs_from_the_empty_board() {
        assert_eq!(format_boards(TextFormat::Leetcode, 3, &[]), "[]\n");
        assert_eq!(format_boards(TextFormat::Leetcode, 0, &[&[]]), "[[]]\n");
        assert_eq!(format_boards(TextFormat::Columns, 3, &[]), "");
        assert_eq!(format_boards(TextFormat::Columns, 0, &[&[]]), "\n");
    }

    #[test]
    fn rows_are_the_same_on_either_side_of_the_table_and_block_limits() {
        for size in [15, 16, 29, 30, 64, 65, 400] {
            let board = Vec::from_iter(0..size as u32);
            let row = |c: usize| format!("{}Q{}\n", ".".repeat(c), ".".repeat(size - 1 - c));
            assert_eq!(
                format_boards(TextFormat::Grid, size, &[&board]),
                String::from_iter((0..size).map(row))
            );
            let line = Vec::from_iter((1..=size).map(|c| c.to_string())).join(" ") + "\n";
            assert_eq!(
                format_boards(TextFormat::Columns, size, &[&board[..]; 2000]),
                line.repeat(2000)
            );
        }
    }
}
