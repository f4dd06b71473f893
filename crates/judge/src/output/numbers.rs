//! Scanning a line for numbers and coordinate letters.

/// A number or a single letter.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The text since the previous token.
    pub gap: &'a str,
    pub text: &'a str,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    /// An integer, saturated to `i32`. `2.0` and `1.2e+01` are integers.
    Integer(i32),
    /// A letter's position in the alphabet, from 0.
    Letter(i32),
    Fraction,
}

impl Value {
    /// Returns whether it is on a board of `size` in either base, or is the -1 of a missing queen.
    pub fn is_coordinate(self, size: usize) -> bool {
        matches!(self, Self::Integer(index) | Self::Letter(index) if (-1..=size as i32).contains(&index))
    }
}

/// An iterator over the tokens of a line.
pub struct Tokens<'a> {
    /// The text after the last token.
    pub rest: &'a str,
    has_letters: bool,
    token_count: usize,
}

/// Scans `line` for numbers and, if `has_letters`, for letters that stand alone or follow `Q`.
pub fn scan_tokens(line: &str, has_letters: bool) -> Tokens<'_> {
    Tokens { rest: line, has_letters, token_count: 0 }
}

fn count_digits(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Returns the length of the fraction and exponent at the start of `bytes`, as in `.25e-07`.
fn measure_fraction(bytes: &[u8]) -> usize {
    let mut length = match bytes {
        [b'.', b'0'..=b'9', ..] => 1 + count_digits(&bytes[1..]),
        _ => 0,
    };
    match bytes[length..] {
        // `3.1.4.2` is a list.
        [b'.', b'0'..=b'9', ..] => return 0,
        [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => {
            length += 2 + count_digits(&bytes[length + 2..])
        }
        _ => {}
    }
    length
}

/// NumPy's `savetxt` writes integers with an exponent.
fn parse_float(text: &str) -> Value {
    let number = text.contains(['e', 'E']).then(|| text.parse::<f64>().ok()).flatten();
    let integer = number.filter(|number| number.fract() == 0.0);
    integer.map_or(Value::Fraction, |number| Value::Integer((number as i32).max(-i32::MAX)))
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.rest.as_bytes();
        let is_letter =
            |index: usize| bytes.get(index).is_some_and(|&b| b.is_ascii_alphabetic() || b > 0x7f);
        let mut end = 0;
        let (start, value) = loop {
            let mut start = end;
            let first = *bytes.get(start)?;
            end += 1;
            if first.is_ascii_digit() {
                let mut integer = u64::from(first - b'0');
                while let Some(digit @ b'0'..=b'9') = bytes.get(end) {
                    integer = (integer * 10 + u64::from(digit - b'0')).min(i32::MAX as u64);
                    end += 1;
                }
                let mut value = Value::Integer(integer as i32);
                // A `-` directly after a token separates; elsewhere it is a sign.
                if start > 0
                    && bytes[start - 1] == b'-'
                    && (start == 1 && self.token_count == 0
                        || start > 1 && b" \t[(,=:".contains(&bytes[start - 2]))
                {
                    start -= 1;
                    value = Value::Integer(-(integer as i32));
                }
                match bytes.get(end) {
                    // The digits of a function's name, as in `np.int64(`, are not a number.
                    Some(b'(') if start > 0 && is_letter(start - 1) => continue,
                    Some(b'.' | b'e' | b'E') if &bytes[..start] != b"." => {
                        let fraction = &bytes[end..][..measure_fraction(&bytes[end..])];
                        end += fraction.len();
                        if fraction.iter().any(|byte| !b".0".contains(byte)) {
                            value = parse_float(&self.rest[start..end]);
                        }
                    }
                    _ => {}
                }
                break (start, value);
            }
            if self.has_letters && first.is_ascii_alphabetic() && !is_letter(end) {
                let is_after_queen =
                    start > 0 && bytes[start - 1] == b'Q' && !is_letter(start.wrapping_sub(2));
                if is_after_queen || !is_letter(start.wrapping_sub(1)) {
                    break (start, Value::Letter(i32::from(first.to_ascii_lowercase() - b'a')));
                }
            }
        };
        let token = Token { gap: &self.rest[..start], text: &self.rest[start..end], value };
        self.rest = &self.rest[end..];
        self.token_count += 1;
        Some(token)
    }
}

/// Returns whether `gap` is `separator`, apart from white space.
#[inline]
pub fn matches_separator(gap: &str, separator: &str) -> bool {
    let is_visible = |byte: &u8| !byte.is_ascii_whitespace();
    matches!((gap.as_bytes(), separator.as_bytes()), ([a], [b]) if a == b)
        || gap.bytes().filter(is_visible).eq(separator.bytes().filter(is_visible))
        || !gap.is_ascii() && gap.trim() == separator.trim()
}

/// Returns the words of `text`.
pub fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
