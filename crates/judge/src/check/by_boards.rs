//! The verdict on an output that has boards.

use queens_core::{Solution, Task};

use super::Evidence;
use crate::board::describe_solution;
use crate::output::{Mention, Role, compute_shape};
use crate::result::format_count;
use crate::{CheckResult, Error, OutputFormat, SolutionValidator, ViolationCounts};

impl Evidence<'_> {
    pub(super) fn judge_boards(&self) -> Result<CheckResult, Error> {
        let boards = &self.output.boards;
        let board_count = u128::from(boards.count_boards());
        let (count, sampled_missing) = self.determine_count()?;
        let is_find = self.settings.is_find();
        // A search for one solution may state how many it printed, or how many there are.
        let accepted = Vec::from_iter(count.into_iter().chain(is_find.then_some(board_count)));
        let total = match count {
            None if self.mentions.iter().all(|it| it.role < Role::Labelled || it.value > 0) => None,
            _ => self.select_total(&accepted)?,
        };
        let is_total_correct =
            total.is_some_and(|total| accepted.iter().any(|&it| it as i128 == total.value));
        let has_samples = self.settings.task == Some(Task::Count) && total.is_some();
        let expected = count.filter(|_| !is_find);
        let count_violations = |boards: &SolutionValidator| ViolationCounts {
            invalid: (boards.invalid.count + boards.partial.count).into(),
            repeated: boards.repeated.count.into(),
            missing: match expected {
                _ if is_find || has_samples => 0,
                Some(expected) => expected - u128::from(boards.count_distinct()),
                None => 1,
            },
        };
        let violations = count_violations(boards);
        let wrong_total = total.filter(|total| {
            !is_total_correct && (has_samples || total.value != board_count as i128)
        });
        self.refuse_ambiguous_boards(violations, total, is_total_correct)?;
        let is_correct = violations == ViolationCounts::default() && wrong_total.is_none();
        if let Some(transposed) =
            self.output.transposed_boards.as_ref().filter(|_| !is_correct && wrong_total.is_none())
            && count_violations(transposed) == ViolationCounts::default()
        {
            self.refuse_transposed()?;
        }

        let mut findings = Vec::new();
        let mut details = Vec::new();
        let mut report = |count: String, kind: &str, example: &str| {
            findings.push(format!("{count} {kind}"));
            details.push(format!("{kind}: {count}, such as {example}"));
        };
        if violations.invalid > 0 {
            let first = if boards.invalid.count > 0 { &boards.invalid } else { &boards.partial };
            report(violations.invalid.to_string(), "invalid", &first.example);
        }
        if violations.repeated > 0 {
            report(violations.repeated.to_string(), "repeated", &boards.repeated.example);
        }
        match sampled_missing {
            Some(example) => report("1 or more".into(), "missing", &describe_solution(&example)),
            None if violations.missing > 0 => {
                let example = self.judge.find_first_missing(self.puzzle, boards)?;
                report(violations.missing.to_string(), "missing", &describe_solution(&example));
            }
            None => {}
        }
        if let Some(total) = wrong_total {
            findings.push(format!("a stated total of {}", total.value));
            let correct_answer = count.map_or("there is a solution".into(), |count| {
                format!("the correct total is {count}")
            });
            details.push(format!(
                "total: line {} states {}, but {correct_answer}",
                self.get_line(total).number,
                total.value
            ));
        }
        details.extend(self.describe_ignored_numbers(total));
        details.extend(self.find_unparsed_board(total).map(|cause| format!("ignored: {cause}")));

        let listed = format_count(board_count, "board");
        let layout = self.layouts.primary.as_ref().expect("boards have a layout");
        Ok(CheckResult {
            is_correct,
            format: self.build_format(total),
            description: format!("{listed}, as {}", layout.describe()),
            summary: match expected {
                _ if !is_correct => format!("{listed}: {}", findings.join(", ")),
                Some(count) if count > board_count => format!(
                    "{count} solutions, and {} as a sample",
                    format_count(board_count, "valid board")
                ),
                Some(1) => "the one solution".into(),
                Some(count) => format!("all {count} solutions, each once"),
                None if board_count == 1 => "a valid board".into(),
                None => format!("{board_count} valid boards"),
            },
            details,
            hints: Vec::from_iter(
                self.suggest_options(violations, wrong_total, is_total_correct)
                    .filter(|_| !is_correct),
            ),
            given: Some(
                total.filter(|_| has_samples).map_or(board_count as i128, |total| total.value),
            ),
            expected,
            violations,
            ..CheckResult::default()
        })
    }

    /// Returns the number of solutions, unless the verdict does not need it. If a sampled solution
    /// that the output lacks makes it unnecessary, returns that instead.
    fn determine_count(&self) -> Result<(Option<u128>, Option<Solution>), Error> {
        if self.known_count.is_some() || self.settings.is_find() {
            return Ok((self.known_count, None));
        }
        let listed_count = i128::from(self.output.boards.count_boards());
        let claims_more = self.settings.task == Some(Task::Count)
            && self.mentions.iter().any(|it| it.role >= Role::Bare && it.value > listed_count);
        if !claims_more
            && let Some(missing) =
                self.judge.find_missing_quickly(self.puzzle, &self.output.boards)?
        {
            return Ok((None, Some(missing)));
        }
        Ok((Some(self.judge.compute_expected(Task::Count, self.puzzle)?.to_solution_count()), None))
    }

    /// Fails if the output would be wrong only by lines that may be a log, or may be unparsed boards.
    fn refuse_ambiguous_boards(
        &self,
        violations: ViolationCounts,
        total: Option<&Mention>,
        is_total_correct: bool,
    ) -> Result<(), Error> {
        let boards = &self.output.boards;
        let is_otherwise_complete =
            boards.valid_count > 0 && violations.repeated + violations.missing == 0;
        let has_given_format = self.settings.format.is_some();
        let log_start = if boards.invalid.count > 0 {
            boards.invalid.first_line
        } else {
            boards.partial.first_line
        };
        let is_log = if boards.valid_count == 0 {
            is_total_correct
                && !self.layouts.is_established
                && total.is_some_and(|it| it.value != boards.count_boards().into())
                && !self.settings.is_find()
                && self.puzzle.size() > 3
        } else {
            is_otherwise_complete
                && (boards.invalid.count == 0
                    || self.settings.is_find() && self.has_heading_after_invalid_boards())
        };
        if violations.invalid > 0 && is_log && !has_given_format {
            return Err(Error::Ambiguous(format!(
                "the board on line {log_start} is not a solution, and may be a log of the search; print a log to standard error, or use {} to judge every board",
                self.build_format(total).to_option()
            )));
        }
        if violations.invalid + violations.repeated > 0 {
            return Ok(());
        }
        if violations.missing > 0
            && !has_given_format
            && boards.valid_count > 0
            && let Some(cause) = self.find_unparsed_board(total)
        {
            return Err(Error::Unreadable(cause));
        }
        let other_count = u128::from(self.output.other_boards.valid_count);
        if (1..=other_count).contains(&violations.missing) && !has_given_format {
            return Err(Error::Unreadable(
                "the boards are in two formats, and neither has them all".into(),
            ));
        }
        match total.filter(|total| {
            total.role == Role::Bare && !is_total_correct && violations.missing == 0
        }) {
            Some(total) if self.settings.task != Some(Task::Count) => {
                Err(Error::Ambiguous(format!(
                    "the boards are correct, but {} may be a wrong total; if it is none, use {}",
                    self.get_line(total).describe(),
                    self.build_format_without_total().to_option()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Returns whether a new kind of heading, such as `Result:`, follows the last invalid board.
    fn has_heading_after_invalid_boards(&self) -> bool {
        let boards = &self.output.boards;
        let last_invalid_line = boards.invalid.last_line.max(boards.partial.last_line);
        let (earlier, later): (Vec<_>, Vec<_>) =
            self.output.prose.iter().partition(|line| line.number <= last_invalid_line);
        let earlier_shapes = Vec::from_iter(earlier.iter().map(|line| compute_shape(&line.text)));
        let mut headings = later.iter().filter(|line| {
            line.number <= boards.last_valid_line && line.text.contains(char::is_alphabetic)
        });
        headings.any(|line| !earlier_shapes.contains(&compute_shape(&line.text)))
    }

    /// A program that exchanges rows and columns by mistake prints the same as one that lists rows.
    fn refuse_transposed(&self) -> Result<(), Error> {
        let layout = self.layouts.primary.as_ref().expect("boards have a layout");
        let Some(transposed) = layout.transpose().filter(|_| self.settings.format.is_none()) else {
            return Ok(());
        };
        Err(Error::Ambiguous(format!(
            "as {} it is right, but as {} it is wrong; choose with --read {} or --read {}",
            transposed.describe(),
            layout.describe(),
            transposed.name(),
            layout.name()
        )))
    }

    fn build_format_without_total(&self) -> OutputFormat {
        OutputFormat { total: Some("none".into()), ..self.build_format(None) }
    }

    fn suggest_options(
        &self,
        violations: ViolationCounts,
        wrong_total: Option<&Mention>,
        is_total_correct: bool,
    ) -> Option<String> {
        let boards = &self.output.boards;
        let other_boards = &self.output.other_boards;
        if violations.invalid > 0 {
            let is_valid =
                |it: &&SolutionValidator| it.valid_count > 0 && it.valid_count == it.count_boards();
            let transposed = self
                .output
                .transposed_boards
                .as_ref()
                .filter(is_valid)
                .and(self.layouts.primary.as_ref()?.transpose());
            let layout = transposed
                .or(Some(other_boards).filter(is_valid).and(self.layouts.secondary.clone()))?;
            return Some(format!(
                "the boards are valid with {}",
                OutputFormat { layout: Some(layout), total: None }.to_option()
            ));
        }
        match wrong_total {
            Some(_) => None,
            None if violations.missing > 0 && is_total_correct && violations.repeated == 0 => {
                Some("the total is correct and the boards are valid; if they are only a sample, use --task count".into())
            }
            None => (boards.valid_count == 1).then(|| "the board is valid; if one solution is enough, use --task find".into()),
        }
    }
}
