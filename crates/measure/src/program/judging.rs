//! The verdict on each run of a program.

use std::io::{self, BufRead, BufReader};

use queens_core::Task;
use queens_formats::export::ExportFormat;
use queens_runner::{Execution, Spool, Termination};

use super::ProgramBenchmark;
use super::sat::{self, SatOutput};
use crate::verification::ProgramRun;
use crate::{BenchmarkPuzzle, Error};

/// The sizes whose output shows a format best.
const INFORMATIVE_SIZES: [usize; 3] = [4, 5, 6];

/// The verdict on one run's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It gives this many solutions, and passed every check that is possible.
    Solutions(u128),
    GaveUp,
    TimedOut,
    Failed(String),
}

impl ProgramBenchmark<'_> {
    /// Judges the first batch of runs. If one fails on open boards, the batch may have shown too
    /// little of the format, as sizes 1 to 3 do. Then it is judged again beside informative sizes.
    pub(super) fn judge_first_runs(&mut self, runs: &[ProgramRun]) -> Result<Vec<Verdict>, Error> {
        let verdicts = self.judge_runs(runs)?;
        let count_failures = |verdicts: &[Verdict]| {
            verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Failed(_))).count()
        };
        if count_failures(&verdicts) == 0 || runs.iter().any(|run| run.puzzle.id.file.is_some()) {
            return Ok(verdicts);
        }
        let missing_sizes = INFORMATIVE_SIZES
            .into_iter()
            .filter(|&size| runs.iter().all(|run| run.puzzle.id.size != size));
        let puzzles = Vec::from_iter(missing_sizes.map(BenchmarkPuzzle::open));
        let executions: Vec<_> =
            puzzles.iter().map(|puzzle| self.run_program(puzzle)).collect::<Result<_, _>>()?;
        let extra_runs = puzzles
            .iter()
            .zip(&executions)
            .map(|(puzzle, execution)| ProgramRun { puzzle, execution });
        let first_judge = std::mem::replace(&mut self.judge, self.verifier.create_output_judge());
        let mut new_verdicts =
            self.judge_runs(&Vec::from_iter(runs.iter().copied().chain(extra_runs)))?;
        new_verdicts.truncate(runs.len());
        if count_failures(&new_verdicts) < count_failures(&verdicts) {
            return Ok(new_verdicts);
        }
        self.judge = first_judge;
        Ok(verdicts)
    }

    /// Judges timeouts and SAT output here, and passes the other runs to the judge in one batch.
    pub(super) fn judge_runs(&mut self, runs: &[ProgramRun]) -> Result<Vec<Verdict>, Error> {
        let verdicts: Vec<_> =
            runs.iter().map(|run| self.judge_sat_run(run)).collect::<Result<_, _>>()?;
        let others = runs.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_none());
        let mut other_verdicts =
            self.judge.judge_batch(&Vec::from_iter(others.map(|(run, _)| *run)))?.into_iter();
        Ok(verdicts
            .into_iter()
            .filter_map(|verdict| verdict.or_else(|| other_verdicts.next()))
            .collect())
    }

    fn judge_sat_run(&self, run: &ProgramRun) -> Result<Option<Verdict>, Error> {
        let exit_status = match run.execution.termination {
            Termination::TimedOut => return Ok(Some(Verdict::TimedOut)),
            Termination::Exited(status) => {
                status.code().filter(|code| sat::EXIT_STATUSES.contains(code))
            }
            Termination::OutputLimitExceeded => None,
        };
        let Some(exit_status) = exit_status.filter(|_| self.plan.task == Task::Find) else {
            return Ok(None);
        };
        let output = SatOutput::parse(run.execution.stdout.open())?;
        if !output.has_claim() && !self.program.reads_format(ExportFormat::Dimacs) {
            return Ok(None);
        }
        Ok(Some(match output.judge_claim(&run.puzzle.puzzle, exit_status) {
            Verdict::Solutions(0)
                if self.verifier.find_expected_count(&run.puzzle.puzzle) > Some(0) =>
            {
                Verdict::Failed("wrong: it finds no solution, but there is one".into())
            }
            verdict => verdict,
        }))
    }
}

/// Whether two runs ended alike and printed the same, so that they share a verdict.
pub fn has_same_result(first: &Execution, second: &Execution) -> io::Result<bool> {
    Ok(first.termination == second.termination && has_same_bytes(&first.stdout, &second.stdout)?)
}

fn has_same_bytes(first: &Spool, second: &Spool) -> io::Result<bool> {
    let [mut first, mut second] = [first, second].map(|spool| BufReader::new(spool.open()));
    loop {
        let first_bytes = first.fill_buf()?;
        let second_bytes = second.fill_buf()?;
        let length = first_bytes.len().min(second_bytes.len());
        if length == 0 || first_bytes[..length] != second_bytes[..length] {
            return Ok(first_bytes.is_empty() && second_bytes.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}
