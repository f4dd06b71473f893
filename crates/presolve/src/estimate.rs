//! The size of a search tree, by sampling.
//!
//! This is Knuth's estimator with a population: at each depth it counts the children of a sample
//! of nodes, scales the depth's total by their mean, and samples the next population from them.

use fastrand::Rng;

use crate::Crop;
use crate::crop::list_bits;

/// How a search chooses the line for its next queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branching {
    /// The top empty row.
    RowByRow,
    /// The empty row or column with the fewest safe squares, and then the least rank.
    FewestSquares,
}

/// An estimate that is exact if no depth has more nodes than the sample.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeEstimate {
    /// The nodes with one queen, with two, and so on to the solutions. They are 0 from the depth
    /// at which the sample dies out, which proves nothing.
    pub node_counts: Vec<f64>,
}

impl TreeEstimate {
    /// Returns the number of queens placed in the whole search.
    pub fn sum_nodes(&self) -> f64 {
        self.node_counts.iter().sum()
    }
}

const LAST_LINE: u32 = Crop::MAX_SPAN as u32 - 1;

#[derive(Clone, Copy)]
struct Node {
    /// The empty rows, then the empty columns.
    empty_lines: [u64; 2],
    /// Bit r + c of each queen.
    anti_diagonals: u128,
    /// Bit c − r + 63 of each queen, for rows; then bit r − c + 63, for columns.
    diagonals: [u128; 2],
}

/// A line, and its safe squares.
#[derive(Clone, Copy)]
struct Branch {
    /// 0 for a row, and 1 for a column.
    family: usize,
    line: u32,
    squares: u64,
}

impl Node {
    fn list_branches(&self, crop: &Crop, family: usize) -> impl Iterator<Item = Branch> {
        let allowed = [&crop.allowed_by_row, &crop.allowed_by_column][family];
        list_bits(self.empty_lines[family]).map(move |line| {
            let attacked =
                self.anti_diagonals >> line | self.diagonals[family] >> (LAST_LINE - line);
            let squares = allowed[line as usize] & self.empty_lines[1 - family] & !attacked as u64;
            Branch { family, line, squares }
        })
    }

    fn place_queen(mut self, Branch { family, line, .. }: Branch, square: u32) -> Self {
        self.empty_lines[family] ^= 1 << line;
        self.empty_lines[1 - family] ^= 1 << square;
        self.anti_diagonals |= 1 << (line + square);
        self.diagonals[family] |= 1 << (square + LAST_LINE - line);
        self.diagonals[1 - family] |= 1 << (line + LAST_LINE - square);
        self
    }
}

/// Estimates the tree of `crop` from `sample_count` nodes at each depth, always the same ones.
pub fn estimate_tree(crop: &Crop, branching: Branching, sample_count: usize) -> TreeEstimate {
    let ranks = crop.rank_lines();
    let select_branch = |node: &Node| {
        let mut rows = node.list_branches(crop, 0);
        let branch = match branching {
            Branching::RowByRow => rows.next(),
            Branching::FewestSquares => rows.chain(node.list_branches(crop, 1)).min_by_key(|it| {
                it.squares.count_ones() << 8 | u32::from(ranks[it.family][it.line as usize])
            }),
        };
        branch.expect("a node above the last depth has an empty row")
    };
    let mut rng = Rng::with_seed(0);
    let root =
        Node { empty_lines: [crop.rows, crop.columns], anti_diagonals: 0, diagonals: [0; 2] };
    let mut sample = vec![root];
    let mut depth_total = 1.0;
    let mut node_counts = Vec::new();
    for _ in 0..crop.rows.count_ones() {
        let branches = Vec::from_iter(sample.iter().map(select_branch));
        let mut children = Vec::from_iter(
            branches
                .iter()
                .enumerate()
                .flat_map(|(index, it)| list_bits(it.squares).map(move |square| (index, square))),
        );
        depth_total *= children.len() as f64 / sample.len().max(1) as f64;
        node_counts.push(depth_total);
        sample = Vec::from_iter((0..sample_count.min(children.len())).map(|_| {
            let (index, square) = children.swap_remove(rng.u32(..children.len() as u32) as usize);
            sample[index].place_queen(branches[index], square)
        }));
    }
    TreeEstimate { node_counts }
}
