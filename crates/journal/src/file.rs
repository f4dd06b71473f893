//! A journal file, open for appending.
//!
//! The lock only prevents duplicate work. Correctness does not depend on it: a count sums the values
//! that it read at the start and those that it computed itself, a piece has the same value in every
//! process, and a line that two writers have mixed fails its checksum.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use queens_split::PieceValue;

use crate::format::{self, Contents, Header, Record, Tail};
use crate::{FileError, Notify};

/// Appends within this interval share one `fdatasync`.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// The system calls that some network file systems do not support. Tests replace them.
#[derive(Clone, Copy)]
pub struct SystemCalls {
    pub try_lock: fn(&File) -> Result<(), TryLockError>,
    pub sync_directory: fn(&Path) -> io::Result<()>,
}

impl SystemCalls {
    pub const NATIVE: Self = Self {
        // A Windows lock would block readers too, so there `open_for_append` excludes other writers.
        try_lock: |file| if cfg!(windows) { Ok(()) } else { file.try_lock() },
        // Only Unix can sync a directory.
        sync_directory: |path| if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) },
    };
}

pub struct JournalFile {
    file: File,
    header: Header,
    /// The end of the file as it was read, until the first append has repaired it.
    unrepaired_tail: Option<Tail>,
    last_sync: Instant,
    /// After a failed write nothing may be appended, or a torn line would be in mid-file.
    write_error: Option<ErrorKind>,
}

impl JournalFile {
    /// Opens and locks the journal at `path`, creating it if needed, and returns it with its records.
    /// An existing file is not modified.
    pub fn open(
        path: &Path,
        header: Header,
        calls: SystemCalls,
        notify: Notify,
    ) -> Result<(Self, Vec<Record>), FileError> {
        if !path.try_exists()? {
            create_journal(path, &header.serialize(), calls)?;
        }
        check_regular_file(path)?;
        // Checked explicitly, because root could open a read-only file for writing.
        if path.metadata()?.permissions().readonly() {
            return read_journal(path, header).and(Err(FileError::ReadOnly));
        }
        let file = open_for_append(path)?;
        let lock_error = match (calls.try_lock)(&file) {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Err(FileError::Locked),
            // ENOSYS, ENOLCK, EOPNOTSUPP, or a file system's own code for the same condition.
            Err(TryLockError::Error(error)) => Some(error),
        };
        let contents = format::parse_journal(BufReader::new(&file))?;
        contents.check_header(header)?;
        if let Some(error) = lock_error {
            notify(format!("cannot lock {}: {error}; continuing without a lock", path.display()));
        }
        let journal = Self {
            file,
            header,
            unrepaired_tail: Some(contents.tail),
            last_sync: Instant::now(),
            write_error: None,
        };
        Ok((journal, contents.records))
    }

    pub fn append_records(
        &mut self,
        values: impl IntoIterator<Item = PieceValue>,
    ) -> io::Result<()> {
        if let Some(kind) = self.write_error {
            return Err(kind.into());
        }
        let text = self.header.serialize_records(values);
        self.write_lines(&text).inspect_err(|error| self.write_error = Some(error.kind()))
    }

    fn write_lines(&mut self, text: &str) -> io::Result<()> {
        if let Some(tail) = self.unrepaired_tail.take() {
            self.repair_tail(tail)?;
        }
        self.file.write_all(text.as_bytes())?;
        if self.last_sync.elapsed() >= SYNC_INTERVAL { self.sync_data() } else { Ok(()) }
    }

    /// Removes a torn last line, or adds a missing line break.
    fn repair_tail(&mut self, tail: Tail) -> io::Result<()> {
        // If the length has changed, another process without a lock has completed or repaired it.
        if self.file.metadata()?.len() == tail.valid_length + tail.torn_length {
            if tail.torn_length > 0 {
                self.file.set_len(tail.valid_length)?;
            } else if tail.lacks_newline {
                self.file.write_all(b"\n")?;
            }
        }
        io::Seek::seek(&mut self.file, io::SeekFrom::End(0)).map(drop)
    }

    pub fn sync_data(&mut self) -> io::Result<()> {
        self.last_sync = Instant::now();
        self.file.sync_data()
    }
}

#[cfg(not(windows))]
fn open_for_append(path: &Path) -> Result<File, FileError> {
    Ok(File::options().read(true).append(true).open(path)?)
}

/// Windows cannot truncate a file in append mode, so `repair_tail` seeks to the end instead.
#[cfg(windows)]
fn open_for_append(path: &Path) -> Result<File, FileError> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match File::options().read(true).write(true).share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(FileError::Locked)
        }
        result => Ok(result?),
    }
}

/// Reads the journal at `path` without locking it, so a running count may be appending to it.
pub fn read_journal(path: &Path, header: Header) -> Result<Contents, FileError> {
    check_regular_file(path)?;
    let contents = format::parse_journal(BufReader::new(File::open(path)?))?;
    contents.check_header(header)?;
    Ok(contents)
}

/// Opening a named pipe would block, and a device must not be written to.
fn check_regular_file(path: &Path) -> Result<(), FileError> {
    if path.is_file() { Ok(()) } else { Err(FileError::NotARegularFile) }
}

/// Creates `path` atomically with the contents `text`, unless another process has just created it.
pub fn create_journal(path: &Path, text: &str, calls: SystemCalls) -> io::Result<()> {
    match queens_file_io::stage_file(path, text.as_bytes())?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
            return Err(failure.error);
        }
        _ => {}
    }
    // The directory entry should survive a power failure too, where the file system can sync it.
    match (calls.sync_directory)(&std::path::absolute(path)?.with_file_name(".")) {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        result => result,
    }
}
