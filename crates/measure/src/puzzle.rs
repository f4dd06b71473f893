//! The puzzles of a comparison, and how a baseline identifies them.

use std::fmt;
use std::path::Path;

use queens_core::Puzzle;

/// A puzzle to measure on.
#[derive(Clone, Debug)]
pub struct BenchmarkPuzzle {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its identity in results.
    pub id: PuzzleId,
}

/// An open board's size, or a puzzle file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleId {
    /// The board size.
    pub size: usize,
    /// `None` for an open board that was given by its size.
    pub file: Option<PuzzleFile>,
}

/// The file that a puzzle was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleFile {
    /// The path as it was given.
    pub path: String,
    /// The CRC-32 of the constraints, in hexadecimal. It is independent of the file's format.
    pub fingerprint: String,
}

/// Equal for the same puzzle in a file of the same name, so that a directory may be moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PuzzleKey {
    file_name: Option<String>,
    fingerprint: Option<String>,
    size: usize,
}

impl BenchmarkPuzzle {
    /// The open board of `size`.
    pub fn open(size: usize) -> Self {
        Self { puzzle: Puzzle::open(size), id: PuzzleId { size, file: None } }
    }

    /// A `puzzle` that was read from `path`.
    pub fn from_file(puzzle: Puzzle, path: &Path) -> Self {
        // Baselines store the fingerprint, so its input never changes.
        let mut hasher = crc32fast::Hasher::new();
        for (tag, squares) in [(b"Q", puzzle.placed()), (b"*", puzzle.blocked())] {
            for square in squares {
                hasher.update(tag);
                hasher.update(&(square.row as u64).to_le_bytes());
                hasher.update(&(square.column as u64).to_le_bytes());
            }
        }
        let fingerprint = format!("{:08x}", hasher.finalize());
        let file = Some(PuzzleFile { path: path.display().to_string(), fingerprint });
        Self { id: PuzzleId { size: puzzle.size(), file }, puzzle }
    }
}

impl PuzzleId {
    /// The path of its file, if it has one.
    pub fn get_path(&self) -> Option<&str> {
        self.file.as_ref().map(|file| file.path.as_str())
    }

    pub(crate) fn to_key(&self) -> PuzzleKey {
        // A baseline may come from another operating system, so both separators count.
        let file_name = self.get_path().and_then(|path| path.rsplit(['/', '\\']).next());
        PuzzleKey {
            file_name: file_name.map(Into::into),
            fingerprint: self.file.as_ref().map(|file| file.fingerprint.clone()),
            size: self.size,
        }
    }
}

/// `at n = 8` or `on hard.param`, to follow a solver's name.
impl fmt::Display for PuzzleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.get_path() {
            Some(path) => write!(f, "on {}", path.escape_debug()),
            None => write!(f, "at n = {}", self.size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_has_the_file_name_under_either_path_separator() {
        let create_key =
            |path| BenchmarkPuzzle::from_file(Puzzle::open(4), Path::new(path)).id.to_key();
        assert_eq!(create_key(r"C:\puzzles\a.txt"), create_key("set/a.txt"));
        assert_ne!(create_key("set/b.txt"), create_key("set/a.txt"));
    }
}
