//! A class's scores as a table, CSV and JSON.

use std::fmt;

use comfy_table::{Table, presets};
use itertools::Itertools;
use queens_core::Task;
use queens_formats::escape_controls;
use queens_judge::{Report, TestSuite, Verdict, format_sizes};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Grade, StrayFile};

const MAX_TABLE_REMARK_LENGTH: usize = 70;

/// The grades of a class. They print as a table.
pub struct Scores<'a> {
    /// One for each submission, in order of file name.
    pub grades: Vec<Grade<'a>>,
    pub(crate) stray_files: &'a [StrayFile],
    pub(crate) suite: TestSuite,
}

/// The columns of CSV, and the keys of JSON.
#[derive(Serialize)]
struct Row {
    submission: String,
    /// Empty if the submission could not be graded, so that it is not taken for 0.
    passed: Option<usize>,
    total: usize,
    growth: Option<&'static str>,
    language: Option<&'static str>,
    input: Option<&'static str>,
    smallest_failure: Option<usize>,
    outcome: Option<Verdict>,
    remark: String,
    file: String,
}

impl Scores<'_> {
    fn list_rows(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Row> {
        self.grades.iter().map(move |grade| {
            let report = grade.report.as_ref().ok();
            let failure = report.and_then(|report| report.smallest_failure.as_ref());
            Row {
                submission: escape(&grade.submission.name),
                passed: report.map(|report| report.compute_score().passed_count),
                total: self.suite.sizes.len(),
                growth: report
                    .map(|it| it.growth.as_ref().map_or("inconclusive", |it| it.class.name())),
                language: report.and_then(|report| report.language),
                input: report.and_then(|report| report.input),
                smallest_failure: failure.map(|case| case.size),
                outcome: report
                    .map(|_| failure.map_or(Verdict::Correct, |case| case.result.verdict)),
                remark: escape(&match &grade.report {
                    Ok(report) => summarize_report(report),
                    Err(reason) => format!("not graded: {reason}"),
                }),
                file: escape(&grade.submission.file_name),
            }
        })
    }

    /// Returns CSV, with a row for each submission. No cell is a spreadsheet formula.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.list_rows(escape_cell) {
            writer.serialize(row).expect("a row is flat, and memory can be written");
        }
        String::from_utf8(writer.into_inner().expect("memory can be written")).expect("it is text")
    }

    /// Returns JSON, in which each submission also has its whole report.
    pub fn to_json(&self) -> Value {
        let submissions = self.list_rows(str::to_owned).zip(&self.grades).map(|(row, grade)| {
            let mut value = json!(row);
            value["report"] = json!(grade.report.as_ref().ok());
            value
        });
        json!({
            "sizes": self.suite.sizes,
            "task": self.suite.settings.task.map(Task::name),
            "submissions": Vec::from_iter(submissions),
            "stray_files": self.stray_files,
        })
    }

    /// Returns a line for each stray file, and any advice on the options.
    pub fn list_notes(&self) -> Vec<String> {
        let strays = self.stray_files.iter().map(|stray| {
            format!("not a submission: {} ({})", escape_line(&stray.file_name), stray.reason)
        });
        let failures =
            self.grades.iter().filter_map(|it| it.report.as_ref().ok()?.smallest_failure.as_ref());
        let hints = failures.filter_map(|case| case.result.check.as_ref()?.hints.first());
        let advice = [("--task find", "one valid board"), ("--task count", "a correct count")].map(
            |(option, answer)| {
                let count = hints.clone().filter(|hint| hint.ends_with(option)).count();
                (count > 0).then(|| {
                    format!("note: {count} of the failing submissions printed {answer}; if that is enough, use {option}")
                })
            },
        );
        strays.chain(advice.into_iter().flatten()).collect()
    }
}

impl fmt::Display for Scores<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name_counts = self.grades.iter().counts_by(|grade| &grade.submission.name);
        let mut table = Table::new();
        let header = ["submission", "passed", "language", "input", "growth", "remark"];
        table.load_style(presets::NOTHING).set_header(header);
        for (row, grade) in self.list_rows(escape_line).zip(&self.grades) {
            let is_shared = name_counts[&grade.submission.name] > 1;
            let ellipsis =
                if row.remark.chars().count() > MAX_TABLE_REMARK_LENGTH { "..." } else { "" };
            table.add_row([
                if is_shared {
                    format!("{} ({})", row.submission, row.file)
                } else {
                    row.submission
                },
                row.passed.map_or("-".into(), |count| format!("{count}/{}", row.total)),
                row.language.unwrap_or("-").into(),
                row.input.unwrap_or("-").into(),
                row.growth.unwrap_or("-").into(),
                format!("{:.MAX_TABLE_REMARK_LENGTH$}{ellipsis}", row.remark),
            ]);
        }
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        f.write_str(&table.trim_fmt())
    }
}

/// Returns why `report` has less than the full score, in one line.
fn summarize_report(report: &Report) -> String {
    match &report.smallest_failure {
        Some(case) if case.run_count == 0 => {
            format!("{}: {}", case.result.verdict, case.result.summary)
        }
        Some(case) => {
            format!("{} at n = {}: {}", case.result.verdict, case.size, case.result.summary)
        }
        None if report.list_untested_sizes().is_empty() => String::new(),
        None => {
            let sizes = Vec::from_iter(report.cases.iter().map(|case| case.size));
            format!("n is fixed in the source; only n = {} was tested", format_sizes(&sizes))
        }
    }
}

/// Escapes every control character, line feeds and tabs included.
pub fn escape_line(text: &str) -> String {
    escape_controls(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Puts an apostrophe before text that a spreadsheet would evaluate. Where the list separator is a
/// semicolon, a cell also starts after each of those.
fn escape_cell(text: &str) -> String {
    let escape_part = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.into() }
    };
    Vec::from_iter(escape_line(text).split(';').map(escape_part)).join(";")
}
