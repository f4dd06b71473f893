//! Proposing grids: each small alphabet of which a line has a run as long as a row.

use itertools::Itertools;
use queens_formats::{FIELD_DELIMITERS, Tokenizer};

use super::{DistinctLine, Histogram, MAX_GRID_SIZE, MAX_TOKENS_PER_LINE};
use crate::output::inference::Sample;
use crate::output::layout::{Grid, Layout, NUMBER_PLACEHOLDER, is_same_symbol};

/// A run of cells that fills its line has this weight, since prose has short runs too.
const FULL_LINE_WEIGHT: usize = 8;

/// Returns the grids to try on `samples`, whose distinct `lines` are given.
pub(super) fn propose_grids(samples: &[Sample], lines: &[DistinctLine]) -> Vec<Layout> {
    let mut tokenizers = vec![Tokenizer::Words, Tokenizer::Characters];
    let occurs = |delimiter: &char| samples.iter().any(|sample| sample.text.contains(*delimiter));
    tokenizers.extend(FIELD_DELIMITERS.into_iter().filter(occurs).map(Tokenizer::Fields));
    // Some queen is in the first column, so the least indented one marks the board's edge.
    let texts = lines.iter().map(|line| &line.text);
    let lone_symbols =
        texts.filter(|text| text.trim().parse::<char>().is_ok_and(|c| !c.is_ascii_digit()));
    let indent = lone_symbols.map(|text| text.len() - text.trim_start().len()).min().unwrap_or(0);
    tokenizers.extend((1..=4).map(|width| Tokenizer::FixedWidth { width, indent }));
    // On an open board a third symbol is in most rows, as on a chequered one. A rare one is damage.
    let open_sizes =
        samples.iter().map(|it| if it.puzzle.is_open() { it.puzzle.size() } else { 0 });
    let min_row_count = open_sizes.min().unwrap_or(0) / 2 + 1;
    let mut layouts = Vec::new();
    for tokenizer in tokenizers {
        let alphabets = count_alphabets(lines, tokenizer)
            .into_most_frequent(|alphabet| if alphabet.len() > 2 { min_row_count } else { 1 });
        let alphabets = alphabets.sorted_by_key(Vec::len);
        layouts.extend(alphabets.flat_map(|alphabet| list_grids(&alphabet, tokenizer)));
    }
    layouts
}

fn count_alphabets(lines: &[DistinctLine], tokenizer: Tokenizer) -> Histogram<Vec<String>> {
    let mut alphabets = Histogram::new();
    let mut cells = Vec::new();
    for line in lines.iter().filter(|line| line.puzzle.size() <= MAX_GRID_SIZE) {
        if matches!(tokenizer, Tokenizer::FixedWidth { .. }) && !may_have_blank_cells(&line.text) {
            continue;
        }
        let size = line.puzzle.size();
        cells.clear();
        tokenizer.for_each_cell(&line.text, Some(size), |cell| {
            if cells.len() < size + MAX_TOKENS_PER_LINE {
                cells.push(cell);
            }
        });
        if cells.len() < size {
            continue;
        }
        for max_symbol_count in 2..=if line.puzzle.is_open() { 3 } else { 4 } {
            add_alphabets(&cells, line, max_symbol_count, &mut alphabets);
        }
        if tokenizer != Tokenizer::Characters
            && let Some(alphabet) = find_numbered_alphabet(&cells[cells.len() - size..])
        {
            alphabets.add(alphabet, line.count, FULL_LINE_WEIGHT);
        }
    }
    alphabets
}

/// Returns whether `text` has spaces, and at most two other symbols.
fn may_have_blank_cells(text: &str) -> bool {
    let mut symbols = [None; 2];
    let mut others = text.chars().filter(|&character| character != ' ');
    others.all(|character| symbols.iter_mut().any(|it| *it.get_or_insert(character) == character))
        && text.contains(' ')
}

/// Returns a grid for each symbol of `alphabet` that may be the queen.
fn list_grids(alphabet: &[String], tokenizer: Tokenizer) -> Vec<Layout> {
    let numbered = alphabet.iter().find(|symbol| symbol.ends_with(NUMBER_PLACEHOLDER));
    let queens = match (alphabet, numbered) {
        // A board with no queens has one symbol.
        ([empty], _) => vec![if empty == "0" { "1" } else { "Q" }],
        (_, Some(queen)) => vec![queen.as_str()],
        _ => alphabet.iter().map(String::as_str).filter(|symbol| !symbol.is_empty()).collect(),
    };
    let create_grid = |queen: &str| {
        let empty = alphabet.iter().filter(|symbol| *symbol != queen).cloned().collect();
        Layout::Grid(Grid { tokenizer, queen: queen.into(), empty })
    };
    queens.into_iter().map(create_grid).collect()
}

/// A symbol of a run of cells.
struct RunSymbol<'a> {
    text: &'a str,
    last_index: usize,
}

/// Counts the alphabet of each maximal run of n or more of the `cells` of `line` with at most
/// `max_symbol_count` different ones.
fn add_alphabets(
    cells: &[&str],
    line: &DistinctLine,
    max_symbol_count: usize,
    alphabets: &mut Histogram<Vec<String>>,
) {
    let size = line.puzzle.size();
    let mut add_run = |symbols: &[RunSymbol], length: usize| {
        // A run with fewer symbols was counted with the smaller limit.
        if length >= size && (max_symbol_count == 2 || symbols.len() == max_symbol_count) {
            let alphabet = symbols.iter().map(|symbol| symbol.text.to_owned()).sorted().collect();
            let weight = if length == cells.len() { FULL_LINE_WEIGHT } else { 1 };
            alphabets.add(alphabet, length / size * line.count, weight);
        }
    };
    let mut symbols = Vec::<RunSymbol>::with_capacity(max_symbol_count);
    let mut start = 0;
    for (index, &text) in cells.iter().enumerate() {
        if let Some(symbol) = symbols.iter_mut().find(|symbol| is_same_symbol(text, symbol.text)) {
            symbol.last_index = index;
        } else if symbols.len() < max_symbol_count {
            symbols.push(RunSymbol { text, last_index: index });
        } else {
            add_run(&symbols, index - start);
            let oldest = symbols.iter_mut().min_by_key(|it| it.last_index).expect("it is full");
            start = oldest.last_index + 1;
            *oldest = RunSymbol { text, last_index: index };
        }
    }
    add_run(&symbols, cells.len() - start);
}

/// Returns the alphabet of a `row` whose queen carries a number, as in `. Q10 . .` or `0 0 3 0`.
fn find_numbered_alphabet(row: &[&str]) -> Option<Vec<String>> {
    let empty = row.windows(2).find(|pair| pair[0] == pair[1])?[0];
    let queen = row.iter().filter(|cell| !is_same_symbol(cell, empty)).exactly_one().ok()?;
    let prefix = queen.trim_end_matches(|c: char| c.is_ascii_digit());
    (prefix.len() < queen.len())
        .then(|| vec![empty.into(), format!("{prefix}{NUMBER_PLACEHOLDER}")])
}
