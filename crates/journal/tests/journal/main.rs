//! The crate's public interface, on real files.

mod automatic;
mod constrained;
mod explicit;
mod shards;

use std::path::{Path, PathBuf};

use queens_core::Options;
use queens_journal::{CountResult, Error, JournalLocation, LongCount, MergeError, merge_journals};
use queens_split::{Geometry, Split};

/// Written by format version 1. Every later release must read all of it.
const RELEASED: &str = include_str!("../version-1.journal");

fn open_count(size: usize, shard: &str, path: &Path) -> Result<LongCount, Error> {
    let location = JournalLocation::Explicit(path.into());
    LongCount::open(Geometry::new(size).unwrap(), shard.parse().unwrap(), Some(location), &drop)
}

fn run_count(size: usize, shard: &str, path: &Path) -> Result<CountResult, Error> {
    Ok(open_count(size, shard, path)?.run(&Split, &Options::default(), &drop)?.result)
}

fn merge_total(paths: &[&PathBuf]) -> Result<u128, MergeError> {
    merge_journals(&Vec::from_iter(paths.iter().copied().cloned())).unwrap().verify_total()
}

/// Returns a record line with a valid checksum, computed as the manual specifies.
fn format_record(size: usize, fields: &str) -> String {
    format!("{fields} {:08x}\n", crc32fast::hash(format!("{size} {fields}").as_bytes()))
}

/// Returns [`RELEASED`] with a wrong value, but a valid checksum, in line 4.
fn create_miscomputed_journal() -> String {
    RELEASED.replace(&format_record(10, "14 7 28 528"), &format_record(10, "14 7 28 534"))
}
