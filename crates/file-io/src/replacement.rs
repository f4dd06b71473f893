//! Replacing a file in one step.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::identity::{ResolvedPath, duplicate_standard_stream, resolve_path};

/// How a path is written.
#[derive(Debug)]
pub(crate) enum Destination {
    /// By renaming a temporary file that has the owner and mode of the `previous` one, if any.
    Replace { path: PathBuf, previous: Option<Metadata> },
    /// In place, because the directory is not writable or the owner could not be kept.
    Overwrite(PathBuf),
    /// By appending to a device, a FIFO or an open descriptor.
    Append(PathBuf),
    /// Through this process's standard output or standard error.
    StandardStream(File),
}

impl Destination {
    /// Chooses how to write `path`, and checks that it is possible without changing the file.
    pub fn probe(path: &Path) -> io::Result<Self> {
        if let Some(stream) = duplicate_standard_stream(path) {
            return Ok(Self::StandardStream(stream));
        }
        let previous = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            result => Some(result?),
        };
        if let Some(metadata) = &previous {
            if metadata.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            // The mode is checked too, since root may open any file for writing.
            if metadata.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            if !metadata.is_file() {
                return Ok(Self::Append(path.into()));
            }
            File::options().append(true).open(path)?;
        }
        let path = match resolve_path(path)? {
            ResolvedPath::Named(path) => path,
            ResolvedPath::Descriptor { is_writable: true } => return Ok(Self::Append(path.into())),
            ResolvedPath::Descriptor { .. } => {
                return Err(io::Error::other("the descriptor is not open for writing"));
            }
        };
        match create_temporary_file(&path, previous.as_ref()) {
            Ok(_) => Ok(Self::Replace { path, previous }),
            Err(_) if previous.is_some() => Ok(Self::Overwrite(path)),
            // The bare kind, because the error names the temporary file.
            Err(error) => Err(error.kind().into()),
        }
    }

    /// The path of the regular file that a write replaces.
    pub fn get_replaced_path(&self) -> Option<&Path> {
        match self {
            Self::Replace { path, .. } | Self::Overwrite(path) => Some(path),
            Self::Append(_) | Self::StandardStream(_) => None,
        }
    }

    pub fn write(&self, contents: &[u8]) -> io::Result<()> {
        match self {
            Self::Replace { path, previous } => {
                let file = create_temporary_file(path, previous.as_ref())?;
                write_durably(file.as_file(), contents)?;
                match file.persist(path).map_err(|failure| failure.error) {
                    // A file that is mounted into a container cannot be renamed over.
                    Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                        fs::write(path, contents)
                    }
                    result => result.map(drop),
                }
            }
            Self::Overwrite(path) => write_durably(&File::create(path)?, contents),
            Self::Append(path) => File::options().append(true).open(path)?.write_all(contents),
            Self::StandardStream(stream) => {
                io::stdout().flush()?;
                { stream }.write_all(contents)
            }
        }
    }

    /// Removes the earlier file, or empties it if it cannot be removed. Streams are left alone.
    pub fn invalidate(&self) -> io::Result<()> {
        match self {
            Self::Replace { path, .. } => match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => fs::write(path, b""),
                _ => Ok(()),
            },
            Self::Overwrite(path) => fs::write(path, b""),
            Self::Append(_) | Self::StandardStream(_) => Ok(()),
        }
    }
}

/// Returns a temporary file beside `path` with `contents` synced to disk, ready to be renamed.
pub fn stage_file(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let file = create_temporary_file(path, None)?;
    write_durably(file.as_file(), contents)?;
    Ok(file)
}

fn write_durably(mut file: &File, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents)?;
    file.sync_all()
}

/// Creates an empty file beside `path`, with the owner and mode of `previous` if given.
fn create_temporary_file(path: &Path, previous: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let directory = std::path::absolute(path)?.with_file_name("");
    // `create_new` applies the umask, where tempfile's own mode is 0600.
    let file = tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
    if let Some(previous) = previous {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let current = file.as_file().metadata()?;
            if current.uid() != previous.uid() || current.gid() != previous.gid() {
                fchown(file.as_file(), Some(previous.uid()), Some(previous.gid()))?;
            }
        }
        file.as_file().set_permissions(previous.permissions())?;
    }
    Ok(file)
}
