//! Process-wide state: signal dispositions, standard output and the C library's heap.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use queens_core::Cancel;

/// What the signal handler sets.
static SIGNAL_CANCEL: OnceLock<Cancel> = OnceLock::new();
/// Set before `main`, because Rust's runtime then opens `/dev/null` on a closed descriptor.
pub(crate) static WAS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Undoes inherited state that would make a command fail wrongly or silently. Call it at the start
/// of `main`, before any thread starts.
///
/// - An ignored SIGCHLD, which makes the kernel discard exit statuses, gets its default back.
/// - Under `ulimit -v`, glibc keeps one heap instead of reserving 64 MiB for each thread.
/// - On Linux, if [`was_stdout_closed`], writes to standard output fail with
///   [`StorageFull`](io::ErrorKind::StorageFull). The standard library would report success.
pub fn prepare_process() {
    #[cfg(unix)]
    crate::os::reset_child_signal();
    #[cfg(target_os = "linux")]
    {
        #[cfg(target_env = "gnu")]
        if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
            crate::os::use_single_malloc_arena();
        }
        if was_stdout_closed()
            && let Ok(device) = std::fs::File::options().write(true).open("/dev/full")
        {
            let _ = rustix::stdio::dup2_stdout(device);
        }
    }
}

/// Whether standard output was closed, or not open for writing, when this process started. It is
/// always `false` on systems other than Linux.
pub fn was_stdout_closed() -> bool {
    WAS_STDOUT_CLOSED.load(Ordering::Relaxed)
}

/// Makes SIGINT, SIGTERM, SIGQUIT and SIGHUP set `cancel` instead of ending this process. A SIGHUP
/// that is ignored, as under `nohup`, stays ignored. On Windows the same holds for Ctrl-C.
///
/// # Errors
/// If this is the second call, or the handler cannot be installed.
pub fn cancel_on_signals(cancel: &Cancel) -> io::Result<()> {
    SIGNAL_CANCEL
        .set(cancel.clone())
        .map_err(|_| io::Error::other("the signal handler is already installed"))?;
    #[cfg(unix)]
    return crate::os::install_cancel_handler();
    #[cfg(windows)]
    return ctrlc::set_handler(request_cancellation).map_err(io::Error::other);
}

/// Async-signal-safe: it is one atomic load and one atomic store.
pub(crate) fn request_cancellation() {
    if let Some(cancel) = SIGNAL_CANCEL.get() {
        cancel.cancel();
    }
}
