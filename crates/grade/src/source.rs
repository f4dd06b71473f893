//! The files of one program, and which of them it starts in.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::language::{LANGUAGES, Language};
use crate::source_file::{MAX_SOURCE_BYTES, SourceFile};
use crate::{Error, list_extensions};

const MAX_FILE_COUNT: usize = 500;
const MAX_ENTRY_COUNT: usize = 20_000;
/// What tools generate. Hidden files and directories are skipped too.
const SKIPPED_DIRECTORIES: [&str; 7] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "node_modules", "site-packages", "target", "venv"];

/// Whose files a source is, which decides what else is read for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user's. Symbolic links are followed, and a file brings the neighbours that it imports.
    User,
    /// A student's. Nothing outside the file or directory is read.
    Submission,
}

/// The files of one program.
pub struct Source {
    /// The file or directory, as reports name it.
    pub(crate) name: String,
    directory: PathBuf,
    /// The first is the entry.
    pub(crate) files: Vec<SourceFile>,
}

impl Source {
    /// Returns whether `path` is a directory, or has the extension of a supported language.
    pub fn is_source_path(path: &Path) -> bool {
        path.is_dir() || Language::find(path).is_some()
    }

    /// Reads the file at `path`, or the one program in that directory.
    pub fn read(path: &Path, origin: Origin) -> Result<Self, Error> {
        let metadata =
            fs::metadata(path).map_err(|cause| Error::Read { path: path.into(), cause })?;
        let shown_path = match origin {
            Origin::User => path,
            Origin::Submission => path.file_name().map_or(path, Path::new),
        };
        let name = shown_path.to_string_lossy().into_owned();
        if metadata.is_dir() {
            return Ok(Self { name, directory: path.into(), files: read_directory(path, origin)? });
        }
        let language = Language::find(path).filter(|_| metadata.is_file()).ok_or_else(|| {
            Error::InvalidSource(format!("{name} is not a regular file in a supported language"))
        })?;
        let directory = path.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
        let file_name = Path::new(path.file_name().unwrap_or_default());
        let mut files = vec![SourceFile::read(language, directory, file_name)?];
        if origin == Origin::User {
            add_imported_neighbours(directory, &mut files)?;
        }
        Ok(Self { name, directory: directory.into(), files })
    }

    /// Returns the paths of the files that were read.
    pub fn list_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| self.directory.join(&file.path))
    }

    pub(crate) fn get_entry(&self) -> &SourceFile {
        &self.files[0]
    }

    pub(crate) fn get_language(&self) -> &'static Language {
        self.get_entry().language
    }

    /// Returns whether `file` is given to the compiler by name.
    pub(crate) fn is_compiled(&self, file: &SourceFile) -> bool {
        let entry = self.get_entry();
        let language = entry.language;
        let is_needed = language.syntax.type_name.is_some()
            && self.files.iter().any(|other| other.refers_to(file));
        file.path == entry.path
            || file.is_source()
                && (is_needed || file.main_offset.is_none() && !file.is_test())
                && !entry.conflicts_with(file)
                && !self.files.iter().any(|other| other.includes(file))
                && (!language.compiles_one_directory || file.path.parent() == entry.path.parent())
    }

    /// Returns the integers in its code, in order of first appearance.
    pub(crate) fn list_integers(&self) -> Vec<usize> {
        let words =
            self.files.iter().flat_map(|file| file.code.split(|c: char| !c.is_alphanumeric()));
        words.filter_map(|word| word.parse().ok()).unique().collect()
    }
}

/// Returns the relative paths of the files below `directory` that a build in any language may read.
pub(crate) fn list_files(directory: &Path, origin: Origin) -> Result<Vec<PathBuf>, Error> {
    let is_included = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !SKIPPED_DIRECTORIES.contains(&&*name)
    };
    let walk = WalkDir::new(directory).follow_links(origin == Origin::User).sort_by_file_name();
    let mut paths = Vec::new();
    for (index, entry) in walk.into_iter().filter_entry(is_included).enumerate() {
        let entry = match entry {
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry.map_err(|error| Error::Read {
                path: error.path().unwrap_or(directory).into(),
                cause: error.into(),
            })?,
        };
        let path = entry.path().strip_prefix(directory).expect("the walk starts there");
        if entry.file_type().is_file() && LANGUAGES.iter().any(|it| it.uses_file(path)) {
            paths.push(path.to_owned());
        }
        if index > MAX_ENTRY_COUNT || paths.len() > MAX_FILE_COUNT {
            return Err(Error::InvalidSource(format!(
                "the directory has over {MAX_FILE_COUNT} source files or {MAX_ENTRY_COUNT} entries"
            )));
        }
    }
    Ok(paths)
}

/// Reads the files of the one program in `directory`, with its entry first.
fn read_directory(directory: &Path, origin: Origin) -> Result<Vec<SourceFile>, Error> {
    let paths = list_files(directory, origin)?;
    let mut files = Vec::new();
    for language in LANGUAGES.iter().filter(|it| paths.iter().any(|path| it.is_source(path))) {
        for path in paths.iter().filter(|path| language.uses_file(path)) {
            files.push(SourceFile::read(language, directory, path)?);
            validate_limits(&files)?;
        }
    }
    let entry_index = select_entry(&files)?;
    files[..=entry_index].rotate_right(1);
    let language = files[0].language;
    files.retain(|file| file.language.name == language.name);
    Ok(files)
}

fn validate_limits(files: &[SourceFile]) -> Result<(), Error> {
    let limit = if files.len() > MAX_FILE_COUNT {
        format!("{MAX_FILE_COUNT} files")
    } else if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_SOURCE_BYTES {
        format!("{} MiB", MAX_SOURCE_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Error::InvalidSource(format!("the sources are over {limit}")))
}

/// Returns the index of the file in which the program starts.
fn select_entry(files: &[SourceFile]) -> Result<usize, Error> {
    let is_runnable = |file: &SourceFile| {
        file.language.syntax.main.is_none()
            || file.main_offset.is_some()
            || !file.functions.is_empty()
    };
    let is_imported = |file: &SourceFile| {
        let mut importers = files.iter().filter(|other| other.refers_to(file) && !other.is_test());
        importers.any(|other| other.language.name == file.language.name && is_runnable(other))
    };
    let get_stem = |file: &SourceFile| {
        file.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    };
    // Each preference applies only if some candidate satisfies it.
    let preferences: [&dyn Fn(&SourceFile) -> bool; 6] = [
        &|file| !file.code.trim().is_empty() && !["setup", "__init__"].contains(&&*get_stem(file)),
        &is_runnable,
        &|file| !file.is_test(),
        &|file| !is_imported(file),
        &|file| file.main_offset.is_some() || file.language.syntax.main.is_none(),
        &|file| ["main", "__main__", "index"].contains(&&*get_stem(file)),
    ];
    let mut candidates = Vec::from_iter(files.iter().positions(SourceFile::is_source));
    for is_preferred in preferences {
        if candidates.iter().any(|&index| is_preferred(&files[index])) {
            candidates.retain(|&index| is_preferred(&files[index]));
        }
    }
    match candidates[..] {
        [index] => Ok(index),
        [] => Err(Error::InvalidSource(format!(
            "the directory has no source file ({})",
            list_extensions()
        ))),
        _ => Err(Error::InvalidSource(format!(
            "the directory has {} programs, and none is named main: {}{}",
            candidates.len(),
            candidates.iter().take(5).map(|&index| files[index].path.display()).join(", "),
            if candidates.len() > 5 { ", ..." } else { "" }
        ))),
    }
}

/// Adds the files and subdirectories of `directory` that `files` import, directly or not.
/// Neighbours may be unrelated, so one that cannot be read is left out.
fn add_imported_neighbours(directory: &Path, files: &mut Vec<SourceFile>) -> Result<(), Error> {
    let language = files[0].language;
    let entries = fs::read_dir(directory).into_iter().flatten().flatten().take(MAX_ENTRY_COUNT);
    let mut neighbours = Vec::from_iter(entries.map(|it| PathBuf::from(it.file_name())).sorted());
    neighbours.retain(|path| *path != files[0].path);
    let mut index = 0;
    while index < files.len() {
        let is_imported = |path: &mut PathBuf| {
            files[index].imports_name(&path.file_stem().unwrap_or_default().to_string_lossy())
        };
        let mut paths = Vec::new();
        for path in neighbours.extract_if(.., is_imported) {
            if directory.join(&path).is_file() {
                paths.push(path);
            } else if language.syntax.type_name.is_none() {
                let children = list_files(&directory.join(&path), Origin::User).unwrap_or_default();
                paths.extend(children.iter().map(|child| path.join(child)));
            }
        }
        for path in paths.iter().filter(|path| language.uses_file(path)) {
            let file = SourceFile::read(language, directory, path).ok();
            let file = file.filter(|file| !files.iter().any(|other| other.conflicts_with(file)));
            files.extend(file);
            validate_limits(files)?;
        }
        index += 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the entry of a directory of `files`, followed by the other files that are compiled.
    fn list_compiled(files: &[(&str, &str)]) -> Result<Vec<String>, Error> {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let source = Source::read(directory.path(), Origin::Submission)?;
        let compiled = source.files.iter().filter(|file| source.is_compiled(file));
        Ok(compiled.map(|file| file.path.file_name().unwrap().to_string_lossy().into()).collect())
    }

    #[test]
    fn entry_is_the_file_that_no_other_imports() {
        let files = [
            ("board.py", "x = 1"),
            ("run.py", "from board import x"),
            ("test_run.py", "import run"),
            ("__MACOSX/._run.py", "x"),
        ];
        assert_eq!(list_compiled(&files).unwrap()[0], "run.py");
    }

    #[test]
    fn included_files_and_other_entry_points_are_not_compiled() {
        let files = [
            ("a.c", "int a;"),
            ("b.c", "int b;"),
            ("check_test.c", "int main() {}"),
            ("queens.c", "#include \"b.c\"\nint main() {}"),
        ];
        assert_eq!(list_compiled(&files).unwrap(), ["queens.c", "a.c"]);
    }

    #[test]
    fn two_programs_are_refused_by_name() {
        let error = list_compiled(&[("a.py", "print(1)"), ("b.c", "int main() {}")]).unwrap_err();
        assert!(error.to_string().contains("2 programs, and none is named main: a.py, b.c"));
    }
}
