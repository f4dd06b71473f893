//! CSPLib's `.param` files, for problems 079 (`init`, 0-based) and 080 (`blocks`, 1-based).
//!
//! ```text
//! file      = [ "language" rest-of-line ] { statement }
//! statement = [ "letting" ] name ( "=" | "be" ) ( number | pairs )
//! pairs     = "[" { "[" number "," number end [ "," ] } end
//! end       = [ ";" "int" "(" number "." "." number ")" ] "]"
//! ```
//!
//! Problem 079's Excluded Diagonals files have `diags`, of which the first `numdiags` are blocked.
//! From 0, `[k, 1]` is the squares with row + column = k, and `[k, 0]` those with
//! row − column = k − (n − 1).
//!
//! `$` starts a comment. Any other text is an error.

use std::iter::Peekable;

use queens_core::Square;

use super::{ParsedPuzzle, PuzzleFileError};

const MAX_SIZE: usize = 1_000_000_000;

/// Returns whether `text`, in lower case, has a statement. A line `n = 8` may be a grid's title.
pub fn is_param_file(text: &str) -> bool {
    text.lines().any(|line| {
        let mut tokens = split_tokens(line);
        matches!(
            (tokens.next(), tokens.next()),
            (Some("letting"), _) | (Some("init" | "blocks" | "diags"), Some("="))
        )
    })
}

/// A square as the file lists it. For a diagonal, `row` is its index and `column` its direction.
struct Pair {
    row: usize,
    column: usize,
    line: usize,
}

/// Parses `text`, which is in lower case.
pub fn parse(text: &str) -> Result<ParsedPuzzle, PuzzleFileError> {
    let is_header = |text: &str| split_tokens(text).next().is_none_or(|token| token == "language");
    let lines = (1..).zip(text.lines()).skip_while(|(_, text)| is_header(text));
    let tokens = lines.flat_map(|(line, text)| split_tokens(text).map(move |token| (line, token)));
    let mut parser = Parser { tokens: tokens.peekable(), line: 1 };
    let mut size = None;
    let mut diagonal_count = None;
    let mut lists = Vec::<(&str, Vec<Pair>)>::new();
    while parser.tokens.peek().is_some() {
        parser.accept("letting");
        match parser.next_token() {
            Some("n") if size.is_none() => {
                parser.expect(&["=", "be"])?;
                size = Some(parser.parse_number()?);
            }
            Some("numdiags") if diagonal_count.is_none() => {
                parser.expect(&["=", "be"])?;
                diagonal_count = Some(parser.parse_number()?);
            }
            Some(name @ ("blocks" | "init" | "diags"))
                if lists.iter().all(|(other, _)| *other != name) =>
            {
                parser.expect(&["=", "be"])?;
                lists.push((name, parser.parse_pairs()?));
            }
            Some(name @ ("n" | "blocks" | "init" | "diags" | "numdiags")) => {
                return Err(parser.create_error(format!("`{name}` is given twice")));
            }
            name => {
                let name = name.unwrap_or_default();
                return Err(parser.create_error(format!(
                    "`{name:.20}` is not one of `n`, `blocks`, `init`, `diags` and `numdiags`; a comment starts with $"
                )));
            }
        }
    }
    let size = size.ok_or_else(|| parser.create_error("`letting n = …` is missing".into()))?;
    let mut puzzle = ParsedPuzzle::new(size);
    let diagonals = lists.extract_if(.., |(name, _)| *name == "diags").next();
    let diagonals = diagonals.map(|(_, pairs)| pairs).unwrap_or_default();
    let diagonal_count = diagonal_count.unwrap_or(diagonals.len());
    let Some(diagonals) = diagonals.get(..diagonal_count) else {
        let listed_count = diagonals.len();
        let cause = format!("`numdiags` is {diagonal_count}, but `diags` lists {listed_count}");
        return Err(parser.create_error(cause));
    };
    diagonals.iter().try_for_each(|diagonal| block_diagonal(&mut puzzle, diagonal))?;
    for (name, pairs) in lists {
        let is_queen = name == "init";
        let base = usize::from(!is_queen);
        for Pair { row, column, line } in pairs {
            if ![row, column].iter().all(|number| (base..base + size).contains(number)) {
                let cause = format!(
                    "`{name}` counts from {base}, so [{row},{column}] is off the {size}x{size} board"
                );
                return Err(PuzzleFileError::Line { line, cause });
            }
            puzzle.add(Square::new(row - base, column - base), is_queen, line)?;
        }
    }
    Ok(puzzle)
}

fn block_diagonal(puzzle: &mut ParsedPuzzle, pair: &Pair) -> Result<(), PuzzleFileError> {
    let &Pair { row: index, column: direction, line } = pair;
    let size = puzzle.size;
    if index + 1 >= 2 * size || direction > 1 {
        let cause = format!(
            "[{index},{direction}] is not a diagonal of the {size}x{size} board: `diags` takes an index below 2n - 1, then 0 or 1"
        );
        return Err(PuzzleFileError::Line { line, cause });
    }
    for row in index.saturating_sub(size - 1)..size.min(index + 1) {
        let column = if direction == 1 { index - row } else { row + size - 1 - index };
        puzzle.add(Square::new(row, column), false, line)?;
    }
    Ok(())
}

/// Returns the names, numbers and single punctuation characters before a `$` comment.
fn split_tokens(line: &str) -> impl Iterator<Item = &str> {
    let is_punctuation = |c: char| !c.is_alphanumeric() && c != '_';
    let code = line.split('$').next().unwrap_or_default();
    let parts = code.split_inclusive(is_punctuation).flat_map(move |part| {
        let (word, punctuation) = part.split_at(part.find(is_punctuation).unwrap_or(part.len()));
        [word, punctuation.trim()]
    });
    parts.filter(|token| !token.is_empty())
}

struct Parser<I: Iterator> {
    tokens: Peekable<I>,
    /// The line of the last token.
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Parser<I> {
    fn next_token(&mut self) -> Option<&'a str> {
        let (line, token) = self.tokens.next()?;
        self.line = line;
        Some(token)
    }

    /// Consumes the next token if it is `expected`.
    fn accept(&mut self, expected: &str) -> bool {
        self.tokens.peek().is_some_and(|&(_, token)| token == expected)
            && self.next_token().is_some()
    }

    fn create_error(&self, cause: String) -> PuzzleFileError {
        PuzzleFileError::Line { line: self.line, cause }
    }

    fn create_token_error(&self, expected: &str, found: Option<&str>) -> PuzzleFileError {
        let found = found.map_or("the end of the file".into(), |token| format!("`{token:.20}`"));
        self.create_error(format!("expected {expected}, but found {found}"))
    }

    fn expect(&mut self, alternatives: &[&str]) -> Result<(), PuzzleFileError> {
        match self.next_token() {
            Some(token) if alternatives.contains(&token) => Ok(()),
            found => Err(self.create_token_error(&format!("`{}`", alternatives[0]), found)),
        }
    }

    fn parse_number(&mut self) -> Result<usize, PuzzleFileError> {
        let found = self.next_token();
        let number =
            found.and_then(|token| token.parse().ok()).filter(|&number| number <= MAX_SIZE);
        number.ok_or_else(|| {
            self.create_token_error(&format!("a number from 0 to {MAX_SIZE}"), found)
        })
    }

    fn parse_pairs(&mut self) -> Result<Vec<Pair>, PuzzleFileError> {
        let mut pairs = Vec::new();
        self.expect(&["["])?;
        while self.accept("[") {
            let row = self.parse_number()?;
            self.expect(&[","])?;
            pairs.push(Pair { row, column: self.parse_number()?, line: self.line });
            self.parse_list_end()?;
            self.accept(",");
        }
        self.parse_list_end().map(|()| pairs)
    }

    /// A list may state its index domain, as in `; int(1..2)]`.
    fn parse_list_end(&mut self) -> Result<(), PuzzleFileError> {
        if self.accept(";") {
            ["int", "("].iter().try_for_each(|token| self.expect(&[token]))?;
            self.parse_number()?;
            [".", "."].iter().try_for_each(|token| self.expect(&[token]))?;
            self.parse_number()?;
            self.expect(&[")"])?;
        }
        self.expect(&["]"])
    }
}
