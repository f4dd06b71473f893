//! Finding the total among an output's numbers.

use foldhash::HashMap;
use itertools::Itertools;

use super::mentions::{Mention, Role};
use super::templates::{build_template, has_template};

/// A template, and how many later numbers of the output have it too.
type Key<'a> = (&'a str, usize);

fn list_keys(mentions: &[Mention]) -> impl Iterator<Item = (Key<'_>, &Mention)> {
    let mut later_counts = mentions.iter().counts_by(|mention| mention.template.as_str());
    mentions.iter().map(move |mention| {
        let template = mention.template.as_str();
        let later_count = later_counts.get_mut(template).expect("it was counted");
        *later_count -= 1;
        ((template, *later_count), mention)
    })
}

/// How a template's number relates to the number of solutions, from puzzle to puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Follows,
    /// It agrees on a few small boards, as a faulty count does.
    Resembles,
    Unrelated,
}

/// What the outputs for several puzzles show about each template.
#[derive(Clone, Debug, Default)]
pub struct TotalTemplates {
    /// The relation of each key that was seen in several outputs.
    relations: HashMap<(String, usize), Relation>,
    /// The template from `--read`.
    given: Option<String>,
}

impl TotalTemplates {
    /// Uses only the line that `--read` gives; `none` matches no line.
    pub fn from_template(template: &str) -> Self {
        let given =
            template.split_once("{total}").map(|(before, after)| build_template(before, after));
        Self { given: Some(given.unwrap_or_else(|| template.into())), ..Self::default() }
    }

    /// Learns from the mentions of several outputs, each with its puzzle's number of solutions.
    pub fn infer<'a>(outputs: impl Iterator<Item = (&'a [Mention], i128)>) -> Self {
        let mut series = HashMap::<Key, Vec<Observation>>::default();
        for (mentions, count) in outputs {
            list_keys(mentions).for_each(|(key, mention)| {
                series.entry(key).or_default().push(Observation { count, value: mention.value })
            });
        }
        let repeated = series
            .into_iter()
            .filter(|((template, _), values)| values.len() > 1 && !template.is_empty());
        let relations = repeated
            .map(|((template, rank), values)| ((template.into(), rank), compute_relation(&values)));
        Self { relations: relations.collect(), given: None }
    }

    /// Returns whether some line is known to state the total.
    pub fn is_established(&self) -> bool {
        self.relations.values().any(|&relation| relation == Relation::Follows)
    }

    /// Replaces the keywords' proposals by what is known. `has_layout` says whether the program
    /// prints boards, in which case a number needs evidence to be taken for a total.
    pub fn reassign_roles(&self, mentions: &mut [Mention], has_layout: bool) {
        if let Some(given) = &self.given {
            for mention in mentions.iter_mut().filter(|mention| !mention.template.is_empty()) {
                let matches = has_template(mention, given);
                let is_echo = mention.role == Role::Size && given == "{total}";
                mention.role = if !matches {
                    Role::Other
                } else if is_echo {
                    Role::Size
                } else {
                    Role::Labelled
                };
            }
            return;
        }
        let evidence =
            Vec::from_iter(list_keys(mentions).map(|((template, rank), _)| {
                self.relations.get(&(template.into(), rank)).copied()
            }));
        let has_total = evidence.contains(&Some(Relation::Follows));
        let is_established = self.is_established();
        for (mention, relation) in mentions.iter_mut().zip(evidence) {
            mention.role = match (relation, mention.role) {
                (Some(Relation::Follows), _) => Role::Labelled,
                (Some(Relation::Resembles), role)
                    if role >= Role::Unlabelled && has_total && !has_layout =>
                {
                    Role::Labelled
                }
                _ if has_total => Role::Other,
                (Some(_), _) if is_established => Role::Other,
                (Some(_), Role::Bare | Role::Unlabelled) if has_layout => Role::Other,
                (_, role) => role,
            };
        }
    }
}

/// A template's number in one output.
#[derive(PartialEq, Eq, Hash)]
struct Observation {
    /// The puzzle's number of solutions.
    count: i128,
    value: i128,
}

/// The values follow the count if they equal it for most puzzles, or if they are a miscount of it:
/// shifted or doubled throughout.
fn compute_relation(observations: &[Observation]) -> Relation {
    let large = observations.iter().filter(|it| it.count > 1);
    let equal_count = large.clone().filter(|it| it.count == it.value).count();
    let agreeing = observations.iter().filter(|it| it.count == it.value);
    let varies = !agreeing.clone().all_equal();
    let is_miscount = observations.iter().map(|it| it.value.saturating_sub(it.count)).all_equal()
        || large.clone().all(|it| it.value == it.count.saturating_mul(2));
    let agreeing_count = agreeing.count();
    // A small statistic, such as a search depth, often equals the counts 2 and 4 by chance.
    let mostly_agrees = agreeing_count == observations.len()
        || agreeing_count >= 3
            && 2 * agreeing_count > observations.len()
            && 2 * equal_count >= large.clone().count();
    if varies && equal_count > 0 && mostly_agrees || is_miscount && large.unique().count() >= 3 {
        Relation::Follows
    } else if varies && agreeing_count >= 3 {
        Relation::Resembles
    } else {
        Relation::Unrelated
    }
}

/// The total that an output states.
pub enum StatedTotal<'a> {
    None,
    One(&'a Mention),
    /// Either may be the total, and only the first is correct.
    Ambiguous(&'a Mention, &'a Mention),
}

/// Selects the total among the strongest mentions. `is_correct` accepts a true total, and
/// `class_count` is the number of symmetry classes, which may be stated beside it.
pub fn select_total(
    mentions: &[Mention],
    has_boards: bool,
    is_correct: impl Fn(i128) -> bool,
    class_count: Option<i128>,
) -> StatedTotal<'_> {
    let candidates = || mentions.iter().rev().filter(|mention| mention.role >= Role::Unlabelled);
    let correct =
        candidates().filter(|mention| is_correct(mention.value)).max_by_key(|mention| mention.role);
    let min_role = if has_boards { Role::Bare } else { Role::Unlabelled };
    let is_class_count =
        |mention: &Mention| correct.is_some() && Some(mention.value) == class_count;
    let incorrect = candidates()
        .filter(|it| it.role >= min_role && !is_correct(it.value) && !is_class_count(it));
    match (correct, incorrect.max_by_key(|mention| mention.role)) {
        (Some(correct), None) => StatedTotal::One(correct),
        (Some(correct), Some(other)) if correct.role > other.role => StatedTotal::One(correct),
        (Some(correct), Some(other)) if has_boards && correct.role < other.role => {
            StatedTotal::One(other)
        }
        (Some(correct), Some(other)) => StatedTotal::Ambiguous(correct, other),
        (None, Some(other)) => StatedTotal::One(other),
        // With nothing else to go by, a number that equals n is not an echo.
        (None, None) => {
            let is_total = |it: &&Mention| {
                !has_boards
                    && it.role == Role::Size
                    && (it.template == "{total}" || is_correct(it.value))
            };
            mentions.last().filter(is_total).map_or(StatedTotal::None, StatedTotal::One)
        }
    }
}
