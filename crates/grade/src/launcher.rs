//! Starting a compiler or a program, with its own working directory and any sandbox.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use queens_core::Cancel;
use queens_runner::{Error, Execution, Invocation, Sandbox, Spool, Termination};
use tempfile::TempDir;

use crate::toolchain::Toolchain;

const SYSTEM_SEARCH_DIRECTORIES: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// How builds and runs are confined.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// They have the user's environment and permissions.
    None,
    /// They run in the sandbox.
    Sandbox {
        /// What stays unreadable, even below a system directory or a toolchain.
        denied_paths: Vec<PathBuf>,
    },
}

/// A temporary directory that is removed even if a program took away its permissions.
pub struct ScratchDirectory(TempDir);

impl ScratchDirectory {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        // The name has no digit, which could pass for a count when a program prints its own path.
        let random_bytes = RandomState::new().hash_one(()).to_le_bytes();
        let nibbles = random_bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
        let name = format!("queens-{}", String::from_iter(nibbles.map(|it| char::from(b'a' + it))));
        let mut builder = tempfile::Builder::new();
        builder.prefix(&name).rand_bytes(0);
        // Other users must not read the copies of submissions.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.tempdir_in(parent).map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for ScratchDirectory {
    fn drop(&mut self) {
        if fs::remove_dir_all(self.path()).is_ok() {
            return;
        }
        // `TempDir` tries again once this has made each directory accessible.
        #[cfg(unix)]
        {
            let mut directories = vec![self.path().to_owned()];
            while let Some(directory) = directories.pop() {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(0o700);
                let _ = fs::set_permissions(&directory, mode);
                let entries = fs::read_dir(directory).into_iter().flatten().flatten();
                let children = entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
                directories.extend(children.map(|entry| entry.path()));
            }
        }
    }
}

/// Starts the processes of one source.
pub struct Launcher<'a> {
    pub isolation: &'a Isolation,
    pub toolchain: &'a Toolchain,
    /// Where temporary directories are made.
    pub root_directory: &'a Path,
    pub support_directory: &'a Path,
    pub cancel: &'a Cancel,
    /// If there is one, a timeout sets it and cancels the test, which must then be repeated alone.
    pub timeout_flag: Option<&'a Cell<bool>>,
}

impl Launcher<'_> {
    /// Runs a built program in a new, empty directory.
    pub fn run_program(
        &self,
        invocation: Invocation,
        build_directory: &Path,
    ) -> Result<Execution, Error> {
        let directory = ScratchDirectory::create_in(self.root_directory)?;
        self.run_in(invocation, directory.path(), build_directory)
    }

    /// Runs `invocation` in `directory`. Messages name files relative to `build_directory`.
    pub fn run_in(
        &self,
        invocation: Invocation,
        directory: &Path,
        build_directory: &Path,
    ) -> Result<Execution, Error> {
        let invocation = Invocation {
            working_directory: Some(directory.into()),
            sandbox: self.build_sandbox(build_directory)?,
            ..invocation
        };
        let mut execution = invocation.run(self.cancel)?;
        if let (Termination::TimedOut, Some(flag)) = (execution.termination, self.timeout_flag) {
            flag.set(true);
            return Err(Error::Cancelled);
        }
        let mut stderr = execution.stderr.read_tail(usize::MAX);
        for prefix in [build_directory, self.support_directory] {
            for separator in ["/./", "/"] {
                stderr = stderr.replace(&format!("{}{separator}", prefix.display()), "");
            }
        }
        execution.stderr = Spool::from(stderr.into_bytes());
        Ok(execution)
    }

    fn build_sandbox(&self, build_directory: &Path) -> io::Result<Option<Sandbox>> {
        let Isolation::Sandbox { denied_paths } = self.isolation else { return Ok(None) };
        let toolchain = self.toolchain;
        let search_directories = toolchain.search_directories.iter().map(PathBuf::as_path);
        let search_path =
            env::join_paths(search_directories.chain(SYSTEM_SEARCH_DIRECTORIES.map(Path::new)))
                .map_err(io::Error::other)?;
        let own_paths = [build_directory, self.support_directory].map(PathBuf::from);
        let private_paths = env::home_dir().into_iter().chain([self.root_directory.into()]);
        Ok(Some(Sandbox {
            environment: vec![("PATH".into(), search_path), ("LANG".into(), "C.UTF-8".into())],
            readable_paths: toolchain.readable_paths.iter().cloned().chain(own_paths).collect(),
            denied_paths: denied_paths.iter().cloned().chain(private_paths).collect(),
            ..Sandbox::default()
        }))
    }
}
