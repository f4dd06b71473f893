// The inner search of the colour split. Units, weights and pruning come from the host (plan.rs).
//
// For each unit, in plain form:
//
//     table = 0
//     for each placement of the minor colour:   table[its odd columns] += 1
//     for each set of odd columns:              table[set] *= weight(set)
//     for each placement of the major colour:   sum += table[the odd columns that it leaves unused]
//
// A colour's placements are found by backtracking: the host lists the placements of its left block,
// the roots, and the search adds a queen to each row of its right block.
//
// Optimisations:
//
//  1. A block of threads does one task with the table in shared memory, indexed by the set of
//     columns. All sets have one size, so column 0 is implied, which halves the table.
//  2. Row sets come in pairs that differ only in the last row searched, so a pair shares every node
//     above the leaves. A task is a pair of each side: four units, with a table plane each.
//  3. Each warp has one queue of nodes for each row, and expands a queue only when that occupies all
//     32 lanes. All lanes of a step are in the same row. Queues are bounded, so none can overflow.
//  4. With four rows or fewer left, a node holds each row's free columns instead of its diagonals.
//     One multiplication gives a queen's attacks on a row.
//  5. A node is dropped as soon as one of the next rows has no free column.
//  6. The two alternative last rows are the halves of one word, and their leaves are visited together
//     without a branch: a lane with no leaf left accesses a discard cell.
//
// The minor colour has at most 7 queens in each block, and a weight is at most 24, so a cell is at
// most 24 * 7! * 7!, which is under 2^30.
//
// Shared memory holds the table's planes, 16 bytes for the discard cell, and each warp's queues.
// After a change to this directory, run `cargo xtask ptx`.

#include "intrinsics.cuh"
#include "search.cuh"

// One row set, or a pair. plan.rs declares the same struct.
struct RowGroup {
    // The rows of the right block, as `SearchInput::rows`.
    u64 right_rows;
    // The classes of the left block, one after the other.
    u32 first_root, root_count, first_class_size;
    // Each set's part in the weight. With one set, the second factor is 0.
    u8 factors[2], ties[2];
};

// device.rs declares the same three structs.
struct Side {
    const RowGroup *groups;
    const uint2 *roots;
    // 2 if groups may be pairs, and otherwise 1.
    u32 group_size;
    u32 right_row_count;
};

struct Results {
    WideSum sum;
    u64 task_count;
};

struct LaunchParameters {
    Side major, minor;
    // For each number of ties, a weight for each cell.
    const u8 *weights;
    Results *results;
    u32 minor_group_count, column_count, first_task, queue_bytes;
};

// The state of one block. The plane of major set i and minor set j is i * minor.group_size + j.
class Task {
  public:
    INLINE explicit Task(const LaunchParameters &launch_parameters)
        : launch(launch_parameters),
          major(launch.major.groups[(launch.first_task + blockIdx.x) / launch.minor_group_count]),
          minor(launch.minor.groups[(launch.first_task + blockIdx.x) % launch.minor_group_count]),
          plane_bytes(2u << launch.column_count),
          table_bytes(plane_bytes * launch.major.group_size * launch.minor.group_size) {}

    // Zeroes the table and the first entry of each queue, with the other entries.
    INLINE void clear_shared_memory() const {
        const u32 byte_count = get_queue_offset(blockDim.x / WARP_SIZE);
        for (u32 index = threadIdx.x; index < byte_count / 16; index += blockDim.x)
            shared_memory[index] = make_uint4(0, 0, 0, 0);
    }

    INLINE void count_minor_colour() const {
        search_colour<true>(launch.minor, minor, 1, launch.major, major, launch.minor.group_size);
    }

    INLINE WideSum sum_major_colour() const {
        return search_colour<false>(launch.major, major, launch.minor.group_size, launch.minor, minor, 1);
    }

    // Weights each cell, and reverses each plane: both colours index it by their unused columns, and
    // those sets are complements. A thread takes four cells at a time.
    INLINE void apply_weights() const {
        const u32 vector_count = plane_bytes / 16;
        for (u32 plane = 0; plane * plane_bytes < table_bytes; plane++) {
            const u32 major_set = plane >> (launch.minor.group_size - 1);
            const u32 minor_set = plane & (launch.minor.group_size - 1);
            const u32 factor = major.factors[major_set] * minor.factors[minor_set];
            const u32 ties = major.ties[major_set] + minor.ties[minor_set];
            const u32 *weights = reinterpret_cast<const u32 *>(launch.weights) + ties * vector_count;
            uint4 *vectors = shared_memory + plane * vector_count;
            const auto store_reversed = [&](u32 index, uint4 cells) {
                const u32 bytes = weights[index] * factor;  // at most 24 each, so nothing carries
                vectors[index] = make_uint4(cells.w * (bytes & 0xff), cells.z * (bytes >> 8 & 0xff),
                                            cells.y * (bytes >> 16 & 0xff), cells.x * (bytes >> 24));
            };
            for (u32 index = threadIdx.x; index < vector_count / 2; index += blockDim.x) {
                const u32 mirror_index = vector_count - 1 - index;
                const uint4 cells = vectors[index];
                store_reversed(index, vectors[mirror_index]);
                store_reversed(mirror_index, cells);
            }
        }
        if (threadIdx.x == 0) get_shared<u32>(table_bytes) = 0;  // the discard cell
    }

  private:
    const LaunchParameters &launch;
    const RowGroup &major, &minor;
    const u32 plane_bytes, table_bytes;

    INLINE u32 get_queue_offset(u32 warp) const { return table_bytes + 16 + warp * launch.queue_bytes; }

    // Extends the classes of `left` through the rows of `right`. A group's second set has the plane
    // that is its stride past that of its first set.
    template <bool IS_COUNTING>
    INLINE WideSum search_colour(const Side &left_side, const RowGroup &left, u32 left_stride, const Side &right_side,
                                 const RowGroup &right, u32 right_stride) const {
        SearchInput input;
        input.roots = left_side.roots + left.first_root;
        input.root_count = left.root_count;
        input.first_class_size = left.first_class_size;
        input.second_class_tag = left_stride << launch.column_count;
        input.rows = right.right_rows;
        input.top_level = right_side.right_row_count;
        input.has_alternative_row = right.factors[1] != 0;
        input.all_columns = (1u << launch.column_count) - 1;
        input.alternative_offset = make_uniform(input.has_alternative_row ? right_stride * plane_bytes : 0);
        input.discard_offset = make_uniform(table_bytes);
        input.queue_offset = make_uniform(get_queue_offset(threadIdx.x / WARP_SIZE));
        return Search<IS_COUNTING>(input).visit_all_leaves();
    }
};

// Adds the weighted sum of task `first_task + blockIdx.x` to `results`. The bounds limit a thread
// to 64 registers.
extern "C" __global__ void __launch_bounds__(1024, 1) count_tasks(const LaunchParameters launch) {
    const Task task(launch);
    task.clear_shared_memory();
    __syncthreads();
    task.count_minor_colour();
    __syncthreads();
    task.apply_weights();
    __syncthreads();
    WideSum sum = task.sum_major_colour();

    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        sum.low += __shfl_xor_sync(ALL_LANES, sum.low, distance);
        sum.high += __shfl_xor_sync(ALL_LANES, sum.high, distance);
    }
    if (threadIdx.x % WARP_SIZE == 0) {
        atomicAdd(&launch.results->sum.low, sum.low);
        atomicAdd(&launch.results->sum.high, sum.high);
    }
    if (threadIdx.x == 0) atomicAdd(&launch.results->task_count, 1ull);
}
