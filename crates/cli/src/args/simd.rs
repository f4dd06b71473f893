//! The option of the commands that run vector kernels.

use queens_core::{Options, SimdLevel};

use super::create_name_parser;

#[derive(clap::Args)]
pub struct SimdArgs {
    /// The widest vector instructions to use [default: the widest that the CPU has]
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    #[arg(value_parser = create_name_parser(&SimdLevel::ALL, SimdLevel::name))]
    simd: Option<SimdLevel>,
}

impl SimdArgs {
    /// Returns the default options, with this SIMD level.
    pub fn to_options(&self) -> Options {
        Options { simd: self.simd, ..Options::default() }
    }
}
