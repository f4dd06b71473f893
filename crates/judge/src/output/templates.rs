//! Templates: the text around a number, by which the numbers of different lines are compared.

use foldhash::HashMap;
use itertools::Itertools;

use super::mentions::Mention;
use super::numbers::split_words;
use super::prose::compute_shape;

/// Returns the template of the number between `before` and `after`.
pub fn build_template(before: &str, after: &str) -> String {
    let after = compute_shape(after);
    let first_word = split_words(&after).next().filter(|word| {
        after.trim_start_matches(|c: char| !c.is_alphabetic() && c != '{').starts_with(word)
    });
    let suffix = first_word.or(after.contains("{}").then_some("{}")).unwrap_or_default();
    format!("{} {{total}} {suffix}", compute_shape(before)).trim().into()
}

/// Returns `template`, and what is left of it after each prompt that it may start with.
fn list_suffixes(template: &str) -> impl Iterator<Item = &str> {
    let prompt_ends = template.match_indices([':', '?', '>', '=']);
    let suffixes = prompt_ends.map(|(index, _)| template[index + 1..].trim_start());
    suffixes.filter(|suffix| suffix.starts_with(char::is_alphabetic)).chain([template])
}

/// Returns whether `mention` has `template`, perhaps after a prompt.
pub fn has_template(mention: &Mention, template: &str) -> bool {
    list_suffixes(&mention.template).contains(&template)
}

/// The mentions that have one template, apart from a prompt.
pub struct TemplateGroup {
    pub count: usize,
    pub last_line_index: usize,
    /// Whether there are several, whose values count up by one, perhaps starting over.
    pub is_numbering: bool,
    /// Whether any of them is on a line that also has n.
    pub names_size: bool,
}

impl TemplateGroup {
    fn new(mentions: &[&Mention]) -> Self {
        let is_next = |pair: &[&Mention]| pair[0].value.checked_add(1) == Some(pair[1].value);
        let mut pairs = mentions.windows(2);
        Self {
            count: mentions.len(),
            last_line_index: mentions[mentions.len() - 1].line_index,
            is_numbering: pairs.next().is_some_and(is_next)
                && pairs.all(|pair| is_next(pair) || pair[1].value == mentions[0].value),
            names_size: mentions.iter().any(|mention| mention.names_size),
        }
    }
}

/// Returns the group of each template of `mentions`: those that have it, with or without a prompt.
pub fn group_by_template(mentions: &[Mention]) -> HashMap<&str, TemplateGroup> {
    let mut indices_by_template = HashMap::<&str, Vec<usize>>::default();
    for (index, mention) in mentions.iter().enumerate() {
        indices_by_template.entry(&mention.template).or_default().push(index);
    }
    let mut members = HashMap::<&str, Vec<usize>>::default();
    for (&template, indices) in &indices_by_template {
        for suffix in list_suffixes(template) {
            if let Some(suffix_indices) = indices_by_template.get(suffix) {
                members.entry(template).or_default().extend(suffix_indices);
                if suffix != template {
                    members.entry(suffix).or_default().extend(indices);
                }
            }
        }
    }
    let create_group = |indices: Vec<usize>| {
        TemplateGroup::new(
            &indices.into_iter().sorted().map(|index| &mentions[index]).collect_vec(),
        )
    };
    members.into_iter().map(|(template, indices)| (template, create_group(indices))).collect()
}
