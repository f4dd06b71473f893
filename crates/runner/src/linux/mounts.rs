//! A private mount namespace, which adds two things to Landlock where the system allows one:
//! read-only mounts, which also deny `chmod` and `utime`, and a `/dev/shm` for each run, which
//! POSIX semaphores and so Python's `multiprocessing` need.

use std::path::Path;
use std::{fs, io};

use nix::sched::{CloneFlags, unshare};
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::process::{getegid, geteuid};

use super::protocol::SandboxRequest;
use crate::os;

const SHARED_MEMORY_DIRECTORY: &str = "/dev/shm";

/// Moves this process into a new mount namespace, and adds the private `/dev/shm` to the writable
/// paths of `request`. After an error the process may be partly moved, and must not start a program.
pub(super) fn enter_mount_namespace(request: &mut SandboxRequest) -> io::Result<()> {
    let user = geteuid();
    let group = getegid();
    if user.is_root() {
        unshare(CloneFlags::CLONE_NEWNS)?;
    } else {
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    }
    // First, so that none of the changes below reaches the original namespace.
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let directory = Path::new(&request.working_directory);
    mount_bind(directory, directory)?;
    os::set_mounts_read_only(Path::new("/"), true)?;
    os::set_mounts_read_only(directory, false)?;

    // A new mount would hide any of the run's own paths below it.
    let shared_memory = Path::new(SHARED_MEMORY_DIRECTORY);
    let mut paths = request.readable_paths.iter().chain([&request.working_directory]);
    if shared_memory.is_dir() && !paths.any(|path| Path::new(path).starts_with(shared_memory)) {
        let flags = MountFlags::NOSUID | MountFlags::NODEV;
        mount("tmpfs", shared_memory, "tmpfs", flags, c"size=64m,nr_inodes=4096")?;
        request.writable_directories.push(shared_memory.into());
    }
    Ok(())
}
