//! From the events of a search to the nodes of its tree.

use queens_core::{Event, Square};

use crate::Conflict;
use crate::path::SearchPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// It has children, or the search ended there.
    Inner,
    DeadEnd,
    Solution,
    /// It has children below the maximum depth.
    Truncated,
    /// A square that was rejected, so no node of the search.
    Pruned(Conflict),
    /// The position at a program's first wrong step.
    Wrong,
}

/// Nodes are stored in preorder, with the root at index 0.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub queen: Square,
    pub depth: usize,
    pub parent: usize,
    pub kind: NodeKind,
    pub has_children: bool,
    /// Whether the search has left this node.
    pub is_closed: bool,
}

impl Node {
    pub fn new(queen: Square, depth: usize, parent: usize, kind: NodeKind) -> Self {
        Self { queen, depth, parent, kind, has_children: false, is_closed: false }
    }
}

/// Returns the queens from the root to `nodes[index]`.
pub(super) fn list_path_queens(nodes: &[Node], index: usize) -> Vec<Square> {
    let ancestors = std::iter::successors(Some(&nodes[index]), |node| Some(&nodes[node.parent]));
    let mut queens = Vec::from_iter(ancestors.take(nodes[index].depth).map(|node| node.queen));
    queens.reverse();
    queens
}

/// Returns the indices of each node's children.
pub(super) fn list_children(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        children[node.parent].push(index);
    }
    children
}

pub(super) struct TreeBuilder {
    pub nodes: Vec<Node>,
    /// The deepest stored node on the current path.
    pub current_index: usize,
    max_depth: usize,
    path: SearchPath,
}

impl TreeBuilder {
    pub fn new(max_depth: usize) -> Self {
        let root = Node::new(Square::new(0, 0), 0, 0, NodeKind::Inner);
        Self { nodes: vec![root], current_index: 0, max_depth, path: SearchPath::default() }
    }

    pub fn apply_event(&mut self, event: &Event<'_>) {
        let unchanged_depth = self.path.apply_event(event);
        let depth = self.path.queens.len();
        self.close_nodes_below(unchanged_depth);
        for index in unchanged_depth..depth.min(self.max_depth) {
            let parent = std::mem::replace(&mut self.current_index, self.nodes.len());
            self.nodes[parent].has_children = true;
            self.nodes.push(Node::new(self.path.queens[index], index + 1, parent, NodeKind::Inner));
        }
        if depth > self.max_depth {
            self.nodes[self.current_index].kind = NodeKind::Truncated;
        } else if let Event::Solution { .. } = event {
            self.nodes[self.current_index].kind = NodeKind::Solution;
        }
    }

    /// Leaves every node of the current path, and the root.
    pub fn close_path(&mut self) {
        self.close_nodes_below(0);
        self.close_current_node();
    }

    fn close_nodes_below(&mut self, depth: usize) {
        while self.nodes[self.current_index].depth > depth {
            self.close_current_node();
        }
    }

    fn close_current_node(&mut self) {
        let node = &mut self.nodes[self.current_index];
        node.is_closed = true;
        if node.kind == NodeKind::Inner && !node.has_children {
            node.kind = NodeKind::DeadEnd;
        }
        self.current_index = node.parent;
    }
}
