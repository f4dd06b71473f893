//! The limits that docs/output-formats.md states, and outputs that are longer than a sample.

use std::io::{self, Read};

use queens_core::{Puzzle, Task};
use queens_judge::{CheckResult, CheckSettings, Error, Judge};

fn check_stream(
    size: usize,
    task: Task,
    format: Option<&str>,
    text: impl Read,
) -> Result<CheckResult, Error> {
    let format = format.map(|format| format.parse().unwrap());
    let settings = CheckSettings { task: Some(task), format, ..CheckSettings::default() };
    Judge::default().check(&Puzzle::open(size), &settings, text)
}

fn is_correct(size: usize, task: Task, format: Option<&str>, text: &str) -> bool {
    check_stream(size, task, format, text.as_bytes()).is_ok_and(|result| result.is_correct)
}

#[test]
fn boards_after_a_log_are_found_within_4_mib_or_with_a_format() {
    let line = "propagating constraint 17 at depth 3\n";
    let create_text = |log_bytes: usize| line.repeat(log_bytes / line.len()) + "[2, 4, 1, 3]\n";
    assert!(is_correct(4, Task::Find, None, &create_text((4 << 20) - 100)));
    let past_limit = create_text((4 << 20) + (1 << 17));
    let result = check_stream(4, Task::Find, None, past_limit.as_bytes());
    assert!(
        matches!(&result, Err(Error::Unreadable(cause)) if cause.contains("first 4 MiB")),
        "{result:?}"
    );
    assert!(is_correct(4, Task::Find, Some("columns separator=,"), &past_limit));
}

#[test]
fn total_is_searched_for_in_the_first_and_last_200_lines() {
    let finds_total = |before_count, after_count| {
        let text = "log\n".repeat(before_count) + "92 solutions\n" + &"log\n".repeat(after_count);
        is_correct(8, Task::Count, None, &text)
    };
    assert!(finds_total(199, 1000) && finds_total(1000, 199));
    assert!(!finds_total(200, 1000) && !finds_total(1000, 200));
}

#[test]
fn line_past_the_limit_is_refused() {
    let text = "-".repeat((1 << 20) + 32 * 4) + "\n2 solutions\n";
    assert!(is_correct(4, Task::Count, None, &text));
    let error = check_stream(4, Task::Count, None, io::repeat(b'7')).unwrap_err();
    assert!(error.to_string().contains("too long: the limit is 1048704 bytes"), "{error}");
}

#[test]
fn only_find_is_judged_past_the_published_counts() {
    assert!(is_correct(29, Task::Count, None, "28898919943828158328"));
    for task in [Task::Count, Task::Solve] {
        assert!(matches!(check_stream(30, task, None, io::empty()), Err(Error::NoReference(_))));
    }
}

#[test]
fn grid_longer_than_every_sample_may_have_any_symbols() {
    // The even columns and then the odd ones are a solution, since n mod 6 is 0.
    let size = 1500;
    let format_row = |column| "o ".repeat(column) + "# " + &"o ".repeat(size - 1 - column) + "\n";
    let mut rows = Vec::from_iter((1..size).step_by(2).chain((0..size).step_by(2)).map(format_row));
    assert!(is_correct(size, Task::Find, None, &format!("Result:\n{}", rows.concat())));
    rows[size - 1] = format_row(0);
    let result = check_stream(size, Task::Find, None, rows.concat().as_bytes()).unwrap();
    assert_eq!(result.violations.invalid, 1);
}

/// Comparing each of these 52,000 numbers with every other one would take minutes.
#[test]
fn total_is_found_after_lines_that_are_full_of_numbers() {
    let format_line = |line: usize| {
        String::from_iter((0..130).map(|index| format!("{} ", 10 + line * index % 89)))
    };
    let text = String::from_iter((0..400).map(|line| format_line(line) + "\n")) + "92 solutions\n";
    assert!(is_correct(8, Task::Count, None, &text));
}
