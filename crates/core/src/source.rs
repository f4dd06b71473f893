//! A strategy's own source text, for display beside the board.

use crate::Event;

/// The Rust source of a search: `Source::new(include_str!("search.rs"))`.
///
/// A comment that starts with a [`Label`], such as `// Place: ...` or `// Recurse.`, labels its own
/// line and the following ones, up to a blank line or the end of the enclosing block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    text: &'static str,
}

/// A step of the algorithm, as named in a comment of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// Deciding whether a square or a candidate is safe.
    Test,
    /// Placing a queen, or building a whole candidate.
    Place,
    /// The recursive call.
    Recurse,
    /// Lifting a queen.
    Undo,
    /// Reporting a solution.
    Solution,
}

/// One line of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The text, with its indentation.
    pub text: &'static str,
    /// The step that the line belongs to.
    pub label: Option<Label>,
}

impl Label {
    /// Every label.
    pub const ALL: [Self; 5] = [Self::Test, Self::Place, Self::Recurse, Self::Undo, Self::Solution];

    /// The word that starts its comment.
    pub fn name(self) -> &'static str {
        match self {
            Self::Test => "Test",
            Self::Place => "Place",
            Self::Recurse => "Recurse",
            Self::Undo => "Undo",
            Self::Solution => "Solution",
        }
    }

    /// Returns the label of the lines that report `event`.
    pub fn from_event(event: &Event<'_>) -> Self {
        match event {
            Event::Test { .. } | Event::Candidate { .. } | Event::Swap { .. } => Self::Test,
            Event::Place { .. } | Event::StartRepair { .. } => Self::Place,
            Event::Lift { .. } => Self::Undo,
            Event::Solution { .. } => Self::Solution,
        }
    }

    fn parse_comment(line: &str) -> Option<Self> {
        let word = line.trim_start().strip_prefix("// ")?.split([':', '.']).next()?;
        Self::ALL.into_iter().find(|label| label.name() == word)
    }
}

impl Source {
    /// Wraps the text of one or more source files.
    pub const fn new(text: &'static str) -> Self {
        Self { text }
    }

    /// Returns the lines to display: all but module documentation and imports.
    pub fn list_lines(&self) -> Vec<SourceLine> {
        let mut lines = Vec::<SourceLine>::new();
        let mut label = None;
        let mut label_indent = 0;
        let mut is_in_import = false;
        for text in self.text.lines().filter(|text| !text.starts_with("//!")) {
            if is_in_import || text.starts_with("use ") {
                is_in_import = !text.ends_with(';');
                continue;
            }
            let indent = text.len() - text.trim_start().len();
            if let Some(new_label) = Label::parse_comment(text) {
                label = Some(new_label);
                label_indent = indent;
            } else if text.is_empty() || indent < label_indent {
                label = None;
            }
            if !text.is_empty() || lines.last().is_some_and(|line| !line.text.is_empty()) {
                lines.push(SourceLine { text, label });
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_omitted_and_labels_end_at_a_blank_line_or_block_end() {
        let text = "//! Doc.\r\n\r\nuse a::{\n    b,\n};\n\nfn f() {\n    // Place: x\n    a();\n\n    // Placed already\n    // Undo.\n    b();\n}\n";
        let lines = Source::new(text).list_lines();
        assert_eq!(lines[0].text, "fn f() {");
        let [place, undo] = [Label::Place, Label::Undo].map(Some);
        let labels = Vec::from_iter(lines.iter().map(|line| line.label));
        assert_eq!(labels, [None, place, place, None, None, undo, undo, None]);
    }
}
