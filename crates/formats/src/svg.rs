//! SVG documents, and sheets of boards.

use std::fmt::Write;

use queens_core::{Puzzle, Solution, squares};

use crate::diagram::{Coordinates, Diagram, SYMBOL_DEFINITIONS};

/// The maximum number of boards on a sheet. The 92 solutions of n = 8 fit.
pub const MAX_BOARDS: usize = 100;
/// The largest board size.
pub const MAX_SIZE: usize = 200;

/// The side of a single board, in pixels.
const SINGLE_BOARD_SIDE: f64 = 560.0;
/// The side of each of several boards, in pixels.
const SHEET_BOARD_SIDE: f64 = 200.0;
const MARGIN: f64 = 36.0;
const FONT_SIZE: f64 = 17.0;

/// Returns a document on white with `body`, which may contain [`Diagram`]s. `title` is markup.
pub fn render_document(width: f64, height: f64, title: &str, body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" font-family="sans-serif" font-size="{FONT_SIZE}" fill="#1d2433">
<title>{title}</title>
<defs>{SYMBOL_DEFINITIONS}</defs>
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##
    )
}

/// Writes `text`, which is markup, centred on `x` with its baseline at `y`.
pub fn write_centred_text(svg: &mut String, x: f64, y: f64, font_size: f64, text: &str) {
    let _ = writeln!(
        svg,
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{font_size}" text-anchor="middle">{text}</text>"#
    );
}

/// Renders the constraints of `puzzle`, with no claim about its solutions.
pub fn render_puzzle(puzzle: &Puzzle) -> String {
    render_sheet(puzzle, &[Vec::new()])
}

/// Renders one solution with its coordinates, or a numbered sheet of several. With none, it renders
/// the puzzle under the caption "No solution".
pub fn render_sheet(puzzle: &Puzzle, boards: &[Solution]) -> String {
    let count = boards.len().max(1);
    // The sheet is as close to an aspect ratio of 16:9 as whole boards allow.
    let boards_per_row = count.min((count as f64 * 16.0 / 9.0).sqrt().ceil() as usize);
    let side = if count > 1 { SHEET_BOARD_SIDE } else { SINGLE_BOARD_SIDE };
    let coordinates = if count > 1 { Coordinates::None } else { Coordinates::Chess };
    let scale = side / puzzle.size().max(1) as f64;
    let get_offset = |index: usize| index as f64 * (side + MARGIN) + MARGIN;

    let mut svg = String::from(r#"<defs><g id="board">"#);
    Diagram::new(puzzle, []).write_background(&mut svg);
    svg.push_str("</g></defs>\n");
    for index in 0..count {
        let x = get_offset(index % boards_per_row);
        let y = get_offset(index / boards_per_row);
        let _ = write!(
            svg,
            r##"<g transform="translate({x} {y}) scale({scale})"><use xlink:href="#board"/>"##
        );
        let queens = boards.get(index).into_iter().flat_map(|board| squares(board));
        Diagram::new(puzzle, queens).write_foreground(&mut svg, coordinates, FONT_SIZE / scale);
        svg.push_str("</g>\n");
        let caption = match boards.len() {
            0 => "No solution".into(),
            1 => continue,
            _ => (index + 1).to_string(),
        };
        let _ = writeln!(svg, r#"<text x="{x}" y="{}">{caption}</text>"#, y - 8.0);
    }
    let mut height = get_offset(count.div_ceil(boards_per_row));
    if !puzzle.is_open() {
        write_legend(&mut svg, puzzle, height);
        height += MARGIN + 8.0;
    }
    render_document(get_offset(boards_per_row), height, &format!("{} queens", puzzle.size()), &svg)
}

/// Writes a key for each kind of constraint that `puzzle` has.
fn write_legend(svg: &mut String, puzzle: &Puzzle, y: f64) {
    let mut x = MARGIN;
    for (squares, symbol, label) in
        [(puzzle.placed(), "placed", "placed in advance"), (puzzle.blocked(), "blocked", "blocked")]
    {
        if !squares.is_empty() {
            let _ = writeln!(
                svg,
                r##"<g transform="translate({x} {y})"><use xlink:href="#{symbol}" transform="scale(28)"/><text x="36" y="20">{label}</text></g>"##
            );
            x += 220.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use queens_core::Square;

    use super::*;

    #[test]
    fn each_queen_and_constraint_is_marked_once() {
        let puzzle = Puzzle::new(4, [Square::new(0, 1)], [Square::new(3, 3)]).unwrap();
        let svg = render_sheet(&puzzle, &[vec![1, 3, 0, 2]]);
        assert_eq!(svg.matches(r##"#queen" x="##).count(), 3);
        for mark in
            [r#"#placed" x="1" y="0""#, r#"#blocked" x="3" y="3""#, r#"#queen" x="3" y="1""#]
        {
            assert_eq!(svg.matches(mark).count(), 1, "{mark}");
        }
    }
}
