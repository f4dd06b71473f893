// Runs a block of CUDA threads on the CPU, and defines what the kernel uses of CUDA C++.
//
// Each thread is a coroutine, and the warp and block primitives are barriers. The order in which
// threads run is shuffled, so a missing barrier is likely to change the result.

#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

constexpr unsigned MAX_THREADS = 1024;

struct Index {
    unsigned x;
};
static Index threadIdx, blockIdx, blockDim;

namespace emulator {

struct Thread {
    ucontext_t start_context;
    jmp_buf resume_point;
    bool is_started, is_finished;
    // The value that the thread offers to a shuffle.
    unsigned long long shuffled_value;
    char stack[1 << 15];
};

// Threads wait here until all have arrived, and each receives the OR of their votes.
struct Barrier {
    unsigned arrival_count, generation, votes, result;
};

static Thread threads[MAX_THREADS];
static Barrier warp_barriers[MAX_THREADS / 32], block_barrier;
static jmp_buf scheduler;
static std::function<void()> thread_body;

static unsigned wait_at_barrier(Barrier &barrier, unsigned thread_count, unsigned vote) {
    const unsigned generation = barrier.generation;
    barrier.votes |= vote;
    if (++barrier.arrival_count == thread_count) barrier = {0, generation + 1, 0, barrier.votes};
    do {
        if (!_setjmp(threads[threadIdx.x].resume_point)) _longjmp(scheduler, 1);
    } while (barrier.generation == generation);
    return barrier.result;
}

static void run_thread() {
    thread_body();
    threads[threadIdx.x].is_finished = true;
    _longjmp(scheduler, 1);
}

// Runs the thread until it next waits at a barrier, or finishes.
[[gnu::noinline]] static void resume_thread(unsigned index) {
    threadIdx.x = index;
    if (_setjmp(scheduler)) return;
    Thread &thread = threads[threadIdx.x];
    if (thread.is_started) _longjmp(thread.resume_point, 1);
    thread.is_started = true;
    getcontext(&thread.start_context);
    thread.start_context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    makecontext(&thread.start_context, run_thread, 0);
    setcontext(&thread.start_context);
}

// Runs `body` once for each of `blockDim.x` threads.
static void run_block(const std::function<void()> &body) {
    static std::minstd_rand random;
    thread_body = body;
    std::vector<unsigned> running(blockDim.x);
    std::iota(running.begin(), running.end(), 0);
    for (unsigned index : running) threads[index].is_started = threads[index].is_finished = false;
    for (unsigned round = 0; !running.empty(); round++) {
        if (round % 7 == 0) std::shuffle(running.begin(), running.end(), random);
        for (unsigned index : running) resume_thread(index);
        std::erase_if(running, [](unsigned index) { return threads[index].is_finished; });
    }
}

}  // namespace emulator

#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(...)
using std::max;
using std::min;

struct uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};
static uint2 make_uint2(unsigned x, unsigned y) { return {x, y}; }
static uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) { return {x, y, z, w}; }

static int __popc(unsigned bits) { return __builtin_popcount(bits); }
static unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
    return (uint64_t{high} << 32 | low) << count % 32 >> 32;
}
static unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
    return (uint64_t{high} << 32 | low) >> count % 32;
}
static unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= ((uint64_t{high} << 32 | low) >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

static unsigned __ballot_sync(unsigned, bool vote) {
    return emulator::wait_at_barrier(emulator::warp_barriers[threadIdx.x / 32], 32, unsigned{vote} << threadIdx.x % 32);
}
static bool __any_sync(unsigned lanes, bool vote) { return __ballot_sync(lanes, vote) != 0; }
static void __syncwarp() { __ballot_sync(~0u, false); }
static void __syncthreads() { emulator::wait_at_barrier(emulator::block_barrier, blockDim.x, 0); }

template <typename T>
static T __shfl_sync(unsigned, T value, unsigned source_lane) {
    emulator::threads[threadIdx.x].shuffled_value = value;
    __syncwarp();
    const T result = emulator::threads[threadIdx.x / 32 * 32 + source_lane].shuffled_value;
    __syncwarp();
    return result;
}
template <typename T>
static T __shfl_xor_sync(unsigned lanes, T value, unsigned lane_mask) {
    return __shfl_sync(lanes, value, (threadIdx.x % 32) ^ lane_mask);
}
template <typename T>
static void atomicAdd(T *address, T amount) {
    *address += amount;
}

// The functions that intrinsics.cuh defines with inline PTX.
static unsigned subtract_doubled_low_half(unsigned base, unsigned halves) { return base - 2 * (halves & 0xffff); }
static unsigned subtract_doubled_high_half(unsigned base, unsigned halves) { return base - 2 * (halves >> 16); }
static unsigned make_opaque(unsigned value) { return value; }
