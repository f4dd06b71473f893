//! From a parsed output to a verdict.
//!
//! An output with boards is judged by them (`by_boards`), and any other by its total (`by_total`).
//! Where the verdict would depend on a line that may be something else, there is none.

mod by_boards;
mod by_total;

use std::io::Read;

use queens_core::{Puzzle, Task, published};

use crate::output::{
    Layouts, LineReader, Mention, ParsedOutput, ProseLine, Role, StatedTotal, TotalTemplates,
    infer_layouts, list_mentions, names_classes, parse_output, select_total,
};
use crate::result::format_count;
use crate::{CheckResult, Error, FormatSpec, Judge, OutputFormat};

/// What a program was asked, and what the user knows about its output.
#[derive(Clone, Debug, Default)]
pub struct CheckSettings {
    /// With no task, every solution or their count passes.
    pub task: Option<Task>,
    /// The format, or part of it. The rest is inferred.
    pub format: Option<FormatSpec>,
    /// The number of the first row and column, 0 or 1.
    pub base: Option<u8>,
    /// Whether to take an output's word for the number of solutions of a constrained puzzle, which
    /// may be too hard to solve for reference. Its boards are still validated, and
    /// [`CheckResult::given`] has its claim.
    pub trusts_count: bool,
}

impl CheckSettings {
    /// Returns these settings as options of `queens check`, each after a space.
    pub fn to_options(&self) -> String {
        let options = [
            self.task.map(|task| format!(" --task {task}")),
            self.format
                .as_ref()
                .map(|spec| format!(" --read {}", shell_words::quote(&spec.to_string()))),
            self.base.map(|base| format!(" --base {base}")),
        ];
        options.into_iter().flatten().collect()
    }

    pub(crate) fn is_find(&self) -> bool {
        self.task == Some(Task::Find)
    }

    fn needs_boards(&self) -> bool {
        matches!(self.task, Some(Task::Solve | Task::Find))
    }

    /// Returns the templates that `--read` gives, if it gives one.
    pub(crate) fn get_given_totals(&self) -> Option<TotalTemplates> {
        Some(TotalTemplates::from_template(self.format.as_ref()?.total.as_ref()?))
    }

    pub(crate) fn is_count_format(&self) -> bool {
        self.format.as_ref().is_some_and(|spec| spec.layout.is_none())
    }
}

/// One output with everything that its verdict depends on.
pub(crate) struct Evidence<'a> {
    pub judge: &'a Judge,
    pub settings: &'a CheckSettings,
    pub layouts: &'a Layouts,
    pub puzzle: &'a Puzzle,
    pub output: ParsedOutput<'a>,
    pub mentions: Vec<Mention>,
    /// The number of solutions, where it is published or quick to compute.
    pub known_count: Option<u128>,
}

impl Judge {
    /// Infers the format of `text` from its start, then judges it as it streams.
    pub fn check(
        &self,
        puzzle: &Puzzle,
        settings: &CheckSettings,
        text: impl Read,
    ) -> Result<CheckResult, Error> {
        if puzzle.is_open() {
            self.compute_expected(settings.task.unwrap_or(Task::Count), puzzle)?;
        }
        let mut outputs =
            [(puzzle, LineReader::new(queens_file_io::decode_text(text), puzzle.size()))];
        let layouts = infer_layouts(&mut outputs, settings)?;
        let [(_, reader)] = outputs;
        let evidence = Evidence::collect(self, settings, &layouts, puzzle, reader)?;
        evidence.decide(&settings.get_given_totals().unwrap_or_default())
    }
}

impl<'a> Evidence<'a> {
    pub fn collect(
        judge: &'a Judge,
        settings: &'a CheckSettings,
        layouts: &'a Layouts,
        puzzle: &'a Puzzle,
        reader: LineReader<impl Read>,
    ) -> Result<Self, Error> {
        let output =
            parse_output(reader, puzzle, layouts, !settings.is_find() || puzzle.size() == 1)?;
        let mentions = list_mentions(&output.prose, puzzle.size(), output.boards.count_boards());
        let needs_count = !settings.is_find()
            || puzzle.is_open()
            || mentions.iter().any(|it| it.role >= Role::Bare);
        let is_trusted = settings.trusts_count && !puzzle.is_open();
        let known_count =
            if needs_count && !is_trusted { judge.count_quickly(puzzle)? } else { None };
        Ok(Self { judge, settings, layouts, puzzle, output, mentions, known_count })
    }

    pub fn decide(mut self, totals: &TotalTemplates) -> Result<CheckResult, Error> {
        totals.reassign_roles(&mut self.mentions, self.layouts.is_established);
        if self.settings.is_count_format() {
            // `--read count` takes the last of the strongest candidates.
            let last = self
                .mentions
                .iter()
                .filter(|it| it.role >= Role::Size)
                .max_by_key(|it| it.role.min(Role::Bare));
            self.mentions =
                Vec::from_iter(last.map(|last| Mention { role: Role::Labelled, ..last.clone() }));
        }
        let boards = &self.output.boards;
        if self.settings.trusts_count && !self.puzzle.is_open() {
            let min_role =
                if boards.count_boards() > 0 { Role::Labelled } else { Role::Unlabelled };
            let total =
                self.mentions.iter().filter(|it| it.role >= min_role).max_by_key(|it| it.role);
            let total = total
                .filter(|_| boards.count_boards() == 0 || self.settings.task == Some(Task::Count));
            let total = total.and_then(|total| u128::try_from(total.value).ok()).unwrap_or(0);
            self.known_count = Some(total.max(boards.count_distinct().into()));
        }
        let mut result = if boards.count_boards() > 0 {
            self.judge_boards()?
        } else {
            self.judge_total(self.layouts.is_established || totals.is_established())
                .map_err(|error| self.layouts.explain_error(error))?
        };
        result.board_count = boards.count_boards();
        result.empty_board_count = boards.empty.count;
        result.details.extend(self.list_ignored_boards());
        Ok(result)
    }

    /// Selects the total. `accepted` holds the values that are correct.
    fn select_total(&self, accepted: &[u128]) -> Result<Option<&Mention>, Error> {
        let is_correct = |value| u128::try_from(value).is_ok_and(|value| accepted.contains(&value));
        let class_count = published::distinct_count(self.puzzle.size()).filter(|_| {
            self.puzzle.is_open() && self.output.prose.iter().any(|line| names_classes(&line.text))
        });
        let has_boards = self.output.boards.count_boards() > 0;
        match select_total(
            &self.mentions,
            has_boards,
            is_correct,
            class_count.map(|count| count as i128),
        ) {
            StatedTotal::None => Ok(None),
            StatedTotal::One(mention) => Ok(Some(mention)),
            StatedTotal::Ambiguous(correct, other) => Err(Error::Ambiguous(format!(
                "the total is {} by {}, but {} by {}; if it is the first, use {}",
                correct.value,
                self.get_line(correct).describe(),
                other.value,
                self.get_line(other).describe(),
                self.build_format(Some(correct)).to_option()
            ))),
        }
    }

    fn get_line(&self, mention: &Mention) -> &ProseLine {
        &self.output.prose[mention.line_index]
    }

    fn build_format(&self, total: Option<&Mention>) -> OutputFormat {
        let total =
            total.map(|mention| mention.template.clone()).filter(|template| !template.is_empty());
        OutputFormat { layout: self.layouts.primary.clone(), total }
    }

    /// Describes the first line that looks like part of a board and was not parsed as one.
    fn find_unparsed_board(&self, total: Option<&Mention>) -> Option<String> {
        let incomplete = &self.output.boards.incomplete;
        if incomplete.count > 0 {
            return Some(format!(
                "the board that starts on line {} is incomplete",
                incomplete.first_line
            ));
        }
        let size = self.puzzle.size();
        let is_total = |line: &ProseLine| {
            total.is_some_and(|total| self.get_line(total).number == line.number)
        };
        let line =
            self.output.prose.iter().find(|line| line.resembles_board(size) && !is_total(line))?;
        Some(format!(
            "{} looks like part of a board, but is not one of size {size}",
            line.describe()
        ))
    }

    fn list_ignored_boards(&self) -> impl Iterator<Item = String> {
        let ParsedOutput { boards, other_boards, .. } = &self.output;
        let empty = (boards.empty.count > 0).then(|| {
            format!(
                "ignored: {} with no queens, from line {}",
                format_count(boards.empty.count, "board"),
                boards.empty.first_line
            )
        });
        let other =
            self.layouts.secondary.as_ref().filter(|_| other_boards.count_boards() > 0).map(
                |layout| {
                    format!(
                        "ignored: {} in another format, {}, of which {} valid",
                        format_count(other_boards.count_boards(), "board"),
                        layout.describe(),
                        other_boards.valid_count
                    )
                },
            );
        empty.into_iter().chain(other)
    }

    /// Lists the numbers that might have been the total, but were not taken for it.
    fn describe_ignored_numbers(&self, total: Option<&Mention>) -> Option<String> {
        let is_ignored = |it: &&Mention| {
            it.role >= Role::Unlabelled && total.is_none_or(|total| total.value != it.value)
        };
        let ignored = self.mentions.iter().filter(is_ignored).take(3);
        let ignored = Vec::from_iter(
            ignored.map(|it| format!("{} on {}", it.value, self.get_line(it).describe())),
        );
        (!ignored.is_empty()).then(|| format!("ignored: the number {}", ignored.join(", and ")))
    }
}
