//! Verdicts on text in the styles that people print.

use queens_core::{Puzzle, Square, Task};
use queens_judge::{CheckResult, CheckSettings, Error, Judge};

fn check_with(
    puzzle: &Puzzle,
    task: Option<Task>,
    format: &str,
    text: &str,
) -> Result<CheckResult, Error> {
    let format = (!format.is_empty()).then(|| format.parse().unwrap());
    Judge::default().check(
        puzzle,
        &CheckSettings { task, format, ..CheckSettings::default() },
        text.as_bytes(),
    )
}

/// Also asserts that the reported format, given back, reads the text the same way.
fn check(n: usize, text: &str) -> Result<CheckResult, Error> {
    let result = check_with(&Puzzle::open(n), None, "", text)?;
    let again = check_with(&Puzzle::open(n), None, &result.format.to_string(), text);
    assert_eq!(
        again.as_ref().ok().map(|it| &it.summary),
        Some(&result.summary),
        "{text:?} as {}: {again:?}",
        result.format
    );
    Ok(result)
}

/// Runs `predicate` on every text, and lists all those for which it fails.
#[track_caller]
fn assert_all(cases: &[(usize, &str)], predicate: impl Fn(&Result<CheckResult, Error>) -> bool) {
    let results = cases.iter().map(|&(n, text)| (n, text, check(n, text)));
    let failed = Vec::from_iter(
        results.filter(|(.., result)| !predicate(result)).map(|case| format!("{case:?}")),
    );
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn both_boards_of_four_are_found_in_any_style() {
    let texts = [
        "Enter the number of queens: - Q - -\n- - - Q\nQ - - -\n- - Q -\n--------\n- - Q -\nQ - - -\n- - - Q\n- Q - -\n--------\n",
        "-Q--\n---Q\nQ---\n--Q-\n----\n--Q-\nQ---\n---Q\n-Q--\n----\n",
        "4\n.X..\n...X\nX...\n..X.\n..X.\nX...\n...X\n.X..\n2\n",
        "X Q X X\nX X X Q\nQ X X X\nX X Q X\n\nX X Q X\nQ X X X\nX X X Q\nX Q X X",
        "o*oo\nooo*\n*ooo\noo*o\n\noo*o\n*ooo\nooo*\no*oo\n",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]\n[[0. 0. 1. 0.]\n [1. 0. 0. 0.]\n [0. 0. 0. 1.]\n [0. 1. 0. 0.]]",
        "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]\n[[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 1, 0, 0]]",
        "0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0\n\n0 0 1 0\n2 0 0 0\n0 0 0 3\n0 4 0 0\n",
        "[false, true, false, false]\n[false, false, false, true]\n[true, false, false, false]\n[false, false, true, false]\n\n[false, false, true, false]\n[true, false, false, false]\n[false, false, false, true]\n[false, true, false, false]",
        "[[.Q.. ...Q Q... ..Q.] [..Q. Q... ...Q .Q..]]",
        "[\n  [\n    \".Q..\",\n    \"...Q\",\n    \"Q...\",\n    \"..Q.\"\n  ],\n  [ '..Q.', 'Q...', '...Q', '.Q..' ]\n]\n",
        "  a b c d\n4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d\n\n4 . . Q . 4\n3 Q . . . 3\n2 . . . Q 2\n1 . Q . . 1\n",
        "\t1\t2\t3\t4\n\n1\t-\tQ\t-\t-\n\n2\t-\t-\t-\tQ\n\n3\tQ\t-\t-\t-\n\n4\t-\t-\tQ\t-\n\nSolution 2:\n\n\t1\t2\t3\t4\n\n1\t-\t-\tQ\t-\n\n2\tQ\t-\t-\t-\n\n3\t-\t-\t-\tQ\n\n4\t-\tQ\t-\t-",
        "+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n+---+---+---+---+\n| Q |   |   |   |\n+---+---+---+---+\n|   |   | Q |   |\n+---+---+---+---+\n+---+---+---+---+\n|   |   | Q |   |\n+---+---+---+---+\n| Q |   |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+",
        "│ │Q│ │ │\n│ │ │ │Q│\n│Q│ │ │ │\n│ │ │Q│ │\n┌─┬─┬─┬─┐\n│ │ │Q│ │\n│Q│ │ │ │\n│ │ │ │Q│\n│ │Q│ │ │\n└─┴─┴─┴─┘",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]\n\n[ ][ ][Q][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][Q]\n[ ][Q][ ][ ]",
        "⬜👑⬜⬛\n⬛⬜⬛👑\n👑⬛⬜⬛\n⬛⬜👑⬜\n\n⬜⬛👑⬛\n👑⬜⬛⬜\n⬜⬛⬜👑\n⬛👑⬛⬜",
        ".\x1b[31mQ\x1b[0m..\r\n...Q\r\nQ...\r\n..Q.\r\n\r\n..Q.\r\nQ...\r\n...Q\r\n.Q..\r\n",
        "Solving 4-Queens...\nSolution #1: [1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.\nSolution #2: [2, 0, 3, 1]\n..Q.\nQ...\n...Q\n.Q..\nDone!",
        "1302\n2031\nNone\n",
        "２，４，１，３\n３，１，4，2\n共２个解",
        "2\u{a0}4\u{a0}1\u{a0}3\n3 1 4 2",
        "2.000e+00 4.000e+00 1.000e+00 3.000e+00\n3.000e+00 1.000e+00 4.000e+00 2.000e+00\n",
        "1 3 0 1 3 2 2 0\n3 1 1 0 0 2 2 3",
        "Solution 1: 2413\nSolution 2: 3142\nNodes visited: 1234\n",
        "['1302', '2031']",
        "2 4 1 3 3 1 4 2",
        "[1] 2 4 1 3\n[1] 3 1 4 2",
        "F T F F\nF F F T\nT F F F\nF F T F\n\nF F T F\nT F F F\nF F F T\nF T F F",
        "```\n[2.0, 4.0, 1.0, 3.0]\n[3.0,1.0,4.0,2.0]\n```",
        "│ (index) │ 0 │ 1 │ 2 │ 3 │\n│ 0 │ '.' │ 'Q' │ '.' │ '.' │\n│ 1 │ '.' │ '.' │ '.' │ 'Q' │\n│ 2 │ 'Q' │ '.' │ '.' │ '.' │\n│ 3 │ '.' │ '.' │ 'Q' │ '.' │\n│ 0 │ '.' │ '.' │ 'Q' │ '.' │\n│ 1 │ 'Q' │ '.' │ '.' │ '.' │\n│ 2 │ '.' │ '.' │ '.' │ 'Q' │\n│ 3 │ '.' │ 'Q' │ '.' │ '.' │",
        "2-4-1-3\n3-1-4-2\n",
        "2.4.1.3\n3.1.4.2\n",
        "bdac\ncadb",
        "      Q\n          Q\n    Q\n        Q\n\n        Q\n    Q\n          Q\n      Q\n",
        " Q .\n. .Q\nQ. .\n. Q \n\n .Q.\nQ . \n . Q\n.Q. \n",
        "1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2",
        "1. 2,4,1,3\n2. 3,1,4,2\n",
        "1) 2;4;1;3\n2) 3;1;4;2\n",
        "SOLN       COLUMN\n #      1 2 3 4\n\n 1      2 4 1 3\n 2      3 1 4 2\n",
        "[0, 2, 4, 1, 3]\n[0, 3, 1, 4, 2]",
        "2027-01-02 14:27:03 INFO start\nsolution 1 -> (1, 3, 0, 2) after 0.5 ms\nsolution 2 -> (2, 0, 3, 1) after 0.7 ms\n0.01\n",
        "[\n  [\n    1, 3,\n    0, 2\n  ],\n  [\n    2,\n    0,\n    3,\n    1\n  ]\n]",
        "{\"n\": 4, \"count\": 2, \"solutions\": [[1, 3, 0, 2], [2, 0, 3, 1]]}",
        "{0: 1, 1: 3, 2: 0, 3: 2}\n{0: 2, 1: 0, 2: 3, 3: 1}",
        "[[[0,1],[1,3],[2,0],[3,2]],[[0,2],[1,0],[2,3],[3,1]]]",
        "0 1\n1 3\n2 0\n3 2\n\n0 2\n1 0\n2 3\n3 1\n",
        "Solution 1\nQueen 1 at (0, 1)\nQueen 2 at (1, 3)\nQueen 3 at (2, 0)\nQueen 4 at (3, 2)\nSolution 2\nQueen 1 at (0, 2)\nQueen 2 at (1, 0)\nQueen 3 at (2, 3)\nQueen 4 at (3, 1)",
        "Row 1: column 2\nRow 2: column 4\nRow 3: column 1\nRow 4: column 3\n\nRow 1: column 3\nRow 2: column 1\nRow 3: column 4\nRow 4: column 2",
        "r1c2 r2c4 r3c1 r4c3\nr1c3 r2c1 r3c4 r4c2",
        "Q1=2 Q2=4 Q3=1 Q4=3\nQ1=3 Q2=1 Q3=4 Q4=2",
        "q[1] = 2, q[2] = 4, q[3] = 1, q[4] = 3\nq[1] = 3, q[2] = 1, q[3] = 4, q[4] = 2",
        "Solution 1: B4, D3, A2, C1\nSolution 2: Qc4 Qa3 Qd2 Qb1\nTotal solutions: 2 (1 unique)",
    ];
    assert_all(&texts.map(|text| (4, text)), |result| {
        result.as_ref().is_ok_and(|v| v.is_correct && v.summary.starts_with("all 2"))
    });
}

#[test]
fn a_count_is_found_among_other_numbers() {
    let texts = [
        "92",
        "8\n92\n",
        "8 92",
        "7\t40\n8\t92\n",
        "n=8: 92",
        "Q(8) = 92",
        "8 queens: 92",
        "Enter N: 92",
        "Total: 92.",
        "解の数：９２",
        "92 solutions",
        "Number of solutions for n = 8: 92",
        "The 8-queens problem has 92 distinct solutions.",
        "Total solutions for 8x8 board: 92",
        "Found 92 solutions in 3 ms (2057 nodes)",
        "Solutions: 92, unique: 12, time: 4",
        "N=7: 40 solutions\nN=8: 92 solutions",
        "Number of solutions for 8 queens is 92\nTotal time: 5 ms",
        "Number of solutions: 92\nTotal nodes: 2057",
        "{\"n\": 8, \"solutions\": 92}",
        "There are 92 ways to place 8 queens",
        "Solutions for 8: 92",
        "Solutions of the n queens problem (0<n<16)\n92 possible solutions",
        "92 solutions to the 8 queens problem\n352 solutions to the 9 queens problem",
        "N Total Unique\n7 40 6\n8 92 12",
    ];
    let count_only = |result: &Result<CheckResult, _>| {
        result.as_ref().is_ok_and(|v| v.is_correct && v.summary.ends_with("(count only)"))
    };
    assert_all(&texts.map(|text| (8, text)), count_only);
    assert_all(
        &[
            (12, "14,200 solutions"),
            (4, "2 solutions for board of size 4"),
            (6, "4"),
            (29, "28898919943828158328"),
        ],
        count_only,
    );
}

#[test]
fn the_smallest_boards_have_their_own_correct_answers() {
    let is_correct =
        |result: &Result<CheckResult, _>| result.as_ref().is_ok_and(|verdict| verdict.is_correct);
    let none = [
        "",
        "\n",
        "[]",
        "0",
        "-1",
        "None",
        "No solution",
        "Solution does not exist",
        "no solutions exist for n = 3.",
        "=====UNSATISFIABLE=====",
        "Found 0 solutions",
        " - N Queens by Backtracking -\n\nEnter the number of queens:",
    ];
    assert_all(&none.map(|text| (3, text)), is_correct);
    let one = [
        "0",
        "1",
        "Q",
        "[0]",
        "[[1]]",
        "[[\"Q\"]]",
        "a1",
        "[(0, 0)]",
        "|Q|",
        "Solution 1:\nQ\nTotal: 1",
        "Solution 1: [0]",
        "1\n\n1 solution",
        "1\t1",
        "Solution 1:\n1\n",
    ];
    assert_all(&one.map(|text| (1, text)), is_correct);
    assert_all(&[(0, ""), (0, "1"), (0, "[[]]"), (0, "[]"), (2, "[]"), (2, "NO")], is_correct);
}

#[test]
fn wrong_answers_are_wrong() {
    let cases = [
        (4, ""),
        (4, "[]"),
        (4, "no solution"),
        (4, "3"),
        (1, "2"),
        (1, ""),
        (0, "0"),
        (2, "0 1\n1 0"),
        (3, "1"),
        (3, "[0, 2, 1]"),
        (4, "2 4 1 3\n3 1 4 2\nTotal: 3"),
        (4, "2 4 1 3\n2 0 3 1"),
        (4, "[1, 3, 0, -1]\n[2, 0, 3, 1]"),
        (4, "....\n....\n....\n....\n\n....\n....\n....\n....\n2 solutions"),
        (4, "2 4 1 5\n3 1 4 2"),
        (1, "Total: 0"),
        (1, "1 0"),
        (4, " Q\n   Q\nQ\n  Q\n2"),
        (8, "Expected 92 solutions, got 0"),
        (8, "n? 91"),
        (4, "QQQQ\nQQQQ\nQQQQ\nQQQQ"),
        (19, "-673090552"),
        (8, "12 unique solutions"),
    ];
    assert_all(&cases, |result| result.as_ref().is_ok_and(|verdict| !verdict.is_correct));
}

#[test]
fn unreadable_text_is_no_verdict_even_before_a_correct_total() {
    let texts = [
        "hello",
        "2 4 1\n3 1 4\n2",
        ".Q.\n...Q\nQ...\n..Q.\nTotal: 2",
        ".Q..\n...Q\nQ...\n\n..Q.\nQ...\n...Q\n.Q..\n2",
        ".Q?.\n2",
        "0,1,0,0\n\n0,0,0,1\n1,0,0,0\n0,0,1,0\n",
        "NaN,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0\n",
        "2-4-1-3\n3.1.4.2\n",
        "@$%&? ~\n2",
        "\0\x01\n2",
        "Solution 1\nsecond, fourth, first, third\n2 solutions",
        "<Board object at 0x7f>\n<Board object at 0x7f>\n2",
        "(0, 1) (1, 3)\n2",
        "a2 b4 c1\n2",
        ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ..%\n...Q\n.Q..",
    ];
    assert_all(&texts.map(|text| (4, text)), |result| matches!(result, Err(Error::Unreadable(_))));
    assert_all(&[(2, "Segmentation fault"), (3, "Exception: index 3 is out of range")], |result| {
        matches!(result, Err(Error::Unreadable(_)))
    });
}

#[test]
fn each_kind_of_violation_has_a_total_and_an_example() {
    let verdict = check(4, "title\n2 4 1 3\n2 4 1 3\n2 4 3 1\n").unwrap();
    let expected = "\
read: 3 boards, as lists of 1-based columns
format: --read 'columns base=1'
invalid: 1, such as line 4: the queens on r2c4 and r3c3 attack each other
    .  Q  .  .
    .  .  . [Q]
    .  . [Q] .
    Q  .  .  .
repeated: 1, such as line 3: columns 2 4 1 3 (from 1)
missing: 1, such as columns 3 1 4 2 (from 1)
wrong: 3 boards: 1 invalid, 1 repeated, 1 missing";
    assert_eq!(verdict.to_string(), expected);
}

#[test]
fn transposed_reading_is_named_and_never_assumed() {
    let puzzle = Puzzle::new(4, [Square::new(0, 1)], []).unwrap();
    let error = check_with(&puzzle, None, "", "3 1 4 2").unwrap_err();
    assert!(matches!(&error, Error::Ambiguous(cause) if cause.contains("--read rows")), "{error}");
    let verdicts = ["rows", "columns"]
        .map(|format| check_with(&puzzle, None, format, "3 1 4 2").unwrap().is_correct);
    assert_eq!(verdicts, [true, false]);
}

#[test]
fn boards_in_a_second_format_are_reported() {
    let text = "2413\n3142\n.Q..\n...Q\nQ...\n..Q.";
    let result = check(4, text).unwrap();
    assert!(
        result.is_correct && result.to_string().contains("1 board in another format"),
        "{result}"
    );
    assert!(!check_with(&Puzzle::open(4), None, "grid", text).unwrap().is_correct);
}

#[test]
fn number_that_may_be_the_total_never_decides_a_verdict() {
    let cases = [
        (8, "17\n92"),
        (8, "Erwartet 92, erhalten 12"),
        (8, "Erwartet 92 Lösungen, erhalten 0"),
        (8, "Anzahl: 92\n15"),
        (4, "2 4 1 3\n3 1 4 2\n1"),
    ];
    assert_all(&cases, |result| matches!(result, Err(Error::Ambiguous(_))));
    let read =
        |n, format, text| check_with(&Puzzle::open(n), None, format, text).unwrap().is_correct;
    assert!(read(8, "count", "17\n92") && !read(8, "count", "92\n17"));
    assert!(read(8, "count total='Anzahl: {total}'", "Anzahl: 92\n15"));
    assert!(read(4, "columns total=none", "2 4 1 3\n3 1 4 2\n1"));
}

#[test]
fn task_decides_what_is_enough() {
    let is_passing =
        |task, text| check_with(&Puzzle::open(4), Some(task), "", text).unwrap().is_correct;
    assert_eq!(Task::ALL.map(|task| is_passing(task, "2")), [true, false, false]);
    assert_eq!(Task::ALL.map(|task| is_passing(task, "2\n4\n1\n3\n")), [false, false, true]);
    assert_eq!(Task::ALL.map(|task| is_passing(task, "2 4 1 3\nTotal: 2")), [true, false, true]);
    assert_eq!(Task::ALL.map(|task| is_passing(task, "2 4 1 3\n3 1 4 2\nTotal: 3")), [false; 3]);
    assert_eq!(Task::ALL.map(|task| is_passing(task, "2 4 3 1\n3 1 4 2\nTotal: 2")), [false; 3]);
    assert!(!is_passing(Task::Find, "No solution") && !is_passing(Task::Find, "1 2 3 4"));
}

#[test]
fn one_board_of_a_large_puzzle_is_refuted_without_a_count() {
    let puzzle = Puzzle::new(24, [], [Square::new(0, 0)]).unwrap();
    let text = "2 4 6 8 10 12 14 16 18 20 22 24 1 3 5 7 9 11 13 15 17 19 21 23";
    let result = check_with(&puzzle, None, "", text).unwrap();
    assert!(!result.is_correct && result.hints[0].contains("--task find"), "{result}");
}

#[test]
fn trusted_count_is_reported_and_boards_are_still_validated() {
    let puzzle = Puzzle::new(4, [], [Square::new(0, 0)]).unwrap();
    let check = |task, text: &str| {
        let settings =
            CheckSettings { task: Some(task), trusts_count: true, ..CheckSettings::default() };
        let result = Judge::default().check(&puzzle, &settings, text.as_bytes()).unwrap();
        result.given.filter(|_| result.is_correct)
    };
    assert_eq!(check(Task::Find, "=====UNSATISFIABLE====="), Some(0));
    assert_eq!(check(Task::Count, "17"), Some(17));
    assert_eq!(check(Task::Solve, "2 4 1 3"), Some(1));
    assert_eq!(check(Task::Find, "2 4 3 1"), None);
}
