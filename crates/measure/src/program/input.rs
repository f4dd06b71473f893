//! Passing a puzzle to a program.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use queens_core::Task;
use queens_formats::export::ExportFormat;
use queens_judge::Program;
use queens_runner::Invocation;
use tempfile::TempDir;

use crate::{BenchmarkPuzzle, ProgramTarget};

/// How much of standard error is searched for `nodes: N`, besides its end.
const MAX_STDERR_BYTES: u64 = 16 << 20;

/// A placeholder for the path of a file that holds the puzzle.
struct FilePlaceholder {
    text: &'static str,
    format: ExportFormat,
    /// Solvers select their parser by the extension.
    file_name: &'static str,
}

const FILE_PLACEHOLDERS: [FilePlaceholder; 3] = [
    FilePlaceholder { text: "{board}", format: ExportFormat::Grid, file_name: "puzzle.txt" },
    FilePlaceholder { text: "{cnf}", format: ExportFormat::Dimacs, file_name: "puzzle.cnf" },
    FilePlaceholder { text: "{mzn}", format: ExportFormat::MiniZinc, file_name: "puzzle.mzn" },
];

/// An invocation, and the directory of its files, which is removed on drop.
pub struct ProgramInput {
    pub invocation: Invocation,
    _directory: Option<TempDir>,
}

impl ProgramTarget {
    /// Whether the command has the placeholder of a file in `format`.
    pub fn reads_format(&self, format: ExportFormat) -> bool {
        self.list_file_placeholders().any(|placeholder| placeholder.format == format)
    }

    fn list_file_placeholders(&self) -> impl Iterator<Item = &FilePlaceholder> {
        FILE_PLACEHOLDERS.iter().filter(|placeholder| {
            self.arguments.iter().any(|argument| argument.contains(placeholder.text))
        })
    }

    /// Whether each of its files can hold a puzzle of `size`.
    pub(super) fn accepts_size(&self, size: usize) -> bool {
        self.list_file_placeholders().all(|placeholder| size <= placeholder.format.max_size())
    }

    /// Writes the files that the command names. A program with none gets the standard input that
    /// `queens test` gives it.
    pub(super) fn prepare_input(
        &self,
        task: Task,
        puzzle: &BenchmarkPuzzle,
        timeout: Duration,
    ) -> io::Result<ProgramInput> {
        let reads_file = self.list_file_placeholders().next().is_some();
        let sends_board = puzzle.id.file.is_some() && !reads_file;
        let mut invocation = Program(self.arguments.clone()).build_invocation(
            Some(task),
            &puzzle.puzzle,
            sends_board,
            timeout,
        );
        invocation.max_stderr_bytes = MAX_STDERR_BYTES;
        if reads_file {
            invocation.stdin.clear();
        }
        let mut directory = None;
        for placeholder in self.list_file_placeholders() {
            let directory = match &directory {
                Some(directory) => directory,
                None => directory.insert(TempDir::with_prefix("queens-")?),
            };
            let path = directory.path().join(placeholder.file_name);
            let mut file = BufWriter::new(File::create(&path)?);
            placeholder.format.write_puzzle(&puzzle.puzzle, &mut file)?;
            file.flush()?;
            for argument in &mut invocation.arguments {
                *argument = argument.replace(placeholder.text, &path.to_string_lossy());
            }
        }
        Ok(ProgramInput { invocation, _directory: directory })
    }
}
