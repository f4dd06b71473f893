//! Positioning labels so that they cover neither each other nor a line.

use std::ops::Range;

use super::Pixel;

pub const LABEL_HEIGHT: i32 = 29;
/// The distance between the pixels of a line that are tested against a label.
const LINE_STEP: i32 = 6;
/// The space between a label and a line, which has markers on it.
const LINE_CLEARANCE: i32 = 10;
/// The space between the end of a line and a label beside it. A row of three markers fits in it.
const SIDE_GAP: i32 = 26;

/// A line and the width of its label.
pub struct LabeledLine {
    pub pixels: Vec<Pixel>,
    pub label_width: i32,
}

struct Rectangle {
    x: Range<i32>,
    y: Range<i32>,
}

impl Rectangle {
    fn from_label((x, y): Pixel, width: i32) -> Self {
        Self { x: x..x + width, y: y - LABEL_HEIGHT / 2..y - LABEL_HEIGHT / 2 + LABEL_HEIGHT }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let overlaps = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        overlaps(&self.x, &other.x) && overlaps(&self.y, &other.y)
    }
}

/// Returns the left middle pixel of each line's label.
///
/// A line that ends inside the plot has its label above or beside its end, if there is room. Other
/// labels are stacked at `margin_x`, within `y_range`, near the height of their line's end.
pub fn position_labels(lines: &[LabeledLine], margin_x: i32, y_range: Range<i32>) -> Vec<Pixel> {
    let get_end = |index: usize| *lines[index].pixels.last().expect("a line has a point");
    let mut obstacles =
        Vec::from_iter(lines.iter().flat_map(|line| list_line_obstacles(&line.pixels)));
    let mut positions = vec![(margin_x, 0); lines.len()];
    let mut stacked = Vec::new();
    let min_x = lines.iter().map(|line| line.pixels[0].0).min().unwrap_or(0);
    for (index, line) in lines.iter().enumerate() {
        let (end_x, end_y) = get_end(index);
        let is_free = |&position: &Pixel| {
            let label = Rectangle::from_label(position, line.label_width);
            label.x.start > min_x
                && label.x.end < margin_x
                && y_range.contains(&label.y.start)
                && y_range.contains(&label.y.end)
                && !obstacles.iter().any(|other| other.overlaps(&label))
        };
        let x_positions_beside = [end_x + SIDE_GAP, end_x - line.label_width - SIDE_GAP];
        let above = (0..=2 * LABEL_HEIGHT).map(|rise| (end_x - line.label_width / 2, end_y - rise));
        let beside =
            (0..=LABEL_HEIGHT / 2).flat_map(|drop| x_positions_beside.map(|x| (x, end_y + drop)));
        let mut candidates = above.chain(beside);
        let ends_early = end_x < margin_x - 2 * SIDE_GAP;
        match candidates.find(is_free).filter(|_| ends_early) {
            Some(position) => {
                obstacles.push(Rectangle::from_label(position, line.label_width));
                positions[index] = position;
            }
            None => stacked.push(index),
        }
    }
    stacked.sort_by_key(|&index| get_end(index).1);
    let mut min_y = y_range.start;
    for (rank, &index) in stacked.iter().enumerate() {
        let max_y = y_range.end - LABEL_HEIGHT * (stacked.len() - rank - 1) as i32;
        positions[index].1 = get_end(index).1.min(max_y).max(min_y);
        min_y = positions[index].1 + LABEL_HEIGHT;
    }
    positions
}

fn list_line_obstacles(pixels: &[Pixel]) -> Vec<Rectangle> {
    let mut centres = pixels.to_vec();
    for (&(x0, y0), &(x1, y1)) in pixels.iter().zip(&pixels[1..]) {
        let step_count = (x1 - x0).abs().max((y1 - y0).abs()) / LINE_STEP;
        centres.extend(
            (1..step_count).map(|step| {
                (x0 + (x1 - x0) * step / step_count, y0 + (y1 - y0) * step / step_count)
            }),
        );
    }
    let surround = |centre: i32| centre - LINE_CLEARANCE..centre + LINE_CLEARANCE;
    centres.into_iter().map(|(x, y)| Rectangle { x: surround(x), y: surround(y) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_coincident_lines_do_not_overlap() {
        let create_line = |end_x| LabeledLine {
            pixels: vec![(0, 400), (end_x, 400 - end_x / 2)],
            label_width: 100,
        };
        let lines = [200, 200, 200, 500, 500, 500, 500].map(create_line);
        let positions = position_labels(&lines, 520, 0..800);
        let labels =
            Vec::from_iter(positions.iter().map(|&position| Rectangle::from_label(position, 100)));
        let obstacles = list_line_obstacles(&lines[6].pixels);
        for (index, label) in labels.iter().enumerate() {
            assert!(!labels[..index].iter().chain(&obstacles).any(|other| other.overlaps(label)));
        }
        assert!(positions[0].0 < 520 && positions[3].0 == 520);
    }
}
