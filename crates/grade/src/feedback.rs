//! The page of plain text that a student gets.

use itertools::Itertools;

use crate::Grade;
use crate::scores::escape_line;

impl Grade<'_> {
    /// Returns the score, each size's verdict, and the smallest failure with its evidence, likely
    /// cause and reproduction. It says nothing of other submissions.
    pub fn format_feedback(&self) -> String {
        let name = escape_line(&self.submission.file_name);
        let report = match &self.report {
            Ok(report) => report,
            Err(reason) => return format!("{name} could not be graded: {}\n", escape_line(reason)),
        };
        let score = report.compute_score();
        let is_run = report.cases.iter().any(|case| case.run_count > 0);
        let cases = report.cases.iter().filter(|_| is_run).map(|case| format!("\n{case}")).join("");
        format!(
            "{name}: {} of {} sizes passed\n{cases}{}{report}\n",
            score.passed_count,
            score.total_count,
            if is_run { "\n" } else { "" }
        )
    }
}
