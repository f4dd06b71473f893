//! `queens count`.

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use queens_catalog::Catalog;
use queens_core::{Options, symmetry};
use queens_journal::{CountPlan, CountRequest, CountResult, Shard};

use super::boards::DISTINCT_NEEDS_OPEN_BOARD;
use super::merge::report_error;
use crate::args::{self, PuzzleArgs, SizeList};
use crate::{CommandStatus, print_note, progress};

/// Count the solutions
#[derive(clap::Args)]
#[command(after_help = "\
A colour-split count that exceeds one minute keeps a journal in your state directory, and the same
command resumes from it. Piece values that fail the checks of `queens merge` are exit status 1.

Examples:
  queens count 16
  queens count 1..12 --solver bits
  queens count 8 --place b4,d5
  queens count 24 --estimate
  queens count 22 --block a1,v22 --journal corners.journal
  queens count 24 --shard 3/64 --journal 3-of-64.journal")]
pub struct Count {
    /// The board size, or a list of sizes and inclusive ranges, such as 4..12 or 4..8,12
    #[arg(value_name = "SIZES", value_parser = args::parse_size_list, allow_negative_numbers = true)]
    sizes: Option<SizeList>,
    /// One of `queens solvers` [default: the fastest for the puzzle]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// The maximum number of threads [default: one per core]
    #[arg(long, value_parser = args::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
    /// Count rotations and reflections of a solution as one
    #[arg(long, conflicts_with = "shard")]
    distinct: bool,
    #[command(flatten)]
    simd: args::SimdArgs,
    /// Do not count: sample the work for a few seconds, and print its expected duration
    #[arg(long, help_heading = "Long counts")]
    estimate: bool,
    /// Record completed pieces in this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Long counts")]
    journal: Option<PathBuf>,
    /// Count only shard I of K, for `queens merge` to add up
    #[arg(long, value_name = "I/K", requires = "journal", help_heading = "Long counts")]
    shard: Option<Shard>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Count {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options { threads: self.threads, ..self.simd.to_options() };
        let request = CountRequest {
            solver_name: self.solver.clone(),
            journal_path: self.journal.clone(),
            shard: self.shard,
            is_estimate: self.estimate,
        };
        // Every size is validated before any is counted.
        for plan in self.create_plans(catalog, &request)? {
            let report =
                match progress::run_with_bar(&options, |options| plan.run(options, &print_note)) {
                    Ok(report) => report,
                    Err(error) => return report_error(error),
                };
            self.print_result(plan.puzzle().size(), &report.result)?;
            report
                .remove_automatic_journal()
                .context("the count is complete, but its journal cannot be removed")?;
        }
        Ok(CommandStatus::Success)
    }

    fn has_size_list(&self) -> bool {
        self.sizes.as_ref().is_some_and(|list| !list.is_single)
    }

    fn create_plans<'a>(
        &self,
        catalog: &Catalog,
        request: &'a CountRequest,
    ) -> Result<Vec<CountPlan<'a>>> {
        ensure!(
            !self.has_size_list() || (self.journal.is_none() && self.puzzle.board.is_none()),
            "--journal and --board are for one size, not a list or a range"
        );
        let [journal_path, board_path] = [&self.journal, &self.puzzle.board]
            .map(|path| path.as_ref().and_then(|path| fs::canonicalize(path).ok()));
        ensure!(
            journal_path.is_none() || journal_path != board_path,
            "--journal and --board name the same file; choose another path for --journal"
        );
        let create_plan = |size| {
            let puzzle = self.puzzle.build_puzzle(size)?;
            ensure!(!self.distinct || puzzle.is_open(), DISTINCT_NEEDS_OPEN_BOARD);
            Ok(CountPlan::new(catalog, request, puzzle)?)
        };
        let Some(SizeList { sizes, .. }) = &self.sizes else { return Ok(vec![create_plan(None)?]) };
        if self.has_size_list() {
            // A range that exceeds a limit is refused for its last size, which the user typed.
            create_plan(sizes.last().copied())?;
        }
        sizes.iter().map(|&size| create_plan(Some(size))).collect()
    }

    fn print_result(&self, size: usize, result: &CountResult) -> io::Result<()> {
        let label = if self.has_size_list() { format!("{size}\t") } else { String::new() };
        match *result {
            CountResult::Total(total) => {
                let count =
                    if self.distinct { symmetry::distinct_count(size, total) } else { total };
                writeln!(io::stdout(), "{label}{count}")
            }
            CountResult::Estimate(estimate) => writeln!(io::stdout(), "{label}{estimate}"),
            CountResult::ShardComplete(shard) => {
                let path = self.journal.as_ref().expect("--shard requires --journal").display();
                print_note(format_args!(
                    "shard {shard} is complete in {path}; `queens merge` adds the shards up"
                ));
                Ok(())
            }
        }
    }
}
