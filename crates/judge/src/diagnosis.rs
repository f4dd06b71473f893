//! Naming the fault behind a program's results, if exactly one known fault would give them.

use itertools::Itertools;
use queens_core::published;

use crate::fault_models::Fault;
use crate::{Case, CheckResult, Verdict};

/// The models are run up to this size, which takes milliseconds.
const MAX_MODEL_SIZE: usize = 8;
/// What the run-time systems of the supported languages print, in lower case.
const STACK_OVERFLOW_MESSAGES: [&str; 6] = [
    "recursionerror",
    "stackoverflowerror",
    "maximum call stack size",
    "stack level too deep",
    "goroutine stack exceeds",
    "stack overflow",
];
const BOUNDS_MESSAGES: [&str; 5] =
    ["out of range", "out_of_range", "out of bounds", "stack smashing", "buffer overflow"];

/// Returns the one cause that fits `cases`, which are on open boards and in order of size.
pub fn diagnose(cases: &[Case]) -> Option<&'static str> {
    let first = cases.iter().find(|case| !case.is_passed())?;
    if cases.iter().any(|case| case.is_nondeterministic) {
        return Some(
            "runs on one size give different results, as from a race between threads, uninitialised memory or a random choice",
        );
    }
    let fails_only_when_large = cases[0].is_passed() && first.size > MAX_MODEL_SIZE;
    let Some(check) = &first.result.check else {
        let is_crash = first.result.verdict == Verdict::Crashed;
        return is_crash.then(|| diagnose_crash(&first.result.details, fails_only_when_large))?;
    };
    if !check.hints.is_empty() {
        // The output passes with other options, so the program may have no fault.
        return None;
    }
    let checks = Vec::from_iter(
        cases.iter().filter_map(|case| Some((case.size, case.result.check.as_deref()?))),
    );
    let is_emptied = |check: &CheckResult| {
        check.board_count == 0 && Some(check.empty_board_count.into()) == check.expected
    };
    if checks.iter().any(|(_, check)| check.empty_board_count > 1)
        && checks.iter().all(|(size, check)| *size == 1 || is_emptied(check))
    {
        return Some(
            "the same board object is stored each time, and backtracking then empties it; store a copy",
        );
    }
    let expected = check.expected? as i128;
    let given = check.given?;
    let counts =
        Vec::from_iter(checks.iter().filter_map(|(size, check)| Some((*size, check.given?))));
    let has_violations = check.violations.invalid + check.violations.repeated > 0;
    let overflows =
        |bits: u32| expected >= 1 << (bits - 1) && given.wrapping_sub(expected) % (1 << bits) == 0;
    let is_miscount = given != expected && !has_violations;
    let symptoms = [
        (
            given == expected && check.violations.repeated > 0 && check.violations.invalid == 0,
            "one half of the boards is made from the other by the wrong reflection",
        ),
        (is_miscount && overflows(64), "the total overflows 64 bits"),
        (is_miscount && overflows(32) && !overflows(64), "the total overflows 32 bits"),
        (
            is_miscount && first.size > MAX_MODEL_SIZE && counts.contains(&(first.size - 1, given)),
            "the answers come from a table that ends before this size",
        ),
        (
            is_miscount
                && first.size > 12
                && (1..expected / 1000).contains(&expected.saturating_sub(given)),
            "a pruning rule is not sound, and loses a few solutions",
        ),
    ];
    let by_symptom = symptoms.into_iter().filter_map(|(fits, cause)| fits.then_some(cause));
    let by_model =
        Fault::list_all().filter(|&fault| fits_model(fault, &counts)).map(Fault::describe);
    // A write past the end of an array need not crash. One wrong size alone may be a race.
    let suggests_fixed_storage = fails_only_when_large
        && first.size <= 12
        && cases.iter().all(|case| case.is_passed() == (case.size < first.size));
    by_symptom.chain(by_model).unique().at_most_one().ok()?.or(suggests_fixed_storage.then_some(
        "only the larger sizes fail, so storage may have a fixed size: an array, or a table of answers",
    ))
}

/// Returns the cause of a crash whose standard error is quoted in `details`.
fn diagnose_crash(details: &str, fails_only_when_large: bool) -> Option<&'static str> {
    let details = details.to_lowercase();
    let mentions = |messages: &[&str]| messages.iter().any(|message| details.contains(message));
    if mentions(&STACK_OVERFLOW_MESSAGES) {
        Some("a stack overflow: the recursion is too deep, or does not end")
    } else if !fails_only_when_large || mentions(&["memory", "bad_alloc", "killed by the sandbox"])
    {
        None
    } else if mentions(&BOUNDS_MESSAGES) {
        Some("storage has a fixed size and n is not checked")
    } else {
        Some(
            "storage has a fixed size and n is not checked, or the recursion causes a stack overflow",
        )
    }
}

/// Returns whether `fault` gives exactly these counts, at three or more sizes, and not all correct.
fn fits_model(fault: Fault, counts: &[(usize, i128)]) -> bool {
    // Half-board shortcuts often treat n = 1 apart.
    let min_size = if fault == Fault::MiddleColumnTwice { 2 } else { 1 };
    let mut small = counts.iter().filter(|(size, _)| (min_size..=MAX_MODEL_SIZE).contains(size));
    let is_wrong =
        |&(size, count): &(usize, i128)| published::solution_count(size) != Some(count as u128);
    small.clone().count() >= 3
        && small.clone().any(|pair| pair.0 > 1 && is_wrong(pair))
        && small.all(|&(size, count)| i128::from(fault.compute_count(size)) == count)
}
