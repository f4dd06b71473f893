//! `queens merge`.

use std::path::PathBuf;

use anyhow::Result;
use queens_core::Options;
use queens_journal::{Error, MergeError, PieceTable, merge_journals};

use crate::{CommandStatus, print_note, print_report, progress};

/// Add up the journals of a sharded count
#[derive(clap::Args)]
#[command(after_help = "\
It prints the total only if every piece is present. Missing pieces are exit status 2; records that
disagree, with each other, an audit or the published count, are exit status 1.

Example:
  queens merge queens-25/*.journal --audit 5")]
pub struct Merge {
    /// The journals, all of one board
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also recompute this many random pieces, with the slow scalar reference
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    audit: Option<usize>,
}

impl Merge {
    pub fn run(self) -> Result<CommandStatus> {
        let table = merge_journals(&self.files)?;
        let total = match self.verify_and_audit(&table, &Options::default()) {
            Ok(total) => total,
            Err(error) => return report_error(error),
        };
        print_note(match table.get_published_count() {
            Some(_) => "every piece is present, and the total is the published one",
            None => "every piece is present; there is no published total to check it against",
        });
        print_report(format_args!("{total}\n"))?;
        Ok(CommandStatus::Success)
    }

    fn verify_and_audit(&self, table: &PieceTable, options: &Options) -> Result<u128, Error> {
        let total = table.verify_total();
        // After a wrong sum, the audit may find the record that causes it.
        if let (Some(max_count), Ok(_) | Err(MergeError::WrongSum { .. })) = (self.audit, &total) {
            let audited_count =
                progress::run_with_bar(options, |options| table.audit_pieces(max_count, options))?;
            print_note(format_args!(
                "audit: each recomputed piece agrees ({audited_count} in all)"
            ));
        }
        Ok(total?)
    }
}

/// Reports a wrong piece value as a negative verdict, on standard error. Returns any other `error`.
pub fn report_error(error: Error) -> Result<CommandStatus> {
    if !error.is_wrong_value() {
        return Err(error.into());
    }
    print_note(error);
    Ok(CommandStatus::Failure)
}
