//! Checking answers with the judge.

use queens_catalog::Catalog;
use queens_core::{CONTINUE, Options, Puzzle, Solver, Task};
use queens_judge::{
    CheckSettings, ExpectedAnswer, Judge, Run, RunJudge, RunResult, SolutionValidator,
};
use queens_runner::Execution;

use crate::program::Verdict;
use crate::{BenchmarkPuzzle, Error};

/// One run of a program.
#[derive(Clone, Copy)]
pub struct ProgramRun<'a> {
    pub puzzle: &'a BenchmarkPuzzle,
    pub execution: &'a Execution,
}

/// The source of correct answers for one task.
///
/// A constrained puzzle is never solved for reference, as that could take longer than the whole
/// comparison. Its boards are validated, and its other answers are compared between the targets.
pub struct Verifier {
    judge: Judge,
    task: Task,
    settings: CheckSettings,
}

impl Verifier {
    pub fn new(catalog: &Catalog, task: Task, options: &Options) -> Self {
        Self {
            judge: Judge { catalog: catalog.clone(), options: options.clone() },
            task,
            settings: CheckSettings {
                task: Some(task),
                trusts_count: true,
                ..CheckSettings::default()
            },
        }
    }

    /// Returns the solution count of the correct answer, if it is known without a search.
    pub fn find_expected_count(&self, puzzle: &Puzzle) -> Option<u128> {
        let expected = puzzle.is_open().then(|| self.judge.compute_expected(self.task, puzzle))?;
        expected.ok().map(ExpectedAnswer::to_solution_count)
    }

    /// Returns a judge that has seen no output.
    pub fn create_output_judge(&self) -> OutputJudge<'_> {
        OutputJudge(RunJudge::new(&self.judge, &self.settings))
    }
}

/// Judges the output of one program, and keeps its format from one batch to the next.
pub struct OutputJudge<'a>(RunJudge<'a>);

impl OutputJudge<'_> {
    /// Returns a verdict for each of `runs`.
    pub fn judge_batch(&mut self, runs: &[ProgramRun]) -> Result<Vec<Verdict>, Error> {
        let runs = runs
            .iter()
            .map(|run| Run { puzzle: run.puzzle.puzzle.clone(), execution: run.execution.clone() });
        let results = self
            .0
            .judge_batch(&Vec::from_iter(runs))
            .map_err(|error| Error::Setup(error.to_string()))?;
        let convert = |result: RunResult| match (
            result.verdict,
            result.check.and_then(|check| check.given),
        ) {
            (queens_judge::Verdict::Correct, Some(given)) => {
                Verdict::Solutions(given.unsigned_abs())
            }
            (queens_judge::Verdict::TimedOut, _) => Verdict::TimedOut,
            (verdict, _) => Verdict::Failed(format!("{verdict}: {}", result.summary)),
        };
        Ok(results.into_iter().map(convert).collect())
    }
}

/// Returns the number of distinct valid boards that `solver` lists.
pub fn count_valid_solutions(
    solver: &Solver,
    puzzle: &Puzzle,
    options: &Options,
) -> Result<u128, queens_core::Error> {
    let mut validator = SolutionValidator::new(puzzle);
    solver.run_task(Task::Solve, puzzle, options, |columns| {
        validator.add_solution(columns);
        CONTINUE
    })?;
    Ok(validator.count_distinct().into())
}
