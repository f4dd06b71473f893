//! Finding on a constrained board: cheap incomplete attempts first, and then an exact search.

use queens_core::{
    CONTINUE, Error, Event, Find, Info, Options, Puzzle, STOP, Solution, Solver, Strategy, Task,
    create_observer,
};

use crate::closed_form::find_matching_image;
use crate::defaults::ExactSolvers;

/// Up to this size, a search is quick even on part of the explicit construction.
const MAX_SIZE_WITHOUT_CLOSED_FORM: usize = 200;
/// The swaps of a local search before an exact one takes over: a few milliseconds.
const SWAP_LIMIT: u64 = 500_000;
/// The placements of the restarts of `mrv` before `mrv-simd` takes over: under a millisecond.
const PLACEMENT_LIMIT: u64 = 4000;

/// Only the exact search can answer that there is no solution.
pub struct StagedFinder {
    /// The solver of the default rule: `local`, or one of `exact_solvers`.
    pub solver: Solver,
    pub exact_solvers: ExactSolvers,
}

/// Returns the board that the observable `solver` finds within `step_limit` steps.
fn find_within(
    solver: &Solver,
    step_limit: u64,
    puzzle: &Puzzle,
    options: &Options,
) -> Result<Option<Solution>, Error> {
    let mut solution = None;
    let mut step_count = 0;
    let mut observer = create_observer(|event| {
        match event {
            Event::Solution { columns } => solution = Some(columns.to_vec()),
            Event::StartRepair { columns, .. } if step_count > 0 => {
                step_count += columns.len() as u64;
            }
            Event::Lift { .. } => {}
            _ => step_count += 1,
        }
        if step_count < step_limit { CONTINUE } else { STOP }
    });
    let search = solver.as_observe().expect("`local` and `mrv` are observable");
    let options = Options { progress: None, ..options.clone() };
    let result = search.observe(Task::Find, puzzle, &options, &mut observer);
    drop(observer);
    match result {
        Ok(()) | Err(Error::GaveUp { .. }) => Ok(solution),
        Err(error) => Err(error),
    }
}

impl Find for StagedFinder {
    fn find(&self, puzzle: &Puzzle, options: &Options) -> Result<Option<Solution>, Error> {
        self.admit(puzzle)?;
        let find_with = |solver: &Solver| {
            solver.as_find().expect("a default for finding finds").find(puzzle, options)
        };
        // The construction is the same for every seed, so with one it is only the last resort.
        if options.seed == 0
            && puzzle.size() > MAX_SIZE_WITHOUT_CLOSED_FORM
            && let Some(solution) = find_matching_image(puzzle, options)?
        {
            return Ok(Some(solution));
        }
        let Some(exact_solver) = self.exact_solvers.select(puzzle) else {
            return match find_with(&self.solver) {
                Err(error @ Error::GaveUp { .. }) => {
                    find_matching_image(puzzle, options)?.ok_or(error).map(Some)
                }
                result => result,
            };
        };
        let mrv = Solver::search(queens_mrv::Mrv);
        let solution = if exact_solver.name() != self.solver.name() {
            find_within(&self.solver, SWAP_LIMIT, puzzle, options)?
        } else if exact_solver.name() != mrv.name() {
            find_within(&mrv, PLACEMENT_LIMIT, puzzle, options)?
        } else {
            None
        };
        solution.map_or_else(|| find_with(exact_solver), |solution| Ok(Some(solution)))
    }
}

impl Strategy for StagedFinder {
    fn info(&self) -> Info {
        self.solver.info()
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        self.solver.admit(puzzle)
    }

    fn depends_on_seed(&self, _: Task) -> bool {
        true
    }
}
