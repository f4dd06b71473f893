//! Comparisons. No test depends on the speed of the machine.

mod baselines;
#[cfg(unix)]
mod programs;

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{run_queens, run_queens_in};

/// Written by format version 1. It must open whole in every later release.
const BASELINE: &str = include_str!("../baseline.json");

#[test]
fn work_counts_do_not_exceed_format_1_baseline() {
    let output = run_queens("compare --baseline tests/baseline.json --budget 1min");
    assert_eq!(output.status, 0, "{output:?}");
    assert!(output.stderr.starts_with(
        "no regression in 60 rows\ntime not judged in 60 cases: a baseline of format 1"
    ));
    assert!(output.stdout.lines().all(|line| line.chars().count() <= 100), "{}", output.stdout);
}

#[test]
fn changed_answer_more_nodes_or_slower_time_is_regression() {
    let directory = tempfile::tempdir().unwrap();
    for (field, old, options, status, expected_text) in [
        ("answer", Value::from("52"), "", 1, "was 52 and is now 92"),
        ("nodes", "2056".into(), "", 1, "nodes rose from 2056 to 2057"),
        ("nodes", "2058".into(), "", 0, "no regression"),
        ("seconds", 1e-12.into(), "", 0, "no regression"),
        ("seconds", 1e-12.into(), "--tolerance 50%", 1, "the time rose"),
        ("status", "skipped".into(), "", 2, "checks nothing"),
    ] {
        let mut baseline: Value = serde_json::from_str(BASELINE).unwrap();
        baseline["rows"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|row| row[field] = old.clone());
        let baseline = baseline.to_string();
        fs::write(directory.path().join("old"), &baseline).unwrap();
        let output = run_queens_in(
            directory.path(),
            &format!("compare 8 --solver bits --baseline old --save old {options}"),
            "",
        );
        assert!(
            output.status == status && output.stderr.contains(expected_text),
            "{field}: {output:?}"
        );
        assert_eq!(
            fs::read_to_string(directory.path().join("old")).unwrap() == baseline,
            status != 0
        );
    }
    for (text, expected_text) in
        [("{\"format_version\": 3}", "format version 3"), ("n,time", "not a baseline")]
    {
        fs::write(directory.path().join("old"), text).unwrap();
        assert!(
            run_queens_in(directory.path(), "compare --baseline old", "")
                .stderr
                .contains(expected_text)
        );
    }
}

#[test]
fn over_budget_case_has_no_time_and_skips_larger_sizes() {
    let output = run_queens("compare 24..25 --solver sets --budget 50ms --format json");
    let rows = &serde_json::from_str::<Value>(&output.stdout).unwrap()["rows"];
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["over-budget", "skipped"]);
    assert!(output.status == 0 && rows[0]["seconds"].is_null() && rows[0]["ratio"].is_null());
}

#[test]
fn csv_and_plot_support_each_task() {
    let directory = tempfile::tempdir().unwrap();
    for (task, row) in [("solve", "arrays,false,8,ok,92,"), ("find", "arrays,false,8,ok,found,")] {
        let output = run_queens_in(
            directory.path(),
            &format!("compare 8 --task {task} --solver arrays,simd --format csv --plot p.svg"),
            "",
        );
        assert!(
            output.stdout.starts_with("solver,program,n,status,answer,")
                && output.stdout.contains(row),
            "{output:?}"
        );
        assert!(
            output.stdout.contains(if task == "find" { ",114,876," } else { ",2057,15720," }),
            "{output:?}"
        );
        assert!(
            fs::read_to_string(directory.path().join("p.svg"))
                .unwrap()
                .contains(&format!("Time to {task}"))
        );
    }
}

#[test]
#[cfg(unix)]
fn wrong_program_fails_run_and_has_no_time() {
    let output = run_queens(
        "compare 8 --solver bits --program 'good=echo 92' --program 'bad=echo 52' --format markdown",
    );
    assert!(
        output.status == 1 && output.stderr.starts_with("failed: bad at n = 8: wrong"),
        "{output:?}"
    );
    let line = |name| output.stdout.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(
        line("| good").contains('x')
            && line("| bad").contains("FAILED")
            && !line("| bad").contains('x')
    );
    assert!(output.stdout.contains("includes its start-up"));
}

#[test]
fn invalid_requests_are_refused() {
    crate::assert_refused(&[
        ("compare 29..30", "no published count"),
        ("compare 8 --program '=cmd|x'", "name"),
        ("compare 8 --solver bits --program 'bits=./bits'", "named twice"),
        ("compare 8 --task count --program 'sat=cadical {cnf}'", "must be find"),
        ("compare 8 --board a.txt", "cannot be used with"),
        ("compare 8 --seeds 0", "--seeds"),
        ("compare 8 --seeds 10001", "1..=10000"),
        ("compare --baseline b --tolerance off", "or none"),
        ("compare --board missing.txt", "missing.txt"),
        ("export 1001 --format dimacs", "up to n = 1000"),
    ]);
}

/// Runs a successful comparison in `directory`, and returns its JSON rows.
fn collect_rows(directory: &Path, arguments: &str) -> Vec<Value> {
    let output = run_queens_in(directory, &format!("compare --format json {arguments}"), "");
    assert_eq!(output.status, 0, "{output:?}");
    serde_json::from_str::<Value>(&output.stdout).unwrap()["rows"].as_array().unwrap().clone()
}

/// Joins the values of `fields` in each row with spaces.
fn select_fields(rows: &[Value], fields: &[&str]) -> Vec<String> {
    let format_row =
        |row: &Value| Vec::from_iter(fields.iter().map(|field| row[field].to_string())).join(" ");
    rows.iter().map(|row| format_row(row).replace('"', "")).collect()
}

#[test]
fn randomised_solver_has_row_for_each_seed_and_listed_size() {
    let rows = collect_rows(Path::new("."), "10,1000 --task find --solver local,formula --seeds 2");
    assert_eq!(
        select_fields(&rows, &["solver", "n", "seed"]),
        [
            "local 10 0",
            "local 10 1",
            "formula 10 null",
            "local 1000 0",
            "local 1000 1",
            "formula 1000 null"
        ]
    );
    assert!(rows[3]["swaps_made"].is_string() && rows[3]["tests"] != rows[4]["tests"]);
    assert!(rows[5]["growth"].is_f64() && rows[5]["growth_exponent"].is_f64());
    let table = run_queens("compare 18 --task find --solver local --budget 1min").stdout;
    assert!(table.contains("local: 100 seeds, from ") && table.contains("% gave up"), "{table}");
}

#[test]
fn every_requested_seed_runs_after_timeout() {
    let directory = tempfile::tempdir().unwrap();
    let rows = collect_rows(
        directory.path(),
        "30000000 --task find --solver local --seeds 2 --budget 1ms",
    );
    assert_eq!(select_fields(&rows, &["seed", "status"]), ["0 over-budget", "1 over-budget"]);
}

#[test]
fn solver_memory_is_its_own_allocation() {
    // The solution, of 4 bytes per queen, is all that `formula` allocates.
    let rows = collect_rows(Path::new("."), "10,1000 --task find --solver formula");
    assert_eq!(select_fields(&rows, &["peak_bytes"]), ["40", "4000"]);
}

#[test]
fn default_table_names_omitted_solvers() {
    let table = run_queens("compare 4").stdout;
    let (shown, omitted) = table.split_once("only when --solver names them").unwrap();
    assert!(
        shown.contains("\nbits ") && !shown.contains("anywhere") && omitted.contains("anywhere")
    );
}

/// Writes puzzles of n = 4, whose solutions are 1 3 0 2 and 2 0 3 1, among files that are no puzzles.
fn create_puzzle_directory() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir_all(directory.path().join("set/sub")).unwrap();
    for (name, text) in [
        ("corner.txt", "Q...\n....\n....\n....\n"),
        ("sub/one.param", "letting n = 4\nletting blocks = [[1,2]]\n"),
        ("._one.param", "\0\x05\x16\x07"),
        ("verdicts.tsv", "file\tsolvable\ncorner.txt\tno\n"),
    ] {
        fs::write(directory.path().join("set").join(name), text).unwrap();
    }
    directory
}

#[test]
fn puzzle_set_has_rows_summary_and_cactus_plot() {
    let directory = create_puzzle_directory();
    let rows = collect_rows(
        directory.path(),
        "--board set set/corner.txt --solver bits,formula --plot p.svg",
    );
    assert_eq!(
        select_fields(&rows, &["solver", "status", "answer"]),
        ["bits ok none", "formula declined null", "bits ok found", "formula declined null"]
    );
    assert!(
        fs::read_to_string(directory.path().join("p.svg")).unwrap().contains("puzzles decided")
    );
    let rows = collect_rows(directory.path(), "--board set --solver bits --task count");
    assert_eq!(select_fields(&rows, &["answer"]), ["0", "1"]);
    let table = run_queens_in(directory.path(), "compare --board set --solver bits", "").stdout;
    let words = Vec::from_iter(table.split_whitespace()).join(" ");
    assert!(words.contains("solver decided timed out total time bits 2 0 "), "{table}");
}

#[test]
fn damaged_puzzle_in_directory_is_error() {
    let directory = create_puzzle_directory();
    fs::write(directory.path().join("set/damaged.param"), "letting n = [").unwrap();
    let output = run_queens_in(directory.path(), "compare --board set", "");
    assert!(output.status == 2 && output.stderr.contains("damaged.param"), "{output:?}");
}

#[test]
fn directory_of_over_10000_files_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let run_compare = || run_queens_in(directory.path(), "compare --board .", "").stderr;
    for index in 0..10_000 {
        fs::File::create(directory.path().join(index.to_string())).unwrap();
    }
    // The files are listed, and the first is then refused because it is empty.
    assert!(run_compare().starts_with(&format!("error: {}: ", Path::new(".").join("0").display())));
    fs::File::create(directory.path().join("last")).unwrap();
    assert!(run_compare().contains("at most 10000 files"));
}

#[test]
#[cfg(unix)]
fn puzzle_names_stay_text() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("=a|b\x1b"), "....\n".repeat(4)).unwrap();
    for (format, expected) in [("csv", ",./=a|b\\u{1b},"), ("markdown", "| =a\\|b\\\\u{1b} |")] {
        let arguments = format!("compare --board '=a|b\x1b' --solver bits --format {format}");
        let output = run_queens_in(directory.path(), &arguments, "");
        assert!(output.stdout.contains(expected), "{output:?}");
    }
}

#[test]
fn exported_grid_parses_back_and_diagram_has_no_verdict() {
    let grid = run_queens("export 4 --place b4 --block d1").stdout;
    assert_eq!(grid, ".Q..\n....\n....\n...*\n");
    assert_eq!(run_queens_in(Path::new("."), "export --board -", &grid).stdout, grid);
    let diagram = run_queens("export 4 --place b4 --format svg").stdout;
    assert!(diagram.contains("#placed\" x=\"1\"") && !diagram.contains("No solution"));
}
