//! A diagram as SVG, in units of one square. Only the numbers need a font.

use std::fmt::Write;

use queens_core::Square;

use super::{Attack, Diagram, Tone, is_dark};

/// The symbols that diagrams refer to. A document includes them once, inside `<defs>`.
pub const SYMBOL_DEFINITIONS: &str = r##"<path id="queen" d="M.24 .7 .13 .3 .32 .5 .35 .2 .5 .46 .65 .2 .68 .5 .87 .3 .76 .7ZM.24 .75H.76V.84H.24Z"/>
<g id="placed"><circle cx=".5" cy=".5" r=".48" fill="#0b5cad"/><use xlink:href="#queen" fill="#fff" transform="translate(.1 .08) scale(.8)"/></g>
<g id="blocked"><rect width="1" height="1" fill="#55595f"/><path d="M.3 .3 .7 .7M.7 .3 .3 .7" stroke="#fff" stroke-width=".09" stroke-linecap="round"/></g>"##;

const INK: &str = "#1d2433";
const RED: &str = "#b3261e";
/// Text is set this many times too large and scaled down, as renderers round tiny font sizes.
const TEXT_SCALE: f64 = 100.0;
/// Chess notation has letters for this many columns.
const MAX_CHESS_SIZE: usize = 26;

/// The labels of the rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// No labels.
    None,
    /// Letters below and ranks on the left, with `a1` bottom left. None past 26 columns.
    Chess,
    /// Numbers from 1, above and on the left.
    Numbers,
}

impl Diagram<'_> {
    /// Returns an `<svg>` element for an HTML page that includes [`SYMBOL_DEFINITIONS`].
    /// [`Coordinates::Numbers`] adds a margin of 7% of the board's side, above and on the left.
    pub fn render_inline_svg(&self, coordinates: Coordinates) -> String {
        let size = self.size as f64;
        let margin = if coordinates == Coordinates::None { 0.0 } else { 0.07 * size };
        let side = size + margin;
        let mut svg = format!(
            r#"<svg viewBox="{0:.2} {0:.2} {side:.2} {side:.2}" overflow="visible" aria-hidden="true">"#,
            -margin
        );
        self.write_background(&mut svg);
        self.write_foreground(&mut svg, coordinates, 0.05 * size);
        svg + "</svg>"
    }

    /// Writes the board with its top left corner at `x`, `y` and a side of `side` pixels.
    pub fn write_svg(&self, svg: &mut String, x: f64, y: f64, side: f64, coordinates: Coordinates) {
        let scale = side / self.size.max(1) as f64;
        let _ = write!(svg, r#"<g transform="translate({x:.1} {y:.1}) scale({scale:.4})">"#);
        self.write_background(svg);
        self.write_foreground(svg, coordinates, (side / 14.0).min(17.0) / scale);
        svg.push_str("</g>\n");
    }

    /// Writes the squares and the puzzle's constraints, which the boards of a sheet share.
    pub(crate) fn write_background(&self, svg: &mut String) {
        let n = self.size;
        let _ = write!(svg, r##"<rect width="{n}" height="{n}" fill="#f3e9d2"/><path d=""##);
        // One dashed line draws the dark squares of each row.
        for row in 0..n {
            let _ = write!(svg, "M{} {row}.5H{n}", u8::from(!is_dark(Square::new(row, 0), n)));
        }
        svg.push_str(r##"" stroke="#cdb185" stroke-dasharray="1"/>"##);
        self.blocked.iter().for_each(|&square| write_symbol(svg, "blocked", square, ""));
        self.placed.iter().for_each(|&square| write_symbol(svg, "placed", square, ""));
    }

    /// Writes the annotations, the queens, the border and labels of `font_size`, in squares.
    pub(crate) fn write_foreground(&self, svg: &mut String, labels: Coordinates, font_size: f64) {
        let n = self.size;
        self.write_heat_map(svg);
        if self.shows_attacked_squares {
            svg.push_str(r#"<path d=""#);
            for Square { row, column } in self.list_squares().filter(|&s| self.has_attack_mark(s)) {
                let _ = write!(svg, "M{column}.5 {row}.5h0");
            }
            let _ = write!(
                svg,
                r#"" stroke="{INK}" stroke-width=".17" stroke-linecap="round" opacity=".4"/>"#
            );
        }
        let attack_width = if self.attacks.len() > 1 { 0.05 } else { 0.11 };
        for Attack { queen, target } in &self.attacks {
            let _ = write!(
                svg,
                r#"<path class="attack" d="M{}.5 {}.5L{}.5 {}.5" stroke="{RED}" stroke-width="{attack_width}" stroke-linecap="round"/>"#,
                queen.column, queen.row, target.column, target.row
            );
        }
        for &queen in self.queens.iter().filter(|&&queen| !self.is_placed(queen)) {
            let attributes = if self.has_two_colours && !is_dark(queen, n) {
                r##" fill="#fff" stroke="#0b5cad" stroke-width=".08" stroke-linejoin="round""##
            } else if self.tone == Tone::Success {
                r##" fill="#0a6b42""##
            } else {
                r##" fill="#1d2433""##
            };
            write_symbol(svg, "queen", queen, attributes);
        }
        let outline = if self.tone == Tone::Failure { RED } else { "#0b5cad" };
        for &square in &self.marked {
            if self.marked.len() == 1 && self.is_empty(square) {
                write_symbol(svg, "queen", square, r#" opacity=".35""#);
            }
            let _ = write!(
                svg,
                r#"<rect x="{}.05" y="{}.05" width=".9" height=".9" rx=".08" fill="none" stroke="{outline}" stroke-width=".08"/>"#,
                square.column, square.row
            );
        }
        let _ = write!(
            svg,
            r#"<rect width="{n}" height="{n}" fill="none" stroke="{INK}" stroke-width="{:.3}"/>"#,
            n as f64 / 250.0
        );
        self.write_coordinates(svg, labels, font_size);
    }

    fn write_heat_map(&self, svg: &mut String) {
        let squares = || self.list_squares().zip(self.counts).filter(|&(s, _)| self.is_empty(s));
        let max_count = squares().map(|(_, &count)| count).max().unwrap_or(0);
        let font_size = if max_count < 1000 { 0.4 } else { 0.32 };
        for (Square { row, column }, &count) in squares().filter(|&(_, &count)| count > 0) {
            // From pale yellow to orange; dark text is legible on all of it.
            let fraction = count as f64 / max_count as f64;
            let green = 246.0 - 106.0 * fraction;
            let blue = 205.0 - 165.0 * fraction;
            let _ = write!(
                svg,
                r##"<rect x="{column}.06" y="{row}.06" width=".88" height=".88" rx=".14" fill="#ff{:02x}{:02x}"/>"##,
                green as u8, blue as u8
            );
            write_label(svg, column as f64 + 0.5, row as f64 + 0.5, font_size, &count.to_string());
        }
    }

    fn write_coordinates(&self, svg: &mut String, coordinates: Coordinates, font_size: f64) {
        let n = self.size;
        let offset = 0.85 * font_size;
        for index in 0..n {
            let middle = index as f64 + 0.5;
            match coordinates {
                Coordinates::Chess if n <= MAX_CHESS_SIZE => {
                    let file = char::from(b'a' + index as u8).to_string();
                    write_label(svg, middle, n as f64 + offset, font_size, &file);
                    write_label(svg, -offset, middle, font_size, &(n - index).to_string());
                }
                Coordinates::Numbers => {
                    let number = (index + 1).to_string();
                    write_label(svg, middle, -offset, font_size, &number);
                    write_label(svg, -offset, middle, font_size, &number);
                }
                Coordinates::Chess | Coordinates::None => {}
            }
        }
    }
}

fn write_symbol(svg: &mut String, symbol: &str, Square { row, column }: Square, attributes: &str) {
    let _ = write!(svg, r##"<use xlink:href="#{symbol}" x="{column}" y="{row}"{attributes}/>"##);
}

/// Writes `text`, which needs no escaping, centred on `x`, `y`.
fn write_label(svg: &mut String, x: f64, y: f64, font_size: f64, text: &str) {
    let _ = write!(
        svg,
        r#"<text transform="scale({})" x="{:.0}" y="{:.0}" font-size="{:.0}" text-anchor="middle">{text}</text>"#,
        1.0 / TEXT_SCALE,
        x * TEXT_SCALE,
        (y + 0.35 * font_size) * TEXT_SCALE,
        font_size * TEXT_SCALE
    );
}
