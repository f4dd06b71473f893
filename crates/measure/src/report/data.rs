//! The JSON and CSV reports, which have a row for each solver, puzzle and seed.

use serde::Serialize;

use crate::comparison::CaseSummary;
use crate::stored::{v1, v2};
use crate::{Comparison, Measurement, NetTime};

/// A stored row, and metrics that a baseline's reader ignores.
#[derive(Serialize)]
struct JsonRow {
    #[serde(flatten)]
    stored: v2::Row,
    net_seconds: Option<f64>,
    ratio: Option<f64>,
    growth: Option<f64>,
    growth_exponent: Option<f64>,
    seconds_per_node: Option<f64>,
    baseline_seconds: Option<f64>,
    slowdown: Option<f64>,
}

impl JsonRow {
    fn new(summary: &CaseSummary, measurement: &Measurement) -> Self {
        let net_seconds = measurement.compute_net_time().and_then(NetTime::to_exact_seconds);
        Self {
            stored: v2::Row::new(summary.case, measurement),
            net_seconds,
            ratio: net_seconds
                .zip(summary.fastest_seconds)
                .map(|(seconds, fastest)| seconds / fastest),
            growth: summary.growth.map(|growth| growth.factor),
            growth_exponent: summary.growth.and_then(|growth| growth.exponent),
            seconds_per_node: measurement.compute_seconds_per_node(),
            baseline_seconds: measurement.baseline_seconds,
            slowdown: summary.case.slowdown,
        }
    }
}

/// The fields are the columns. New ones go last, since scripts select columns by position.
#[derive(Serialize)]
struct CsvRow<'a> {
    solver: &'a str,
    program: bool,
    n: usize,
    status: v1::Status,
    answer: Option<&'a str>,
    fault: Option<&'a str>,
    seconds: Option<f64>,
    spread: Option<f64>,
    samples: Option<usize>,
    ratio: Option<f64>,
    growth: Option<f64>,
    nodes: Option<u64>,
    tests: Option<u64>,
    seconds_per_node: Option<f64>,
    peak_bytes: Option<u64>,
    baseline_seconds: Option<f64>,
    format_version: u32,
    queens_version: &'a str,
    cpu: &'a str,
    simd: &'a str,
    threads: usize,
    task: &'a str,
    budget_seconds: f64,
    seed: Option<u64>,
    puzzle: Option<String>,
    startup_seconds: Option<f64>,
    net_seconds: Option<f64>,
    growth_exponent: Option<f64>,
    swaps_made: Option<u64>,
    slowdown: Option<f64>,
}

pub fn format_json(comparison: &Comparison) -> String {
    let summaries = comparison.summarize_puzzles();
    let rows = summaries.iter().flatten().flat_map(|summary| {
        summary.case.measurements.iter().map(|measurement| JsonRow::new(summary, measurement))
    });
    let file = v2::File::new(comparison, rows.collect());
    serde_json::to_string_pretty(&file).expect("the rows are serializable") + "\n"
}

pub fn format_csv(comparison: &Comparison) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for summary in comparison.summarize_puzzles().iter().flatten() {
        let case = summary.case;
        for measurement in &case.measurements {
            let json = JsonRow::new(summary, measurement);
            let timing = measurement.timing;
            let row = CsvRow {
                solver: &case.solver,
                program: case.is_program,
                n: case.puzzle.size,
                status: measurement.status.into(),
                answer: measurement.answer.as_deref(),
                fault: measurement.failure.as_deref(),
                seconds: timing.map(|timing| timing.seconds),
                spread: timing.and_then(|timing| timing.spread),
                samples: timing.map(|timing| timing.sample_count),
                ratio: json.ratio,
                growth: json.growth,
                nodes: measurement.work.nodes,
                tests: measurement.work.tests,
                seconds_per_node: json.seconds_per_node,
                peak_bytes: measurement.peak_bytes,
                baseline_seconds: measurement.baseline_seconds,
                format_version: v2::FORMAT_VERSION,
                queens_version: &comparison.queens_version,
                cpu: &comparison.environment.cpu,
                simd: &comparison.environment.simd,
                threads: comparison.environment.threads,
                task: comparison.task.name(),
                budget_seconds: comparison.budget_seconds,
                seed: measurement.seed,
                puzzle: case.puzzle.get_path().map(escape_path),
                startup_seconds: timing
                    .and_then(|timing| timing.startup)
                    .map(|startup| startup.seconds),
                net_seconds: json.net_seconds,
                growth_exponent: json.growth_exponent,
                swaps_made: measurement.work.swaps_made,
                slowdown: json.slowdown,
            };
            writer.serialize(row).expect("writing to memory cannot fail");
        }
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every field is text")
}

/// Returns an equivalent path that a spreadsheet cannot take for a formula.
fn escape_path(path: &str) -> String {
    let prefix = if path.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    format!("{prefix}{}", queens_formats::escape_controls(path))
}
