//! `queens trace`.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use queens_catalog::Catalog;
use queens_core::{CONTINUE, Cancel, Flow, Options, STOP};
use queens_lesson::{TraceSheet, TraceStep, trace_search};

use super::subject::{Subject, SubjectArgs};
use super::{Format, get_observable};
use crate::{CommandStatus, print_note};

/// A larger board does not fit a terminal, so its trace is one line per step.
const MAX_DRAWN_SIZE: usize = 64;
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Show a search step by step, beside the solver's own state
#[derive(clap::Args)]
#[command(after_help = "\
Rows and columns written as r2 and c3 count from 1. Plain numbers in a solver's state, and R and C in
a program's steps, count from 0. Exit status 1 means that the program took a wrong step, or failed.

Examples:
  queens trace 4 --step
  queens trace 6 --solver bits --task find
  queens trace 6 --solver fc-mrv --place r1c2 --block r3c3
  queens trace 8 --solver local --seed 3
  queens trace 4 --task find --format svg > steps.svg
  queens trace 6 --program 'python3 mine.py {\x1b[0mn}'")]
pub struct Trace {
    /// The seed of a solver's random choices
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, conflicts_with = "program")]
    seed: u64,
    /// Wait for Enter after each step; q and Enter ends it
    #[arg(long)]
    step: bool,
    /// How to show it; svg is a sheet of up to 100 steps
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Trace {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        ensure!(!self.step || self.format == Format::Text, "--step needs --format text");
        let options = Options { seed: self.seed, ..Options::default() };
        let Some(subject) = self.subject.load_subject(catalog, &options)? else {
            return Ok(CommandStatus::Interrupted);
        };
        let search = get_observable(catalog, &subject.solver)?;
        let run_trace = |handle_step: &mut dyn FnMut(&TraceStep) -> Flow| {
            trace_search(search, subject.task, &subject.puzzle, &options, handle_step)
        };
        let size = subject.puzzle.size();
        if self.format == Format::Svg {
            let mut sheet = TraceSheet::new(size)?;
            run_trace(&mut |step| sheet.push_step(step))?;
            let image = render_sheet(sheet, &subject)?;
            return subject.report_verdict(self.format, io::stdout().write_all(image.as_bytes()));
        }

        let is_terminal = io::stdout().is_terminal();
        if self.step && is_terminal {
            print_note("Enter takes a step; q and Enter ends the trace.\n");
        }
        let draws_board = is_terminal && size <= MAX_DRAWN_SIZE;
        // Only a board has colours, and scanning other text for them is slow.
        let stdout: Box<dyn Write> = if draws_board {
            Box::new(anstream::stdout().lock())
        } else {
            Box::new(io::stdout().lock())
        };
        let mut printer = StepPrinter {
            output: io::BufWriter::new(stdout),
            draws_board,
            replies: self.step.then(spawn_reply_reader),
            cancel: options.cancel.clone(),
        };
        let mut write_result = Ok(CONTINUE);
        let totals = run_trace(&mut |step| {
            write_result =
                if options.cancel.check().is_ok() { printer.print_step(step) } else { Ok(STOP) };
            *write_result.as_ref().unwrap_or(&STOP)
        });
        if options.cancel.check().is_err() {
            return Ok(CommandStatus::Interrupted);
        }
        let totals = totals?.filter(|_| subject.get_wrong_step().is_none());
        let write_result = write_result.and_then(|_| {
            totals.iter().try_for_each(|line| writeln!(printer.output, "{line}"))?;
            printer.output.flush()
        });
        subject.report_verdict(self.format, write_result)
    }
}

fn render_sheet(mut sheet: TraceSheet, subject: &Subject) -> Result<String> {
    if let Some(wrong_step) = subject.get_wrong_step() {
        sheet.push_diagram(&wrong_step.create_diagram(&subject.puzzle), &wrong_step.to_string());
    }
    Ok(sheet.render_svg(&format!("{}, n = {}", subject.solver.name(), subject.puzzle.size()))?)
}

struct StepPrinter<W> {
    output: W,
    draws_board: bool,
    /// With `--step`, the lines of standard input.
    replies: Option<Receiver<String>>,
    cancel: Cancel,
}

impl<W: Write> StepPrinter<W> {
    fn print_step(&mut self, step: &TraceStep) -> io::Result<Flow> {
        if self.draws_board {
            let board = step.create_diagram().render_text(true).join("\n");
            let state_end = if step.state.is_empty() { "" } else { "\n" };
            writeln!(self.output, "{board}\n{}\n{}{state_end}", step.text, step.state)?;
        } else {
            writeln!(self.output, "{}", step.format_line())?;
        }
        let Some(replies) = &self.replies else { return Ok(CONTINUE) };
        self.output.flush()?;
        // After a program has run, a signal only sets `cancel`, and does not interrupt a read.
        while self.cancel.check().is_ok() {
            match replies.recv_timeout(CANCEL_POLL_INTERVAL) {
                Ok(reply) if reply.trim().eq_ignore_ascii_case("q") => break,
                Ok(_) | Err(RecvTimeoutError::Disconnected) => return Ok(CONTINUE),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(STOP)
    }
}

/// Returns the lines of standard input, which a thread reads.
fn spawn_reply_reader() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    receiver
}
