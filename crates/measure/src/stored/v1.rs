//! Baseline format 1, which is only read. Its field names and values never change.
//!
//! A row also holds `ratio`, `growth`, `seconds_per_node` and `baseline_seconds`, which follow from
//! other rows or files. Format 2 only adds fields, so these structs are part of it.

use serde::{Deserialize, Serialize};

use super::decimal_string;

#[derive(Deserialize)]
pub struct File {
    #[serde(flatten)]
    pub header: Header,
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format_version: u32,
    pub queens_version: String,
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
    pub task: String,
    pub budget_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub solver: String,
    pub program: bool,
    pub n: usize,
    pub status: Status,
    pub answer: Option<String>,
    pub fault: Option<String>,
    pub seconds: Option<f64>,
    pub spread: Option<f64>,
    pub samples: Option<usize>,
    #[serde(default, with = "decimal_string")]
    pub nodes: Option<u64>,
    #[serde(default, with = "decimal_string")]
    pub tests: Option<u64>,
    pub peak_bytes: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    OverBudget,
    Skipped,
    Declined,
    GaveUp,
    Failed,
}

impl From<Status> for crate::Status {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Ok,
            Status::OverBudget => Self::OverBudget,
            Status::Skipped => Self::Skipped,
            Status::Declined => Self::Declined,
            Status::GaveUp => Self::GaveUp,
            Status::Failed => Self::Failed,
        }
    }
}

impl From<crate::Status> for Status {
    fn from(status: crate::Status) -> Self {
        match status {
            crate::Status::Ok => Self::Ok,
            crate::Status::OverBudget => Self::OverBudget,
            crate::Status::Skipped => Self::Skipped,
            crate::Status::Declined => Self::Declined,
            crate::Status::GaveUp => Self::GaveUp,
            crate::Status::Failed => Self::Failed,
        }
    }
}
