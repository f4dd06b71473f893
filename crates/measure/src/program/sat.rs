//! The output of a SAT solver, in the SAT competition's format: an `s` line with the verdict, `v`
//! lines with the model, and exit status 10 or 20.

use std::io::{self, Read};

use queens_core::{Puzzle, check};
use queens_formats::export::dimacs::decode_variable;

use super::Verdict;

const SATISFIABLE_EXIT_STATUS: i32 = 10;
const UNSATISFIABLE_EXIT_STATUS: i32 = 20;
/// Any other exit status is a crash.
pub const EXIT_STATUSES: [i32; 3] = [0, SATISFIABLE_EXIT_STATUS, UNSATISFIABLE_EXIT_STATUS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Claim {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

/// The `s` and `v` lines of one run.
#[derive(Debug, Default)]
pub struct SatOutput {
    claims: Vec<Claim>,
    true_variables: Vec<u64>,
    has_model: bool,
    invalid_literal: Option<String>,
}

impl SatOutput {
    pub fn parse(output: impl Read) -> io::Result<Self> {
        let mut parsed = Self::default();
        super::lines::visit_lines(output, |line| {
            if let Some(verdict) = line.strip_prefix(b"s ") {
                parsed.claims.extend(match verdict.trim_ascii() {
                    b"SATISFIABLE" => Some(Claim::Satisfiable),
                    b"UNSATISFIABLE" => Some(Claim::Unsatisfiable),
                    b"UNKNOWN" => Some(Claim::Unknown),
                    _ => None,
                });
            } else if let Some(literals) = line.strip_prefix(b"v ") {
                parsed.has_model = true;
                for word in String::from_utf8_lossy(literals).split_whitespace() {
                    match word.parse::<i64>() {
                        Ok(literal @ 1..) => parsed.true_variables.push(literal.unsigned_abs()),
                        Ok(_) => {}
                        Err(_) => parsed.invalid_literal = Some(word.chars().take(20).collect()),
                    }
                }
            }
        })?;
        Ok(parsed)
    }

    /// Whether there is an `s` line with a verdict.
    pub fn has_claim(&self) -> bool {
        !self.claims.is_empty()
    }

    /// Validates the model, if there is one, against `puzzle`.
    pub fn judge_claim(mut self, puzzle: &Puzzle, exit_status: i32) -> Verdict {
        self.claims.extend(match exit_status {
            SATISFIABLE_EXIT_STATUS => Some(Claim::Satisfiable),
            UNSATISFIABLE_EXIT_STATUS => Some(Claim::Unsatisfiable),
            _ => None,
        });
        self.claims.dedup();
        match self.claims[..] {
            [] => Verdict::Failed("unreadable: no `s` line, and exit status 0".into()),
            [Claim::Unknown] => Verdict::GaveUp,
            [Claim::Unsatisfiable] => Verdict::Solutions(0),
            [Claim::Satisfiable] => match self.check_model(puzzle) {
                Ok(()) => Verdict::Solutions(1),
                Err(violation) => Verdict::Failed(format!("wrong: {violation}")),
            },
            _ => Verdict::Failed(format!(
                "wrong: its `s` lines and exit status {exit_status} give different verdicts"
            )),
        }
    }

    fn check_model(&mut self, puzzle: &Puzzle) -> Result<(), String> {
        if !self.has_model {
            return Err("it claims a solution, but prints no `v` line to check".into());
        }
        if let Some(word) = &self.invalid_literal {
            return Err(format!("{word:?} in a `v` line is not a literal"));
        }
        self.true_variables.sort_unstable();
        self.true_variables.dedup();
        let decode = |&variable: &u64| decode_variable(variable, puzzle.size());
        let mut columns = Vec::new();
        for queen in self.true_variables.iter().filter_map(decode) {
            if queen.row < columns.len() {
                return Err(format!("row {} has two queens", queen.row + 1));
            }
            if queen.row > columns.len() {
                return Err(format!("row {} has no queen", columns.len() + 1));
            }
            columns.push(queen.column as u32);
        }
        check(puzzle, &columns).map_err(|violation| violation.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge_output(text: &str, exit_status: i32) -> Verdict {
        SatOutput::parse(text.as_bytes()).unwrap().judge_claim(&Puzzle::open(4), exit_status)
    }

    #[test]
    fn verdict_comes_from_s_line_or_exit_status() {
        let model = "c v 1 1\r\ns SATISFIABLE\r\nv -1 2 8\r\nv 15 9 17 0";
        assert_eq!(judge_output(model, 10), Verdict::Solutions(1));
        assert_eq!(judge_output(model, 0), Verdict::Solutions(1));
        assert_eq!(judge_output("s UNSATISFIABLE\n", 0), Verdict::Solutions(0));
        assert_eq!(judge_output("", 20), Verdict::Solutions(0));
        assert_eq!(judge_output("s UNKNOWN\n", 0), Verdict::GaveUp);
    }

    #[test]
    fn invalid_output_fails_with_its_cause() {
        for (text, exit_status, cause) in [
            ("s SATISFIABLE\n", 10, "no `v` line"),
            ("v 1 6 11 16 0\n", 10, "attack"),
            ("v 2 3 8 9 15 0\n", 10, "row 1 has two queens"),
            ("v 2 9 15 0\n", 10, "row 2 has no queen"),
            ("v 2 8 9 0\n", 10, "3 queens"),
            ("v 2 8 9 15 x\n", 10, "not a literal"),
            ("s UNSATISFIABLE\n", 10, "different verdicts"),
            ("SAT\n", 0, "no `s` line"),
        ] {
            let verdict = judge_output(text, exit_status);
            assert!(
                matches!(&verdict, Verdict::Failed(text) if text.contains(cause)),
                "{verdict:?}"
            );
        }
    }
}
