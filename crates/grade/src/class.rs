//! Listing the submissions in a directory, and grading them in parallel.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use itertools::Itertools;
use queens_core::Options;
use queens_judge::{Judge, Report, RunResult, Verdict};

use crate::language::{Language, has_extension};
use crate::scores::escape_line;
use crate::source::list_files;
use crate::{Error, Origin, Scores, Source, Tester};

/// Leaves room for a suffix within the usual limit of 255 bytes.
const MAX_FEEDBACK_STEM_BYTES: usize = 200;
const ARCHIVE_EXTENSIONS: [&str; 6] = ["7z", "gz", "rar", "tar", "tgz", "zip"];

/// The contents of a directory of submissions, each kind in order of file name.
pub struct Class {
    /// What is graded.
    pub submissions: Vec<Submission>,
    /// What is not.
    pub stray_files: Vec<StrayFile>,
}

/// One student's source file or directory.
pub struct Submission {
    /// The file's stem or the directory's name, which another submission may share.
    pub name: String,
    /// The whole name of the file or directory.
    pub file_name: String,
    /// A file name for its feedback, which no other submission has in any letter case.
    pub feedback_name: String,
    /// Its path.
    pub path: PathBuf,
}

/// An entry of the directory that is not a submission.
#[derive(serde::Serialize)]
pub struct StrayFile {
    /// Its name.
    #[serde(rename = "file")]
    pub file_name: String,
    /// Why it is not graded.
    pub reason: &'static str,
}

/// The result for one submission.
pub struct Grade<'a> {
    /// The submission.
    pub submission: &'a Submission,
    /// Its report, or why this machine could not test it.
    pub report: Result<Report, String>,
}

impl Class {
    /// Lists the entries of `directory`.
    pub fn read(directory: &Path) -> Result<Self, Error> {
        let paths: Vec<_> = fs::read_dir(directory)
            .and_then(|entries| entries.map_ok(|entry| entry.path()).collect())
            .map_err(|cause| Error::Read { path: directory.into(), cause })?;
        let mut class = Self { submissions: Vec::new(), stray_files: Vec::new() };
        for path in paths.into_iter().sorted() {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if let Some(reason) = find_stray_reason(&path, &file_name) {
                class.stray_files.push(StrayFile { file_name, reason });
                continue;
            }
            let stem = path.file_stem().filter(|_| path.is_file());
            let name = stem.map_or(file_name.clone(), |stem| stem.to_string_lossy().into());
            class.submissions.push(Submission {
                name,
                file_name,
                feedback_name: String::new(),
                path,
            });
        }
        assign_feedback_names(&mut class.submissions);
        Ok(class)
    }

    /// Grades every submission, on the threads that the options of `judge` allow.
    ///
    /// Load can cause a timeout, so a submission that has one beside others is tested again from the
    /// start, alone, after all the others.
    ///
    /// # Errors
    /// Only if the suite cannot be judged, or the work is cancelled.
    pub fn grade(&self, tester: &Tester, judge: &Judge) -> Result<Scores<'_>, Error> {
        tester.suite.check_sizes(judge)?;
        let options = &judge.options;
        let judge =
            &Judge { options: Options { progress: None, ..options.clone() }, ..judge.clone() };
        let reports = Vec::from_iter(self.submissions.iter().map(|_| OnceLock::new()));
        let graded_count = AtomicUsize::new(0);
        let grade_index = |index: usize, is_alone: bool| {
            if options.cancel.check().is_ok()
                && let Some(report) =
                    grade_submission(&self.submissions[index], tester, judge, is_alone)
            {
                reports[index].get_or_init(|| report);
                let count = graded_count.fetch_add(1, Ordering::Relaxed) + 1;
                options.report_progress(count as f64 / reports.len() as f64);
            }
        };
        let thread_count = options.thread_count().min(reports.len());
        let next_index = AtomicUsize::new(0);
        let grade_remaining = || {
            let indices = std::iter::repeat_with(|| next_index.fetch_add(1, Ordering::Relaxed));
            indices
                .take_while(|&index| index < reports.len())
                .for_each(|it| grade_index(it, false));
        };
        options.report_progress(0.0);
        if thread_count > 1 {
            thread::scope(|scope| (0..thread_count).for_each(|_| _ = scope.spawn(grade_remaining)));
        }
        for index in reports.iter().positions(|report| report.get().is_none()) {
            grade_index(index, true);
        }
        options.cancel.check().map_err(queens_judge::Error::from)?;
        let grades = self.submissions.iter().zip(reports).map(|(submission, report)| Grade {
            submission,
            report: report.into_inner().expect("a test that runs alone has a result"),
        });
        Ok(Scores {
            grades: grades.collect(),
            stray_files: &self.stray_files,
            suite: tester.suite.clone(),
        })
    }
}

/// Returns `None` if the submission timed out and was not `is_alone`.
fn grade_submission(
    submission: &Submission,
    tester: &Tester,
    judge: &Judge,
    is_alone: bool,
) -> Option<Result<Report, String>> {
    let test = || match Source::read(&submission.path, Origin::Submission) {
        Ok(source) if is_alone => Some(tester.test(&source, judge, |_| {})),
        Ok(source) => tester.test_until_timeout(&source, judge),
        Err(error @ Error::InvalidSource(_)) => {
            Some(Ok(report_invalid_source(&submission.file_name, &tester.suite.sizes, &error)))
        }
        Err(error) => Some(Err(error)),
    };
    match panic::catch_unwind(AssertUnwindSafe(test)) {
        Ok(result) => Some(result?.map_err(|error| error.to_string())),
        Err(_) => Some(Err("an internal error of queens".into())),
    }
}

/// Returns the report of the source `name`, which fails all `sizes` since it is not one program.
pub fn report_invalid_source(name: &str, sizes: &[usize], error: &Error) -> Report {
    let result = RunResult::without_check(Verdict::CompileError, escape_line(&error.to_string()));
    Report::for_common_failure(name.into(), sizes, &result)
}

fn find_stray_reason(path: &Path, file_name: &str) -> Option<&'static str> {
    let has_no_source = |paths: Vec<PathBuf>| paths.iter().all(|it| Language::find(it).is_none());
    if file_name.starts_with('.') || file_name == "__MACOSX" {
        Some("hidden")
    } else if path.is_symlink() {
        // It could make a compiler show another submission, or any other file.
        Some("a symbolic link")
    } else if path.is_dir() {
        list_files(path, Origin::Submission)
            .is_ok_and(has_no_source)
            .then_some("no source file in it")
    } else if path.is_file() && Language::find(path).is_some() {
        None
    } else if has_extension(path, &ARCHIVE_EXTENSIONS) {
        Some("an archive; unpack it into a directory")
    } else if has_extension(path, &["txt"]) && Language::find(&path.with_extension("")).is_some() {
        // Notepad adds that extension, and Explorer hides it.
        Some("its name ends in .txt; remove that")
    } else {
        Some("not a source file")
    }
}

/// Names each feedback file after its submission, or after the whole file name if that is shared.
fn assign_feedback_names(submissions: &mut [Submission]) {
    let name_counts = submissions.iter().map(|it| it.name.to_lowercase()).counts();
    let mut used_names = HashSet::new();
    for submission in submissions {
        let is_shared = name_counts[&submission.name.to_lowercase()] > 1;
        let name = if is_shared { &submission.file_name } else { &submission.name };
        let is_unprintable = |c: char| escape_line(&c.to_string()) != c.to_string();
        let stem =
            name[..name.floor_char_boundary(MAX_FEEDBACK_STEM_BYTES)].replace(is_unprintable, "_");
        let mut names = (1..).map(|number| match number {
            1 => format!("{stem}.txt"),
            _ => format!("{stem} ({number}).txt"),
        });
        submission.feedback_name =
            names.find(|name| used_names.insert(name.to_lowercase())).expect("the list is endless");
    }
}
