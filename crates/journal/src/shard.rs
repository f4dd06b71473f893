//! Assigning pieces to shards of equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use queens_split::{Geometry, Piece, estimate_costs, list_pieces};

const MAX_SHARD_COUNT: u32 = 1_000_000;

/// Shard `index` of `count`, written `I/K`, with I from 1 to K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The whole count.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn new(index: u32, count: u32) -> Option<Self> {
        ((1..=count).contains(&index) && count <= MAX_SHARD_COUNT).then_some(Self { index, count })
    }

    /// I, from 1.
    pub(crate) fn index(self) -> u32 {
        self.index
    }

    /// K, the number of shards.
    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Returns this shard's pieces, in ascending order.
    pub fn list_pieces(self, geometry: Geometry) -> Vec<Piece> {
        let pieces = list_pieces(geometry);
        if self == Self::WHOLE {
            return pieces;
        }
        let assignments = pieces.iter().zip(assign_shards(geometry, &pieces, self.count));
        assignments.filter(|&(_, index)| index == self.index).map(|(&piece, _)| piece).collect()
    }
}

/// Ordered by cost, then by index.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ShardLoad {
    cost: u64,
    index: u32,
}

/// Returns the shard index of each of `all_pieces`. In descending order of cost, each piece goes to
/// the shard with the lowest total cost so far.
pub(crate) fn assign_shards(
    geometry: Geometry,
    all_pieces: &[Piece],
    shard_count: u32,
) -> Vec<u32> {
    let costs = estimate_costs(geometry, all_pieces).into_iter().map(|cost| cost as u64 + 1);
    let mut indexed_costs = Vec::from_iter(costs.enumerate());
    indexed_costs.sort_by_key(|&(_, cost)| Reverse(cost));
    let mut loads =
        BinaryHeap::from_iter((1..=shard_count).map(|index| Reverse(ShardLoad { cost: 0, index })));
    let mut shard_indices = vec![0; all_pieces.len()];
    for (piece_index, cost) in indexed_costs {
        let Reverse(min_load) = &mut *loads.peek_mut().expect("shard_count is at least 1");
        min_load.cost += cost;
        shard_indices[piece_index] = min_load.index;
    }
    shard_indices
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?)
            })
            .ok_or_else(|| {
                format!("a shard is I/K, with I from 1 to K and K at most {MAX_SHARD_COUNT}")
            })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Some shards of one count. The indices print in the syntax of `sbatch --array`.
#[derive(Debug, PartialEq, Eq)]
pub struct ShardList {
    /// In ascending order, without duplicates.
    pub indices: Vec<u32>,
    /// The number of shards in the count.
    pub shard_count: u32,
}

impl fmt::Display for ShardList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.shard_count == 1 {
            return write!(f, "the count");
        }
        let ranges = self.indices.chunk_by(|a, b| a + 1 == *b).map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
        let noun = if self.indices.len() == 1 { "shard" } else { "shards" };
        write!(f, "{noun} {} of {}", Vec::from_iter(ranges).join(","), self.shard_count)
    }
}
