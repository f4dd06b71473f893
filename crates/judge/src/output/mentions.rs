//! The numbers in an output's prose, and what each might be.

use super::keywords::{Keyword, classify_word, states_no_solution};
use super::numbers::{Value, scan_tokens, split_words};
use super::prose::ProseLine;
use super::templates::{build_template, group_by_template};

/// What a number might be. A greater role is stronger evidence that it is the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A time, a counter, or part of a name.
    Other,
    /// It equals n, so it probably repeats the input.
    Size,
    /// Its words are unknown.
    Unlabelled,
    /// It has a line to itself.
    Bare,
    /// Its words, or its values at other sizes, say that it counts solutions.
    Labelled,
}

/// An integer in prose.
#[derive(Clone, Debug)]
pub struct Mention {
    /// A negative value, as from an overflow, is kept.
    pub value: i128,
    pub role: Role,
    /// The line up to the word after it, with `{total}` for it and `{}` for other numbers.
    pub template: String,
    /// The index of its line in the prose.
    pub line_index: usize,
    /// Whether another number on its line equals n.
    pub names_size: bool,
}

/// Lists the numbers that could be totals in an output for `size` that has `board_count` boards.
pub fn list_mentions(prose: &[ProseLine], size: usize, board_count: u64) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut no_solution = None;
    for (line_index, line) in prose.iter().enumerate() {
        if !states_no_solution(&line.text.to_lowercase()) {
            mentions.extend(scan_line(line, line_index, size));
        } else if board_count == 0 && size > 0 {
            no_solution = Some(Mention {
                value: 0,
                role: Role::Bare,
                template: String::new(),
                line_index,
                names_size: false,
            });
        }
    }
    let groups = group_by_template(&mentions);
    let is_candidate = |mention: &&Mention| {
        let group = &groups[&*mention.template];
        let boards_before = prose[mention.line_index].boards_before;
        let is_last = group.last_line_index == mention.line_index;
        let is_board_number = boards_before < board_count
            && (0..=1).contains(&mention.value.saturating_sub(boards_before.into()));
        match group.count {
            1 => mention.role == Role::Labelled || !is_board_number,
            _ if is_board_number => false,
            // Numbering, or a running count, which ends on the total.
            _ if group.is_numbering => is_last && mention.role == Role::Labelled,
            // A table of several sizes.
            _ if group.names_size => mention.names_size,
            // A log, unless it is the numbering of the boards and then their total.
            count => {
                count <= 3
                    || mention.role == Role::Labelled
                    || is_last && i128::from(board_count) == mention.value && board_count > 1
            }
        }
    };
    let mut mentions = Vec::from_iter(mentions.iter().filter(is_candidate).cloned());
    mentions
        .extend(no_solution.filter(|_| mentions.iter().all(|mention| mention.role < Role::Bare)));
    mentions
}

/// An integer's position in its line.
struct Integer {
    start: usize,
    end: usize,
    value: i128,
}

/// Finds the integers of `text` outside square brackets. `14,200` is one integer.
fn scan_integers(text: &str) -> Vec<Integer> {
    let mut integers = Vec::<Integer>::new();
    let mut end = 0;
    let mut bracket_depth = 0;
    for token in scan_tokens(text, false) {
        let start = end + token.gap.len();
        end = start + token.text.len();
        bracket_depth +=
            token.gap.matches('[').count() as i32 - token.gap.matches(']').count() as i32;
        let is_group =
            matches!(token.gap, "," | "_" | "'" | "\u{a0}" | "\u{202f}") && token.text.len() == 3;
        let Some(value) = token
            .text
            .parse::<i128>()
            .ok()
            .filter(|_| token.value != Value::Fraction && bracket_depth <= 0)
        else {
            continue;
        };
        match integers.last_mut().filter(|last| is_group && last.end + token.gap.len() == start) {
            Some(last) => {
                *last = Integer {
                    start: last.start,
                    end,
                    value: last.value.saturating_mul(1000).saturating_add(value),
                }
            }
            None => integers.push(Integer { start, end, value }),
        }
    }
    integers
}

fn scan_line(line: &ProseLine, line_index: usize, size: usize) -> Vec<Mention> {
    let text = &line.text;
    let integers = scan_integers(text);
    let size_index = integers.iter().position(|integer| integer.value == size as i128);
    let size_count = integers.iter().filter(|integer| integer.value == size as i128).count();
    let mut mentions = Vec::<Mention>::new();
    // A number's label reaches back, across the size, to the previous number.
    let mut label_start = 0;
    for (index, &Integer { start, end, value }) in integers.iter().enumerate() {
        let before = &text[..start];
        let after = &text[end..];
        let label = text[label_start..start].to_lowercase();
        let role = assign_role(
            &label,
            &after.to_lowercase(),
            size_index == Some(index),
            before.is_empty(),
        );
        let is_side = before.trim_end().ends_with(['x', '×']) && value == size as i128;
        if role != Some(Role::Size) && !is_side {
            label_start = end;
        }
        // In `92 Lösungen, erhalten 0` the second number is as likely the result as the first.
        let is_alternative_total = label.contains([',', ';'])
            && !label.contains([':', '='])
            && split_words(after).next().is_none()
            && mentions.iter().any(|mention| mention.role == Role::Labelled);
        let role = match role {
            None => continue,
            Some(Role::Unlabelled) if is_alternative_total => Role::Labelled,
            Some(_) if is_side => Role::Other,
            Some(role) if line.has_board && role != Role::Labelled => continue,
            Some(role) => role,
        };
        let names_size = size_count > usize::from(value == size as i128);
        mentions.push(Mention {
            value,
            role,
            template: build_template(before, after),
            line_index,
            names_size,
        });
    }
    mentions
}

/// Returns the role of the number between `label` and `after`, or `None` if it cannot be the total.
fn assign_role(label: &str, after: &str, equals_size: bool, starts_line: bool) -> Option<Role> {
    use Keyword::*;
    let clause = label.trim_end_matches([' ', '\t', ':', '=', '"']);
    let clause = clause.rsplit([',', ';', '|', ':']).next().unwrap_or_default();
    // A parenthesis, as in `solutions for n (0 < n < 16)`, is a clause of its own.
    let clause = clause
        .rsplit_once('(')
        .map(|(_, inner)| inner)
        .filter(|inner| !inner.contains(')'))
        .unwrap_or(clause);
    let label_words = Vec::from_iter(split_words(clause));
    let before = Vec::from_iter(label_words.iter().map(|word| classify_word(word)));
    // The words after the number say what it counts, unless they label the next number.
    let noun_length =
        after.find(|c: char| !c.is_alphabetic() && c != ' ' && c != '-').unwrap_or(after.len());
    let is_next_label = !starts_line && after[noun_length..].starts_with([':', '=']);
    let noun = Vec::from_iter(
        split_words(&after[..noun_length]).take(3).map(classify_word).filter(|_| !is_next_label),
    );

    let is_assigned = label.trim_end().ends_with([':', '=']);
    let is_heading = label.trim_end().ends_with('#')
        || !is_assigned
            && label_words
                .last()
                .is_some_and(|&word| matches!(word, "solution" | "sol" | "answer" | "no"));
    if is_heading || before.contains(&Reference) || noun.first() == Some(&Reference) {
        return None;
    }
    let is_significant = |keyword: &&Keyword| !matches!(keyword, Filler | Total);
    let counts_solutions =
        noun.iter().find(is_significant) == Some(&Solutions) && !noun.contains(&Statistic);
    let has_solution_label = before.iter().rfind(is_significant) == Some(&Solutions)
        || before.contains(&Total) && !before.iter().any(|keyword| is_significant(&keyword));
    let is_digit_at =
        |text: &str, index| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let is_in_name = after.trim_start_matches([' ', '-']).starts_with("queen")
        || after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '%')
        || after.starts_with([':', '/', '-', '.']) && is_digit_at(after, 1)
        || matches!(label, ":" | "/" | "-" | ".");
    let is_size_label = label_words.last().is_some_and(|&word| matches!(word, "n" | "size"));
    Some(match () {
        () if counts_solutions => Role::Labelled,
        () if equals_size && !(has_solution_label && is_assigned && !is_size_label) => Role::Size,
        () if is_in_name || before.contains(&Statistic) || noun.first() == Some(&Statistic) => {
            Role::Other
        }
        () if has_solution_label => Role::Labelled,
        () if starts_line && after.trim_matches(['.', ';']).is_empty() => Role::Bare,
        () => Role::Unlabelled,
    })
}
