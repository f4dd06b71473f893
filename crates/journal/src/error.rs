//! The crate's error types.

use std::io;
use std::path::{Path, PathBuf};

use queens_split::{Piece, SCALE};

use crate::ShardList;

/// Why a count or a merge has no result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    /// A journal cannot be used. The file is unchanged.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    /// The piece values failed verification. The journal, if there is one, is at `journal_path`.
    #[error("{cause}{}", format_journal_hint(cause, journal_path.as_deref()))]
    Verification { cause: Box<MergeError>, journal_path: Option<PathBuf> },
    /// The request needs piece values, which the selected solver does not compute.
    #[error("--estimate, --journal and --shard need the solver `{}`", alternatives.join("` or `"))]
    NoBackend { alternatives: Vec<&'static str> },
    /// No solver was selected.
    #[error(transparent)]
    Selection(#[from] queens_catalog::SelectionError),
    /// The solver failed.
    #[error(transparent)]
    Count(#[from] queens_core::Error),
}

impl Error {
    /// Whether some piece value is proved wrong, which is a negative verdict. Every other error means
    /// that the request could not be carried out.
    pub fn is_wrong_value(&self) -> bool {
        matches!(self, Self::Verification { cause, .. } if !matches!(**cause, MergeError::Incomplete { .. }))
    }
}

impl From<MergeError> for Error {
    fn from(cause: MergeError) -> Self {
        Self::Verification { cause: cause.into(), journal_path: None }
    }
}

fn format_journal_hint(cause: &MergeError, journal_path: Option<&Path>) -> String {
    match (cause, journal_path) {
        (MergeError::WrongSum { .. }, Some(path)) => {
            format!("; the journal is kept in {}", path.display())
        }
        _ => String::new(),
    }
}

/// Why one file cannot be used as a journal.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum FileError {
    /// The file has no journal header.
    #[error("it is not a journal: it does not start with `queens-journal` and a space")]
    NotAJournal,
    /// The file has no text. A journal is created with its header, so it never was one.
    #[error("it is not a journal: it is empty; a count creates its journal at an unused path")]
    Empty,
    /// The path is a directory, a device or a pipe.
    #[error("it is not a journal: it is not a regular file")]
    NotARegularFile,
    /// Records are appended as ASCII, which would corrupt a file that was converted to UTF-16.
    #[error("it is UTF-16 text; to resume a count from a journal, save it as UTF-8")]
    Utf16,
    /// Nobody has write permission.
    #[error("it is read-only; `queens merge` reads a journal without writing to it")]
    ReadOnly,
    /// A later release wrote it.
    #[error("it has format version {0}, which this release cannot read; upgrade queens")]
    UnsupportedVersion(u32),
    /// A header is malformed, fails its checksum, or differs from an earlier one in its board.
    #[error("line {line_number} is damaged: {cause}")]
    DamagedHeader { line_number: usize, cause: &'static str },
    /// A record is malformed, fails its checksum, or does not belong to the count.
    #[error("line {line_number} is damaged: {cause}; delete that line, then run its count again")]
    DamagedRecord { line_number: usize, cause: &'static str },
    /// It belongs to another count.
    #[error("it is the journal of {actual}, not of {expected}")]
    HeaderMismatch { actual: String, expected: String },
    /// Another process holds its lock.
    #[error("another process is using it")]
    Locked,
    /// A system call failed, as on a full disk.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl FileError {
    pub(crate) fn with_path(self, path: &Path) -> Error {
        Error::File { path: path.into(), cause: self }
    }
}

/// Why a set of piece values has no verified total.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum MergeError {
    /// Some pieces have no value.
    #[error("{missing_count} of {piece_count} pieces are missing; run {shards} again")]
    Incomplete { missing_count: usize, piece_count: usize, shards: ShardList },
    /// Two records of one piece have different values.
    #[error(
        "{first} and {second} disagree on the piece {}; delete both lines, then run {shards} again",
        format_piece(piece)
    )]
    Conflict { piece: Piece, first: String, second: String, shards: ShardList },
    /// A recorded value differs from the scalar reference's.
    #[error(
        "the audit fails: {origin} gives {recorded} for the piece {}, but its value is {recomputed}; delete that line, then run its count or shard again",
        format_piece(piece)
    )]
    AuditMismatch { origin: String, piece: Piece, recorded: u128, recomputed: u128 },
    /// The sum contradicts the published count, or a property that every count has.
    #[error(
        "some piece value is wrong: the values add up to {sum}, which is not {SCALE} times {expected}; `queens merge --audit` can look for it in a journal"
    )]
    WrongSum { sum: u128, expected: String },
}

fn format_piece(Piece { ce, first, last }: &Piece) -> String {
    format!("{ce} {first} {last}")
}
