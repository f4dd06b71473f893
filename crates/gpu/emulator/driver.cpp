// An emulated CUDA driver that runs the kernel's source on the CPU, so that the host code and the
// kernel can be tested together with no device. `cargo xtask gpu --emulate` builds it as libcuda.so.
//
// It has one multiprocessor, and runs a launch's blocks one after the other.
//
// QUEENS_EMULATOR_DEVICE selects the device's limits:
//     (unset)   an H100's shared memory, and memory pools, so that cuMemAllocAsync is used
//     rtx-30    an RTX 30's shared memory, and memory pools
//     gtx-10    a GTX 10's shared memory, and no memory pools, so that cuMemAlloc is used
//
// QUEENS_EMULATOR_FAULT injects a failure:
//     no-device, old-driver, out-of-memory, wrong-sum, skipped-block
//     launch=K  every launch from the Kth on fails

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

#include "threads.hpp"

constexpr unsigned MAX_SHARED_BYTES = 228 << 10;
uint4 shared_memory[MAX_SHARED_BYTES / sizeof(uint4)];

#include "../kernel/count.cu"

namespace {

// The values that cuda.h gives these results and attributes.
enum Result {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    UNSUPPORTED_PTX_VERSION = 222,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_FAILED = 719,
    NOT_SUPPORTED = 801,
};
enum DeviceAttribute {
    MULTIPROCESSOR_COUNT = 16,
    SHARED_BYTES_PER_MULTIPROCESSOR = 81,
    SHARED_BYTES_PER_BLOCK = 97,
    MEMORY_POOLS_SUPPORTED = 115,
};
enum FunctionAttribute { MAX_THREADS_PER_BLOCK = 0, MAX_DYNAMIC_SHARED_BYTES = 8 };

struct DeviceModel {
    int shared_bytes_per_multiprocessor, shared_bytes_per_block;
    bool has_memory_pools;
};

std::string get_variable(const char *name) {
    const char *value = std::getenv(name);
    return value ? value : "";
}

const std::string fault = get_variable("QUEENS_EMULATOR_FAULT");
const std::string device_name = get_variable("QUEENS_EMULATOR_DEVICE");
const DeviceModel device = device_name == "gtx-10"   ? DeviceModel{96 << 10, 48 << 10, false}
                           : device_name == "rtx-30" ? DeviceModel{100 << 10, 99 << 10, true}
                                                     : DeviceModel{228 << 10, 227 << 10, true};

// A block may use more than 48 KiB only after cuFuncSetAttribute raises this.
unsigned max_dynamic_shared_bytes = 48 << 10;
std::string loaded_ptx;
std::mutex launch_mutex;
constexpr char POISON_BYTE = 0x5a;

// cudarc must use the allocator that matches the device, so the other one fails.
Result allocate_memory(void **address, size_t byte_count, bool is_pooled) {
    if (is_pooled != device.has_memory_pools) return NOT_SUPPORTED;
    if (fault == "out-of-memory") return OUT_OF_MEMORY;
    *address = std::malloc(byte_count);
    if (!*address) return OUT_OF_MEMORY;
    std::memset(*address, POISON_BYTE, byte_count);
    return SUCCESS;
}

Result free_memory(void *address, bool is_pooled) {
    std::free(address);
    return is_pooled == device.has_memory_pools ? SUCCESS : NOT_SUPPORTED;
}

}  // namespace

extern "C" {

Result cuInit(unsigned) { return fault == "no-device" ? NO_DEVICE : SUCCESS; }
Result cuGetErrorString(int, const char **text) { return *text = "emulated fault", SUCCESS; }
Result cuDeviceGet(int *ordinal) { return *ordinal = 0, SUCCESS; }

Result cuDeviceGetAttribute(int *value, int attribute, int) {
    switch (attribute) {
        case MULTIPROCESSOR_COUNT: return *value = 1, SUCCESS;
        case SHARED_BYTES_PER_MULTIPROCESSOR: return *value = device.shared_bytes_per_multiprocessor, SUCCESS;
        case SHARED_BYTES_PER_BLOCK: return *value = device.shared_bytes_per_block, SUCCESS;
        case MEMORY_POOLS_SUPPORTED: return *value = device.has_memory_pools, SUCCESS;
        default: return INVALID_VALUE;
    }
}

Result cuModuleLoadData(void **module, const char *ptx) {
    *module = &(loaded_ptx = ptx);
    return fault == "old-driver" ? UNSUPPORTED_PTX_VERSION : SUCCESS;
}

Result cuModuleGetFunction(void **function, void *module, const char *name) {
    *function = module;
    return loaded_ptx.find(".entry " + std::string(name) + "(") == std::string::npos ? NOT_FOUND : SUCCESS;
}

Result cuFuncGetAttribute(int *value, int attribute) {
    *value = MAX_THREADS;
    return attribute == MAX_THREADS_PER_BLOCK ? SUCCESS : INVALID_VALUE;
}

Result cuFuncSetAttribute(void *, int attribute, int value) {
    if (attribute != MAX_DYNAMIC_SHARED_BYTES || value > device.shared_bytes_per_block) return INVALID_VALUE;
    max_dynamic_shared_bytes = value;
    return SUCCESS;
}

Result cuMemAlloc_v2(void **address, size_t byte_count) { return allocate_memory(address, byte_count, false); }
Result cuMemAllocAsync(void **address, size_t byte_count) { return allocate_memory(address, byte_count, true); }
Result cuMemFree_v2(void *address) { return free_memory(address, false); }
Result cuMemFreeAsync(void *address) { return free_memory(address, true); }
Result cuMemsetD8Async(void *to, unsigned char byte, size_t count) { return std::memset(to, byte, count), SUCCESS; }
Result cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t count) { return std::memcpy(to, from, count), SUCCESS; }
Result cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t count) { return std::memcpy(to, from, count), SUCCESS; }

Result cuLaunchKernel(void *, unsigned block_count, unsigned, unsigned, unsigned thread_count, unsigned, unsigned,
                      unsigned shared_bytes, void *, void **arguments) {
    const std::scoped_lock lock(launch_mutex);
    static int launch_count = 0;
    if (block_count == 0 || thread_count > MAX_THREADS || shared_bytes > max_dynamic_shared_bytes) return INVALID_VALUE;
    if (fault.starts_with("launch=") && ++launch_count >= std::stoi(fault.substr(7))) return LAUNCH_FAILED;

    // Shared memory starts poisoned, and the part past `shared_bytes` must stay so.
    const auto &parameters = *static_cast<const LaunchParameters *>(arguments[0]);
    char *bytes = reinterpret_cast<char *>(shared_memory);
    std::fill(bytes + shared_bytes, bytes + MAX_SHARED_BYTES, POISON_BYTE);
    blockDim.x = thread_count;
    for (blockIdx.x = fault == "skipped-block"; blockIdx.x < block_count; blockIdx.x++) {
        std::fill(bytes, bytes + shared_bytes, POISON_BYTE);
        emulator::run_block([&] { count_tasks(parameters); });
    }
    if (fault == "wrong-sum") parameters.results->sum.low += 3;
    const auto is_poison = [](char byte) { return byte == POISON_BYTE; };
    return std::all_of(bytes + shared_bytes, bytes + MAX_SHARED_BYTES, is_poison) ? SUCCESS : ILLEGAL_ADDRESS;
}

// All work is synchronous, so contexts, streams and events have no state.
#define DEFINE_CONSTRUCTOR(name) \
    Result name(void **handle) { return *handle = &blockDim, SUCCESS; }
#define DEFINE_NO_OP(name) \
    Result name() { return SUCCESS; }
DEFINE_CONSTRUCTOR(cuDevicePrimaryCtxRetain)
DEFINE_CONSTRUCTOR(cuCtxGetCurrent)
DEFINE_CONSTRUCTOR(cuStreamCreate)
DEFINE_CONSTRUCTOR(cuEventCreate)
DEFINE_NO_OP(cuDevicePrimaryCtxRelease_v2)
DEFINE_NO_OP(cuCtxSetCurrent)
DEFINE_NO_OP(cuStreamSynchronize)
DEFINE_NO_OP(cuStreamDestroy_v2)
DEFINE_NO_OP(cuEventRecord)
DEFINE_NO_OP(cuEventSynchronize)
DEFINE_NO_OP(cuEventDestroy_v2)
DEFINE_NO_OP(cuModuleUnload)
}
