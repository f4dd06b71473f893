//! The columns that describe a case.

use crate::comparison::CaseSummary;
use crate::units::{
    format_bytes, format_count, format_growth_factor, format_percentage, format_ratio, format_time,
};
use crate::{Case, Comparison, NetTime, Status};

const NOT_APPLICABLE: &str = "-";
const LEGEND_WIDTH: usize = 100;

#[derive(Clone, Copy)]
pub struct Column {
    pub header: &'static str,
    /// Its entry in the legend; empty if the header is enough.
    meaning: &'static str,
    format_cell: fn(&CaseSummary) -> Option<String>,
}

pub const ANSWER: Column = Column {
    header: "answer",
    meaning: "",
    format_cell: |s| s.case.get_answer().map(format_answer),
};
pub const TIME: Column = Column {
    header: "time",
    meaning: "the median run",
    format_cell: |s| match s.case.summarize_status() {
        Status::OverBudget => Some("over budget".into()),
        _ => Some(format_time_or_status(s.case)),
    },
};
pub const SPREAD: Column = Column {
    header: "±",
    meaning: "its spread",
    format_cell: |s| s.case.compute_spread().map(format_percentage),
};
pub const NET: Column = Column {
    header: "net",
    meaning: "without start-up",
    format_cell: |s| {
        s.case
            .compute_net_time()
            .filter(|_| s.case.is_program)
            .map(|net| format_net(net, format_time))
    },
};
pub const RATIO: Column = Column {
    header: "ratio",
    meaning: "net, to the fastest",
    format_cell: |s| {
        let fastest = s.fastest_seconds?;
        Some(format_net(s.case.compute_net_time()?, |seconds| format_ratio(seconds / fastest)))
    },
};
pub const SEEDS: Column = Column {
    header: "seeds",
    meaning: "",
    format_cell: |s| s.case.measurements[0].seed.map(|_| s.case.measurements.len().to_string()),
};
pub const UNFINISHED: Column = Column {
    header: "unfinished",
    meaning: "seeds that gave up or were over budget",
    format_cell: |s| {
        let count = s.case.count_status(Status::GaveUp) + s.case.count_status(Status::OverBudget);
        (count > 0 && s.case.measurements.len() > 1).then(|| count.to_string())
    },
};
pub const NODES: Column = Column {
    header: "nodes",
    meaning: "partial placements",
    format_cell: |s| s.case.compute_median_count(|m| m.work.nodes).map(format_count),
};
pub const TESTS: Column = Column {
    header: "tests",
    meaning: "squares, whole candidates or swaps tried",
    format_cell: |s| s.case.compute_median_count(|m| m.work.tests).map(format_count),
};
pub const PER_NODE: Column = Column {
    header: "per node",
    meaning: "",
    format_cell: |s| s.case.compute_median(|m| m.compute_seconds_per_node()).map(format_time),
};
pub const GROWTH: Column = Column {
    header: "growth",
    meaning: "of the time, for each step of 1 in n",
    format_cell: |s| s.growth.map(|growth| format_growth_factor(growth.factor)),
};
pub const EXPONENT: Column = Column {
    header: "power",
    meaning: "the same growth as a power of n",
    format_cell: |s| s.growth?.exponent.map(|exponent| format!("n^{exponent:.2}")),
};
pub const BASELINE: Column = Column {
    header: "baseline",
    meaning: "",
    format_cell: |s| s.case.compute_median(|m| m.baseline_seconds).map(format_time),
};
pub const SLOWDOWN: Column = Column {
    header: "change",
    meaning: "from the baseline, after calibration",
    format_cell: |s| s.case.slowdown.map(format_ratio),
};
pub const MEMORY: Column = Column {
    header: "memory",
    meaning: "a solver's peak heap, or a program's peak resident set",
    format_cell: |s| s.case.compute_median_count(|m| m.peak_bytes).map(format_bytes),
};

/// The columns of a report's tables.
pub struct ColumnSet(Vec<Column>);

impl ColumnSet {
    /// Selects those of `columns` that have a value for any of `summaries`.
    pub fn select(columns: &[Column], summaries: &[Vec<CaseSummary>]) -> Self {
        let has_value =
            |column: &Column| summaries.iter().flatten().any(|s| (column.format_cell)(s).is_some());
        Self(columns.iter().copied().filter(has_value).collect())
    }

    pub fn list_headers(&self, labels: &[&str]) -> Vec<String> {
        labels
            .iter()
            .copied()
            .chain(self.0.iter().map(|column| column.header))
            .map(Into::into)
            .collect()
    }

    pub fn list_cells(&self, labels: Vec<String>, summary: &CaseSummary) -> Vec<String> {
        let cells = self.0.iter().map(|column| (column.format_cell)(summary));
        labels.into_iter().chain(cells.map(|cell| cell.unwrap_or(NOT_APPLICABLE.into()))).collect()
    }

    /// Returns the legend's lines.
    pub fn list_legend(&self, comparison: &Comparison) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for Column { header, meaning, .. } in
            self.0.iter().filter(|column| !column.meaning.is_empty())
        {
            let entry = format!("{header}: {meaning}.");
            match lines.last_mut() {
                Some(line) if line.len() + entry.len() < LEGEND_WIDTH => {
                    *line += &format!(" {entry}")
                }
                _ => lines.push(entry),
            }
        }
        let mut add_note = |applies: fn(&Case) -> bool, note: &str| {
            lines.extend(comparison.cases.iter().any(applies).then(|| note.into()));
        };
        add_note(
            |case| case.measurements.len() > 1,
            "A randomised solver shows medians over its seeds, and the spread between them.",
        );
        add_note(
            |case| case.count_status(Status::OverBudget) > 0,
            "over: stopped at the budget, so it has no time and no ratio.",
        );
        add_note(
            |case| case.is_program,
            "(prog): an outside program, whose time includes its start-up. <: within the noise of that.",
        );
        lines
    }
}

pub fn format_net(net: NetTime, format_seconds: impl Fn(f64) -> String) -> String {
    format!("{}{}", if net.is_upper_bound { "<" } else { "" }, format_seconds(net.seconds))
}

pub fn format_answer(answer: &str) -> String {
    answer.parse().map_or(answer.into(), queens_formats::format_thousands)
}

pub fn format_name(case: &Case) -> String {
    format!("{}{}", case.solver, if case.is_program { " (prog)" } else { "" })
}

pub fn format_time_or_status(case: &Case) -> String {
    let status = match case.summarize_status() {
        Status::Ok | Status::Skipped => "",
        Status::OverBudget => "over",
        Status::Declined => "limit",
        Status::GaveUp => "gave up",
        Status::Failed => "FAILED",
    };
    case.compute_seconds().map_or(status.into(), format_time)
}
