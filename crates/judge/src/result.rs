//! What a check found.

use std::fmt;

use crate::OutputFormat;

/// The number of boards with each kind of violation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViolationCounts {
    /// Boards that are not solutions.
    pub invalid: u128,
    /// Solutions that were listed before.
    pub repeated: u128,
    /// Solutions that are not listed; a lower bound if the puzzle was not counted.
    pub missing: u128,
}

/// The judgement of one output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckResult {
    /// Whether the output answers the task correctly.
    pub is_correct: bool,
    /// The format that it was read in.
    pub format: OutputFormat,
    /// What was read, such as `2 boards, as lists of 1-based columns`.
    pub description: String,
    /// The finding, in one line.
    pub summary: String,
    /// Each kind of violation with an example, and the text that was ignored.
    pub details: Vec<String>,
    /// Options with which the output would pass.
    pub hints: Vec<String>,
    /// The number of solutions that the output gives, as boards or else as a total.
    pub given: Option<i128>,
    /// The number of solutions, if the task is about all of them and they were counted.
    pub expected: Option<u128>,
    /// The violations among its boards.
    pub violations: ViolationCounts,
    /// The number of boards that have a queen.
    pub board_count: u64,
    /// The number of boards that have none.
    pub empty_board_count: u64,
}

impl CheckResult {
    /// Returns the lines that explain the finding.
    pub(crate) fn format_evidence(&self) -> String {
        let header =
            [format!("read: {}", self.description), format!("format: {}", self.format.to_option())];
        let hints = self.hints.iter().map(|hint| format!("hint: {hint}"));
        let lines = Vec::from_iter(header.into_iter().chain(self.details.clone()).chain(hints));
        queens_formats::escape_controls(&lines.join("\n"))
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_correct { "right" } else { "wrong" };
        write!(f, "{}\n{verdict}: {}", self.format_evidence(), self.summary)
    }
}

/// Returns `1 board` or `2 boards`.
pub fn format_count(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
