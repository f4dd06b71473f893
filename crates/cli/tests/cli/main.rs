//! The binary, as its users run it.

mod compare;
mod counting;
#[cfg(unix)]
mod diagnoses;
#[cfg(target_os = "linux")]
mod files;
mod help;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod programs;
mod requests;
#[cfg(unix)]
mod sources;
mod teaching;

use std::path::Path;

use snapbox::cmd::Command;

const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

/// The exit status and output of one run.
#[derive(Debug)]
struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `queens` in `directory` with these arguments, split as a shell would, and this input.
fn run_queens_in(directory: &Path, arguments: &str, input: &str) -> CommandOutput {
    let command =
        Command::new(QUEENS).args(shell_words::split(arguments).unwrap()).current_dir(directory);
    run_command(command.stdin(input))
}

fn run_command(command: Command) -> CommandOutput {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    CommandOutput { status: output.status.code().unwrap(), stdout, stderr }
}

/// Runs a shell script in `directory`, in which `$QUEENS` is the executable.
#[cfg(target_os = "linux")]
fn run_script_in(directory: &Path, script: &str) -> CommandOutput {
    run_command(
        Command::new("sh").args(["-c", script]).env("QUEENS", QUEENS).current_dir(directory),
    )
}

fn run_queens(arguments: &str) -> CommandOutput {
    run_queens_in(Path::new("."), arguments, "")
}

/// Returns the exit status of `queens` when its standard output and standard error are closed pipes.
fn run_with_closed_pipes(directory: &Path, arguments: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(QUEENS);
    command.args(shell_words::split(arguments).unwrap()).current_dir(directory);
    command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
}

/// Returns `PATH` with the directory of `queens` first.
#[cfg(unix)]
fn get_path_with_queens() -> String {
    let directory = Path::new(QUEENS).parent().unwrap().display();
    format!("{directory}:{}", std::env::var("PATH").unwrap())
}

/// Asserts that each command line exits with status 2 and a one-line error that contains its text.
fn assert_refused(cases: &[(&str, &str)]) {
    for (arguments, expected_text) in cases {
        let output = run_queens(arguments);
        assert!(
            output.status == 2
                && output.stdout.is_empty()
                && output.stderr.lines().count() == 1
                && output.stderr.contains(expected_text),
            "{arguments}: {output:?}"
        );
    }
}

/// Every `console` block of the manual is run.
#[test]
fn console_examples_match_cli_output() {
    trycmd::TestCases::new()
        .register_bin("queens", Path::new(QUEENS))
        .case("../../README.md")
        .case("../../docs/*.md");
}
