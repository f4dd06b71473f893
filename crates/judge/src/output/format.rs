//! Output formats as text, for reports and for `--read`.

use std::fmt;
use std::str::FromStr;

use queens_formats::{Tokenizer, normalize_full_width};

use super::layout::{Base, Grid, Layout, List, Pairs, Separator};

const KINDS: &str = "grid, fen, columns, rows, pairs, swapped-pairs, squares or count";

/// How an output was read. It prints as a value for `--read`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OutputFormat {
    pub(crate) layout: Option<Layout>,
    /// The start of the line that states the total, with `{total}` for the number.
    pub(crate) total: Option<String>,
}

impl OutputFormat {
    /// Returns the option that selects this format, quoted for a shell.
    pub fn to_option(&self) -> String {
        format!("--read {}", shell_words::quote(&self.to_string()))
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = Vec::<(&str, String)>::new();
        match &self.layout {
            None | Some(Layout::Grid(Grid { tokenizer: Tokenizer::Fen, .. })) => {}
            Some(Layout::Grid(Grid { tokenizer, queen, empty })) => {
                fields.push(("queen", queen.clone()));
                fields.extend(empty.iter().map(|symbol| ("empty", symbol.clone())));
                fields.push(match tokenizer {
                    Tokenizer::Fields('\t') => ("delimiter", "tab".into()),
                    Tokenizer::Fields(delimiter) => ("delimiter", delimiter.to_string()),
                    Tokenizer::FixedWidth { width, indent } => {
                        ("width", format!("{width}+{indent}"))
                    }
                    Tokenizer::Words => ("cells", "words".into()),
                    _ => ("cells", "characters".into()),
                });
            }
            Some(Layout::List(List { separator, base, skips_first, .. })) => {
                fields.push(("base", base.name().into()));
                fields.extend(match separator {
                    Separator::Text(text) => (text != " ").then(|| ("separator", text.clone())),
                    Separator::None => Some(("separator", "none".into())),
                    Separator::Newline => Some(("separator", "newline".into())),
                });
                fields.extend(skips_first.then(|| ("skip", "1".into())));
            }
            Some(Layout::Pairs(pairs)) => {
                let Pairs { prefix, separator, first_base, second_base, .. } = pairs;
                fields.extend((!pairs.is_chess()).then(|| ("base", first_base.name().into())));
                fields.extend(
                    (first_base != second_base).then(|| ("second-base", second_base.name().into())),
                );
                fields.extend((!prefix.is_empty()).then(|| ("prefix", prefix.clone())));
                fields.push(("separator", separator.clone()));
            }
        }
        fields.extend(self.total.clone().map(|template| ("total", template)));
        f.write_str(self.layout.as_ref().map_or("count", Layout::name))?;
        fields.iter().try_for_each(|(key, value)| {
            if !value.is_empty()
                && !value.contains(|c: char| c.is_whitespace() || "\"'\\#".contains(c))
            {
                return write!(f, " {key}={value}");
            }
            write!(f, " {key}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
        })
    }
}

/// A value of `--read`: a kind of layout, and any of its fields. The others are inferred.
///
/// ```
/// let spec: queens_judge::FormatSpec = r#"grid queen=X total="Found {total}""#.parse()?;
/// assert_eq!(spec.to_string(), r#"grid queen=X total="Found {total}""#);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatSpec {
    text: String,
    /// The kind's usual layout with the fields applied, or `None` for `count`.
    pub(crate) layout: Option<Layout>,
    fields: Vec<(String, String)>,
    /// The total's template, or `none`.
    pub(crate) total: Option<String>,
}

impl FormatSpec {
    /// Returns `layout` with the given fields, if it is of this kind.
    pub(crate) fn apply_to(&self, layout: Layout) -> Option<Layout> {
        let kind = self.layout.as_ref()?.name();
        let transposed = layout.transpose();
        let layout =
            [Some(layout), transposed].into_iter().flatten().find(|it| it.name() == kind)?;
        set_fields(layout, &self.fields).ok()
    }
}

fn set_fields(mut layout: Layout, fields: &[(String, String)]) -> Result<Layout, String> {
    let kind = layout.name();
    let list_values = |name: &str| {
        Vec::from_iter(fields.iter().filter(|(key, _)| key == name).map(|(_, value)| value.clone()))
    };
    for (key, value) in fields {
        let invalid = || format!("`{key}={value}` is not a field of `{kind}`");
        let parse_base =
            || Base::ALL.into_iter().find(|base| base.name() == value).ok_or_else(invalid);
        match (&mut layout, key.as_str(), value.as_str()) {
            (Layout::Grid(grid), "queen", _) => grid.queen = value.clone(),
            (Layout::Grid(grid), "empty", _) => grid.empty = list_values(key),
            (Layout::Grid(grid), "cells", "words") => grid.tokenizer = Tokenizer::Words,
            (Layout::Grid(grid), "cells", "characters") => grid.tokenizer = Tokenizer::Characters,
            (Layout::Grid(grid), "delimiter", "tab") => grid.tokenizer = Tokenizer::Fields('\t'),
            (Layout::Grid(grid), "delimiter", _) => {
                grid.tokenizer = Tokenizer::Fields(value.parse().map_err(|_| invalid())?)
            }
            (Layout::Grid(grid), "width", _) => {
                let (width, indent) = value.split_once('+').unwrap_or((value, "0"));
                let width = width.parse().ok().filter(|&width| width > 0).ok_or_else(invalid)?;
                grid.tokenizer =
                    Tokenizer::FixedWidth { width, indent: indent.parse().map_err(|_| invalid())? };
            }
            (Layout::List(list), "base", _) => list.base = parse_base()?,
            (Layout::List(list), "skip", "0" | "1") => list.skips_first = value == "1",
            (Layout::List(list), "separator", "none") => list.separator = Separator::None,
            (Layout::List(list), "separator", "newline") => list.separator = Separator::Newline,
            (Layout::List(list), "separator", _) => list.separator = Separator::Text(value.clone()),
            (Layout::Pairs(pairs), "base", "0" | "1") if !pairs.is_chess() => {
                pairs.first_base = parse_base()?;
                if list_values("second-base").is_empty() && pairs.second_base != Base::Letter {
                    pairs.second_base = pairs.first_base;
                }
            }
            (Layout::Pairs(pairs), "second-base", _) => pairs.second_base = parse_base()?,
            (Layout::Pairs(pairs), "prefix", _) => pairs.prefix = value.clone(),
            (Layout::Pairs(pairs), "separator", _) => pairs.separator = value.clone(),
            _ => return Err(invalid()),
        }
    }
    Ok(layout)
}

/// Returns the usual layout of each kind.
pub(super) fn list_default_layouts() -> Vec<Layout> {
    let grid =
        |tokenizer| Layout::Grid(Grid { tokenizer, queen: "Q".into(), empty: vec![".".into()] });
    let pairs = Pairs {
        prefix: String::new(),
        separator: ",".into(),
        first_base: Base::Zero,
        second_base: Base::Zero,
        is_transposed: false,
    };
    let squares = Pairs {
        separator: String::new(),
        first_base: Base::Letter,
        second_base: Base::One,
        ..pairs.clone()
    };
    let list = List {
        separator: Separator::Text(" ".into()),
        base: Base::One,
        skips_first: false,
        is_transposed: false,
    };
    vec![
        grid(Tokenizer::Characters),
        grid(Tokenizer::Fen),
        Layout::List(list),
        Layout::Pairs(pairs),
        Layout::Pairs(squares),
    ]
}

impl FromStr for FormatSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = shell_words::split(&normalize_full_width(text.into()))
            .map_err(|error| error.to_string())?;
        let kind = words.first().map(|word| word.to_lowercase()).unwrap_or_default();
        let mut layouts =
            list_default_layouts().into_iter().flat_map(|it| [it.transpose(), Some(it)]).flatten();
        let layout = layouts.find(|layout| layout.name() == kind);
        if layout.is_none() && kind != "count" {
            return Err(format!("a format starts with {KINDS}"));
        }
        let mut fields = Vec::new();
        let mut total = None;
        for word in &words[1..] {
            match word.split_once('=') {
                Some(("total", template)) if template == "none" || template.contains("{total}") => {
                    total = Some(template.into())
                }
                Some(("total", _)) => {
                    return Err("`total` is `none`, or a line with {total} for the number".into());
                }
                Some((key, value)) if layout.is_some() => fields.push((key.into(), value.into())),
                _ => return Err(format!("`{word}` is not a field of `{kind}`")),
            }
        }
        let layout = layout.map(|layout| set_fields(layout, &fields)).transpose()?;
        Ok(Self { text: text.trim().into(), layout, fields, total })
    }
}

impl fmt::Display for FormatSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
