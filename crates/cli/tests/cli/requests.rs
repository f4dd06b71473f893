//! Counting, listing and finding, and requests that are refused.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{QUEENS, run_queens, run_queens_in};

#[test]
fn bad_request_gets_one_line_and_status_2() {
    crate::assert_refused(&[
        ("count -3", "whole number"),
        ("solve eight", "whole number"),
        ("find 99999999999999999999999", "at most 1000000000"),
        ("count 31", "up to n = 30"),
        ("count 1..40 --solver bits", "up to n = 30"),
        ("count 100 --place r1c1", "nearly open"),
        ("count 1,024", "a comma separates sizes"),
        ("count 9..4", "smaller size comes first"),
        ("count", "give a board size"),
        ("count 8 --threads 0", "1 or more"),
        ("solve 8 --threads -1", "1 or more"),
        ("count 8 --threads 99999", "at most 1024"),
        ("count 8 --solver bitz", "nearest is `bits`"),
        ("solve 8 --solver split", "cannot solve"),
        ("find 8 --solver formula --place a1", "only open boards"),
        ("solve 2000 --place r1c1", "free row count of up to 1024, not 1999"),
        ("find 65 --solver mrv-simd", "up to n = 64"),
        ("find 65 --solver mrv-simd --place r9c9", "span of free rows or columns of up to 64"),
        ("solve 65 --solver bits", "up to n = 64"),
        ("count 8 --place i1", "off the 8x8 board"),
        ("count 1..8 --place h1", "off the 1x1 board"),
        ("count 8 --place a1,h8", "h8 (r1c8) and a1 (r8c1) attack"),
        ("count 8 --distinct --block a1", "needs an open board"),
        ("count --board no-such-file", "cannot read no-such-file"),
        ("solve 9 --format svg", "--limit 100"),
        ("find 1000 --format svg", "up to n = 200"),
        ("solve 8 --format grids", "similar value exists: 'grid'"),
    ]);
}

#[test]
fn only_find_fails_on_a_board_with_no_solution() {
    assert_eq!(
        ["count 3", "solve 3", "find 3", "find 4 --place a1"]
            .map(|arguments| run_queens(arguments).status),
        [0, 0, 1, 1]
    );
}

#[test]
fn check_passes_each_of_our_formats() {
    for format in ["grid", "leetcode", "columns", "jsonl"] {
        for puzzle in (0..=9).map(|n| n.to_string()).chain(["8 --place b4 --block c2".into()]) {
            let text = run_queens(&format!("solve {puzzle} --format {format}")).stdout;
            let output =
                run_queens_in(Path::new("."), &format!("check {puzzle} --task solve"), &text);
            assert_eq!(output.status, 0, "{puzzle}, {format}: {output:?}");
        }
        let text = run_queens(&format!("find 1234 --solver local --format {format}")).stdout;
        assert_eq!(
            run_queens_in(Path::new("."), "check 1234 --task find", &text).status,
            0,
            "{format}"
        );
    }
}

#[test]
fn seeds_give_different_boards_and_threads_do_not() {
    assert_eq!(run_queens("find 10 --format columns").stdout, "2 4 6 8 10 1 3 5 7 9\n");
    for puzzle in ["30", "30 --place r1c1", "100 --block r1c1", "2000 --place r1c2"] {
        let find = |options: &str| run_queens(&format!("find {puzzle} {options}")).stdout;
        let boards = BTreeSet::from_iter(["--seed 0", "--seed 1", "--seed 2"].map(find));
        assert_eq!(boards.len(), 3, "{puzzle}");
        assert!(boards.contains(&find("--seed 1 --threads 3")), "{puzzle}");
        for board in boards {
            let check = format!("check {puzzle} --task find");
            assert_eq!(run_queens_in(Path::new("."), &check, &board).status, 0, "{puzzle}");
        }
    }
}

#[test]
fn large_open_board_is_listed_in_one_fixed_order() {
    let list = |options: &str| run_queens(&format!("solve 100 --format columns {options}")).stdout;
    let boards = list("--limit 10");
    assert_eq!(BTreeSet::from_iter(boards.lines()).len(), 10);
    assert_eq!(list("--limit 10 --solver mrv"), boards);
    assert!(boards.starts_with(&list("--limit 3 --threads 1")));
}

#[test]
fn distinct_listing_and_count_agree() {
    assert_eq!(
        run_queens("count 1..9 --distinct").stdout,
        "1\t1\n2\t0\n3\t0\n4\t1\n5\t2\n6\t1\n7\t6\n8\t12\n9\t46\n"
    );
    for (arguments, expected_count) in [("1", 1), ("5", 2), ("11", 341), ("9 --solver dlx", 46)] {
        assert_eq!(
            run_queens(&format!("solve {arguments} --distinct --format columns"))
                .stdout
                .lines()
                .count(),
            expected_count
        );
    }
}

#[test]
fn board_file_gives_the_size_and_adds_to_the_options() {
    let board = "........\n........\n..*.....\n........\n........\n.....**.\n........\n........\n";
    assert_eq!(run_queens_in(Path::new("."), "count --board - --block r7c4", board).stdout, "65\n");
    assert!(
        run_queens_in(Path::new("."), "count 9 --board -", board).stderr.contains("N must be 8")
    );
}

#[test]
fn closed_pipe_ends_a_listing_with_status_0() {
    for arguments in [["solve", "20"], ["trace", "20"]] {
        let mut child = Command::new(QUEENS)
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn large_distinct_listing_starts_at_once() {
    let boards = run_queens("solve 100 --distinct --limit 10 --format columns").stdout;
    assert_eq!(BTreeSet::from_iter(boards.lines()).len(), 10);
    for line in boards.lines() {
        let board = Vec::from_iter(line.split(' ').map(|word| word.parse::<u32>().unwrap() - 1));
        assert_eq!(queens_core::check(&queens_core::Puzzle::open(100), &board), Ok(()));
        assert_eq!(queens_core::symmetry::list_images(&board).iter().min(), Some(&board));
    }
}

#[test]
fn svg_sheet_holds_100_boards_of_size_200() {
    let output = run_queens("solve 200 --limit 100 --format svg");
    assert!(output.status == 0 && output.stdout.contains("</svg>"), "{}", output.stderr);
    crate::assert_refused(&[
        ("solve 200 --limit 101 --format svg", "holds 100 boards"),
        ("solve 201 --limit 1 --format svg", "up to n = 200"),
    ]);
}

#[test]
fn find_prints_grid_up_to_size_100() {
    assert_eq!(run_queens("find 100").stdout.lines().count(), 100);
    assert_eq!(run_queens("find 101").stdout.lines().count(), 1);
}
