//! The lesson page's WebAssembly module: the catalog's textbook solvers behind four JSON requests.
//!
//! | Request | Response |
//! |---|---|
//! | `summary` | the totals, solutions and tree of a whole search |
//! | `frames` | the described and drawn steps of a part of it |
//! | `time` | its duration when nothing observes it |
//! | `draw` | one board |
//!
//! A race is measured in *work*: the number of queens placed so far, of which a whole candidate
//! has n. A recursive search cannot be paused, so `frames` runs it again from the start, and
//! describes only the requested steps.
//!
//! `cargo xtask wasm` compiles this crate to `crates/lesson/page/solvers.wasm`.

#[cfg(target_family = "wasm")]
mod exports;
mod frame;
mod protocol;
mod recorder;
mod summary;
mod timing;

use protocol::{BoardRequest, Request};
use queens_core::squares;
use queens_formats::diagram::{Coordinates, Diagram};
use queens_lesson::Position;
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The environment of the module.
pub trait Host {
    /// Returns a monotonic time in seconds.
    fn read_clock(&self) -> f64;

    /// Receives a JSON response. A `summary` sends several, of which the last is final.
    fn send_response(&self, json: &str);
}

/// Answers the JSON `request`. The response to an invalid one is `{"error": message}`.
pub fn handle_request(request: &[u8], host: &dyn Host) {
    if let Err(error) = dispatch_request(request, host) {
        send_json(host, &json!({ "error": error.to_string() }));
    }
}

fn dispatch_request(request: &[u8], host: &dyn Host) -> Result<()> {
    match serde_json::from_slice(request)? {
        Request::Summary { search, limit } => {
            summary::send_summaries(&search.resolve()?, limit, host)?
        }
        Request::Frames { search, window } => {
            send_json(host, &recorder::record_frames(&search.resolve()?, window)?);
        }
        Request::Time { search } => {
            send_json(host, &timing::time_search(&search.resolve()?, host)?)
        }
        Request::Draw(board) => send_json(host, &draw_board(&board)?),
    }
    Ok(())
}

fn send_json(host: &dyn Host, response: &impl serde::Serialize) {
    host.send_response(&serde_json::to_string(response).expect("every key is a string"));
}

fn draw_board(request: &BoardRequest) -> Result<serde_json::Value> {
    let puzzle = request.puzzle.resolve()?;
    let position = Position::new(&puzzle);
    let attempt = request.attempt.map(|index| request.puzzle.get_square(index));
    let conflict = attempt.and_then(|square| position.find_conflict(square));
    let diagram = match conflict {
        Some(conflict) => position.create_conflict_diagram(&[conflict]),
        None => Diagram::new(&puzzle, squares(&request.columns)),
    };
    let diagram = Diagram { counts: &request.counts, shows_attacked_squares: false, ..diagram };
    let coordinates = if request.is_numbered { Coordinates::Numbers } else { Coordinates::None };
    Ok(json!({
        "svg": diagram.render_inline_svg(coordinates),
        "conflict": conflict.map(frame::describe_conflict),
    }))
}
