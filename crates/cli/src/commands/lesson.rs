//! `queens lesson`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use queens_catalog::Catalog;
use queens_file_io::OutputPaths;
use queens_lesson::Page;

use crate::{CommandStatus, print_note};

/// Write a page to teach from, which runs the solvers offline
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queens lesson -o lesson.html")]
pub struct Lesson {
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Lesson {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        ensure!(
            self.output.is_some() || !io::stdout().is_terminal(),
            "standard output is a terminal; give an output file, as in -o lesson.html"
        );
        let file =
            self.output.map(|path| OutputPaths::new().declare("--output", &path)).transpose()?;
        let entries = queens_catalog::list_lesson_entries();
        let page = Page {
            solvers: &Vec::from_iter(entries.into_iter().map(|entry| entry.solver)),
            default_race: queens_catalog::DEFAULT_RACE,
            reference: &catalog.get_entry(queens_catalog::FASTEST_TEXTBOOK_SOLVER)?.solver,
        };
        let html = page.render_html()?;
        match file {
            Some(file) => {
                file.write(html)?;
                print_note(format_args!("wrote {}; open it in a browser", file.path().display()));
            }
            None => io::stdout().write_all(html.as_bytes())?,
        }
        Ok(CommandStatus::Success)
    }
}
