//! A suite's results, as text, JUnit XML and JSON.

use std::fmt;

use askama::Template;
use queens_formats::escape_controls;
use serde::{Serialize, Serializer};

use crate::{Case, Growth, OutputFormat, RunResult, Verdict, diagnosis};

/// JUnit XML shows the boards of this many failures, which bounds its size.
const MAX_JUNIT_BOARDS: usize = 100;

/// The results of a [`TestSuite`](crate::TestSuite). It prints as the lines that follow the cases'.
pub struct Report {
    /// The program, as a shell would be given it.
    pub command: String,
    /// Every case, in order.
    pub cases: Vec<Case>,
    /// The smallest failure; a random board has been shrunk.
    pub smallest_failure: Option<Case>,
    /// A shell command that shows it again.
    pub reproduce: Option<String>,
    /// Likely errors in how the program was called.
    pub hints: Vec<String>,
    /// The sizes that were asked for, some of which may have no case. Empty for random boards.
    pub requested_sizes: Vec<usize>,
    /// How the time grows, unless the boards are random.
    pub growth: Option<Growth>,
    /// What was and was not tested.
    pub notes: Vec<String>,
    /// A cause of the failures that an experiment has shown. It replaces the diagnosis.
    pub known_cause: Option<&'static str>,
    /// The language of a source.
    pub language: Option<&'static str>,
    /// How a source takes n.
    pub input: Option<&'static str>,
}

/// How many of the requested sizes, or of the random boards, passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// The number that passed.
    pub passed_count: usize,
    /// The number requested, including any that were skipped or not tested.
    pub total_count: usize,
}

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit<'a> {
    report: &'a Report,
    name: String,
    seconds: f64,
    /// For each case, the body of its failure.
    bodies: Vec<Option<String>>,
    untested_sizes: Vec<usize>,
    notes: String,
}

/// The JSON of a case. Counts are strings, since they can pass 2⁵³.
#[derive(Serialize)]
struct CaseJson<'a> {
    name: &'a str,
    n: usize,
    board: Option<Vec<String>>,
    outcome: Verdict,
    seconds: f64,
    runs: u32,
    failed_runs: u32,
    summary: &'a str,
    details: &'a str,
    given: Option<String>,
    expected: Option<String>,
    invalid: Option<String>,
    repeated: Option<String>,
    missing: Option<String>,
}

impl<'a> From<&'a Case> for CaseJson<'a> {
    fn from(case: &'a Case) -> Self {
        let check = case.result.check.as_deref();
        Self {
            name: &case.name,
            n: case.size,
            board: case
                .build_board()
                .map(|board| board.to_string().lines().map(String::from).collect()),
            outcome: case.result.verdict,
            seconds: case.result.elapsed.as_secs_f64(),
            runs: case.run_count,
            failed_runs: case.failure_count,
            summary: &case.result.summary,
            details: &case.result.details,
            given: check.and_then(|check| check.given).map(|count| count.to_string()),
            expected: check.and_then(|check| check.expected).map(|count| count.to_string()),
            invalid: check.map(|check| check.violations.invalid.to_string()),
            repeated: check.map(|check| check.violations.repeated.to_string()),
            missing: check.map(|check| check.violations.missing.to_string()),
        }
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
    command: &'a str,
    passed: bool,
    #[serde(serialize_with = "serialize_cases")]
    cases: &'a [Case],
    smallest_failure: Option<CaseJson<'a>>,
    reproduce: Option<&'a str>,
    guess: Option<&'a str>,
    format: Option<String>,
    hints: &'a [String],
    language: Option<&'a str>,
    input: Option<&'a str>,
    untested_sizes: Vec<usize>,
    growth: Option<&'a str>,
    growth_ratio: Option<f64>,
    notes: &'a [String],
}

/// Converts one case at a time, since the boards of all may not fit in memory.
fn serialize_cases<S: Serializer>(cases: &[Case], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(CaseJson::from))
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = ReportJson {
            command: &self.command,
            passed: self.count_failures() == 0,
            cases: &self.cases,
            smallest_failure: self.smallest_failure.as_ref().map(CaseJson::from),
            reproduce: self.reproduce.as_deref(),
            guess: self.diagnose(),
            format: self.find_format().map(OutputFormat::to_string),
            hints: &self.hints,
            language: self.language,
            input: self.input,
            untested_sizes: self.list_untested_sizes(),
            growth: self.growth.as_ref().map(|growth| growth.class.name()),
            growth_ratio: self.growth.as_ref().and_then(|growth| growth.ratio),
            notes: &self.notes,
        };
        json.serialize(serializer)
    }
}

impl Report {
    /// Creates the report of `cases`, with no reproduction and no hints.
    pub fn new(command: String, cases: Vec<Case>) -> Self {
        let failures = cases
            .iter()
            .filter(|case| !case.is_passed() && case.result.verdict != Verdict::Skipped);
        let min_size = failures.clone().map(|case| case.size).min();
        let smallest = failures.filter(|case| Some(case.size) == min_size);
        let smallest_failure = smallest
            .min_by_key(|case| case.build_board().map(|board| board.blocked().len()))
            .cloned();
        Self {
            command,
            cases,
            smallest_failure,
            reproduce: None,
            hints: Vec::new(),
            requested_sizes: Vec::new(),
            growth: None,
            notes: Vec::new(),
            known_cause: None,
            language: None,
            input: None,
        }
    }

    /// Creates the report of a program that has one `result` at all `sizes` without being run on them.
    pub fn for_common_failure(command: String, sizes: &[usize], result: &RunResult) -> Self {
        let cases = sizes.iter().map(|&size| Case::for_open_board(size, result.clone()));
        Self { requested_sizes: sizes.into(), ..Self::new(command, cases.collect()) }
    }

    /// Returns the requested sizes that have no case.
    pub fn list_untested_sizes(&self) -> Vec<usize> {
        let is_untested = |size: &usize| self.cases.iter().all(|case| case.size != *size);
        self.requested_sizes.iter().copied().filter(is_untested).collect()
    }

    /// Returns the score. A size that was not tested is not passed.
    pub fn compute_score(&self) -> Score {
        let is_requested = |case: &&Case| {
            self.requested_sizes.is_empty() || self.requested_sizes.contains(&case.size)
        };
        let cases = self.cases.iter().filter(is_requested);
        Score {
            passed_count: cases.clone().filter(|case| case.is_passed()).count(),
            total_count: cases.count() + self.list_untested_sizes().len(),
        }
    }

    pub(crate) fn sum_seconds(&self) -> f64 {
        self.cases.iter().map(|case| case.result.elapsed.as_secs_f64()).sum()
    }

    /// Returns the number of cases that failed or were skipped.
    pub fn count_failures(&self) -> usize {
        self.cases.iter().filter(|case| !case.is_passed()).count()
    }

    /// Returns the one well-known fault that would give these results.
    fn diagnose(&self) -> Option<&'static str> {
        let is_open = self.smallest_failure.as_ref()?.build_board().is_none();
        let can_diagnose = is_open && self.hints.is_empty();
        self.known_cause.or_else(|| can_diagnose.then(|| diagnosis::diagnose(&self.cases))?)
    }

    /// Returns the format of the outputs, from the last one that has its total.
    fn find_format(&self) -> Option<&OutputFormat> {
        let formats =
            self.cases.iter().filter_map(|case| Some(&case.result.check.as_ref()?.format));
        formats.max_by_key(|format| format.total.is_some())
    }

    /// Returns JUnit XML, with a test case for each case.
    pub fn to_junit(&self) -> String {
        let mut failure_count = 0;
        let mut format_body = |case: &Case| {
            failure_count += 1;
            case.describe_failure(failure_count <= MAX_JUNIT_BOARDS)
        };
        let bodies =
            self.cases.iter().map(|case| (!case.is_passed()).then(|| format_body(case))).collect();
        let junit = Junit {
            report: self,
            name: escape_controls(&self.command),
            seconds: self.sum_seconds(),
            bodies,
            untested_sizes: self.list_untested_sizes(),
            notes: escape_controls(&self.notes.join("; ")),
        };
        junit.to_string()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(case) = &self.smallest_failure {
            let board = case.build_board();
            let subject = if board.is_some() { "failing board, shrunk" } else { "failing size" };
            let RunResult { verdict, summary, .. } = &case.result;
            if case.run_count == 0 {
                writeln!(f, "\nevery size fails ({verdict}: {summary})")?;
            } else {
                writeln!(f, "\nsmallest {subject}: n = {} ({verdict}: {summary})", case.size)?;
            }
            let board = board.map_or(String::new(), |board| board.to_string());
            board.lines().try_for_each(|row| writeln!(f, "    {row}"))?;
            case.result.details.lines().try_for_each(|line| writeln!(f, "{line}"))?;
            self.hints.iter().try_for_each(|hint| writeln!(f, "hint: {hint}"))?;
            self.reproduce
                .iter()
                .try_for_each(|command| writeln!(f, "reproduce: {}", escape_controls(command)))?;
            self.diagnose()
                .iter()
                .try_for_each(|cause| writeln!(f, "a guess at the cause: {cause}"))?;
        } else if let Some(format) = self.find_format() {
            writeln!(f, "\nformat: {}", escape_controls(&format.to_option()))?;
        }
        let passed_count = self.cases.len() - self.count_failures();
        if let Some(growth) = self.growth.as_ref().filter(|_| passed_count > 1) {
            writeln!(f, "growth: {growth}")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {}", escape_controls(note)))?;
        let skipped_count =
            self.cases.iter().filter(|case| case.result.verdict == Verdict::Skipped).count();
        write!(f, "\n{passed_count} passed, {} failed", self.count_failures() - skipped_count)?;
        if skipped_count > 0 {
            write!(f, ", {skipped_count} skipped")?;
        }
        Ok(())
    }
}
