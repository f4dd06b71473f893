//! Verdicts on the steps of sound and faulty searches.

use std::fmt::Write;

use queens_catalog::{Catalog, VERIFYING_SOLVER};
use queens_core::{CONTINUE, Event, Options, Puzzle, Square, Task, create_observer};
use queens_lesson::program::{ProgramSearch, Requirements, verify_search};

fn verify_text(text: &str, puzzle: &Puzzle, requirements: Requirements) -> String {
    let catalog = Catalog::default();
    let lister = catalog.get_entry(VERIFYING_SOLVER).unwrap().solver.as_solve().unwrap();
    match ProgramSearch::parse(text.as_bytes(), puzzle.size(), true) {
        Ok(mut search) => {
            verify_search(&mut search, puzzle, requirements, lister, &Options::default())
                .unwrap()
                .to_string()
        }
        Err(error) => error.to_string(),
    }
}

fn verify_open(text: &str, size: usize) -> String {
    verify_text(text, &Puzzle::open(size), Requirements::default())
}

/// Returns the steps of a row-by-row search that tries only the boards that `is_tried` accepts.
fn generate_steps(size: usize, is_tried: &dyn Fn(&[usize]) -> bool) -> String {
    fn backtrack(size: usize, columns: &[usize], is_tried: &dyn Fn(&[usize]) -> bool) -> String {
        let row = columns.len();
        let mut text = String::new();
        for column in (0..size).filter(|_| row < size) {
            let is_safe = |(r, &c): (usize, &usize)| c != column && c.abs_diff(column) != row - r;
            let next_columns = [columns, &[column]].concat();
            if columns.iter().enumerate().all(is_safe) && is_tried(&next_columns) {
                let subtree = backtrack(size, &next_columns, is_tried);
                write!(text, "place {row} {column}\n{subtree}remove {row} {column}\n").unwrap();
            }
        }
        text
    }
    backtrack(size, &[], is_tried)
}

#[test]
fn every_solver_order_is_sound() {
    let constrained = Puzzle::new(8, [Square::new(4, 1)], [Square::new(0, 0)]).unwrap();
    for entry in queens_catalog::list_lesson_entries() {
        let search = entry.solver.as_observe().filter(|search| search.steps().has_tree());
        let Some(search) = search else { continue };
        for puzzle in [Puzzle::open(3), Puzzle::open(7), constrained.clone()] {
            for task in [Task::Solve, Task::Find] {
                let mut text = String::new();
                let mut observer = create_observer(|event| {
                    if let Event::Place { square, .. } | Event::Lift { square, .. } = event {
                        let verb =
                            if matches!(event, Event::Place { .. }) { "place" } else { "remove" };
                        writeln!(text, "{verb} {} {}", square.row, square.column).unwrap();
                    }
                    CONTINUE
                });
                search.observe(task, &puzzle, &Options::default(), &mut observer).unwrap();
                drop(observer);
                let verdict = verify_text(&text, &puzzle, Requirements::default());
                let is_partial = task == Task::Find && puzzle.size() > 3;
                let expected = if is_partial { "sound up to its first" } else { "sound: " };
                assert!(verdict.starts_with(expected), "{:?}: {verdict}", entry.solver);
            }
        }
    }
}

#[test]
fn first_illegal_step_is_named() {
    for (text, expected) in [
        (
            "place 0 0\nplace 1 1",
            "wrong step 2, `place 1 1`: r2c2 is attacked by r1c1 (same diagonal)",
        ),
        ("place 0 0\nremove 0 1", "wrong step 2, `remove 0 1`: r1c2 has no queen to remove"),
        ("place 0 0\nplace 0 0", "wrong step 2, `place 0 0`: r1c1 already has a queen"),
        ("place 0 -1", "wrong step 1, `place 0 -1`: it is off the 4x4 board"),
        (
            "place 0 1\nremove 0 1\nremove 0 1",
            "wrong step 2, `remove 0 1`: it leaves the branch r1c2",
        ),
        ("place 0 1\nplace 1 3", "wrong end, after step 2: it leaves the branch r1c2 r2c4"),
    ] {
        let verdict = verify_open(text, 4);
        assert!(verdict.starts_with(expected), "{text}: {verdict}");
    }
}

#[test]
fn skipping_any_one_solution_below_the_root_is_named() {
    // The four solutions of n = 6.
    for solution in [[1, 3, 5, 0, 2, 4], [2, 5, 1, 4, 0, 3], [3, 0, 4, 1, 5, 2], [4, 2, 0, 5, 3, 1]]
    {
        for row in 1..6 {
            let text = generate_steps(6, &|columns| columns != &solution[..=row]);
            let verdict = verify_open(&text, 6);
            let removal = format!("`remove {} {}`: it leaves", row - 1, solution[row - 1]);
            let columns = queens_lesson::format_columns(&solution.map(|column| column as u32));
            assert!(verdict.contains(&removal) && verdict.contains(&columns), "{verdict}");
        }
    }
}

#[test]
fn mirror_shortcut_is_sound_unless_every_solution_is_required() {
    let halved = generate_steps(7, &|columns| match columns {
        [first] => *first <= 3,
        [3, second] => *second < 3,
        _ => true,
    });
    assert!(verify_open(&halved, 7).starts_with("sound up to symmetry: it reached 20 "));
    let strict = Requirements { task: Some(Task::Solve), ..Requirements::default() };
    assert!(verify_text(&halved, &Puzzle::open(7), strict).contains("`remove 0 3`"));
    let without_middle = generate_steps(7, &|columns| columns[0] < 3);
    assert!(verify_open(&without_middle, 7).contains("never reaches the solution with columns 4 "));
    // The blocked square breaks the symmetry.
    let puzzle = Puzzle::new(4, [], [Square::new(0, 1)]).unwrap();
    let verdict = verify_text("place 0 0\nremove 0 0", &puzzle, Requirements::default());
    assert!(verdict.ends_with("never reaches the solution with columns 3 1 4 2"), "{verdict}");
}

#[test]
fn symmetry_outside_a_branch_needs_distinct() {
    let text = generate_steps(6, &|columns| columns.len() == 1 || columns[0] == 1);
    assert!(verify_open(&text, 6).ends_with("add --distinct"));
    let distinct = Requirements { is_distinct: true, ..Requirements::default() };
    assert!(verify_text(&text, &Puzzle::open(6), distinct).starts_with("sound up to symmetry"));
}

#[test]
fn revisited_branches_and_any_removal_order_are_sound() {
    let deepening = String::from_iter(
        (1..=5).map(|depth| generate_steps(5, &|columns| columns.len() <= depth)),
    );
    assert_eq!(verify_open(&deepening, 5), "sound: it reached every solution (10)");
    let text = "place 0 0\nplace 1 3\nremove 0 0\nplace 0 1\nplace 2 0\nplace 3 2";
    assert!(verify_open(text, 4).starts_with("sound up to its first solution"));
}

#[test]
fn stop_at_the_first_solution_fails_a_count() {
    let text = "place 0 1\nplace 1 3\nplace 2 5\nplace 3 0\nplace 4 2\nplace 5 4\nremove 5 4";
    assert!(verify_open(text, 6).starts_with("sound up to its first solution"));
    let text = "place 0 0\nplace 1 2\nplace 2 4\nplace 3 1\nplace 4 3";
    let count = Requirements { task: Some(Task::Count), ..Requirements::default() };
    assert!(verify_text(text, &Puzzle::open(5), count).starts_with("wrong end, after step 5"));
}

#[test]
fn punctuation_and_other_lines_do_not_change_the_verdict() {
    let text = "\u{feff}Place (0, 1)\r\nPlace 4 queens\r\n\r\n  PLACE 1,3\nplace: 2\t0\nplace 3 2\n. Q . .";
    assert!(verify_open(text, 4).starts_with("sound up to its first solution"));
    assert!(verify_open("start\nplace 1", 4).starts_with("line 2 must be `place R C`"));
    assert!(verify_open("place 1 2\nplace 2 4", 4).contains("must run from 0 to 3"));
}

#[test]
fn separators_and_quotes_do_not_change_the_verdict() {
    for line in
        ["place;R;C;\n", "\"place\",\"R\",\"C\",,\r\n", "('place', R, C)\n", "50%\rplace R C\r"]
    {
        let steps = ["1", "3", "0", "2"].into_iter().enumerate();
        let text = String::from_iter(
            steps.map(|(row, column)| line.replace('R', &row.to_string()).replace('C', column)),
        );
        assert!(verify_open(&text, 4).starts_with("sound up to its first solution"), "{text:?}");
    }
}

#[test]
fn step_with_other_numbers_is_an_error_and_not_prose() {
    for line in ["remove 0 1.", "remove 0.0 1.0", "remove 0 99999999999999999999", "remove 0 1 2"] {
        let message = verify_open(&format!("place 0 1\n{line}\n"), 4);
        assert!(message.starts_with("line 2 must be `place R C`"), "{line}: {message}");
    }
}

#[test]
fn step_count_is_limited() {
    let mut text = "place 0 0\nremove 0 0\n".repeat(1_000_000);
    assert!(ProgramSearch::parse(text.as_bytes(), 4, true).is_ok());
    text += "place 0 0\n";
    assert!(verify_open(&text, 4).contains("over 2000000 steps"));
}

#[test]
fn unfinished_search_is_wrong_only_where_it_left_a_branch() {
    let unfinished = Requirements { is_unfinished: true, ..Requirements::default() };
    let verify = |text| verify_text(text, &Puzzle::open(4), unfinished);
    assert!(verify("place 0 0\nremove 0 0\nplace 0 1\nplace 1 3").starts_with("unfinished"));
    assert!(verify("place 0 1\nremove 0 1\nplace 0 1").starts_with("wrong step 2,"));
    // Removing the first queen leaves both nodes, and the deeper one is named.
    let verdict = verify("place 0 1\nplace 1 3\nremove 0 1");
    assert!(verdict.starts_with("wrong step 3, `remove 0 1`: it leaves the branch r1c2 r2c4,"));
}
