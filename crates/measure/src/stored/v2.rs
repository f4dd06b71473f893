//! Baseline format 2: format 1 with seeds, puzzle files, start-up times and calibration. Its field
//! names and values never change.

use serde::{Deserialize, Serialize};

use super::{decimal_string, v1};
use crate::{
    CalibratedTime, Case, Comparison, Environment, Measurement, PuzzleFile, PuzzleId, StartupTime,
    Timing, WorkCounts,
};

pub const FORMAT_VERSION: u32 = 2;

/// `R` is [`Row`], or a struct that adds derived metrics to it.
#[derive(Serialize, Deserialize)]
pub struct File<R = Row> {
    #[serde(flatten)]
    pub header: v1::Header,
    pub cpu_model: Option<String>,
    pub rows: Vec<R>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub base: v1::Row,
    #[serde(flatten)]
    extension: RowExtension,
}

#[derive(Default, Serialize, Deserialize)]
struct RowExtension {
    seed: Option<u64>,
    puzzle: Option<String>,
    puzzle_fingerprint: Option<String>,
    #[serde(default, with = "decimal_string")]
    swaps_made: Option<u64>,
    startup_seconds: Option<f64>,
    startup_spread: Option<f64>,
    calibration: Option<Calibration>,
    /// Present in a row that an update kept from another environment.
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<RowEnvironment>,
}

#[derive(Serialize, Deserialize)]
struct Calibration {
    relative_time: f64,
    relative_spread: Option<f64>,
    calibration_seconds: f64,
    load_factor: f64,
    min_seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct RowEnvironment {
    cpu: String,
    cpu_model: Option<String>,
    simd: String,
    threads: usize,
}

impl From<v1::File> for File {
    fn from(file: v1::File) -> Self {
        let rows =
            file.rows.into_iter().map(|base| Row { base, extension: RowExtension::default() });
        Self { header: file.header, cpu_model: None, rows: rows.collect() }
    }
}

impl<R> File<R> {
    pub fn new(comparison: &Comparison, rows: Vec<R>) -> Self {
        let Environment { cpu, cpu_model, simd, threads } = comparison.environment.clone();
        let header = v1::Header {
            format_version: FORMAT_VERSION,
            queens_version: comparison.queens_version.clone(),
            cpu,
            simd,
            threads,
            task: comparison.task.to_string(),
            budget_seconds: comparison.budget_seconds,
        };
        Self { header, cpu_model, rows }
    }

    pub fn to_environment(&self) -> Environment {
        Environment {
            cpu: self.header.cpu.clone(),
            cpu_model: self.cpu_model.clone(),
            simd: self.header.simd.clone(),
            threads: self.header.threads,
        }
    }
}

impl Row {
    pub fn new(case: &Case, measurement: &Measurement) -> Self {
        let timing = measurement.timing;
        let startup = timing.and_then(|timing| timing.startup);
        let base = v1::Row {
            solver: case.solver.clone(),
            program: case.is_program,
            n: case.puzzle.size,
            status: measurement.status.into(),
            answer: measurement.answer.clone(),
            fault: measurement.failure.clone(),
            seconds: timing.map(|timing| timing.seconds),
            spread: timing.and_then(|timing| timing.spread),
            samples: timing.map(|timing| timing.sample_count),
            nodes: measurement.work.nodes,
            tests: measurement.work.tests,
            peak_bytes: measurement.peak_bytes,
        };
        let extension = RowExtension {
            seed: measurement.seed,
            puzzle: case.puzzle.get_path().map(Into::into),
            puzzle_fingerprint: case.puzzle.file.as_ref().map(|file| file.fingerprint.clone()),
            swaps_made: measurement.work.swaps_made,
            startup_seconds: startup.map(|startup| startup.seconds),
            startup_spread: startup.and_then(|startup| startup.spread),
            calibration: timing.and_then(|timing| timing.calibrated).map(|time| Calibration {
                relative_time: time.relative_time,
                relative_spread: time.relative_spread,
                calibration_seconds: time.calibration_seconds,
                load_factor: time.load_factor,
                min_seconds: time.min_seconds,
            }),
            environment: measurement.environment.clone().map(
                |Environment { cpu, cpu_model, simd, threads }| RowEnvironment {
                    cpu,
                    cpu_model,
                    simd,
                    threads,
                },
            ),
        };
        Self { base, extension }
    }

    /// Returns a case with this one measurement.
    pub fn into_case(self) -> Case {
        let Self { base, extension } = self;
        let timing = base.seconds.map(|seconds| Timing {
            seconds,
            spread: base.spread,
            sample_count: base.samples.unwrap_or(1),
            startup: extension
                .startup_seconds
                .map(|seconds| StartupTime { seconds, spread: extension.startup_spread }),
            calibrated: extension.calibration.map(|time| CalibratedTime {
                relative_time: time.relative_time,
                relative_spread: time.relative_spread,
                calibration_seconds: time.calibration_seconds,
                load_factor: time.load_factor,
                min_seconds: time.min_seconds,
            }),
        });
        let measurement = Measurement {
            seed: extension.seed,
            status: base.status.into(),
            answer: base.answer,
            failure: base.fault,
            timing,
            work: WorkCounts {
                nodes: base.nodes,
                tests: base.tests,
                swaps_made: extension.swaps_made,
            },
            peak_bytes: base.peak_bytes,
            baseline_seconds: None,
            environment: extension.environment.map(
                |RowEnvironment { cpu, cpu_model, simd, threads }| Environment {
                    cpu,
                    cpu_model,
                    simd,
                    threads,
                },
            ),
        };
        let fingerprint = extension.puzzle_fingerprint.unwrap_or_default();
        let file = extension.puzzle.map(|path| PuzzleFile { path, fingerprint });
        Case {
            solver: base.solver,
            is_program: base.program,
            puzzle: PuzzleId { size: base.n, file },
            measurements: vec![measurement],
            slowdown: None,
        }
    }
}
