//! Every solver in the catalog, on each of its tasks: `cargo bench -p queens-benches -- count/bits`.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use queens_core::{CONTINUE, Options, Puzzle, Solver, Task};

fn run_once(solver: &Solver, task: Task, puzzle: &Puzzle, options: &Options) {
    let visit = |columns: &[u32]| {
        black_box(columns);
        CONTINUE
    };
    black_box(solver.run_task(task, puzzle, options, visit)).expect("the puzzle is within limits");
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(10)
        .configure_from_args();
    let options = Options::default().with_threads(1);
    let solvers = Vec::from_iter(
        queens_catalog::all().into_iter().filter(|solver| solver.check_availability().is_ok()),
    );
    for task in Task::ALL {
        let mut group = criterion.benchmark_group(task.name());
        for solver in solvers.iter().filter(|solver| solver.supports(task)) {
            // A size that all share, and the largest that is quick for this one.
            let quick_size = solver.info().quick_size;
            for n in [8, quick_size].into_iter().skip(usize::from(quick_size <= 8)) {
                let bench = |bencher: &mut criterion::Bencher, puzzle: &Puzzle| {
                    bencher.iter(|| run_once(solver, task, black_box(puzzle), &options))
                };
                group.bench_with_input(BenchmarkId::new(solver.name(), n), &Puzzle::open(n), bench);
            }
        }
    }
    criterion.final_summary();
}
