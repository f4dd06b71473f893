//! Checking answers for which nothing is published, by comparing the targets with each other.

use crate::case::{FOUND, NOT_FOUND};
use crate::{Case, Measurement};

/// Fails the measurements in `cases`, all of one puzzle, whose answers conflict.
///
/// A valid board refutes "no solution". Nothing shows which of two counts is correct, so all fail.
pub fn fail_disagreements(cases: &mut [Case]) {
    let mut claims = Vec::new();
    for case in &*cases {
        let answers = case.measurements.iter().filter_map(|m| m.answer.as_deref());
        claims.extend(answers.map(|answer| Claim { solver: &case.solver, answer }));
    }
    claims.dedup();
    if claims.iter().all(|claim| claim.answer == claims[0].answer) {
        return;
    }
    let failure = match claims.iter().find(|claim| claim.answer == FOUND) {
        Some(claim) => format!(
            "solvers disagree: it answers `{NOT_FOUND}`, but {} found a valid board",
            claim.solver
        ),
        None => {
            let claims =
                claims.iter().map(|claim| format!("{} gives {}", claim.solver, claim.answer));
            format!("solvers disagree: {}", Vec::from_iter(claims).join(", "))
        }
    };
    for measurement in cases.iter_mut().flat_map(|case| &mut case.measurements) {
        if measurement.answer.as_ref().is_some_and(|answer| answer != FOUND) {
            *measurement =
                Measurement { seed: measurement.seed, ..Measurement::from_failure(&failure) };
        }
    }
}

#[derive(PartialEq)]
struct Claim<'a> {
    solver: &'a str,
    answer: &'a str,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status::{self, Failed, Ok};
    use crate::case::tests::create_case;

    fn compute_statuses(answers: [&str; 2]) -> [Status; 2] {
        let mut cases = ["a", "b"].map(|solver| create_case(solver, 8, &[Some(1.0)]));
        for (case, answer) in cases.iter_mut().zip(answers) {
            case.measurements[0].answer = Some(answer.into());
        }
        fail_disagreements(&mut cases);
        cases.map(|case| case.summarize_status())
    }

    #[test]
    fn only_unproved_conflicting_answers_fail() {
        assert_eq!(compute_statuses(["none", "found"]), [Failed, Ok]);
        assert_eq!(compute_statuses(["3", "4"]), [Failed, Failed]);
        assert_eq!(compute_statuses(["none", "none"]), [Ok, Ok]);
    }
}
