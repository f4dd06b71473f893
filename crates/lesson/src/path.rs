//! The path from the root of a search's tree to its current node.

use queens_core::{Event, Square};

#[derive(Default)]
pub(crate) struct SearchPath {
    /// The queen of each node below the root.
    pub queens: Vec<Square>,
    /// Queens that are still on the board after an earlier one was lifted. They rejoin the path at
    /// the next placement.
    detached_queens: Vec<Square>,
}

impl SearchPath {
    /// Returns the depth to which the path is unchanged. Below it, `event` leaves every old node and
    /// enters every new one.
    #[inline]
    pub fn apply_event(&mut self, event: &Event<'_>) -> usize {
        let old_depth = self.queens.len();
        match *event {
            Event::Place { square, .. } => {
                self.queens.append(&mut self.detached_queens);
                self.queens.push(square);
                old_depth
            }
            Event::Lift { square, .. } => {
                self.detached_queens.retain(|&queen| queen != square);
                if let Some(index) = self.queens.iter().rposition(|&queen| queen == square) {
                    if index + 1 < old_depth {
                        self.detached_queens.splice(..0, self.queens.drain(index + 1..));
                    }
                    self.queens.pop();
                }
                self.queens.len()
            }
            // Candidates that start with the same queens share those nodes.
            Event::Candidate { queens } => {
                let shared_count =
                    self.queens.iter().zip(queens).take_while(|(a, b)| a == b).count();
                queens.clone_into(&mut self.queens);
                shared_count
            }
            _ => old_depth,
        }
    }
}
