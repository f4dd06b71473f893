//! Splitting a line of a drawn board into cells. Puzzle files and the judge both use this.

/// How the cells of a row are delimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tokenizer {
    /// A cell is the text between separators: `None, 'Q10', None`.
    Words,
    /// A cell is one character, and separators are skipped: `.Q..` or `|.|Q|.|.|`.
    Characters,
    /// A cell is a field between two of this delimiter, and may be blank: `,Q,,`.
    Fields(char),
    /// Cells are positions, and may be blank.
    FixedWidth {
        /// The characters in a cell.
        width: usize,
        /// The spaces before the first cell.
        indent: usize,
    },
    /// Forsyth-Edwards notation, in which a number stands for that many empty squares: `1Q2/3Q`.
    /// An empty square is the cell `.`, and the cell `/` ends a rank.
    Fen,
}

/// The delimiters that [`Tokenizer::Fields`] is used with. U+FFFD is what a box-drawing character
/// of a legacy code page decodes to.
pub const FIELD_DELIMITERS: [char; 8] = ['\t', ',', ';', '|', '│', '┃', '║', '\u{fffd}'];

impl Tokenizer {
    /// Passes each cell of `line` to `visit`. A blank cell is `""`, and `[ ]` is `"[]"`.
    ///
    /// `size` is the number of cells in a row. If it is known, the fields outside a row's border
    /// are dropped, and a fixed-width row is padded with blank cells.
    pub fn for_each_cell<'a>(self, line: &'a str, size: Option<usize>, visit: impl FnMut(&'a str)) {
        match self {
            Self::Words | Self::Characters => split_symbols(line, self == Self::Words, visit),
            Self::Fields(delimiter) => split_fields(line, delimiter, size, visit),
            Self::FixedWidth { width, indent } => {
                let indent = line.bytes().take(indent).take_while(|&byte| byte == b' ').count();
                split_fixed_width(&line[indent..], width, size.unwrap_or(0), visit);
            }
            Self::Fen => expand_fen(line, visit),
        }
    }
}

#[inline]
fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}')
        || c.is_whitespace()
        // Box-drawing characters, and the variation selectors that follow an emoji.
        || matches!(c, '\u{2500}'..='\u{257f}' | '\u{fe0e}' | '\u{fe0f}')
}

fn split_symbols<'a>(mut rest: &'a str, is_words: bool, mut visit: impl FnMut(&'a str)) {
    let mut is_quoted = false;
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        if is_separator(first) {
            let is_quote = matches!(first, '"' | '\'');
            let closing =
                if first == '[' { Some(']') } else { (is_quote && !is_quoted).then_some(first) };
            match closing.and_then(|c| after_first.trim_start_matches(' ').strip_prefix(c)) {
                Some(after_blank) => {
                    visit(if is_quote { "" } else { "[]" });
                    rest = after_blank;
                }
                None => {
                    is_quoted ^= is_quote;
                    rest = after_first;
                }
            }
            continue;
        }
        let length = if is_words {
            // The end of a prompt also ends a word.
            let end =
                rest.find(|c| is_separator(c) || matches!(c, ':' | '?')).unwrap_or(rest.len());
            end + usize::from(rest[end..].starts_with([':', '?']))
        } else {
            // A decimal fraction is one cell, so that a time such as 0.0010 is not a row.
            let fraction = after_first.strip_prefix('.').filter(|_| first.is_ascii_digit());
            match fraction.map_or(0, |text| text.bytes().take_while(u8::is_ascii_digit).count()) {
                0 => first.len_utf8(),
                digit_count => digit_count + 2,
            }
        };
        visit(&rest[..length]);
        rest = &rest[length..];
    }
}

fn split_fields<'a>(
    line: &'a str,
    delimiter: char,
    size: Option<usize>,
    visit: impl FnMut(&'a str),
) {
    if !line.contains(delimiter) {
        return;
    }
    let mut fields = Vec::from_iter(line.split(delimiter));
    if let Some(size) = size {
        let cell_width = fields[1..fields.len() - 1].iter().map(|field| field.len()).min();
        let ends_with_delimiter = fields[fields.len() - 1].len() < cell_width.unwrap_or(1).max(1);
        if fields.len() == size + 2 || (fields.len() == size + 1 && ends_with_delimiter) {
            fields.pop();
        }
        if fields.len() == size + 1 {
            fields.remove(0);
        } else {
            // A prompt may precede the first cell, which is as wide as the others or one word.
            let first = fields[0];
            let word_length =
                first.len() - first.trim_end().rfind(' ').map_or(0, |index| index + 1);
            let width = cell_width.filter(|&width| width > 0).unwrap_or(word_length);
            fields[0] = &first[first.floor_char_boundary(first.len().saturating_sub(width))..];
        }
    }
    fields.into_iter().map(|field| field.trim_matches(is_separator)).for_each(visit);
}

fn split_fixed_width<'a>(line: &'a str, width: usize, size: usize, mut visit: impl FnMut(&'a str)) {
    let mut rest = line.trim_end();
    let mut cell_count = 0;
    while !rest.is_empty() || (1..size).contains(&cell_count) {
        let end = rest.char_indices().nth(width).map_or(rest.len(), |(index, _)| index);
        visit(rest[..end].trim());
        rest = &rest[end..];
        cell_count += 1;
    }
}

fn expand_fen<'a>(line: &'a str, mut visit: impl FnMut(&'a str)) {
    let is_fen = |word: &&str| {
        word.bytes().all(|byte| byte.is_ascii_digit() || b"Qq/".contains(&byte))
            && (word.contains(['Q', 'q']) || word.matches('/').count() >= 3)
    };
    for word in line.split(|c| is_separator(c) || c == ':' || c == '=').filter(is_fen) {
        for rank in word.split('/') {
            for (index, gap) in rank.split(['Q', 'q']).enumerate() {
                if index > 0 {
                    visit("Q");
                }
                (0..gap.parse::<u8>().unwrap_or(0)).for_each(|_| visit("."));
            }
            visit("/");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tokenizer::*;

    #[test]
    fn each_tokenizer_splits_its_style_of_row() {
        for (tokenizer, line, expected) in [
            (Words, "n?None, 'Q10' ' ' [ ]", "n?/None/Q10//[]"),
            (Characters, "['.' 'Q']|.|0.01", "./Q/./0.01"),
            (Fields(','), ",Q,,", "/Q//"),
            (Fields(','), ">>  ,Q, , ,", "/Q//"),
            (Fields('|'), "4 |   | Q |   |   |", "/Q//"),
            (FixedWidth { width: 2, indent: 3 }, "     Q", "/Q//"),
            (Fen, "1Q2 w - - 0 1", "./Q/././/"),
        ] {
            let mut cells = Vec::new();
            tokenizer.for_each_cell(line, Some(4), |cell| cells.push(cell));
            assert_eq!(cells.join("/"), expected, "{line:?}");
        }
    }
}
