//! Running a search, and keeping the frames of a window of it.

use std::fmt::Display;

use queens_core::{CONTINUE, Event, Flow, Observer, Options, STOP, Square, Task};
use queens_lesson::Position;

use crate::Result;
use crate::frame::{Frame, FrameBuilder, PreviousEvent};
use crate::protocol::{Job, Window};

/// An observer that counts every step, and describes those in its window.
pub struct Recorder<'a> {
    pub frame_builder: FrameBuilder<'a>,
    pub frames: Vec<Frame>,
    stops_at_first: bool,
    /// The least work whose frames are still to be kept.
    next_work: u64,
    end_work: u64,
    stride: u64,
}

/// Returns the frames of `window`, in order. They end early if the search does.
pub fn record_frames(job: &Job, window: Window) -> Result<Vec<Frame>> {
    let mut recorder = Recorder::new(job);
    recorder.set_window(window);
    if recorder.is_selected() {
        let size = job.puzzle.size();
        let sentence = format!("Ready to place {size} queens.");
        recorder.push_frame(recorder.frame_builder.create_idle_frame(sentence));
    }
    job.get_search().observe(Task::Solve, &job.puzzle, &Options::default(), &mut recorder)?;
    Ok(recorder.frames)
}

impl<'a> Recorder<'a> {
    /// A recorder with an empty window.
    pub fn new(job: &'a Job) -> Self {
        Self {
            frame_builder: FrameBuilder {
                position: Position::new(&job.puzzle),
                steps: job.get_search().steps(),
                work: 0,
                solution_count: 0,
                state: String::new(),
                previous: PreviousEvent::Other,
            },
            frames: Vec::new(),
            stops_at_first: job.stops_at_first,
            next_work: u64::MAX,
            end_work: u64::MAX,
            stride: 1,
        }
    }

    /// Selects `window`, and stops the search after it.
    pub fn set_window(&mut self, Window { start, stride, count }: Window) {
        self.next_work = start;
        self.end_work = start.saturating_add(stride.saturating_mul(count));
        self.stride = stride;
    }

    #[inline]
    fn is_selected(&self) -> bool {
        (self.next_work..self.end_work).contains(&self.frame_builder.work)
    }

    fn push_frame(&mut self, frame: Frame) {
        self.frames.push(frame);
        if self.stride > 1 {
            self.next_work = self.next_work.saturating_add(self.stride);
        }
    }

    #[inline(always)]
    fn handle_event(&mut self, event: Event<'_>) -> Flow {
        if self.frame_builder.previous == PreviousEvent::Place && self.is_selected() {
            self.push_frame(self.frame_builder.describe_descent(&event));
        }
        self.frame_builder.position.apply_event(&event);
        let mut kind = PreviousEvent::Other;
        match event {
            Event::Place { .. } => {
                self.frame_builder.work += 1;
                kind = PreviousEvent::Place;
            }
            Event::Solution { .. } => {
                self.frame_builder.solution_count += 1;
                kind = PreviousEvent::Solution;
            }
            _ => {}
        }
        if self.is_selected() {
            if let Event::Place { state, .. } | Event::Lift { state, .. } = event {
                self.frame_builder.state = state.to_string();
            }
            self.push_frame(self.frame_builder.describe_event(&event));
        }
        self.frame_builder.previous = kind;
        let is_done = self.stops_at_first && kind == PreviousEvent::Solution;
        if is_done || self.frame_builder.work >= self.end_work { STOP } else { CONTINUE }
    }

    /// Describes a candidate as n placements, the last of which is followed by its test.
    fn record_candidate(&mut self, queens: &[Square]) {
        for (index, &square) in queens.iter().enumerate() {
            let placed_queens = &queens[..=index];
            let candidate = Event::Candidate { queens: placed_queens };
            self.frame_builder.position.apply_event(&candidate);
            self.frame_builder.work += 1;
            if self.is_selected() {
                let [rows, columns] = [|s: &Square| s.row, |s: &Square| s.column]
                    .map(|get_index| Vec::from_iter(placed_queens.iter().map(get_index)));
                self.frame_builder.state = format!("rows {rows:?}  columns {columns:?}");
                let is_last = index + 1 == queens.len();
                let event = if is_last { candidate } else { Event::Place { square, state: &"" } };
                self.push_frame(self.frame_builder.describe_event(&event));
            }
        }
    }
}

impl Observer for Recorder<'_> {
    #[inline]
    fn test(&mut self, square: Square) -> Flow {
        self.handle_event(Event::Test { square })
    }

    /// Reading a candidate costs as much as testing it, so one outside the window is only counted.
    #[inline]
    fn candidate(&mut self, queens: &mut dyn Iterator<Item = Square>) -> Flow {
        let work_after = self.frame_builder.work + self.frame_builder.position.puzzle.size() as u64;
        if work_after < self.next_work {
            self.frame_builder.work = work_after;
            return CONTINUE;
        }
        self.record_candidate(&Vec::from_iter(queens));
        if work_after >= self.end_work { STOP } else { CONTINUE }
    }

    #[inline]
    fn place(&mut self, square: Square, state: &dyn Display) -> Flow {
        self.handle_event(Event::Place { square, state })
    }

    #[inline]
    fn lift(&mut self, square: Square, state: &dyn Display) -> Flow {
        self.handle_event(Event::Lift { square, state })
    }

    fn solution(&mut self, columns: &[u32]) -> Flow {
        self.handle_event(Event::Solution { columns })
    }
}
