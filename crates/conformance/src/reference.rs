//! Expected values: published tables, and a naive search that shares nothing with any solver.
//! Each table's first line credits its source.

use std::sync::OnceLock;

use queens_core::{Puzzle, Solution, Square, check, squares};

/// The largest board whose solutions are listed.
pub const MAX_SIZE: usize = 12;

/// Every solution: those of the open board that meet the constraints.
pub fn list_solutions(puzzle: &Puzzle) -> Vec<Solution> {
    static OPEN_SOLUTIONS: [OnceLock<Vec<Solution>>; MAX_SIZE + 1] = [const { OnceLock::new() }; _];
    let open = OPEN_SOLUTIONS[puzzle.size()].get_or_init(|| {
        let mut solutions = Vec::new();
        backtrack(puzzle.size(), &mut Vec::new(), &mut solutions);
        solutions
    });
    open.iter().filter(|board| check(puzzle, board).is_ok()).cloned().collect()
}

fn backtrack(n: usize, board: &mut Solution, solutions: &mut Vec<Solution>) {
    if board.len() == n {
        return solutions.push(board.clone());
    }
    for column in 0..n {
        if !squares(board).any(|queen| queen.attacks(Square::new(board.len(), column))) {
            board.push(column as u32);
            backtrack(n, board, solutions);
            board.pop();
        }
    }
}

fn parse_rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(|line| line.split('\t').collect())
}

fn parse_numbers(text: &str) -> Vec<usize> {
    text.split([' ', ',']).filter_map(|number| number.parse().ok()).collect()
}

fn look_up_list(table: &'static str, n: usize) -> Option<Vec<usize>> {
    parse_rows(table)
        .find(|row| parse_numbers(row[0]) == [n])
        .map(|row| parse_numbers(row[1]))
        .filter(|list| !list.is_empty())
}

/// The lexicographically first solution of an open board.
pub fn look_up_first_solution(puzzle: &Puzzle) -> Option<Solution> {
    let columns = look_up_list(include_str!("../reference/first-solution.tsv"), puzzle.size())?;
    puzzle.is_open().then(|| columns.iter().map(|&column| column as u32 - 1).collect())
}

/// The nodes of the row-by-row search at each depth.
pub fn look_up_levels(n: usize) -> Option<Vec<u64>> {
    let levels = look_up_list(include_str!("../reference/nodes-per-level.tsv"), n)?;
    Some(levels.into_iter().map(|nodes| nodes as u64).collect())
}

/// A constrained puzzle and its published count.
pub struct PublishedPuzzle {
    pub puzzle: Puzzle,
    pub solution_count: usize,
}

pub fn list_published_puzzles() -> impl Iterator<Item = PublishedPuzzle> {
    let parse_squares = |text| {
        Vec::from_iter(parse_numbers(text).chunks(2).map(|pair| Square::new(pair[0], pair[1])))
    };
    let create_puzzle = |n, placed: Vec<Square>, blocked: Vec<Square>| {
        Puzzle::new(n, placed, blocked).expect("the tables are valid")
    };
    let named =
        parse_rows(include_str!("../reference/constrained.tsv")).map(move |row| PublishedPuzzle {
            puzzle: create_puzzle(
                parse_numbers(row[1])[0],
                parse_squares(row[2]),
                parse_squares(row[3]),
            ),
            solution_count: parse_numbers(row[4])[0],
        });
    let first_row_fixed =
        parse_rows(include_str!("../reference/first-row-fixed.tsv")).flat_map(move |row| {
            let n = parse_numbers(row[0])[0];
            parse_numbers(row[1]).into_iter().enumerate().map(move |(column, solution_count)| {
                PublishedPuzzle {
                    puzzle: create_puzzle(n, vec![Square::new(0, column)], Vec::new()),
                    solution_count,
                }
            })
        });
    first_row_fixed.chain(named)
}
