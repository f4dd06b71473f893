//! `queens grade`.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use queens_catalog::Catalog;
use queens_core::Options;
use queens_file_io::{OutputFile, OutputPaths};
use queens_grade::{Class, Isolation, Tester, list_extensions};
use queens_runner::Sandbox;

use super::{SuiteArgs, create_judge};
use crate::args::{self, SizeList};
use crate::{CommandStatus, print_note, print_report, progress};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

/// Build, test and score every submission in a directory, in a sandbox
#[derive(clap::Args)]
#[command(after_help = "\
A submission is a source file, or a directory with one program. Its score is the number of sizes
that it passes.
Exit status: 0 all were graded, whatever the scores; 2 some could not be, as for a missing compiler.

Examples:
  queens grade submissions
  queens grade submissions --task find --format csv --feedback-dir feedback > scores.csv")]
pub struct Grade {
    /// The directory of submissions
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The sizes to try, such as 4..10 or 4..8,12
    #[arg(long, value_name = "SIZES", value_parser = args::parse_size_list, default_value = "1..10")]
    sizes: SizeList,
    #[command(flatten)]
    suite: SuiteArgs,
    /// How to write the scores
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    format: Format,
    /// Write a page of plain text for each submission there
    #[arg(long, value_name = "DIR")]
    feedback_dir: Option<PathBuf>,
    /// The number of submissions to test at once [default: one per core]
    #[arg(long, value_parser = args::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
    /// Build and run submissions with your own permissions and environment
    #[arg(long)]
    no_sandbox: bool,
}

impl Grade {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options { threads: self.threads, ..Options::default() };
        let class = Class::read(&self.directory)?;
        ensure!(
            !class.submissions.is_empty(),
            "{} has no submission: no source file ({}), and no directory with one",
            self.directory.display(),
            list_extensions()
        );
        let isolation = self.select_isolation()?;
        let suite = self.suite.into_suite(self.sizes.sizes);
        suite.check_sizes(&create_judge(catalog, options.clone()))?;
        let feedback_files = match &self.feedback_dir {
            Some(directory) => declare_feedback_files(directory, &self.directory, &class)?,
            None => Vec::new(),
        };

        queens_runner::cancel_on_signals(&options.cancel)?;
        let tester = Tester::new(suite, isolation)?;
        let result = progress::run_with_bar(&options, |options| {
            class.grade(&tester, &create_judge(catalog, options.clone()))
        });
        let scores = match result {
            Err(error) if error.is_cancelled() => return Ok(CommandStatus::Interrupted),
            result => result?,
        };
        let write_result = print_report(match self.format {
            Format::Table => format!("{scores}\n"),
            Format::Csv => scores.to_csv(),
            Format::Json => format!("{:#}\n", scores.to_json()),
        });
        scores.list_notes().into_iter().for_each(print_note);
        for (file, grade) in feedback_files.iter().zip(&scores.grades) {
            file.write(grade.format_feedback())?;
        }
        write_result?;
        let mut reasons =
            Vec::from_iter(scores.grades.iter().filter_map(|it| it.report.as_ref().err().cloned()));
        let ungraded_count = reasons.len();
        reasons.sort();
        reasons.dedup();
        ensure!(
            reasons.is_empty(),
            "{ungraded_count} of {} submissions could not be graded: {}",
            scores.grades.len(),
            reasons.join("; ")
        );
        Ok(CommandStatus::Success)
    }

    fn select_isolation(&self) -> Result<Isolation> {
        if self.no_sandbox {
            return Ok(Isolation::None);
        }
        Sandbox::check_support().map_err(|reason| {
            anyhow!("{reason}; --no-sandbox runs the submissions with your own permissions")
        })?;
        // The scores may be redirected to a file.
        let scores_file = fs::read_link("/proc/self/fd/1").ok().filter(|path| path.is_file());
        let paths = [Some(self.directory.clone()), self.feedback_dir.clone(), scores_file];
        Ok(Isolation::Sandbox { denied_paths: paths.into_iter().flatten().collect() })
    }
}

/// Creates `directory`, and checks the path of each submission's feedback file in it.
fn declare_feedback_files(
    directory: &Path,
    class_directory: &Path,
    class: &Class,
) -> Result<Vec<OutputFile>> {
    let describe = || format!("cannot write {} (--feedback-dir)", directory.display());
    let absolute = std::path::absolute(directory).with_context(describe)?;
    let existing =
        absolute.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or_default();
    let is_within = |path: &Path| path.canonicalize().is_ok_and(|path| existing.starts_with(path));
    let is_class_directory = directory.exists() && existing == class_directory.canonicalize()?;
    ensure!(
        !is_class_directory && !class.submissions.iter().any(|it| is_within(&it.path)),
        "{}: it holds submitted files; choose another directory",
        describe()
    );
    fs::create_dir_all(directory).with_context(describe)?;
    let files = class.submissions.iter().map(|submission| {
        let path = directory.join(&submission.feedback_name);
        // A link could lead to any submitted file.
        ensure!(!path.is_symlink(), "{}: {} is a symbolic link", describe(), path.display());
        Ok(OutputPaths::new().declare("--feedback-dir", &path)?)
    });
    files.collect()
}
