//! The result of a regression check, and its summary.

use std::collections::{BTreeMap, BTreeSet};

use crate::Case;

/// The most labels in one line of the summary.
const MAX_LABEL_COUNT: usize = 12;

/// How a run compares with its baseline.
#[derive(Debug, Default)]
pub struct Findings {
    /// The number of rows whose answers and work counts were compared.
    pub compared_row_count: usize,
    /// What became worse.
    pub regressions: Vec<String>,
    /// The baseline's rows that this run did not finish, so that nothing is known of them.
    pub unchecked: Vec<String>,
    /// How this run's environment differs from the baseline's.
    pub differences: BTreeSet<String>,
    pub(super) tolerance: Option<f64>,
    pub(super) judged_case_count: usize,
    pub(super) unjudged_cases: BTreeMap<UnjudgedReason, Vec<Case>>,
    pub(super) omitted_case_count: usize,
    pub(super) new_case_count: usize,
}

/// Why the time of a case was not judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UnjudgedReason {
    Disabled,
    NoCalibration,
    OtherEnvironment,
    TooShort,
    TooNoisy,
}

impl Findings {
    /// Returns lines that say which times were judged, and which cases were not.
    pub fn list_summary_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(tolerance) = self.tolerance.filter(|_| self.judged_case_count > 0) {
            lines.push(format!(
                "time judged in {}, with a tolerance of {}%",
                format_case_count(self.judged_case_count),
                (tolerance * 1e4).round() / 100.0
            ));
        }
        for (reason, cases) in &self.unjudged_cases {
            let reason = match reason {
                UnjudgedReason::Disabled => "--tolerance is none".into(),
                UnjudgedReason::NoCalibration => {
                    "a baseline of format 1 has no calibration; save it again, or give --tolerance"
                        .into()
                }
                UnjudgedReason::OtherEnvironment => {
                    "the CPU, SIMD level or thread count differs; give --tolerance to judge anyway"
                        .into()
                }
                UnjudgedReason::TooShort => format!("too short to judge: {}", format_labels(cases)),
                UnjudgedReason::TooNoisy => format!("too noisy to judge: {}", format_labels(cases)),
            };
            lines.push(format!("time not judged in {}: {reason}", format_case_count(cases.len())));
        }
        if self.omitted_case_count > 0 {
            lines.push(format!(
                "not run: {} of the baseline",
                format_case_count(self.omitted_case_count)
            ));
        }
        if self.new_case_count > 0 {
            lines.push(format!(
                "no finished row in the baseline: {}",
                format_case_count(self.new_case_count)
            ));
        }
        lines
    }
}

fn format_case_count(count: usize) -> String {
    format!("{count} case{}", if count == 1 { "" } else { "s" })
}

/// Groups the sizes of each solver: `bits at n = 4, 5; sets at n = 4`.
fn format_labels(cases: &[Case]) -> String {
    let mut cases = Vec::from_iter(cases);
    cases.sort_by_key(|case| &case.solver);
    let is_same_group = |a: &&Case, b: &&Case| a.solver == b.solver && a.puzzle.file.is_none();
    let mut labels = Vec::from_iter(cases.chunk_by(is_same_group).map(|group| {
        let sizes = group[1..].iter().map(|case| format!(", {}", case.puzzle.size));
        group[0].format_label() + &String::from_iter(sizes)
    }));
    if labels.len() > MAX_LABEL_COUNT {
        labels.truncate(MAX_LABEL_COUNT);
        labels.push("and more, which have no `slowdown` in --format csv".into());
    }
    labels.join("; ")
}
