//! Recognising failures that come from how the program was called.

use itertools::Itertools;
use queens_formats::escape_controls;
use queens_runner::{Spool, Termination};

use crate::output::MIN_INFORMATIVE_SIZE;
use crate::{CheckSettings, Judge, Program, Run, RunResult, Verdict};

/// How much of each stream is compared and searched.
const HEAD_BYTES: usize = 4096;

pub fn read_head(spool: &Spool) -> String {
    String::from_utf8_lossy(&spool.read_head(HEAD_BYTES)).into_owned()
}

/// Returns a hint if a run failed by its exit code alone, as after `exit(1)` at the first solution.
pub fn explain_exit_code(judge: &Judge, settings: &CheckSettings, runs: &[Run]) -> Option<String> {
    let run = runs.iter().find(|run| {
        run.puzzle.is_open() && run.puzzle.size() >= MIN_INFORMATIVE_SIZE && !run.has_finished()
    })?;
    let Termination::Exited(status) = run.execution.termination else { return None };
    let code = status.code().filter(|_| run.execution.stderr.is_empty())?;
    let check = judge.check(&run.puzzle, settings, run.execution.stdout.open()).ok()?;
    check.is_correct.then(|| {
        format!(
            "the output for n = {} is correct, but the exit status is {code}; a program that succeeds must exit with 0",
            run.puzzle.size()
        )
    })
}

/// Returns the likely usage errors behind `results`, which belong to `runs`.
pub fn list_usage_hints(
    program: &Program,
    sends_board: bool,
    runs: &[Run],
    results: &[RunResult],
) -> Vec<String> {
    let mut hints = Vec::new();
    let has_several_sizes = !runs.iter().map(|run| run.puzzle.size()).all_equal();
    let has_exited =
        runs.iter().all(|run| matches!(run.execution.termination, Termination::Exited(_)));
    let outputs =
        runs.iter().map(|run| (run.execution.stdout.len(), read_head(&run.execution.stdout)));
    let is_constant = has_exited && outputs.clone().all_equal();
    let has_answer = results
        .iter()
        .any(|result| result.check.as_ref().is_some_and(|check| check.given != Some(0)));
    if !program.takes_size_argument() && !sends_board && is_constant && !has_answer {
        let streams = [&runs[0].execution.stderr, &runs[0].execution.stdout].map(read_head);
        let lines = Vec::from_iter(
            streams.iter().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty()),
        );
        let usage =
            lines.iter().find(|line| line.to_lowercase().contains("usage")).or(lines.last());
        let quote = usage.map_or(String::new(), |line| {
            format!("; the program says: {}", escape_controls(&format!("{:.200}", line.trim())))
        });
        hints.push(format!("the command has no {{n}}, so n went to standard input; if the program takes n as an argument, add {{n}}{quote}"));
    } else if is_constant && has_several_sizes && has_answer {
        let advice = if program.takes_size_argument() {
            "if it reads n from standard input, remove {n}"
        } else {
            "if it takes n as an argument, add {n}"
        };
        let passed =
            runs.iter().zip(results).filter(|(_, result)| result.verdict == Verdict::Correct);
        let fixed =
            passed.map(|(run, _)| run.puzzle.size()).exactly_one().map_or(String::new(), |size| {
                format!("; if n is fixed in its source, use --sizes {size}")
            });
        hints.push(format!(
            "the output is the same at every size, so the program ignores n; {advice}{fixed}"
        ));
    }
    hints
}
