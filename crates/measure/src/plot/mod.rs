//! Plots on a logarithmic scale: against n for open boards, and cactus plots for puzzle files.
//!
//! A target has the same colour and marker in every panel, and each line has a label, so nothing
//! depends on colour alone.

mod labels;
mod series;
mod style;

use std::ops::Range;

use labels::{LabeledLine, position_labels};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use series::{Point, Series, collect_series};
use style::TEXT_COLOUR;

use crate::Comparison;

/// What a panel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    /// The median time.
    Time,
    /// Nodes, or for a solver that has none, whole candidates or swaps.
    Nodes,
}

/// Two panels make a 16:9 slide.
const PANEL_WIDTH: u32 = 800;
const PANEL_HEIGHT: u32 = 900;
const FONT_SIZE: i32 = 29;
/// An upper estimate of the mean width of a character at [`FONT_SIZE`].
const CHARACTER_WIDTH: i32 = 14;
/// The width of the marker that precedes a label in the margin.
const MARKER_WIDTH: i32 = 26;
const MAX_MARKER_COUNT: usize = 24;
/// The horizontal distance between the markers of lines that coincide.
const MARKER_SPACING: i32 = 15;
const GRID_COLOUR: RGBColor = RGBColor(222, 225, 230);

/// Plotters' pixel coordinates: x and y.
type Pixel = (i32, i32);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Comparison {
    /// Returns the plots of time and of nodes side by side, as SVG.
    pub fn render_plot(&self) -> String {
        let mut svg = String::new();
        let size = (2 * PANEL_WIDTH, PANEL_HEIGHT);
        let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let draw_all = || {
            root.fill(&WHITE)?;
            let (left, right) = root.split_horizontally(PANEL_WIDTH);
            draw_panel(self, Panel::Time, &left)?;
            draw_panel(self, Panel::Nodes, &right)?;
            root.present()
        };
        draw_all().expect("writing to a string cannot fail");
        drop(root);
        svg
    }
}

fn compute_range(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    values.clone().reduce(f64::min).unwrap_or(1.0)..values.reduce(f64::max).unwrap_or(1.0)
}

fn draw_panel(comparison: &Comparison, panel: Panel, area: &Area) -> DrawResult {
    let series = collect_series(comparison, panel);
    let is_cactus = comparison.has_puzzle_files();
    let title = match panel {
        Panel::Time => format!("Time to {}", comparison.task),
        Panel::Nodes => "Nodes, candidates or swaps".into(),
    };
    let font = ("sans-serif", FONT_SIZE + 10).into_font().color(&TEXT_COLOUR);
    area.draw_text(&title, &font, (110, 24))?;
    let x_label = if is_cactus { "puzzles decided, easiest first" } else { "board size n" };
    let chart = Chart { area, panel, series: &series, x_label };
    let sizes = compute_range(comparison.cases.iter().map(|case| case.puzzle.size as f64));
    if is_cactus {
        let puzzle_count = comparison.cases.chunk_by(|a, b| a.puzzle == b.puzzle).count();
        chart.draw_with_axis(0.5..puzzle_count as f64 + 0.5, 10)
    } else if comparison.has_geometric_sizes() {
        chart.draw_with_axis((sizes.start / 1.2..sizes.end * 1.2).log_scale(), 7)
    } else {
        let padding = (0.03 * (sizes.end - sizes.start)).max(0.3);
        let label_count = if sizes.end < 100.0 { 12 } else { 6 };
        chart.draw_with_axis(sizes.start - padding..sizes.end + padding, label_count)
    }
}

/// Formats a tick with the largest of `units` that it reaches. Each is 1000 times the last.
fn format_tick(value: f64, units: &[&str]) -> String {
    let index = (((value.log10() + 1e-9) / 3.0) as usize).min(units.len() - 1);
    let scaled = value / 1000f64.powi(index as i32);
    format!("{}{}", (scaled * 1e6).round() / 1e6, units[index])
}

struct Chart<'a, 'b> {
    area: &'a Area<'b>,
    panel: Panel,
    series: &'a [Series],
    x_label: &'a str,
}

impl Chart<'_, '_> {
    fn draw_with_axis<X>(&self, x_range: X, x_label_count: usize) -> DrawResult
    where
        X: AsRangedCoord<Value = f64>,
        X::CoordDescType: ValueFormatter<f64>,
    {
        let values = compute_range(
            self.series.iter().flat_map(|series| &series.points).map(|point| point.y),
        );
        let y_range =
            10f64.powf(values.start.log10().floor())..10f64.powf((values.end.log10() + 0.1).ceil());
        let decade_count = (y_range.end / y_range.start).log10().round() as usize;
        let measure_label = |series: &Series| CHARACTER_WIDTH * series.label.chars().count() as i32;
        let mut chart = ChartBuilder::on(self.area)
            .margin(20)
            .margin_top(90)
            .margin_right(
                self.series.iter().map(measure_label).max().unwrap_or(0) + MARKER_WIDTH + 24,
            )
            .x_label_area_size(80)
            .y_label_area_size(95)
            .build_cartesian_2d(
                x_range,
                (y_range.start * 0.999..y_range.end * 1.001).log_scale(),
            )?;
        let font = ("sans-serif", FONT_SIZE).into_font().color(&TEXT_COLOUR);
        chart
            .configure_mesh()
            .disable_x_mesh()
            .y_max_light_lines(0)
            .bold_line_style(GRID_COLOUR)
            .axis_style(TEXT_COLOUR)
            .label_style(font.clone())
            .axis_desc_style(font.clone())
            .x_desc(self.x_label)
            .x_labels(x_label_count)
            .y_labels(decade_count + 2)
            .x_label_formatter(&|&x| match x.round() {
                size if (x - size).abs() > 1e-6 * size.max(1.0) => String::new(),
                size if size >= 1000.0 && size % 1000.0 == 0.0 => {
                    format_tick(size, &["", "k", "M", "G"])
                }
                size => size.abs().to_string(),
            })
            .y_label_formatter(&|&y| match self.panel {
                _ if self.series.is_empty() => String::new(),
                Panel::Time => format_tick(y * 1e9, &[" ns", " µs", " ms", " s"]),
                Panel::Nodes => format_tick(y, &["", " k", " M", " G", " T"]),
            })
            .draw()?;

        let (origin_x, origin_y) = self.area.get_base_pixel();
        let to_pixel = |point: &Point| {
            let (x, y) = chart.backend_coord(&(point.x, point.y));
            (x - origin_x, y - origin_y)
        };
        let lines = Vec::from_iter(self.series.iter().map(|series| LabeledLine {
            pixels: series.points.iter().map(to_pixel).collect(),
            label_width: measure_label(series),
        }));
        let (x_pixels, y_pixels) = chart.plotting_area().get_pixel_range();
        let margin_x = x_pixels.end - origin_x + 10;
        let positions =
            position_labels(&lines, margin_x, y_pixels.start - origin_y..y_pixels.end - origin_y);
        self.draw_lines(&lines)?;
        let font = font.pos(Pos::new(HPos::Left, VPos::Center));
        for (series, (mut x, y)) in self.series.iter().zip(positions) {
            // Inside the plot, a label's marker would look like another point.
            if x == margin_x {
                series.style.draw_marker(self.area, (x + MARKER_WIDTH / 2 - 2, y))?;
                x += MARKER_WIDTH;
            }
            self.area.draw_text(&series.label, &font.color(&series.style.get_colour()), (x, y))?;
        }
        if self.series.is_empty() {
            self.area.draw_text(
                "nothing to show for these solvers",
                &font,
                (170, PANEL_HEIGHT as i32 / 2),
            )?;
        }
        Ok(())
    }

    fn draw_lines(&self, lines: &[LabeledLine]) -> DrawResult {
        for (series, line) in self.series.iter().zip(lines) {
            let stroke = series.style.get_colour().stroke_width(3);
            if series.is_net {
                self.area.draw(&DashedPathElement::new(line.pixels.clone(), 9, 7, stroke))?;
            } else {
                self.area.draw(&PathElement::new(line.pixels.clone(), stroke))?;
            }
        }
        for (index, (series, line)) in self.series.iter().zip(lines).enumerate() {
            for &(x, y) in
                line.pixels.iter().rev().step_by(line.pixels.len().div_ceil(MAX_MARKER_COUNT))
            {
                // Solvers that search the same tree share their points, so their markers form a row.
                let count_sharing = |lines: &[LabeledLine]| {
                    lines.iter().filter(|other| other.pixels.contains(&(x, y))).count() as i32
                };
                let offset = count_sharing(&lines[..index]) - count_sharing(&lines[index + 1..]);
                series.style.draw_marker(self.area, (x + offset * MARKER_SPACING / 2, y))?;
            }
        }
        Ok(())
    }
}
