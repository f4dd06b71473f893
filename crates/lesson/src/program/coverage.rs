//! Finding a branch that a search left while it held a solution.
//!
//! A node *holds* each solution that contains its queens. Leaving the node is sound if each of
//! those is reached at some time in the run, which assumes nothing about the order of the search.
//!
//! A symmetry of the puzzle that maps the node's queens onto themselves maps the node's solutions
//! onto each other. So the search may skip a solution whose image under such a symmetry it reaches,
//! as when it tries only the left half of the first row. Only the two mirrors count for that: with
//! rotations too, a halved search that omits the middle column of an odd board would pass.

use std::collections::HashSet;

use queens_core::{
    CONTINUE, Error, Event, Options, Puzzle, STOP, Solution, Solve, Square, symmetry,
};

use crate::path::SearchPath;

/// An index into [`symmetry::list_images`]: bit 2 transposes, and then bit 0 mirrors the columns and
/// bit 1 the rows.
#[derive(Clone, Copy)]
struct Symmetry(usize);

impl Symmetry {
    /// Whether it mirrors only the columns or only the rows.
    fn is_mirror(&self) -> bool {
        self.0 <= 2
    }

    fn map_square(self, square: Square, size: usize) -> Square {
        symmetry::transform_square(square, self.0, size)
    }

    /// Returns the symmetries, other than the identity, that map the placed queens of `puzzle` and
    /// its blocked squares onto themselves.
    fn list_preserving(puzzle: &Puzzle) -> Vec<Self> {
        let preserves = |symmetry: Self, sorted: &[Square]| {
            let map = |square| symmetry.map_square(square, puzzle.size());
            sorted.iter().all(|&square| sorted.binary_search(&map(square)).is_ok())
        };
        let symmetries = (1..8).map(Self);
        symmetries
            .filter(|&s| preserves(s, puzzle.placed()) && preserves(s, puzzle.blocked()))
            .collect()
    }
}

/// Which solutions may be skipped because the search reaches an image of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SymmetryRule {
    Disallowed,
    /// Under a mirror symmetry of the node that is left.
    OfNode,
    /// Under any symmetry of the puzzle.
    OfPuzzle,
}

/// A node that was left, and a solution that it held.
pub(super) struct MissedSolution {
    pub step_index: usize,
    pub queens: Vec<Square>,
    pub columns: Solution,
}

pub(super) struct Coverage<'a> {
    pub puzzle: &'a Puzzle,
    pub lister: &'a dyn Solve,
    pub options: &'a Options,
    pub reached: &'a HashSet<Solution>,
    pub rule: SymmetryRule,
}

impl Coverage<'_> {
    /// Returns the first exit from a node that misses a solution. `steps` are legal placements and
    /// lifts. If `exits_at_end`, the search then leaves every node that it is in.
    pub fn find_first_miss(
        &self,
        steps: impl Iterator<Item = Event<'static>> + Clone,
        exits_at_end: bool,
    ) -> Result<Option<MissedSolution>, Error> {
        let final_entries =
            if exits_at_end { Vec::new() } else { list_final_entries(steps.clone()) };
        let mut checker = ExitChecker {
            coverage: self,
            global_symmetries: match self.rule {
                SymmetryRule::OfPuzzle => Symmetry::list_preserving(self.puzzle),
                SymmetryRule::Disallowed | SymmetryRule::OfNode => Vec::new(),
            },
            queens: Vec::new(),
            covered_depth: None,
            covered_boards: HashSet::new(),
        };
        if exits_at_end && checker.is_node_covered()? {
            return Ok(None);
        }
        let mut path = SearchPath::default();
        let mut step_index = 0;
        for step in steps {
            let unchanged_depth = path.apply_event(&step);
            if let Some(miss) = checker.exit_nodes_below(unchanged_depth, step_index)? {
                return Ok(Some(miss));
            }
            for (index, &queen) in path.queens.iter().enumerate().skip(unchanged_depth) {
                checker.enter_node(queen, final_entries.get(index) != Some(&step_index))?;
            }
            step_index += 1;
        }
        if !exits_at_end {
            return Ok(None);
        }
        match checker.exit_nodes_below(0, step_index)? {
            Some(miss) => Ok(Some(miss)),
            None => checker.find_miss(step_index),
        }
    }

    /// Returns whether the search reaches an image of `columns` under a symmetry of the puzzle.
    pub fn has_reached_image(&self, columns: &[u32]) -> bool {
        self.is_covered(columns, &Symmetry::list_preserving(self.puzzle))
    }

    /// Returns whether the puzzle has a solution that the search does not reach itself.
    pub fn has_unreached_solution(&self) -> Result<bool, Error> {
        Ok(self.find_uncovered(self.puzzle, &[])?.is_some())
    }

    /// Returns a solution of `puzzle` that is not reached, nor its image under any of `symmetries`.
    fn find_uncovered(
        &self,
        puzzle: &Puzzle,
        symmetries: &[Symmetry],
    ) -> Result<Option<Solution>, Error> {
        let mut uncovered = None;
        self.lister.solve(puzzle, self.options, &mut |columns| {
            if self.is_covered(columns, symmetries) {
                return CONTINUE;
            }
            uncovered = Some(columns.to_vec());
            STOP
        })?;
        Ok(uncovered)
    }

    fn is_covered(&self, columns: &[u32], symmetries: &[Symmetry]) -> bool {
        self.reached.contains(columns) || {
            let images = symmetry::list_images(columns);
            symmetries.iter().any(|symmetry| self.reached.contains(&images[symmetry.0]))
        }
    }
}

/// Returns the index of the step that enters each node in which `steps` end, from the top.
fn list_final_entries(steps: impl Iterator<Item = Event<'static>>) -> Vec<usize> {
    let mut path = SearchPath::default();
    let mut entries = Vec::new();
    for (step_index, step) in steps.enumerate() {
        entries.truncate(path.apply_event(&step));
        entries.resize(path.queens.len(), step_index);
    }
    entries
}

/// Follows a search from node to node. A node is *covered* if it holds no missed solution. Its
/// descendants hold subsets of its solutions, so they are covered too, and need no search.
struct ExitChecker<'a> {
    coverage: &'a Coverage<'a>,
    /// The symmetries that apply at every node.
    global_symmetries: Vec<Symmetry>,
    /// The path to the current node.
    queens: Vec<Square>,
    /// The depth of the highest covered node on that path.
    covered_depth: Option<usize>,
    covered_boards: HashSet<Vec<Square>>,
}

impl ExitChecker<'_> {
    /// A node that the search never leaves is not searched, as that could take as long as solving it.
    fn enter_node(&mut self, queen: Square, has_exit: bool) -> Result<(), Error> {
        self.queens.push(queen);
        if has_exit && self.covered_depth.is_none() && self.is_node_covered()? {
            self.covered_depth = Some(self.queens.len());
        }
        Ok(())
    }

    fn exit_nodes_below(
        &mut self,
        depth: usize,
        step_index: usize,
    ) -> Result<Option<MissedSolution>, Error> {
        while self.queens.len() > depth {
            if self.covered_depth.is_none()
                && let Some(miss) = self.find_miss(step_index)?
            {
                return Ok(Some(miss));
            }
            self.queens.pop();
            self.covered_depth.take_if(|covered_depth| *covered_depth > self.queens.len());
        }
        Ok(None)
    }

    fn create_subpuzzle(&self) -> Puzzle {
        let puzzle = self.coverage.puzzle;
        let placed = self.queens.iter().chain(puzzle.placed()).copied();
        Puzzle::new(puzzle.size(), placed, puzzle.blocked().to_vec()).expect("the steps are legal")
    }

    fn is_node_covered(&mut self) -> Result<bool, Error> {
        let subpuzzle = self.create_subpuzzle();
        let is_covered = self.covered_boards.contains(subpuzzle.placed())
            || self.coverage.find_uncovered(&subpuzzle, &self.global_symmetries)?.is_none();
        if is_covered {
            self.covered_boards.insert(subpuzzle.placed().to_vec());
        }
        Ok(is_covered)
    }

    /// Returns a solution that the search misses by leaving the current node at `step_index`.
    fn find_miss(&self, step_index: usize) -> Result<Option<MissedSolution>, Error> {
        let subpuzzle = self.create_subpuzzle();
        let mut symmetries = self.global_symmetries.clone();
        if self.coverage.rule == SymmetryRule::OfNode {
            symmetries.extend(
                Symmetry::list_preserving(&subpuzzle).into_iter().filter(Symmetry::is_mirror),
            );
        }
        let columns = self.coverage.find_uncovered(&subpuzzle, &symmetries)?;
        Ok(columns.map(|columns| MissedSolution {
            step_index,
            queens: self.queens.clone(),
            columns,
        }))
    }
}

#[cfg(test)]
mod tests {
    use queens_core::squares;

    use super::*;

    #[test]
    fn square_mapping_matches_the_image_of_the_same_index() {
        let columns = [0, 4, 7, 5, 2, 6, 1, 3];
        for (index, image) in symmetry::list_images(&columns).iter().enumerate() {
            let mapped = squares(&columns).map(|queen| Symmetry(index).map_square(queen, 8));
            assert_eq!(HashSet::<Square>::from_iter(mapped), squares(image).collect(), "{index}");
        }
    }
}
