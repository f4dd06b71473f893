//! The command that a report gives for its smallest failure.
#![cfg(unix)]

use std::time::Duration;

use queens_judge::{CheckSettings, Judge, Program, TestSuite};

/// Tests a shell `script`, which gets n as `$0`, on n = 1 to 6.
fn find_reproduction(script: &str) -> String {
    let suite = TestSuite {
        sizes: (1..=6).collect(),
        max_required_size: usize::MAX,
        settings: CheckSettings::default(),
        timeout: Duration::from_secs(60),
        repeat_count: 1,
        boards: None,
    };
    let program = Program(["sh", "-c", script, "{n}"].map(String::from).into());
    suite.run(&program, &Judge::default(), |_| {}).unwrap().reproduce.unwrap()
}

#[test]
fn failure_that_one_output_shows_is_piped_to_check() {
    let command = find_reproduction("echo 1 0 0 2 9 4 | cut -d' ' -f$0");
    assert!(command.starts_with("sh -c ") && command.ends_with(" 5 | queens check 5"), "{command}");
}

#[test]
fn failure_that_needs_the_other_sizes_repeats_the_test() {
    // For n = 5 alone, the depth of 10 may be the total.
    let command =
        find_reproduction("echo Tiefe: 10; echo Anzahl: $(echo 1 0 0 2 9 4 | cut -d' ' -f$0)");
    assert!(command.starts_with("queens test --sizes 1..6 "), "{command}");
}

#[test]
fn output_past_the_limit_is_not_piped_to_check() {
    let command = find_reproduction("[ $0 = 1 ] && yes");
    assert!(command.starts_with("queens test --sizes 1 "), "{command}");
}
