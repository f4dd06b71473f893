//! The boundary with the operating system and the C library: all of this crate's `unsafe` code.

#![allow(unsafe_code, reason = "allocation, signals and fork have no safe interface")]

use std::alloc::{GlobalAlloc, Layout, System};

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(unix)]
pub(crate) use unix::*;

use crate::Allocator;

// SAFETY: each method passes its arguments to `System` and returns its result unchanged, so the
// caller's obligations and the guarantees are `System`'s. `record` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.record(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.record(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        self.record(unsafe { System.realloc(pointer, layout, new_size) }, layout.size(), new_size)
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(self.record(pointer, layout.size(), 0), layout) }
    }
}

#[cfg(unix)]
mod unix {
    use std::{io, mem, ptr};

    use libc::{c_int, sighandler_t};

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and a null new action only queries.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Restores SIGCHLD's default disposition if it is ignored.
    pub fn reset_child_signal() {
        if is_ignored(libc::SIGCHLD) {
            // SAFETY: the default disposition runs no code in this process.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
        }
    }

    pub fn install_cancel_handler() -> io::Result<()> {
        extern "C" fn handle_signal(_signal: c_int) {
            crate::process_setup::request_cancellation();
        }
        let hangup = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT].into_iter().chain(hangup) {
            let handler = handle_signal as extern "C" fn(c_int) as sighandler_t;
            // SAFETY: the handler is async-signal-safe. `signal` has BSD semantics on Linux and
            // macOS: the handler stays installed, and system calls restart.
            if unsafe { libc::signal(signal, handler) } == libc::SIG_ERR {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::CString;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::{io, ptr};

    use crate::linux::supervisor;

    /// Whether this process is a supervisor, which never starts a thread.
    static IS_SUPERVISOR: AtomicBool = AtomicBool::new(false);

    // SAFETY: the loader calls the entries of `.init_array` as C functions, after the C library is
    // initialised. This one uses nothing that Rust's runtime sets up (`env::args`, SIGPIPE).
    #[used]
    #[unsafe(link_section = ".init_array")]
    static RUN_BEFORE_MAIN: extern "C" fn() = run_before_main;

    /// Turns a process that was started as a supervisor into one. Doing this before `main` lets any
    /// executable, a test included, use the crate without a hook of its own.
    extern "C" fn run_before_main() {
        if std::env::var_os(supervisor::MARKER_VARIABLE).is_some() {
            IS_SUPERVISOR.store(true, Ordering::Relaxed);
            let status = i32::from(supervisor::serve().is_err());
            // SAFETY: `_exit` has no preconditions.
            unsafe { libc::_exit(status) };
        }
        // SAFETY: `F_GETFL` only queries, and fails on a closed descriptor.
        let flags = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFL) };
        let is_closed = flags < 0 || flags & libc::O_ACCMODE == libc::O_RDONLY;
        crate::process_setup::WAS_STDOUT_CLOSED.store(is_closed, Ordering::Relaxed);
    }

    /// Spawns `command`, and runs `setup` in the child between `fork` and `exec`.
    ///
    /// # Panics
    /// Outside a supervisor.
    pub fn spawn_with_setup(
        mut command: Command,
        setup: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Child> {
        assert!(IS_SUPERVISOR.load(Ordering::Relaxed), "only a supervisor is single-threaded");
        // SAFETY: with one thread, no lock is held at the fork, so `setup` may run any safe code.
        unsafe { command.pre_exec(setup) }.spawn()
    }

    /// Splits this process's read-only file mappings into small ones, to keep its code out of a
    /// program's peak memory.
    ///
    /// Linux counts the pages that a child touches between `fork` and `exec` in the program's peak.
    /// One page fault can map a megabyte of a cached file, but never crosses the end of a mapping.
    /// Giving alternate chunks different advice makes each a mapping of its own.
    pub fn split_file_mappings() {
        const CHUNK_BYTES: usize = 64 << 10;
        let parse_range = |line: &str| {
            let (range, rest) = line.split_once(' ')?;
            let (start, end) = range.split_once('-')?;
            let start = usize::from_str_radix(start, 16).ok()?;
            let end = usize::from_str_radix(end, 16).ok()?;
            (rest.starts_with("r-") && rest.contains(" /")).then_some(start..end)
        };
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
        for range in maps.lines().filter_map(parse_range) {
            for start in range.clone().step_by(2 * CHUNK_BYTES) {
                let length = CHUNK_BYTES.min(range.end - start);
                // SAFETY: this advice only affects read-ahead, never the memory's contents.
                unsafe { libc::madvise(start as *mut _, length, libc::MADV_RANDOM) };
            }
        }
    }

    /// Marks every descriptor above standard error close-on-exec (Linux 5.11).
    pub fn close_inherited_descriptors_on_exec() -> io::Result<()> {
        // SAFETY: no descriptor is closed in this process image, and no memory is passed.
        let result =
            unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Sets or clears the read-only flag of the mount at `path` and those below it (Linux 5.12).
    pub fn set_mounts_read_only(path: &Path, is_read_only: bool) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        let flag = libc::MOUNT_ATTR_RDONLY;
        let attributes = libc::mount_attr {
            attr_set: if is_read_only { flag } else { 0 },
            attr_clr: if is_read_only { 0 } else { flag },
            propagation: 0,
            userns_fd: 0,
        };
        // SAFETY: the kernel only reads the string and the struct, whose size is passed with it.
        let result = unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                libc::AT_FDCWD,
                path.as_ptr(),
                libc::AT_RECURSIVE,
                &raw const attributes,
                size_of::<libc::mount_attr>(),
            )
        };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Returns the version of the kernel's Landlock interface.
    pub fn get_landlock_version() -> io::Result<u32> {
        const LANDLOCK_CREATE_RULESET_VERSION: u32 = 1;
        // SAFETY: with this flag, a null pointer and size 0, the call only queries.
        let version = unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                ptr::null::<u8>(),
                0_usize,
                LANDLOCK_CREATE_RULESET_VERSION,
            )
        };
        u32::try_from(version).map_err(|_| io::Error::last_os_error())
    }

    #[cfg(target_env = "gnu")]
    pub fn use_single_malloc_arena() {
        // SAFETY: this parameter only caps the arenas that are created later.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
