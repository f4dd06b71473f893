//! Parsing other programs' output.
//!
//! ```text
//! sample of each output ──inference──▶ layout ──parser──▶ boards ──▶ SolutionValidator
//!                                                  └────▶ other lines ──▶ numbers ──▶ total
//! ```
//!
//! An [`OutputFormat`] is a board layout and the template of the line that states the total. Each
//! layout has one strict, streaming parser. Inference proposes layouts from the text's structure and
//! keeps the one under which the most boards are solutions, since no text has solutions by chance.

mod format;
mod inference;
mod keywords;
mod layout;
mod lines;
mod mentions;
mod numbers;
mod proposals;
mod prose;
mod templates;
mod totals;

use std::io::Read;

pub use format::{FormatSpec, OutputFormat};
pub(crate) use inference::{Layouts, MIN_INFORMATIVE_SIZE, infer_layouts};
pub(crate) use keywords::{is_error_message, names_classes};
pub(crate) use layout::Layout;
pub(crate) use lines::LineReader;
pub(crate) use mentions::{Mention, Role, list_mentions};
pub(crate) use prose::{Prose, ProseLine, compute_shape};
use queens_core::Puzzle;
pub(crate) use totals::{StatedTotal, TotalTemplates, select_total};

use crate::{Error, SolutionValidator};

/// One output, parsed but not yet judged.
pub(crate) struct ParsedOutput<'a> {
    /// The boards in the chosen layout.
    pub boards: SolutionValidator<'a>,
    /// The same boards with rows and columns exchanged, where the puzzle makes that matter.
    pub transposed_boards: Option<SolutionValidator<'a>>,
    /// The boards in the secondary layout.
    pub other_boards: SolutionValidator<'a>,
    /// The lines that hold no board.
    pub prose: Vec<ProseLine>,
}

/// Parses the rest of `reader`. `is_listing` says whether repeated boards must be detected.
pub(crate) fn parse_output<'a>(
    reader: LineReader<impl Read>,
    puzzle: &'a Puzzle,
    layouts: &Layouts,
    is_listing: bool,
) -> Result<ParsedOutput<'a>, Error> {
    let size = puzzle.size();
    let is_informative = size >= MIN_INFORMATIVE_SIZE;
    let mut boards = SolutionValidator::with_deduplication(puzzle, is_listing);
    let mut other_boards = SolutionValidator::with_deduplication(puzzle, false);
    let mut prose = Prose::default();
    let create_parser = |layout: &Layout| layout.create_parser(size, layouts.is_established);
    let mut parser = layouts.primary.as_ref().filter(|_| size > 0).map(create_parser);
    let mut other_parser = layouts.secondary.as_ref().filter(|_| is_informative).map(create_parser);
    // The solutions of an open board are the same set when transposed.
    let transposed =
        layouts.primary.as_ref().filter(|_| !puzzle.is_open()).and_then(Layout::transpose);
    let mut transposed = transposed.map(|layout| {
        (create_parser(&layout), SolutionValidator::with_deduplication(puzzle, is_listing))
    });

    reader.for_each_line(|line| {
        let boards_before = boards.count_boards();
        // A tiny board is easily mistaken, so a line that is prose at larger sizes stays prose.
        let is_known_prose = !is_informative && layouts.is_known_prose(line.text);
        let mut has_board = false;
        if !is_known_prose {
            has_board = parser.as_mut().is_some_and(|it| it.parse_line(line, &mut boards))
                || other_parser.as_mut().is_some_and(|it| it.parse_line(line, &mut other_boards));
            if let Some((parser, boards)) = &mut transposed {
                parser.parse_line(line, boards);
            }
        }
        prose.add_line(line, boards_before, has_board);
    })?;
    parser.iter_mut().for_each(|parser| parser.finish(&mut boards));
    other_parser.iter_mut().for_each(|parser| parser.finish(&mut other_boards));
    let transposed_boards = transposed.map(|(mut parser, mut boards)| {
        parser.finish(&mut boards);
        boards
    });
    Ok(ParsedOutput { boards, transposed_boards, other_boards, prose: prose.into_lines() })
}
