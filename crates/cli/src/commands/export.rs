//! `queens export`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use queens_formats::export::ExportFormat;

use crate::{CommandStatus, args};

/// Write a puzzle as a grid, a diagram, or input for a SAT or CP solver
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens export 8 --place b4,d5 --format svg > puzzle.svg
  queens export --board puzzle.param --format dimacs | cadical
  queens export 20 --format minizinc > queens.mzn")]
pub struct Export {
    /// The board size
    #[arg(value_name = "N", value_parser = args::parse_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// How to write the puzzle
    #[arg(long, ignore_case = true, default_value = "grid")]
    #[arg(value_parser = args::create_name_parser(&ExportFormat::ALL, ExportFormat::name))]
    format: ExportFormat,
    #[command(flatten)]
    puzzle: args::PuzzleArgs,
}

impl Export {
    pub fn run(self) -> Result<CommandStatus> {
        let puzzle = self.puzzle.build_puzzle(self.size)?;
        let mut output = BufWriter::new(io::stdout().lock());
        self.format.write_puzzle(&puzzle, &mut output)?;
        output.flush()?;
        Ok(CommandStatus::Success)
    }
}
