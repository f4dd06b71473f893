//! The global allocator's bookkeeping. Its `GlobalAlloc` implementation is in [`crate::os`].

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

static IS_MEASURING: AtomicBool = AtomicBool::new(false);
/// Bytes allocated less bytes freed since the measurement began.
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

/// The system allocator, with a handler for failures and support for [`measure_peak_allocation`].
/// Outside a measurement it adds two predictable branches to a call.
pub struct Allocator {
    /// Called with the size of a request that failed, even one from `try_reserve`. It must not
    /// allocate. It is `extern "C"` so that it cannot unwind.
    pub on_failure: extern "C" fn(usize) -> !,
}

impl Allocator {
    /// Records the result of a request that grows a block from `old_size` to `new_size` bytes.
    #[inline]
    pub(crate) fn record(&self, pointer: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
        if pointer.is_null() {
            (self.on_failure)(new_size);
        }
        if IS_MEASURING.load(Relaxed) {
            let change = new_size as isize - old_size as isize;
            PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(change, Relaxed) + change, Relaxed);
        }
        pointer
    }
}

/// Runs `work`, and returns its result and the peak of live heap bytes above their number at the
/// start, over all threads.
///
/// The peak is 0 unless [`Allocator`] is the global allocator. Allocation is slower during a
/// measurement. Measurements run one at a time, and must not be nested.
pub fn measure_peak_allocation<T>(work: impl FnOnce() -> T) -> (T, u64) {
    static MEASUREMENT: Mutex<()> = Mutex::new(());
    let _guard = MEASUREMENT.lock();
    LIVE_BYTES.store(0, Relaxed);
    PEAK_BYTES.store(0, Relaxed);
    IS_MEASURING.store(true, Relaxed);
    let result = work();
    IS_MEASURING.store(false, Relaxed);
    (result, PEAK_BYTES.load(Relaxed) as u64)
}
