//! Pairing row sets, so that the kernel searches their common rows once.

use queens_split::{BlockRow, Geometry, Parity, RowSet, Side};

/// One row set, or two whose right blocks differ in one row.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    pub first: &'a RowSet,
    pub second: Option<&'a RowSet>,
}

impl<'a> Group<'a> {
    /// Divides the row sets of `side` into groups of at most `group_size`, which is 1 or 2.
    ///
    /// The rows that differ are searched last. A search is narrowest with the outermost rows last,
    /// so sets that differ in outer rows are paired first.
    pub fn partition_side(geometry: Geometry, side: &'a Side, group_size: u32) -> Vec<Self> {
        let all_rows = geometry.full_mask(side.parity);
        let mut unpaired = vec![None; all_rows as usize + 1];
        for set in &side.sets {
            unpaired[set.mask as usize] = Some(set);
        }
        let mut groups = Vec::with_capacity(side.sets.len());
        let mut remaining = Vec::from_iter(&side.sets);
        let mut rows = geometry.list_rows(all_rows, side.parity, Parity::Odd);
        rows.reverse();
        for (inner_index, inner) in rows.iter().enumerate().filter(|_| group_size == 2) {
            for outer in &rows[..inner_index] {
                // All sets have one size, so a set with these two bits flipped swaps the two rows.
                let swapped_rows = 1 << inner.index | 1 << outer.index;
                remaining.retain(|&first| {
                    let Some(_) = unpaired[first.mask as usize] else { return false };
                    let second = unpaired[(first.mask ^ swapped_rows) as usize].take();
                    if second.is_some() {
                        unpaired[first.mask as usize] = None;
                        groups.push(Self { first, second });
                    }
                    second.is_none()
                });
            }
        }
        groups.extend(unpaired.into_iter().flatten().map(|first| Self { first, second: None }));
        groups
    }

    /// Returns its one or two row sets.
    pub fn list_sets(self) -> impl Iterator<Item = &'a RowSet> {
        std::iter::once(self.first).chain(self.second)
    }

    /// Returns the indices of the right block's rows in search order, 4 bits each and the first row
    /// highest: the common rows, the first set's last row, and the second set's last row.
    pub fn pack_right_rows(self) -> u64 {
        let first = &self.first.right;
        let second = &self.second.unwrap_or(self.first).right;
        let find_last_row = |rows: &[BlockRow], other_rows: &[BlockRow]| {
            *rows.iter().find(|row| !other_rows.contains(row)).unwrap_or(&rows[rows.len() - 1])
        };
        let last_rows = [find_last_row(first, second), find_last_row(second, first)];
        let common_rows = first.iter().filter(|&&row| row != last_rows[0]);
        common_rows.chain(&last_rows).fold(0, |packed, row| packed << 4 | u64::from(row.index))
    }
}

#[cfg(test)]
mod tests {
    use queens_split::{Units, list_pieces};

    use super::*;

    #[test]
    fn groups_partition_a_side_and_most_are_pairs() {
        for n in [17, 20] {
            let geometry = Geometry::new(n).unwrap();
            let all_units =
                list_pieces(geometry).into_iter().filter_map(|p| Units::from_piece(geometry, p));
            let units = all_units.max_by_key(Units::unit_count).unwrap();
            for side in [&units.major, &units.minor] {
                assert!(
                    Group::partition_side(geometry, side, 1)
                        .iter()
                        .all(|group| group.second.is_none())
                );
                let groups = Group::partition_side(geometry, side, 2);
                assert!(10 * groups.len() < 6 * side.sets.len(), "n = {n}");
                let sets = groups.iter().flat_map(|group| group.list_sets());
                let mut masks = Vec::from_iter(sets.map(|set| set.mask));
                masks.sort_unstable();
                assert_eq!(masks, Vec::from_iter(side.sets.iter().map(|set| set.mask)));
            }
        }
    }
}
