//! `queens tree`.

use std::io::{self, Write};

use anyhow::Result;
use queens_catalog::Catalog;
use queens_core::Options;
use queens_lesson::{Tree as SearchTree, TreeOptions};

use super::subject::SubjectArgs;
use super::{Format, get_observable};
use crate::CommandStatus;

/// Show a search's decision tree, with its dead ends and solutions
#[derive(clap::Args)]
#[command(after_help = "\
R and C in a program's steps count from 0. Exit status 1 means that it took a wrong step, or failed.

Examples:
  queens tree 4 --show-pruned
  queens tree 4 --solver brute
  queens tree 8 --place b4,d5 --solver fc-mrv --format svg > tree.svg
  queens tree 6 --program 'python3 mine.py {\x1b[0mn}'")]
pub struct Tree {
    /// Truncate the tree after this many queens [default: as deep as stays readable]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    depth: Option<usize>,
    /// Also show the squares that were rejected, and why
    #[arg(long)]
    show_pruned: bool,
    /// How to show it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Tree {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options::default();
        let Some(subject) = self.subject.load_subject(catalog, &options)? else {
            return Ok(CommandStatus::Interrupted);
        };
        let tree_options = TreeOptions {
            task: subject.task,
            depth: self.depth,
            max_leaf_count: match self.format {
                Format::Text => SearchTree::MAX_TEXT_LEAF_COUNT,
                Format::Svg => SearchTree::MAX_IMAGE_LEAF_COUNT,
            },
            shows_pruned: self.show_pruned,
            ends_at_wrong_step: subject.get_wrong_step().is_some(),
        };
        let search = get_observable(catalog, &subject.solver)?;
        let tree = SearchTree::new(search, &subject.puzzle, tree_options)?;
        let output = match self.format {
            Format::Text => tree.to_string(),
            Format::Svg => tree
                .render_svg(&subject.verdict.as_ref().map_or(String::new(), ToString::to_string)),
        };
        subject.report_verdict(self.format, io::stdout().write_all(output.as_bytes()))
    }
}
