//! A puzzle drawn as rows of symbols, or written in Forsyth-Edwards notation.
//!
//! Titles, borders and labels are skipped. The rows that remain must form a square.

use queens_core::Square;

use super::lines::{Line, list_lines, strip_row_labels};
use super::{ParsedPuzzle, PuzzleFileError};
use crate::{FIELD_DELIMITERS, Tokenizer};

const QUEEN_SYMBOLS: [char; 4] = ['q', '♛', '♕', '1'];
const BLOCKED_SYMBOLS: [char; 3] = ['*', '#', 'x'];
const FREE_SYMBOLS: [char; 6] = ['.', '·', '_', '-', '0', '□'];
/// A gap in Forsyth-Edwards notation is at most 255 squares, so a larger board is not written in it.
const MAX_FEN_SIZE: usize = 255;
/// Stands for a blank cell, which is a free square.
const BLANK: char = ' ';
/// Stands for a cell of several characters.
const WORD: char = '\u{fffd}';
const LEGEND: &str = "write . (free), Q (placed) or * (blocked)";

/// A line in which most cells are squares.
struct Row {
    line: usize,
    cells: Vec<char>,
}

impl Row {
    /// Whether the line could also be a horizontal border, such as `-----`.
    fn is_uniform_rule(&self) -> bool {
        "-_*#".contains(self.cells[0]) && self.cells.iter().all(|&cell| cell == self.cells[0])
    }

    fn create_error<T>(&self, cause: String) -> Result<T, PuzzleFileError> {
        Err(PuzzleFileError::Line { line: self.line, cause })
    }
}

fn is_free(cell: char) -> bool {
    cell == BLANK || FREE_SYMBOLS.contains(&cell)
}

fn is_square(cell: char) -> bool {
    is_free(cell) || BLOCKED_SYMBOLS.contains(&cell) || QUEEN_SYMBOLS.contains(&cell)
}

/// Parses `text`, which is in lower case.
pub fn parse(text: &str) -> Result<ParsedPuzzle, PuzzleFileError> {
    // These undo a word processor's replacements.
    let text = text.replace('…', "...").replace('–', "-").replace(['“', '”'], "\"");
    let mut lines = list_lines(&text)?;
    strip_row_labels(&mut lines);
    let stated_size = take_stated_size(&mut lines);
    let rows = remove_decoration(split_rows(&lines)?);
    validate_shape(&rows)?;
    let size = rows.len();
    if let Some(StatedSize { size: stated, line }) = stated_size.filter(|it| it.size != size) {
        let cause = format!("this says that n is {stated}, but the board is {size}x{size}");
        return Err(PuzzleFileError::Line { line, cause });
    }
    let mut puzzle = ParsedPuzzle::new(size);
    for (row_index, row) in rows.iter().enumerate() {
        for (column, &cell) in row.cells.iter().enumerate().filter(|(_, cell)| !is_free(**cell)) {
            puzzle.add(Square::new(row_index, column), QUEEN_SYMBOLS.contains(&cell), row.line)?;
        }
    }
    Ok(puzzle)
}

struct StatedSize {
    size: usize,
    line: usize,
}

/// Removes a line that holds only a number and precedes the board.
fn take_stated_size(lines: &mut Vec<Line>) -> Option<StatedSize> {
    let trim = |text: &str| {
        text.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c)).to_owned()
    };
    let is_binary = |text: &str| text.bytes().all(|byte| b"01".contains(&byte));
    let index = lines.iter().position(|&Line { text, .. }| {
        trim(text).parse::<usize>().is_ok() || split_row(Tokenizer::Characters, 0, text).is_some()
    })?;
    let Line { number: line, text } = lines[index];
    let digits = trim(text);
    // `1000` or `1,,,` is a row, unless the rows after it are drawn with other symbols.
    let next = lines[index + 1..]
        .iter()
        .map(|&Line { text, .. }| trim(text))
        .find(|text| !text.is_empty());
    if is_binary(&digits)
        && next.is_none_or(|next| next.starts_with(['0', '1']) && next.len() == digits.len())
    {
        return None;
    }
    let size = digits.parse().ok()?;
    lines.remove(index);
    Some(StatedSize { size, line })
}

fn split_row(tokenizer: Tokenizer, line: usize, text: &str) -> Option<Row> {
    let mut cells = Vec::new();
    let text = match tokenizer {
        Tokenizer::Fields(border) if !"\t,;".contains(border) => {
            let inner = text.trim().strip_prefix(border).and_then(|text| text.strip_suffix(border));
            inner.unwrap_or(text)
        }
        _ => text,
    };
    tokenizer.for_each_cell(text, None, |cell| match cell {
        // Beside visible symbols, `""` is a spreadsheet's padding.
        "" if tokenizer == Tokenizer::Characters => {}
        "" | "[]" => cells.push(BLANK),
        _ => cells.push(cell.parse().unwrap_or(WORD)),
    });
    let square_count = cells.iter().filter(|&&cell| is_square(cell)).count();
    let is_text = cells.contains(&WORD) || cells.contains(&'+') || 2 * square_count <= cells.len();
    (!is_text).then_some(Row { line, cells })
}

fn split_fen_rows(lines: &[Line]) -> Result<Vec<Row>, PuzzleFileError> {
    let mut rows = Vec::new();
    let mut remaining_bytes = MAX_FEN_SIZE * (MAX_FEN_SIZE + 1);
    for &Line { number: line, text } in lines.iter().filter(|line| line.text.contains('/')) {
        let mut cells = String::new();
        Tokenizer::Fen.for_each_cell(text, None, |cell| {
            if cells.len() <= remaining_bytes {
                cells += cell;
            }
        });
        remaining_bytes = remaining_bytes.checked_sub(cells.len()).ok_or_else(|| {
            let cause = format!("FEN takes boards up to n = {MAX_FEN_SIZE}");
            PuzzleFileError::Line { line, cause }
        })?;
        cells.make_ascii_lowercase();
        let ranks = cells.split_terminator('/').filter(|rank| !rank.is_empty());
        rows.extend(ranks.map(|rank| Row { line, cells: rank.chars().collect() }));
    }
    Ok(rows)
}

/// Chooses the tokenizer by how free squares are drawn, and returns the rows.
fn split_rows(lines: &[Line]) -> Result<Vec<Row>, PuzzleFileError> {
    let split_all = |tokenizer| {
        Vec::from_iter(lines.iter().filter_map(|line| split_row(tokenizer, line.number, line.text)))
    };
    let fen_rows = split_fen_rows(lines)?;
    if fen_rows.len() > 1 {
        return Ok(fen_rows);
    }
    let rows = split_all(Tokenizer::Characters);
    let has_free = |row: &Row| row.cells.iter().any(|&cell| is_free(cell));
    if rows.iter().any(|row| has_free(row) && !row.is_uniform_rule()) {
        return Ok(rows);
    }
    let mut tables =
        FIELD_DELIMITERS.iter().map(|&delimiter| split_all(Tokenizer::Fields(delimiter)));
    if let Some(table) = tables.find(|table| table.iter().any(|row| row.cells.contains(&BLANK))) {
        // A board of dashes may come with a spreadsheet's padding too. Its rows have one length, unlike
        // the rule and the symbols of a Markdown table.
        let is_dashed = rows.iter().any(has_free)
            && rows.iter().all(|row| row.cells.len() == rows[0].cells.len())
            && table.iter().any(|row| row.cells.iter().any(|cell| "-_".contains(*cell)));
        return Ok(if is_dashed { rows } else { table });
    }
    let is_indented =
        |row: &&Row| lines.iter().any(|line| line.number == row.line && line.text.contains("  "));
    match rows
        .iter()
        .take(2)
        .find(is_indented)
        .filter(|_| !rows.iter().any(has_free) && rows[0].cells.len() == 1)
    {
        Some(row) => row.create_error(format!("spaces do not show the board's size: {LEGEND}")),
        None => Ok(rows),
    }
}

/// Removes titles made of symbols, such as `# Q1`, and horizontal borders.
fn remove_decoration(mut rows: Vec<Row>) -> Vec<Row> {
    let is_certain =
        |row: &Row| !row.is_uniform_rule() && row.cells.iter().any(|&c| is_free(c) && c != '0');
    let reference = rows.iter().find(|row| is_certain(row)).or(rows.get(rows.len() / 2));
    let Some(Row { cells: reference, .. }) = reference else { return rows };
    let width = reference.len();
    let free_symbol = reference.iter().copied().find(|&cell| is_free(cell));
    rows.retain(|row| match row.cells[0] {
        first @ ('-' | '_') if row.is_uniform_rule() => {
            row.cells.len() == width && free_symbol.is_none_or(|symbol| symbol == first)
        }
        _ => row.cells.len() == width || row.cells.iter().any(|&cell| Some(cell) == free_symbol),
    });
    rows
}

fn validate_shape(rows: &[Row]) -> Result<(), PuzzleFileError> {
    let [first, .., last] = rows else {
        return match rows.first() {
            None => Err(PuzzleFileError::Empty),
            Some(row) if row.cells.len() == 1 => Ok(()),
            Some(row) => row
                .create_error(format!("the board ends after 1 row of {} squares", row.cells.len())),
        };
    };
    let size = first.cells.len();
    for (index, row) in rows.iter().enumerate() {
        if let Some(cell) = row.cells.iter().find(|&&cell| !is_square(cell)) {
            return row.create_error(format!("{cell:?} is not a square: {LEGEND}"));
        }
        if row.cells.len() != size {
            let count = row.cells.len();
            return row
                .create_error(format!("this row has {count} squares, but the first has {size}"));
        }
        if index == size {
            return row.create_error(format!(
                "this is row {}, but the rows have {size} squares",
                size + 1
            ));
        }
    }
    if rows.len() < size {
        let hint = if first.cells.contains(&BLANK) {
            ", so its size is ambiguous: write . for each free square"
        } else {
            ""
        };
        return last.create_error(format!(
            "the board ends after {} rows of {size} squares{hint}",
            rows.len()
        ));
    }
    let is_blocked = |cell: &char| BLOCKED_SYMBOLS.contains(cell);
    let is_framed = [first, last].iter().all(|row| row.cells.iter().all(is_blocked))
        && rows.iter().all(|row| is_blocked(&row.cells[0]) && is_blocked(&row.cells[size - 1]));
    if is_framed && size >= 5 && rows.iter().any(|row| !row.cells.iter().all(is_blocked)) {
        return first.create_error(format!(
            "the size is ambiguous: the outer squares may be blocked (n = {size}) or a frame (n = {}); remove a frame, or use --block",
            size - 2
        ));
    }
    Ok(())
}
