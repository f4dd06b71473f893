//! A search's decision tree.

mod builder;
mod image;
mod pruned;

use std::fmt;

use builder::{Node, NodeKind, TreeBuilder, list_children, list_path_queens};
use queens_core::{
    CONTINUE, Event, Observe, Options, Puzzle, STOP, Square, Steps, Task, create_observer,
};

use crate::{Error, Line, Position};

/// The maximum number of nodes at any requested depth.
const MAX_NODE_COUNT: usize = 50_000;

/// Which part of a tree to show.
#[derive(Clone, Copy, Debug)]
pub struct TreeOptions {
    /// [`Task::Find`] ends the tree at the first solution.
    pub task: Task,
    /// The number of queens at which to truncate it. `None` selects by `max_leaf_count`.
    pub depth: Option<usize>,
    /// Without `depth`, the tree is as deep as has at most this many leaves.
    pub max_leaf_count: usize,
    /// Whether rejected squares are shown as leaves.
    pub shows_pruned: bool,
    /// Whether the search ends at a program's wrong step, which is then marked.
    pub ends_at_wrong_step: bool,
}

/// The top of a decision tree, or all of it. It prints as text.
pub struct Tree<'a> {
    puzzle: &'a Puzzle,
    solver_name: &'static str,
    /// Whether the leaves are the whole candidates of brute force.
    has_candidates: bool,
    nodes: Vec<Node>,
}

impl<'a> Tree<'a> {
    /// The maximum number of leaves that is readable as text.
    pub const MAX_TEXT_LEAF_COUNT: usize = 200;
    /// The maximum number of leaves that fits across a slide.
    pub const MAX_IMAGE_LEAF_COUNT: usize = 64;

    /// Runs `search` on `puzzle`, and returns its tree.
    pub fn new(
        search: &dyn Observe,
        puzzle: &'a Puzzle,
        options: TreeOptions,
    ) -> Result<Self, Error> {
        let info = search.info();
        let name = info.name;
        search.admit(puzzle)?;
        if search.steps() == Steps::Swaps {
            return Err(Error::Limit(format!("`{name}` repairs one board, so it has no tree")));
        }
        let free_count = puzzle.size() - puzzle.placed().len();
        // Placed queens shrink a backtracking search, but not the candidates of brute force.
        let effective_size = if search.steps().has_tree() { free_count } else { puzzle.size() };
        if !can_truncate_search(search, options) && effective_size > info.quick_size {
            return Err(Error::Limit(format!(
                "this tree of `{name}` needs the whole search, so it can be shown for up to {} queens, not {effective_size}",
                info.quick_size
            )));
        }
        let build = |depth| Self::build_to_depth(search, puzzle, options, depth);
        let mut tree = build(options.depth.unwrap_or(1))?.ok_or_else(|| {
            Error::Limit(format!(
                "that tree has over {MAX_NODE_COUNT} nodes: use a smaller --depth"
            ))
        })?;
        // A wrong step may place one queen too many.
        for depth in (2..=puzzle.size() + 1).filter(|_| options.depth.is_none()) {
            match build(depth)? {
                Some(deeper) if deeper.count_leaves() <= options.max_leaf_count => tree = deeper,
                _ => break,
            }
            if tree.get_depth() < depth {
                break;
            }
        }
        Ok(tree)
    }

    /// Returns `None` if the tree has more than [`MAX_NODE_COUNT`] nodes.
    fn build_to_depth(
        search: &dyn Observe,
        puzzle: &'a Puzzle,
        options: TreeOptions,
        depth: usize,
    ) -> Result<Option<Self>, Error> {
        // A blocked row ends a row-by-row search there, and changes nothing above it.
        let size = puzzle.size();
        let blocked_row = (depth..size)
            .find(|&row| puzzle.placed().iter().all(|queen| queen.row != row))
            .filter(|_| can_truncate_search(search, options));
        let mut blocked = puzzle.blocked().to_vec();
        if let Some(row) = blocked_row {
            blocked.extend((0..size).map(|column| Square::new(row, column)));
        }
        let searched_puzzle = Puzzle::new(size, puzzle.placed().to_vec(), blocked)
            .expect("the blocked row has no placed queen");

        let mut builder = TreeBuilder::new(depth);
        let mut ends_on_solution = false;
        let mut observer = create_observer(|event| {
            builder.apply_event(&event);
            ends_on_solution = matches!(event, Event::Solution { .. });
            if builder.nodes.len() > MAX_NODE_COUNT { STOP } else { CONTINUE }
        });
        search.observe(options.task, &searched_puzzle, &Options::default(), &mut observer)?;
        drop(observer);
        if options.ends_at_wrong_step {
            builder.nodes[builder.current_index].kind = NodeKind::Wrong;
        } else if !ends_on_solution {
            builder.close_path();
        }
        let has_candidates = search.steps() == Steps::Candidates;
        let mut nodes = builder.nodes;
        if nodes.len() > MAX_NODE_COUNT {
            return Ok(None);
        }
        if blocked_row == Some(depth) {
            mark_truncated_nodes(puzzle, &mut nodes, depth);
        }
        if options.shows_pruned && !has_candidates {
            nodes = pruned::insert_pruned_squares(puzzle, &nodes);
        }
        let tree = Self { puzzle, solver_name: search.info().name, has_candidates, nodes };
        Ok((tree.nodes.len() <= MAX_NODE_COUNT).then_some(tree))
    }

    fn count_nodes(&self, is_match: impl Fn(NodeKind) -> bool) -> usize {
        self.nodes.iter().filter(|node| is_match(node.kind)).count()
    }

    fn count_leaves(&self) -> usize {
        self.nodes.iter().filter(|node| !node.has_children).count()
    }

    fn get_depth(&self) -> usize {
        self.nodes.iter().map(|node| node.depth).max().unwrap_or(0)
    }

    fn get_position(&self, index: usize) -> Position<'a> {
        Position { puzzle: self.puzzle, queens: list_path_queens(&self.nodes, index) }
    }

    /// Returns the name of a node of `kind`, or `None` if it has no mark.
    fn get_kind_name(&self, kind: NodeKind) -> Option<&'static str> {
        match kind {
            NodeKind::Inner => None,
            NodeKind::DeadEnd if self.has_candidates => Some("rejected"),
            NodeKind::DeadEnd => Some("dead end"),
            NodeKind::Solution => Some("solution"),
            NodeKind::Truncated => Some("truncated"),
            NodeKind::Pruned(_) => Some("pruned"),
            NodeKind::Wrong => Some("wrong step"),
        }
    }

    /// A partial tree has no count of dead ends or solutions, as most of those are outside it.
    fn format_caption(&self) -> String {
        let size = self.puzzle.size();
        let pruned_count = self.count_nodes(|kind| matches!(kind, NodeKind::Pruned(_)));
        let node_count = self.nodes.len() - pruned_count;
        let pruned_text =
            if pruned_count > 0 { format!(", pruned: {pruned_count}") } else { String::new() };
        let heading = format!("{}, n = {size}", self.solver_name);
        if let Some(node) = self.nodes.iter().find(|node| node.kind == NodeKind::Truncated) {
            let depth = node.depth;
            return format!(
                "{heading}, truncated at depth {depth} of {size}; nodes shown: {node_count}{pruned_text}"
            );
        }
        if self.count_nodes(|kind| kind == NodeKind::Wrong) > 0 {
            return format!("{heading}, up to the wrong step; nodes: {node_count}{pruned_text}");
        }
        let dead_end_name = if self.has_candidates { "rejected" } else { "dead ends" };
        format!(
            "{heading}; nodes: {node_count}{pruned_text}, {dead_end_name}: {}, solutions: {}",
            self.count_nodes(|kind| kind == NodeKind::DeadEnd),
            self.count_nodes(|kind| kind == NodeKind::Solution)
        )
    }

    /// Returns the text after the queen of `nodes[index]`.
    fn format_annotation(&self, index: usize) -> String {
        let kind = self.nodes[index].kind;
        let name = self.get_kind_name(kind).unwrap_or_default();
        match kind {
            NodeKind::Inner => String::new(),
            NodeKind::DeadEnd if self.has_candidates => {
                let conflict = self.get_position(index).find_candidate_conflict();
                conflict.map_or(String::new(), |found| format!("  ✗ {} {found}", found.square))
            }
            NodeKind::DeadEnd => format!("  ✗ {name}"),
            NodeKind::Solution => format!("  ★ {name}"),
            NodeKind::Truncated => format!("  … {name}"),
            NodeKind::Pruned(conflict) => format!("  ⊘ {conflict}"),
            NodeKind::Wrong => format!("  ‼ {name}"),
        }
    }
}

/// Corrects each node at `depth` that is a dead end only because the next row was blocked.
fn mark_truncated_nodes(puzzle: &Puzzle, nodes: &mut [Node], depth: usize) {
    for index in 0..nodes.len() {
        if nodes[index].depth == depth {
            let position = Position { puzzle, queens: list_path_queens(nodes, index) };
            let mut next_row = Line::Row(depth).list_squares(puzzle.size());
            if next_row.any(|square| position.find_conflict(square).is_none()) {
                nodes[index].kind = NodeKind::Truncated;
            }
        }
    }
}

/// Returns whether a blocked row can end the search below the shown depth. That would move the
/// first solution, at which [`Task::Find`] ends.
fn can_truncate_search(search: &dyn Observe, options: TreeOptions) -> bool {
    search.has_textbook_tree() && options.task != Task::Find
}

impl fmt::Display for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let children = list_children(&self.nodes);
        let mut indents = Vec::new();
        writeln!(f, "empty board{}", self.format_annotation(0))?;
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            let is_last = children[node.parent].last() == Some(&index);
            indents.truncate(node.depth - 1);
            let connector = if is_last { "└─" } else { "├─" };
            let annotation = self.format_annotation(index);
            writeln!(f, "{}{connector} {}{annotation}", indents.concat(), node.queen)?;
            indents.push(if is_last { "   " } else { "│  " });
        }
        writeln!(f, "\n{}", self.format_caption())
    }
}
