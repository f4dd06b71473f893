//! `queens compare`, and its worker process.

mod outputs;
mod plan;
mod puzzles;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Context, Result, bail};
use outputs::Outputs;
use queens_catalog::Catalog;
use queens_core::Task;
use queens_measure::{
    Comparison, Findings, Format, MAX_SEED_COUNT, Plan, ProgramTarget, RegressionCheck, Tolerance,
};

use crate::{CommandStatus, args, print_note, print_report, progress};

/// Time solvers side by side, with their work counts and checked answers
#[derive(clap::Args)]
#[command(after_help = "\
In a program's command, {\x1b[0mn} is the size. {board}, {cnf} and {mzn} are paths of the puzzle as a grid,
in DIMACS and in MiniZinc.

Exit status 1 means a wrong answer, solvers that disagree, or a regression.

Examples:
  queens compare
  queens compare 8..14 --solver arrays,bits,dlx --plot growth.svg
  queens compare 10,100,1000,10000 --task find
  queens compare 4..10 --solver bits --program 'mine=python3 mine.py {\x1b[0mn}'
  queens compare --board puzzles/ --solver mrv --program 'sat=cadical {cnf}'
  queens compare 10..13 --save baseline.json
  queens compare --baseline baseline.json")]
pub struct Compare {
    /// Sizes and ranges, such as 4..8,12 [default: 6..12, or the baseline's]
    #[arg(value_parser = args::parse_size_list, allow_negative_numbers = true)]
    sizes: Option<args::SizeList>,
    /// Puzzle files, or directories of them, instead of SIZES
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "sizes")]
    board: Vec<PathBuf>,
    /// What to time [default: the baseline's; find with --board, {cnf} or {mzn}; otherwise count]
    #[arg(long, ignore_case = true, value_parser = args::create_name_parser(&Task::ALL, Task::name))]
    task: Option<Task>,
    /// The solvers; naming a --program times it without the others [default: a selection, or the
    /// baseline's]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    solver: Vec<String>,
    /// An outside program, judged as in `queens test`; may be given more than once
    #[arg(long, value_name = "NAME=CMD")]
    program: Vec<ProgramTarget>,
    /// The seeds of each randomised solver [default: up to 100 within the budget, or the baseline's]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=MAX_SEED_COUNT))]
    seeds: Option<u64>,
    /// The time that each run may take [default: 2s, or three times the baseline's slowest row]
    #[arg(long, value_name = "TIME", value_parser = args::parse_duration)]
    budget: Option<Duration>,
    /// Threads for the solvers that can use them [default: 1, or the baseline's]
    #[arg(long, value_parser = args::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    simd: args::SimdArgs,
    /// How to write the results
    #[arg(long, ignore_case = true, value_parser = args::create_name_parser(&Format::ALL, Format::name), default_value = "table")]
    format: Format,
    /// Also draw time and nodes against n, or for --board a cactus plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Save the results as a baseline, unless the run fails; an existing one keeps its other rows
    #[arg(long, value_name = "FILE", help_heading = "Regressions")]
    save: Option<PathBuf>,
    /// Fail on a changed answer, more nodes or tests, or a longer time than in this baseline
    #[arg(long, value_name = "FILE", help_heading = "Regressions")]
    baseline: Option<PathBuf>,
    /// How much longer than the baseline's a time may be [default: 50%, on the same CPU model]
    #[arg(long, value_name = "PERCENT|none", value_parser = parse_tolerance, requires = "baseline", help_heading = "Regressions")]
    tolerance: Option<Tolerance>,
}

fn parse_tolerance(text: &str) -> Result<Tolerance, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Tolerance::Disabled);
    }
    args::parse_percentage(text).map(Tolerance::Fraction).map_err(|error| error + ", or none")
}

fn load_baseline(path: &Path) -> Result<Comparison> {
    Comparison::load_baseline(args::open_input(path)?).with_context(|| path.display().to_string())
}

impl Compare {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let baseline = self.baseline.as_deref().map(load_baseline).transpose()?;
        let plan = self.build_plan(catalog, baseline.as_ref())?;
        let outputs = Outputs::declare(&self, &plan)?;
        let tolerance = self.tolerance.unwrap_or(Tolerance::Default);
        let mut check = baseline
            .as_ref()
            .map(|baseline| RegressionCheck::new(baseline, &plan, tolerance))
            .transpose()?;
        if !self.program.is_empty() {
            queens_runner::cancel_on_signals(&plan.options.cancel)?;
        }
        let comparison = match run_plan(catalog, &plan, check.as_mut()) {
            Err(_) if plan.options.cancel.check().is_err() => {
                return Ok(CommandStatus::Interrupted);
            }
            result => result?,
        };

        // A write error must hide neither a negative verdict nor the other outputs.
        let report =
            comparison.format_report(self.format) + &self.describe_omitted_solvers(catalog, &plan);
        let write_result = print_report(report).and(outputs.write_plot(&comparison));
        let findings = check.map(RegressionCheck::into_findings).unwrap_or_default();
        if !print_verdict(&comparison, &findings) {
            if let Err(error) = write_result {
                print_note(format_args!("error: {error:#}"));
            }
            if let Some(path) = &self.save {
                print_note(format_args!("{} is not written, since the run failed", path.display()));
            }
            return Ok(CommandStatus::Failure);
        }
        if let Some(first) = findings.unchecked.first() {
            bail!(
                "{} of the baseline's rows could not be checked ({first})",
                findings.unchecked.len()
            );
        }
        outputs.save_baseline(comparison)?;
        write_result.map(|()| CommandStatus::Success)
    }

    /// Returns the line of a default table that names the solvers that it leaves out.
    fn describe_omitted_solvers(&self, catalog: &Catalog, plan: &Plan) -> String {
        if !self.solver.is_empty() || self.baseline.is_some() || self.format != Format::Table {
            return String::new();
        }
        let default_solvers = catalog.list_default_compared(plan.task);
        let puzzles = Vec::from_iter(plan.puzzles.iter().map(|entry| &entry.puzzle));
        let mut omitted = catalog.list_runnable(plan.task, &puzzles);
        omitted.retain(|&name| default_solvers.iter().all(|solver| solver.name() != name));
        if omitted.is_empty() {
            return String::new();
        }
        format!("These run only when --solver names them:\n  {}\n", omitted.join(", "))
    }
}

/// Prints the failures, the regressions and what was checked. Returns whether the run passed.
fn print_verdict(comparison: &Comparison, findings: &Findings) -> bool {
    let failures = comparison.list_failures();
    failures.iter().for_each(|failure| print_note(format_args!("failed: {failure}")));
    findings.regressions.iter().for_each(|text| print_note(format_args!("regression: {text}")));
    let has_passed = failures.is_empty() && findings.regressions.is_empty();
    let row_count = findings.compared_row_count;
    if has_passed && findings.unchecked.is_empty() && row_count > 0 {
        print_note(format_args!(
            "no regression in {row_count} row{}",
            if row_count == 1 { "" } else { "s" }
        ));
    }
    findings.list_summary_lines().iter().for_each(print_note);
    findings.differences.iter().for_each(|text| print_note(format_args!("note: {text}")));
    has_passed
}

/// Runs `plan`, with this executable as its worker.
fn run_plan(
    catalog: &Catalog,
    plan: &Plan,
    check: Option<&mut RegressionCheck>,
) -> Result<Comparison> {
    let executable =
        env::current_exe().context("cannot find this executable, to start a worker")?;
    let create_worker = || {
        let mut command = Command::new(&executable);
        command.arg("measure-one");
        command
    };
    Ok(progress::run_with_bar(&plan.options, |options| {
        Plan { options: options.clone(), ..plan.clone() }.run(catalog, &create_worker, check)
    })?)
}

/// The worker process. It exits when its standard input closes, so it cannot outlive its parent.
pub fn run_worker(catalog: &Catalog) -> Result<CommandStatus> {
    let mut request_line = String::new();
    io::stdin().read_line(&mut request_line)?;
    let (sender, receiver) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        let _ = sender.send(());
        let _ = io::copy(&mut stdin, &mut io::sink());
        process::exit(crate::INTERRUPTED_STATUS.into());
    });
    // The thread's start-up allocations must not count towards a solver's peak.
    receiver.recv()?;
    queens_measure::serve_request(&request_line, catalog, &mut io::stdout())?;
    Ok(CommandStatus::Success)
}
