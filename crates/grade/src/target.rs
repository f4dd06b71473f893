//! A built program as the target of a test suite.

use std::cell::RefCell;

use queens_core::{Cancel, Puzzle};
use queens_judge::{Case, Program, Response, TestSuite, TestTarget, compute_output_limit};
use queens_runner::{Error, Execution, Invocation};

use crate::Source;
use crate::build::Build;
use crate::launcher::Launcher;

/// A program whose n is fixed may list every solution of this size, whatever it is given.
const MAX_FIXED_LISTING_SIZE: usize = 12;

/// How n is passed to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Stdin,
    Argument,
    Both,
}

#[derive(Clone, Copy)]
pub struct ProgramTarget<'a> {
    pub source: &'a Source,
    pub build: &'a Build,
    pub launcher: &'a Launcher<'a>,
    pub suite: &'a TestSuite,
    pub channel: Channel,
}

impl ProgramTarget<'_> {
    fn build_invocation(&self, channel: Channel, puzzle: &Puzzle) -> Invocation {
        let TestSuite { settings, boards, timeout, .. } = self.suite;
        // The build's paths are added afterwards, since they may contain the placeholder.
        let mut invocation =
            Program(Vec::new()).build_invocation(settings.task, puzzle, boards.is_some(), *timeout);
        invocation.arguments = self.build.command.clone();
        if channel != Channel::Stdin {
            invocation.arguments.push(puzzle.size().to_string());
        }
        if channel == Channel::Argument && boards.is_none() {
            invocation.stdin.clear();
        }
        invocation
    }

    /// Runs a program that may ignore `puzzle`.
    pub fn run_probe(&self, channel: Channel, puzzle: &Puzzle) -> Result<Execution, Error> {
        let invocation = Invocation {
            max_output_bytes: compute_output_limit(None, MAX_FIXED_LISTING_SIZE),
            ..self.build_invocation(channel, puzzle)
        };
        self.launcher.run_program(invocation, self.build.directory.path())
    }
}

impl TestTarget for ProgramTarget<'_> {
    fn describe(&self) -> String {
        self.source.name.clone()
    }

    fn run(
        &self,
        _: &TestSuite,
        puzzle: &Puzzle,
        _: &Cancel,
    ) -> Result<Response, queens_judge::Error> {
        let invocation = self.build_invocation(self.channel, puzzle);
        Ok(Response::Output(self.launcher.run_program(invocation, self.build.directory.path())?))
    }

    fn build_reproduction(&self, _: &TestSuite, case: &Case) -> String {
        build_reproduction(&self.source.name, self.suite, case)
    }
}

/// A program whose n is fixed. One run answers all of its sizes.
pub struct FixedTarget<'a> {
    pub program: ProgramTarget<'a>,
    latest_run: RefCell<FixedRun>,
}

struct FixedRun {
    execution: Execution,
    judged_sizes: Vec<usize>,
}

impl<'a> FixedTarget<'a> {
    /// Creates a target whose first run is `execution`.
    pub fn new(program: ProgramTarget<'a>, execution: Execution) -> Self {
        Self { program, latest_run: RefCell::new(FixedRun { execution, judged_sizes: Vec::new() }) }
    }
}

impl TestTarget for FixedTarget<'_> {
    fn describe(&self) -> String {
        self.program.describe()
    }

    fn run(
        &self,
        _: &TestSuite,
        puzzle: &Puzzle,
        _: &Cancel,
    ) -> Result<Response, queens_judge::Error> {
        let FixedRun { execution, judged_sizes } = &mut *self.latest_run.borrow_mut();
        if judged_sizes.contains(&puzzle.size()) {
            *execution = self.program.run_probe(self.program.channel, puzzle)?;
            judged_sizes.clear();
        }
        judged_sizes.push(puzzle.size());
        Ok(Response::Output(execution.clone()))
    }

    fn build_reproduction(&self, suite: &TestSuite, case: &Case) -> String {
        self.program.build_reproduction(suite, case)
    }
}

/// Returns the `queens test` command that shows the failure of `case` for the source `name`.
pub fn build_reproduction(name: &str, suite: &TestSuite, case: &Case) -> String {
    let path = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    format!("queens test {}{}", shell_words::quote(&path), suite.format_reproduction_options(case))
}
