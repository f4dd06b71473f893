//! Where a count stores its journal.

use std::path::PathBuf;
use std::time::Duration;

use queens_split::Geometry;

use crate::format::compute_puzzle_identifier;

/// A count that is shorter than this creates no automatic journal.
const AUTOMATIC_JOURNAL_DELAY: Duration = Duration::from_mins(1);

/// Where a count stores its journal.
#[derive(Clone, Debug)]
pub enum JournalLocation {
    /// In this file, which is created before the count starts and is never removed.
    Explicit(PathBuf),
    /// In a file that is removed when the count is complete.
    Automatic {
        /// The file's directory, which is created if needed.
        directory: PathBuf,
        /// How long the count runs before the file is created.
        delay: Duration,
    },
}

impl JournalLocation {
    /// Returns the automatic location in the user's state directory, if the user has one.
    pub fn find_automatic() -> Option<Self> {
        let directory = dirs::state_dir().or_else(dirs::data_local_dir)?.join("queens");
        Some(Self::Automatic { directory, delay: AUTOMATIC_JOURNAL_DELAY })
    }

    /// Returns the path of the journal for a count of `geometry`.
    pub fn get_path(&self, geometry: Geometry) -> PathBuf {
        match self {
            Self::Explicit(path) => path.clone(),
            Self::Automatic { directory, .. } => {
                let size = geometry.size();
                directory.join(match compute_puzzle_identifier(geometry) {
                    Some(identifier) => format!("count-{size}-{identifier}.journal"),
                    None => format!("count-{size}.journal"),
                })
            }
        }
    }
}
