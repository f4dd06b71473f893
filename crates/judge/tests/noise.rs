//! Random text never panics a reader, and never passes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens_core::{Puzzle, Task};
use queens_judge::{CheckSettings, Judge};

fn is_passing(n: usize, task: Option<Task>, text: &[u8]) -> bool {
    let settings = CheckSettings { task, ..CheckSettings::default() };
    Judge::default().check(&Puzzle::open(n), &settings, text).is_ok_and(|result| result.is_correct)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_bytes_never_pass(n in 4usize..9, bytes in prop::collection::vec(any::<u8>(), 8..300)) {
        prop_assert!(!is_passing(n, None, &bytes) && !is_passing(n, Some(Task::Find), &bytes));
    }

    /// Too short to hold the 40 boards, and with no way to write 40.
    #[test]
    fn random_board_symbols_never_pass(text in "([-.Q_|*1-35-9 ,:=()\\[\\]{}\n♛a-d]|Solution |row |total ){1,80}") {
        prop_assert!(!is_passing(7, None, text.as_bytes()));
    }
}

#[test]
fn endless_binary_data_is_refused() {
    let result =
        Judge::default().check(&Puzzle::open(8), &CheckSettings::default(), std::io::repeat(0x10));
    assert!(result.unwrap_err().to_string().contains("not text"));
}
