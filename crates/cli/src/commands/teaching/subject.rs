//! The search that `trace` and `tree` show: a solver's, or a program's with its verdict.

use std::io::{self, BufReader};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use queens_catalog::Catalog;
use queens_core::{Options, Puzzle, Solver, Task};
use queens_judge::Program;
use queens_lesson::program::{self, ProgramSearch, Requirements, Verdict, WrongStep};
use queens_runner::{Execution, Invocation, Spool, Termination};

use super::Format;
use crate::args::{self, PuzzleArgs};
use crate::report::check_stdout_write;
use crate::{CommandStatus, print_note, print_report};

/// The limit on each output stream of a program: 64 bytes for each step that it may take.
const MAX_OUTPUT_BYTES: u64 = 64 * program::MAX_STEP_COUNT as u64;
/// The length of the end of standard error that a failure quotes.
const QUOTED_STDERR_BYTES: usize = 600;

#[derive(clap::Args)]
pub struct SubjectArgs {
    /// The board size
    #[arg(value_name = "N", value_parser = args::parse_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// The solver to show
    #[arg(long, value_name = "NAME", default_value = queens_catalog::DEFAULT_TRACED_SOLVER)]
    solver: String,
    /// find ends at the first solution [default: solve, or find if the solver or program stops there]
    #[arg(long, ignore_case = true, value_parser = args::create_name_parser(&Task::ALL, Task::name))]
    task: Option<Task>,
    /// Show and verify the search of this command, which prints `place R C` and `remove R C`
    #[arg(long, value_name = "CMD", conflicts_with = "solver", help_heading = "Program")]
    program: Option<String>,
    /// The program may skip any rotation or reflection of a solution that it reaches
    #[arg(long, requires = "program", help_heading = "Program")]
    distinct: bool,
    /// The time that the program may take
    #[arg(long, value_name = "TIME", value_parser = args::parse_duration, default_value = "10s")]
    #[arg(requires = "program", help_heading = "Program")]
    timeout: Duration,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

pub struct Subject {
    pub puzzle: Puzzle,
    pub solver: Solver,
    pub task: Task,
    /// The verdict on a program.
    pub verdict: Option<Verdict>,
    /// How a program failed to exit normally.
    failure: Option<String>,
}

impl SubjectArgs {
    /// Selects the solver, or runs the program. Returns `None` if a signal interrupted that.
    pub fn load_subject(self, catalog: &Catalog, options: &Options) -> Result<Option<Subject>> {
        let puzzle = self.puzzle.build_puzzle(self.size)?;
        let Some(command) = &self.program else {
            let solver = catalog.get_entry(&self.solver)?.solver.clone();
            let default_task = if solver.supports(Task::Solve) { Task::Solve } else { Task::Find };
            let task = self.task.unwrap_or(default_task);
            return Ok(Some(Subject { puzzle, solver, task, verdict: None, failure: None }));
        };
        let size = puzzle.size();
        let max_size = program::MAX_SIZE;
        ensure!((1..=max_size).contains(&size), "--program takes n = 1 to {max_size}, not {size}");
        let arguments = shell_words::split(command).context("--program")?;
        ensure!(!arguments.is_empty(), "--program is empty");
        let invocation = Invocation {
            max_output_bytes: MAX_OUTPUT_BYTES,
            max_stderr_bytes: MAX_OUTPUT_BYTES,
            ..Program(arguments).build_invocation(None, &puzzle, !puzzle.is_open(), self.timeout)
        };
        queens_runner::cancel_on_signals(&options.cancel)?;
        let execution = match invocation.run(&options.cancel) {
            Err(queens_runner::Error::Cancelled) => return Ok(None),
            result => result?,
        };
        let failure = describe_failure(&execution, self.timeout);
        let mut search = parse_steps(&execution, size)?;
        let requirements = Requirements {
            task: self.task,
            is_distinct: self.distinct,
            is_unfinished: failure.is_some(),
        };
        let has_steps = !search.is_empty();
        let lister = &catalog.get_entry(queens_catalog::VERIFYING_SOLVER)?.solver;
        let lister = lister.as_solve().expect("the verifying solver lists solutions");
        let verdict =
            match program::verify_search(&mut search, &puzzle, requirements, lister, options) {
                Err(queens_lesson::Error::Solver(queens_core::Error::Cancelled)) => {
                    return Ok(None);
                }
                result => result?,
            };
        ensure!(
            has_steps || !matches!(verdict, Verdict::Wrong(_)),
            "the program printed no step: print `place R C` and `remove R C`, each on a line of its own, on standard error"
        );
        let solver = Solver::search(search);
        Ok(Some(Subject { puzzle, solver, task: Task::Solve, verdict: Some(verdict), failure }))
    }
}

/// Parses the steps on standard error, or on standard output if there are none.
fn parse_steps(execution: &Execution, size: usize) -> Result<ProgramSearch> {
    ensure!(
        execution.stderr.len() <= MAX_OUTPUT_BYTES,
        "the program printed over {MAX_OUTPUT_BYTES} bytes on standard error: use a smaller N"
    );
    // A program that was killed may have been in the middle of a line.
    let is_complete =
        matches!(execution.termination, Termination::Exited(status) if status.code().is_some());
    let parse_stream = |stream: &Spool| {
        let text = queens_file_io::decode_text(stream.open());
        ProgramSearch::parse(BufReader::new(text), size, is_complete)
    };
    let search = parse_stream(&execution.stderr)?;
    Ok(if search.is_empty() { parse_stream(&execution.stdout)? } else { search })
}

fn describe_failure(execution: &Execution, timeout: Duration) -> Option<String> {
    Some(match execution.termination {
        Termination::Exited(status) if status.success() => return None,
        Termination::Exited(status) => {
            let tail = execution.stderr.read_tail(QUOTED_STDERR_BYTES);
            match tail.trim_end() {
                "" => format!("the program failed ({status})"),
                tail => format!("the program failed ({status}); its standard error ends:\n{tail}"),
            }
        }
        Termination::TimedOut => {
            format!("the program timed out after {}", humantime::format_duration(timeout))
        }
        Termination::OutputLimitExceeded => {
            format!("the program printed over {MAX_OUTPUT_BYTES} bytes on standard output")
        }
    })
}

impl Subject {
    pub fn get_wrong_step(&self) -> Option<&WrongStep> {
        match &self.verdict {
            Some(Verdict::Wrong(wrong_step)) => Some(wrong_step),
            _ => None,
        }
    }

    /// Prints a program's verdict after output in `format`, whose result is `write_result`, and
    /// returns the exit status. A closed pipe does not replace the verdict.
    pub fn report_verdict(
        &self,
        format: Format,
        write_result: io::Result<()>,
    ) -> Result<CommandStatus> {
        check_stdout_write(write_result)?;
        let Some(verdict) = &self.verdict else { return Ok(CommandStatus::Success) };
        if format == Format::Svg {
            print_note(verdict);
        } else {
            print_report(format_args!("{verdict}\n"))?;
            let diagram = self.get_wrong_step().map(|wrong| wrong.create_diagram(&self.puzzle));
            for line in diagram.iter().flat_map(|diagram| diagram.render_text(false)) {
                print_report(format_args!("   {line}\n"))?;
            }
        }
        self.failure.iter().for_each(print_note);
        Ok(CommandStatus::from_success(self.get_wrong_step().is_none() && self.failure.is_none()))
    }
}
