//! The squares that a search rejected, as leaves of its tree.
//!
//! They follow from the tree alone, so a search that reports no tests has them too.

use queens_core::{Puzzle, Square};

use super::builder::{Node, NodeKind, list_children};
use crate::{Conflict, Line, Position};

/// Returns `nodes` with a leaf for each unsafe square of the line on which a node branches.
pub(super) fn insert_pruned_squares(puzzle: &Puzzle, nodes: &[Node]) -> Vec<Node> {
    let mut inserter = Inserter {
        nodes,
        children: list_children(nodes),
        position: Position::new(puzzle),
        output: Vec::new(),
    };
    inserter.copy_subtree(0, 0);
    inserter.output
}

struct Inserter<'a> {
    nodes: &'a [Node],
    children: Vec<Vec<usize>>,
    position: Position<'a>,
    output: Vec<Node>,
}

impl Inserter<'_> {
    fn copy_subtree(&mut self, index: usize, output_parent: usize) {
        let node = self.nodes[index];
        let output_index = self.output.len();
        self.output.push(Node { parent: output_parent, ..node });
        let line = self.find_branching_line(index);
        let conflicts = line.map_or(Vec::new(), |line| self.position.list_conflicts(line));
        let mut conflicts = conflicts.into_iter().peekable();
        for child in std::mem::take(&mut self.children[index]) {
            let queen = self.nodes[child].queen;
            while let Some(conflict) = conflicts.next_if(|conflict| conflict.square <= queen) {
                // A wrong program may have placed a queen on it.
                if conflict.square != queen {
                    self.push_leaf(output_index, conflict);
                }
            }
            self.position.queens.push(queen);
            self.copy_subtree(child, output_index);
            self.position.queens.pop();
        }
        // A search that stopped below this node never reached the rest of the line.
        if node.is_closed {
            conflicts.for_each(|conflict| self.push_leaf(output_index, conflict));
        }
    }

    /// Returns the line that holds every child. An only child is on two: its column is returned if
    /// that has no other safe square while its row has, and otherwise its row.
    fn find_branching_line(&self, index: usize) -> Option<Line> {
        let queens = Vec::from_iter(self.children[index].iter().map(|&i| self.nodes[i].queen));
        let Some(&Square { row, column }) = queens.first() else {
            let is_dead_end = self.nodes[index].kind == NodeKind::DeadEnd;
            return self.position.find_unsatisfiable_line().filter(|_| is_dead_end);
        };
        let lines = [Line::Row(row), Line::Column(column)].into_iter();
        lines.filter(|line| queens.iter().all(|&queen| line.contains(queen))).min_by_key(|&line| {
            self.nodes[index].is_closed && self.position.count_safe_squares(line) != queens.len()
        })
    }

    fn push_leaf(&mut self, parent: usize, conflict: Conflict) {
        self.output[parent].has_children = true;
        let depth = self.output[parent].depth + 1;
        self.output.push(Node::new(conflict.square, depth, parent, NodeKind::Pruned(conflict)));
    }
}
