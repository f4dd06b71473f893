//! Reading the journals of a sharded count.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use crate::format::{self, Header};
use crate::{Error, FileError, PieceTable, Shard};

/// Reads journals of one board. They may overlap, and running counts may be appending to them.
///
/// # Panics
/// If `paths` is empty.
pub fn merge_journals(paths: &[PathBuf]) -> Result<PieceTable, Error> {
    let mut table = None::<PieceTable>;
    for path in paths {
        let mut add_journal = || {
            let text = queens_file_io::decode_text(File::open(path)?);
            let contents = format::parse_journal(BufReader::new(text))?;
            let Header { geometry, shard } = contents.header;
            let table = table
                .get_or_insert_with(|| PieceTable::new(Header { geometry, shard: Shard::WHOLE }));
            if geometry != table.geometry() {
                return Err(FileError::HeaderMismatch {
                    actual: contents.header.to_string(),
                    expected: format!("{} as {} is", table.header(), paths[0].display()),
                });
            }
            table.add_records(path, shard.count(), &contents.records)
        };
        add_journal().map_err(|cause| cause.with_path(path))?;
    }
    Ok(table.expect("paths is not empty"))
}
