//! `queens check`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use queens_catalog::Catalog;
use queens_core::Options;

use super::{CheckArgs, create_judge};
use crate::args::{self, PuzzleArgs};
use crate::{CommandStatus, print_report, progress};

/// Judge the output of a solver, in any format that it prints
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 correct; 1 wrong; 2 the text is unreadable or ambiguous.

Examples:
  python3 mine.py 8 | queens check 8
  queens check 1000 board.txt --task find
  queens check --board puzzle.txt answers.txt")]
pub struct Check {
    /// The board size
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: Option<String>,
    /// The output [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    settings: CheckArgs,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Check {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options::default();
        let parse = |text| {
            args::parse_size(text).map_err(|cause| anyhow!("invalid size {text:?}: {cause}"))
        };
        let (size, file) = match (self.size.as_deref().map(parse), self.file) {
            // With --board, N may be left out before the file.
            (Some(Err(_)), None) if self.puzzle.board.is_some() => {
                (None, self.size.map(PathBuf::from))
            }
            (size, file) => (size.transpose()?, file),
        };
        let file = file.unwrap_or("-".into());
        ensure!(
            file != *"-" || self.puzzle.board.as_ref() != Some(&file),
            "the board and the output cannot both be standard input"
        );
        let puzzle = self.puzzle.build_puzzle(size)?;
        let settings = self.settings.into();
        let input = args::open_input(&file)?;
        let check = |options: &Options| {
            create_judge(catalog, options.clone()).check(&puzzle, &settings, input)
        };
        // Only a constrained puzzle needs a search, which may be long.
        let result = if puzzle.is_open() {
            check(&options)
        } else {
            progress::run_with_bar(&options, check)
        }?;
        print_report(format_args!("{result}\n"))?;
        Ok(CommandStatus::from_success(result.is_correct))
    }
}
