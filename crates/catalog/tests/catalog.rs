//! Adding solvers, and the facts that every built-in solver states.

use queens_catalog::{AddError, Catalog};
use queens_core::{Info, Label, Options, Puzzle, Solver, Task};
use queens_csp::{FC, ForwardChecking};

fn create_solver(name: &'static str) -> Solver {
    Solver::search(ForwardChecking { info: Info { name, ..FC.info }, ..FC })
}

#[test]
fn added_solver_is_selectable_and_compared_by_default() {
    let catalog = Catalog::default().with_solver(create_solver("mine")).unwrap();
    let entry = catalog.select(Some("MINE"), Task::Count, &Puzzle::open(8)).unwrap();
    assert_eq!(entry.solver.name(), "mine");
    let names = Vec::from_iter(catalog.list_default_compared(Task::Count).iter().map(Solver::name));
    assert_eq!(names.last(), Some(&"mine"));
    assert!(names.contains(&"bits") && !names.contains(&"gpu") && !names.contains(&"local"));
}

#[test]
fn duplicate_and_invalid_names_are_rejected() {
    let add_solver = |name| Catalog::default().with_solver(create_solver(name)).err();
    assert_eq!(add_solver("Bits"), Some(AddError::DuplicateName { name: "bits" }));
    for name in ["", "a,b", "-x", "my solver", "=1+1", "<b>"] {
        assert_eq!(add_solver(name), Some(AddError::InvalidName { name }));
    }
}

#[test]
fn every_exported_source_labels_its_steps() {
    let mut source_count = 0;
    for solver in Catalog::default().solvers() {
        let Some(source) = solver.source() else { continue };
        let lines = source.list_lines();
        let has_tree = solver.as_observe().is_some_and(|search| search.steps().has_tree());
        let expected =
            if has_tree { &Label::ALL[..] } else { &[Label::Test, Label::Place, Label::Solution] };
        for &label in expected {
            assert!(lines.iter().any(|line| line.label == Some(label)), "{solver:?}: {label:?}");
        }
        assert!(lines.len() <= 60, "{solver:?} has {} lines", lines.len());
        source_count += 1;
    }
    assert_eq!(source_count, 14);
}

#[test]
fn depends_on_seed_matches_the_work_counts() {
    for solver in Catalog::default().solvers() {
        let Some(search) = solver.as_observe() else { continue };
        // A restart needs a board on which the first descent fails for long enough.
        let size = if solver.depends_on_seed(Task::Find) { 200 } else { 5 };
        let stats = Vec::from_iter((0..4).map(|seed| {
            let options = Options { seed, ..Options::default() };
            search.collect_stats(Task::Find, &Puzzle::open(size), &options).unwrap()
        }));
        let is_varying = stats.iter().any(|other| *other != stats[0]);
        assert_eq!(is_varying, solver.depends_on_seed(Task::Find), "{solver:?}");
    }
}

#[test]
fn every_solver_states_its_bounds() {
    for solver in Catalog::default().solvers() {
        assert!(solver.bounds().is_some(), "{solver:?}");
    }
}
