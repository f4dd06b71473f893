//! A trace as one SVG image, with a captioned board for each step.

use queens_core::{CONTINUE, Flow, STOP};
use queens_formats::diagram::{Coordinates, Diagram};
use queens_formats::svg::{MAX_BOARDS, render_document, write_centred_text};

use crate::{Error, TraceStep};

/// The squares of a larger board would be too small to number.
const MAX_SIZE: usize = 12;
const BOARD_SIDE: f64 = 200.0;
const CELL_WIDTH: f64 = 256.0;
const LINE_HEIGHT: f64 = 20.0;
const MAX_LINE_LENGTH: usize = 27;
const HEADER_HEIGHT: f64 = 64.0;

struct Cell {
    /// The board, with its corner at the origin.
    board: String,
    caption_lines: Vec<String>,
}

/// The steps of a trace, laid out for a slide or a handout.
pub struct TraceSheet {
    cells: Vec<Cell>,
}

impl TraceSheet {
    /// An empty sheet for boards of `size`.
    pub fn new(size: usize) -> Result<Self, Error> {
        if size > MAX_SIZE {
            return Err(Error::Limit(format!("svg traces go up to n = {MAX_SIZE}, not {size}")));
        }
        Ok(Self { cells: Vec::new() })
    }

    /// Appends `step`, and returns [`STOP`] once there are too many to render.
    pub fn push_step(&mut self, step: &TraceStep) -> Flow {
        self.push_diagram(&step.create_diagram(), step.text);
        if self.cells.len() > MAX_BOARDS { STOP } else { CONTINUE }
    }

    /// Appends `diagram` above `caption`, which is markup.
    pub fn push_diagram(&mut self, diagram: &Diagram, caption: &str) {
        let mut board = String::new();
        diagram.write_svg(&mut board, 0.0, 0.0, BOARD_SIDE, Coordinates::Numbers);
        self.cells.push(Cell { board, caption_lines: wrap_words(caption, MAX_LINE_LENGTH) });
    }

    /// Returns the image under `title`, which is markup.
    pub fn render_svg(&self, title: &str) -> Result<String, Error> {
        if self.cells.len() > MAX_BOARDS {
            return Err(Error::Limit(format!(
                "a sheet holds {MAX_BOARDS} steps and there are more: try --task find, or a smaller N"
            )));
        }
        // The sheet is close to an aspect ratio of 16:9, and wide enough for its title.
        let cells_per_row = ((2.0 * self.cells.len() as f64).sqrt().ceil() as usize).max(4);
        let width = cells_per_row as f64 * CELL_WIDTH + 24.0;
        let mut svg = String::new();
        write_centred_text(&mut svg, width / 2.0, 42.0, 24.0, title);
        let mut y = HEADER_HEIGHT;
        for row in self.cells.chunks(cells_per_row) {
            y += 32.0;
            for (index, cell) in row.iter().enumerate() {
                let x = 46.0 + index as f64 * CELL_WIDTH;
                svg += &format!(r#"<g transform="translate({x} {y})">{}"#, cell.board);
                for (line_index, line) in cell.caption_lines.iter().enumerate() {
                    let baseline = BOARD_SIDE + (line_index + 1) as f64 * LINE_HEIGHT + 2.0;
                    write_centred_text(&mut svg, BOARD_SIDE / 2.0, baseline, 15.0, line);
                }
                svg += "</g>\n";
            }
            let line_count = row.iter().map(|cell| cell.caption_lines.len()).max().unwrap_or(0);
            y += BOARD_SIDE + line_count as f64 * LINE_HEIGHT + 12.0;
        }
        Ok(render_document(width, y + 16.0, title, &svg))
    }
}

/// Breaks `text` at spaces into lines of at most `max_length` bytes, or of one word.
pub(crate) fn wrap_words(text: &str, max_length: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < max_length => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}
