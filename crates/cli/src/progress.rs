//! The progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, HumanDuration, ProgressBar, ProgressStyle};
use queens_core::Options;

/// Work that ends sooner shows no bar.
const DISPLAY_DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const STEP_COUNT: u64 = 1000;

/// The fractions of the work that have been reported as done.
#[derive(Clone, Copy, Default)]
struct Fractions {
    /// Above zero if a count was resumed.
    first: f64,
    max: f64,
}

/// The bar that is on screen, if any.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Writes a line to standard error, above any bar, and ignores a write error.
///
/// Every note and error message passes through here, and has its control characters escaped.
pub fn print_note(text: impl std::fmt::Display) {
    let text = queens_formats::escape_controls(&text.to_string());
    suspend_bar(|| drop(writeln!(io::stderr(), "{text}")));
}

/// Runs `write` with any bar taken off the screen.
pub fn suspend_bar<T>(write: impl FnOnce() -> T) -> T {
    match BAR.lock().expect("no holder panics").as_ref() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Runs `work`, with a bar on standard error if that is a terminal and `work` outlasts [`DISPLAY_DELAY`].
pub fn run_with_bar<T>(options: &Options, work: impl FnOnce(&Options) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(options);
    }
    let fractions = Arc::new(Mutex::new(None));
    let shared_fractions = Arc::clone(&fractions);
    let record_progress = move |fraction: f64| {
        let mut fractions = shared_fractions.lock().expect("no holder panics");
        let fractions = fractions.get_or_insert(Fractions { first: fraction, max: fraction });
        fractions.max = fractions.max.max(fraction);
    };
    let (sender, receiver) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let start = Instant::now();
            let mut interval = DISPLAY_DELAY;
            while receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let fractions = fractions.lock().expect("no holder panics").unwrap_or_default();
                let mut bar = BAR.lock().expect("no holder panics");
                draw_bar(
                    bar.get_or_insert_with(|| ProgressBar::new(STEP_COUNT)),
                    start.elapsed(),
                    fractions,
                );
                interval = REDRAW_INTERVAL;
            }
            BAR.lock().expect("no holder panics").take().inspect(ProgressBar::finish_and_clear);
        });
        // Dropping the sender ends the thread, even if `work` panics.
        let _sender = sender;
        work(&Options { progress: Some(Arc::new(record_progress)), ..options.clone() })
    })
}

fn draw_bar(bar: &ProgressBar, elapsed: Duration, fractions: Fractions) {
    let Fractions { first, max } = fractions;
    let remaining_seconds = elapsed.as_secs_f64() * (1.0 - max) / (max - first);
    let (template, suffix) = match Duration::try_from_secs_f64(remaining_seconds) {
        Ok(remaining) => {
            ("{bar:40} {percent:>3}%  {msg}", format!(", {} left", format_duration(remaining)))
        }
        Err(_) => ("{spinner} {msg}", String::new()),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    bar.set_position((max * STEP_COUNT as f64) as u64);
    bar.set_message(format!("{} so far{suffix}", format_duration(elapsed)));
    bar.tick();
}

fn format_duration(duration: Duration) -> String {
    if duration < Duration::from_hours(24 * 100) {
        FormattedDuration(duration).to_string()
    } else {
        HumanDuration(duration.min(Duration::from_secs(u64::MAX / 4))).to_string()
    }
}
