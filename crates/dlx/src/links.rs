//! The linked lists, as indices into arrays.
//!
//! Node i below `header_count` heads the list of item i. After those, each option is four
//! consecutive nodes, starting at a multiple of four, so its other nodes are found by flipping the
//! low two bits.

use std::fmt;

use queens_core::{Puzzle, Square};

#[derive(Clone, Copy)]
struct Node {
    item: u32,
    above: u32,
    below: u32,
}

#[derive(Clone, Copy)]
struct RingLink {
    previous: usize,
    next: usize,
}

pub struct Links {
    n: usize,
    nodes: Vec<Node>,
    /// The options left in each item's list.
    lengths: Vec<u32>,
    /// Each item's neighbours in the ring of uncovered primary items, which starts at `root`.
    /// A secondary item is a ring of its own.
    ring: Vec<RingLink>,
    root: usize,
}

impl Links {
    pub fn new(puzzle: &Puzzle) -> Self {
        let n = puzzle.size();
        let root = 6 * n;
        let header_count = (root + 1).next_multiple_of(4);
        let mut links = Self {
            n,
            nodes: (0..header_count as u32).map(|i| Node { item: i, above: i, below: i }).collect(),
            lengths: vec![0; header_count],
            ring: (0..header_count).map(|i| RingLink { previous: i, next: i }).collect(),
            root,
        };
        // Ties go to the first in the ring, and a central line is the better one to branch on.
        let mut primary_items = Vec::from_iter(0..2 * n);
        primary_items.sort_by_key(|item| (2 * (item % n) + 1).abs_diff(n));
        for item in primary_items {
            let last = links.ring[root].previous;
            links.ring[item] = RingLink { previous: last, next: root };
            links.ring[last].next = item;
            links.ring[root].previous = item;
        }
        for square in (0..n * n).map(|index| Square::new(index / n, index % n)) {
            let Square { row, column } = square;
            if puzzle.allows(square) {
                for item in [row, n + column, 2 * n + row + column, 5 * n + row - column] {
                    let above = links.nodes[item].above;
                    links.nodes.push(Node { item: item as u32, above, below: item as u32 });
                    links.relink_node(links.nodes.len() - 1);
                }
            }
        }
        links
    }

    fn iterate_uncovered_items(&self) -> impl Iterator<Item = usize> {
        let next = |&item: &usize| Some(self.ring[item].next).filter(|&next| next != self.root);
        std::iter::successors(next(&self.root), next)
    }

    /// The uncovered row or column with the fewest squares left.
    pub fn select_mrv_item(&self) -> Option<usize> {
        self.iterate_uncovered_items().min_by_key(|&item| self.lengths[item])
    }

    pub fn get_next_node(&self, node: usize) -> usize {
        self.nodes[node].below as usize
    }

    pub fn get_square(&self, node: usize) -> Square {
        Square::new(self.get_item(node & !3), self.get_item((node & !3) + 1) - self.n)
    }

    fn get_item(&self, node: usize) -> usize {
        self.nodes[node].item as usize
    }

    /// Covers the other three items of this node's option.
    pub fn cover_option(&mut self, node: usize) {
        (1..4).for_each(|flip| self.cover_item(self.get_item(node ^ flip)));
    }

    pub fn uncover_option(&mut self, node: usize) {
        (1..4).rev().for_each(|flip| self.uncover_item(self.get_item(node ^ flip)));
    }

    /// Unlinks `item` from the ring, and each of its options from their other lists.
    pub fn cover_item(&mut self, item: usize) {
        let RingLink { previous, next } = self.ring[item];
        self.ring[previous].next = next;
        self.ring[next].previous = previous;
        let mut node = self.get_next_node(item);
        while node != item {
            (1..4).for_each(|flip| self.unlink_node(node ^ flip));
            node = self.get_next_node(node);
        }
    }

    pub fn uncover_item(&mut self, item: usize) {
        let mut node = self.nodes[item].above as usize;
        while node != item {
            (1..4).for_each(|flip| self.relink_node(node ^ flip));
            node = self.nodes[node].above as usize;
        }
        let RingLink { previous, next } = self.ring[item];
        self.ring[previous].next = item;
        self.ring[next].previous = item;
    }

    #[inline]
    fn unlink_node(&mut self, node: usize) {
        let Node { item, above, below } = self.nodes[node];
        self.nodes[above as usize].below = below;
        self.nodes[below as usize].above = above;
        self.lengths[item as usize] -= 1;
    }

    #[inline]
    fn relink_node(&mut self, node: usize) {
        let Node { item, above, below } = self.nodes[node];
        self.nodes[above as usize].below = node as u32;
        self.nodes[below as usize].above = node as u32;
        self.lengths[item as usize] += 1;
    }
}

impl fmt::Display for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = Vec::from_iter(self.iterate_uncovered_items());
        items.sort_unstable();
        f.write_str("options left")?;
        items.into_iter().try_for_each(|item| {
            let kind = if item < self.n { 'r' } else { 'c' };
            write!(f, " {kind}{}:{}", item % self.n + 1, self.lengths[item])
        })
    }
}
