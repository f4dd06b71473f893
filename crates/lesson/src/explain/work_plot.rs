//! A [`WorkReport`] as SVG: one panel per solver, with its bound and its work on a log scale.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::work::{Series, WorkReport};
use crate::Error;

const PANEL_WIDTH: u32 = 400;
const PANEL_HEIGHT: u32 = 320;
const LEGEND_HEIGHT: u32 = 100;
const MAX_PANELS_PER_ROW: usize = 4;
/// The legend needs this width.
const MIN_WIDTH: u32 = 2 * PANEL_WIDTH;
const TEXT_COLOUR: RGBColor = RGBColor(29, 36, 51);
const BOUND_COLOUR: RGBColor = RGBColor(196, 78, 0);
const WORK_COLOUR: RGBColor = RGBColor(0, 98, 163);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn create_font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&TEXT_COLOUR)
}

impl WorkReport {
    /// Returns a plot of every solver that has work to show.
    pub fn render_svg(&self) -> Result<String, Error> {
        let has_work = |series: &&Series| series.points.iter().any(|point| point.work.is_some());
        let plotted = Vec::from_iter(self.series.iter().filter(has_work));
        if plotted.is_empty() {
            return Err(Error::Limit(
                "none of these solvers has counted work to plot at these sizes".into(),
            ));
        }
        let row_count = plotted.len().div_ceil(MAX_PANELS_PER_ROW);
        let column_count = plotted.len().div_ceil(row_count);
        let width = MIN_WIDTH.max(PANEL_WIDTH * column_count as u32);
        let height = LEGEND_HEIGHT + PANEL_HEIGHT * row_count as u32;
        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        let draw_all = || {
            root.fill(&WHITE)?;
            let (legend, panels) = root.split_vertically(LEGEND_HEIGHT);
            draw_legend(&legend, self.has_estimate())?;
            for (series, area) in plotted.iter().zip(panels.split_evenly((row_count, column_count)))
            {
                draw_panel(series, &area)?;
            }
            root.present()
        };
        draw_all().expect("a String accepts any drawing");
        drop(root);
        Ok(svg)
    }
}

fn draw_legend(area: &Area, has_estimate: bool) -> DrawResult {
    let font = create_font(20);
    area.draw_text("Time bounds and counted work, log scale", &create_font(32), (20, 16))?;
    area.draw(&DashedPathElement::new([(20, 72), (60, 72)], 8, 5, BOUND_COLOUR.stroke_width(2)))?;
    area.draw_text("bound, without its constant", &font, (68, 65))?;
    area.draw(&PathElement::new([(320, 72), (360, 72)], WORK_COLOUR.stroke_width(2)))?;
    area.draw(&Circle::new((340, 72), 4, WORK_COLOUR.filled()))?;
    area.draw_text("counted", &font, (368, 65))?;
    if has_estimate {
        area.draw(&Circle::new((475, 72), 4, WORK_COLOUR.stroke_width(2)))?;
        area.draw_text("estimated, ± 2 standard errors", &font, (490, 65))?;
    }
    Ok(())
}

fn format_power_of_ten(exponent: &f64) -> String {
    let digits = format!("{exponent:.0}");
    let to_superscript = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let superscript = String::from_iter(digits.chars().filter_map(to_superscript));
    if exponent.fract() == 0.0 { format!("10{superscript}") } else { String::new() }
}

fn draw_panel(series: &Series, area: &Area) -> DrawResult {
    // A log scale cannot show 0.
    let to_coordinates = |n: usize, log10: f64| log10.is_finite().then_some((n as f64, log10));
    let points = &series.points;
    let bound_line = Vec::from_iter(
        points.iter().filter_map(|point| to_coordinates(point.n, point.bound?.log10())),
    );
    let work_line = Vec::from_iter(
        points.iter().filter_map(|point| to_coordinates(point.n, point.work?.log10())),
    );
    let max_log10 = bound_line.iter().chain(&work_line).map(|&(_, y)| y).fold(1.0, f64::max);
    let x_range = points[0].n as f64 - 0.5..points[points.len() - 1].n as f64 + 0.5;

    let bound = series.bounds.map_or(String::new(), |bounds| format!(": {}", bounds.time));
    area.draw_text(&format!("{}{bound}", series.solver), &create_font(24), (80, 14))?;
    let mut chart = ChartBuilder::on(area)
        .margin(14)
        .margin_top(44)
        .x_label_area_size(46)
        .y_label_area_size(66)
        .build_cartesian_2d(x_range, 0.0..max_log10.floor() + 1.0)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .x_labels(7)
        .y_labels(7)
        .x_label_formatter(&|n| {
            if n.fract() == 0.0 { format!("{:.0}", n.abs()) } else { String::new() }
        })
        .y_label_formatter(&format_power_of_ten)
        .x_desc("n")
        .y_desc(series.unit.map_or("", |unit| unit.name()))
        .label_style(create_font(19))
        .draw()?;

    let plot = chart.plotting_area();
    plot.draw(&DashedPathElement::new(bound_line.clone(), 8, 5, BOUND_COLOUR.stroke_width(2)))?;
    if let [point] = bound_line[..] {
        plot.draw(&Cross::new(point, 5, BOUND_COLOUR.stroke_width(2)))?;
    }
    plot.draw(&PathElement::new(work_line, WORK_COLOUR.stroke_width(2)))?;
    for point in points {
        let Some(work) = point.work else { continue };
        let Some((x, y)) = to_coordinates(point.n, work.log10()) else { continue };
        let Some(estimate) = work.estimate() else {
            plot.draw(&Circle::new((x, y), 4, WORK_COLOUR.filled()))?;
            continue;
        };
        let bar = [-2.0, 2.0]
            .map(|factor| (x, (estimate.mean + factor * estimate.standard_error).max(1.0).log10()));
        plot.draw(&Circle::new((x, y), 4, WHITE.filled()))?;
        plot.draw(&Circle::new((x, y), 4, WORK_COLOUR.stroke_width(2)))?;
        plot.draw(&PathElement::new(bar, WORK_COLOUR))?;
    }
    Ok(())
}
