//! Counts that can be estimated, resumed after an interruption, and sharded over many machines.
//!
//! A count is a sum over the pieces of `queens-split`. A journal is a text file with one line for
//! each completed piece; `docs/long-counts.md` specifies the format.
//!
//! - [`CountPlan`] selects the solver and the journal for a count, and runs it.
//! - [`LongCount`] computes the pieces of a count, or of one [`Shard`], that its journal lacks.
//! - [`merge_journals`] reads journals into a [`PieceTable`].
//!
//! Every total comes from [`PieceTable::verify_total`].

mod error;
mod file;
mod format;
mod location;
mod long_count;
mod merge;
mod piece_table;
mod plan;
mod recovery;
mod shard;

pub use error::{Error, FileError, MergeError};
pub use location::JournalLocation;
pub use long_count::{CountReport, CountResult, LongCount};
pub use merge::merge_journals;
pub use piece_table::PieceTable;
pub use plan::{CountPlan, CountRequest};
pub use shard::{Shard, ShardList};

/// A callback that receives notes for the user, such as that an automatic journal has been created.
pub type Notify<'a> = &'a (dyn Fn(String) + Sync);
