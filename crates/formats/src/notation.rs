//! Parsing squares and formatting counts.

use queens_core::Square;

/// Why a text is not a square of the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields mean")]
pub enum SquareError {
    /// The text is in neither notation.
    #[error("{text:?} is not a square: write b4 (a1 is bottom left) or r5c2 (r1c1 is top left)")]
    Malformed { text: String },
    /// The row or column is out of range.
    #[error("{text} is off the {size}x{size} board")]
    OffBoard { text: String, size: usize },
}

/// Parses `b4` (chess, with `a1` bottom left) or `r5c2` (1-based, from the top left), in any case.
pub fn parse_square(text: &str, size: usize) -> Result<Square, SquareError> {
    let text = text.trim();
    let (row, column) = parse_coordinates(&text.to_ascii_lowercase(), size)
        .ok_or(SquareError::Malformed { text: text.into() })?;
    if (1..=size).contains(&row) && (1..=size).contains(&column) {
        Ok(Square::new(row - 1, column - 1))
    } else {
        Err(SquareError::OffBoard { text: text.into(), size })
    }
}

/// Returns the 1-based row and column, which may be out of range.
fn parse_coordinates(text: &str, size: usize) -> Option<(usize, usize)> {
    let parse_number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(usize::MAX))
    };
    if let Some((row, column)) = text.strip_prefix('r').and_then(|rest| rest.split_once('c')) {
        return Some((parse_number(row)?, parse_number(column)?));
    }
    let file = text.bytes().next().filter(u8::is_ascii_lowercase)?;
    Some(((size + 1).saturating_sub(parse_number(&text[1..])?), usize::from(file - b'a') + 1))
}

/// Formats `count` with commas as thousands separators.
pub fn format_thousands(count: u128) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", format_thousands(count / 1000), count % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_notations_name_the_same_square() {
        for text in ["b4", " B4 ", "r5c2", "R5C2"] {
            assert_eq!(parse_square(text, 8), Ok(Square::new(4, 1)));
        }
        assert_eq!(parse_square("r5", 20), Ok(Square::new(15, 17)));
    }

    #[test]
    fn off_board_and_malformed_squares_have_different_errors() {
        for text in ["a0", "a9", "i1", "r0c1", "r1c99999999999999999999999"] {
            assert!(matches!(parse_square(text, 8), Err(SquareError::OffBoard { .. })), "{text}");
        }
        for text in ["", "4", "é4", "b", "b+4", "r1c", "bb4"] {
            assert!(matches!(parse_square(text, 8), Err(SquareError::Malformed { .. })), "{text}");
        }
    }
}
