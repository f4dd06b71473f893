//! Boards printed in a random format among random noise parse back the same.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use queens_core::{CONTINUE, Puzzle, Solution, Task};
use queens_formats::{BoardWriter, TextFormat};
use queens_judge::{CheckResult, CheckSettings, Error, Judge};

fn list_solutions(size: usize) -> Vec<Solution> {
    let judge = Judge::default();
    let puzzle = Puzzle::open(size);
    let mut solutions = Vec::new();
    let solver = judge.catalog.select(None, Task::Solve, &puzzle).unwrap().solver;
    let collect = |columns: &[u32]| {
        solutions.push(columns.to_vec());
        CONTINUE
    };
    solver.run_task(Task::Solve, &puzzle, &judge.options, collect).unwrap();
    solutions
}

/// A list passes only if it is exactly the set of solutions, so passing is parsing back the same.
fn check(
    size: usize,
    task: Task,
    format: Option<String>,
    text: &[u8],
) -> Result<CheckResult, Error> {
    let format = format.map(|format| format.parse().unwrap());
    Judge::default().check(
        &Puzzle::open(size),
        &CheckSettings { task: Some(task), format, ..CheckSettings::default() },
        text,
    )
}

fn generate_solutions() -> impl Strategy<Value = Vec<Solution>> {
    (4usize..8).prop_flat_map(|size| Just(list_solutions(size)).prop_shuffle())
}

#[derive(Clone, Debug)]
enum Style {
    Grid((&'static str, &'static str), (&'static str, &'static str, &'static str)),
    List(u32, (&'static str, &'static str, &'static str)),
    Pairs(u32, (&'static str, &'static str, &'static str), &'static str),
    Chess(&'static str),
}

fn generate_style() -> impl Strategy<Value = Style> {
    let symbols = select(
        &[
            ("Q", "."),
            ("Q", "_"),
            ("q", "-"),
            ("1", "0"),
            ("♛", "·"),
            ("X", "."),
            ("#", "o"),
            ("Q", "*"),
            ("♛", "□"),
        ][..],
    );
    let rows = select(
        &[
            ("", "", ""),
            ("", " ", " "),
            ("|", "|", "|"),
            ("[", ", ", "]"),
            ("  ", "\t", ""),
            ("['", "', '", "']"),
        ][..],
    );
    let lists = select(
        &[
            ("", " ", ""),
            ("[", ", ", "]"),
            ("(", ",", ")"),
            ("q = [", " ", "];"),
            ("", "\t", ""),
            ("", ";", ""),
            ("<", " | ", ">"),
        ][..],
    );
    let pairs =
        select(&[("(", ", ", ")"), ("[", ",", "]"), ("row ", ", column ", ""), ("r", "c", "")][..]);
    prop_oneof![
        (symbols, rows).prop_map(|(symbols, row)| Style::Grid(symbols, row)),
        (0u32..2, lists).prop_map(|(base, list)| Style::List(base, list)),
        (0u32..2, pairs, select(&[" ", ", ", "\n"][..]))
            .prop_map(|(base, pair, between)| Style::Pairs(base, pair, between)),
        select(&[" ", ", ", "\n"][..]).prop_map(Style::Chess),
    ]
}

fn format_board(board: &[u32], style: &Style) -> String {
    let n = board.len() as u32;
    let join_rows = |item: &dyn Fn(u32, u32) -> String, between| {
        Vec::from_iter((0..).zip(board).map(|(r, &c)| item(r, c))).join(between)
    };
    match *style {
        Style::Grid((queen, empty), (open, between, close)) => {
            let row = |column| {
                Vec::from_iter((0..n).map(|c| if c == column { queen } else { empty }))
                    .join(between)
            };
            join_rows(&|_, c| format!("{open}{}{close}", row(c)), "\n")
        }
        Style::List(base, (open, between, close)) => {
            format!("{open}{}{close}", join_rows(&|_, c| (c + base).to_string(), between))
        }
        Style::Pairs(base, (open, comma, close), between) => {
            join_rows(&|r, c| format!("{open}{}{comma}{}{close}", r + base, c + base), between)
        }
        Style::Chess(between) => {
            join_rows(&|r, c| format!("{}{}", char::from(b'a' + c as u8), n - r), between)
        }
    }
}

/// The text around the boards. `@` stands for a board's number, or in `ending` for their count.
#[derive(Clone, Debug)]
struct Noise {
    banner: &'static str,
    heading: &'static str,
    ending: &'static str,
    line_end: &'static str,
}

fn generate_noise() -> impl Strategy<Value = Noise> {
    let banners = [
        "",
        "Enter n: ",
        "N-Queens solver v2.1\n\n",
        "2027-01-02 14:27:03 INFO start\n",
        "请输入皇后个数:\n",
        "% seed = 17\n",
    ];
    let headings = [
        "",
        "\n",
        "Solution @:\n",
        "--- Board #@ ---\n",
        "@\n",
        "==========\n",
        "Solution @, time = 0.25 s\n",
        "Решение @\n",
    ];
    let endings =
        ["", "\n\n", "Elapsed: 12 ms\n", "Total: @\n", "Anzahl = @\nKnoten = 1234\n", "@\n"];
    (
        select(banners.to_vec()),
        select(headings.to_vec()),
        select(endings.to_vec()),
        select(vec!["\n", "\r\n"]),
    )
        .prop_map(|(banner, heading, ending, line_end)| Noise {
            banner,
            heading,
            ending,
            line_end,
        })
}

fn format_output(boards: &[Solution], style: &Style, noise: &Noise) -> String {
    let printed = (1..).zip(boards).map(|(number, board)| {
        noise.heading.replace('@', &format!("{number}")) + &format_board(board, style) + "\n"
    });
    let ending = noise.ending.replace('@', &boards.len().to_string());
    format!("{}{}{ending}", noise.banner, String::from_iter(printed)).replace('\n', noise.line_end)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn all_solutions_pass_with_inferred_and_printed_format(boards in generate_solutions(), style in generate_style(), noise in generate_noise()) {
        let text = format_output(&boards, &style, &noise);
        let inferred = check(boards[0].len(), Task::Solve, None, text.as_bytes());
        prop_assert!(inferred.as_ref().is_ok_and(|result| result.is_correct), "{}\n{:?}", text, inferred);
        let format = inferred.unwrap().format.to_string();
        let given = check(boards[0].len(), Task::Solve, Some(format), text.as_bytes());
        prop_assert!(given.as_ref().is_ok_and(|result| result.is_correct), "{}\n{:?}", text, given);
    }

    /// Moving one queen along her row leaves a column empty, so the board is never a solution.
    #[test]
    fn one_damaged_board_never_passes(
        mut boards in generate_solutions(),
        style in generate_style(),
        noise in generate_noise(),
        task in select(&Task::ALL[..]),
        indices in any::<[prop::sample::Index; 3]>(),
    ) {
        let size = boards[0].len();
        let column = indices[1].get_mut(indices[0].get_mut(&mut boards).as_mut_slice());
        *column = (*column + 1 + indices[2].index(size - 1) as u32) % size as u32;
        let text = format_output(&boards, &style, &noise);
        let result = check(size, task, None, text.as_bytes());
        prop_assert!(!result.is_ok_and(|result| result.is_correct), "{}", text);
    }
}

#[test]
fn our_own_formats_pass_across_buffer_boundaries() {
    let boards = list_solutions(12);
    for format in [TextFormat::Grid, TextFormat::Leetcode, TextFormat::Columns, TextFormat::Jsonl] {
        let mut text = Vec::new();
        let mut writer = BoardWriter::new(format, 12, &mut text);
        boards.iter().try_for_each(|board| writer.write_board(board)).unwrap();
        writer.finish().unwrap();
        assert_eq!(
            check(12, Task::Solve, None, &text).unwrap().summary,
            "all 14200 solutions, each once",
            "{format:?}"
        );
    }
}
