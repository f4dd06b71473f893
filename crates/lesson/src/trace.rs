//! A search as a sequence of described steps.

use std::fmt::{self, Display, Write};

use queens_core::{
    CONTINUE, Event, Flow, Observe, Options, Puzzle, Square, Steps, Swap, Task, create_observer,
};
use queens_formats::diagram::Diagram;

use crate::{Conflict, Error, Position, format_columns};

/// A local search prints the whole board on one line, which at this size is 7 MB.
const MAX_SIZE: usize = 1_000_000;
/// The column at which the state starts in a line.
const STATE_COLUMN: usize = 28;

/// One step, and the board just after it.
pub struct TraceStep<'a> {
    /// What happened, on one line.
    pub text: &'a str,
    /// The solver's own state if the step changed it, and otherwise empty.
    pub state: &'a str,
    position: &'a Position<'a>,
    subject: Subject<'a>,
}

/// What the diagram of a step emphasises.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Board,
    Square(Square),
    Conflict(Conflict),
    Solution(&'a [u32]),
}

impl<'a> TraceStep<'a> {
    /// Returns the step and the state on one line.
    pub fn format_line(&self) -> impl Display {
        fmt::from_fn(|f| match self.state {
            "" => f.write_str(self.text),
            state => write!(f, "{:STATE_COLUMN$}{state}", self.text),
        })
    }

    /// Returns the board, annotated with the step.
    pub fn create_diagram(&self) -> Diagram<'a> {
        match self.subject {
            Subject::Board => self.position.create_diagram(),
            Subject::Square(square) => self.position.create_step_diagram(square),
            Subject::Conflict(conflict) => self.position.create_conflict_diagram(&[conflict]),
            Subject::Solution(columns) => self.position.create_solution_diagram(columns),
        }
    }
}

/// Passes each step of the search behind `task` to `handle_step`. Returns a line with the totals,
/// or `None` if `handle_step` stopped the search.
pub fn trace_search(
    search: &dyn Observe,
    task: Task,
    puzzle: &Puzzle,
    options: &Options,
    handle_step: &mut dyn FnMut(&TraceStep) -> Flow,
) -> Result<Option<String>, Error> {
    search.admit(puzzle)?;
    let size = puzzle.size();
    if size > MAX_SIZE {
        return Err(Error::Limit(format!("traces go up to n = {MAX_SIZE}, not {size}")));
    }
    let mut tracer = Tracer {
        position: Position::new(puzzle),
        steps: search.steps(),
        try_count: 0,
        solution_count: 0,
        text: String::new(),
        state: String::new(),
    };
    let mut flow = CONTINUE;
    let mut observer = create_observer(|event| {
        tracer.apply_event(&event);
        flow = tracer.describe_event(event).map_or(CONTINUE, |step| handle_step(&step));
        flow
    });
    search.observe(task, puzzle, options, &mut observer)?;
    drop(observer);
    let Tracer { try_count, solution_count, .. } = tracer;
    Ok(flow.is_continue().then(|| format!("done; tries: {try_count}, solutions: {solution_count}")))
}

struct Tracer<'a> {
    position: Position<'a>,
    steps: Steps,
    try_count: u64,
    solution_count: u64,
    /// The buffers of the current step.
    text: String,
    state: String,
}

impl Tracer<'_> {
    fn apply_event(&mut self, event: &Event<'_>) {
        self.position.apply_event(event);
        match *event {
            Event::Test { .. } | Event::Candidate { .. } | Event::Swap { .. } => {
                self.try_count += 1;
            }
            Event::Place { .. } => self.try_count += u64::from(self.steps == Steps::Placements),
            Event::StartRepair { swap_count, .. } => self.try_count += swap_count,
            Event::Solution { .. } => self.solution_count += 1,
            Event::Lift { .. } => {}
        }
    }

    /// Returns `None` for the test of a safe square, which the next step, its placement, describes.
    fn describe_event<'s>(&'s mut self, event: Event<'s>) -> Option<TraceStep<'s>> {
        let Self { position, try_count, solution_count, text, state, .. } = self;
        text.clear();
        let mut write_text = |arguments: fmt::Arguments| _ = text.write_fmt(arguments);
        if !matches!(event, Event::StartRepair { .. } | Event::Solution { .. }) {
            let digit_count = try_count.checked_ilog10().unwrap_or(0) as usize + 1;
            match event {
                Event::Lift { .. } => {
                    write_text(format_args!("     {:1$}", "", digit_count.max(4)))
                }
                _ => write_text(format_args!("try {try_count:<4} ")),
            }
        }
        let subject = match event {
            Event::Test { square } => {
                let conflict = position.find_conflict(square)?;
                write_text(format_args!("{square}  {conflict}"));
                Subject::Conflict(conflict)
            }
            Event::Candidate { queens } => {
                queens.iter().for_each(|queen| write_text(format_args!("{queen} ")));
                let conflict = position.find_candidate_conflict();
                match conflict {
                    Some(conflict) => write_text(format_args!(" {} {conflict}", conflict.square)),
                    None => write_text(format_args!(" no conflict")),
                }
                conflict.map_or(Subject::Board, Subject::Conflict)
            }
            Event::Place { square, .. } => {
                write_text(format_args!("{square}  place"));
                Subject::Square(square)
            }
            Event::Lift { square, .. } => {
                write_text(format_args!("{square}  undo"));
                Subject::Square(square)
            }
            Event::StartRepair { columns, swap_count, .. } => {
                let columns = format_columns(columns);
                write_text(format_args!(
                    "start after {swap_count} greedy swaps: columns {columns}  "
                ));
                Subject::Board
            }
            Event::Swap { swap: Swap { row, other_row, is_made }, .. } => {
                let queen = position.queens[row];
                write_text(format_args!("swap r{} and r{}: ", row + 1, other_row + 1));
                match is_made {
                    true => {
                        write_text(format_args!("now {queen} {}  ", position.queens[other_row]))
                    }
                    false if row == other_row => write_text(format_args!("same row")),
                    false => write_text(format_args!("rejected")),
                }
                Subject::Square(queen)
            }
            Event::Solution { columns } => {
                let names = format_columns(columns);
                write_text(format_args!(
                    "solution {solution_count} on try {try_count}: columns {names}"
                ));
                Subject::Solution(columns)
            }
        };
        state.clear();
        if let Event::Place { state: new_state, .. }
        | Event::Lift { state: new_state, .. }
        | Event::StartRepair { state: new_state, .. }
        | Event::Swap { state: new_state, swap: Swap { is_made: true, .. } } = event
        {
            let _ = write!(state, "{new_state}");
        }
        Some(TraceStep { text, state, position, subject })
    }
}
