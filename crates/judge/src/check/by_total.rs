//! The verdict on an output that has no boards.

use itertools::Itertools;
use queens_core::Task;

use super::Evidence;
use crate::output::{Mention, ProseLine, Role, compute_shape, is_error_message};
use crate::result::format_count;
use crate::{CheckResult, Error, OutputFormat};

impl Evidence<'_> {
    /// `is_format_known` says that other outputs showed how this program states an answer.
    pub(super) fn judge_total(&self, is_format_known: bool) -> Result<CheckResult, Error> {
        if let Some(layout) =
            self.layouts.secondary.clone().filter(|_| self.output.other_boards.valid_count > 0)
        {
            let format = OutputFormat { layout: Some(layout), total: None };
            return Err(Error::Ambiguous(format!(
                "the given format finds no boards, but {} does",
                format.to_option()
            )));
        }
        let needs_boards = self.settings.needs_boards();
        let claims_solutions =
            self.mentions.iter().any(|it| it.role >= Role::Unlabelled && it.value != 0);
        let count = match self.known_count {
            None if claims_solutions && !needs_boards => {
                Some(self.judge.compute_expected(Task::Count, self.puzzle)?.to_solution_count())
            }
            count => count,
        };
        let is_solvable = match count {
            Some(count) => count > 0,
            None => self.judge.compute_expected(Task::Find, self.puzzle)?.to_solution_count() > 0,
        };
        let count = count.or((!is_solvable).then_some(0));
        let total = self.select_total(count.as_slice())?;
        // The empty board's columns, and its grid, are no text at all.
        let given = total.map_or(i128::from(self.puzzle.size() == 0), |total| total.value);
        let is_total_correct = count.is_some_and(|count| count as i128 == given);
        self.refuse_ambiguous_total(total, is_solvable, is_total_correct, is_format_known)?;

        let empty_count = self.output.boards.empty.count;
        let has_only_emptied_boards = empty_count > 1
            && Some(empty_count.into()) == count
            && self.settings.task != Some(Task::Count);
        let expected = count.filter(|_| !self.settings.is_find());
        let (is_correct, summary) = match expected {
            _ if !is_solvable && given == 0 => (true, "no solution, as there is none".into()),
            _ if !is_solvable => (false, format!("the count is {given}, but there is no solution")),
            _ if self.puzzle.size() == 0 && given == 1 => (true, "the empty board".into()),
            _ if has_only_emptied_boards => {
                (false, format!("{empty_count} boards, all with no queens"))
            }
            None => (false, "no board, but there is a solution".into()),
            Some(count) if needs_boards => {
                (false, format!("no boards, but there should be {count}"))
            }
            Some(count) if total.is_none() => (
                false,
                format!("no answer, but there should be {}", format_count(count, "solution")),
            ),
            Some(count) if is_total_correct => {
                (true, format!("{} (count only)", format_count(count, "solution")))
            }
            Some(count) => {
                (false, format!("the count is {given}, but should be {count} (count only)"))
            }
        };
        let unparsed = self.find_unparsed_board(total).map(|cause| format!("ignored: {cause}"));
        let is_only_counting =
            !is_correct && needs_boards && is_total_correct && !has_only_emptied_boards;
        Ok(CheckResult {
            is_correct,
            format: self.build_format(total),
            description: match total {
                Some(total) => format!(
                    "no boards, and the count {given} on line {}",
                    self.get_line(total).number
                ),
                None if self.output.prose.is_empty() && empty_count == 0 => "no output".into(),
                None => "no boards, and no count".into(),
            },
            summary,
            details: self.describe_ignored_numbers(total).into_iter().chain(unparsed).collect(),
            hints: Vec::from_iter(
                is_only_counting
                    .then(|| "the count is correct; if that is enough, use --task count".into()),
            ),
            given: Some(given),
            expected,
            ..CheckResult::default()
        })
    }

    /// Fails if the output may hold boards that were not parsed, or an answer that was not found.
    fn refuse_ambiguous_total(
        &self,
        total: Option<&Mention>,
        is_solvable: bool,
        is_total_correct: bool,
        is_format_known: bool,
    ) -> Result<(), Error> {
        let prose = &self.output.prose;
        if self.puzzle.size() == 0 || self.settings.format.is_some() && total.is_some() {
            return Ok(());
        }
        if let Some(line) = prose.iter().find(|line| line.is_binary()) {
            return Err(Error::Unreadable(format!("{} is not text", line.describe())));
        }
        let Some(total) = total else {
            let mut new_lines =
                prose.iter().filter(|line| !self.layouts.is_known_prose(&line.text));
            refuse_error_message(new_lines.clone())?;
            let unparsed =
                self.find_unparsed_board(None).filter(|_| is_solvable || !is_format_known);
            let is_explained =
                !is_solvable || is_format_known || self.output.boards.empty.count > 0;
            let unexplained = new_lines.next().filter(|_| !is_explained).map(|line| {
                format!("neither {} nor any other gives a board or a count", line.describe())
            });
            return unparsed.or(unexplained).map_or(Ok(()), |cause| Err(Error::Unreadable(cause)));
        };
        let suggestion =
            || OutputFormat { layout: None, ..self.build_format(Some(total)) }.to_option();
        if !is_solvable
            && total.value != 0
            && total.role == Role::Unlabelled
            && prose.len() > 1
            && !is_format_known
        {
            refuse_error_message(prose.iter())?;
            return Err(Error::Ambiguous(format!(
                "{} on {} may be a total; if it is, use {}",
                total.value,
                self.get_line(total).describe(),
                suggestion()
            )));
        }
        if self.puzzle.size() == 1
            && self.settings.needs_boards()
            && is_total_correct
            && !is_format_known
            && prose.len() + self.mentions.len() > 2
        {
            return Err(Error::Unreadable(
                "no board was found, and a 1x1 board shows no layout; give --read".into(),
            ));
        }
        if !is_solvable || self.settings.task == Some(Task::Count) && is_total_correct {
            return Ok(());
        }
        // A line that is repeated once for each solution announces or is a board.
        let shapes = prose.iter().map(|line| compute_shape(&line.text)).counts();
        let is_per_solution = |shape| {
            is_total_correct
                && total.value > 1
                && shapes[&shape] as i128 == total.value
                && shape != total.template
        };
        let repeated = prose
            .iter()
            .find(|line| line.is_board_heading() || is_per_solution(compute_shape(&line.text)))
            .filter(|_| !is_format_known || self.settings.task.is_some());
        let repeated = repeated.map(|line| {
            format!("{} seems to go with a board, but no board was found", line.describe())
        });
        match self.find_unparsed_board(Some(total)).or(repeated) {
            Some(cause) => Err(Error::Unreadable(format!(
                "{cause}; to judge only the total, use {}",
                suggestion()
            ))),
            None => Ok(()),
        }
    }
}

fn refuse_error_message<'a>(mut lines: impl Iterator<Item = &'a ProseLine>) -> Result<(), Error> {
    lines.find(|line| is_error_message(&line.text)).map_or(Ok(()), |line| {
        Err(Error::Unreadable(format!("{} looks like an error message", line.describe())))
    })
}
