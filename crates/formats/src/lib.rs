//! Boards and puzzles to and from text.
//!
//! | Direction | What | Entry point |
//! |---|---|---|
//! | out | solutions in the text formats | [`BoardWriter`] |
//! | out | one annotated board, as SVG or text | [`diagram::Diagram`] |
//! | out | solutions as an image | [`svg::render_sheet`] |
//! | out | a puzzle for other tools | [`export::ExportFormat`] |
//! | in | a square | [`parse_square`] |
//! | in | a puzzle file | [`read_puzzle`] |
//! | in | the cells of a drawn row | [`Tokenizer`] |

mod characters;
mod decimal;
pub mod diagram;
pub mod export;
mod notation;
mod puzzle_file;
pub mod svg;
mod tokenizer;
mod writer;

pub use characters::{escape_controls, normalize_full_width};
pub use notation::{SquareError, format_thousands, parse_square};
pub use puzzle_file::{PuzzleFileError, read_puzzle};
pub use tokenizer::{FIELD_DELIMITERS, Tokenizer};
pub use writer::{BoardWriter, TextFormat};
