//! The checks that every output option passes before a command starts its work.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::identity::{is_same_file, is_stdin};
use crate::program_files::refers_to_file;
use crate::replacement::Destination;

/// The first bytes of every journal.
const JOURNAL_MAGIC: &[u8] = b"queens-journal";

/// Why the path of an output option was refused or could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {} ({option}): {reason}", path.display())]
pub struct OutputError {
    option: String,
    path: PathBuf,
    reason: Reason,
}

#[derive(Debug, thiserror::Error)]
enum Reason {
    #[error("this command reads that file; choose another path")]
    Input,
    #[error("the program's command line refers to that file; choose another path")]
    Program,
    #[error("it is a journal; choose another path")]
    Journal,
    #[error("{0} writes the same file; choose another path")]
    Duplicate(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The files that one command reads, runs and writes. Add every input and program first, and then
/// declare each output.
#[derive(Debug, Default)]
pub struct OutputPaths {
    inputs: Vec<PathBuf>,
    programs: Vec<Vec<String>>,
    outputs: Vec<DeclaredOutput>,
}

#[derive(Debug)]
struct DeclaredOutput {
    option: String,
    resolved_path: PathBuf,
}

impl OutputPaths {
    /// A command with no inputs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Protects a file that the command reads. `-` is standard input. A directory protects
    /// nothing: add the files in it that are read.
    pub fn add_input(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.push(path.as_ref().into());
        self
    }

    /// Protects a program that the command runs, and every file that its `arguments` name, also
    /// within `--option=PATH` and `sh -c '…'`. `{n}` stands for any size.
    pub fn add_program(&mut self, arguments: &[String]) -> &mut Self {
        self.programs.push(arguments.into());
        self
    }

    /// Checks that `path`, the value of `option`, can be written without losing a file. Nothing is
    /// changed until [`OutputFile::write`].
    ///
    /// # Errors
    /// If `path` is an input, a program's file, a journal, read-only, another output, a directory,
    /// or in a directory that is missing or not writable.
    pub fn declare(&mut self, option: &str, path: &Path) -> Result<OutputFile, OutputError> {
        self.declare_update(option, path, None)
    }

    /// Like [`declare`](Self::declare), but `path` may be `updated_input`, such as the baseline
    /// that `--save` updates. That input must have been added with the same spelling.
    ///
    /// # Errors
    /// As for [`declare`](Self::declare).
    pub fn declare_update(
        &mut self,
        option: &str,
        path: &Path,
        updated_input: Option<&Path>,
    ) -> Result<OutputFile, OutputError> {
        let option = option.to_owned();
        let destination = match self.check_path(path, updated_input) {
            Ok(destination) => destination,
            Err(reason) => return Err(OutputError { option, path: path.into(), reason }),
        };
        if let Some(resolved_path) = destination.get_replaced_path().map(PathBuf::from) {
            self.outputs.push(DeclaredOutput { option: option.clone(), resolved_path });
        }
        Ok(OutputFile { option, path: path.into(), destination })
    }

    fn check_path(&self, path: &Path, updated_input: Option<&Path>) -> Result<Destination, Reason> {
        let is_input =
            |input: &PathBuf| if input == "-" { is_stdin(path) } else { is_same_file(input, path) };
        if self.inputs.iter().filter(|input| Some(input.as_path()) != updated_input).any(is_input) {
            return Err(Reason::Input);
        }
        if self.programs.iter().any(|arguments| refers_to_file(arguments, path))
            || std::env::current_exe().is_ok_and(|executable| is_same_file(&executable, path))
        {
            return Err(Reason::Program);
        }
        if is_journal(path) {
            return Err(Reason::Journal);
        }
        let destination = Destination::probe(path)?;
        let duplicate = self.outputs.iter().find(|other| {
            Some(other.resolved_path.as_path()) == destination.get_replaced_path()
                || is_same_file(&other.resolved_path, path)
        });
        duplicate.map_or(Ok(destination), |other| Err(Reason::Duplicate(other.option.clone())))
    }
}

fn is_journal(path: &Path) -> bool {
    let mut start = [0; JOURNAL_MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == JOURNAL_MAGIC
}

/// An output path that has passed the checks of [`OutputPaths`].
#[derive(Debug)]
pub struct OutputFile {
    option: String,
    path: PathBuf,
    destination: Destination,
}

impl OutputFile {
    /// The path as it was declared.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the path is a stream or a device, which is appended to and has no earlier contents
    /// to read.
    pub fn is_stream(&self) -> bool {
        self.destination.get_replaced_path().is_none()
    }

    /// Removes the file of an earlier run, so that it cannot be taken for this run's if this run
    /// fails. A later [`write`](Self::write) restores its owner and mode.
    ///
    /// # Errors
    /// If the file can be neither removed nor emptied.
    pub fn invalidate(&self) -> Result<(), OutputError> {
        self.destination.invalidate().map_err(|error| self.create_error(error.into()))
    }

    /// Replaces the file in one step, keeping its owner and mode, or appends to the stream.
    ///
    /// # Errors
    /// If writing fails, or a journal has been created at the path since it was declared.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), OutputError> {
        if is_journal(&self.path) {
            return Err(self.create_error(Reason::Journal));
        }
        self.destination.write(contents.as_ref()).map_err(|error| self.create_error(error.into()))
    }

    fn create_error(&self, reason: Reason) -> OutputError {
        OutputError { option: self.option.clone(), path: self.path.clone(), reason }
    }
}
