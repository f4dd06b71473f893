//! `queens test SOURCE` and `queens grade`, on programs in Rust. `cargo xtask languages` has the rest.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::{CommandOutput, QUEENS, run_queens_in};

/// Functions for the `main` of each program.
const HELPERS: &str = "
fn count(n: usize) -> u32 { [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200][n] }
fn read_argument() -> usize { std::env::args().nth(1).unwrap().parse().unwrap() }
fn read_stdin() -> usize { std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }";
const CORRECT: &str = r#"println!("{}", count(read_stdin()))"#;
const FIXED: &str = r#"println!("2 4 1 3\n3 1 4 2")"#;

/// Writes each program, given as its path and the body of its `main`.
fn write_programs(programs: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, body) in programs {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("fn main() {{ {body} }}{HELPERS}")).unwrap();
    }
    directory
}

fn test_program(body: &str, options: &str) -> CommandOutput {
    run_queens_in(write_programs(&[("a.rs", body)]).path(), &format!("test a.rs {options}"), "")
}

fn parse_json(output: &CommandOutput) -> Value {
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

fn run_without_path(directory: &Path, arguments: &[&str]) -> std::process::Output {
    let mut command = std::process::Command::new(QUEENS);
    command.args(arguments).current_dir(directory).env("PATH", "").output().unwrap()
}

#[test]
fn input_is_detected_for_correct_and_faulty_programs() {
    for (body, input, is_passed) in [
        (CORRECT, "stdin", true),
        (r#"println!("{}", count(read_argument()))"#, "argument", true),
        (r#"println!("{}", count(read_argument()) + 1)"#, "argument", false),
        (r#"println!("{}", read_stdin() * 0)"#, "stdin", false),
        // It gives the count of n = 6 for both 5 and 6, as a program with n fixed at 6 would.
        (r#"println!("{}", count(match read_stdin() { 5 => 6, n => n }))"#, "stdin", false),
        (r#"println!("52 solutions")"#, "none", false),
    ] {
        let report = parse_json(&test_program(body, "--format json"));
        assert!(report["input"] == input && report["passed"] == is_passed, "{body}: {report}");
        assert_eq!(report["cases"].as_array().unwrap().len(), 12);
    }
}

#[test]
fn fixed_size_is_judged_alone_and_scores_one_point() {
    let output = test_program(FIXED, "");
    assert!(output.status == 0 && output.stdout.contains("only n = 4 was tested"), "{output:?}");
    let results = parse_json(&test_program(FIXED, "--sizes 3..5 --format gradescope"));
    let scores = results["tests"].as_array().unwrap().iter().map(|test| &test["score"]);
    assert!(scores.eq(&[0, 1, 0]) && results["score"] == 1, "{results}");
    assert_eq!(results["tests"][1]["name"], "n=4");
}

#[test]
fn gradescope_gets_results_for_a_directory_with_no_program() {
    let output = run_queens_in(write_programs(&[]).path(), "test . --format gradescope", "");
    let results = parse_json(&output);
    assert!(results["score"] == 0 && results["output"].to_string().contains("no source file"));
    assert_eq!(output.status, 2);
}

#[test]
fn compile_error_is_a_verdict_and_missing_compiler_is_an_error() {
    let output = test_program("undeclared()", "");
    assert!(
        output.status == 1 && output.stdout.contains("compile error: error[E0425]"),
        "{output:?}"
    );
    let directory = write_programs(&[("a.rs", CORRECT)]);
    let output = run_without_path(directory.path(), &["test", "a.rs"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("install Rust"), "{output:?}");
    assert_eq!(output.status.code(), Some(2));
    let output =
        run_without_path(directory.path(), &["grade", ".", "--no-sandbox", "--format=csv"]);
    assert!(String::from_utf8_lossy(&output.stdout).contains("\na,,10,"), "{output:?}");
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn storage_for_ten_queens_is_named() {
    let body = r#"let n = read_stdin(); let mut rows = [0; 10]; rows[n - 1] = 1; println!("{}", count(n))"#;
    let report = parse_json(&test_program(body, "--format json"));
    assert_eq!(report["smallest_failure"]["n"], 11);
    assert_eq!(report["guess"], "storage has a fixed size and n is not checked");
    assert_eq!(report["reproduce"], "queens test a.rs --sizes 11");
}

#[test]
fn report_never_replaces_a_file_of_the_source() {
    let directory = write_programs(&[("program/main.rs", CORRECT)]);
    let output = run_queens_in(directory.path(), "test program --junit program/main.rs", "");
    assert!(output.status == 2 && directory.path().join("program/main.rs").exists(), "{output:?}");
}

#[test]
fn class_is_scored_with_special_characters_duplicates_and_other_files() {
    let directory = write_programs(&[
        ("class/=1+1.rs", CORRECT),
        ("class/ann.rs", FIXED),
        ("class/ann/src/main.rs", "undeclared()"),
        ("class/notes.txt", ""),
        ("class/two/a.rs", CORRECT),
        ("class/two/b.rs", CORRECT),
        ("class/Ёж \"o'k\",\u{1b}.rs", r#"println!("{}", count(read_argument().min(8)))"#),
    ]);
    let arguments = "grade class --no-sandbox --format csv --feedback-dir out";
    let output = run_queens_in(directory.path(), arguments, "");
    let expected = [
        "submission,passed,total,",
        "'=1+1,10,10,",
        "ann,0,10,",
        "ann,1,10,",
        "two,0,10,",
        r#""Ёж ""o'k"",\u{1b}",8,10,"#,
    ];
    assert!(output.status == 0 && output.stdout.lines().count() == expected.len(), "{output:?}");
    assert!(
        output.stdout.lines().zip(expected).all(|(row, start)| row.starts_with(start)),
        "{output:?}"
    );
    assert!(output.stderr.contains("not a submission: notes.txt"), "{output:?}");
    for (name, text) in [
        ("=1+1.txt", "10 of 10 sizes passed"),
        ("ann.txt", "the compiler's first lines"),
        ("ann.rs.txt", "only n = 4 was tested"),
        ("two.txt", "2 programs"),
        ("Ёж \"o'k\",_.txt", "smallest failing size: n = 9"),
    ] {
        let page = fs::read_to_string(directory.path().join("out").join(name)).unwrap();
        assert!(page.contains(text) && !page.contains('\x1b'), "{name}: {page}");
    }
    for path in ["class", "class/ann/new"] {
        let arguments = format!("grade class --no-sandbox --feedback-dir {path}");
        let output = run_queens_in(directory.path(), &arguments, "");
        assert!(output.status == 2 && output.stderr.contains("submitted files"), "{output:?}");
    }
}

#[test]
fn timeout_beside_other_submissions_does_not_count() {
    let marker_directory = tempfile::tempdir().unwrap();
    let marker = marker_directory.path().join("has-run");
    // Only its first run times out, as if from load.
    let stalled = format!(
        "if std::fs::File::create_new({marker:?}).is_ok() {{ loop {{ std::thread::park() }} }} {CORRECT}"
    );
    let directory = write_programs(&[("a.rs", &stalled), ("b.rs", CORRECT)]);
    let output = run_queens_in(
        directory.path(),
        "grade . --no-sandbox --threads 2 --timeout 2s --format json",
        "",
    );
    let submission = &parse_json(&output)["submissions"][0];
    assert!(marker.exists() && submission["passed"] == 10, "{submission}");
    assert!(submission["report"]["notes"][0].as_str().unwrap().ends_with("standard input"));
}

/// Each submission answers correctly only if its access fails, so `--no-sandbox` is the control.
#[test]
fn sandbox_denies_access_in_builds_and_runs() {
    let outside = tempfile::tempdir().unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let directory = write_programs(&[("neighbour.rs", CORRECT)]);
    let neighbour = directory.path().join("neighbour.rs");
    let written = outside.path().join("written");
    let accesses = [
        (
            "connect.rs",
            format!("std::net::TcpStream::connect(\"{}\")", listener.local_addr().unwrap()),
        ),
        ("environment.rs", "std::env::var(\"CARGO_MANIFEST_DIR\")".into()),
        ("read.rs", format!("std::fs::read({neighbour:?})")),
        ("write.rs", format!("std::fs::write({written:?}, \"\")")),
    ];
    let bodies =
        accesses.map(|(name, access)| (name, format!("assert!({access}.is_err()); {CORRECT}")));
    let include = ("include.rs", format!("let _ = include_str!({neighbour:?}); {CORRECT}"));
    for (name, body) in bodies.into_iter().chain([include]) {
        fs::write(directory.path().join(name), format!("fn main() {{ {body} }}{HELPERS}")).unwrap();
    }
    let grade = |options| {
        run_queens_in(directory.path(), &format!("grade . --sizes 4 --format csv {options}"), "")
    };
    let list_scores = |output: CommandOutput| {
        let rows = output.stdout.lines().skip(1);
        Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(',').take(2)).join("="))).join(" ")
    };
    let output = grade("");
    if queens_runner::Sandbox::check_support().is_err() {
        assert!(output.status == 2 && output.stderr.contains("--no-sandbox"), "{output:?}");
        return;
    }
    assert_eq!(list_scores(output), "connect=1 environment=1 include=0 neighbour=1 read=1 write=1");
    listener.set_nonblocking(true).unwrap();
    assert!(!written.exists() && listener.accept().is_err());
    let scores = list_scores(grade("--no-sandbox"));
    assert_eq!(scores, "connect=0 environment=0 include=1 neighbour=1 read=0 write=0");
    assert!(written.exists() && listener.accept().is_ok());
}
