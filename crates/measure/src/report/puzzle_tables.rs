//! The report on puzzle files: a row for each puzzle and target, and a summary for each target.

use std::path::{Path, PathBuf};

use super::Document;
use super::columns::{self, ColumnSet, format_name};
use crate::case::FOUND;
use crate::units::format_time;
use crate::{Case, Comparison, Status};

/// A column of the summary that counts the cases with a status.
struct StatusColumn {
    header: &'static str,
    status: Status,
}

const STATUS_COLUMNS: [StatusColumn; 5] = [
    StatusColumn { header: "decided", status: Status::Ok },
    StatusColumn { header: "timed out", status: Status::OverBudget },
    StatusColumn { header: "gave up", status: Status::GaveUp },
    StatusColumn { header: "declined", status: Status::Declined },
    StatusColumn { header: "failed", status: Status::Failed },
];

pub fn add_tables(comparison: &Comparison, document: &mut Document) {
    use columns::{
        ANSWER, BASELINE, MEMORY, NET, NODES, SEEDS, SLOWDOWN, SPREAD, TIME, UNFINISHED,
    };
    let summaries = comparison.summarize_puzzles();
    let columns = [ANSWER, TIME, SPREAD, NET, SEEDS, UNFINISHED, NODES, BASELINE, SLOWDOWN, MEMORY];
    let columns = ColumnSet::select(&columns, &summaries);
    let directory = find_common_directory(comparison);
    let rows = summaries.iter().flatten().map(|summary| {
        let path = Path::new(summary.case.puzzle.get_path().unwrap_or_default());
        let name =
            document.escape_text(&path.strip_prefix(&directory).unwrap_or(path).to_string_lossy());
        columns.list_cells(vec![name, format_name(summary.case)], summary)
    });
    let table = document
        .format_table(2, [columns.list_headers(&["puzzle", "solver"])].into_iter().chain(rows));
    document.add_block([table]);
    add_summary(comparison, document);

    let mut legend = columns.list_legend(comparison);
    legend.push(
        "total time: of the decided puzzles, plus the budget for each that timed out.".into(),
    );
    let unconfirmed_puzzles = summaries.iter().filter(|group| {
        let answers = Vec::from_iter(group.iter().filter_map(|summary| summary.case.get_answer()));
        matches!(answers[..], [answer] if answer != FOUND)
    });
    legend.push(format!(
        "Every board is checked. Other answers are compared between solvers; {} came from only one.",
        unconfirmed_puzzles.count()
    ));
    document.add_lines(legend);
}

fn find_common_directory(comparison: &Comparison) -> PathBuf {
    let directories =
        comparison.cases.iter().filter_map(|case| Path::new(case.puzzle.get_path()?).parent());
    let common = directories.map(PathBuf::from).reduce(|common, directory| {
        common
            .iter()
            .zip(&directory)
            .take_while(|(a, b)| a == b)
            .map(|(component, _)| component)
            .collect()
    });
    common.unwrap_or_default()
}

fn add_summary(comparison: &Comparison, document: &mut Document) {
    let is_shown = |column: &&StatusColumn| {
        matches!(column.status, Status::Ok | Status::OverBudget)
            || comparison.cases.iter().any(|case| case.summarize_status() == column.status)
    };
    let status_columns = Vec::from_iter(STATUS_COLUMNS.iter().filter(is_shown));
    let has_program = comparison.cases.iter().any(|case| case.is_program);
    let mut header = vec!["solver"];
    header.extend(status_columns.iter().map(|column| column.header));
    header.push("total time");
    header.extend(has_program.then_some("net"));
    let mut rows = vec![Vec::from_iter(header.into_iter().map(String::from))];
    for target in comparison.list_targets() {
        let cases = comparison.cases.iter().filter(|case| case.solver == target.solver);
        let count_cases =
            |status| cases.clone().filter(|case| case.summarize_status() == status).count();
        let format_total = |get_seconds: fn(&Case) -> Option<f64>| {
            let timeout_seconds =
                count_cases(Status::OverBudget) as f64 * comparison.budget_seconds;
            let total = cases.clone().filter_map(get_seconds).sum::<f64>() + timeout_seconds;
            if total > 0.0 { format_time(total) } else { "-".into() }
        };
        let mut row = vec![format_name(target)];
        row.extend(status_columns.iter().map(|column| count_cases(column.status).to_string()));
        row.push(format_total(Case::compute_seconds));
        row.extend(
            has_program.then(|| format_total(|case| Some(case.compute_net_time()?.seconds))),
        );
        rows.push(row);
    }
    document.add_block([document.format_table(1, rows)]);
}
