//! The lesson page: one file that needs no network.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use queens_core::{Options, Solver, Steps};
use queens_formats::diagram::{Coordinates, SYMBOL_DEFINITIONS};

use crate::{ColourSplit, Error, SearchSpaceReport, TreeSize};

/// `queens-lesson-wasm`, compiled by `cargo xtask wasm`.
pub const WASM_MODULE: &[u8] = include_bytes!("../page/solvers.wasm");

const STYLE: &str = concat!(
    include_str!("../page/base.css"),
    include_str!("../page/race.css"),
    include_str!("../page/sections.css"),
);
/// The scripts share one scope. Only the last runs anything at its top level.
const SCRIPT: &str = concat!(
    include_str!("../page/common.js"),
    include_str!("../page/engine.js"),
    include_str!("../page/state.js"),
    include_str!("../page/replay.js"),
    include_str!("../page/tree.js"),
    include_str!("../page/solutions.js"),
    include_str!("../page/pane.js"),
    include_str!("../page/verdict.js"),
    include_str!("../page/race.js"),
    include_str!("../page/controls.js"),
    include_str!("../page/editor.js"),
    include_str!("../page/chart.js"),
    include_str!("../page/growth.js"),
    include_str!("../page/main.js"),
);
/// The board size of the search space diagram.
const SEARCH_SPACE_SIZE: usize = 8;

/// The solvers of a lesson page. Each must be in [`WASM_MODULE`], which runs it.
pub struct Page<'a> {
    /// The strategies on offer.
    pub solvers: &'a [Solver],
    /// The names of the two that race when the page opens.
    pub default_race: [&'a str; 2],
    /// A fast search of the textbook tree, for the diagrams and the puzzle's counts.
    pub reference: &'a Solver,
}

/// What the scripts know of the solvers.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Config<'a> {
    strategies: Vec<StrategyView>,
    default_race: [&'a str; 2],
    reference: &'a str,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct StrategyView {
    name: &'static str,
    idea: &'static str,
    time_bound: Option<String>,
    space_bound: Option<String>,
    has_candidates: bool,
    source: Vec<SourceLineView>,
}

#[derive(serde::Serialize)]
struct SourceLineView {
    text: &'static str,
    label: Option<&'static str>,
}

struct StageView {
    size: String,
    name: &'static str,
    definition: &'static str,
    bar_percentage: f64,
}

/// One board of the colour split's table. `row` and `column` count from 1, as in CSS.
struct GalleryBoard {
    svg: String,
    caption: String,
    row: usize,
    column: usize,
}

#[derive(Template)]
#[template(path = "lesson.html")]
struct PageTemplate<'a> {
    config: Config<'a>,
    stages: Vec<StageView>,
    split: &'a ColourSplit,
    gallery: Vec<GalleryBoard>,
    module_base64: String,
}

impl Page<'_> {
    /// Returns the HTML.
    ///
    /// # Panics
    /// If `reference` is not an observable search.
    pub fn render_html(&self) -> Result<String, Error> {
        let search = self.reference.as_observe().expect("`reference` is observable");
        let counter = self.reference.as_count().expect("a search counts");
        let lister = self.reference.as_solve().expect("a search lists");
        let options = Options::default();
        let trees = TreeSize::create_all(&[SEARCH_SPACE_SIZE], search, &options)?;
        let stages = SearchSpaceReport::new(&trees[0], counter, &options)?.stages;
        let stages = stages.iter().map(|stage| StageView {
            size: stage.size.to_string(),
            name: stage.name,
            definition: stage.definition,
            bar_percentage: 100.0 * stage.size.log10() / stages[0].size.log10(),
        });
        let split = ColourSplit::find_example(lister)?;
        let template = PageTemplate {
            config: Config {
                strategies: self.solvers.iter().map(create_strategy_view).collect(),
                default_race: self.default_race,
                reference: self.reference.name(),
            },
            stages: stages.collect(),
            split: &split,
            gallery: create_gallery(&split),
            module_base64: BASE64_STANDARD.encode(WASM_MODULE),
        };
        Ok(template.to_string())
    }
}

fn create_strategy_view(solver: &Solver) -> StrategyView {
    let info = solver.info();
    let lines = solver.source().into_iter().flat_map(|source| source.list_lines());
    StrategyView {
        name: info.name,
        idea: info.idea,
        time_bound: solver.bounds().map(|bounds| bounds.time.to_string()),
        space_bound: solver.bounds().map(|bounds| bounds.space.to_string()),
        has_candidates: solver.as_observe().is_some_and(|s| s.steps() == Steps::Candidates),
        source: lines
            .map(|line| SourceLineView { text: line.text, label: line.label.map(|l| l.name()) })
            .collect(),
    }
}

/// Returns the dark halves, the light halves and then their products.
fn create_gallery(split: &ColourSplit) -> Vec<GalleryBoard> {
    let mut boards = Vec::new();
    let mut push_board = |dark, light, caption, row, column| {
        let svg = split.create_diagram(dark, light).render_inline_svg(Coordinates::None);
        boards.push(GalleryBoard { svg, caption, row, column });
    };
    let dark_halves = || ('A'..).zip(&split.dark_halves).enumerate();
    let light_halves = || (1..).zip(&split.light_halves);
    for (index, (letter, dark)) in dark_halves() {
        push_board(dark, &[], format!("Dark half {letter}"), 1, index + 2);
    }
    for (number, light) in light_halves() {
        push_board(&[], light, format!("Light half {number}"), number + 1, 1);
    }
    for (number, light) in light_halves() {
        for (index, (letter, dark)) in dark_halves() {
            push_board(dark, light, format!("Solution {letter} + {number}"), number + 1, index + 2);
        }
    }
    boards
}
