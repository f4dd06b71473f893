//! The files of `--plot` and `--save`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use queens_file_io::{OutputFile, OutputPaths};
use queens_measure::{BaselineError, Comparison, Plan};

use super::{Compare, load_baseline};
use crate::print_note;

/// Output files that have passed their checks.
pub struct Outputs {
    plot: Option<OutputFile>,
    baseline: Option<OutputFile>,
}

impl Outputs {
    /// Checks, before any work, that writing the files can lose nothing.
    pub fn declare(arguments: &Compare, plan: &Plan) -> Result<Self> {
        let is_svg = |path: &Path| {
            path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"))
        };
        ensure!(
            arguments.plot.as_deref().is_none_or(is_svg),
            "--plot writes SVG, so name the file FILE.svg"
        );
        let mut paths = OutputPaths::new();
        let puzzle_paths =
            plan.puzzles.iter().filter_map(|puzzle| puzzle.id.get_path().map(Path::new));
        for path in puzzle_paths.chain(arguments.baseline.as_deref()) {
            paths.add_input(path);
        }
        for program in &arguments.program {
            paths.add_program(&program.arguments);
        }
        let declare_save =
            |path| paths.declare_update("--save", path, arguments.baseline.as_deref());
        let baseline = arguments.save.as_deref().map(declare_save).transpose()?;
        let plot =
            arguments.plot.as_deref().map(|path| paths.declare("--plot", path)).transpose()?;
        if let Some(file) = &baseline {
            let check = |old: Option<Comparison>| match old {
                Some(old) if old.task != plan.task => {
                    Err(BaselineError::OtherTask(old.task).into())
                }
                Some(old) => {
                    let has_puzzle_files = plan.puzzles[0].id.file.is_some();
                    ensure!(
                        old.cases.is_empty() || old.has_puzzle_files() == has_puzzle_files,
                        "one baseline cannot hold both sizes and puzzle files"
                    );
                    Ok(())
                }
                None => Ok(()),
            };
            load_existing_baseline(file)
                .and_then(check)
                .with_context(|| describe_update_error(file))?;
        }
        Ok(Self { plot, baseline })
    }

    pub fn write_plot(&self, comparison: &Comparison) -> Result<()> {
        let Some(file) = &self.plot else { return Ok(()) };
        Ok(file.write(comparison.render_plot())?)
    }

    /// Writes `comparison`, with the rows of the existing file that it does not replace.
    pub fn save_baseline(&self, mut comparison: Comparison) -> Result<()> {
        let Some(file) = &self.baseline else { return Ok(()) };
        // It is read again, since another run may have updated it during this one.
        let kept_count =
            match load_existing_baseline(file).with_context(|| describe_update_error(file))? {
                Some(old) => {
                    comparison.keep_old_rows(old).with_context(|| describe_update_error(file))?
                }
                None => 0,
            };
        file.write(comparison.format_baseline()?)?;
        if kept_count > 0 {
            print_note(format_args!(
                "{} keeps {kept_count} of its earlier rows, which this run did not measure or did not finish",
                file.path().display()
            ));
        }
        Ok(())
    }
}

fn load_existing_baseline(file: &OutputFile) -> Result<Option<Comparison>> {
    let has_contents =
        !file.is_stream() && file.path().metadata().is_ok_and(|metadata| metadata.len() > 0);
    // `./` keeps a file named `-` apart from standard input.
    let path = if file.path() == "-" { Path::new("./-") } else { file.path() };
    has_contents.then(|| load_baseline(path)).transpose()
}

fn describe_update_error(file: &OutputFile) -> String {
    format!("cannot update {} (--save); remove it, or choose another path", file.path().display())
}
