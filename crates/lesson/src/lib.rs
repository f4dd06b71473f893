//! Teaching material, all of it made by observing real searches.
//!
//! | Shows | Entry point |
//! |---|---|
//! | how each idea shrinks the search | [`SearchSpaceReport`] |
//! | each time bound beside the counted work | [`WorkReport`] |
//! | every step of one search | [`trace_search`], [`TraceSheet`] |
//! | its decision tree | [`Tree`] |
//! | the first wrong step of a student's search | [`program`] |
//! | why a square is rejected | [`Position`] |
//! | the solvers running in a browser | [`Page`] |

mod colour_split;
#[cfg(not(target_family = "wasm"))]
mod explain;
#[cfg(not(target_family = "wasm"))]
mod page;
mod path;
mod position;
pub mod program;
mod trace;
mod trace_sheet;
mod tree;

use std::fmt::Write;

pub use colour_split::ColourSplit;
#[cfg(not(target_family = "wasm"))]
pub use explain::{SearchSpaceReport, TreeSize, WorkReport};
#[cfg(not(target_family = "wasm"))]
pub use page::{Page, WASM_MODULE};
pub use position::{Conflict, Line, Position};
pub use trace::{TraceStep, trace_search};
pub use trace_sheet::TraceSheet;
pub use tree::{Tree, TreeOptions};

/// Why there is nothing to show.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request exceeds a limit, which the text states.
    #[error("{0}")]
    Limit(String),
    /// The solver declined.
    #[error(transparent)]
    Solver(#[from] queens_core::Error),
}

/// Formats a solution's columns from 1, as in `2 4 1 3`.
pub fn format_columns(columns: &[u32]) -> String {
    let mut text = String::new();
    for column in columns {
        let _ = write!(text, "{} ", column + 1);
    }
    text.pop();
    text
}
