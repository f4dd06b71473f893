//! Node counts against an independent implementation, and the largest boards.

use queens_core::{Count, Find, Observe, Options, Puzzle, Square, Task, check};
use queens_csp::{FC, FC_MRV, FC_MRV_LCV, FC_MRV_MIDDLE, ForwardChecking};

const SOLVERS: [ForwardChecking; 4] = [FC, FC_MRV, FC_MRV_LCV, FC_MRV_MIDDLE];

#[test]
fn node_counts_match_the_reference_table() {
    let lines = include_str!("csp-nodes.tsv").lines().filter(|line| !line.starts_with('#'));
    let rows = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split('\t'))));
    assert_eq!(rows[0][2..], SOLVERS.map(|solver| solver.info.name));
    let mut checked_count = 0;
    for row in &rows[1..] {
        let task = Task::ALL.into_iter().find(|task| task.name() == row[0]).unwrap();
        let puzzle = Puzzle::open(row[1].parse().unwrap());
        for (solver, expected) in SOLVERS.iter().zip(&row[2..]).filter(|(_, cell)| **cell != "-") {
            let stats = solver.collect_stats(task, &puzzle, &Options::default()).unwrap();
            assert_eq!(stats.node_count(), expected.parse().ok(), "{} {row:?}", solver.info.name);
            checked_count += 1;
        }
    }
    assert_eq!(checked_count, 29);
}

#[test]
fn puzzle_of_size_128_is_completed() {
    // 128 = 2 (mod 6), so these are the columns 2 4 … 128 3 1 7 9 … 127 5, counted from 1.
    let columns = (2..=128).step_by(2).chain([3, 1]).chain((7..128).step_by(2)).chain([5]);
    let queens = columns.enumerate().map(|(row, column)| Square::new(row, column - 1));
    let placed = queens.filter(|queen| ![0, 63, 65, 100, 127].contains(&queen.row));
    let puzzle = Puzzle::new(128, placed, []).unwrap();
    let options = Options::default();
    for solver in SOLVERS {
        assert_eq!(check(&puzzle, &solver.find(&puzzle, &options).unwrap().unwrap()), Ok(()));
        assert!(solver.count(&Puzzle::open(129), &options).is_err());
    }
}
