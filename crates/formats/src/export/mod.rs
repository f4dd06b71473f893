//! Puzzles in the input formats of other tools.

pub mod dimacs;
mod minizinc;

use std::io::{self, Write};

use queens_core::Puzzle;

use crate::svg;

/// A format in which a puzzle can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// Rows of `.`, `Q` and `*`, as [`read_puzzle`](crate::read_puzzle) parses them.
    Grid,
    /// A diagram.
    Svg,
    /// A CNF formula for SAT solvers; see [`dimacs`].
    Dimacs,
    /// A MiniZinc model with its data.
    MiniZinc,
}

impl ExportFormat {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Grid, Self::Svg, Self::Dimacs, Self::MiniZinc];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Svg => "svg",
            Self::Dimacs => "dimacs",
            Self::MiniZinc => "minizinc",
        }
    }

    /// The largest board size that it accepts. Output can grow with the square of the size.
    pub fn max_size(self) -> usize {
        match self {
            Self::Grid | Self::MiniZinc => 4000,
            Self::Svg => svg::MAX_SIZE,
            Self::Dimacs => 1000,
        }
    }

    /// Writes `puzzle` to `output`, which should be buffered.
    ///
    /// # Errors
    /// If the size exceeds [`max_size`](Self::max_size), or a write fails.
    pub fn write_puzzle(self, puzzle: &Puzzle, output: &mut dyn Write) -> io::Result<()> {
        if puzzle.size() > self.max_size() {
            let message = format!(
                "{} takes boards up to n = {}, not {}",
                self.name(),
                self.max_size(),
                puzzle.size()
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        match self {
            Self::Grid => write!(output, "{puzzle}"),
            Self::Svg => output.write_all(svg::render_puzzle(puzzle).as_bytes()),
            Self::Dimacs => dimacs::write_formula(puzzle, output),
            Self::MiniZinc => minizinc::write_model(puzzle, output),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_accepts_its_size_limit_and_writes_nothing_past_it() {
        for (format, limit) in ExportFormat::ALL.into_iter().zip([4000, 200, 1000, 4000]) {
            format.write_puzzle(&Puzzle::open(limit), &mut io::sink()).unwrap();
            let mut output = Vec::new();
            let error = format.write_puzzle(&Puzzle::open(limit + 1), &mut output).unwrap_err();
            assert!(error.to_string().contains(&format!("up to n = {limit},")), "{error}");
            assert!(output.is_empty());
        }
    }
}
