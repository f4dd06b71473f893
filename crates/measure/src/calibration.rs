//! A fixed workload that is interleaved with the timed runs. It measures the machine's current
//! speed and load, and it overwrites what the branch predictor has learnt from the last run.
//!
//! Baselines store times as multiples of this workload, so a change to it needs a new baseline
//! format. For the same reason it shares no code with a solver.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SEARCH_SIZE: usize = 9;
/// With 16 branches in each, a quarter as many iterations left small searches 1.6x too fast on Zen 3.
const RANDOM_BRANCH_ITERATIONS: u32 = 12_000;
const ARITHMETIC_ITERATIONS: u32 = 100_000;

/// The time of a run, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct RunTime {
    pub wall: f64,
    /// `None` where the operating system does not report it.
    pub cpu: Option<f64>,
}

/// The CPU time that a [`Stopwatch`] reads.
#[derive(Clone, Copy)]
pub enum CpuClock {
    Thread,
    Process,
}

impl CpuClock {
    #[cfg(unix)]
    fn read_time(self) -> Option<Duration> {
        use nix::time::ClockId;
        let clock = match self {
            Self::Thread => ClockId::CLOCK_THREAD_CPUTIME_ID,
            Self::Process => ClockId::CLOCK_PROCESS_CPUTIME_ID,
        };
        clock.now().ok().map(Duration::from)
    }

    #[cfg(not(unix))]
    fn read_time(self) -> Option<Duration> {
        None
    }
}

/// Reads both clocks. The CPU clock costs a system call, so it is read outside the wall interval.
pub struct Stopwatch {
    clock: CpuClock,
    cpu_start: Option<Duration>,
    wall_start: Instant,
}

impl Stopwatch {
    pub fn start(clock: CpuClock) -> Self {
        let cpu_start = clock.read_time();
        // The first read after a system call or a long pause is slower.
        black_box(Instant::now());
        Self { clock, cpu_start, wall_start: Instant::now() }
    }

    /// Returns the time since the start. It is positive even on a coarse clock.
    pub fn read_time(&self) -> RunTime {
        let wall = self.wall_start.elapsed();
        let cpu = self.clock.read_time().zip(self.cpu_start).map(|(end, start)| end - start);
        let to_seconds = |time: Duration| time.as_secs_f64().max(1e-9);
        RunTime { wall: to_seconds(wall), cpu: cpu.map(to_seconds) }
    }
}

/// Repeats the workload, which takes about a millisecond, for at least `min_seconds`. Returns the
/// mean time of one repetition.
pub fn run_calibration(min_seconds: f64) -> RunTime {
    let stopwatch = Stopwatch::start(CpuClock::Thread);
    let mut repetition_count = 0.0;
    loop {
        black_box(run_arithmetic());
        black_box(count_placements(&mut [false; 5 * SEARCH_SIZE], black_box(0)));
        run_random_branches();
        repetition_count += 1.0;
        let RunTime { wall, cpu } = stopwatch.read_time();
        if wall >= min_seconds {
            let cpu = cpu.map(|cpu| cpu / repetition_count);
            return RunTime { wall: wall / repetition_count, cpu };
        }
    }
}

fn advance_xorshift(mut state: u64) -> u64 {
    state ^= state << 13;
    state ^= state >> 7;
    state ^ (state << 17)
}

/// Independent operations, which a busy sibling hardware thread slows as it does an interpreter or
/// a vector kernel.
#[inline(never)]
fn run_arithmetic() -> [u64; 4] {
    let mut states = [1, 2, 3, 4];
    for _ in 0..ARITHMETIC_ITERATIONS {
        states = states.map(|state| black_box(advance_xorshift(state)));
    }
    states
}

/// Backtracking over flags: n columns, then 2n anti-diagonals, then 2n diagonals.
#[inline(never)]
fn count_placements(is_taken: &mut [bool; 5 * SEARCH_SIZE], row: usize) -> u64 {
    let mut count = 1;
    for column in (0..SEARCH_SIZE).filter(|_| row < SEARCH_SIZE) {
        let lines = [column, SEARCH_SIZE + row + column, 4 * SEARCH_SIZE + row - column];
        if lines.iter().all(|&line| !is_taken[line]) {
            lines.iter().for_each(|&line| is_taken[line] = true);
            count += count_placements(is_taken, row + 1);
            lines.iter().for_each(|&line| is_taken[line] = false);
        }
    }
    count
}

/// Each misprediction allocates a predictor entry, and so evicts an older one.
#[inline(never)]
fn run_random_branches() {
    let mut state = black_box(0x9e37_79b9_7f4a_7c15);
    for _ in 0..RANDOM_BRANCH_ITERATIONS {
        state = advance_xorshift(state);
        macro_rules! branch_on_bits {
            ($($bit:literal)*) => { $(if state >> $bit & 1 == 1 { black_box($bit); })* };
        }
        branch_on_bits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn search_visits_published_node_count() {
        // OEIS A319284, summed over the levels of n = 9.
        assert_eq!(count_placements(&mut [false; 5 * SEARCH_SIZE], 0), 8394);
    }
}
