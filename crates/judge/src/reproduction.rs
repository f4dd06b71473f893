//! The options of the `queens test` command that shows a failure again.

use std::time::Duration;

use itertools::Itertools;

use crate::{Case, TestSuite, Verdict};

/// A run that takes longer may exceed the default timeout, so its reproduction states the suite's.
const MAX_QUICK_RUN: Duration = Duration::from_secs(1);

impl TestSuite {
    /// Returns the options of `queens test` that show the failure of `case`, each after a space.
    pub fn format_reproduction_options(&self, case: &Case) -> String {
        let is_whole_suite = self.boards.is_some() || case.needs_other_cases;
        let sizes = if is_whole_suite { &self.sizes[..] } else { &[case.size] };
        let mut options = format!(" --sizes {}", format_sizes(sizes));
        if let Some(boards) = self.boards {
            options += &format!(" --boards {} --seed {}", boards.count, boards.seed);
        }
        options += &self.settings.to_options();
        if case.result.verdict == Verdict::TimedOut || case.result.elapsed > MAX_QUICK_RUN {
            options += &format!(" --timeout {}ms", self.timeout.as_millis().max(1));
        }
        if self.repeat_count > 1 {
            options += &format!(" --repeat {}", self.repeat_count);
        }
        options
    }
}

/// Formats ascending sizes as `--sizes` takes them: `4..8,12`.
pub fn format_sizes(sizes: &[usize]) -> String {
    let format_range = |range: &[usize]| match range {
        [first, .., last] => format!("{first}..{last}"),
        _ => range[0].to_string(),
    };
    sizes.chunk_by(|size, next| size + 1 == *next).map(format_range).join(",")
}
