//! Parsing `place R C` and `remove R C`.

use std::io::{self, BufRead};

use super::{MAX_STEP_COUNT, ProgramSearch, Step};

/// The maximum number of characters that an error quotes.
const MAX_QUOTED_LENGTH: usize = 60;

/// Why a program's output is not a list of steps.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum ParseError {
    /// A line starts like a step, but does not have exactly two integers.
    #[error("line {line_number} must be `place R C` or `remove R C` with two integers: {text:?}")]
    Malformed { line_number: usize, text: String },
    /// See [`MAX_STEP_COUNT`].
    #[error("the program printed over {MAX_STEP_COUNT} steps: use a smaller N")]
    TooManySteps,
    /// No row or column is 0, and the largest is the size.
    #[error("the program's rows and columns run from 1 to {size}, but must run from 0 to {}", size - 1)]
    OneBased { size: usize },
    /// The output cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ProgramSearch {
    /// Parses the steps in `output` for a board of `size`, and ignores every other line.
    ///
    /// Letter case, indentation, and punctuation around the numbers do not matter.
    /// A last line with no line end is ignored unless `is_complete`.
    pub fn parse(
        mut output: impl BufRead,
        size: usize,
        is_complete: bool,
    ) -> Result<Self, ParseError> {
        let mut steps = Vec::new();
        let mut line = Vec::new();
        for line_number in 1.. {
            line.clear();
            if output.read_until(b'\n', &mut line)? == 0 || !(is_complete || line.ends_with(b"\n"))
            {
                break;
            }
            // A carriage return also separates lines, as after a progress indicator.
            for text in line.split(|&byte| byte == b'\r') {
                steps.extend(parse_line(&String::from_utf8_lossy(text), line_number)?);
            }
            if steps.len() > MAX_STEP_COUNT {
                return Err(ParseError::TooManySteps);
            }
        }
        let indices = || steps.iter().flat_map(|step| [step.row, step.column]);
        if indices().min() == Some(1) && indices().max() == Some(size as i64) {
            return Err(ParseError::OneBased { size });
        }
        Ok(Self { steps })
    }
}

fn parse_line(line: &str, line_number: usize) -> Result<Option<Step>, ParseError> {
    let is_separator = |c: char| {
        c.is_whitespace()
            || matches!(c, ',' | ';' | ':' | '|' | '(' | ')' | '[' | ']' | '"' | '\'' | '\u{feff}')
    };
    let mut words = line.split(is_separator).filter(|word| !word.is_empty());
    let is_placement = match words.next() {
        Some(verb) if verb.eq_ignore_ascii_case("place") => true,
        Some(verb) if verb.eq_ignore_ascii_case("remove") => false,
        _ => return Ok(None),
    };
    // A word that does not start like a number is `None`.
    let is_numeric =
        |word: &&str| word.trim_start_matches(['-', '+']).starts_with(char::is_numeric);
    let mut numbers = words.map(|word| Some(word).filter(is_numeric).map(str::parse));
    match [numbers.next(), numbers.next(), numbers.next()] {
        [Some(Some(Ok(row))), Some(Some(Ok(column))), None] => {
            Ok(Some(Step { is_placement, row, column }))
        }
        // Prose, such as "Place the queens" or "Place 8 queens".
        [None | Some(None), ..] | [_, Some(None), _] => Ok(None),
        _ => {
            let text = line.trim().chars().take(MAX_QUOTED_LENGTH).collect();
            Err(ParseError::Malformed { line_number, text })
        }
    }
}
