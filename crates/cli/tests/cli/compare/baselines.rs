//! Baselines of format 2, and the files that `compare` writes.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{BASELINE, create_puzzle_directory, select_fields};
use crate::{CommandOutput, run_queens, run_queens_in, run_with_closed_pipes};

fn run_compare(directory: &Path, arguments: &str) -> CommandOutput {
    run_queens_in(directory, &format!("compare {arguments}"), "")
}

#[track_caller]
fn assert_result(output: &CommandOutput, status: i32, expected_text: &str) {
    assert!(output.status == status && output.stderr.contains(expected_text), "{output:?}");
}

fn read_baseline(directory: &Path) -> Value {
    serde_json::from_slice(&fs::read(directory.join("b")).unwrap()).unwrap()
}

fn read_rows(directory: &Path, fields: &[&str]) -> Vec<String> {
    select_fields(read_baseline(directory)["rows"].as_array().unwrap(), fields)
}

fn edit_baseline(directory: &Path, edit: impl FnOnce(&mut Value)) {
    let mut baseline = read_baseline(directory);
    edit(&mut baseline);
    fs::write(directory.join("b"), baseline.to_string()).unwrap();
}

/// Multiplies the times of the first row by `factor`.
fn scale_times(baseline: &mut Value, factor: f64) {
    for path in ["seconds", "calibration/relative_time", "calibration/min_seconds"] {
        let time = baseline.pointer_mut(&format!("/rows/0/{path}")).unwrap();
        *time = (time.as_f64().unwrap() * factor).into();
    }
}

#[test]
fn format_2_baseline_opens_whole() {
    let output =
        run_queens("compare --baseline tests/baseline-2.json --tolerance none --budget 1min");
    assert_result(&output, 0, "no regression in 8 rows");
}

#[test]
fn time_is_judged_by_default_in_same_environment() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    // Some 20 ms against a millionth of that: no machine is fast or slow enough to matter.
    run_compare(directory, "11 --solver sets --budget 1min --save b");
    edit_baseline(directory, |baseline| scale_times(baseline, 1e-6));
    let check =
        |options: &str| run_compare(directory, &format!("--baseline b --budget 1min {options}"));
    assert_result(&check(""), 1, "sets at n = 11: the time rose");
    assert_result(&check("--tolerance none"), 0, "time not judged in 1 case: --tolerance is none");
    assert_result(&check("--threads 2"), 0, "thread count is 1, and this run's is 2");
    edit_baseline(directory, |baseline| baseline["cpu"] = "another".into());
    assert_result(&check(""), 0, "the baseline's CPU is another");
    assert_result(&check("--tolerance 100%"), 1, "the time rose");
    edit_baseline(directory, |baseline| scale_times(baseline, 1e9));
    assert_result(&check("--tolerance 100%"), 0, "time judged in 1 case, with a tolerance of 100%");
}

#[test]
fn short_cases_are_named_and_settings_come_from_baseline() {
    let directory = tempfile::tempdir().unwrap();
    run_compare(directory.path(), "4,5 --solver bits --threads 2 --simd scalar --save b");
    let output = run_compare(directory.path(), "--baseline b");
    assert_result(&output, 0, "too short to judge: bits at n = 4, 5");
    assert!(
        output.stdout.contains("2 threads") && output.stdout.contains("scalar on"),
        "{output:?}"
    );
}

#[test]
fn unknown_solver_is_attributed_to_baseline() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("b"), BASELINE.replace("\"bits\"", "\"bytes\"")).unwrap();
    let output = run_compare(directory.path(), "--baseline b");
    assert_result(&output, 2, "the baseline's solvers: there is no solver named \"bytes\"");
}

#[test]
fn reordered_baseline_hides_no_regression() {
    let directory = tempfile::tempdir().unwrap();
    run_compare(directory.path(), "4..6 --solver bits --save b");
    edit_baseline(directory.path(), |baseline| {
        baseline["rows"][2]["nodes"] = "152".into();
        baseline["rows"].as_array_mut().unwrap().swap(1, 2);
    });
    assert_result(
        &run_compare(directory.path(), "--baseline b"),
        1,
        "bits at n = 6: nodes rose from 152 to 153",
    );
}

#[test]
fn work_counts_are_checked_for_each_seed() {
    let directory = tempfile::tempdir().unwrap();
    run_compare(directory.path(), "20 --task find --solver local --seeds 3 --save b");
    assert_result(&run_compare(directory.path(), "--baseline b"), 0, "no regression in 3 rows");
    edit_baseline(directory.path(), |baseline| baseline["rows"][2]["tests"] = "1".into());
    assert_result(
        &run_compare(directory.path(), "--baseline b"),
        1,
        "local at n = 20, seed 2: tests rose",
    );
}

#[test]
fn puzzle_baseline_follows_moved_files_and_detects_changed_ones() {
    let directory = create_puzzle_directory();
    let directory = directory.path();
    run_compare(directory, "--board set --solver bits --save b");
    assert_result(&run_compare(directory, "--baseline b"), 0, "no regression in 2 rows");
    fs::rename(directory.join("set"), directory.join("moved")).unwrap();
    assert_result(&run_compare(directory, "--baseline b"), 2, "give them with --board");
    assert_result(
        &run_compare(directory, "--baseline b --board moved --save b"),
        0,
        "no regression in 2 rows",
    );
    fs::write(directory.join("moved/corner.txt"), "....\n".repeat(4)).unwrap();
    assert_result(&run_compare(directory, "--baseline b"), 2, "the puzzle has changed");
    run_compare(directory, "--board moved --solver bits --save b");
    assert_result(&run_compare(directory, "--baseline b"), 0, "no regression in 2 rows");
}

#[test]
fn save_loses_no_row() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("b"), BASELINE).unwrap();
    let fields = ["solver", "n", "status", "answer", "nodes", "tests"];
    let read_sorted_rows = || {
        let mut rows = read_rows(directory, &fields);
        rows.sort();
        rows
    };
    let original_rows = read_sorted_rows();
    for arguments in
        ["4 --solver bits --baseline b", "5 --solver sets", "10 --solver brute --budget 1us"]
    {
        assert_result(
            &run_compare(directory, &format!("{arguments} --save b")),
            0,
            "of its earlier rows",
        );
        assert_eq!(read_sorted_rows(), original_rows, "{arguments}");
    }
    assert_eq!(read_baseline(directory)["format_version"], 2);
}

#[test]
fn outputs_that_would_lose_files_are_refused_before_work() {
    let directory = create_puzzle_directory();
    let directory = directory.path();
    let files = [("b", BASELINE), ("mine", "echo 92"), ("notes.txt", "notes"), ("puzzle", "Q")];
    for (name, text) in files {
        fs::write(directory.join(name), text).unwrap();
    }
    for (arguments, expected_text) in [
        ("8 --program 'mine=sh mine' --save mine", "program's command line"),
        ("8 --program 'mine=sh mine' --plot mine", "program's command line"),
        ("--baseline b --plot b", "reads that file"),
        ("--board puzzle --plot puzzle", "reads that file"),
        ("8 --save new --plot new", "writes the same file"),
        ("8 --save missing/b", "missing/b"),
        ("8 --save notes.txt", "not a baseline"),
        ("8 --task find --save b", "the task count"),
        ("--board set/corner.txt --task count --save b", "both sizes and puzzle files"),
    ] {
        let output = run_compare(directory, arguments);
        assert_result(&output, 2, expected_text);
        assert_eq!(output.stdout, "");
    }
    for (name, text) in files {
        assert_eq!(fs::read_to_string(directory.join(name)).unwrap(), text);
    }
}

#[test]
fn regression_survives_closed_standard_output() {
    let directory = tempfile::tempdir().unwrap();
    run_compare(directory.path(), "6 --solver bits --save b");
    edit_baseline(directory.path(), |baseline| baseline["rows"][0]["nodes"] = "1".into());
    assert_eq!(run_with_closed_pipes(directory.path(), "compare --baseline b"), Some(1));
}
