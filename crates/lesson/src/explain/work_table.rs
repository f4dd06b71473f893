//! A [`WorkReport`] as a table, Markdown or CSV.

use std::collections::BTreeSet;
use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use super::quantity::{Quantity, format_scientific};
use super::tree_size::describe_estimates;
use super::work::{Point, Series, Unit, WorkReport};

const HEADER: [&str; 9] =
    ["SOLVER", "TIME", "SPACE", "UNIT", "N", "BOUND", "WORK", "WORK/BOUND", "GROWTH"];
/// The columns before this index describe the solver, and the others one size.
const FIRST_NUMBER_COLUMN: usize = 4;

fn format_or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// Formats a ratio to three significant digits, or to two in E notation.
fn format_ratio(log10: f64) -> String {
    if (-3.0..3.0).contains(&log10) {
        format!("{:.*}", (2.0 - log10.floor()) as usize, 10f64.powf(log10))
    } else {
        format_scientific(log10, 1, "e")
    }
}

/// Formats the work at `point` over the work at `previous`, if that is the next smaller size.
fn format_growth(previous: &Point, point: &Point) -> Option<String> {
    let log10 = point.work?.log10() - previous.work?.log10();
    (previous.n + 1 == point.n && log10.is_finite()).then(|| format!("{:.1}x", 10f64.powf(log10)))
}

impl Series {
    /// Returns its table rows. They end at the last size with counted work.
    fn list_rows(&self) -> Vec<Vec<String>> {
        let mut description = vec![
            self.solver.into(),
            format_or_dash(self.bounds.map(|bounds| bounds.time)),
            format_or_dash(self.bounds.map(|bounds| bounds.space)),
            format_or_dash(self.unit.map(Unit::name)),
        ];
        if self.unit.is_none() {
            description.resize(HEADER.len(), "-".into());
            return vec![description];
        }
        let last_index = self.points.iter().rposition(|point| point.work.is_some()).unwrap_or(0);
        let points = self.points.iter().take(last_index + 1).enumerate();
        Vec::from_iter(points.map(|(index, point)| {
            let mut row =
                std::mem::replace(&mut description, vec![String::new(); FIRST_NUMBER_COLUMN]);
            let growth =
                self.points[..index].last().and_then(|previous| format_growth(previous, point));
            row.extend([
                point.n.to_string(),
                format_or_dash(point.bound),
                format_or_dash(point.work),
                format_or_dash(point.compute_log10_ratio().map(format_ratio)),
                format_or_dash(growth),
            ]);
            row
        }))
    }
}

impl WorkReport {
    fn build_table(&self) -> Table {
        // One size has no growth.
        let column_count = HEADER.len() - usize::from(self.size_count == 1);
        let rows = self.series.iter().flat_map(Series::list_rows);
        let mut table = Table::new();
        table
            .set_header(&HEADER[..column_count])
            .add_rows(rows.map(|row| row[..column_count].to_vec()));
        for column in table.column_iter_mut().skip(FIRST_NUMBER_COLUMN) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        table
    }

    fn list_definitions(&self) -> Vec<String> {
        let mut lines = vec![
            "BOUND: the time bound's expression at this n, without its constant factor".into(),
        ];
        if self.size_count > 1 {
            lines.push("GROWTH: the work over that at n − 1; n! grows by a factor of n".into());
        }
        let units = BTreeSet::from_iter(self.series.iter().filter_map(|series| series.unit));
        lines.extend(units.iter().map(|unit| format!("{}: {}", unit.name(), unit.definition())));
        if self.series.iter().flat_map(|series| &series.points).any(|point| point.work.is_none()) {
            lines.push(
                "No work is shown where a solver reports no steps, or counting them would be slow."
                    .into(),
            );
        }
        lines
    }

    /// Returns the table and its notes in Markdown.
    pub fn format_markdown(&self) -> String {
        let mut text = format!("{}\n\n", self.build_table().load_style(presets::ASCII_MARKDOWN));
        text.extend(self.list_definitions().iter().map(|line| format!("- {line}\n")));
        if self.has_estimate() {
            text += &format!("\n{}\n", describe_estimates());
        }
        text
    }

    /// Returns a CSV row for each solver and size. A value that is not known is empty, and
    /// `standard_error` is 0 for counted work.
    pub fn format_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write_record =
            |record: &[String]| writer.write_record(record).expect("a Vec accepts any write");
        write_record(
            &["solver", "time", "space", "unit", "n", "bound", "work", "standard_error"]
                .map(String::from),
        );
        for series in &self.series {
            for point in &series.points {
                let format_error = |work: Quantity| {
                    work.estimate()
                        .map_or("0".into(), |estimate| format!("{:.2e}", estimate.standard_error))
                };
                let fields = [
                    Some(series.solver.into()),
                    series.bounds.map(|bounds| bounds.time.to_string()),
                    series.bounds.map(|bounds| bounds.space.to_string()),
                    series.unit.map(|unit| unit.name().into()),
                    Some(point.n.to_string()),
                    point.bound.map(Quantity::format_plain),
                    point.work.map(Quantity::format_plain),
                    point.work.map(format_error),
                ];
                write_record(&fields.map(Option::unwrap_or_default));
            }
        }
        String::from_utf8(writer.into_inner().expect("a Vec accepts any write"))
            .expect("the fields are UTF-8")
    }
}

impl fmt::Display for WorkReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = self.build_table();
        table.load_style(presets::NOTHING);
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        writeln!(f, "Each solver's bounds, beside its counted work\n\n{}\n", table.trim_fmt())?;
        writeln!(f, "{}", self.list_definitions().join("\n"))?;
        if self.has_estimate() {
            writeln!(f, "{}", describe_estimates())?;
        }
        Ok(())
    }
}
