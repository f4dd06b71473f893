//! A stopwatch that leaves out the time for which a run was suspended.

use std::time::{Duration, Instant};

/// A longer gap between two ticks means that the ticking process was stopped. It is well above
/// scheduling delays and the 100 ms period of a container's CPU quota.
const MAX_TICK_GAP: Duration = Duration::from_millis(250);

/// The running time of a program. Its owner calls [`RunClock::tick`] every few milliseconds.
pub(crate) struct RunClock {
    last_tick: Instant,
    elapsed: Duration,
}

impl RunClock {
    pub fn new(start: Instant) -> Self {
        Self { last_tick: start, elapsed: Duration::ZERO }
    }

    /// Adds the time since the last tick, unless it was a suspension, and returns the total.
    pub fn tick(&mut self, now: Instant) -> Duration {
        let gap = now.saturating_duration_since(self.last_tick);
        if gap <= MAX_TICK_GAP {
            self.elapsed += gap;
        }
        self.last_tick = now;
        self.elapsed
    }

    /// Discards the time since the last tick.
    #[cfg(target_os = "linux")]
    pub fn skip_to(&mut self, now: Instant) {
        self.last_tick = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gap_past_the_limit_is_not_counted() {
        let start = Instant::now();
        let step = Duration::from_millis(1);
        let mut clock = RunClock::new(start);
        assert_eq!(clock.tick(start + MAX_TICK_GAP), MAX_TICK_GAP);
        assert_eq!(clock.tick(start + 2 * MAX_TICK_GAP + step), MAX_TICK_GAP);
        assert_eq!(clock.tick(start + 2 * MAX_TICK_GAP + 2 * step), MAX_TICK_GAP + step);
    }
}
