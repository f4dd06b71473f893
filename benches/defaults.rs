//! The default solver against each tuned one, on 200 varied puzzles:
//! `cargo bench -p queens-benches --bench defaults`.
//!
//! The default's time includes its selection. Another solver is cancelled once it is no faster.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use queens_catalog::Catalog;
use queens_core::{CONTINUE, Options, Puzzle, Solver, Square, Task, squares};

const PUZZLE_COUNT: usize = 200;
/// A puzzle that no solver finishes in this time is reported, and not rated.
const TIMEOUT: Duration = Duration::from_secs(2);
const ALLOWED_RATIO: u32 = 3;
const ALLOWED_OVERHEAD: Duration = Duration::from_millis(20);
/// The solvers that can be cancelled.
const RIVALS: [&str; 6] = ["split", "simd", "mrv-simd", "mrv", "local", "formula"];

fn block_squares(n: usize, mut is_blocked: impl FnMut(usize, usize) -> bool) -> Puzzle {
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    Puzzle::new(n, [], squares.filter(|square| is_blocked(square.row, square.column)))
        .expect("the squares are on the board")
}

/// Returns a puzzle of one of ten kinds, and its description.
fn create_puzzle(catalog: &Catalog, kind: usize, task: Task, rng: &mut Rng) -> (String, Puzzle) {
    // Finding is easier, so its nearly open boards are larger.
    let mut pick_size = |min, max| rng.usize(min..=max) * if task == Task::Find { 3 } else { 1 };
    let n = pick_size(12, 16);
    let mut place_queens = |n: usize, free_row_count: usize, is_scattered: bool| {
        let finder = &catalog.get_entry("local").expect("it is built in").solver;
        let options = Options { seed: rng.u64(..), ..Options::default() };
        let board = finder.as_find().expect("it finds").find(&Puzzle::open(n), &options);
        let mut queens = Vec::from_iter(squares(&board.ok().flatten().expect("n is at least 4")));
        if is_scattered {
            rng.shuffle(&mut queens);
        } else if rng.bool() {
            queens.reverse();
        }
        Puzzle::new(n, queens.split_off(free_row_count), []).expect("they are a solution's")
    };
    let (description, puzzle) = match kind {
        0 => ("open", Puzzle::open(n - 1)),
        1 => ("1 or 2 placed", place_queens(n + 1, n - n % 2, true)),
        2 => ("top or bottom placed", place_queens(n + 14, n + 3, false)),
        3 => ("scattered placed", place_queens(n * n / 4, n + 5, true)),
        4 => ("few blocked", block_squares(n, |_, _| rng.usize(..20) == 0)),
        5 => ("a third blocked", block_squares(n + 2, |_, _| rng.usize(..3) == 0)),
        6 => {
            let n = rng.usize(20..=56);
            ("7 squares per row", block_squares(n, |_, _| rng.usize(..n) >= 7))
        }
        7 => ("first rows confined", block_squares(n + 1, |row, column| row < 3 && column >= 5)),
        8 => {
            ("last rows confined", block_squares(n + 1, |row, column| row + 2 >= n && column >= 5))
        }
        _ => {
            let n = rng.usize(16..=21);
            let excluded = rng.choose_multiple(0..4 * n, n - 2);
            let is_excluded =
                |r, c| excluded.contains(&(r + c)) || excluded.contains(&(3 * n + r - c));
            ("excluded diagonals", block_squares(n, is_excluded))
        }
    };
    (format!("{task} n={} {description}", puzzle.size()), puzzle)
}

/// Returns the time of `task`, unless it fails or exceeds `timeout`.
fn time_task(solver: &Solver, task: Task, puzzle: &Puzzle, timeout: Duration) -> Option<Duration> {
    let options = Options::default();
    let (sender, receiver) = mpsc::channel::<()>();
    let cancel = options.cancel.clone();
    thread::spawn(move || {
        let _ = receiver.recv_timeout(timeout);
        cancel.cancel();
    });
    let start = Instant::now();
    let result = solver.run_task(task, puzzle, &options, |_| CONTINUE);
    let elapsed = start.elapsed();
    drop(sender);
    result.ok().map(|_| elapsed)
}

fn main() {
    let catalog = Catalog::default();
    let mut rng = Rng::with_seed(1);
    let mut miss_count = 0;
    let mut unrated_count = 0;
    for index in 0..PUZZLE_COUNT {
        let task = Task::ALL[index % 3];
        let (description, puzzle) = create_puzzle(&catalog, index % 10, task, &mut rng);
        let start = Instant::now();
        let default = catalog.select(None, task, &puzzle).expect("it is within the limits").solver;
        let selection_time = start.elapsed();
        let time = time_task(&default, task, &puzzle, TIMEOUT).map(|time| time + selection_time);
        let has_same_order = |rival: &Solver| {
            task != Task::Solve || rival.info().lexicographic == default.info().lexicographic
        };
        let rivals =
            catalog.solvers().filter(|it| RIVALS.contains(&it.name()) && has_same_order(it));
        let timeout = time.unwrap_or(TIMEOUT);
        let best = rivals
            .filter_map(|rival| Some((time_task(rival, task, &puzzle, timeout)?, rival.name())))
            .chain(time.map(|time| (time, "default")))
            .min();
        let Some((best_time, best_name)) = best else {
            println!("{description}: no solver finishes in {TIMEOUT:?}");
            unrated_count += 1;
            continue;
        };
        let is_miss = time.is_none_or(|time| time > ALLOWED_RATIO * best_time + ALLOWED_OVERHEAD);
        miss_count += usize::from(is_miss);
        println!(
            "{description}: {} {:.1?}, best {best_name} {best_time:.1?}{}",
            default.name(),
            time.unwrap_or(TIMEOUT),
            if is_miss { "  MISS" } else { "" }
        );
    }
    println!(
        "{miss_count} of {PUZZLE_COUNT} exceed {ALLOWED_RATIO}x the best plus {ALLOWED_OVERHEAD:?}; \
         {unrated_count} are not rated"
    );
}
