//! `queens test` on shell scripts that stand in for users' programs.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{CommandOutput, QUEENS, run_queens, run_queens_in};

/// Tests a script that gets n as `$1` and this binary as `$0`.
pub fn test_script(options: &str, text: &str) -> CommandOutput {
    run_queens(&format!(
        "test {options} -- {}",
        shell_words::join(["sh", "-c", text, QUEENS, "{n}"])
    ))
}

#[test]
fn correct_program_passes_with_n_as_an_argument_or_as_input() {
    assert!(test_script("", r#""$0" solve $1"#).stdout.ends_with("\n12 passed, 0 failed\n"));
    assert_eq!(
        run_queens(&format!(
            "test -- {}",
            shell_words::join(["sh", "-c", r#"read n; "$0" count $n"#, QUEENS])
        ))
        .status,
        0
    );
}

#[test]
fn each_failure_has_its_own_outcome() {
    for (text, options, outcome, expected_text) in [
        ("echo 3", "", "wrong", "should be 2"),
        ("echo 2; echo oh no >&2; exit 3", "", "crashed", "oh no"),
        ("kill -SEGV $$", "", "crashed", "SIGSEGV"),
        ("echo 2; sleep 600", "--timeout 100ms", "timed-out", "still running"),
        ("echo 1 2 3; echo 2", "", "unreadable", "1 2 3"),
        ("yes", "--timeout 5min", "wrong", "endless output"),
    ] {
        let output = test_script(&format!("--sizes 4 --format json {options}"), text);
        let failure = &serde_json::from_str::<Value>(&output.stdout).unwrap()["smallest_failure"];
        assert!(
            output.status == 1
                && failure["outcome"] == outcome
                && failure.to_string().contains(expected_text),
            "{text}: {output:?}"
        );
    }
}

#[test]
fn random_boards_detect_lookup_table_and_are_shrunk() {
    assert_eq!(test_script("--boards 15", r#""$0" count --board -"#).status, 0);
    let output = test_script("--boards 15 --sizes 4..9 --format json", r#""$0" count $1"#);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let board = &report["smallest_failure"]["board"];
    assert!(
        board.to_string().matches('*').count() == 1 && board.as_array().unwrap().len() <= 5,
        "{board}"
    );
    let reproduction = Command::new("sh")
        .args(["-c", report["reproduce"].as_str().unwrap()])
        .env("PATH", crate::get_path_with_queens())
        .output()
        .unwrap();
    assert_eq!(reproduction.status.code(), Some(1));
}

#[test]
fn program_output_stays_text() {
    let directory = tempfile::tempdir().unwrap();
    let text = r#"printf '</failure>&\033[2J\001' >&2; exit 1"#;
    let output = run_queens_in(
        directory.path(),
        &format!("test --sizes 4..5 --junit r.xml -- {}", shell_words::join(["sh", "-c", text])),
        "",
    );
    let xml = fs::read_to_string(directory.path().join("r.xml")).unwrap();
    assert!(
        xml.contains(r#"<testcase name="n=5""#) && xml.matches("</failure>").count() == 2,
        "{xml}"
    );
    assert!(
        output.stdout.contains(r"\u{1b}[2J") && !(xml + &output.stdout).contains(['\x1b', '\x01'])
    );
    assert_eq!(run_queens("test --sizes 4 -- echo '2; exit 1'").status, 1, "no shell is involved");
}

/// A grandchild holds a pipe open. Reading that to its end shows that the grandchild has gone.
#[test]
fn timeout_or_signal_kills_process_group() {
    for (timeout, signal, status) in
        [("2s", None, 1), ("1h", Some("-INT"), 130), ("1h", Some("-TERM"), 130)]
    {
        let line = format!(
            "exec \"$0\" test --sizes 4 --timeout {timeout} -- sh -c 'sleep 3600 & echo >&3; wait' 3>&1 >/dev/null"
        );
        let mut child =
            Command::new("sh").args(["-c", &line, QUEENS]).stdout(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdout.take().unwrap();
        pipe.read_exact(&mut [0]).unwrap();
        if let Some(signal) = signal {
            assert!(
                Command::new("sh")
                    .args(["-c", &format!("kill {signal} {}", child.id())])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        assert_eq!((pipe.read(&mut [0]).unwrap(), child.wait().unwrap().code()), (0, Some(status)));
    }
}

#[test]
fn invalid_requests_are_refused() {
    crate::assert_refused(&[
        ("check 31", "--task find"),
        ("test --boards 100001 -- true", "1..=100000"),
        ("test --repeat 10001 -- true", "1..=10000"),
        ("test --boards 1 --sizes 17 -- true", "up to n = 16"),
        ("test --boards 1 --sizes 101 --task find -- true", "up to n = 100"),
        ("test -- no-such-program", "cannot start"),
    ]);
}

#[test]
fn format_is_inferred_once_for_all_sizes() {
    for (options, text) in [
        ("--sizes 8", r#"echo "Knoten: 1$1"; echo "Anzahl: $("$0" count $1)""#),
        (
            "--sizes 1..7",
            r#""$0" solve $1; echo "peakDepth=$(echo 0 1 1 2 3 4 5 | cut -d' ' -f$1)""#,
        ),
        ("--read count", r#""$0" count $1"#),
        (
            "--sizes 1..3",
            r#"echo "Größe: $1"; echo "Knoten: 1$1"; echo "Anzahl: $("$0" count $1)""#,
        ),
        (
            "--task solve",
            r#"printf 'n? '; "$0" solve $1 --format columns; echo "Итого 1 раз: $("$0" count $1)""#,
        ),
        (
            "--task find",
            r#""$0" find $1 --format columns 2>/dev/null || echo "Nincs megoldás 2 vagy 3 esetén""#,
        ),
        ("--task count", r#""$0" solve $1 --limit 3 --format columns; "$0" count $1"#),
        ("--task count", r#"for n in $(seq $1) $(seq $1); do echo "$n: $("$0" count $n)"; done"#),
        ("", r#""$0" solve $1; exit 30"#),
    ] {
        let output = test_script(options, text);
        assert!(
            output.status == 0 && output.stdout.contains("format: --read "),
            "{text}: {}",
            output.stdout
        );
    }
}

#[test]
fn miscounted_total_fails_in_any_language() {
    let output = test_script("", r#""$0" solve $1; echo "Anzahl: $(($("$0" count $1) + 1))""#);
    assert!(
        output.stdout.contains("\n0 passed") && output.stdout.contains("a stated total of 93"),
        "{}",
        output.stdout
    );
}

#[test]
fn options_after_command_belong_to_test_without_double_dash() {
    let directory = tempfile::tempdir().unwrap();
    let output =
        run_queens_in(directory.path(), "test echo 2 --sizes 4 --task solve --junit x.xml", "");
    assert!(output.status == 1 && directory.path().join("x.xml").exists(), "{output:?}");
}

#[test]
fn junit_failure_has_a_body_and_names_its_program() {
    let directory = tempfile::tempdir().unwrap();
    run_queens_in(directory.path(), "test --sizes 4 --junit x.xml -- false", "");
    let xml = fs::read_to_string(directory.path().join("x.xml")).unwrap();
    assert!(
        xml.contains(r#"classname="false""#) && xml.contains(">crashed: exit status: 1</failure>"),
        "{xml}"
    );
}

#[test]
fn junit_never_replaces_the_program_or_outlives_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let get_status = |arguments| run_queens_in(directory.path(), arguments, "").status;
    fs::write(directory.path().join("mine.sh"), "echo 2").unwrap();
    assert_eq!(get_status("test --sizes 4 --junit mine.sh -- sh mine.sh"), 2);
    assert_eq!(fs::read_to_string(directory.path().join("mine.sh")).unwrap(), "echo 2");
    assert_eq!(get_status("test --sizes 4 --junit x.xml -- sh mine.sh"), 0);
    assert_eq!(get_status("test --sizes 4 --junit x.xml -- no-such-program"), 2);
    assert!(!directory.path().join("x.xml").exists());
}

#[test]
fn timeout_skips_larger_sizes_but_only_ends_a_default_test_past_ten() {
    let create_slow_script = |size| format!(r#"[ $1 -lt {size} ] || sleep 600; "$0" count $1"#);
    let output = test_script("--timeout 2s", &create_slow_script(11));
    assert!(output.status == 0 && output.stdout.contains("note: n = 11 timed out"), "{output:?}");
    assert!(output.stdout.ends_with("\n10 passed, 0 failed\n"), "{output:?}");
    let output = test_script("--timeout 2s --sizes 10..13", &create_slow_script(11));
    assert!(output.status == 1 && output.stdout.ends_with("\n1 passed, 1 failed, 2 skipped\n"));
}

#[test]
fn repeated_runs_show_a_race() {
    let directory = tempfile::tempdir().unwrap();
    let text = "echo >>runs; [ $(wc -l <runs) -eq 7 ] && echo 91 || echo 92";
    let arguments =
        format!("test --sizes 8 --repeat 10 -- {}", shell_words::join(["sh", "-c", text]));
    let output = run_queens_in(directory.path(), &arguments, "");
    assert!(output.status == 1 && output.stdout.contains("1 of 10 runs failed"), "{output:?}");
    assert!(output.stdout.contains("a race"), "{output:?}");
}

#[test]
fn failure_by_exit_status_alone_is_explained() {
    let output = test_script("--sizes 4", "echo 2; exit 1");
    assert!(output.status == 1 && output.stdout.contains("is correct, but the exit status is 1"));
}
