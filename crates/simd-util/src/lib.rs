//! What the vector kernels share: run-time selection of the instruction set, record lists that
//! are read and appended one vector at a time, and the limit on threads.

mod lists;
mod threads;

use fearless_simd::Level;
pub use lists::{CAPACITY, Lists, MAX_LANES};
use queens_core::{Options, SimdLevel};
pub use threads::limit_thread_count;

/// An instruction set that this CPU supports.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// The instruction set.
    pub level: SimdLevel,
    /// Its token for [`fearless_simd::dispatch`]; `None` for [`SimdLevel::Scalar`].
    pub token: Option<Level>,
}

/// Returns the widest supported level that does not exceed `options.simd`.
pub fn select_level(options: &Options) -> Dispatch {
    let level = list_levels()
        .find(|&level| options.simd.is_none_or(|max_level| level <= max_level))
        .unwrap_or(SimdLevel::Scalar);
    Dispatch { level, token: get_token(level) }
}

/// Returns the token of [`select_level`], for a kernel that has no scalar form. For
/// [`SimdLevel::Scalar`] that is the target's baseline.
pub fn select_token(options: &Options) -> Level {
    select_level(options).token.unwrap_or(Level::baseline())
}

/// Returns every level that this CPU supports, widest first.
pub fn list_levels() -> impl Iterator<Item = SimdLevel> {
    let is_supported =
        |&level: &SimdLevel| level == SimdLevel::Scalar || get_token(level).is_some();
    SimdLevel::ALL.into_iter().filter(is_supported)
}

fn get_token(level: SimdLevel) -> Option<Level> {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        SimdLevel::Avx512 => Level::new().as_avx512().map(Level::Avx512),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        SimdLevel::Avx2 => Level::new().as_avx2().map(Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        SimdLevel::Sse4_2 => Level::new().as_sse4_2().map(Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        SimdLevel::Sse2 => Level::new().as_sse2().map(Level::Sse2),
        #[cfg(target_arch = "aarch64")]
        SimdLevel::Neon => Level::new().as_neon().map(Level::Neon),
        _ => None,
    }
}
