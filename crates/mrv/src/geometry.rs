//! Where a subboard's lines lie on the board.

use queens_core::Square;
use queens_presolve::Subboard;

/// Stands for a line that is not in the subboard. It is past every bitset's last bit.
const ABSENT: u16 = u16::MAX;

/// Family 0 is the rows, and family 1 the columns.
pub struct Geometry<'a> {
    /// The board's line for each index.
    lines: [&'a [usize]; 2],
    /// The index of each of the board's lines, or `None` if the subboard has no gaps.
    indices: Option<[Vec<u16>; 2]>,
}

impl<'a> Geometry<'a> {
    pub fn new(subboard: &'a Subboard) -> Self {
        let lines = [subboard.rows(), subboard.columns()];
        let has_gap = |lines: &&[usize]| lines.windows(2).any(|pair| pair[0] + 1 != pair[1]);
        let create_indices = |lines: &[usize]| {
            let mut indices = vec![ABSENT; lines.last().map_or(0, |last| last + 1)];
            (0..).zip(lines).for_each(|(index, &line)| indices[line] = index);
            indices
        };
        Self { lines, indices: lines.iter().any(has_gap).then(|| lines.map(create_indices)) }
    }

    /// Whether diagonals can be computed from indices alone.
    #[inline(always)]
    pub fn is_contiguous(&self) -> bool {
        self.indices.is_none()
    }

    #[inline(always)]
    pub fn get_line(&self, family: usize, index: usize) -> usize {
        self.lines[family][index]
    }

    /// Returns the board's square for a subboard's.
    #[inline(always)]
    pub fn get_square(&self, square: Square) -> Square {
        Square::new(self.get_line(0, square.row), self.get_line(1, square.column))
    }

    /// Returns, for each diagonal of `queen`, the index at which it crosses each of the lines with
    /// `line_indices` in `family`. The subboard must have gaps.
    #[inline(never)]
    pub fn list_attacked<const N: usize>(
        &self,
        family: usize,
        line_indices: [u64; N],
        queen: Square,
    ) -> [[u64; N]; 2] {
        let indices = &self.indices.as_ref().expect("the subboard has gaps")[1 - family];
        let Square { row, column } = self.get_square(queen);
        let queen = [row, column];
        let offsets = line_indices
            .map(|index| self.get_line(family, index as usize).wrapping_sub(queen[family]));
        [offsets, offsets.map(usize::wrapping_neg)].map(|offsets| {
            offsets.map(|offset| {
                let line = queen[1 - family].wrapping_add(offset);
                indices.get(line).copied().unwrap_or(ABSENT).into()
            })
        })
    }
}
