//! The one board renderer: a [`Diagram`] describes a board, and is written as SVG or as text.

mod image;
mod text;

pub use image::{Coordinates, SYMBOL_DEFINITIONS};
use queens_core::{Puzzle, Square};

/// A board with its annotations. No meaning depends on colour alone.
///
/// ```
/// use queens_core::{Puzzle, Square};
/// use queens_formats::diagram::Diagram;
///
/// let puzzle = Puzzle::new(2, [], [Square::new(1, 1)]).unwrap();
/// let diagram = Diagram::new(&puzzle, [Square::new(0, 0)]);
/// assert_eq!(diagram.render_text(false), [" Q  .", " .  *"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Diagram<'a> {
    /// The number of rows and columns.
    pub size: usize,
    /// The queens that the puzzle places, in row-major order.
    pub placed: &'a [Square],
    /// The squares that the puzzle blocks, in row-major order.
    pub blocked: &'a [Square],
    /// The queens on the board. They may include those of `placed`.
    pub queens: Vec<Square>,
    /// The squares to outline.
    pub marked: Vec<Square>,
    /// The attacks to draw as lines.
    pub attacks: Vec<Attack>,
    /// How the outlines and queens are coloured.
    pub tone: Tone,
    /// Whether every attacked square has a mark.
    pub shows_attacked_squares: bool,
    /// Whether the queens on light squares are white.
    pub has_two_colours: bool,
    /// A number for each square in row-major order, drawn as a heat map; or none.
    pub counts: &'a [u64],
}

/// A queen, and a square on one of its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// The attacking queen.
    pub queen: Square,
    /// The attacked square.
    pub target: Square,
}

/// What a diagram's annotations mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// An ordinary step.
    #[default]
    Neutral,
    /// A rejected square or board.
    Failure,
    /// A solution.
    Success,
}

/// Whether `square` is dark on a board of `size`. As in chess, the bottom left square is.
pub fn is_dark(square: Square, size: usize) -> bool {
    !(square.row + square.column + size).is_multiple_of(2)
}

impl<'a> Diagram<'a> {
    /// The diagram of `puzzle` with `queens`, and no annotations.
    pub fn new(puzzle: &'a Puzzle, queens: impl IntoIterator<Item = Square>) -> Self {
        Self {
            size: puzzle.size(),
            placed: puzzle.placed(),
            blocked: puzzle.blocked(),
            queens: Vec::from_iter(queens),
            ..Self::default()
        }
    }

    fn list_squares(&self) -> impl Iterator<Item = Square> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| Square::new(index / size, index % size))
    }

    fn is_placed(&self, square: Square) -> bool {
        self.placed.binary_search(&square).is_ok()
    }

    fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
    }

    fn is_empty(&self, square: Square) -> bool {
        !self.is_placed(square) && !self.is_blocked(square) && !self.queens.contains(&square)
    }

    fn has_attack_mark(&self, square: Square) -> bool {
        self.shows_attacked_squares
            && self.is_empty(square)
            && self.queens.iter().chain(self.placed).any(|queen| queen.attacks(square))
    }
}
