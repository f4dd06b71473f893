//! Which size an output answers, found by judging it at each candidate.

use std::io::Read;

use itertools::Itertools;
use queens_core::{Puzzle, Task, published};
use queens_judge::{CheckResult, CheckSettings, Judge};
use queens_runner::Spool;

/// Any 0 or 1 resembles an answer for a smaller size.
const MIN_SIZE: usize = 4;
/// Sizes up to this are always candidates, and larger ones if the source has their number.
const MAX_COMMON_SIZE: usize = 20;
const MAX_LARGE_CANDIDATE_COUNT: usize = 20;
/// Up to this size a count is so small that it may be a wrong count of another size.
const MAX_COINCIDENTAL_SIZE: usize = 7;
/// Boards are looked for in this much of an output, or more for a large size.
const SAMPLE_BYTES: usize = 32 << 10;

/// Reads the outputs of one program.
pub struct SizeReader<'a> {
    pub judge: &'a Judge,
    pub settings: &'a CheckSettings,
    /// The integers in the program's source.
    pub source_integers: Vec<usize>,
}

/// What an output says about its size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintedSizes {
    /// In ascending order. A table of counts has several, and an unknown size none.
    pub sizes: Vec<usize>,
    /// Whether they come from boards, which need not be valid, or else from correct counts.
    pub has_boards: bool,
}

impl SizeReader<'_> {
    fn check(&self, text: impl Read, size: usize, task: Task) -> Option<CheckResult> {
        let settings = CheckSettings { task: Some(task), ..self.settings.clone() };
        self.judge.check(&Puzzle::open(size), &settings, text).ok()
    }

    fn check_boards(&self, output: &Spool, size: usize) -> Option<CheckResult> {
        let mut text = output.read_head(SAMPLE_BYTES.max(size.saturating_mul(8 * size)));
        if (text.len() as u64) < output.len() {
            text.truncate(text.iter().rposition(|&byte| byte == b'\n').unwrap_or(text.len()));
        }
        self.check(&text[..], size, Task::Find)
    }

    /// Returns the total that an output with no boards states, if read as the answer for `size`.
    pub fn find_total(&self, output: &Spool, size: usize) -> Option<i128> {
        self.check(output.open(), size, Task::Count).filter(|check| check.board_count == 0)?.given
    }

    fn has_correct_total(&self, output: &Spool, size: usize) -> bool {
        let expected = published::solution_count(size).map(|count| count as i128);
        expected.is_some() && self.find_total(output, size) == expected
    }

    /// Returns whether `output` has a solution for `size`, or that count and not the next size's.
    pub fn has_correct_answer(&self, output: &Spool, size: usize) -> bool {
        self.check_boards(output, size).is_some_and(|check| count_valid_boards(&check) > 0)
            || self.has_correct_total(output, size) && !self.has_correct_total(output, size + 1)
    }

    /// Returns the sizes that `output` is about.
    pub fn find_sizes(&self, output: &Spool) -> PrintedSizes {
        let is_large = |size: &usize| (MAX_COMMON_SIZE + 1..=output.len() as usize).contains(size);
        let large = self.source_integers.iter().copied().filter(is_large);
        let candidates = (MIN_SIZE..=MAX_COMMON_SIZE).chain(large.take(MAX_LARGE_CANDIDATE_COUNT));
        // The size that explains the most rows, first by solutions and then by any boards.
        let evidence = candidates.filter_map(|size| {
            let check = self.check_boards(output, size)?;
            let board_count = u128::from(check.board_count + check.empty_board_count);
            let rank = (count_valid_boards(&check) * size as u128, board_count * size as u128);
            (board_count > 0).then_some((rank, size))
        });
        match evidence.max() {
            Some(((0, _), size)) => {
                // A program may print an empty or partial board, and then only the total.
                let sizes = self.list_counted_sizes(output);
                let has_boards = sizes.is_empty();
                PrintedSizes { sizes: if has_boards { vec![size] } else { sizes }, has_boards }
            }
            Some((_, size)) => PrintedSizes { sizes: vec![size], has_boards: true },
            None => PrintedSizes { sizes: self.list_counted_sizes(output), has_boards: false },
        }
    }

    /// Returns the size whose count `output` states, or the range of a table of counts.
    fn list_counted_sizes(&self, output: &Spool) -> Vec<usize> {
        // A total follows a long log.
        let output = &if output.len() > 32 * SAMPLE_BYTES as u64 {
            Spool::from(output.read_tail(SAMPLE_BYTES).into_bytes())
        } else {
            output.clone()
        };
        let is_correct = |&size: &usize| self.has_correct_total(output, size);
        let correct = Vec::from_iter((MIN_SIZE..=MAX_COMMON_SIZE).filter(is_correct));
        match correct[..] {
            [] => correct,
            [size] if size <= MAX_COINCIDENTAL_SIZE && !self.source_integers.contains(&size) => {
                vec![]
            }
            [_] => correct,
            [first, .., last] => {
                // A row at either end of the table may be wrong. It then has a number of its own.
                let counts = Vec::from_iter(
                    (1..=last).filter_map(published::solution_count).map(|count| count as i128),
                );
                let has_next_row =
                    self.find_total(output, last + 1).is_some_and(|it| !counts.contains(&it));
                let first = (1..first).find(is_correct).unwrap_or(first);
                (first..=last + usize::from(has_next_row)).collect_vec()
            }
        }
    }
}

fn count_valid_boards(check: &CheckResult) -> u128 {
    u128::from(check.board_count).saturating_sub(check.violations.invalid)
}
