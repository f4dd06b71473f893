//! Replacing single characters: controls in untrusted output, and full-width forms in input.

use std::borrow::Cow;

/// Escapes the control and bidirectional characters of `text`, except line feeds and tabs, so that
/// it cannot control a terminal or make an XML file invalid.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let is_control = character.is_control() && !matches!(character, '\n' | '\t')
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if is_control {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Replaces the full-width forms of East Asian input methods, such as `２，Ｑ`, and their space, by ASCII.
pub fn normalize_full_width(text: Cow<'_, str>) -> Cow<'_, str> {
    let to_ascii = |character: char| match character {
        '\u{3000}' => Some(' '),
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')),
        _ => None,
    };
    // In UTF-8, each of those characters starts with one of these two bytes.
    let mut starts = memchr::memchr2_iter(0xe3, 0xef, text.as_bytes());
    if !starts.any(|index| text[index..].starts_with(|character| to_ascii(character).is_some())) {
        return text;
    }
    text.chars().map(|character| to_ascii(character).unwrap_or(character)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_escaped_except_line_feeds_and_tabs() {
        assert_eq!(escape_controls("♛\x1b\r\n\t\u{202e}"), "♛\\u{1b}\\r\n\t\\u{202e}");
    }

    #[test]
    fn only_full_width_forms_are_normalized() {
        assert_eq!(normalize_full_width("！解：２\u{3000}Ｑ～♛｟".into()), "!解:2 Q~♛｟");
    }
}
