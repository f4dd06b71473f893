//! The options that turn a size into a puzzle.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use queens_core::{Puzzle, Square};
use queens_formats::{parse_square, read_puzzle};

#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle")]
pub struct PuzzleArgs {
    /// Queens that every solution has, as b4 (a1 is bottom left) or r5c2 (r1c1 is top left)
    #[arg(long, value_name = "SQUARES", value_delimiter = ',')]
    place: Vec<String>,
    /// Squares on which no queen may stand; queens still attack across them
    #[arg(long, value_name = "SQUARES", value_delimiter = ',')]
    block: Vec<String>,
    /// A grid of . (free), Q (placed) and * (blocked), or a CSPLib .param file with init, blocks
    /// or diags; - is standard input. It makes N optional
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
}

impl PuzzleArgs {
    /// Builds the puzzle. `size` is the argument N, which must match a `--board` file.
    pub fn build_puzzle(&self, size: Option<usize>) -> Result<Puzzle> {
        let base = match &self.board {
            Some(path) => read_puzzle_file(path)?,
            None => Puzzle::open(size.context("give a board size, such as 8, or --board FILE")?),
        };
        let n = base.size();
        ensure!(
            size.is_none_or(|size| size == n),
            "the board in the file is {n}x{n}, so N must be {n} or left out"
        );
        if self.place.is_empty() && self.block.is_empty() {
            return Ok(base);
        }
        let merge_squares = |from_file: &[Square], texts: &[String]| -> Result<Vec<_>, _> {
            let words = texts.iter().flat_map(|text| text.split_whitespace());
            from_file
                .iter()
                .copied()
                .map(Ok)
                .chain(words.map(|word| parse_square(word, n)))
                .collect()
        };
        Ok(Puzzle::new(
            n,
            merge_squares(base.placed(), &self.place)?,
            merge_squares(base.blocked(), &self.block)?,
        )?)
    }
}

/// Reads the puzzle at `path`, or on standard input for `-`.
pub fn read_puzzle_file(path: &Path) -> Result<Puzzle> {
    read_puzzle(open_input(path)?).with_context(|| path.display().to_string())
}

/// Opens the file at `path`, or standard input for `-`.
pub fn open_input(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}
