//! Loading the puzzles of `--board`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use queens_measure::BenchmarkPuzzle;

use crate::{args, print_note};

const MAX_FILE_COUNT: usize = 10_000;

/// Loads each file of `paths`, and the files below each directory in order of name. A file that is
/// reached twice is loaded once. Returns at least one puzzle.
///
/// A directory may also hold a README or a table of verdicts. So a file in it that does not parse is
/// skipped with a note, unless it has the extension of a puzzle there: then it is a damaged puzzle.
pub fn load_puzzles(paths: &[PathBuf]) -> Result<Vec<BenchmarkPuzzle>> {
    let mut visited_paths = HashSet::new();
    let mut puzzles = Vec::new();
    for path in paths {
        let mut files = Vec::new();
        list_files(path, &mut visited_paths, &mut files)?;
        let results = Vec::from_iter(files.iter().map(|file| load_puzzle(file)));
        let loaded_files = files.iter().zip(&results).filter(|(_, result)| result.is_ok());
        let puzzle_extensions: HashSet<_> =
            loaded_files.map(|(file, _)| file.extension()).collect();
        for (file, result) in files.iter().zip(results) {
            match result {
                Err(error)
                    if !puzzle_extensions.is_empty()
                        && !puzzle_extensions.contains(&file.extension()) =>
                {
                    print_note(format_args!(
                        "note: skipping a file that is not a puzzle: {error:#}"
                    ));
                }
                result => puzzles.push(result?),
            }
        }
    }
    ensure!(!puzzles.is_empty(), "there is no puzzle file in {}", paths[0].display());
    Ok(puzzles)
}

fn load_puzzle(path: &Path) -> Result<BenchmarkPuzzle> {
    Ok(BenchmarkPuzzle::from_file(args::read_puzzle_file(path)?, path))
}

/// Appends `path`, or for a directory the files below it that are not hidden.
fn list_files(
    path: &Path,
    visited_paths: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> Result<()> {
    // This also ends a cycle of symbolic links.
    if !visited_paths.insert(fs::canonicalize(path).unwrap_or(path.into())) {
        return Ok(());
    }
    if !path.is_dir() {
        files.push(path.into());
        ensure!(
            files.len() <= MAX_FILE_COUNT,
            "a directory of puzzles may have at most {MAX_FILE_COUNT} files"
        );
        return Ok(());
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", path.display()))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    // Opening a named pipe would block.
    let mut paths =
        entries.iter().map(fs::DirEntry::path).filter(|path| path.is_dir() || path.is_file());
    paths.try_for_each(|path| list_files(&path, visited_paths, files))
}
