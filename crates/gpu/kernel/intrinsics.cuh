// Integer types and single-instruction operations. The emulated driver supplies its own
// definitions of the functions that use inline PTX.

using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;

#define INLINE __device__ __forceinline__

constexpr int WARP_SIZE = 32;
constexpr u32 ALL_LANES = 0xffffffffu;
constexpr u32 LOW_HALF = 0xffffu;
// Multiplying by it moves a low half to the high half, on the pipeline that is less loaded.
constexpr u32 HIGH_HALF_UNIT = 0x10000u;

extern __shared__ uint4 shared_memory[];

// Returns the value at `byte_offset` in the block's shared memory.
template <typename T>
INLINE T &get_shared(u32 byte_offset) {
    return *reinterpret_cast<T *>(reinterpret_cast<u8 *>(shared_memory) + byte_offset);
}

// `count` is taken modulo 32, so a negative count rotates the other way.
INLINE u32 rotate_left(u32 value, u32 count) { return __funnelshift_l(value, value, count); }
INLINE u32 rotate_right(u32 value, u32 count) { return __funnelshift_r(value, value, count); }

// Returns a word whose low and high halves are the high halves of `low` and `high`.
INLINE u32 pack_high_halves(u32 low, u32 high) { return __byte_perm(low, high, 0x7632); }

// Returns lane 0's `value`. The compiler then knows that all lanes agree on it.
INLINE u32 make_uniform(u32 value) { return __shfl_sync(ALL_LANES, value, 0); }

#ifdef __CUDA_ARCH__
// These return `base` minus twice the low half, or the high half, of `halves`. The instruction is a
// dot product of the halves with two signed bytes: (-2, 0) and (0, -2).
INLINE u32 subtract_doubled_low_half(u32 base, u32 halves) {
    asm("dp2a.lo.u32.s32 %0, %1, 0xfe0000fe, %0;" : "+r"(base) : "r"(halves));
    return base;
}

INLINE u32 subtract_doubled_high_half(u32 base, u32 halves) {
    asm("dp2a.hi.u32.s32 %0, %1, 0xfe0000fe, %0;" : "+r"(base) : "r"(halves));
    return base;
}

// Returns `value`, but stops the optimiser from recomputing it in a loop or narrowing it to 16 bits.
INLINE u32 make_opaque(u32 value) {
    asm("" : "+r"(value));
    return value;
}
#endif
