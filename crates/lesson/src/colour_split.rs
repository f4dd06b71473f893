//! Why the colour split can count solutions that it never visits: a multiplication table.

use std::collections::{BTreeMap, BTreeSet};

use queens_core::{Options, Puzzle, Solve, Square, squares};
use queens_formats::diagram::{Coordinates, Diagram, is_dark};
use queens_formats::svg::{render_document, write_centred_text};

use crate::Error;

const DARK_HALF_COUNT: usize = 3;
const LIGHT_HALF_COUNT: usize = 2;

const BOARD_SIDE: f64 = 200.0;
const BOARD_PITCH: f64 = 224.0;
const MARGIN: f64 = 20.0;
const TOP: f64 = 50.0;
/// The extra space between the halves and the solutions.
const HEADER_GAP: f64 = 24.0;
const FONT_SIZE: f64 = 22.0;

/// The queens of a solution that stand on one colour.
type Half = Vec<Square>;

/// Dark halves and light halves, of which each pair is a solution.
pub struct ColourSplit {
    pub(crate) size: usize,
    pub(crate) dark_halves: Vec<Half>,
    pub(crate) light_halves: Vec<Half>,
}

#[derive(Default)]
struct Group {
    dark_halves: BTreeSet<Half>,
    light_halves: BTreeSet<Half>,
}

impl ColourSplit {
    /// Returns the first example on the smallest board that has one, from solutions of `lister`.
    pub fn find_example(lister: &dyn Solve) -> Result<Self, Error> {
        for size in 4.. {
            let mut groups_by_lines = BTreeMap::<_, Group>::new();
            for board in lister.solutions(&Puzzle::open(size), &Options::default())? {
                let (dark, light): (Half, Half) =
                    squares(&board).partition(|&queen| is_dark(queen, size));
                let row_mask: u64 = dark.iter().map(|queen| 1 << queen.row).sum();
                let column_mask: u64 = dark.iter().map(|queen| 1 << queen.column).sum();
                let group = groups_by_lines.entry((row_mask, column_mask)).or_default();
                group.dark_halves.insert(dark);
                group.light_halves.insert(light);
            }
            let example = groups_by_lines.into_values().find(|group| {
                group.dark_halves.len() >= DARK_HALF_COUNT
                    && group.light_halves.len() >= LIGHT_HALF_COUNT
            });
            if let Some(group) = example {
                return Ok(Self {
                    size,
                    dark_halves: group.dark_halves.into_iter().take(DARK_HALF_COUNT).collect(),
                    light_halves: group.light_halves.into_iter().take(LIGHT_HALF_COUNT).collect(),
                });
            }
        }
        unreachable!("the solver declines a board that is too large")
    }

    pub(crate) fn create_diagram(&self, dark: &[Square], light: &[Square]) -> Diagram<'static> {
        let queens = [dark, light].concat();
        Diagram { size: self.size, queens, has_two_colours: true, ..Diagram::default() }
    }

    /// Returns the table as an SVG document.
    pub fn render_svg(&self) -> String {
        let get_offset =
            |index: usize| index as f64 * BOARD_PITCH + if index > 0 { HEADER_GAP } else { 0.0 };
        let mut svg = String::new();
        let empty = Half::new();
        for (row, light) in [&empty].into_iter().chain(&self.light_halves).enumerate() {
            for (column, dark) in [&empty].into_iter().chain(&self.dark_halves).enumerate() {
                if row + column > 0 {
                    let x = MARGIN + get_offset(column);
                    let y = TOP + get_offset(row);
                    let diagram = self.create_diagram(dark, light);
                    diagram.write_svg(&mut svg, x, y, BOARD_SIDE, Coordinates::None);
                }
            }
        }
        let dark_count = self.dark_halves.len();
        let light_count = self.light_halves.len();
        let width = MARGIN + get_offset(dark_count + 1);
        let middle = (MARGIN + get_offset(1)).midpoint(width - HEADER_GAP);
        let table_top = TOP + get_offset(1);
        let heading = format!("{dark_count} dark halves, all on the same rows and columns");
        write_centred_text(&mut svg, middle, TOP - 16.0, FONT_SIZE, &heading);
        let product = dark_count * light_count;
        let heading =
            format!("{dark_count} × {light_count} = {product} solutions, counted with no test");
        write_centred_text(&mut svg, middle, table_top - 14.0, FONT_SIZE, &heading);
        let lines = [&format!("{light_count} light halves,"), "on the other rows", "and columns"];
        for (index, line) in lines.into_iter().enumerate() {
            let y = table_top - 70.0 + 28.0 * index as f64;
            write_centred_text(&mut svg, MARGIN + BOARD_SIDE / 2.0, y, FONT_SIZE, line);
        }
        let title = format!(
            "On a board of {}, each of {dark_count} dark halves makes a solution with each of {light_count} light halves",
            self.size
        );
        render_document(width, TOP + get_offset(light_count + 1), &title, &svg)
    }
}
