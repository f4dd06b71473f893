//! Running or estimating a count or a shard, resuming from its journal.

mod journal_writer;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{fs, io, thread};

use journal_writer::JournalWriter;
use queens_core::Options;
use queens_split::{Backend, Estimate, Geometry, PieceValue, ProgressTracker};

use crate::file::{SystemCalls, read_journal};
use crate::format::Header;
use crate::{Error, FileError, JournalLocation, Notify, PieceTable, Shard, recovery};

/// The result of a count.
#[derive(Debug, PartialEq)]
pub enum CountResult {
    /// The number of solutions.
    Total(u128),
    /// The journal has every piece of this shard. A shard has no total.
    ShardComplete(Shard),
    /// The expected duration of the remaining work. Nothing was counted.
    Estimate(Estimate),
}

/// A [`CountResult`], and the automatic journal to remove once that has been delivered.
#[derive(Debug)]
pub struct CountReport {
    /// The result.
    pub result: CountResult,
    automatic_journal: Option<PathBuf>,
}

impl From<CountResult> for CountReport {
    fn from(result: CountResult) -> Self {
        Self { result, automatic_journal: None }
    }
}

impl CountReport {
    /// Removes the count's automatic journal, if it has one. Call it after writing the result.
    pub fn remove_automatic_journal(self) -> Result<(), Error> {
        let Some(path) = self.automatic_journal else { return Ok(()) };
        match fs::remove_file(&path) {
            // Without a lock, another process may have completed the same count first.
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(FileError::Io(error).with_path(&path))
            }
            _ => Ok(()),
        }
    }
}

/// A count or a shard, with the piece values that its journal already has.
pub struct LongCount {
    table: PieceTable,
    writer: JournalWriter,
}

impl LongCount {
    /// Opens or creates an explicit journal, or opens an automatic one if it exists. A damaged
    /// automatic journal is rebuilt from its valid records.
    pub fn open(
        geometry: Geometry,
        shard: Shard,
        location: Option<JournalLocation>,
        notify: Notify,
    ) -> Result<Self, Error> {
        Self::open_with_calls(Header { geometry, shard }, location, SystemCalls::NATIVE, notify)
    }

    fn open_with_calls(
        header: Header,
        location: Option<JournalLocation>,
        calls: SystemCalls,
        notify: Notify,
    ) -> Result<Self, Error> {
        let mut writer = JournalWriter::new(header, location, calls);
        let table = writer.open_existing(notify)?;
        if let Some(path) = writer.get_open_path() {
            notify_resumed(&table, path, notify);
        }
        Ok(Self { table, writer })
    }

    /// The piece values known so far.
    pub fn table(&self) -> &PieceTable {
        &self.table
    }

    /// Computes the missing pieces, and verifies the total.
    pub fn run(
        self,
        backend: &dyn Backend,
        options: &Options,
        notify: Notify,
    ) -> Result<CountReport, Error> {
        let Header { geometry, shard } = self.table.header();
        let missing_pieces = self.table.list_missing_pieces();
        let progress =
            ProgressTracker::new(geometry, self.table.pieces(), &missing_pieces, options);
        let creation_delay = self.writer.get_creation_delay();
        let state = Mutex::new(self);
        let record_values = |completed: &[PieceValue]| {
            let values = completed.iter().copied();
            let Self { table, writer } = &mut *state.lock().expect("the mutex is not poisoned");
            values.clone().for_each(|value| table.add_computed(value));
            writer.append_records(values, notify)
        };
        let create_journal = || {
            let Self { table, writer } = &mut *state.lock().expect("the mutex is not poisoned");
            writer.create_automatic(table, notify);
        };
        thread::scope(|scope| {
            // Dropping the sender, when the computation returns, cancels the timer.
            let (_timer_guard, timer) = mpsc::channel::<()>();
            if let Some(delay) = creation_delay {
                let spawned = thread::Builder::new().spawn_scoped(scope, move || {
                    if timer.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                        create_journal();
                    }
                });
                if spawned.is_err() {
                    create_journal();
                }
            }
            progress.advance(0.0)?;
            backend.compute(geometry, &missing_pieces, options, &progress, &record_values)
        })?;

        let Self { table, writer } = state.into_inner().expect("the mutex is not poisoned");
        let is_automatic = writer.is_automatic();
        let path = writer.close()?;
        let verified = if shard == Shard::WHOLE {
            table.verify_total().map(CountResult::Total)
        } else {
            table.check_complete().map(|()| CountResult::ShardComplete(shard))
        };
        match verified {
            Ok(result) => {
                Ok(CountReport { result, automatic_journal: path.filter(|_| is_automatic) })
            }
            Err(cause) => {
                let journal_path =
                    path.map(|path| if is_automatic { move_rejected(path, notify) } else { path });
                Err(Error::Verification { cause: cause.into(), journal_path })
            }
        }
    }
}

/// Renames an automatic journal that failed verification, so that the next count does not resume
/// from it. Returns the path that it then has.
fn move_rejected(path: PathBuf, notify: Notify) -> PathBuf {
    match recovery::move_to_backup(&path, "rejected") {
        Ok(backup_path) => {
            notify(
                "the automatic journal failed verification; the same command now starts over"
                    .into(),
            );
            backup_path
        }
        Err(error) => {
            notify(format!("cannot rename {}: {error}; remove it to start over", path.display()));
            path
        }
    }
}

/// Estimates the duration of the pieces that the journal lacks. It creates, locks and modifies no
/// file, so the count itself may be running.
pub fn estimate_remaining(
    header: Header,
    location: Option<JournalLocation>,
    backend: &dyn Backend,
    options: &Options,
    notify: Notify,
) -> Result<Estimate, Error> {
    let table = match location.map(|location| (location.get_path(header.geometry), location)) {
        Some((path, JournalLocation::Explicit(_))) if path.exists() => {
            let contents = read_journal(&path, header).map_err(|cause| cause.with_path(&path))?;
            let table = journal_writer::create_table(&path, header, &contents.records)?;
            notify_resumed(&table, &path, notify);
            table
        }
        // The count would keep exactly the valid records, and ignore a file that it cannot read.
        Some((path, JournalLocation::Automatic { .. })) if path.is_file() => {
            recovery::read_valid_records(&path, header)
                .inspect(|table| notify_resumed(table, &path, notify))
                .unwrap_or_else(|_| PieceTable::new(header))
        }
        _ => PieceTable::new(header),
    };
    Ok(backend.estimate(header.geometry, &table.list_missing_pieces(), options)?)
}

fn notify_resumed(table: &PieceTable, path: &Path, notify: Notify) {
    if let completed_count @ 1.. = table.iter_values().count() {
        let piece_count = table.pieces().len();
        notify(format!("{} has {completed_count} of {piece_count} pieces done", path.display()));
    }
}
