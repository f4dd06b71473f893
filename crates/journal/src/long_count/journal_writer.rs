//! The life cycle of a count's journal, and the error policy for each kind.
//!
//! An error in an explicit journal ends the count. The user did not request an automatic journal, so
//! an error in one is reported and the count continues.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use queens_split::PieceValue;

use crate::file::{JournalFile, SystemCalls};
use crate::format::{Header, Record};
use crate::{Error, FileError, JournalLocation, Notify, PieceTable, recovery};

pub struct JournalWriter {
    header: Header,
    /// `None` if the count has no journal, or has stopped using it.
    location: Option<JournalLocation>,
    calls: SystemCalls,
    open_journal: Option<OpenJournal>,
}

struct OpenJournal {
    path: PathBuf,
    file: JournalFile,
}

impl JournalWriter {
    pub fn new(header: Header, location: Option<JournalLocation>, calls: SystemCalls) -> Self {
        Self { header, location, calls, open_journal: None }
    }

    pub fn is_automatic(&self) -> bool {
        matches!(self.location, Some(JournalLocation::Automatic { .. }))
    }

    pub fn get_open_path(&self) -> Option<&Path> {
        self.open_journal.as_ref().map(|journal| journal.path.as_path())
    }

    fn get_path(&self) -> Option<PathBuf> {
        self.location.as_ref().map(|location| location.get_path(self.header.geometry))
    }

    /// Returns the time after which to call [`Self::create_automatic`], if that is needed.
    pub fn get_creation_delay(&self) -> Option<Duration> {
        match self.location {
            Some(JournalLocation::Automatic { delay, .. }) if self.open_journal.is_none() => {
                Some(delay)
            }
            _ => None,
        }
    }

    /// Opens the journal, unless it is automatic and does not exist yet, and returns its values.
    pub fn open_existing(&mut self, notify: Notify) -> Result<PieceTable, Error> {
        let Some(path) = self.get_path().filter(|path| !self.is_automatic() || path.exists())
        else {
            return Ok(PieceTable::new(self.header));
        };
        if !self.is_automatic() {
            return self.open_file(&path, notify);
        }
        match self.open_or_rebuild(&path, notify) {
            // The same count is already running, and starting it twice is probably a mistake.
            result @ (Ok(_) | Err(Error::File { cause: FileError::Locked, .. })) => result,
            Err(error) => {
                self.disable_journal(&error, notify);
                Ok(PieceTable::new(self.header))
            }
        }
    }

    fn open_file(&mut self, path: &Path, notify: Notify) -> Result<PieceTable, Error> {
        let (file, records) = JournalFile::open(path, self.header, self.calls, notify)
            .map_err(|cause| cause.with_path(path))?;
        let table = create_table(path, self.header, &records)?;
        self.open_journal = Some(OpenJournal { path: path.into(), file });
        Ok(table)
    }

    fn open_or_rebuild(&mut self, path: &Path, notify: Notify) -> Result<PieceTable, Error> {
        match self.open_file(path, notify) {
            Err(error) if recovery::is_damage(&error) => {
                recovery::rebuild_journal(path, self.header, self.calls, notify)
                    .map_err(|error| FileError::Io(error).with_path(path))?;
                self.open_file(path, notify)
            }
            result => result,
        }
    }

    /// Creates the automatic journal, with the values of `table`.
    pub fn create_automatic(&mut self, table: &PieceTable, notify: Notify) {
        let Some(path) = self.get_path() else { return };
        let create_file = || -> Result<JournalFile, FileError> {
            fs::create_dir_all(path.with_file_name(""))?;
            let (mut file, _) = JournalFile::open(&path, self.header, self.calls, notify)?;
            file.append_records(table.iter_values())?;
            file.sync_data()?;
            Ok(file)
        };
        match create_file() {
            Ok(file) => {
                notify(format!(
                    "keeping a journal in {}; if this is interrupted, the same command resumes",
                    path.display()
                ));
                self.open_journal = Some(OpenJournal { path, file });
            }
            Err(cause) => self.disable_journal(&cause.with_path(&path), notify),
        }
    }

    pub fn append_records(
        &mut self,
        values: impl Iterator<Item = PieceValue>,
        notify: Notify,
    ) -> Result<(), queens_core::Error> {
        let Some(OpenJournal { path, file }) = &mut self.open_journal else { return Ok(()) };
        let Err(error) = file.append_records(values) else { return Ok(()) };
        let error = queens_core::Error::System(format!(
            "cannot write {}: {error}; its earlier records are intact",
            path.display()
        ));
        if !self.is_automatic() {
            return Err(error);
        }
        self.disable_journal(&error.into(), notify);
        Ok(())
    }

    fn disable_journal(&mut self, error: &Error, notify: Notify) {
        self.location = None;
        self.open_journal = None;
        notify(format!("the count continues without a journal: {error}"));
    }

    /// Syncs an explicit journal, closes the file, and returns its path if one was open.
    pub fn close(self) -> Result<Option<PathBuf>, Error> {
        let is_automatic = self.is_automatic();
        let Some(OpenJournal { path, mut file }) = self.open_journal else { return Ok(None) };
        if !is_automatic {
            file.sync_data().map_err(|error| FileError::Io(error).with_path(&path))?;
        }
        Ok(Some(path))
    }
}

/// Returns the table of `records`, if each names a piece of the count and none conflict.
pub fn create_table(path: &Path, header: Header, records: &[Record]) -> Result<PieceTable, Error> {
    let mut table = PieceTable::new(header);
    table
        .add_records(path, header.shard.count(), records)
        .map_err(|cause| cause.with_path(path))?;
    table.check_conflicts()?;
    Ok(table)
}
