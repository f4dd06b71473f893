//! The CUDA boundary: loading the driver and the kernel, and launching the kernel.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN as SHARED_BYTES_PER_BLOCK,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR as SHARED_BYTES_PER_MULTIPROCESSOR,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT as MULTIPROCESSOR_COUNT,
};
use cudarc::driver::sys::CUevent_flags::CU_EVENT_BLOCKING_SYNC;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_DYNAMIC_SHARED_BYTES;
use cudarc::driver::{
    CudaContext, CudaEvent, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr,
    DriverError, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;
use queens_core::Error;
use queens_split::Parity::Odd;

use crate::create_unavailable_error;
use crate::layout::{DeviceLimits, WARP_SIZE};
use crate::plan::{PiecePlan, Tile, count_right_rows};

/// The most tasks in a launch. A task has under 4 · 15! · 11! · 4! < 2⁷³ solutions, each weighted
/// at most 24, so the launch's sum is under 2⁹⁴ and both words of [`Results`] fit 64 bits.
pub const MAX_LAUNCH_TASKS: u32 = 1 << 16;

/// `Side` of `count.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct SideParameters {
    groups: u64,
    roots: u64,
    group_size: u32,
    right_row_count: u32,
}

/// `LaunchParameters` of `count.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct LaunchParameters {
    major: SideParameters,
    minor: SideParameters,
    weights: u64,
    results: u64,
    minor_group_count: u32,
    column_count: u32,
    first_task: u32,
    queue_bytes: u32,
}

// SAFETY: it is `repr(C)`, has no padding, and holds only integers.
unsafe impl DeviceRepr for LaunchParameters {}

/// `Results` of `count.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Results {
    sum_low: u64,
    sum_high: u64,
    task_count: u64,
}

fn convert_error(error: DriverError) -> Error {
    Error::System(format!("the GPU failed: {error}"))
}

/// Returns whether NVRTC can be loaded. Without it, cudarc's calls to it would panic.
pub fn is_nvrtc_present() -> bool {
    // SAFETY: this only tries to load NVIDIA's library, whose initialisers have no preconditions.
    unsafe { cudarc::nvrtc::sys::is_culib_present() }
}

/// The first visible device, with the kernel loaded.
pub struct Device {
    context: Arc<CudaContext>,
    kernel: CudaFunction,
    pub limits: DeviceLimits,
}

impl Device {
    /// Returns the device, which the first call opens.
    pub fn get_instance() -> Result<&'static Self, Error> {
        static DEVICE: OnceLock<Result<Device, Error>> = OnceLock::new();
        DEVICE.get_or_init(Self::open).as_ref().map_err(Clone::clone)
    }

    fn open() -> Result<Self, Error> {
        // SAFETY: as in `is_nvrtc_present`. Without the library, cudarc's other calls would panic.
        if !unsafe { cudarc::driver::sys::is_culib_present() } {
            return Err(create_unavailable_error(
                "the CUDA driver is missing; it comes with NVIDIA's graphics driver",
            ));
        }
        let context = CudaContext::new(0).map_err(|error| {
            create_unavailable_error(format!(
                "the driver has no device; see `nvidia-smi` and CUDA_VISIBLE_DEVICES ({error})"
            ))
        })?;
        // SAFETY: each buffer is used only on the stream that allocated it, so stream order is
        // enough to synchronise its uses.
        unsafe { context.disable_event_tracking() };
        let module =
            context.load_module(Ptx::from_src(crate::ptx::KERNEL_PTX)).map_err(|error| {
                create_unavailable_error(format!(
                    "the driver rejects the kernel, which needs driver 525 or later and compute \
                 capability 6.1 or later ({error})"
                ))
            })?;
        let load_kernel = || {
            let kernel = module.load_function("count_tasks")?;
            let get_attribute = |attribute| context.attribute(attribute).map(|value| value as u32);
            let limits = DeviceLimits {
                multiprocessor_count: get_attribute(MULTIPROCESSOR_COUNT)?,
                shared_bytes_per_multiprocessor: get_attribute(SHARED_BYTES_PER_MULTIPROCESSOR)?,
                shared_bytes_per_block: get_attribute(SHARED_BYTES_PER_BLOCK)?,
                max_warp_count: kernel.max_threads_per_block()? as u32 / WARP_SIZE,
            };
            kernel.set_attribute(MAX_DYNAMIC_SHARED_BYTES, limits.shared_bytes_per_block as i32)?;
            Ok(Self { context: Arc::clone(&context), kernel, limits })
        };
        load_kernel().map_err(convert_error)
    }

    /// Returns a new stream, whose launches overlap those of other streams.
    pub fn create_stream(&self) -> Result<Stream<'_>, Error> {
        let create = || {
            Ok(Stream {
                device: self,
                stream: self.context.new_stream()?,
                launch_event: self.context.new_event(Some(CU_EVENT_BLOCKING_SYNC))?,
                buffer: None,
            })
        };
        create().map_err(convert_error)
    }
}

/// A CUDA stream with its own device memory.
pub struct Stream<'a> {
    device: &'a Device,
    stream: Arc<CudaStream>,
    /// Waiting for it blocks the thread, whereas waiting for the stream would spin on a core.
    launch_event: CudaEvent,
    /// It starts with the [`Results`], and is reused until a tile needs a larger one.
    buffer: Option<CudaSlice<u8>>,
}

impl Stream<'_> {
    /// Copies `major_tile`, which is of `plan`, and the rest of `plan` to the device.
    pub fn upload_tile(
        &mut self,
        plan: &PiecePlan,
        major_tile: &Tile,
    ) -> Result<LoadedTile<'_>, Error> {
        // Each array's size is a multiple of 8 bytes, which keeps the next one aligned.
        let arrays: [&[u8]; 5] = [
            bytemuck::cast_slice(&major_tile.groups),
            bytemuck::cast_slice(&major_tile.roots),
            bytemuck::cast_slice(&plan.minor_tile.groups),
            bytemuck::cast_slice(&plan.minor_tile.roots),
            &plan.weights,
        ];
        let byte_count = size_of::<Results>() + arrays.iter().map(|a| a.len()).sum::<usize>();
        let buffer = match self.buffer.take().filter(|buffer| buffer.len() >= byte_count) {
            Some(buffer) => buffer,
            None => {
                self.stream.alloc_zeros(byte_count.next_power_of_two()).map_err(convert_error)?
            }
        };
        let buffer = self.buffer.insert(buffer);
        let buffer_address = buffer.device_ptr(&self.stream).0;
        let mut addresses = [0; 5];
        let mut offset = size_of::<Results>();
        for (array, address) in arrays.into_iter().zip(&mut addresses) {
            *address = buffer_address + offset as u64;
            let mut destination = buffer.slice_mut(offset..offset + array.len());
            self.stream.memcpy_htod(array, &mut destination).map_err(convert_error)?;
            offset += array.len();
        }
        let [major_groups, major_roots, minor_groups, minor_roots, weights] = addresses;

        let PiecePlan { units, layout, minor_tile, .. } = plan;
        Ok(LoadedTile {
            kernel: &self.device.kernel,
            stream: &self.stream,
            launch_event: &self.launch_event,
            buffer,
            parameters: LaunchParameters {
                major: SideParameters {
                    groups: major_groups,
                    roots: major_roots,
                    group_size: layout.major_group_size,
                    right_row_count: count_right_rows(&units.major),
                },
                minor: SideParameters {
                    groups: minor_groups,
                    roots: minor_roots,
                    group_size: layout.minor_group_size,
                    right_row_count: count_right_rows(&units.minor),
                },
                weights,
                results: buffer_address,
                minor_group_count: minor_tile.groups.len() as u32,
                column_count: units.geometry.line_count(Odd),
                first_task: 0,
                queue_bytes: layout.queue_bytes,
            },
            thread_count: WARP_SIZE * layout.warp_count,
            shared_bytes: layout.shared_bytes,
            task_count: (major_tile.groups.len() * minor_tile.groups.len()) as u32,
        })
    }
}

/// A tile and its piece's plan, in device memory.
pub struct LoadedTile<'a> {
    kernel: &'a CudaFunction,
    stream: &'a Arc<CudaStream>,
    launch_event: &'a CudaEvent,
    buffer: &'a mut CudaSlice<u8>,
    parameters: LaunchParameters,
    thread_count: u32,
    shared_bytes: u32,
    task_count: u32,
}

impl LoadedTile<'_> {
    /// The number of tasks: one for each major group with each minor group.
    pub fn task_count(&self) -> u32 {
        self.task_count
    }

    /// Returns the weighted sum of `tasks`, from one launch.
    pub fn compute_tasks(&mut self, tasks: Range<u32>) -> Result<u128, Error> {
        let task_count = tasks.len() as u32;
        assert!(tasks.end <= self.task_count && task_count <= MAX_LAUNCH_TASKS);
        let results = self.launch_kernel(tasks.start, task_count).map_err(convert_error)?;
        if results.task_count != u64::from(task_count) {
            return Err(Error::System(format!(
                "the GPU completed {} of the {task_count} tasks in a launch",
                results.task_count
            )));
        }
        Ok(u128::from(results.sum_low) + (u128::from(results.sum_high) << 32))
    }

    fn launch_kernel(&mut self, first_task: u32, task_count: u32) -> Result<Results, DriverError> {
        let mut device_results = self.buffer.slice_mut(..size_of::<Results>());
        self.stream.memset_zeros(&mut device_results)?;
        let parameters = LaunchParameters { first_task, ..self.parameters };
        let config = LaunchConfig {
            grid_dim: (task_count, 1, 1),
            block_dim: (self.thread_count, 1, 1),
            shared_mem_bytes: self.shared_bytes,
        };
        // SAFETY: `parameters` has the layout of the kernel's argument, and its addresses are in
        // `buffer`, which outlives the launch. The tasks index the uploaded groups, whose root ranges
        // `Tile` made to lie within its roots. `BlockLayout` sized the shared memory for the table
        // and the queues, and no queue can overflow.
        unsafe { self.stream.launch_builder(self.kernel).arg(&parameters).launch(config) }?;
        self.launch_event.record(self.stream)?;
        self.launch_event.synchronize()?;
        let mut results = Results::zeroed();
        self.stream.memcpy_dtoh(&device_results, bytemuck::bytes_of_mut(&mut results))?;
        self.stream.synchronize()?;
        Ok(results)
    }
}
