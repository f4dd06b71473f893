//! Output files, closed streams and resource limits.

use std::fs;
use std::path::Path;

use crate::{run_queens, run_queens_in, run_script_in, run_with_closed_pipes};

#[test]
fn no_output_option_replaces_a_program_or_a_journal() {
    let directory = tempfile::tempdir().unwrap();
    let files =
        [("mine.sh", "echo 2\n"), ("mine.svg", "echo 2\n"), ("journal", "queens-journal 1\n")];
    for (name, contents) in files {
        fs::write(directory.path().join(name), contents).unwrap();
    }
    for arguments in [
        "test --sizes 4..4 --junit mine.sh -- sh mine.sh {n}",
        "test --sizes 4..4 --junit ./mine.sh -- sh -c 'sh mine.sh'",
        "test --sizes 4..4 --junit journal -- echo 2",
        "compare 4..4 --solver bits --program 'mine=sh mine.sh {n}' --save mine.sh",
        "compare 4..4 --solver bits --program 'mine=sh mine.svg {n}' --plot mine.svg",
        "compare 4..4 --solver bits --save out.svg --plot out.svg",
        "compare 4..4 --solver bits --save missing/out",
    ] {
        let output = run_script_in(directory.path(), &format!("$QUEENS {arguments}"));
        // Empty standard output shows that the path was refused before the work.
        assert!(output.status == 2 && output.stdout.is_empty(), "{arguments}: {output:?}");
        assert!(output.stderr.contains("cannot write"), "{arguments}: {output:?}");
        for (name, contents) in files {
            assert_eq!(fs::read_to_string(directory.path().join(name)).unwrap(), contents);
        }
    }
}

#[test]
fn report_on_a_redirected_stream_is_appended() {
    let directory = tempfile::tempdir().unwrap();
    let command = "$QUEENS test --sizes 4..4 --junit /dev/stdout -- sh -c 'echo 2 >/dev/stdout'";
    for script in [
        format!("echo before >log; {command} >>log; echo after >>log; cat log"),
        format!("{{ echo before; {command}; echo after; }} >log; cat log"),
    ] {
        let log = run_script_in(directory.path(), &script).stdout;
        assert!(log.starts_with("before\n") && log.ends_with("after\n"), "{log}");
        assert!(log.contains("<testsuite") && log.contains("</testsuite"), "{log}");
    }
}

#[test]
fn status_2_leaves_no_earlier_junit_report() {
    let directory = tempfile::tempdir().unwrap();
    for (contents, arguments, is_kept) in [
        ("<testsuite/>", "--junit report -- ./missing", false),
        ("<testsuite/>", "--sizes 9..4 --junit report -- true", false),
        ("<testsuite/>", "--junit=report --unknown -- true", false),
        ("<testsuite/>", "--sizes 9..4 -- true --junit report", true),
        ("echo 2", "--sizes 9..4 --junit report -- sh report", true),
    ] {
        let path = directory.path().join("report");
        fs::write(&path, contents).unwrap();
        assert_eq!(run_queens_in(directory.path(), &format!("test {arguments}"), "").status, 2);
        assert_eq!(path.exists(), is_kept, "{arguments}");
    }
}

#[test]
fn unwritable_standard_output_is_status_2() {
    for command in [
        "$QUEENS count 8",
        "$QUEENS solve 8",
        "$QUEENS --help",
        "echo 92 | $QUEENS check 8",
        "$QUEENS test --sizes 4..4 -- echo 2",
    ] {
        for (redirection, expected_text) in
            [(">/dev/full", "No space"), (">&-", "is closed"), ("1</dev/null", "is closed")]
        {
            let output = run_script_in(Path::new("."), &format!("{command} {redirection}"));
            let is_reported = output.status == 2 && output.stderr.contains(expected_text);
            assert!(is_reported, "{command} {redirection}: {output:?}");
        }
    }
}

#[test]
fn closed_pipe_does_not_change_a_verdict() {
    for (arguments, expected_status) in [
        ("check 8 /dev/null --task find", 1),
        ("test --sizes 4..4 -- echo 3", 1),
        ("test --sizes 4..4 --format json -- echo 3", 1),
        ("test --sizes 4..4 -- echo 2", 0),
        ("compare 4..4 --solver bits --program 'mine=echo 3'", 1),
    ] {
        let status = run_with_closed_pipes(Path::new("."), arguments);
        assert_eq!(status, Some(expected_status), "{arguments}");
    }
}

#[test]
fn exhausted_memory_is_status_2() {
    for (script, expected_text) in [
        ("ulimit -v 200000; $QUEENS find 1000000000", "out of memory"),
        ("ulimit -v 1000000; RUST_MIN_STACK=2000000000 $QUEENS solve 14 --threads 2", "thread"),
    ] {
        let output = run_script_in(Path::new("."), script);
        let is_reported =
            output.stderr.lines().count() == 1 && output.stderr.contains(expected_text);
        assert!(output.status == 2 && is_reported, "{script}: {output:?}");
    }
}

#[test]
fn many_threads_fit_in_a_limited_address_space() {
    let output = run_script_in(
        Path::new("."),
        "ulimit -v 1000000; $QUEENS solve 12 --threads 64 --format columns | wc -l",
    );
    assert_eq!(output.stdout, "14200\n", "{output:?}");
}

#[test]
fn errors_escape_control_characters() {
    for arguments in [
        "count --board '\x1b[2Jname'",
        "count 8 --solver '\x1b]0;title\x07'",
        "count 8 '--\u{9b}2J\r'",
        "test -- '\x1b[2Jprogram'",
        "lesson -o 'missing/\x1b[2J'",
    ] {
        let output = run_queens(arguments);
        let is_escaped = !output.stderr.trim_end().contains(char::is_control);
        assert!(output.status == 2 && is_escaped, "{arguments:?}: {output:?}");
    }
}
