//! Judging the runs of one program.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use queens_core::Puzzle;
use queens_formats::escape_controls;
use queens_runner::{Execution, Spool, Termination};

use crate::check::Evidence;
use crate::hints::read_head;
use crate::output::{Layouts, LineReader, TotalTemplates, infer_layouts};
use crate::{CheckResult, CheckSettings, Error, Judge};

/// SAT and ASP solvers exit with 10 if satisfiable, 20 if not, and 30 if all models were listed.
const NORMAL_EXIT_CODES: [i32; 4] = [0, 10, 20, 30];
/// A stream is quoted by its start, where Java and Node name an error, and its end, where Python does.
const QUOTED_HEAD_LINES: usize = 5;
const QUOTED_TAIL_LINES: usize = 7;
const QUOTED_TAIL_BYTES: usize = 4096;
const MAX_QUOTED_LINE_LENGTH: usize = 300;

/// How a run is judged. All but the first are failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The answer is correct, and the program exited normally.
    #[serde(rename = "right")]
    Correct,
    /// The answer is wrong.
    Wrong,
    /// A signal killed the program, or its exit status was not 0, 10, 20 or 30.
    Crashed,
    /// The program exceeded its timeout.
    TimedOut,
    /// Its output is unreadable or ambiguous.
    Unreadable,
    /// Its source does not compile.
    CompileError,
    /// It was not run, since a smaller size timed out.
    Skipped,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Correct => "right",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::Unreadable => "unreadable",
            Self::CompileError => "compile error",
            Self::Skipped => "skipped",
        })
    }
}

/// A finished run of a program on a puzzle.
#[derive(Clone, Debug)]
pub struct Run {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The program's termination and output.
    pub execution: Execution,
}

/// The judgement of a run.
#[derive(Clone, Debug)]
pub struct RunResult {
    /// The verdict.
    pub verdict: Verdict,
    /// The finding, in one line.
    pub summary: String,
    /// The evidence, with control characters escaped.
    pub details: String,
    /// The check of its output, if the program exited normally and the output could be read.
    pub check: Option<Box<CheckResult>>,
    /// The program's wall-clock time.
    pub elapsed: Duration,
}

impl RunResult {
    /// Creates a result that has no check, evidence or time.
    pub fn without_check(verdict: Verdict, summary: String) -> Self {
        Self { verdict, summary, details: String::new(), check: None, elapsed: Duration::ZERO }
    }

    /// Returns whether the verdict comes from parsing the output, and so depends on its format.
    pub(crate) fn is_from_output(&self) -> bool {
        self.check.is_some() || self.verdict == Verdict::Unreadable
    }
}

/// Returns the first and last lines of the stream `name` under a heading, or nothing if it is blank.
pub fn quote_stream(name: &str, spool: &Spool) -> String {
    let head = read_head(spool);
    let tail = spool.read_tail(QUOTED_TAIL_BYTES);
    let has_text = |line: &&str| !line.trim().is_empty();
    let mut lines = Vec::from_iter(tail.lines().filter(has_text));
    if lines.len() > QUOTED_HEAD_LINES + QUOTED_TAIL_LINES || spool.len() > QUOTED_TAIL_BYTES as u64
    {
        let omitted = ..lines.len().saturating_sub(QUOTED_TAIL_LINES);
        lines.splice(omitted, head.lines().filter(has_text).take(QUOTED_HEAD_LINES).chain(["..."]));
    }
    if lines.is_empty() {
        return String::new();
    }
    let mut lines = lines.iter().map(|line| format!("    {line:.MAX_QUOTED_LINE_LENGTH$}"));
    escape_controls(&format!("its {name}:\n{}", lines.join("\n")))
}

impl Run {
    /// Returns whether the program exited normally, so that its output is judged.
    pub fn has_finished(&self) -> bool {
        matches!(self.execution.termination, Termination::Exited(status) if status.code().is_some_and(|code| NORMAL_EXIT_CODES.contains(&code)))
    }

    /// Returns the result of a run that did not exit normally.
    fn judge_termination(&self) -> Option<RunResult> {
        let Execution { termination, elapsed, stdout, stderr, .. } = &self.execution;
        let (verdict, summary) = match termination {
            _ if self.has_finished() => return None,
            Termination::Exited(status) => (Verdict::Crashed, status.to_string()),
            Termination::TimedOut => {
                (Verdict::TimedOut, format!("still running after {elapsed:.1?}"))
            }
            Termination::OutputLimitExceeded => (
                Verdict::Wrong,
                format!("endless output: stopped after {} MiB", stdout.len() >> 20),
            ),
        };
        let mut details = quote_stream("standard error", stderr);
        if details.is_empty() && verdict == Verdict::Crashed {
            details = quote_stream("standard output", stdout);
        }
        Some(RunResult { verdict, summary, details, check: None, elapsed: *elapsed })
    }

    fn open_output(&self) -> LineReader<impl std::io::Read> {
        LineReader::new(
            queens_file_io::decode_text(self.execution.stdout.open()),
            self.puzzle.size(),
        )
    }

    fn build_result(&self, check: Result<CheckResult, Error>) -> Result<RunResult, Error> {
        let elapsed = self.execution.elapsed;
        match check {
            Ok(check) => Ok(RunResult {
                verdict: if check.is_correct { Verdict::Correct } else { Verdict::Wrong },
                summary: check.summary.clone(),
                details: check.format_evidence(),
                check: Some(Box::new(check)),
                elapsed,
            }),
            Err(ref error @ (Error::Unreadable(ref cause) | Error::Ambiguous(ref cause))) => {
                Ok(RunResult {
                    verdict: Verdict::Unreadable,
                    summary: escape_controls(cause.split("; ").next().unwrap_or_default()),
                    details: escape_controls(&error.to_string()),
                    check: None,
                    elapsed,
                })
            }
            Err(error) => Err(error),
        }
    }
}

/// Judges the runs of one program, all in one output format.
pub struct RunJudge<'a> {
    pub(crate) judge: &'a Judge,
    settings: &'a CheckSettings,
    /// The format, once some batch has established it.
    format: Option<InferredFormat>,
}

struct InferredFormat {
    layouts: Layouts,
    totals: TotalTemplates,
}

impl<'a> RunJudge<'a> {
    /// Creates a judge that has seen no output.
    pub fn new(judge: &'a Judge, settings: &'a CheckSettings) -> Self {
        Self { judge, settings, format: None }
    }

    /// Returns the result of each of `runs`. The format is inferred from all of them together, and
    /// is kept for later batches once it has given solutions or a total that follows the count.
    pub fn judge_batch(&mut self, runs: &[Run]) -> Result<Vec<RunResult>, Error> {
        let mut results = Vec::from_iter(runs.iter().map(Run::judge_termination));
        let finished =
            Vec::from_iter(runs.iter().enumerate().filter(|&(index, _)| results[index].is_none()));
        let layouts = match &self.format {
            Some(format) => format.layouts.clone(),
            None => {
                let mut outputs = Vec::from_iter(
                    finished.iter().map(|(_, run)| (&run.puzzle, run.open_output())),
                );
                // An output whose first line is too long is reported when it is parsed.
                outputs.retain_mut(|(_, reader)| reader.fill_buffer(1).is_ok());
                match infer_layouts(&mut outputs, self.settings) {
                    Err(Error::Unreadable(_)) => Layouts::default(),
                    layouts => layouts?,
                }
            }
        };
        let evidence = Vec::from_iter(finished.iter().map(|(_, run)| {
            Evidence::collect(self.judge, self.settings, &layouts, &run.puzzle, run.open_output())
        }));
        let known_totals =
            self.settings.get_given_totals().or_else(|| Some(self.format.as_ref()?.totals.clone()));
        let totals = known_totals.unwrap_or_else(|| {
            TotalTemplates::infer(
                evidence
                    .iter()
                    .flatten()
                    .filter_map(|it| Some((&it.mentions[..], it.known_count? as i128))),
            )
        });
        for ((index, run), evidence) in finished.into_iter().zip(evidence) {
            results[index] =
                Some(run.build_result(evidence.and_then(|evidence| evidence.decide(&totals)))?);
        }
        if layouts.is_established || totals.is_established() {
            self.format = Some(InferredFormat { layouts, totals });
        }
        Ok(results.into_iter().flatten().collect())
    }
}
