//! The sentence and the diagram of each step.

use queens_core::{Event, Label, Square, Steps};
use queens_formats::diagram::{Coordinates, Diagram, Tone};
use queens_lesson::{Conflict, Line, Position, format_columns};
use serde::Serialize;

/// One step as the page shows it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// The queens placed so far.
    pub work: u64,
    pub solution_count: usize,
    /// The label of the source lines that perform the step.
    pub label: Option<&'static str>,
    pub sentence: String,
    pub tone: &'static str,
    /// The solver's own state.
    pub state: String,
    /// The queens on the board, in the order of their placement, as in `r1c2 r2c4`.
    pub queens: Vec<String>,
    pub svg: String,
}

/// The kind of the event before the current one.
#[derive(Clone, Copy, PartialEq)]
pub enum PreviousEvent {
    Place,
    Solution,
    Other,
}

/// A search at its current step.
pub struct FrameBuilder<'a> {
    pub position: Position<'a>,
    pub steps: Steps,
    pub work: u64,
    pub solution_count: usize,
    pub state: String,
    pub previous: PreviousEvent,
}

fn format_square(square: Square) -> String {
    format!("row {}, column {}", square.row + 1, square.column + 1)
}

/// Returns a sentence that names the attacking queen and the line of attack.
pub fn describe_conflict(conflict: Conflict) -> String {
    let Square { row, column } = conflict.square;
    let subject = format!("Row {}, column {}", row + 1, column + 1);
    match conflict.attacker {
        Some(queen) => format!(
            "{subject} is attacked along its {} by the queen on {}.",
            conflict.get_line_name(queen),
            format_square(queen)
        ),
        None => format!("{subject} is blocked."),
    }
}

impl FrameBuilder<'_> {
    pub fn create_frame(&self, label: Option<Label>, sentence: String, diagram: &Diagram) -> Frame {
        Frame {
            work: self.work,
            solution_count: self.solution_count,
            label: label.map(Label::name),
            sentence,
            tone: match diagram.tone {
                Tone::Neutral => "neutral",
                Tone::Failure => "failure",
                Tone::Success => "success",
            },
            state: self.state.clone(),
            queens: self.position.queens.iter().map(Square::to_string).collect(),
            svg: diagram.render_inline_svg(Coordinates::Numbers),
        }
    }

    /// Returns the frame of the board alone, with `sentence`.
    pub fn create_idle_frame(&self, sentence: String) -> Frame {
        self.create_frame(None, sentence, &self.position.create_diagram())
    }

    /// Describes `event`, which has been applied.
    pub fn describe_event(&self, event: &Event<'_>) -> Frame {
        let position = &self.position;
        let create_frame = |sentence, diagram: Diagram| {
            // Brute force does not know which squares are attacked.
            let shows_attacked_squares = diagram.shows_attacked_squares && self.steps.has_tree();
            let diagram = Diagram { shows_attacked_squares, ..diagram };
            self.create_frame(Some(Label::from_event(event)), sentence, &diagram)
        };
        let describe_rejection = |prefix: &str, conflict| {
            let sentence = format!("{prefix}{}", describe_conflict(conflict));
            create_frame(sentence, position.create_conflict_diagram(&[conflict]))
        };
        match *event {
            Event::Test { square } => match position.find_conflict(square) {
                Some(conflict) => describe_rejection("", conflict),
                None => create_frame(
                    format!("No queen attacks {}: it is safe.", format_square(square)),
                    position.create_step_diagram(square),
                ),
            },
            Event::Candidate { .. } => match position.find_candidate_conflict() {
                Some(conflict) => describe_rejection("The full board fails. ", conflict),
                None => create_frame(
                    "The full board passes: no two queens share a line.".into(),
                    position.create_diagram(),
                ),
            },
            Event::Place { square, .. } => {
                create_frame(self.describe_placement(square), position.create_step_diagram(square))
            }
            Event::Lift { square, .. } => {
                let reason = match self.previous {
                    PreviousEvent::Solution => "to look for more solutions",
                    PreviousEvent::Place => "as it leads to a dead end",
                    PreviousEvent::Other => "as nothing below it is left to try",
                };
                let sentence = format!("Lift the queen from {}, {reason}.", format_square(square));
                create_frame(sentence, position.create_step_diagram(square))
            }
            Event::Solution { columns } => create_frame(
                format!("Solution {}: columns {}.", self.solution_count, format_columns(columns)),
                position.create_solution_diagram(columns),
            ),
            Event::StartRepair { .. } | Event::Swap { .. } => {
                unreachable!("a local search lists no solutions, so it is no lesson entry")
            }
        }
    }

    /// Describes what follows a placement, before `next_event` is applied: the recursive call, or a
    /// dead end that the search sees without testing squares. Neither has an event of its own.
    pub fn describe_descent(&self, next_event: &Event<'_>) -> Frame {
        let position = &self.position;
        if let Event::Lift { .. } = next_event
            && let Some(line) = position.find_unsatisfiable_line()
        {
            let sentence = format!("Dead end: {line} needs a queen, but has no safe square.");
            let diagram = position.create_conflict_diagram(&position.list_conflicts(line));
            return self.create_frame(Some(Label::Test), sentence, &diagram);
        }
        let sentence = match position.puzzle.size() - position.queens.len() {
            0 => "Recurse: no queen is left to place.".into(),
            1 => "Recurse, to place the last queen.".into(),
            remaining_count => format!("Recurse, to place the other {remaining_count} queens."),
        };
        self.create_frame(Some(Label::Recurse), sentence, &position.create_diagram())
    }

    fn describe_placement(&self, square: Square) -> String {
        let action = format!("Place a queen on {}", format_square(square));
        if self.steps == Steps::Candidates {
            return format!("{action}, with no test yet.");
        }
        if self.position.puzzle.placed().contains(&square) {
            return format!("{action}, as the puzzle requires.");
        }
        if self.steps == Steps::Squares {
            return format!("{action}.");
        }
        let mut before = self.position.clone();
        before.queens.pop();
        match [Line::Row(square.row), Line::Column(square.column)]
            .map(|l| before.count_safe_squares(l))
        {
            [1, _] => format!("{action}, the only safe square in its row."),
            [_, 1] => format!("{action}, the only safe square in its column."),
            [safe_count, _] => format!("{action}, one of {safe_count} safe squares in its row."),
        }
    }
}
