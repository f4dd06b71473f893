//! The commands that judge other programs, and the options that they share.

mod check;
mod grade;
mod test;

use std::time::Duration;

pub use check::Check;
pub use grade::Grade;
use queens_catalog::Catalog;
use queens_core::{Options, Task};
use queens_judge::{CheckSettings, FormatSpec, Judge, TestSuite};
pub use test::Test;

use crate::args;

/// Creates a judge whose reference solvers are the defaults of `catalog`.
pub fn create_judge(catalog: &Catalog, options: Options) -> Judge {
    Judge { catalog: catalog.clone(), options }
}

#[derive(clap::Args)]
struct CheckArgs {
    /// solve requires every board; count also accepts sample boards beside the total; find accepts
    /// any one board [default: every solution, or their count]
    #[arg(long, ignore_case = true, value_parser = args::create_name_parser(&Task::ALL, Task::name))]
    task: Option<Task>,
    /// The output's format: grid, fen, columns, rows, pairs, swapped-pairs, squares or count, then
    /// any fields as a report prints them [default: inferred]
    #[arg(long, value_name = "FORMAT")]
    read: Option<FormatSpec>,
    /// The number of the first row and column [default: inferred]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    base: Option<u8>,
}

impl From<CheckArgs> for CheckSettings {
    fn from(CheckArgs { task, read, base }: CheckArgs) -> Self {
        Self { task, format: read, base, trusts_count: false }
    }
}

/// The options of the commands that run a program on many sizes.
#[derive(clap::Args)]
struct SuiteArgs {
    #[command(flatten)]
    settings: CheckArgs,
    /// The time that each run may take
    #[arg(long, value_name = "TIME", value_parser = args::parse_duration, default_value = "10s")]
    timeout: Duration,
    /// Run each size this many times, all of which must pass; it shows races
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeat: u32,
}

impl SuiteArgs {
    /// Creates a suite of open boards, in which all of `sizes` are required.
    fn into_suite(self, sizes: Vec<usize>) -> TestSuite {
        TestSuite {
            sizes,
            max_required_size: usize::MAX,
            settings: self.settings.into(),
            timeout: self.timeout,
            repeat_count: self.repeat,
            boards: None,
        }
    }
}
