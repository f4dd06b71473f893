//! The `queens` command line: argument parsing, printing and exit statuses.

mod args;
mod commands;
mod exhaustion;
mod help;
mod progress;
mod report;
mod stale_report;

use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, FromArgMatches, Parser};
use progress::print_note;
pub use queens_catalog::Catalog;
use report::print_report;

/// An N-Queens laboratory: compare algorithms, teach complexity and test solvers
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100, after_help = help::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The exit status of a request that could not be carried out.
const ERROR_STATUS: u8 = 2;
/// The exit status after a signal, as a shell reports SIGINT.
const INTERRUPTED_STATUS: u8 = 130;

/// The result of a command that ran without an error.
enum CommandStatus {
    Success,
    /// A wrong answer, a regression, or proof that there is no solution to find.
    Failure,
    /// A signal cancelled the command, and its child processes have been killed.
    Interrupted,
}

impl CommandStatus {
    fn from_success(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::Failure }
    }
}

/// Parses the process's arguments, runs the command with the solvers of `catalog`, and returns the
/// exit status.
///
/// This crate sets the global allocator, so the calling executable cannot set its own.
pub fn run(catalog: Catalog) -> ExitCode {
    queens_runner::prepare_process();
    exhaustion::install_panic_hook();
    let result = match help::build_parser().try_get_matches() {
        Ok(matches) => run_command(&matches, &catalog),
        Err(error) => handle_parse_error(&error),
    };
    match result {
        Ok(CommandStatus::Success) => ExitCode::SUCCESS,
        Ok(CommandStatus::Failure) => ExitCode::FAILURE,
        Ok(CommandStatus::Interrupted) => ExitCode::from(INTERRUPTED_STATUS),
        Err(error) => {
            // `prepare_process` makes writes to a closed standard output fail with this kind.
            if queens_runner::was_stdout_closed()
                && has_io_cause(&error, io::ErrorKind::StorageFull)
            {
                print_note("error: cannot write to standard output: it is closed");
            } else {
                print_note(format_args!("error: {error:#}"));
            }
            ExitCode::from(ERROR_STATUS)
        }
    }
}

fn run_command(matches: &ArgMatches, catalog: &Catalog) -> anyhow::Result<CommandStatus> {
    let Cli { command } = Cli::from_arg_matches(matches)?;
    let has_verdict = command.has_verdict();
    match command.run(catalog) {
        Err(error) if !has_verdict && has_io_cause(&error, io::ErrorKind::BrokenPipe) => {
            Ok(CommandStatus::Success)
        }
        // Flushes an unterminated last line, whose write error would otherwise be lost at exit.
        Ok(status) => print_report("").map(|()| status),
        Err(error) => Err(error),
    }
}

/// Prints help or the version, or returns a usage error with its tips on one line.
fn handle_parse_error(error: &clap::Error) -> anyhow::Result<CommandStatus> {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    if !error.use_stderr() {
        return report::check_stdout_write(error.print()).map(|()| CommandStatus::Success);
    }
    stale_report::remove_junit_report(std::env::args_os());
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let sentences = paragraphs
        .take_while(|paragraph| {
            !paragraph.starts_with("Usage:") && !paragraph.starts_with("For more")
        })
        .map(|paragraph| Vec::from_iter(paragraph.split_whitespace()).join(" "));
    Err(anyhow::Error::msg(Vec::from_iter(sentences).join("; ")))
}

fn has_io_cause(error: &anyhow::Error, kind: io::ErrorKind) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == kind)
}
