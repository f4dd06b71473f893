//! Finding a language's compiler or interpreter, and the files that it needs.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use queens_core::Cancel;
use queens_runner::{Invocation, Termination};

use crate::language::{Language, Locate};

const LOCATE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_LOCATE_OUTPUT_BYTES: usize = 64 << 10;
/// What a toolchain may use of a prefix that also holds the user's own files.
const SHARED_PREFIX_DIRECTORIES: [&str; 5] = ["bin", "include", "lib", "lib64", "libexec"];

/// An installed compiler or interpreter.
pub struct Toolchain {
    /// The real executable, never a version manager's shim, which is slow and needs the user's
    /// environment.
    pub executable: PathBuf,
    /// The directories of it and its helpers.
    pub search_directories: Vec<PathBuf>,
    /// Their installations.
    pub readable_paths: Vec<PathBuf>,
}

impl Toolchain {
    /// Finds the toolchain on `PATH`. Its own command runs in the empty `directory`, so that no
    /// submission's configuration file can choose what is run. An error names what to install.
    pub fn find(language: &Language, directory: &Path, cancel: &Cancel) -> Result<Self, String> {
        let Language { name, install, tool, .. } = language;
        let find_command = |commands: &[String]| {
            let path =
                commands.iter().find_map(|it| std::path::absolute(which::which(it).ok()?).ok());
            path.ok_or_else(|| {
                format!("{name} needs {}, which is not on PATH; install {install}", commands[0])
            })
        };
        let command = find_command(&tool.commands)?;
        let mut executables = match &tool.locate {
            None => Vec::new(),
            Some(locate) => {
                locate_executables(&command, locate, directory, cancel).map_err(|cause| {
                    format!(
                        "{name} needs {}, which fails ({cause}); install {install}",
                        command.display()
                    )
                })?
            }
        };
        if executables.is_empty() {
            executables.push(command);
        }
        if let Some(helper) = tool.helper.clone().filter(|_| cfg!(unix)) {
            executables.push(find_command(&[helper])?);
        }
        let targets = executables.iter().filter_map(|path| path.canonicalize().ok());
        let readable_paths =
            targets.chain(executables.clone()).flat_map(|it| list_installation(&it));
        let search_directories = executables.iter().filter_map(|path| path.parent());
        Ok(Self {
            search_directories: search_directories.map(Path::to_owned).unique().collect(),
            readable_paths: readable_paths.unique().collect(),
            executable: executables.swap_remove(0),
        })
    }
}

fn locate_executables(
    command: &Path,
    locate: &Locate,
    directory: &Path,
    cancel: &Cancel,
) -> Result<Vec<PathBuf>, String> {
    let arguments = [&[command.to_string_lossy().into_owned()], &locate.arguments[..]].concat();
    let invocation = Invocation {
        working_directory: Some(directory.into()),
        ..Invocation::new(arguments, LOCATE_TIMEOUT)
    };
    let execution = invocation.run(cancel).map_err(|error| error.to_string())?;
    let [stdout, stderr] =
        [execution.stdout, execution.stderr].map(|it| it.read_tail(MAX_LOCATE_OUTPUT_BYTES));
    if !matches!(execution.termination, Termination::Exited(status) if status.success()) {
        return Err(stderr.lines().next().unwrap_or("with no message").into());
    }
    let output = stdout + &stderr;
    let paths = locate.pattern.0.captures_iter(&output).map(|found| {
        let mut path = String::new();
        found.expand(&locate.path, &mut path);
        PathBuf::from(path)
    });
    Ok(paths.filter(|path| path.is_absolute() && path.is_file()).collect())
}

/// Returns the installation that `executable` belongs to: the parent of its `bin` directory. If that
/// is the home directory or `~/.local`, only the subdirectories that hold software are returned.
fn list_installation(executable: &Path) -> Vec<PathBuf> {
    let directory = executable.parent().filter(|directory| directory.ends_with("bin"));
    let Some(prefix) = directory.and_then(|it| it.parent()?.canonicalize().ok()) else {
        return vec![executable.into()];
    };
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    if prefix.parent().is_none() || home.is_some_and(|it| it.join(".local").starts_with(&prefix)) {
        SHARED_PREFIX_DIRECTORIES.iter().map(|name| prefix.join(name)).collect()
    } else {
        vec![prefix]
    }
}
