//! Which file a path refers to.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Linux's limit on the links in one path.
const MAX_LINK_COUNT: usize = 40;

/// Where a path leads.
pub(crate) enum ResolvedPath {
    /// An absolute path without symbolic links. The file need not exist.
    Named(PathBuf),
    /// An open descriptor, such as `/dev/stdout` or `/dev/fd/3`.
    Descriptor { is_writable: bool },
}

/// Follows the symbolic links of `path`, dangling ones included. Its directory must exist.
pub(crate) fn resolve_path(path: &Path) -> io::Result<ResolvedPath> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINK_COUNT {
        let has_trailing_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        let name = path.file_name().filter(|_| !has_trailing_separator);
        let name = name.ok_or(io::ErrorKind::IsADirectory)?;
        let directory = fs::canonicalize(path.with_file_name(""))?;
        let candidate = directory.join(name);
        if directory == Path::new("/dev/fd")
            || directory.starts_with("/proc") && directory.ends_with("fd")
        {
            // The entry's own mode shows how the descriptor was opened.
            let metadata = fs::symlink_metadata(candidate);
            let is_writable = metadata.is_ok_and(|metadata| !metadata.permissions().readonly());
            return Ok(ResolvedPath::Descriptor { is_writable });
        }
        match fs::read_link(&candidate) {
            Ok(target) => path = directory.join(target),
            Err(_) => return Ok(ResolvedPath::Named(candidate)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Whether both paths lead to one existing regular file, through links of either kind.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    // Only regular files are opened: opening a FIFO would block.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Whether standard input is redirected from the regular file at `path`.
pub(crate) fn is_stdin(path: &Path) -> bool {
    use same_file::Handle;
    path.is_file() && Handle::stdin().is_ok_and(|stdin| Handle::from_path(path).ok() == Some(stdin))
}

/// Duplicates standard output or standard error, if `path` leads to it. The duplicate shares the
/// stream's offset, so that neither overwrites the other's bytes.
#[cfg(unix)]
pub(crate) fn duplicate_standard_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let expected = fs::metadata(path).ok()?;
    [io::stdout().as_fd(), io::stderr().as_fd()].into_iter().find_map(|descriptor| {
        let file = File::from(descriptor.try_clone_to_owned().ok()?);
        let actual = file.metadata().ok()?;
        (actual.dev() == expected.dev() && actual.ino() == expected.ino()).then_some(file)
    })
}

#[cfg(not(unix))]
pub(crate) fn duplicate_standard_stream(_path: &Path) -> Option<File> {
    None
}
