//! One module for each command, or family of commands.
//!
//! clap turns `{n}` in help into a line break, so the help texts interrupt it with an empty style code.

mod boards;
mod compare;
mod count;
mod export;
mod judging;
mod lesson;
mod man;
mod merge;
mod solvers;
mod teaching;

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use queens_catalog::Catalog;

use crate::{Cli, CommandStatus};

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Compare),
    Solvers(solvers::Solvers),
    Export(export::Export),
    Lesson(lesson::Lesson),
    Explain(teaching::Explain),
    Trace(teaching::Trace),
    Tree(teaching::Tree),
    Test(judging::Test),
    Check(judging::Check),
    Grade(judging::Grade),
    Count(count::Count),
    Solve(boards::Solve),
    Find(boards::Find),
    Merge(merge::Merge),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(queens completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  queens man | man -l -")]
    Man,
    /// The worker process of `compare`
    #[command(hide = true)]
    MeasureOne,
}

impl Command {
    /// Whether its exit status is a verdict, which a closed pipe must not replace. The output of any
    /// other command is its whole result, so a reader that closes the pipe has all that it needs.
    pub fn has_verdict(&self) -> bool {
        use Command::{Check, Compare, Grade, MeasureOne, Merge, Test};
        matches!(self, Compare(_) | Test(_) | Check(_) | Grade(_) | Merge(_) | MeasureOne)
    }

    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        match self {
            Self::Compare(command) => command.run(catalog),
            Self::Solvers(command) => command.run(catalog),
            Self::Export(command) => command.run(),
            Self::Lesson(command) => command.run(catalog),
            Self::Explain(command) => command.run(catalog),
            Self::Trace(command) => command.run(catalog),
            Self::Tree(command) => command.run(catalog),
            Self::Test(command) => command.run(catalog),
            Self::Check(command) => command.run(catalog),
            Self::Grade(command) => command.run(catalog),
            Self::Count(command) => command.run(catalog),
            Self::Solve(command) => command.run(catalog),
            Self::Find(command) => command.run(catalog),
            Self::Merge(command) => command.run(),
            Self::Man => man::print_page(),
            Self::MeasureOne => compare::run_worker(catalog),
            Self::Completions { shell } => {
                // Buffered, because `generate` panics if a write fails.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "queens", &mut script);
                io::stdout().write_all(&script)?;
                Ok(CommandStatus::Success)
            }
        }
    }
}
