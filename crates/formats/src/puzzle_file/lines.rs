//! The lines of a grid file, before they are split into cells.

use super::{MAX_GRID_LINE_COUNT, PuzzleFileError};

/// Splitting a line takes up to 20 bytes of memory for each of its own.
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// Returns the lines that are not empty, with one for each row of a JSON list.
pub fn list_lines(text: &str) -> Result<Vec<Line<'_>>, PuzzleFileError> {
    let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty());
    let lines = lines
        .flat_map(|(number, text)| split_json_rows(text).map(move |text| Line { number, text }));
    let lines = Vec::from_iter(lines.take(MAX_GRID_LINE_COUNT + 1));
    if lines.len() > MAX_GRID_LINE_COUNT {
        return Err(PuzzleFileError::TooManyLines);
    }
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        let cause = format!("it is over the limit of {} MiB for a row", MAX_LINE_BYTES >> 20);
        return Err(PuzzleFileError::Line { line: line.number, cause });
    }
    Ok(lines)
}

/// Splits a JSON list of lists or of strings into its rows. Any other `line` is returned whole.
fn split_json_rows(line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let strings = line.split(['"', '\'']).skip(1).step_by(2);
    let is_row = |string: &str| string.chars().nth(1).is_some();
    if line.starts_with("[[") && line.contains("],") {
        Box::new(line.split_inclusive("],"))
    } else if line.starts_with('[') && strings.clone().count() > 1 && strings.clone().all(is_row) {
        Box::new(strings)
    } else {
        Box::new(std::iter::once(line))
    }
}

/// Removes the numbers beside the rows, if they count up or down by one.
pub fn strip_row_labels(lines: &mut [Line]) {
    fn split_label(text: &str) -> Option<(usize, &str)> {
        let text = text.trim_start_matches([' ', '|', '"']);
        let (label, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let rest = rest.trim_start_matches(['"', ':']);
        let rest = rest.strip_prefix(['\t', ',', ';']).unwrap_or(rest);
        let rest = rest
            .trim_end()
            .strip_suffix(label)
            .filter(|_| !rest.contains('0') || label.len() > 1)
            .unwrap_or(rest);
        // The numbers above the columns are not a row.
        let is_row = !rest.contains(|c: char| matches!(c, '2'..='9' | 'a'..='p'));
        is_row.then_some((label.parse().ok()?, rest))
    }
    let labels = Vec::from_iter(lines.iter().filter_map(|line| Some(split_label(line.text)?.0)));
    let counts_by =
        |step| labels.windows(2).all(|pair| pair[0].checked_add_signed(step) == Some(pair[1]));
    if labels.len() >= 3 && (counts_by(1) || counts_by(-1)) {
        for Line { text, .. } in lines {
            *text = split_label(text).map_or(text, |(_, rest)| rest);
        }
    }
}
