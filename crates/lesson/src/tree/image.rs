//! A decision tree as SVG. Each node is a small board while those fit, and otherwise a circle.

use std::fmt::Write;

use queens_formats::diagram::{Coordinates, Diagram};
use queens_formats::svg::{render_document, write_centred_text};

use super::Tree;
use super::builder::{NodeKind, list_children};
use crate::trace_sheet::wrap_words;

/// Nodes are boards in a tree with at most this many leaves, up to this board size.
const MAX_BOARD_LEAF_COUNT: usize = 16;
const MAX_BOARD_SIZE: usize = 16;
const MIN_WIDTH: f64 = 900.0;
const MARGIN: f64 = 30.0;
/// The space to the left of the nodes for the row numbers.
const ROW_LABEL_WIDTH: f64 = 60.0;
const FONT_SIZE: f64 = 18.0;
/// An upper estimate of a character's width at [`FONT_SIZE`].
const CHARACTER_WIDTH: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum NodeStyle {
    Board,
    /// A circle with the queen's column, in a tree whose depths are the rows.
    Column,
    /// A circle with the queen's row and column.
    Square,
}

struct Spacing {
    node_side: f64,
    leaf_pitch: f64,
    level_pitch: f64,
}

impl NodeStyle {
    fn get_spacing(self) -> Spacing {
        match self {
            Self::Board => Spacing { node_side: 88.0, leaf_pitch: 102.0, level_pitch: 128.0 },
            Self::Column => Spacing { node_side: 24.0, leaf_pitch: 27.0, level_pitch: 100.0 },
            Self::Square => Spacing { node_side: 38.0, leaf_pitch: 41.0, level_pitch: 100.0 },
        }
    }
}

impl Tree<'_> {
    /// Returns the image, with `note` below its title. `note` is markup, and may be empty.
    pub fn render_svg(&self, note: &str) -> String {
        let leaf_count = self.count_leaves();
        let style = if leaf_count <= MAX_BOARD_LEAF_COUNT && self.puzzle.size() <= MAX_BOARD_SIZE {
            NodeStyle::Board
        } else if self.nodes[1..].iter().all(|node| node.queen.row + 1 == node.depth) {
            NodeStyle::Column
        } else {
            NodeStyle::Square
        };
        let Spacing { node_side, leaf_pitch, level_pitch } = style.get_spacing();
        let left = MARGIN + if style == NodeStyle::Column { ROW_LABEL_WIDTH } else { 0.0 };
        let width = MIN_WIDTH.max(left + leaf_count as f64 * leaf_pitch + MARGIN);
        let centres = self.compute_centres(left, (width - left - MARGIN) / leaf_count as f64);

        let mut svg = String::new();
        let caption = self.format_caption();
        write_centred_text(&mut svg, width / 2.0, 45.0, 22.0, &caption);
        let mut top = 75.0;
        for line in wrap_words(note, ((width - 2.0 * MARGIN) / CHARACTER_WIDTH) as usize) {
            write_centred_text(&mut svg, width / 2.0, top, FONT_SIZE, &line);
            top += 25.0;
        }
        let get_top = |depth: usize| top + depth as f64 * level_pitch;
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            let is_pruned = matches!(node.kind, NodeKind::Pruned(_));
            let _ = write!(
                svg,
                r##"<path d="M{:.1} {}L{:.1} {}" stroke="#6b7280" {}/>"##,
                centres[node.parent],
                get_top(node.depth - 1) + node_side,
                centres[index],
                get_top(node.depth),
                if is_pruned { r#"stroke-dasharray="3 4""# } else { r#"stroke-width="1.6""# }
            );
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let y = get_top(node.depth);
            self.write_node(&mut svg, index, style, centres[index], y);
            write_mark(&mut svg, centres[index], y + node_side + 16.0, node.kind);
        }
        for depth in (1..=self.get_depth()).filter(|_| style == NodeStyle::Column) {
            let y = get_top(depth) + 18.0;
            write_centred_text(&mut svg, MARGIN + 20.0, y, 16.0, &format!("row {depth}"));
        }
        let height = get_top(self.get_depth()) + node_side + 95.0;
        self.write_legend(&mut svg, style, width / 2.0, height - 32.0);
        render_document(width, height, &caption, &svg)
    }

    fn write_node(&self, svg: &mut String, index: usize, style: NodeStyle, x: f64, y: f64) {
        let node = self.nodes[index];
        let side = style.get_spacing().node_side;
        let label = match style {
            NodeStyle::Board => {
                let diagram = self.create_node_diagram(index);
                return diagram.write_svg(svg, x - side / 2.0, y, side, Coordinates::None);
            }
            _ if index == 0 => String::new(),
            NodeStyle::Column => (node.queen.column + 1).to_string(),
            NodeStyle::Square => format!("{},{}", node.queen.row + 1, node.queen.column + 1),
        };
        let colours = match node.kind {
            NodeKind::Pruned(_) => r##"fill="#fff" stroke="#9aa3b2""##,
            _ => r##"fill="#f3e9d2" stroke="#1d2433""##,
        };
        let name = if index == 0 { "empty board".into() } else { node.queen.to_string() };
        let _ = write!(
            svg,
            r#"<circle cx="{x:.1}" cy="{}" r="{}" {colours}><title>{name}{}</title></circle>"#,
            y + side / 2.0,
            side / 2.0,
            self.format_annotation(index)
        );
        let font_size = if label.len() > 4 { 12.0 } else { 14.0 };
        write_centred_text(svg, x, y + side / 2.0 + 5.0, font_size, &label);
    }

    fn create_node_diagram(&self, index: usize) -> Diagram<'_> {
        let node = self.nodes[index];
        let mut position = self.get_position(index);
        let conflict = match node.kind {
            NodeKind::Pruned(conflict) => position.queens.pop().and(Some(conflict)),
            NodeKind::DeadEnd if self.has_candidates => position.find_candidate_conflict(),
            NodeKind::Wrong if index > 0 => position.find_conflict(node.queen),
            _ => None,
        };
        let diagram = match conflict {
            Some(conflict) => position.create_conflict_diagram(&[conflict]),
            None if index == 0 => position.create_diagram(),
            None => position.create_step_diagram(node.queen),
        };
        Diagram { shows_attacked_squares: false, ..diagram }
    }

    /// Writes a key for each mark that the tree has, centred on `x`.
    fn write_legend(&self, svg: &mut String, style: NodeStyle, x: f64, y: f64) {
        let mut entries = Vec::<(NodeKind, &str)>::new();
        for node in &self.nodes {
            if let Some(name) = self.get_kind_name(node.kind)
                && entries.iter().all(|&(_, other_name)| other_name != name)
            {
                entries.push((node.kind, name));
            }
        }
        match style {
            NodeStyle::Board => {}
            NodeStyle::Column => entries.push((NodeKind::Inner, "numbers: the queen's column")),
            NodeStyle::Square => entries.push((NodeKind::Inner, "numbers: row, column")),
        }
        let get_width = |name: &str| name.len() as f64 * CHARACTER_WIDTH + 56.0;
        let mut x = x - entries.iter().map(|(_, name)| get_width(name)).sum::<f64>() / 2.0 + 28.0;
        for (kind, name) in entries {
            write_mark(svg, x, y, kind);
            let _ = writeln!(
                svg,
                r#"<text x="{:.1}" y="{}" font-size="{FONT_SIZE}">{name}</text>"#,
                x + 18.0,
                y + 6.0
            );
            x += get_width(name);
        }
    }

    /// Returns each node's x. Leaves are `leaf_pitch` apart, and a parent is centred over its
    /// children.
    fn compute_centres(&self, left: f64, leaf_pitch: f64) -> Vec<f64> {
        let mut centres = vec![0.0; self.nodes.len()];
        let mut leaf_x = left + (self.count_leaves() as f64 + 0.5) * leaf_pitch;
        for (index, children) in list_children(&self.nodes).iter().enumerate().rev() {
            if let Some((&first, &last)) = children.first().zip(children.last()) {
                centres[index] = f64::midpoint(centres[first], centres[last]);
            } else {
                leaf_x -= leaf_pitch;
                centres[index] = leaf_x;
            }
        }
        centres
    }
}

fn write_mark(svg: &mut String, x: f64, y: f64, kind: NodeKind) {
    let shape = match kind {
        NodeKind::Inner => return,
        NodeKind::DeadEnd => r##"d="M-7 -7 7 7M7 -7 -7 7" stroke="#b3261e" stroke-width="3.5""##,
        NodeKind::Solution => {
            r##"d="M0 -13 3.4 -4.6 12.4 -4 5.5 1.8 7.6 10.5 0 5.8 -7.6 10.5 -5.5 1.8 -12.4 -4 -3.4 -4.6Z" fill="#0a7a4b""##
        }
        NodeKind::Truncated => {
            r##"d="M0 -10V12" stroke="#1d2433" stroke-width="4" stroke-dasharray="0 8" stroke-linecap="round""##
        }
        NodeKind::Pruned(_) => {
            r##"d="M-5 5A7 7 0 1 1 5 -5A7 7 0 1 1 -5 5L5 -5" fill="none" stroke="#6b7280" stroke-width="2""##
        }
        NodeKind::Wrong => {
            r##"d="M0 -14 15 12H-15ZM-1.6 -5V4H1.6V-5ZM-1.6 6.5V9.7H1.6V6.5Z" fill="#b3261e" fill-rule="evenodd""##
        }
    };
    let _ = writeln!(svg, r#"<path transform="translate({x:.1} {y})" {shape}/>"#);
}
