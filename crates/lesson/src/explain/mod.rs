//! Bounds and counted work: the reports of `queens explain`.

mod probe;
mod quantity;
mod search_space;
mod tree_size;
mod work;
mod work_plot;
mod work_table;

pub use search_space::SearchSpaceReport;
pub use tree_size::TreeSize;
pub use work::WorkReport;
