//! Paragraphs and tables, as plain text or Markdown.

use comfy_table::{CellAlignment, Table, presets};

pub struct Document {
    is_markdown: bool,
    blocks: Vec<String>,
}

impl Document {
    pub fn new(is_markdown: bool) -> Self {
        Self { is_markdown, blocks: Vec::new() }
    }

    pub fn into_text(self) -> String {
        self.blocks.join("\n\n") + "\n"
    }

    /// Returns a user's `text` in a form that is inert in this document.
    pub fn escape_text(&self, text: &str) -> String {
        let text = queens_formats::escape_controls(text).replace('\n', "\\n").replace('\t', "\\t");
        let escape = |c: char| {
            let is_markup = self.is_markdown && "\\`*_[]<>|&~$".contains(c);
            is_markup.then_some('\\').into_iter().chain([c])
        };
        text.chars().flat_map(escape).collect()
    }

    /// Adds a paragraph that keeps its line breaks, unless there are no `lines`.
    pub fn add_lines(&mut self, lines: impl IntoIterator<Item = String>) {
        let text = Vec::from_iter(lines).join(if self.is_markdown { "  \n" } else { "\n" });
        self.blocks.extend((!text.is_empty()).then_some(text));
    }

    /// Adds a block of the `parts` that are not empty. Markdown needs blank lines around a table.
    pub fn add_block(&mut self, parts: impl IntoIterator<Item = String>) {
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
        self.blocks.push(parts.join(if self.is_markdown { "\n\n" } else { "\n" }));
    }

    /// Formats `rows`, of which the first is the header. The first `label_count` columns are
    /// aligned left, and the others right.
    pub fn format_table(
        &self,
        label_count: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> String {
        let mut rows = rows.into_iter();
        let mut table = Table::new();
        table.load_style(if self.is_markdown { presets::ASCII_MARKDOWN } else { presets::NOTHING });
        table.set_header(rows.next().unwrap_or_default()).add_rows(rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_cell_alignment(if index < label_count {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
            if !self.is_markdown {
                column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            }
        }
        table.trim_fmt()
    }
}
