//! Recomputes the worked example in `docs/colour-split.md` from a naive enumeration of solutions.

use std::collections::{BTreeMap, BTreeSet};

use queens_core::Options;
use queens_split::{Backend, Geometry, Split, list_pieces};

const PAGE: &str = include_str!("../../../docs/colour-split.md");
const SIZE: usize = 8;
const EXAMPLE: Term = Term { ce: 5, re: 12, ro: 3, co: 10 };

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    ce: u8,
    re: u8,
    ro: u8,
    co: u8,
}

impl Term {
    fn from_solution(columns: &[usize]) -> Self {
        let mut term = Self::default();
        for (row, &column) in columns.iter().enumerate().filter(|&(r, &c)| is_dark(r, c)) {
            *(if row % 2 == 0 { &mut term.re } else { &mut term.ro }) |= 1 << (row / 2);
            *(if row % 2 == 0 { &mut term.ce } else { &mut term.co }) |= 1 << (column / 2);
        }
        term
    }

    fn list_keys(self) -> [u8; 4] {
        [self.ce, self.re, self.ro.reverse_bits() >> 4, self.co.reverse_bits() >> 4]
            .map(|mask| mask.min(mask ^ 0b1111))
    }
}

fn is_dark(row: usize, column: usize) -> bool {
    (row + column).is_multiple_of(2)
}

fn list_solutions(prefix: &[usize]) -> Vec<Vec<usize>> {
    if prefix.len() == SIZE {
        return vec![prefix.to_vec()];
    }
    let is_safe = |&column: &usize| {
        let mut queens = prefix.iter().enumerate();
        queens.all(|(row, &other)| other != column && other.abs_diff(column) != prefix.len() - row)
    };
    (0..SIZE)
        .filter(is_safe)
        .flat_map(|column| list_solutions(&[prefix, &[column]].concat()))
        .collect()
}

fn count_placements(solutions: &[Vec<usize>], dark: bool) -> usize {
    let select_colour = |columns: &Vec<usize>| {
        let queens = columns.iter().copied().enumerate();
        Vec::from_iter(queens.filter(|&(row, column)| is_dark(row, column) == dark))
    };
    BTreeSet::from_iter(solutions.iter().map(select_colour)).len()
}

fn group_solutions() -> BTreeMap<Term, Vec<Vec<usize>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for solution in list_solutions(&[]) {
        groups.entry(Term::from_solution(&solution)).or_default().push(solution);
    }
    groups
}

fn assert_page_contains(expected: &str) {
    assert!(PAGE.replace("\r\n", "\n").contains(expected), "the page lacks:\n{expected}");
}

#[test]
fn diagram_shows_the_solutions_of_the_example_term() {
    let Term { ce, re, ro, co } = EXAMPLE;
    assert_page_contains(&format!("`ce` = {ce}, `re` = {re}, `ro` = {ro}, `co` = {co}."));
    let [a, b, c, d] = EXAMPLE.list_keys();
    assert_page_contains(&format!("are {a}, {b}, {c} and {d}."));
    let solutions = &group_solutions()[&EXAMPLE];
    let render_row = |row: usize| {
        let boards = solutions.iter().map(|columns| {
            let mut squares = ["."; SIZE];
            squares[columns[row]] = if is_dark(row, columns[row]) { "D" } else { "L" };
            squares.join(" ")
        });
        Vec::from_iter(boards).join("      ") + "\n"
    };
    assert_page_contains(&String::from_iter((0..SIZE).map(render_row)));
}

#[test]
fn table_lists_the_terms_that_sum_to_the_piece_value() {
    let mut table = String::from("|---|\n");
    let mut expected_value = 0;
    for (term @ Term { ce, re, ro, co }, solutions) in group_solutions() {
        let keys = term.list_keys();
        if ce == EXAMPLE.ce && keys.iter().all(|&key| key <= ce) {
            let weight = 8 / keys.iter().filter(|&&key| key == ce).count();
            let dark = count_placements(&solutions, true);
            let light = count_placements(&solutions, false);
            let product = 3 * weight * dark * light;
            table += &format!("| {re} | {ro} | {co} | {dark} | {light} | {weight} | {product} |\n");
            expected_value += product as u128;
        }
    }
    assert_page_contains(&format!("{table}\nIts value is {expected_value}."));

    let geometry = Geometry::new(SIZE).unwrap();
    let mut values =
        Split.compute_values(geometry, &list_pieces(geometry), &Options::default()).unwrap();
    values.retain(|entry| entry.value > 0);
    let [first, second] = values[..] else { panic!("expected two nonzero pieces: {values:?}") };
    assert_eq!(first.piece.ce, u32::from(EXAMPLE.ce));
    assert_eq!(first.value, expected_value);
    assert_page_contains(&format!("`ce` = {} has the value {}", second.piece.ce, second.value));
    assert_page_contains(&format!("({} + {}) / 3 = 92", first.value, second.value));
}
