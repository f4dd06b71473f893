//! The order in which to fill the rows of many right blocks, as a trie.
//!
//! A block's placements do not depend on the order of its rows, so blocks that have all rows but one
//! in common can share the search of those. The trie is built from the leaves up. At each depth it
//! greedily chooses few parents that cover all nodes. For the 462 sets of 6 rows in 11 that is 132
//! parents, where one fixed order of rows needs 252.

use std::collections::BinaryHeap;

use crate::geometry::iter_set_bits;
use crate::{BlockRow, RowSet};

/// The time to produce a frontier, as a multiple of the time to scan it for one child.
const BUILD_COST: u32 = 2;

pub struct RowTrie {
    /// In preorder, which is the order of the search.
    pub nodes: Vec<TrieNode>,
    /// The number of rows in a block.
    pub depth: usize,
    pub window: DiagonalWindow,
}

#[derive(Clone, Copy)]
pub struct TrieNode {
    /// Its offsets count from the start of the trie's [`DiagonalWindow`].
    pub row: BlockRow,
    /// The next row, if all blocks in this subtrie have the same one.
    pub required_row: Option<BlockRow>,
    /// The number of columns that are unused once `row` is filled.
    pub unused_count: u32,
    /// For a leaf, the index of its block.
    pub block_index: u32,
    /// The number of nodes below this one, which follow it directly.
    pub descendant_count: u32,
}

/// The diagonals and anti-diagonals that the squares of a trie's rows lie on.
#[derive(Clone, Copy)]
pub struct DiagonalWindow {
    pub first_anti_diagonal: u32,
    pub first_diagonal: u32,
    /// The number of diagonals, which is also the number of anti-diagonals.
    pub width: u32,
    /// The number of columns in a right block.
    pub column_count: u32,
}

/// What is known of each set of rows, indexed by its mask, while a trie is built.
#[derive(Clone, Copy, Default)]
struct SetEntry {
    /// The rows that extend it to a child.
    child_rows: u16,
    /// The rows that extend it to a node with no parent yet.
    orphan_rows: u16,
    block_index: u16,
}

struct TrieBuilder {
    rows: [Option<BlockRow>; 16],
    /// Proportional to the factor by which each row enlarges a frontier.
    growth_factors: [u32; 16],
    entries: Vec<SetEntry>,
}

impl RowTrie {
    /// Builds the trie of the right blocks of `sets`, which must be distinct.
    pub fn new(sets: &[&RowSet], column_count: u32) -> Self {
        let mut rows = [None; 16];
        let masks = Vec::from_iter(sets.iter().map(|set| {
            set.right.iter().for_each(|&row| rows[row.index as usize] = Some(row));
            set.right.iter().map(|row| 1 << row.index).sum::<u32>()
        }));
        let iter_rows = || rows.iter().flatten();
        let find_min = |get_field: fn(&BlockRow) -> u32| iter_rows().map(get_field).min();
        let last_index = iter_rows().map(|row| row.index).max().unwrap_or(0);
        let window = DiagonalWindow {
            first_anti_diagonal: find_min(|row| row.anti_diagonal_offset).unwrap_or(0),
            first_diagonal: find_min(|row| row.diagonal_offset).unwrap_or(0),
            width: last_index - find_min(|row| row.index).unwrap_or(0) + column_count,
            column_count,
        };
        let mut builder = TrieBuilder {
            rows,
            growth_factors: rows.map(|row| row.map_or(0, |row| estimate_growth(row, column_count))),
            entries: vec![SetEntry::default(); 2 << last_index],
        };
        (0..)
            .zip(&masks)
            .for_each(|(index, &mask)| builder.entries[mask as usize].block_index = index);
        let depth = sets[0].right.len();
        (0..depth).fold(masks, |masks, _| builder.select_parents(&masks));
        let mut trie = Self { nodes: Vec::new(), depth, window };
        trie.append_children(&builder, 0);
        trie
    }

    fn append_children(&mut self, builder: &TrieBuilder, parent_mask: u32) {
        for index in iter_set_bits(builder.entries[parent_mask as usize].child_rows.into()) {
            let mask = parent_mask | 1 << index;
            let mut row = builder.rows[index as usize].expect("a child's row is in some block");
            row.anti_diagonal_offset -= self.window.first_anti_diagonal;
            row.diagonal_offset -= self.window.first_diagonal;
            let node_index = self.nodes.len();
            self.nodes.push(TrieNode {
                row,
                required_row: None,
                unused_count: self.window.column_count - mask.count_ones(),
                block_index: builder.entries[mask as usize].block_index.into(),
                descendant_count: 0,
            });
            self.append_children(builder, mask);
            if let [node, first_child, later_nodes @ ..] = &mut self.nodes[node_index..] {
                node.descendant_count = later_nodes.len() as u32 + 1;
                let is_only_child = first_child.descendant_count + 1 == node.descendant_count;
                node.required_row = is_only_child.then_some(first_child.row);
            }
        }
    }
}

/// Returns a number proportional to the free squares that `row` usually has. The outermost row is
/// on shorter diagonals, and has about twice as many as the central one.
fn estimate_growth(row: BlockRow, column_count: u32) -> u32 {
    let centre_distance = row.anti_diagonal_offset.abs_diff(row.diagonal_offset);
    row.allowed_columns.count_ones() * (column_count.pow(2) + centre_distance.pow(2))
}

impl TrieBuilder {
    /// Gives each of `masks` a parent with one row fewer, and returns the parents.
    fn select_parents(&mut self, masks: &[u32]) -> Vec<u32> {
        let mut candidates = Vec::new();
        for &mask in masks {
            for index in iter_set_bits(mask) {
                let entry = &mut self.entries[mask as usize ^ 1 << index];
                candidates.extend((entry.orphan_rows == 0).then_some(mask ^ 1 << index));
                entry.orphan_rows |= 1 << index;
            }
        }
        // A score changes when a child gets another parent, and is then recomputed on reaching the top.
        let mut heap =
            BinaryHeap::from_iter(candidates.into_iter().map(|it| (self.get_score(it), it)));
        let mut parents = Vec::new();
        while let Some((score, parent)) = heap.pop() {
            let child_rows = self.entries[parent as usize].orphan_rows;
            if child_rows == 0 {
                continue;
            }
            if score != self.get_score(parent) {
                heap.push((self.get_score(parent), parent));
                continue;
            }
            self.entries[parent as usize].child_rows = child_rows;
            parents.push(parent);
            for child in iter_set_bits(child_rows.into()).map(|index| parent | 1 << index) {
                for index in iter_set_bits(child) {
                    self.entries[child as usize ^ 1 << index].orphan_rows &= !(1 << index);
                }
            }
        }
        parents
    }

    /// Returns the placements that `parent` would yield for its orphans, per unit of time.
    fn get_score(&self, parent: u32) -> u32 {
        let rows = u32::from(self.entries[parent as usize].orphan_rows);
        let growth: u32 = iter_set_bits(rows).map(|row| self.growth_factors[row as usize]).sum();
        (growth << 8) / (BUILD_COST + rows.count_ones())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Parity::{Even, Odd};
    use crate::{Geometry, OrbitWeight};

    #[test]
    fn trie_has_each_block_once_and_shares_most_parents() {
        let geometry = Geometry::new(22).unwrap();
        let masks = (0..=geometry.full_mask(Even)).filter(|mask| mask.count_ones() == 6);
        let sets = Vec::from_iter(masks.map(|mask| RowSet {
            mask,
            left: Vec::new(),
            right: geometry.list_rows(mask, Even, Odd),
            weight: OrbitWeight { factor: 1, ties: 0 },
        }));
        let trie = RowTrie::new(&Vec::from_iter(&sets), 11);
        let mut path = Vec::new();
        let mut leaf_masks = vec![0; sets.len()];
        for node in &trie.nodes {
            path.truncate(10 - node.unused_count as usize);
            path.push(1 << node.row.index);
            if node.descendant_count == 0 {
                leaf_masks[node.block_index as usize] += path.iter().sum::<u32>();
            }
        }
        assert_eq!(leaf_masks, Vec::from_iter(sets.iter().map(|set| set.mask)));
        let parent_count = trie.nodes.iter().filter(|node| node.unused_count == 6).count();
        assert!(parent_count <= 132, "{parent_count}");
    }
}
