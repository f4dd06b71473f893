//! The limit on the threads that a solver starts.

use std::num::NonZeroUsize;
use std::thread;

/// The work is CPU-bound, so more threads per core only add contention and memory.
const MAX_THREADS_PER_CORE: usize = 2;
/// Address space to allow for each thread. glibc reserves a 64 MiB arena for a thread and maps twice
/// that to align it; the stack and the kernel's buffers come on top.
const ADDRESS_SPACE_PER_THREAD: u64 = 160 << 20;

/// Returns `requested_count`, reduced to what this process's cores and address space support.
pub fn limit_thread_count(requested_count: usize) -> usize {
    if requested_count == 1 {
        return 1;
    }
    let core_count = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    requested_count.min(get_max_thread_count(core_count, get_address_space_limit()))
}

fn get_max_thread_count(core_count: usize, address_space_limit: u64) -> usize {
    let max_for_cores = (MAX_THREADS_PER_CORE * core_count) as u64;
    (address_space_limit / ADDRESS_SPACE_PER_THREAD).clamp(1, max_for_cores) as usize
}

/// Returns `ulimit -v` in bytes, or `u64::MAX` if there is no limit.
fn get_address_space_limit() -> u64 {
    #[cfg(target_os = "linux")]
    if let Ok((soft_limit, _)) =
        nix::sys::resource::getrlimit(nix::sys::resource::Resource::RLIMIT_AS)
        && soft_limit != nix::sys::resource::RLIM_INFINITY
    {
        return soft_limit as _;
    }
    u64::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thread_count_is_limited_by_cores_and_address_space() {
        assert_eq!(get_max_thread_count(2, u64::MAX), 4);
        assert_eq!(get_max_thread_count(64, 1_024_000_000), 6);
        assert_eq!(get_max_thread_count(64, 50_000_000), 1);
        let core_count = thread::available_parallelism().unwrap().get();
        assert!(limit_thread_count(100_000) <= 2 * core_count);
    }
}
