//! Fitting a block of threads to the device.

use queens_core::Error;

use crate::create_unavailable_error;

/// The threads in a warp.
pub const WARP_SIZE: u32 = 32;
/// The most rows in a right block: `MAX_LEVEL` of `search.cuh`.
pub const MAX_RIGHT_ROWS: u32 = 11;
/// `QUEUE_CAPACITY` of `search.cuh`.
const QUEUE_CAPACITY: u32 = 64;
/// The kernel's discard cell needs table offsets that fit 16 bits.
const MAX_TABLE_BYTES: u32 = 1 << 16;
/// The padded size of that cell.
const DISCARD_BYTES: u32 = 16;
/// From compute capability 8.0 the driver reserves this much shared memory for each block.
const RESERVED_BYTES: u32 = 1 << 10;

/// What the device allows the kernel.
#[derive(Clone, Copy, Debug)]
pub struct DeviceLimits {
    pub multiprocessor_count: u32,
    pub shared_bytes_per_multiprocessor: u32,
    pub shared_bytes_per_block: u32,
    /// The most warps in a block. Registers set it, so it is also the most on a multiprocessor.
    pub max_warp_count: u32,
}

/// How the blocks of one piece are launched.
#[derive(Clone, Copy, Debug)]
pub struct BlockLayout {
    /// 2 if the table has planes for a pair of the major side's row sets, and otherwise 1.
    pub major_group_size: u32,
    /// The same for the minor side.
    pub minor_group_size: u32,
    pub warp_count: u32,
    /// The size of one warp's queues.
    pub queue_bytes: u32,
    pub shared_bytes: u32,
    /// How many blocks the device runs at once.
    pub resident_block_count: u32,
}

impl BlockLayout {
    /// Returns the layout with the highest expected throughput, for a table over `column_count` odd
    /// columns and right blocks of at most `row_count` rows.
    pub fn select(limits: DeviceLimits, column_count: u32, row_count: u32) -> Result<Self, Error> {
        assert!((2..=MAX_RIGHT_ROWS).contains(&row_count), "unsupported row_count {row_count}");
        let plane_bytes = 2 << column_count;
        let queue_bytes = (8 + 12 * (row_count - 2)) * QUEUE_CAPACITY;
        let create_layout = |major_group_size: u32, minor_group_size: u32, warp_count: u32| {
            let table_bytes = plane_bytes * major_group_size * minor_group_size;
            let shared_bytes = table_bytes + DISCARD_BYTES + warp_count * queue_bytes;
            let block_count = (limits.max_warp_count / warp_count)
                .min(limits.shared_bytes_per_multiprocessor / (shared_bytes + RESERVED_BYTES));
            let fits = table_bytes <= MAX_TABLE_BYTES
                && shared_bytes <= limits.shared_bytes_per_block
                && block_count > 0;
            fits.then_some(Self {
                major_group_size,
                minor_group_size,
                warp_count,
                queue_bytes,
                shared_bytes,
                resident_block_count: block_count * limits.multiprocessor_count,
            })
        };
        // Pairs on the minor side share the major colour's search, which is the longer one.
        let candidates = (1..=limits.max_warp_count).flat_map(|warp_count| {
            [(1, 1), (1, 2), (2, 2)].map(|(major, minor)| create_layout(major, minor, warp_count))
        });
        let throughput = |layout: &Self| layout.estimate_throughput(limits, column_count);
        candidates.flatten().max_by(|a, b| throughput(a).total_cmp(&throughput(b))).ok_or_else(
            || {
                create_unavailable_error(format!(
                    "this size needs {} bytes of shared memory for a block, and the device has {}",
                    plane_bytes + DISCARD_BYTES + queue_bytes,
                    limits.shared_bytes_per_block
                ))
            },
        )
    }

    /// Returns a relative throughput, from a rough model. It affects speed only.
    fn estimate_throughput(&self, limits: DeviceLimits, column_count: u32) -> f64 {
        let plane_count = f64::from(self.major_group_size * self.minor_group_size);
        let sharing_gain = plane_count.powf(0.27);
        // More resident warps hide more latency.
        let resident_warps =
            f64::from(self.warp_count * self.resident_block_count / limits.multiprocessor_count);
        let issue_rate = resident_warps / resident_warps.hypot(18.0);
        // Each warp ends a search with partly idle steps. A task's work grows with `column_count`.
        let task_work = plane_count * 8.0 * 4f64.powi(column_count as i32 - 11);
        sharing_gain * issue_rate * task_work / (task_work + f64::from(self.warp_count))
    }
}
