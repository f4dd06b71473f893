//! Gradescope's `results.json`, as "Output format" in its autograder specification defines it.

use serde_json::{Value, json};

use crate::{Case, Report};

impl Report {
    /// Returns Gradescope's results file, with one point for each requested size or random board.
    pub fn to_gradescope(&self) -> Value {
        let create_test = |name: &str, is_passed: bool, output: String| json!({ "name": name, "score": u8::from(is_passed), "max_score": 1, "output": output });
        let convert_case = |case: &Case| {
            let output = if case.is_passed() {
                case.result.summary.clone()
            } else {
                case.describe_failure(true)
            };
            create_test(&case.name, case.is_passed(), output)
        };
        let convert_size = |&size: &usize| match self.cases.iter().find(|case| case.size == size) {
            Some(case) => convert_case(case),
            None => create_test(&format!("n={size}"), false, "not tested".into()),
        };
        let tests: Vec<Value> = if self.requested_sizes.is_empty() {
            self.cases.iter().map(convert_case).collect()
        } else {
            self.requested_sizes.iter().map(convert_size).collect()
        };
        json!({
            "score": self.compute_score().passed_count,
            "execution_time": self.sum_seconds().ceil() as u64,
            "output": self.to_string().trim(),
            "tests": tests,
        })
    }
}
