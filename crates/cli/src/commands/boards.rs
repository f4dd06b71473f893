//! `queens solve` and `queens find`: the commands that print boards.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use queens_catalog::Catalog;
use queens_core::{CONTINUE, Error, Flow, Options, Puzzle, STOP, Task};
use queens_formats::{BoardWriter, TextFormat, svg};

use crate::args::{self, PuzzleArgs};
use crate::{CommandStatus, print_note, progress};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Rows of Q and . with an empty line between boards
    Grid,
    /// LeetCode 51's JSON
    Leetcode,
    /// One board per line: the 1-based column of each row
    Columns,
    /// One board per line: a JSON array of 1-based columns
    Jsonl,
    /// An image of one board, or a sheet of up to 100
    Svg,
}

impl Format {
    fn to_text_format(self) -> Option<TextFormat> {
        match self {
            Self::Grid => Some(TextFormat::Grid),
            Self::Leetcode => Some(TextFormat::Leetcode),
            Self::Columns => Some(TextFormat::Columns),
            Self::Jsonl => Some(TextFormat::Jsonl),
            Self::Svg => None,
        }
    }

    fn validate_size(self, puzzle: &Puzzle) -> Result<()> {
        let size = puzzle.size();
        let limit = svg::MAX_SIZE;
        ensure!(
            self.to_text_format().is_some() || size <= limit,
            "svg draws boards up to n = {limit}, not {size}"
        );
        Ok(())
    }
}

/// List every solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens solve 8
  queens solve 8 --distinct --format columns
  queens solve 8 --place b4,d5 --block c3
  queens solve 18 --limit 3 --format jsonl
  queens solve 8 --distinct --format svg > twelve.svg")]
pub struct Solve {
    /// The board size
    #[arg(value_name = "N", value_parser = args::parse_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// One of `queens solvers` [default: the fastest that lists in lexicographic order; past
    /// n = 35, an underconstrained board is listed in another fixed order]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// The maximum number of threads [default: one per core]
    #[arg(long, value_parser = args::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
    /// List only the lexicographically least of each set of rotations and reflections
    #[arg(long)]
    distinct: bool,
    /// Stop after this many boards
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// How to write the boards
    #[arg(long, value_enum, ignore_case = true, default_value = "grid")]
    format: Format,
    #[command(flatten)]
    simd: args::SimdArgs,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Solve {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options { threads: self.threads, ..self.simd.to_options() };
        let puzzle = self.puzzle.build_puzzle(self.size)?;
        ensure!(!self.distinct || puzzle.is_open(), DISTINCT_NEEDS_OPEN_BOARD);
        self.format.validate_size(&puzzle)?;
        let solver = if self.distinct {
            catalog.select_distinct_lister(self.solver.as_deref(), puzzle.size())?.solver
        } else {
            catalog.select(self.solver.as_deref(), Task::Solve, &puzzle)?.solver
        };
        let lister = solver.as_solve().expect("`select` returns a solver of this task");

        let Some(format) = self.format.to_text_format() else {
            let mut boards = Vec::new();
            self.list_boards(lister, &puzzle, &options, |columns| {
                boards.push(columns.to_vec());
                if boards.len() <= svg::MAX_BOARDS { CONTINUE } else { STOP }
            })?;
            let limit = svg::MAX_BOARDS;
            ensure!(
                boards.len() <= limit,
                "a sheet holds {limit} boards and there are more: add --limit {limit}, or less"
            );
            // With `--limit 0` nothing was searched, so an empty list proves nothing.
            let image = if self.limit == Some(0) {
                svg::render_puzzle(&puzzle)
            } else {
                svg::render_sheet(&puzzle, &boards)
            };
            io::stdout().write_all(image.as_bytes())?;
            return Ok(CommandStatus::Success);
        };
        let mut writer = BoardWriter::new(format, puzzle.size(), OutputAboveBar::new());
        let mut write_error = None;
        self.list_boards(lister, &puzzle, &options, |columns| match writer.write_board(columns) {
            Ok(()) => CONTINUE,
            Err(error) => {
                write_error = Some(error);
                STOP
            }
        })?;
        write_error.map_or(Ok(()), Err)?;
        let board_count = writer.finish()?;
        io::stdout().flush()?;
        if board_count == 0 && self.limit != Some(0) && io::stderr().is_terminal() {
            print_note("no solution");
        }
        Ok(CommandStatus::Success)
    }

    /// Calls `on_board` with each solution up to `--limit`.
    fn list_boards(
        &self,
        lister: &dyn queens_core::Solve,
        puzzle: &Puzzle,
        options: &Options,
        mut on_board: impl FnMut(&[u32]) -> Flow,
    ) -> Result<(), Error> {
        let limit = self.limit.unwrap_or(u64::MAX);
        if limit == 0 {
            return Ok(());
        }
        // The listing ends with the search or at the limit, so the bar shows whichever is nearer.
        let report_interval = limit.div_ceil(1000);
        let mut next_report_count = report_interval;
        let mut listed_count = 0;
        progress::run_with_bar(options, |options| {
            lister.solve(puzzle, options, &mut |columns| {
                on_board(columns)?;
                listed_count += 1;
                if listed_count == next_report_count {
                    options.report_progress(listed_count as f64 / limit as f64);
                    next_report_count += report_interval;
                }
                if listed_count < limit { CONTINUE } else { STOP }
            })
        })
    }
}

/// Standard output that, on a terminal, writes whole lines with any progress bar taken off the screen.
struct OutputAboveBar {
    stdout: io::StdoutLock<'static>,
    is_terminal: bool,
}

impl OutputAboveBar {
    fn new() -> Self {
        Self { stdout: io::stdout().lock(), is_terminal: io::stdout().is_terminal() }
    }
}

impl Write for OutputAboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.stdout.write(bytes);
        }
        progress::suspend_bar(|| self.stdout.write_all(bytes)).map(|()| bytes.len())
    }

    /// The bar would overwrite an unfinished line, so on a terminal that stays in the line buffer.
    fn flush(&mut self) -> io::Result<()> {
        if self.is_terminal { Ok(()) } else { self.stdout.flush() }
    }
}

pub const DISTINCT_NEEDS_OPEN_BOARD: &str = "--distinct needs an open board: rotating or \
    reflecting a solution would move it off the placed queens or onto blocked squares";

/// Past this size a grid is too wide to read.
const MAX_DEFAULT_GRID_SIZE: usize = 100;

/// Find any one solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens find 8
  queens find 100 --place r1c1,r50c7
  queens find --board puzzle.txt
  queens find 1000000 --seed 7")]
pub struct Find {
    /// The board size
    #[arg(value_name = "N", value_parser = args::parse_size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// One of `queens solvers` [default: the fastest for the puzzle]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// The maximum number of threads, which never changes the board [default: one per core]
    #[arg(long, value_parser = args::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
    /// The seed of the solver's random choices. With no --solver, it selects a randomised one
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// How to write the board [default: grid, or columns past 100 queens]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    simd: args::SimdArgs,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Find {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        let options = Options {
            seed: self.seed.unwrap_or(0),
            threads: self.threads,
            ..self.simd.to_options()
        };
        let puzzle = self.puzzle.build_puzzle(self.size)?;
        let fits_grid = puzzle.size() <= MAX_DEFAULT_GRID_SIZE;
        let format = self.format.unwrap_or(if fits_grid { Format::Grid } else { Format::Columns });
        format.validate_size(&puzzle)?;
        let solver = match self.seed {
            Some(_) => catalog.select_randomised_finder(self.solver.as_deref(), &puzzle)?.solver,
            None => catalog.select(self.solver.as_deref(), Task::Find, &puzzle)?.solver,
        };
        let finder = solver.as_find().expect("`select` returns a solver of this task");
        let Some(columns) =
            progress::run_with_bar(&options, |options| finder.find(&puzzle, options))?
        else {
            print_note("no solution");
            return Ok(CommandStatus::Failure);
        };
        if let Some(format) = format.to_text_format() {
            let mut writer = BoardWriter::new(format, puzzle.size(), io::stdout().lock());
            writer.write_board(&columns)?;
            writer.finish()?;
        } else {
            io::stdout().write_all(svg::render_sheet(&puzzle, &[columns]).as_bytes())?;
        }
        Ok(CommandStatus::Success)
    }
}
