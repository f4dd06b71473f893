//! Every solver in the catalog passes the suite.

use std::process::Command;

use queens_conformance::Suite;
use queens_core::{Options, Puzzle, check, squares};

#[test]
fn every_available_solver_conforms() {
    for solver in queens_catalog::all().iter().filter(|solver| solver.check_availability().is_ok())
    {
        let textbook_tree = solver.as_observe().is_some_and(|search| search.has_textbook_tree());
        if let Err(failure) = (Suite { textbook_tree, ..Suite::for_solver(solver) }).run(solver) {
            panic!("{failure}");
        }
    }
}

/// The suite stops at `quick_size`, so an overflow at `max_size` would pass it.
#[test]
fn textbook_backtrackers_complete_a_board_of_their_maximum_size() {
    let catalog = queens_catalog::Catalog::default();
    let get_finder = |name| catalog.get_entry(name).unwrap().solver.as_find().unwrap();
    let options = Options::default();
    for (name, size) in [("sets", 64), ("arrays", 64), ("bits", 64), ("dlx", 128)] {
        let finder = get_finder(name);
        assert_eq!(finder.info().max_size, size);
        let board = get_finder("formula").find(&Puzzle::open(size), &options).unwrap().unwrap();
        let is_inner = |index| (2..size - 2).contains(&index);
        let placed = squares(&board).filter(|queen| is_inner(queen.row) && is_inner(queen.column));
        let puzzle = Puzzle::new(size, placed, []).unwrap();
        let completion = finder.find(&puzzle, &options).unwrap().unwrap();
        assert_eq!(check(&puzzle, &completion), Ok(()), "{name}");
    }
}

#[test]
fn invalid_environment_variable_fails_the_suite() {
    for name in ["QUEENS_SEED", "QUEENS_TIMEOUT"] {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", "every_available_solver_conforms", "--no-capture"])
            .env(name, "-1");
        let message = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(message.contains(&format!("{name} must be")), "{message}");
    }
}
