//! Outside programs in comparisons.

use std::fs;

use super::{collect_rows, create_puzzle_directory, select_fields};
use crate::{QUEENS, run_queens_in};

#[test]
fn named_program_is_timed_alone_with_its_startup() {
    let directory = tempfile::tempdir().unwrap();
    let rows =
        collect_rows(directory.path(), "8 --solver a --program 'a=echo 92' --program 'b=false'");
    assert_eq!(select_fields(&rows, &["solver", "answer"]), ["a 92"]);
    assert!(rows[0]["startup_seconds"].is_f64());
}

#[test]
fn printed_node_count_is_checked_against_baseline() {
    let directory = tempfile::tempdir().unwrap();
    let run_script = |script: &str, option: &str| {
        fs::write(directory.path().join("mine.sh"), format!("echo 92; {script}")).unwrap();
        run_queens_in(
            directory.path(),
            &format!("compare 8 --solver mine --program 'mine=sh mine.sh' {option}"),
            "",
        )
    };
    assert!(run_script("echo nodes: 2057 >&2", "--save b").stdout.contains(" 2,057 "));
    for (script, status, expected_text) in [
        ("echo nodes: 2057 >&2", 0, "no regression"),
        ("echo nodes: 2058 >&2", 1, "nodes rose from 2057 to 2058"),
        ("echo nodes: $$ >&2", 2, "the same `nodes: N`"),
        ("", 2, "the same `nodes: N`"),
    ] {
        let output = run_script(script, "--baseline b --tolerance none");
        assert!(output.status == status && output.stderr.contains(expected_text), "{output:?}");
    }
}

#[test]
fn program_that_finishes_no_size_keeps_baseline_rows() {
    let directory = tempfile::tempdir().unwrap();
    for options in ["'a=echo 92'", "'a=sleep 60' --budget 20ms"] {
        collect_rows(directory.path(), &format!("8 --solver a --save b --program {options}"));
        assert!(
            fs::read_to_string(directory.path().join("b")).unwrap().contains("\"answer\": \"92\"")
        );
    }
}

#[test]
fn puzzle_reaches_program_as_file_or_standard_input() {
    let directory = create_puzzle_directory();
    let programs = format!(
        "--program 'file={QUEENS} solve --board {{board}}' --program 'stdin={QUEENS} solve --board -'"
    );
    let rows = collect_rows(
        directory.path(),
        &format!("--board set --task solve --solver file,stdin {programs}"),
    );
    assert_eq!(
        select_fields(&rows, &["solver", "answer"]),
        ["file 0", "stdin 0", "file 1", "stdin 1"]
    );
}

#[test]
fn sat_verdicts_are_checked() {
    let directory = create_puzzle_directory();
    for (puzzles, script, status, expected_text) in [
        ("--board set/corner.txt", "grep -q '^p cnf 16' $1 && exit 20", 0, ""),
        ("--board set/sub", "echo s SATISFIABLE; echo v 3 5 12 14 0; exit 10", 0, ""),
        ("--board set/sub", "echo s SATISFIABLE; echo v 2 8 9 15 0; exit 10", 1, "r1c2 is blocked"),
        ("--board set", "echo s UNSATISFIABLE; exit 20", 1, "but bits found a valid board"),
        ("4", "exit 20", 1, "no solution, but there is one"),
    ] {
        fs::write(directory.path().join("sat.sh"), script).unwrap();
        let arguments =
            format!("compare {puzzles} --solver bits --program 'sat=sh sat.sh {{cnf}}'");
        let output = run_queens_in(directory.path(), &arguments, "");
        assert!(output.status == status && output.stderr.contains(expected_text), "{output:?}");
    }
}

#[test]
fn format_is_inferred_beside_informative_sizes() {
    let directory = tempfile::tempdir().unwrap();
    let script = format!("echo Ohjelma 7; echo Ratkaisuja $({QUEENS} count $1) kpl");
    fs::write(directory.path().join("mine.sh"), script).unwrap();
    let rows = collect_rows(directory.path(), "1,2 --solver a --program 'a=sh mine.sh {n}'");
    assert_eq!(select_fields(&rows, &["answer"]), ["1", "0"]);
}

#[test]
fn wrong_answer_on_later_run_fails() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("mine.sh"), "[ -e ran$1 ] && echo 91 || echo 92; : > ran$1")
        .unwrap();
    let output =
        run_queens_in(directory.path(), "compare 8 --solver a --program 'a=sh mine.sh {n}'", "");
    assert!(output.status == 1 && output.stderr.contains("a at n = 8: wrong"), "{output:?}");
}
