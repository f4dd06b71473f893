//! Testing a LeetCode solution through its language's driver, which prints the returned value as JSON.

use std::io::BufReader;

use queens_core::{Cancel, Puzzle};
use queens_formats::escape_controls;
use queens_judge::{
    Case, FormatSpec, Response, Run, RunResult, TestSuite, TestTarget, Verdict,
    compute_output_limit,
};
use queens_runner::{Error, Execution, Invocation, Spool};
use serde_json::Value;

use crate::Source;
use crate::build::Build;
use crate::launcher::Launcher;
use crate::target::build_reproduction;

/// The function of LeetCode 52. That of 51 returns the boards.
pub const COUNT_FUNCTION: &str = "totalNQueens";
/// The sizes that a process is called with before the judged one.
pub const EARLIER_SIZES: [usize; 2] = [4, 5];
/// A parsed value takes several times the memory of its text. The boards of n = 14 take 90 MB.
const MAX_RESULT_BYTES: u64 = 128 << 20;

#[derive(Clone)]
pub struct FunctionTarget<'a> {
    pub source: &'a Source,
    pub build: &'a Build,
    pub launcher: &'a Launcher<'a>,
    pub name: &'a str,
    /// The sizes of the calls before the judged one, in the same process.
    pub earlier_sizes: Vec<usize>,
}

impl FunctionTarget<'_> {
    /// Makes each later run begin with those [`EARLIER_SIZES`] that return in a process of their own.
    pub fn select_earlier_sizes(&mut self, suite: &TestSuite) -> Result<(), Error> {
        let mut sizes = Vec::new();
        for size in EARLIER_SIZES {
            let run = Run { execution: self.call(suite, size)?, puzzle: Puzzle::open(size) };
            if !run.has_finished() {
                break;
            }
            sizes.push(size);
        }
        self.earlier_sizes = sizes;
        Ok(())
    }

    /// Returns the format in which returned values are given to the judge.
    pub fn get_format(&self) -> FormatSpec {
        let text = match self.name {
            COUNT_FUNCTION => "count",
            _ => "grid queen=Q empty=. cells=characters",
        };
        text.parse().expect("the format is valid")
    }

    fn call(&self, suite: &TestSuite, size: usize) -> Result<Execution, Error> {
        let sizes = self.earlier_sizes.iter().chain([&size]).map(usize::to_string);
        let arguments = self.build.command.iter().cloned().chain(sizes).collect();
        let invocation = Invocation {
            max_output_bytes: compute_output_limit(suite.settings.task, size),
            max_stderr_bytes: 4096,
            ..Invocation::new(arguments, suite.timeout)
        };
        self.launcher.run_program(invocation, self.build.directory.path())
    }

    /// Returns the value that `run` printed as text for the judge, or what is wrong with its type.
    fn convert_result(&self, run: &Run) -> Result<String, String> {
        let output = &run.execution.stdout;
        let value: Value = serde_json::from_reader(BufReader::new(output.open()))
            .map_err(|_| format!("the process ended before {} returned a value", self.name))?;
        match self.name {
            COUNT_FUNCTION => convert_count(&value),
            _ => convert_boards(&value, run.puzzle.size()),
        }
    }
}

impl TestTarget for FunctionTarget<'_> {
    fn describe(&self) -> String {
        self.source.name.clone()
    }

    fn run(
        &self,
        suite: &TestSuite,
        puzzle: &Puzzle,
        _: &Cancel,
    ) -> Result<Response, queens_judge::Error> {
        let run = Run { execution: self.call(suite, puzzle.size())?, puzzle: puzzle.clone() };
        if !run.has_finished() {
            return Ok(Response::Output(run.execution));
        }
        validate_result_length(run.execution.stdout.len(), puzzle.size())?;
        Ok(match self.convert_result(&run) {
            Ok(text) => Response::Output(Execution {
                stdout: Spool::from(text.into_bytes()),
                ..run.execution
            }),
            Err(summary) => Response::Failure(RunResult {
                elapsed: run.execution.elapsed,
                ..RunResult::without_check(Verdict::Wrong, escape_controls(&summary))
            }),
        })
    }

    fn build_reproduction(&self, suite: &TestSuite, case: &Case) -> String {
        let mut suite = suite.clone();
        suite.settings.format = None;
        build_reproduction(&self.source.name, &suite, case)
    }
}

fn validate_result_length(byte_count: u64, size: usize) -> Result<(), queens_judge::Error> {
    if byte_count <= MAX_RESULT_BYTES {
        return Ok(());
    }
    let cause = format!("the value returned for n = {size} is over {} MiB", MAX_RESULT_BYTES >> 20);
    Err(queens_judge::Error::Unreadable(cause))
}

fn convert_count(value: &Value) -> Result<String, String> {
    match value {
        Value::Number(count) if !count.is_f64() => Ok(format!("{count}\n")),
        _ => Err(format!("the returned type is {}, not an integer", describe_type(value))),
    }
}

fn convert_boards(value: &Value, size: usize) -> Result<String, String> {
    let boards = value.as_array().ok_or_else(|| {
        format!("the returned type is {}, not a list of boards", describe_type(value))
    })?;
    let mut text = String::new();
    for (number, board) in (1..).zip(boards) {
        let rows = board.as_array().ok_or_else(|| {
            format!("the type of board {number} is {}, not a list of strings", describe_type(board))
        })?;
        for row in rows {
            let is_character =
                |cell: &Value| cell.as_str().is_some_and(|it| it.chars().count() == 1);
            text += match row {
                Value::String(row) => row,
                Value::Array(cells) if cells.iter().all(is_character) => {
                    return Err("rows are returned as lists of characters, where strings are asked for; join each row".into());
                }
                _ => {
                    return Err(format!(
                        "the type of a row is {}, not a string",
                        describe_type(row)
                    ));
                }
            };
            text.push('\n');
        }
        if rows.len() != size {
            return Err(format!("board {number} has {} rows, not {size}", rows.len()));
        }
        let is_malformed = |row: &&str| row.len() != size || row.contains(|c| c != 'Q' && c != '.');
        if let Some(row) = rows.iter().filter_map(Value::as_str).find(is_malformed) {
            return Err(format!("board {number} has the row \"{row:.60}\", not {size} of Q and ."));
        }
        text.push('\n');
    }
    Ok(text)
}

/// Describes a value's type. A driver prints one that JSON lacks as `{"type": NAME}`.
fn describe_type(value: &Value) -> String {
    match value {
        Value::Null => "None or null".into(),
        Value::Bool(_) => "a Boolean".into(),
        Value::Number(number) if number.is_f64() => "a floating-point number".into(),
        Value::Number(_) => "an integer".into(),
        Value::String(_) => "a string".into(),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => format!("{:.60}", value["type"].as_str().unwrap_or("an object")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn wrong_types_are_named() {
        assert_eq!(convert_boards(&json!([["Q.", ".."]]), 2).unwrap(), "Q.\n..\n\n");
        for (value, message) in [
            (json!(null), "None or null, not a list of boards"),
            (json!({"type": "set"}), "is set, not a list"),
            (json!(["Q.", ".."]), "board 1 is a string"),
            (json!([[["Q", "."], [".", "."]]]), "lists of characters"),
            (json!([[0, 1]]), "a row is an integer"),
            (json!([["Q."]]), "has 1 rows, not 2"),
            (json!([["Q.", "--"]]), "the row \"--\""),
        ] {
            assert!(convert_boards(&value, 2).unwrap_err().contains(message), "{value}");
        }
        assert_eq!(convert_count(&json!(92)).unwrap(), "92\n");
        for value in [json!(92.0), json!("92"), json!(true), json!([92])] {
            assert!(convert_count(&value).unwrap_err().ends_with("not an integer"), "{value}");
        }
    }

    #[test]
    fn result_past_128_mib_is_refused() {
        validate_result_length(128 << 20, 15).unwrap();
        let error = validate_result_length((128 << 20) + 1, 15).unwrap_err();
        assert!(error.to_string().ends_with("n = 15 is over 128 MiB"), "{error}");
    }
}
