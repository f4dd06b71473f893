//! Running out of memory or threads: exit status 2 with a message, instead of an abort or a panic.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::{panic, process};

use queens_runner::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { on_failure: exit_out_of_memory };

/// How the standard library's panic messages begin when a thread, or its signal stack, cannot be
/// created. The second and third are raised in the new thread, where no caller can handle them.
const THREAD_FAILURE_PREFIXES: [&str; 3] = [
    "failed to spawn thread",
    "failed to allocate an alternative stack",
    "failed to set up alternative stack guard page",
];

extern "C" fn exit_out_of_memory(size: usize) -> ! {
    exit_with_error(format_args!("out of memory: cannot allocate {size} bytes"))
}

/// Makes a failure to create a thread exit with status 2. Other panics are reported as before.
pub fn install_panic_hook() {
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let message = info.payload_as_str().unwrap_or_default();
        if THREAD_FAILURE_PREFIXES.iter().any(|prefix| message.starts_with(prefix)) {
            exit_with_error(format_args!("out of memory or threads: {message}"));
        }
        default_hook(info);
    }));
}

/// Does not allocate. The lock is never released, so only one thread prints.
fn exit_with_error(message: Arguments) -> ! {
    let mut stderr = io::stderr().lock();
    let _ = writeln!(stderr, "error: {message}");
    process::exit(crate::ERROR_STATUS.into())
}
