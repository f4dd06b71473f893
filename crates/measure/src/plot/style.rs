//! Each target's colour and marker.

use plotters::prelude::*;

use super::{Area, DrawResult, Pixel};

pub const TEXT_COLOUR: RGBColor = RGBColor(29, 36, 51);
/// Dark enough to read as text. The first six stay distinct for colour-blind readers.
const COLOURS: [RGBColor; 11] = [
    RGBColor(0, 98, 163),
    RGBColor(206, 82, 0),
    RGBColor(0, 132, 96),
    RGBColor(176, 68, 146),
    TEXT_COLOUR,
    RGBColor(150, 118, 0),
    RGBColor(200, 24, 50),
    RGBColor(0, 146, 186),
    RGBColor(98, 58, 190),
    RGBColor(112, 64, 28),
    RGBColor(108, 116, 128),
];

/// A regular polygon.
struct Shape {
    corner_count: u32,
    /// As a fraction of the angle between corners.
    rotation: f64,
    radius: f64,
}

const SHAPES: [Shape; 5] = [
    Shape { corner_count: 16, rotation: 0.0, radius: 8.0 },
    Shape { corner_count: 4, rotation: 0.5, radius: 10.0 },
    Shape { corner_count: 3, rotation: 0.0, radius: 11.0 },
    Shape { corner_count: 4, rotation: 0.0, radius: 11.0 },
    Shape { corner_count: 3, rotation: 0.5, radius: 11.0 },
];

/// The style of the target with this index in a comparison. No two of the first 110 are equal.
#[derive(Clone, Copy, Debug)]
pub struct Style(pub usize);

impl Style {
    pub fn get_colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// Each shape is used solid, and then hollow.
    pub fn draw_marker(self, area: &Area, (x, y): Pixel) -> DrawResult {
        let Shape { corner_count, rotation, radius } = SHAPES[self.0 % SHAPES.len()];
        let list_corners = |radius: f64| {
            Vec::from_iter((0..corner_count).map(|index| {
                let angle =
                    std::f64::consts::TAU * (f64::from(index) + rotation) / f64::from(corner_count);
                (
                    x + (radius * angle.sin()).round() as i32,
                    y - (radius * angle.cos()).round() as i32,
                )
            }))
        };
        area.draw(&Polygon::new(list_corners(radius), self.get_colour()))?;
        if self.0 / SHAPES.len() % 2 == 1 {
            area.draw(&Polygon::new(list_corners(radius / 2.0), WHITE))?;
        }
        Ok(())
    }
}
