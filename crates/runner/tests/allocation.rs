//! The allocator's peak. This file has one test, since other threads' allocations would count.

use std::hint::black_box;

use queens_runner::{Allocator, measure_peak_allocation};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { on_failure: abort_test };

extern "C" fn abort_test(_size: usize) -> ! {
    std::process::abort()
}

#[test]
fn the_peak_counts_live_bytes_above_the_start() {
    let _earlier = black_box(vec![1_u8; 8_000_000]);
    let ((), peak) = measure_peak_allocation(|| {
        drop(black_box(vec![0_u8; 2_000_000]));
        let mut grown = black_box(vec![1_u8; 1_000_000]);
        grown.reserve_exact(2_000_000);
        black_box(grown);
    });
    // The test harness's own thread may allocate or free a little meanwhile.
    assert!(peak.abs_diff(3_000_000) < 10_000, "{peak}");
    assert!(measure_peak_allocation(|| ()).1 < 10_000);
}
