//! Testing one source: as a program that takes n, as a function, or at its fixed size.

use std::path::Path;

use queens_core::{Task, published};
use queens_judge::{
    Case, Growth, Judge, Report, RunResult, TestSuite, Verdict, format_sizes, quote_stream,
};
use queens_runner::Execution;

use crate::build::{Build, BuildRequest};
use crate::detection::{Detection, Detector, NEUTRAL_SIZE};
use crate::function::{COUNT_FUNCTION, EARLIER_SIZES, FunctionTarget};
use crate::language::Recipe;
use crate::launcher::Launcher;
use crate::printed_size::SizeReader;
use crate::source_file::FunctionDefinition;
use crate::target::{Channel, FixedTarget, ProgramTarget, build_reproduction};
use crate::{Error, Source};

const KEPT_STATE_CAUSE: &str = "state is kept between calls: the first call in a process is right, and \
     a later one is not; reset any global, static or class-level result, or mutable default argument";

type Notify<'a> = &'a mut dyn FnMut(&Case);

pub struct SourceTest<'a> {
    pub source: &'a Source,
    pub suite: &'a TestSuite,
    pub judge: &'a Judge,
    pub launcher: &'a Launcher<'a>,
    pub cache_directory: Option<&'a Path>,
}

impl SourceTest<'_> {
    pub fn run(&self, notify: Notify) -> Result<Report, Error> {
        let entry = self.source.get_entry();
        let language = entry.language;
        let has_function = !entry.functions.is_empty();
        let lacks_main = language.syntax.main.is_some() && entry.main_offset.is_none();
        if lacks_main && let Some(report) = self.test_function(false, notify)? {
            return Ok(report);
        }
        let build = match self.build(&language.program, None, entry.main_offset)? {
            Ok(build) => build,
            Err(mut failure) => {
                // It may compile with the imports that LeetCode supplies.
                if let Some(report) = self.test_function(true, notify)? {
                    return Ok(report);
                }
                if lacks_main {
                    failure.summary = format!("it has no main function: {}", failure.summary);
                }
                return Ok(self.report_common_failure(&failure));
            }
        };
        let Self { source, launcher, suite, .. } = *self;
        let target =
            ProgramTarget { source, build: &build, launcher, suite, channel: Channel::Stdin };
        let reader = SizeReader {
            judge: self.judge,
            settings: &suite.settings,
            source_integers: source.list_integers(),
        };
        let detection = Detector::new(&target, &reader).detect(has_function)?;
        let has_output = match &detection {
            Detection::Reads(channel) => return self.test_program(target, *channel, true, notify),
            Detection::Fixed { .. } => true,
            Detection::Constant(execution) => !execution.stdout.is_empty(),
            Detection::Unknown(_) => false,
        };
        if let Some(report) = self.test_function(has_output, notify)? {
            return Ok(report);
        }
        match detection {
            Detection::Reads(channel) | Detection::Unknown(channel) => {
                self.test_program(target, channel, false, notify)
            }
            Detection::Fixed { channel, sizes, execution } => {
                let target = FixedTarget::new(ProgramTarget { channel, ..target }, execution);
                self.test_fixed(&target, sizes, notify)
            }
            Detection::Constant(execution) => Ok(self.report_constant(&execution, &reader)),
        }
    }

    fn build(
        &self,
        recipe: &Recipe,
        function_name: Option<&str>,
        entry_offset: Option<usize>,
    ) -> Result<Result<Build, RunResult>, Error> {
        let Self { source, cache_directory, .. } = *self;
        BuildRequest { source, recipe, function_name, entry_offset, cache_directory }
            .build(self.launcher)
    }

    fn test_program(
        &self,
        target: ProgramTarget,
        channel: Channel,
        is_detected: bool,
        notify: Notify,
    ) -> Result<Report, Error> {
        let mut report =
            self.suite.run(&ProgramTarget { channel, ..target }, self.judge, notify)?;
        let (input, description) = match channel {
            Channel::Stdin => ("stdin", "on standard input"),
            Channel::Argument => ("argument", "as an argument"),
            Channel::Both => ("argument+stdin", "as an argument and on standard input"),
        };
        let caveat =
            if is_detected { "" } else { "; no trial run finished to show how it takes n" };
        self.describe_input(&mut report, input, &format!("n was given {description}{caveat}"));
        Ok(report)
    }

    /// Tests the source's LeetCode function, if it has one. If it `is_optional`, it must also compile
    /// and answer its first calls correctly, since a program's own function may have that name.
    fn test_function(&self, is_optional: bool, notify: Notify) -> Result<Option<Report>, Error> {
        let Self { source, launcher, judge, .. } = *self;
        let is_count_task = self.suite.settings.task == Some(Task::Count);
        let functions = source.get_entry().functions.iter();
        let selected = functions.min_by_key(|it| (it.name == COUNT_FUNCTION) != is_count_task);
        let Some((FunctionDefinition { name, offset }, function)) =
            selected.zip(source.get_language().function.as_ref())
        else {
            return Ok(None);
        };
        self.refuse_boards(&format!("{name} takes only n"))?;
        let build = match self.build(&function.recipe, Some(name), Some(*offset))? {
            Ok(build) => build,
            Err(failure) => return Ok((!is_optional).then(|| self.report_common_failure(&failure))),
        };
        let first_call =
            FunctionTarget { source, build: &build, launcher, name, earlier_sizes: vec![] };
        let mut suite = self.suite.clone();
        suite.settings.format = Some(first_call.get_format());
        if is_optional {
            let trial = TestSuite { sizes: EARLIER_SIZES.into(), repeat_count: 1, ..suite.clone() };
            if trial.run(&first_call, judge, |_| {})?.count_failures() > 0 {
                return Ok(None);
            }
        }
        let mut target = first_call.clone();
        target.select_earlier_sizes(&suite)?;
        let mut report = suite.run(&target, judge, notify)?;
        let is_repeatable = report.cases.iter().all(|case| !case.is_nondeterministic);
        if let Some(case) = report.smallest_failure.as_ref().filter(|_| is_repeatable) {
            // Three runs of each kind keep a race from being taken for kept state.
            let suite = TestSuite { sizes: vec![case.size], repeat_count: 3, ..suite };
            let count_failed_runs = |target: &FunctionTarget| {
                suite
                    .run(target, judge, |_| {})
                    .map(|it| it.cases.first().map(|it| it.failure_count))
            };
            let has_kept_state = case.result.verdict != Verdict::TimedOut
                && count_failed_runs(&first_call)? == Some(0)
                && count_failed_runs(&target)? == Some(suite.repeat_count);
            report.known_cause = has_kept_state.then_some(KEPT_STATE_CAUSE);
        }
        let earlier = match &target.earlier_sizes[..] {
            [] => String::new(),
            sizes => format!(
                ", each time after calls for n = {} in the same process",
                format_sizes(sizes)
            ),
        };
        self.describe_input(
            &mut report,
            "function",
            &format!("n was passed to the function {name}{earlier}"),
        );
        Ok(Some(report))
    }

    fn test_fixed(
        &self,
        target: &FixedTarget,
        sizes: Vec<usize>,
        notify: Notify,
    ) -> Result<Report, Error> {
        let printed_sizes = format_sizes(&sizes);
        self.refuse_boards(&format!("n is fixed at {printed_sizes} in the source"))?;
        let is_uncounted = self.suite.settings.task != Some(Task::Find)
            && sizes.iter().any(|&size| published::solution_count(size).is_none());
        let mut report = if is_uncounted {
            let summary = "no solution count is published for its size; if one solution is enough, use --task find";
            self.report_common_failure(&RunResult::without_check(Verdict::Wrong, summary.into()))
        } else {
            let suite = TestSuite { sizes, max_required_size: usize::MAX, ..self.suite.clone() };
            suite.run(target, self.judge, notify)?
        };
        report.requested_sizes = self.suite.sizes.clone();
        report.growth = Some(Growth::inconclusive("n is fixed in the source"));
        let description = format!(
            "n is fixed in the source, so only n = {printed_sizes} was tested; read n from standard input or an argument to have other sizes tested"
        );
        self.describe_input(&mut report, "fixed", &description);
        Ok(report)
    }

    fn report_constant(&self, execution: &Execution, reader: &SizeReader) -> Report {
        let (verdict, summary) = match reader.find_total(&execution.stdout, NEUTRAL_SIZE) {
            _ if execution.stdout.is_empty() => (Verdict::Wrong, "it prints nothing".into()),
            Some(total) if total > 1 => (
                Verdict::Wrong,
                format!(
                    "its count is always {total}, which is right for no size that its source names"
                ),
            ),
            _ => (Verdict::Unreadable, "its output does not depend on n, and shows no size".into()),
        };
        let mut report = self.report_common_failure(&RunResult {
            details: quote_stream("standard output", &execution.stdout),
            ..RunResult::without_check(verdict, summary)
        });
        let description = "it ignores n as an argument and on standard input; for other arguments, use `queens test -- CMD {n}`";
        self.describe_input(&mut report, "none", description);
        report
    }

    fn report_common_failure(&self, result: &RunResult) -> Report {
        let name = &self.source.name;
        let mut report = Report::for_common_failure(name.clone(), &self.suite.sizes, result);
        report.reproduce = Some(build_reproduction(name, self.suite, &report.cases[0]));
        report
    }

    fn refuse_boards(&self, reason: &str) -> Result<(), Error> {
        match self.suite.boards {
            Some(_) => Err(Error::Unsupported(format!(
                "--boards needs a program that reads a board from standard input, but {reason}"
            ))),
            None => Ok(()),
        }
    }

    /// Records how the program was called, and what was asked of it.
    fn describe_input(&self, report: &mut Report, input: &'static str, description: &str) {
        let task = match self.suite.settings.task {
            None => "every solution or their count, since no --task was given",
            Some(Task::Count) => "the count",
            Some(Task::Solve) => "every solution",
            Some(Task::Find) => "any one solution",
        };
        let language = &self.source.get_language().name;
        report.input = Some(input);
        report
            .notes
            .splice(..0, [format!("{language}; {description}"), format!("the task was {task}")]);
    }
}
