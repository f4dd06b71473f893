//! The encoding of a solution as a sortable *key*: its prefix's index in the batch, then
//! [`COLUMN_BITS`] for the column of each tail row. Keys therefore sort as their solutions do.

pub const COLUMN_BITS: usize = 5;
/// The maximum number of tail rows.
pub const MAX_ROWS: usize = 11;
/// The maximum batch size. With 55 bits of columns, a key has room for its indices.
pub const MAX_BATCH: usize = 256;
