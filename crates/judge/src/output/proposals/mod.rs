//! Proposing layouts from the structure of a text. No keyword is involved.

mod grids;

use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;
use queens_core::Puzzle;
use queens_formats::Tokenizer;

use super::format::list_default_layouts;
use super::inference::Sample;
use super::layout::{Base, Grid, Layout, List, Pairs, Separator};
use super::lines::for_each_line;
use super::numbers::{Value, scan_tokens, split_words};

/// How many of the most frequent alphabets, separators or pair shapes are tried.
const MAX_PROPOSALS: usize = 6;
/// A grid of this size takes 10 GB.
const MAX_GRID_SIZE: usize = 100_000;
const MAX_TOKENS_PER_LINE: usize = 4096;
const MAX_GAP_BYTES: usize = 60;

struct Histogram<K>(HashMap<K, Frequency>);

struct Frequency {
    count: usize,
    /// The sum of the occurrences' weights, by which keys are ranked.
    weight: usize,
    /// Breaks ties deterministically.
    first_seen: usize,
}

impl<K: Hash + Eq> Histogram<K> {
    fn new() -> Self {
        Self(HashMap::default())
    }

    fn add(&mut self, key: K, count: usize, weight: usize) {
        let first_seen = self.0.len();
        let frequency = self.0.entry(key).or_insert(Frequency { count: 0, weight: 0, first_seen });
        frequency.count += count;
        frequency.weight += count * weight;
    }

    fn into_most_frequent(self, min_count: impl Fn(&K) -> usize) -> impl Iterator<Item = K> {
        let mut entries =
            Vec::from_iter(self.0.into_iter().filter(|(key, it)| it.count >= min_count(key)));
        entries.sort_by_key(|(_, it)| (std::cmp::Reverse(it.weight), it.first_seen));
        entries.into_iter().take(MAX_PROPOSALS).map(|(key, _)| key)
    }
}

/// A line of a sample, and how often it occurs there. A list of grids has only n different rows.
struct DistinctLine<'a> {
    puzzle: &'a Puzzle,
    text: Rc<str>,
    count: usize,
}

/// Returns the lines of each sample in order of first occurrence.
fn list_distinct_lines<'a>(samples: &[Sample<'a>]) -> Vec<DistinctLine<'a>> {
    let mut lines = Vec::<DistinctLine>::new();
    for Sample { puzzle, text } in samples {
        let mut index_by_text = HashMap::<Rc<str>, usize>::default();
        for_each_line(text, |line| match index_by_text.get(line.text) {
            Some(&index) => lines[index].count += 1,
            None => {
                let text = Rc::<str>::from(line.text);
                index_by_text.insert(Rc::clone(&text), lines.len());
                lines.push(DistinctLine { puzzle, text, count: 1 });
            }
        });
    }
    lines
}

/// Returns the layouts to try on `samples`, the preferred ones first.
pub fn propose_layouts(samples: &[Sample]) -> Vec<Layout> {
    let min_size = samples.iter().map(|sample| sample.puzzle.size()).min().unwrap_or(0);
    let mut layouts = Vec::new();
    // A 1x1 board has no structure, so only the usual layouts can be recognised.
    if samples.iter().any(|sample| sample.puzzle.size() > 1) {
        let lines = list_distinct_lines(samples);
        layouts.extend(grids::propose_grids(samples, &lines));
        let shapes = count_pair_shapes(&lines);
        layouts.extend(propose_lists(&shapes, min_size));
        layouts.extend(propose_pairs(&shapes, min_size));
    }
    for layout in list_default_layouts() {
        let variants = match &layout {
            Layout::Grid(_) if min_size > MAX_GRID_SIZE => vec![],
            // The Q of `Queens` is not a board.
            Layout::Grid(grid) if min_size == 1 => Vec::from_iter(["Q", "♛"].map(|queen| {
                Layout::Grid(Grid {
                    tokenizer: Tokenizer::Words,
                    queen: queen.into(),
                    ..grid.clone()
                })
            })),
            Layout::List(list) => {
                vec![Layout::List(List { base: Base::Zero, ..list.clone() }), layout]
            }
            Layout::Pairs(pairs) if !pairs.is_chess() => {
                vec![
                    Layout::Pairs(Pairs {
                        first_base: Base::One,
                        second_base: Base::One,
                        ..pairs.clone()
                    }),
                    layout,
                ]
            }
            _ => vec![layout],
        };
        layouts.extend(variants);
    }
    layouts
}

/// What precedes and separates two adjacent coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PairShape<'a> {
    prefix: &'a str,
    separator: &'a str,
    is_letter: [bool; 2],
}

/// Counts the shape of every two adjacent tokens that could be coordinates. The separators keep
/// their white space.
fn count_pair_shapes<'a>(lines: &'a [DistinctLine]) -> Vec<(PairShape<'a>, usize)> {
    let mut shapes = Histogram::new();
    let samples = lines.chunk_by(|first, second| std::ptr::eq(first.puzzle, second.puzzle));
    for (lines, has_letters) in samples.cartesian_product([false, true]) {
        for DistinctLine { puzzle, text, count } in lines {
            let tokens = scan_tokens(text, has_letters).take(MAX_TOKENS_PER_LINE);
            for (first, second) in tokens.tuple_windows() {
                let values = [first.value, second.value];
                let is_letter = values.map(|value| matches!(value, Value::Letter(_)));
                if values.iter().all(|value| value.is_coordinate(puzzle.size()))
                    && is_letter.contains(&true) == has_letters
                    && second.gap.len() <= MAX_GAP_BYTES
                {
                    let prefix = split_words(first.gap).next_back().unwrap_or_default();
                    shapes.add(PairShape { prefix, separator: second.gap, is_letter }, *count, 1);
                }
            }
        }
    }
    let shapes = shapes.0.into_iter().sorted_by_key(|(_, frequency)| frequency.first_seen);
    shapes.map(|(shape, frequency)| (shape, frequency.count)).collect()
}

/// Returns `gap` with single spaces, and none at its ends unless it is blank.
fn normalize_separator(gap: &str) -> String {
    if !gap.is_empty() && gap.trim().is_empty() {
        " ".into()
    } else {
        gap.split_whitespace().join(" ")
    }
}

fn list_bases(is_letter: bool) -> &'static [Base] {
    if is_letter { &[Base::Letter] } else { &[Base::One, Base::Zero] }
}

fn propose_lists(shapes: &[(PairShape, usize)], min_size: usize) -> Vec<Layout> {
    let mut separators = Histogram::new();
    for &(PairShape { separator, is_letter, .. }, count) in shapes {
        if is_letter[0] == is_letter[1] {
            separators.add((normalize_separator(separator), is_letter[0]), count, 1);
        }
    }
    let frequent = separators.into_most_frequent(|_| (min_size / 2).min(MAX_TOKENS_PER_LINE / 2));
    let mut styles =
        Vec::from_iter(frequent.map(|(text, is_letter)| (Separator::Text(text), is_letter)));
    if min_size >= super::MIN_INFORMATIVE_SIZE {
        styles.extend([
            (Separator::None, false),
            (Separator::None, true),
            (Separator::Newline, false),
        ]);
    }
    let mut layouts = Vec::new();
    for (separator, is_letter) in styles {
        for skips_first in
            [false, true].into_iter().take(1 + usize::from(matches!(separator, Separator::Text(_))))
        {
            layouts.extend(list_bases(is_letter).iter().map(|&base| {
                Layout::List(List {
                    separator: separator.clone(),
                    base,
                    skips_first,
                    is_transposed: false,
                })
            }));
        }
    }
    layouts
}

fn propose_pairs(shapes: &[(PairShape, usize)], min_size: usize) -> Vec<Layout> {
    let mut unprefixed = Histogram::new();
    let mut prefixed = Histogram::new();
    for &(PairShape { prefix, separator, is_letter }, count) in shapes {
        let separator = normalize_separator(separator);
        unprefixed.add(("", separator.clone(), is_letter), count, 1);
        if !prefix.is_empty() {
            prefixed.add((prefix, separator, is_letter), count, 1);
        }
    }
    let min_count = min_size.min(MAX_TOKENS_PER_LINE / 4);
    let frequent = [prefixed, unprefixed].map(|it| it.into_most_frequent(|_| min_count));
    let mut layouts = Vec::new();
    for (prefix, separator, is_letter) in frequent.into_iter().flatten() {
        for &first_base in list_bases(is_letter[0]) {
            layouts.extend(list_bases(is_letter[1]).iter().map(|&second_base| {
                Layout::Pairs(Pairs {
                    prefix: prefix.into(),
                    separator: separator.clone(),
                    first_base,
                    second_base,
                    is_transposed: false,
                })
            }));
        }
    }
    layouts
}
