//! The map from a set of odd columns to its cell in a table row.

use super::table::{Table, TableRow, WINDOW_SIZE};

/// The cell index of each set of odd columns.
pub struct CellIndex {
    /// The column set of each cell.
    pub column_sets: Vec<usize>,
    cell_by_columns: Vec<u16>,
}

impl CellIndex {
    pub fn new() -> Self {
        Self { column_sets: Vec::new(), cell_by_columns: vec![0; WINDOW_SIZE] }
    }

    /// Assigns one cell to each of `column_sets`. All other subsets of `full_mask` map to one extra
    /// sentinel cell, which must hold 0.
    pub fn assign_cells(&mut self, full_mask: u32, column_sets: &[usize]) {
        column_sets.clone_into(&mut self.column_sets);
        self.cell_by_columns[..=full_mask as usize].fill(column_sets.len() as u16);
        (0..).zip(column_sets).for_each(|(cell, &columns)| self.cell_by_columns[columns] = cell);
    }

    /// Sums the cells of `row` for major-colour placements whose unused columns are `unused_masks`.
    // Not inlined: in vector code the compiler would emit gathers, which are slower.
    #[inline(never)]
    pub fn sum_cells(&self, row: &[u32], unused_masks: &[u32]) -> u64 {
        let cell_by_columns = &self.cell_by_columns[..WINDOW_SIZE];
        let row = &row[..WINDOW_SIZE];
        let get_cell =
            |&columns: &u32| row[usize::from(cell_by_columns[usize::from(columns as u16)])];
        // The sum of any four cells fits a `u32`, and 32-bit addition is cheaper.
        let sum_four = |masks: &[u32]| u64::from(masks.iter().map(get_cell).sum::<u32>());
        let (chunks, remainder) = unused_masks.as_chunks::<8>();
        let chunk_sum: u64 =
            chunks.iter().map(|chunk| sum_four(&chunk[..4]) + sum_four(&chunk[4..])).sum();
        chunk_sum + remainder.iter().map(|columns| u64::from(get_cell(columns))).sum::<u64>()
    }

    /// Adds to `row` of `table` the weight of each minor-colour placement, given the columns of
    /// `full_mask` that it left unused.
    pub fn accumulate_counts(
        &self,
        table: &mut Table,
        row: usize,
        ties: usize,
        full_mask: u32,
        unused_masks: &[u32],
    ) {
        let TableRow { cells, weights } = table.get_row(row, ties);
        for &unused in unused_masks {
            let cell = usize::from(self.cell_by_columns[(full_mask & !unused) as usize]);
            cells[cell] += weights[cell];
        }
    }
}
