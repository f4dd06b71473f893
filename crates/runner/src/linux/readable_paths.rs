//! Turns readable and denied paths into a plain list of readable ones, since Landlock has no rule
//! that denies.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Sandbox;

const SYSTEM_PATHS: [&str; 16] = [
    "/bin",
    "/dev/random",
    "/dev/urandom",
    "/etc",
    "/gnu/store",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/opt",
    "/proc",
    "/sbin",
    "/snap",
    "/sys",
    "/usr",
];

/// Returns paths whose subtrees cover everything readable and nothing denied.
pub(super) fn list_readable_paths(sandbox: &Sandbox) -> Vec<OsString> {
    let denied_paths =
        Vec::from_iter(sandbox.denied_paths.iter().filter_map(|path| resolve_path(path)));
    let system_paths = SYSTEM_PATHS.iter().map(Path::new);
    let roots = system_paths.chain(sandbox.readable_paths.iter().map(PathBuf::as_path));
    let mut paths = Vec::new();
    for root in roots.filter_map(|root| root.canonicalize().ok()) {
        add_subtree(root, &denied_paths, &mut paths);
    }
    paths
}

/// Resolves the symbolic links of a path that may not exist yet.
fn resolve_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(resolve_path(path.parent()?)?.join(path.file_name()?)))
}

/// Adds `root`, or if a denied path lies below it, each of its entries in the same way.
fn add_subtree(root: PathBuf, denied_paths: &[PathBuf], paths: &mut Vec<OsString>) {
    if !denied_paths.iter().any(|denied| denied.starts_with(&root)) {
        paths.push(root.into());
    } else if !denied_paths.contains(&root) {
        // A rule on a symbolic link would apply to its target, which may be denied.
        let entries = fs::read_dir(&root).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        {
            add_subtree(entry.path(), denied_paths, paths);
        }
    }
}
