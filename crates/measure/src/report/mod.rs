//! A comparison as tables, Markdown, CSV or JSON.

mod columns;
mod data;
mod document;
mod puzzle_tables;
mod size_tables;

use document::Document;

use crate::units::format_time;
use crate::{Comparison, Environment};

/// A way to write a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Tables for a terminal.
    Table,
    /// The same tables in Markdown.
    Markdown,
    /// Every metric, with a line for each solver, puzzle and seed.
    Csv,
    /// Every metric. This is also a baseline.
    Json,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Table, Self::Markdown, Self::Csv, Self::Json];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["table", "markdown", "csv", "json"][self as usize]
    }
}

impl Comparison {
    /// Returns the whole report, with a final line break.
    pub fn format_report(&self, format: Format) -> String {
        match format {
            Format::Table => self.format_tables(Document::new(false)),
            Format::Markdown => self.format_tables(Document::new(true)),
            Format::Csv => data::format_csv(self),
            Format::Json => data::format_json(self),
        }
    }

    fn format_tables(&self, mut document: Document) -> String {
        let Environment { cpu, simd, threads, .. } = &self.environment;
        document.add_lines([format!(
            "{}: {threads} thread{}, {} a run at most; {simd} on {cpu}; queens {}",
            self.task,
            if *threads == 1 { "" } else { "s" },
            format_time(self.budget_seconds),
            self.queens_version,
        )]);
        if self.has_puzzle_files() {
            puzzle_tables::add_tables(self, &mut document);
        } else {
            size_tables::add_tables(self, &mut document);
        }
        document.into_text()
    }
}
