//! The likely causes that `queens test` names for a failure.

use serde_json::Value;

use crate::programs::test_script;
use crate::{QUEENS, run_queens};

#[test]
fn known_bugs_are_diagnosed_from_their_counts() {
    for (counts, size, cause) in [
        ("1 2 5 24 125 796 5635 48042", 2, "column test"),
        ("1 2 6 24 120 720 5040 40320", 2, "not tested"),
        ("1 1 3 7 23 83 405 2113", 2, "one direction"),
        ("1 0 0 0 4 0 0 0", 4, "abs("),
        ("1 0 0 0 10 0 32 0", 4, "wraps"),
        ("1 0 0 2 14 90 646 5242", 5, "previous row"),
        ("1 0 0 2 12 4 46 92", 5, "middle column"),
        ("1 0 0 1 1 1 1 1", 4, "sibling"),
        ("1 0 0 0 1 0 1 0", 4, "flag"),
        ("1 0 0 2 10 4 40 92 352 352", 10, "table"),
    ] {
        let output = test_script(
            &format!("--sizes 1..{}", counts.split(' ').count()),
            &format!("echo {counts} | cut -d' ' -f$1"),
        );
        let diagnosis = output.stdout.lines().find(|line| line.starts_with("a guess"));
        assert!(
            diagnosis.is_some_and(|line| line.contains(cause))
                && output.stdout.contains(&format!("failing size: n = {size} ")),
            "{}",
            output.stdout
        );
    }
    assert!(test_script("--sizes 19", "echo 673090552").stdout.contains("overflows 32 bits"));
    assert!(test_script("--sizes 17", "echo 95815016").stdout.contains("not sound"));
    assert!(
        test_script("--sizes 5", r#"for i in 1 2; do "$0" solve 5 --limit 5; done"#)
            .stdout
            .contains("wrong reflection")
    );
}

#[test]
fn usage_errors_are_named() {
    let build_arguments =
        |text| format!("test -- {}", shell_words::join(["sh", "-c", text, QUEENS]));
    for (output, hint) in [
        (test_script("--sizes 4..6", r#""$0" find $1"#), "use --task find"),
        (
            test_script("--sizes 5..6", r#""$0" solve $1 --limit 3; "$0" count $1"#),
            "use --task count",
        ),
        (
            test_script("--sizes 4 --read grid", r#""$0" solve $1 --format jsonl"#),
            "--read 'columns base=1 separator=,' does",
        ),
        (
            run_queens(&build_arguments("echo 'Usage: mine SIZE' >&2; exit 2")),
            "add {n}; the program says: Usage: mine SIZE",
        ),
        (run_queens(&build_arguments(r#""$0" solve 8"#)), "the same at every size"),
    ] {
        assert!(output.status == 1 && output.stdout.contains(hint), "{hint}: {}", output.stdout);
    }
}

#[test]
fn diagnosis_needs_exactly_one_matching_bug() {
    let diagnose = |text: &str| {
        let output = test_script("--sizes 1..8 --format json", text);
        serde_json::from_str::<Value>(&output.stdout).unwrap()["guess"].as_str().map(String::from)
    };
    // The counts come from separate programs that have each bug.
    for (counts, cause) in [
        ("1 0 0 1 2 1 6 12", "symmetry class"),
        ("1 0 0 0 4 0 2 12", "one set serves both"),
        ("0 0 0 2 8 4 36 88", "starts at 1"),
        ("0 0 0 0 0 0 0 0", "starts at 1"),
    ] {
        let diagnosis = diagnose(&format!("echo {counts} | cut -d' ' -f$1"));
        assert!(diagnosis.as_ref().is_some_and(|it| it.contains(cause)), "{counts}: {diagnosis:?}");
    }
    assert!(
        diagnose(r#""$0" solve $1 --format leetcode | tr Q ."#)
            .unwrap()
            .contains("same board object")
    );
    assert_eq!(diagnose("echo 1 0 0 1 7 3 29 60 | cut -d' ' -f$1"), None);
}
