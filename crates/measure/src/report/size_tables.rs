//! The report on open boards: a table for each size, and a summary of the times.

use super::Document;
use super::columns::{self, ColumnSet, format_answer, format_name, format_time_or_status};
use crate::units::{format_count, format_percentage, format_time};
use crate::{Case, Comparison, Status};

/// The width that the summary is split to fit.
const MAX_LINE_WIDTH: usize = 100;
/// A time, as in `1.23 ms`.
const TIME_WIDTH: usize = 7;
const COLUMN_GAP: usize = 2;

impl Comparison {
    /// Whether the sizes are spaced geometrically, so that a logarithmic scale suits them.
    pub(crate) fn has_geometric_sizes(&self) -> bool {
        let mut sizes = Vec::from_iter(self.cases.iter().map(|case| case.puzzle.size));
        sizes.dedup();
        let has_large_step =
            sizes.windows(2).any(|pair| pair[1] >= 2 * pair[0] && pair[1] > pair[0] + 10);
        has_large_step && sizes[0] > 0 && sizes[sizes.len() - 1] >= 8 * sizes[0]
    }
}

pub fn add_tables(comparison: &Comparison, document: &mut Document) {
    use columns::{
        BASELINE, EXPONENT, GROWTH, MEMORY, NET, NODES, PER_NODE, RATIO, SLOWDOWN, SPREAD, TESTS,
        TIME,
    };
    let summaries = comparison.summarize_puzzles();
    let has_baseline = comparison
        .cases
        .iter()
        .flat_map(|case| &case.measurements)
        .any(|m| m.baseline_seconds.is_some());
    let trend = match (has_baseline, comparison.has_geometric_sizes()) {
        (true, _) => [BASELINE, SLOWDOWN],
        (false, true) => [GROWTH, EXPONENT],
        (false, false) => [PER_NODE, GROWTH],
    };
    let columns = [TIME, SPREAD, NET, RATIO, NODES, TESTS, trend[0], trend[1], MEMORY];
    let columns = ColumnSet::select(&columns, &summaries);
    let has_summary = summaries.len() > 1;
    for group in &summaries {
        let answer = group.iter().find_map(|summary| summary.case.get_answer());
        let answer =
            answer.map_or(String::new(), |answer| format!(": {} (checked)", format_answer(answer)));
        let measured = group.iter().filter(|s| {
            !has_summary || !matches!(s.case.summarize_status(), Status::Skipped | Status::Declined)
        });
        let rows =
            measured.map(|summary| columns.list_cells(vec![format_name(summary.case)], summary));
        let table =
            document.format_table(1, [columns.list_headers(&["solver"])].into_iter().chain(rows));
        let title = format!("n = {}{answer}", group[0].case.puzzle.size);
        let seed_lines = group.iter().filter_map(|summary| describe_seeds(summary.case));
        document.add_block([title, table].into_iter().chain(seed_lines));
    }
    if has_summary {
        add_summary(comparison, document);
    }
    document.add_lines(columns.list_legend(comparison));
}

/// Returns the line that describes the seeds of a randomised solver.
fn describe_seeds(case: &Case) -> Option<String> {
    case.measurements[0].seed?;
    let seed_count = case.measurements.len();
    let format_fraction =
        |status| format_percentage(case.count_status(status) as f64 / seed_count as f64);
    let mut line =
        format!("  {}: {seed_count} seed{}", case.solver, if seed_count == 1 { "" } else { "s" });
    let times = case.measurements.iter().filter_map(|m| m.timing).map(|timing| timing.seconds);
    if let Some((min, max)) =
        times.clone().reduce(f64::min).zip(times.reduce(f64::max)).filter(|_| seed_count > 1)
    {
        line += &format!(", from {} to {}", format_time(min), format_time(max));
    }
    line += &format!("; {} gave up", format_fraction(Status::GaveUp));
    if case.count_status(Status::OverBudget) > 0 {
        line += &format!("; {} over budget", format_fraction(Status::OverBudget));
    }
    if let Some(swap_count) = case.compute_median_count(|m| m.work.swaps_made) {
        line += &format!("; {} swaps made", format_count(swap_count));
    }
    Some(line)
}

fn add_summary(comparison: &Comparison, document: &mut Document) {
    let groups = Vec::from_iter(comparison.cases.chunk_by(|a, b| a.puzzle == b.puzzle));
    let format_header = |cases: &&[Case]| format!("n = {}", cases[0].puzzle.size);
    let name_width =
        groups[0].iter().map(|case| format_name(case).chars().count()).max().unwrap_or(0);
    let cell_width =
        groups.iter().map(|cases| format_header(cases).len()).fold(TIME_WIDTH, usize::max);
    let column_count =
        (MAX_LINE_WIDTH.saturating_sub(name_width) / (cell_width + COLUMN_GAP)).max(1);
    for groups in groups.chunks(column_count) {
        let header =
            Vec::from_iter(["time".into()].into_iter().chain(groups.iter().map(format_header)));
        let rows = groups[0].iter().enumerate().map(|(index, first)| {
            let times = groups.iter().map(|cases| format_time_or_status(&cases[index]));
            [format_name(first)].into_iter().chain(times).collect()
        });
        document.add_block([document.format_table(1, [header].into_iter().chain(rows))]);
    }
}
