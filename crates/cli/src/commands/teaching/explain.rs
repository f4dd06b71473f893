//! `queens explain`.

use std::io::{self, Write};

use anyhow::Result;
use queens_catalog::Catalog;
use queens_core::{Options, Puzzle, Task};
use queens_lesson::{SearchSpaceReport, TreeSize, WorkReport};

use super::get_observable;
use crate::{CommandStatus, args};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ExplainFormat {
    Table,
    Markdown,
    Csv,
    Svg,
}

/// Show each solver's complexity bounds beside its counted work
#[derive(clap::Args)]
#[command(after_help = "\
For a single size, the table starts with the search space: from any n squares down to the solutions.

Examples:
  queens explain 8
  queens explain 4..12 --solver brute,arrays,fc-mrv
  queens explain 4..20 --format svg > bounds.svg")]
pub struct Explain {
    /// A board size, or sizes and ranges such as 4..8,12
    #[arg(value_name = "SIZES", value_parser = args::parse_size_list, allow_negative_numbers = true)]
    sizes: args::SizeList,
    /// The solvers to show [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    solver: Vec<String>,
    /// How to show it
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    format: ExplainFormat,
}

impl Explain {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options::default();
        let mut solvers = Vec::new();
        for name in &self.solver {
            solvers.push(catalog.get_entry(name)?.solver.clone());
        }
        if solvers.is_empty() {
            solvers.extend(catalog.solvers().cloned());
        }
        let textbook = &catalog.get_entry(queens_catalog::FASTEST_TEXTBOOK_SOLVER)?.solver;
        let search = get_observable(catalog, textbook)?;
        let trees = TreeSize::create_all(&self.sizes.sizes, search, &options)?;
        let report = WorkReport::new(&solvers, &trees, &options)?;
        let text = match self.format {
            ExplainFormat::Table if self.sizes.is_single => {
                let counter = catalog.select(None, Task::Count, &Puzzle::open(8))?.solver;
                let counter = counter.as_count().expect("the default for counting counts");
                format!("{}\n{report}", SearchSpaceReport::new(&trees[0], counter, &options)?)
            }
            ExplainFormat::Table => report.to_string(),
            ExplainFormat::Markdown => report.format_markdown(),
            ExplainFormat::Csv => report.format_csv(),
            ExplainFormat::Svg => report.render_svg()?,
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(CommandStatus::Success)
    }
}
