//! The depth-first search, with an explicit stack so that it can pause.

use std::fmt::{self, Display};
use std::mem;
use std::ops::ControlFlow;

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};
use queens_core::{CONTINUE, Flow, Observer, Options, Puzzle, Square};
use queens_presolve::Subboard;
use queens_simd_util::select_token;

use crate::geometry::Geometry;
use crate::levels::Levels;
use crate::lines::{Branch, Lines, MAX_SIZE};

/// Progress and cancellation are checked once per this many placements.
const POLL_INTERVAL: u64 = 1 << 16;

/// A placed queen, in the subboard's indices, and the branch that it came from.
#[derive(Clone, Copy)]
struct Frame {
    queen: Square,
    branch: Branch,
}

#[derive(Clone)]
pub struct DepthFirstSearch<'a> {
    levels: Levels<'a>,
    /// One frame for each queen on the board.
    path: Vec<Frame>,
    root_branch: Option<Branch>,
    /// The branch for the next queen, or `None` if the board is full.
    next_branch: Option<Branch>,
    queens: Vec<u32>,
    /// At each depth, the index of the first safe square to try.
    start_offsets: Vec<u32>,
    has_solution: bool,
    is_paused: bool,
    geometry: &'a Geometry<'a>,
    options: &'a Options,
}

impl<'a> DepthFirstSearch<'a> {
    /// Until a [`restart`](Self::restart), it tries a line's squares from first to last.
    pub fn new(
        puzzle: &Puzzle,
        subboard: &Subboard,
        geometry: &'a Geometry<'a>,
        options: &'a Options,
    ) -> Self {
        let root = Lines::new(subboard);
        let root_branch = root.select_mrv_line();
        Self {
            levels: Levels::new(root, subboard.size(), geometry),
            path: Vec::new(),
            root_branch,
            next_branch: root_branch,
            queens: Subboard::create_partial_solution(puzzle),
            start_offsets: vec![0; subboard.size()],
            has_solution: false,
            is_paused: false,
            geometry,
            options,
        }
    }

    /// Returns to the root, with a new random order of the squares.
    pub fn restart(&mut self, rng: &mut Rng) {
        self.path.clear();
        self.next_branch = self.root_branch;
        self.start_offsets.fill_with(|| rng.u32(..(MAX_SIZE * MAX_SIZE) as u32));
    }

    /// Whether it has reported a solution.
    pub fn has_solution(&self) -> bool {
        self.has_solution
    }

    pub fn report_progress(&self) {
        self.options.report_progress(
            (self.path.iter().rev())
                .fold(0.0, |child_progress, frame| frame.branch.estimate_progress(child_progress)),
        );
    }

    /// Continues for at most `node_limit` placements, and returns whether the search is finished.
    pub fn resume_search(
        &mut self,
        mut node_limit: u64,
        observer: &mut impl Observer,
    ) -> ControlFlow<(), bool> {
        if mem::take(&mut self.is_paused) {
            for (depth, frame) in self.path.iter().enumerate() {
                let queen = self.geometry.get_square(frame.queen);
                observer.place(queen, &self.describe_state(depth + 1))?;
            }
        }
        let level = select_token(self.options);
        let mut is_finished = false;
        while !is_finished && node_limit > 0 {
            if self.options.cancel.check().is_err() {
                return ControlFlow::Break(());
            }
            let chunk_node_count = node_limit.min(POLL_INTERVAL);
            is_finished =
                dispatch!(level, simd => self.search_nodes(simd, chunk_node_count, observer))?;
            node_limit -= chunk_node_count;
            if self.has_solution {
                self.report_progress();
            }
        }
        ControlFlow::Continue(is_finished)
    }

    /// Shows the observer the queens lifted. It sees them placed again when the search resumes.
    pub fn pause(&mut self, observer: &mut impl Observer) -> Flow {
        if !mem::replace(&mut self.is_paused, true) {
            for (depth, frame) in self.path.iter().enumerate().rev() {
                observer
                    .lift(self.geometry.get_square(frame.queen), &self.describe_state(depth))?;
            }
        }
        CONTINUE
    }

    /// Returns the state after the first `depth` queens. It does no work unless it is displayed.
    #[inline(always)]
    fn describe_state(&self, depth: usize) -> impl Display {
        fmt::from_fn(move |f| {
            if let Some(lines) = self.levels.get_lines(depth) {
                return lines.write_counts(f, self.geometry);
            }
            let mut levels = self.levels.clone();
            restore_lines(self.options, &mut levels, &self.path[..depth])
                .write_counts(f, self.geometry)
        })
    }

    #[inline(always)]
    fn search_nodes<S: Simd>(
        &mut self,
        simd: S,
        mut node_limit: u64,
        observer: &mut impl Observer,
    ) -> ControlFlow<(), bool> {
        while node_limit > 0 {
            let depth = self.path.len();

            // Test: does the line with the fewest safe squares have one that is untried?
            let open_branch = self.next_branch.filter(|branch| branch.remaining_count() > 0);

            if let Some(mut branch) = open_branch {
                // Place: remove the squares that it attacks from a copy of the lines.
                let parent = match self.levels.get_lines(depth) {
                    Some(lines) => lines,
                    None => restore_lines(self.options, &mut self.levels, &self.path),
                };
                let queen = parent.take_next_square(simd, &mut branch, self.start_offsets[depth]);
                self.next_branch = self.levels.place(simd, depth, queen);
                self.path.push(Frame { queen, branch });
                let square = self.geometry.get_square(queen);
                self.queens[square.row] = square.column as u32;
                observer.place(square, &self.describe_state(depth + 1))?;

                // Recurse: the next iteration branches below the queen on top of `path`.
                node_limit -= 1;
                continue;
            }
            if self.next_branch.is_none() {
                // Solution: no line is empty.
                self.has_solution = true;
                observer.solution(&self.queens)?;
            }

            // Undo: return to the lines of the parent, and to its branch.
            let Some(Frame { queen, branch }) = self.path.pop() else {
                return ControlFlow::Continue(true);
            };
            self.next_branch = Some(branch);
            observer.lift(self.geometry.get_square(queen), &self.describe_state(depth - 1))?;
        }
        ControlFlow::Continue(false)
    }
}

/// Recomputes the lines at the end of `path` from its last checkpoint.
#[cold]
fn restore_lines<'a>(options: &Options, levels: &'a mut Levels, path: &[Frame]) -> &'a Lines {
    let level = select_token(options);
    for (depth, frame) in path.iter().enumerate().skip(Levels::get_checkpoint_depth(path.len())) {
        dispatch!(level, simd => levels.place(simd, depth, frame.queen));
    }
    levels.get_lines(path.len()).expect("it was just computed")
}
