//! Recovering from an automatic journal that is damaged or fails verification.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use crate::file::{SystemCalls, create_journal};
use crate::format::{self, Header};
use crate::{Error, FileError, Notify, PieceTable};

/// Whether `error` is about a journal's contents, as opposed to access to it or a later format.
pub fn is_damage(error: &Error) -> bool {
    use FileError::{DamagedHeader, DamagedRecord, Empty, HeaderMismatch, NotAJournal, Utf16};
    match error {
        Error::File { cause, .. } => matches!(
            cause,
            DamagedHeader { .. }
                | DamagedRecord { .. }
                | HeaderMismatch { .. }
                | NotAJournal
                | Empty
                | Utf16
        ),
        error => matches!(error, Error::Verification { .. }),
    }
}

/// Reads the records at `path` that pass their checksum, belong to the count and conflict with none.
pub fn read_valid_records(path: &Path, header: Header) -> io::Result<PieceTable> {
    let text = queens_file_io::decode_text(File::open(path)?);
    let records = format::parse_valid_records(BufReader::new(text), header.geometry)?;
    let mut table = PieceTable::new(header);
    // The only error is a record of an unknown piece, which is skipped like any invalid line.
    table.add_records(path, header.shard.count(), &records).ok();
    table.remove_conflicts();
    Ok(table)
}

/// Renames the damaged journal at `path`, and creates a new one there from its valid records.
pub fn rebuild_journal(
    path: &Path,
    header: Header,
    calls: SystemCalls,
    notify: Notify,
) -> io::Result<()> {
    let table = read_valid_records(path, header)?;
    let text = header.serialize() + &header.serialize_records(table.iter_values());
    let backup_path = move_to_backup(path, "damaged")?;
    if let Err(error) = create_journal(path, &text, calls) {
        // On a full disk, for example. Restoring the file lets a later run recover its records.
        return fs::rename(&backup_path, path).and(Err(error));
    }
    notify(format!(
        "the automatic journal was damaged; moved it to {}, and kept its valid records ({})",
        backup_path.display(),
        table.iter_values().count()
    ));
    Ok(())
}

/// Renames `path` to the first unused name `PATH.LABEL-1`, `PATH.LABEL-2`…, and returns that.
pub fn move_to_backup(path: &Path, label: &str) -> io::Result<PathBuf> {
    let mut candidates =
        (1u64..).map(|index| path.with_added_extension(format!("{label}-{index}")));
    let backup_path =
        candidates.find(|path| path.symlink_metadata().is_err()).expect("some name is unused");
    fs::rename(path, &backup_path)?;
    Ok(backup_path)
}
