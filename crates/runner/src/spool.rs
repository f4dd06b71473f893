//! Output that has been stored for reading any number of times.
//!
//! A test may hold 100,000 spools, so a spool can have neither a large buffer nor a descriptor of
//! its own. Small spools stay in memory up to a budget for the process. The others are extents of
//! unlinked temporary files, which several spools share and the last of them closes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

/// The size of a write to disk, and of the largest spool in memory.
const BLOCK_BYTES: usize = 128 << 10;
/// The budget for all spools in memory.
const MAX_TOTAL_MEMORY_BYTES: usize = 16 << 20;
/// A spool this small stays in memory even past the budget.
const MAX_TINY_BYTES: usize = 128;
/// A shared file takes no more extents once it has this length.
const MAX_SHARED_FILE_BYTES: u64 = 256 << 20;
/// Past this length a spool continues in a file of its own, whose space is freed with it.
const MAX_SHARED_SPOOL_BYTES: u64 = 16 << 20;

static TOTAL_MEMORY_BYTES: AtomicUsize = AtomicUsize::new(0);
static SHARED_FILE: Mutex<Weak<SpoolFile>> = Mutex::new(Weak::new());

/// Immutable bytes, in memory if they are few and otherwise in an unlinked temporary file. Clones
/// share the storage.
#[derive(Clone, Debug)]
pub struct Spool(Arc<Storage>);

#[derive(Debug)]
enum Storage {
    Memory(Box<[u8]>),
    Extents(Vec<Extent>),
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Self::Memory(bytes) = self {
            TOTAL_MEMORY_BYTES.fetch_sub(bytes.len(), Ordering::Relaxed);
        }
    }
}

/// Bytes `start..end` of a spool, stored from `file_offset` on.
#[derive(Debug)]
struct Extent {
    file: Arc<SpoolFile>,
    file_offset: u64,
    start: u64,
    end: u64,
}

impl Spool {
    /// The number of bytes.
    pub fn len(&self) -> u64 {
        match &*self.0 {
            Storage::Memory(bytes) => bytes.len() as u64,
            Storage::Extents(extents) => extents.last().map_or(0, |extent| extent.end),
        }
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns an unbuffered reader at the first byte. Readers are independent of each other.
    pub fn open(&self) -> impl Read + Send + use<> {
        SpoolReader { spool: self.clone(), position: 0 }
    }

    /// Returns the first `max_bytes` bytes, or fewer if the temporary file cannot be read.
    pub fn read_head(&self, max_bytes: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = self.open().take(max_bytes as u64).read_to_end(&mut bytes);
        bytes
    }

    /// Returns the last `max_bytes` bytes as text, with invalid UTF-8 replaced and nothing escaped.
    /// The text ends early if the temporary file cannot be read.
    pub fn read_tail(&self, max_bytes: usize) -> String {
        let position = self.len().saturating_sub(max_bytes as u64);
        let mut bytes = Vec::new();
        let _ = SpoolReader { spool: self.clone(), position }.read_to_end(&mut bytes);
        let is_continuation = |byte: &&u8| position > 0 && **byte & 0xc0 == 0x80;
        let partial_length = bytes.iter().take(3).take_while(is_continuation).count();
        String::from_utf8_lossy(&bytes[partial_length..]).into_owned()
    }
}

/// Keeps `bytes` in memory, whatever their length.
impl From<Vec<u8>> for Spool {
    fn from(bytes: Vec<u8>) -> Self {
        TOTAL_MEMORY_BYTES.fetch_add(bytes.len(), Ordering::Relaxed);
        Self(Arc::new(Storage::Memory(bytes.into())))
    }
}

struct SpoolReader {
    spool: Spool,
    position: u64,
}

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match &*self.spool.0 {
            Storage::Memory(bytes) => (&bytes[self.position as usize..]).read(buffer)?,
            Storage::Extents(extents) => {
                let index = extents.partition_point(|extent| extent.end <= self.position);
                let Some(extent) = extents.get(index) else { return Ok(0) };
                let length = buffer.len().min((extent.end - self.position) as usize);
                let offset = extent.file_offset + (self.position - extent.start);
                extent.file.read_at(&mut buffer[..length], offset)?
            }
        };
        self.position += length as u64;
        Ok(length)
    }
}

/// An unlinked, append-only temporary file.
#[derive(Debug)]
struct SpoolFile {
    file: File,
    length: Mutex<u64>,
}

impl SpoolFile {
    fn create() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { file: tempfile::tempfile()?, length: Mutex::new(0) }))
    }

    fn get_shared() -> io::Result<Arc<Self>> {
        let mut shared = SHARED_FILE.lock().expect("no holder panics");
        let has_capacity = |file: &Arc<Self>| {
            *file.length.lock().expect("no holder panics") < MAX_SHARED_FILE_BYTES
        };
        let file = shared.upgrade().filter(has_capacity).map_or_else(Self::create, Ok)?;
        *shared = Arc::downgrade(&file);
        Ok(file)
    }

    /// Appends `bytes`, and returns their offset.
    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        let offset = {
            let mut length = self.length.lock().expect("no holder panics");
            *length += bytes.len() as u64;
            *length - bytes.len() as u64
        };
        #[cfg(unix)]
        std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, offset)?;
        #[cfg(windows)]
        if std::os::windows::fs::FileExt::seek_write(&self.file, bytes, offset)? < bytes.len() {
            return Err(io::ErrorKind::WriteZero.into());
        }
        Ok(offset)
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::read_at(&self.file, buffer, offset);
        #[cfg(windows)]
        return std::os::windows::fs::FileExt::seek_read(&self.file, buffer, offset);
    }
}

/// Builds a [`Spool`].
#[derive(Default)]
pub(crate) struct SpoolWriter {
    buffer: Vec<u8>,
    extents: Vec<Extent>,
}

impl SpoolWriter {
    pub fn finish(mut self) -> io::Result<Spool> {
        let total_bytes = TOTAL_MEMORY_BYTES.load(Ordering::Relaxed) + self.buffer.len();
        let fits_in_memory =
            self.buffer.len() <= MAX_TINY_BYTES || total_bytes <= MAX_TOTAL_MEMORY_BYTES;
        if self.extents.is_empty() && fits_in_memory {
            // A copy, because shrinking a large buffer in place fragments the heap.
            return Ok(Spool::from(self.buffer.clone()));
        }
        self.flush()?;
        self.extents.shrink_to_fit();
        Ok(Spool(Arc::new(Storage::Extents(self.extents))))
    }

    fn store_buffer(&self) -> io::Result<Extent> {
        let start = self.extents.last().map_or(0, |extent| extent.end);
        let file = match self.extents.last() {
            Some(last) if last.start >= MAX_SHARED_SPOOL_BYTES => Arc::clone(&last.file),
            _ if start >= MAX_SHARED_SPOOL_BYTES => SpoolFile::create()?,
            _ => SpoolFile::get_shared()?,
        };
        let file_offset = file.append(&self.buffer)?;
        Ok(Extent { file, file_offset, start, end: start + self.buffer.len() as u64 })
    }
}

impl Write for SpoolWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() > BLOCK_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.buffer.is_empty() {
            let extent = self.store_buffer().map_err(|error| {
                let directory = std::env::temp_dir();
                let message = format!("cannot spool output in {}: {error}", directory.display());
                io::Error::other(message)
            })?;
            self.extents.push(extent);
            self.buffer.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write_spool(mut reader: impl Read) -> Spool {
        let mut writer = SpoolWriter::default();
        io::copy(&mut reader, &mut writer).unwrap();
        writer.finish().unwrap()
    }

    #[test]
    fn spools_written_concurrently_read_back_twice() {
        std::thread::scope(|scope| {
            for length in [0, 1, 128 << 10, (128 << 10) + 1, 1_000_000, 3_000_001, 17_500_000] {
                scope.spawn(move || {
                    let bytes =
                        Vec::from_iter((0..length).map(|index| ((index + length) % 251) as u8));
                    let spool = write_spool(&bytes[..]);
                    assert_eq!(spool.len(), length as u64);
                    assert!(
                        spool.read_head(usize::MAX) == bytes
                            && spool.clone().read_head(usize::MAX) == bytes
                    );
                });
            }
        });
    }

    #[test]
    fn many_spools_share_a_few_descriptors() {
        let create_spool = |index| write_spool(io::repeat(index as u8).take(2000));
        let spools = Vec::from_iter((0..20_000).map(create_spool));
        #[cfg(target_os = "linux")]
        assert!(std::fs::read_dir("/proc/self/fd").unwrap().count() < 100);
        for (index, spool) in spools.iter().enumerate() {
            assert!(spool.read_head(usize::MAX) == [index as u8; 2000], "{index}");
        }
    }

    #[test]
    fn a_tail_starts_at_a_character_boundary() {
        let spool = Spool::from("a♛b".as_bytes().to_vec());
        assert_eq!([0, 3, 4, 99].map(|length| spool.read_tail(length)), ["", "b", "♛b", "a♛b"]);
    }
}
