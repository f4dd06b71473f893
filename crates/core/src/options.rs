//! How to run a solver, as opposed to what to solve.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, thread};

use crate::Error;

/// Settings that never change a count or a set of solutions. A strategy ignores those that do not
/// apply to it.
#[derive(Clone, Default)]
pub struct Options {
    /// The maximum thread count; by default, one per core.
    pub threads: Option<NonZeroUsize>,
    /// The seed of any random choice.
    pub seed: u64,
    /// The widest instruction set to use; by default, the widest that the CPU supports.
    pub simd: Option<SimdLevel>,
    /// Called, from any thread, with an estimate of the completed fraction of the work.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    /// Ends the work early, with [`Error::Cancelled`].
    pub cancel: Cancel,
}

impl Options {
    /// Returns these options with `threads` threads; 0 means one per core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// The number of threads to use.
    pub fn thread_count(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Passes the completed `fraction` (0 to 1) to the progress callback, if there is one.
    pub fn report_progress(&self, fraction: f64) {
        if let Some(progress) = &self.progress {
            progress(fraction);
        }
    }
}

/// A flag, shared by its clones, that requests cancellation.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Sets the flag.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Returns [`Error::Cancelled`] once the flag is set.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// A family of vector instructions, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SimdLevel {
    /// No vectors.
    Scalar,
    /// x86's oldest 128-bit vectors, which cannot compress lanes quickly.
    Sse2,
    /// x86's 128-bit vectors with byte shuffles.
    Sse4_2,
    /// Arm's 128-bit vectors.
    Neon,
    /// x86's 256-bit vectors.
    Avx2,
    /// x86's 512-bit vectors, from Ice Lake and Zen 4 on.
    Avx512,
}

impl SimdLevel {
    /// Every level, widest first.
    pub const ALL: [Self; 6] =
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Sse4_2, Self::Sse2, Self::Scalar];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Sse4_2 => "sse4.2",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
