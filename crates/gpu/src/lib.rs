//! The colour split of `queens-split` on a CUDA device.
//!
//! | Module | Job |
//! |---|---|
//! | `layout` | fits a block of threads and its shared memory to the device |
//! | `groups`, `plan` | pair a piece's row sets, and list their classes a tile at a time |
//! | `device`, `ptx` | load the driver and the kernel, and launch it |
//! | `schedule` | keeps several pieces in progress, so that host and device work at once |
//! | `kernel/count.cu` | counts both colours of up to four units in each block of threads |
//!
//! The binary holds the kernel as PTX and loads the driver at run time, so neither building nor
//! running needs a CUDA toolkit. Pieces and their values are those of `split`, so either solver can
//! resume the other's journal.
//!
//! Time: about 5x for each step in n. Space: one tile on the device for each of four streams.
//!
//! ```
//! use queens_core::{Count, Options, Puzzle, Strategy};
//! use queens_gpu::Gpu;
//!
//! match Gpu.check_availability() {
//!     Ok(()) => assert_eq!(Gpu.count(&Puzzle::open(16), &Options::default()), Ok(14_772_512)),
//!     Err(error) => assert!(error.to_string().starts_with("`gpu` is unavailable")),
//! }
//! ```

#[allow(unsafe_code, reason = "this is the CUDA boundary")]
mod device;
mod groups;
mod layout;
mod plan;
mod ptx;
mod schedule;

pub use ptx::generate_ptx;
use queens_core::{Bounds, Count, Error, Info, Options, Puzzle, Strategy};
use queens_split::{Backend, Geometry};
pub use schedule::compute_value;

/// The colour split on the first visible CUDA device.
pub struct Gpu;

impl Count for Gpu {
    fn count(&self, puzzle: &Puzzle, options: &Options) -> Result<u128, Error> {
        self.count_solutions(Geometry::from_puzzle(self.info(), puzzle)?, options)
    }
}

impl Strategy for Gpu {
    fn info(&self) -> Info {
        Info {
            name: "gpu",
            idea: "the colour split on a CUDA device",
            quick_size: 16,
            // The kernel ignores `BlockRow::allowed_columns`.
            constraints: false,
            ..queens_split::Split.info()
        }
    }

    /// It does the same work as `split`.
    fn bounds(&self) -> Option<Bounds> {
        queens_split::Split.bounds()
    }

    fn check_availability(&self) -> Result<(), Error> {
        device::Device::get_instance().map(drop)
    }
}

fn create_unavailable_error(reason: impl Into<String>) -> Error {
    Error::Unavailable { solver: Gpu.info().name, reason: reason.into() }
}
