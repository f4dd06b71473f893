//! Puzzles from files: a grid, or CSPLib's `.param`.

mod grid;
mod lines;
mod param;

use std::io::{self, Read};

use queens_core::{Puzzle, PuzzleError, Square};

use crate::normalize_full_width;

/// The largest puzzle file, which holds a spaced grid of 4,000 rows.
const MAX_BYTES: u64 = 32 << 20;
/// The maximum number of lines in a grid file, empty ones aside. It bounds the memory for its rows.
const MAX_GRID_LINE_COUNT: usize = 100_000;
/// The maximum number of placed and blocked squares: every square of a board of 2,000 rows.
const MAX_SQUARE_COUNT: usize = 4_000_000;

/// Why a file is not a puzzle.
#[derive(Debug, thiserror::Error)]
pub enum PuzzleFileError {
    /// One line is invalid.
    #[error("line {line}: {cause}")]
    Line {
        /// The line number, from 1.
        line: usize,
        /// The error in it.
        cause: String,
    },
    /// The file has no board.
    #[error(
        "there is no board in it: write rows of . (free), Q (placed) and * (blocked), with no other text on their lines"
    )]
    Empty,
    /// The file exceeds the size limit.
    #[error("it is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The grid exceeds the limit on lines.
    #[error("it is over the limit of {MAX_GRID_LINE_COUNT} lines")]
    TooManyLines,
    /// The file exceeds the limit on constraints.
    #[error("it is over the limit of {MAX_SQUARE_COUNT} placed and blocked squares")]
    TooManySquares,
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A file's constraints, not yet checked against each other.
struct ParsedPuzzle {
    size: usize,
    placed: Vec<PlacedQueen>,
    blocked: Vec<Square>,
}

struct PlacedQueen {
    square: Square,
    line: usize,
}

impl ParsedPuzzle {
    fn new(size: usize) -> Self {
        Self { size, placed: Vec::new(), blocked: Vec::new() }
    }

    /// Adds a queen or a blocked square, which must be on the board.
    fn add(&mut self, square: Square, is_queen: bool, line: usize) -> Result<(), PuzzleFileError> {
        if self.placed.len() + self.blocked.len() == MAX_SQUARE_COUNT {
            return Err(PuzzleFileError::TooManySquares);
        }
        if is_queen {
            self.placed.push(PlacedQueen { square, line });
        } else {
            self.blocked.push(square);
        }
        Ok(())
    }
}

/// Reads a puzzle in either form.
///
/// ```
/// let puzzle = queens_formats::read_puzzle(". Q . .\n. . . .\n. . . .\n. . . x\n".as_bytes())?;
/// assert_eq!(puzzle.to_string(), ".Q..\n....\n....\n...*\n");
/// # Ok::<(), queens_formats::PuzzleFileError>(())
/// ```
pub fn read_puzzle(file: impl Read) -> Result<Puzzle, PuzzleFileError> {
    let mut bytes = Vec::new();
    if queens_file_io::decode_text(file).take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64
        > MAX_BYTES
    {
        return Err(PuzzleFileError::TooLarge);
    }
    let text = normalize_full_width(String::from_utf8_lossy(&bytes));
    let text = text.replace("\r\n", "\n").replace('\r', "\n").to_lowercase();
    drop(bytes);
    let ParsedPuzzle { size, placed, blocked } =
        if param::is_param_file(&text) { param::parse(&text)? } else { grid::parse(&text)? };
    Puzzle::new(size, placed.iter().map(|queen| queen.square), blocked).map_err(|error| {
        let (PuzzleError::OffBoard { square, .. }
        | PuzzleError::PlacedOnBlocked { square, .. }
        | PuzzleError::Attack { second: square, .. }) = error;
        let queen = placed
            .iter()
            .find(|queen| queen.square == square)
            .expect("every square is on the board, so the error names a queen");
        PuzzleFileError::Line { line: queen.line, cause: error.to_string() }
    })
}
