//! `queens test`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use queens_catalog::Catalog;
use queens_core::{Options, Task};
use queens_file_io::OutputPaths;
use queens_grade::Error::InvalidSource;
use queens_grade::{Isolation, Origin, Source, Tester, list_extensions, report_invalid_source};
use queens_judge::{Case, Program, RandomBoards, Report, TestSuite};

use super::{SuiteArgs, create_judge};
use crate::args::{self, SizeList};
use crate::report::check_stdout_write;
use crate::{CommandStatus, print_report, progress};

/// With no `--sizes`, the sizes go from 1 to the first, and a timeout past the second is no failure.
const MAX_DEFAULT_SIZE: usize = 12;
const MAX_REQUIRED_DEFAULT_SIZE: usize = 10;
/// The largest random boards whose solutions are counted, and the largest for `--task find`.
const MAX_RANDOM_COUNT_SIZE: usize = 16;
const MAX_RANDOM_FIND_SIZE: usize = 100;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Gradescope's results.json
    Gradescope,
}

/// Run a solver of your own on a list of sizes, and judge each answer
#[derive(clap::Args)]
#[command(
    override_usage = "queens test [OPTIONS] <SOURCE>\n       queens test [OPTIONS] [--] <CMD>..."
)]
#[command(after_help = "\
{\x1b[0mn} in a command stands for the size; without it, the size goes to standard input.
Put -- before a command that has options of its own.
Exit status: 0 all passed; 1 some failed; 2 the command cannot start, or a compiler is missing.

Examples:
  queens test mine.py
  queens test Solution.java --sizes 1..9 --task solve --junit report.xml
  queens test -- python3 mine.py {\x1b[0mn}
  queens test --repeat 20 -- ./parallel --threads 4 {\x1b[0mn}
  queens test --boards 50 --seed 1 -- ./a.out")]
pub struct Test {
    /// The sizes to try, such as 4..10 or 4..8,12 [default: 1..12, where a timeout past 10 only ends
    /// the test; 1..10 with --boards]
    #[arg(long, value_name = "SIZES", value_parser = args::parse_size_list)]
    sizes: Option<SizeList>,
    #[command(flatten)]
    suite: SuiteArgs,
    /// Give it this many random boards instead, on standard input: n, then rows of . and *
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    boards: Option<u32>,
    /// The seed of those boards
    #[arg(long, value_name = "X", default_value_t = 0, requires = "boards")]
    seed: u64,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How to write the results
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// A file in Python, C, C++, Java, JavaScript, Go, Rust or Ruby, or a directory with one program
    #[arg(value_name = "SOURCE", required_unless_present = "command")]
    operands: Vec<String>,
    /// A program and its arguments, which no shell sees
    #[arg(value_name = "CMD", last = true)]
    command: Vec<String>,
}

impl Test {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options::default();
        let source = match (&self.operands[..], &self.command[..]) {
            ([path], []) if Source::is_source_path(path.as_ref()) => {
                Some(Source::read(path.as_ref(), Origin::User))
            }
            _ => None,
        };
        let program = Program([self.operands, self.command].concat());
        let mut paths = OutputPaths::new();
        match &source {
            None => _ = paths.add_program(&program.0),
            Some(Ok(source)) => source.list_paths().for_each(|path| _ = paths.add_input(path)),
            // Its files are unknown, so any source file may be one of them.
            Some(Err(_)) => {
                let junit_sources = self.junit.iter().filter(|path| Source::is_source_path(path));
                junit_sources.for_each(|path| _ = paths.add_input(path));
            }
        }
        let junit = self.junit.map(|path| paths.declare("--junit", &path)).transpose()?;
        junit.iter().try_for_each(|file| file.invalidate())?;

        let boards =
            self.boards.map(|count| RandomBoards { count: count as usize, seed: self.seed });
        let suite = build_suite(self.suite, self.sizes, boards)?;
        let source = match source {
            // Gradescope shows a student only the results file.
            Some(Err(error @ InvalidSource(_))) if self.format == Format::Gradescope => {
                let report = report_invalid_source(&program.0[0], &suite.sizes, &error);
                print_report(format_args!("{:#}\n", report.to_gradescope()))?;
                return Err(error.into());
            }
            source => source.transpose()?,
        };
        queens_runner::cancel_on_signals(&options.cancel)?;
        let mut write_result = Ok(());
        let notify = |case: &Case| {
            if self.format == Format::Text && write_result.is_ok() {
                write_result = progress::suspend_bar(|| print_report(format_args!("{case}\n")));
            }
        };
        let result = progress::run_with_bar(&options, |options| {
            let judge = create_judge(catalog, options.clone());
            match &source {
                Some(source) => Tester::new(suite, Isolation::None)?.test(source, &judge, notify),
                None => Ok(suite.run(&program, &judge, notify)?),
            }
        });
        let report = match result {
            Err(error) if error.is_cancelled() => return Ok(CommandStatus::Interrupted),
            Err(error) if source.is_none() && is_source_mistaken_for_command(&error) => bail!(
                "{error}; a source is given alone, with no arguments or --, and is one of {}",
                list_extensions()
            ),
            result => result?,
        };
        write_result?;
        match self.format {
            Format::Text => print_report(format_args!("{report}\n"))?,
            Format::Json => check_stdout_write(print_json(&report))?,
            Format::Gradescope => print_report(format_args!("{:#}\n", report.to_gradescope()))?,
        }
        junit.iter().try_for_each(|file| file.write(report.to_junit()))?;
        Ok(CommandStatus::from_success(report.count_failures() == 0))
    }
}

fn build_suite(
    args: SuiteArgs,
    sizes: Option<SizeList>,
    boards: Option<RandomBoards>,
) -> Result<TestSuite> {
    let suite = match sizes {
        Some(list) => args.into_suite(list.sizes),
        None if boards.is_some() => args.into_suite((1..=MAX_REQUIRED_DEFAULT_SIZE).collect()),
        None => TestSuite {
            max_required_size: MAX_REQUIRED_DEFAULT_SIZE,
            ..args.into_suite((1..=MAX_DEFAULT_SIZE).collect())
        },
    };
    let is_find = suite.settings.task == Some(Task::Find);
    let max_size = if is_find { MAX_RANDOM_FIND_SIZE } else { MAX_RANDOM_COUNT_SIZE };
    ensure!(
        boards.is_none() || suite.sizes.iter().all(|&size| size <= max_size),
        "random boards go up to n = {max_size} for this task"
    );
    Ok(TestSuite { boards, ..suite })
}

/// Returns whether a command failed to start because it names a file that is not an executable on `PATH`.
fn is_source_mistaken_for_command(error: &queens_grade::Error) -> bool {
    use {queens_grade as grade, queens_judge as judge, queens_runner as runner};
    matches!(error, grade::Error::Judge(judge::Error::Runner(runner::Error::Start { command, cause }))
        if Path::new(command).is_file()
            && matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied))
}

/// Streams the report, which for many random boards is larger than memory should hold.
fn print_json(report: &Report) -> io::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut stdout, report)?;
    writeln!(stdout)?;
    stdout.flush()
}
