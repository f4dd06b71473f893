//! The steps of a search as values.

use std::fmt::Display;

use crate::{Flow, Observer, Square, Swap};

/// One step of a search. Each variant is one method of [`Observer`], which documents its fields.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are the parameters of the `Observer` method")]
pub enum Event<'a> {
    /// [`Observer::test`].
    Test { square: Square },
    /// [`Observer::candidate`].
    Candidate { queens: &'a [Square] },
    /// [`Observer::place`].
    Place { square: Square, state: &'a dyn Display },
    /// [`Observer::lift`].
    Lift { square: Square, state: &'a dyn Display },
    /// [`Observer::start_repair`].
    StartRepair { columns: &'a [u32], swap_count: u64, state: &'a dyn Display },
    /// [`Observer::swap`].
    Swap { swap: Swap, state: &'a dyn Display },
    /// [`Observer::solution`].
    Solution { columns: &'a [u32] },
}

impl Event<'_> {
    /// Calls the method of `observer` that corresponds to this event.
    pub fn send_to(self, observer: &mut (impl Observer + ?Sized)) -> Flow {
        match self {
            Self::Test { square } => observer.test(square),
            Self::Candidate { queens } => observer.candidate(&mut queens.iter().copied()),
            Self::Place { square, state } => observer.place(square, state),
            Self::Lift { square, state } => observer.lift(square, state),
            Self::StartRepair { columns, swap_count, state } => {
                observer.start_repair(columns, swap_count, state)
            }
            Self::Swap { swap, state } => observer.swap(swap, state),
            Self::Solution { columns } => observer.solution(columns),
        }
    }
}

/// Returns an observer that passes every step to `handle_event`.
///
/// ```
/// use queens_core::{CONTINUE, Event, Observer, Square, create_observer};
///
/// let mut placed = Vec::new();
/// let mut observer = create_observer(|event| {
///     if let Event::Place { square, state } = event {
///         placed.push(format!("{square}: {state}"));
///     }
///     CONTINUE
/// });
/// let _ = observer.place(Square::new(0, 1), &"one queen");
/// drop(observer);
/// assert_eq!(placed, ["r1c2: one queen"]);
/// ```
pub fn create_observer(handle_event: impl FnMut(Event<'_>) -> Flow) -> impl Observer {
    ClosureObserver { handle_event, candidate_buffer: Vec::new() }
}

struct ClosureObserver<F> {
    handle_event: F,
    candidate_buffer: Vec<Square>,
}

impl<F: FnMut(Event<'_>) -> Flow> Observer for ClosureObserver<F> {
    fn test(&mut self, square: Square) -> Flow {
        (self.handle_event)(Event::Test { square })
    }

    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        self.candidate_buffer.clear();
        self.candidate_buffer.extend(queens);
        (self.handle_event)(Event::Candidate { queens: &self.candidate_buffer })
    }

    fn place(&mut self, square: Square, state: &dyn Display) -> Flow {
        (self.handle_event)(Event::Place { square, state })
    }

    fn lift(&mut self, square: Square, state: &dyn Display) -> Flow {
        (self.handle_event)(Event::Lift { square, state })
    }

    fn start_repair(&mut self, columns: &[u32], swap_count: u64, state: &dyn Display) -> Flow {
        (self.handle_event)(Event::StartRepair { columns, swap_count, state })
    }

    fn swap(&mut self, swap: Swap, state: &dyn Display) -> Flow {
        (self.handle_event)(Event::Swap { swap, state })
    }

    fn solution(&mut self, columns: &[u32]) -> Flow {
        (self.handle_event)(Event::Solution { columns })
    }
}
