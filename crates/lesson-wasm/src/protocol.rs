//! The requests, as the page's scripts write them. A square is its index in row-major order.

use std::ops::RangeInclusive;

use queens_catalog::Entry;
use queens_core::{Observe, Puzzle, Square};
use serde::Deserialize;

use crate::Result;

const SIZES: RangeInclusive<usize> = 4..=12;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Summary { search: SearchRequest, limit: Limit },
    Frames { search: SearchRequest, window: Window },
    Time { search: SearchRequest },
    Draw(BoardRequest),
}

#[derive(Deserialize)]
pub struct PuzzleRequest {
    size: usize,
    placed: Vec<usize>,
    blocked: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchRequest {
    solver: String,
    puzzle: PuzzleRequest,
    stops_at_first: bool,
}

/// Brute force stops once it has both run for `seconds` and done `min_work`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limit {
    pub seconds: f64,
    pub min_work: u64,
}

/// The `count` amounts of work from `start`, `stride` apart. With a stride of 1 it selects every
/// frame at each, and otherwise only the first.
#[derive(Clone, Copy, Deserialize)]
pub struct Window {
    pub start: u64,
    pub stride: u64,
    pub count: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BoardRequest {
    pub puzzle: PuzzleRequest,
    /// A solution to draw.
    #[serde(default)]
    pub columns: Vec<u32>,
    /// The heat map.
    #[serde(default)]
    pub counts: Vec<u64>,
    /// A square whose conflict, if it has one, is drawn and described.
    pub attempt: Option<usize>,
    #[serde(default)]
    pub is_numbered: bool,
}

/// A validated [`SearchRequest`].
#[derive(Clone)]
pub struct Job {
    pub entry: Entry,
    pub puzzle: Puzzle,
    pub stops_at_first: bool,
}

impl PuzzleRequest {
    pub fn get_square(&self, index: usize) -> Square {
        Square::new(index / self.size, index % self.size)
    }

    pub fn resolve(&self) -> Result<Puzzle> {
        if !SIZES.contains(&self.size) {
            return Err(format!("size must be in {SIZES:?}, got {}", self.size).into());
        }
        let [placed, blocked] = [&self.placed, &self.blocked]
            .map(|indices| indices.iter().map(|&index| self.get_square(index)));
        Ok(Puzzle::new(self.size, placed, blocked)?)
    }
}

impl SearchRequest {
    pub fn resolve(&self) -> Result<Job> {
        let mut entries = queens_catalog::list_lesson_entries().into_iter();
        let entry = entries.find(|entry| entry.solver.name() == self.solver);
        Ok(Job {
            entry: entry.ok_or_else(|| format!("the module has no solver {:?}", self.solver))?,
            puzzle: self.puzzle.resolve()?,
            stops_at_first: self.stops_at_first,
        })
    }
}

impl Job {
    pub fn get_search(&self) -> &dyn Observe {
        self.entry.solver.as_observe().expect("a lesson entry is observable")
    }

    /// Returns the work of brute force to try every candidate, or `None` for any other search.
    pub fn compute_candidate_work(&self) -> Option<f64> {
        let size = self.puzzle.size();
        Some((size as u128 * self.entry.candidate_count?.evaluate(size)?) as f64)
    }
}
