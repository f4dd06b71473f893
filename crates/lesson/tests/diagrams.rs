//! Traces and trees against published counts.

use queens_catalog::Catalog;
use queens_core::{CONTINUE, Options, Puzzle, STOP, Solver, Square, Task};
use queens_lesson::{TraceSheet, Tree, TreeOptions, trace_search};

const DEFAULT_OPTIONS: TreeOptions = TreeOptions {
    task: Task::Solve,
    depth: None,
    max_leaf_count: Tree::MAX_TEXT_LEAF_COUNT,
    shows_pruned: false,
    ends_at_wrong_step: false,
};
const WHOLE_PRUNED: TreeOptions =
    TreeOptions { depth: Some(99), shows_pruned: true, ..DEFAULT_OPTIONS };

fn get_solver(name: &str) -> Solver {
    Catalog::default().get_entry(name).unwrap().solver.clone()
}

fn build_tree<'a>(solver: &str, puzzle: &'a Puzzle, options: TreeOptions) -> Tree<'a> {
    Tree::new(get_solver(solver).as_observe().unwrap(), puzzle, options).unwrap()
}

fn format_tree(solver: &str, size: usize, options: TreeOptions) -> String {
    build_tree(solver, &Puzzle::open(size), options).to_string()
}

fn list_trace_lines(solver: &str, task: Task, puzzle: &Puzzle) -> Vec<String> {
    let solver = get_solver(solver);
    let mut lines = Vec::new();
    trace_search(solver.as_observe().unwrap(), task, puzzle, &Options::default(), &mut |step| {
        lines.push(step.format_line().to_string());
        CONTINUE
    })
    .unwrap();
    lines
}

#[test]
fn arrays_finds_its_first_solution_on_try_26() {
    let lines = list_trace_lines("arrays", Task::Find, &Puzzle::open(4));
    assert_eq!(lines.iter().filter(|line| line.starts_with("try")).count(), 26);
    assert_eq!(lines.last().unwrap(), "solution 1 on try 26: columns 2 4 1 3");
}

#[test]
fn trace_names_the_constraint_behind_each_rejection() {
    let puzzle = Puzzle::new(4, [Square::new(3, 2)], [Square::new(0, 0)]).unwrap();
    let lines = list_trace_lines("arrays", Task::Solve, &puzzle);
    assert_eq!(lines[0], "try 1    r1c1  blocked");
    assert!(lines.iter().any(|line| line.ends_with("r1c3  attacked by r4c3 (same column)")));
    let lines = list_trace_lines("brute", Task::Solve, &puzzle);
    assert_eq!(lines.iter().filter(|line| line.ends_with("no conflict")).count(), 1);
}

#[test]
fn whole_tree_has_the_published_node_count_and_no_truncation_legend() {
    let puzzle = Puzzle::open(4);
    let tree = build_tree("arrays", &puzzle, DEFAULT_OPTIONS);
    assert!(tree.to_string().ends_with("nodes: 17, dead ends: 4, solutions: 2\n"));
    let svg = tree.render_svg("");
    assert!(svg.contains(">dead end<") && svg.contains(">solution<") && !svg.contains("truncated"));
    let whole = TreeOptions { depth: Some(99), ..DEFAULT_OPTIONS };
    assert!(format_tree("bits", 8, whole).contains("n = 8; nodes: 2057"));
}

#[test]
fn truncated_tree_states_no_solution_count() {
    // 1 + 8 + 42 + 140 nodes.
    let text = format_tree("sets", 8, DEFAULT_OPTIONS);
    assert!(text.ends_with("truncated at depth 3 of 8; nodes shown: 191\n"), "{text}");
    let svg = build_tree("arrays", &Puzzle::open(60), DEFAULT_OPTIONS).render_svg("");
    assert!(svg.contains("truncated at depth 1 of 60") && !svg.contains("solution"));
}

#[test]
fn nodes_and_pruned_squares_sum_to_the_squares_tested() {
    // The textbook search of n = 8 tests 15,720 squares, and places a queen on 2,056 of them.
    for solver in ["arrays", "bits"] {
        assert!(format_tree(solver, 8, WHOLE_PRUNED).contains("nodes: 2057, pruned: 13664,"));
    }
    let first = TreeOptions { task: Task::Find, ..WHOLE_PRUNED };
    assert!(format_tree("arrays", 4, first).contains("nodes: 9, pruned: 18,"));
}

#[test]
fn brute_force_tree_has_a_leaf_for_each_permutation() {
    let text = format_tree("brute", 4, DEFAULT_OPTIONS);
    assert!(text.ends_with("nodes: 65, rejected: 22, solutions: 2\n"), "{text}");
}

#[test]
fn every_tree_of_a_puzzle_has_its_solutions() {
    // Of the 10 solutions of n = 5, two have the centre, and one of those has r1c2.
    let puzzle = Puzzle::new(5, [Square::new(2, 2)], [Square::new(0, 1)]).unwrap();
    for entry in queens_catalog::list_lesson_entries() {
        let name = entry.solver.name();
        if name != "anywhere" {
            let text = build_tree(name, &puzzle, WHOLE_PRUNED).to_string();
            assert!(text.ends_with("solutions: 1\n"), "{text}");
        }
    }
    let shallow = TreeOptions { depth: Some(1), ..DEFAULT_OPTIONS };
    assert!(build_tree("arrays", &puzzle, shallow).to_string().contains("truncated at depth 1"));
}

#[test]
fn truncation_tells_dead_ends_from_nodes_with_children() {
    let constrained = Puzzle::new(7, [Square::new(3, 1)], [Square::new(2, 4)]).unwrap();
    for puzzle in [Puzzle::open(6), constrained] {
        let format_at = |depth| {
            let options = TreeOptions { depth: Some(depth), ..DEFAULT_OPTIONS };
            build_tree("arrays", &puzzle, options).to_string()
        };
        // A line at depth d has 3d characters before its square.
        let list_lines = |text: &str, depth: usize| {
            let is_shown = |line: &&str| {
                line.contains('─') && line.chars().position(|c| c == 'r') <= Some(3 * depth)
            };
            Vec::from_iter(text.lines().filter(is_shown).map(String::from))
        };
        let whole = format_at(99);
        for depth in 1..=puzzle.size() {
            let truncated = format_at(depth).replace("  … truncated", "");
            assert_eq!(list_lines(&truncated, depth), list_lines(&whole, depth), "depth {depth}");
        }
    }
    let root_only = format_tree("arrays", 4, TreeOptions { depth: Some(0), ..DEFAULT_OPTIONS });
    assert!(root_only.starts_with("empty board  … truncated\n"), "{root_only}");
}

#[test]
fn tree_is_limited_to_50000_nodes() {
    let solver = get_solver("bits");
    let is_refused = |size, depth, shows_pruned| {
        let options = TreeOptions { depth: Some(depth), shows_pruned, ..DEFAULT_OPTIONS };
        let puzzle = Puzzle::open(size);
        let result = Tree::new(solver.as_observe().unwrap(), &puzzle, options);
        result.is_err_and(|error| error.to_string().contains("over 50000 nodes"))
    };
    // Down to depth 3, these trees have 48,210 and 52,287 nodes.
    assert!(!is_refused(39, 3, false));
    assert!(is_refused(40, 3, false));
    // The whole tree of n = 10 has 35,539 nodes, and tests 348,150 squares.
    assert!(!is_refused(10, 10, false));
    assert!(is_refused(10, 10, true));
}

#[test]
fn sheet_is_limited_to_100_steps_and_size_12() {
    let solver = get_solver("arrays");
    let render_steps = |step_count: usize| {
        let mut sheet = TraceSheet::new(12).unwrap();
        let mut remaining_count = step_count;
        let search = solver.as_observe().unwrap();
        trace_search(search, Task::Solve, &Puzzle::open(12), &Options::default(), &mut |step| {
            sheet.push_step(step)?;
            remaining_count -= 1;
            if remaining_count == 0 { STOP } else { CONTINUE }
        })
        .unwrap();
        sheet.render_svg("")
    };
    assert!(render_steps(100).is_ok());
    assert!(render_steps(101).unwrap_err().to_string().contains("holds 100 steps"));
    assert!(TraceSheet::new(13).is_err_and(|error| error.to_string().contains("n = 12")));
}

#[test]
fn trace_is_limited_to_size_1000000() {
    let solver = get_solver("local");
    let search = solver.as_observe().unwrap();
    let trace_size = |size| {
        trace_search(search, Task::Find, &Puzzle::open(size), &Options::default(), &mut |_| {
            CONTINUE
        })
    };
    assert!(trace_size(1_000_000).unwrap().unwrap().ends_with("solutions: 1"));
    assert!(trace_size(1_000_001).unwrap_err().to_string().contains("up to n = 1000000"));
}
