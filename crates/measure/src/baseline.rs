//! Loading a baseline, and updating one without losing a row.

use std::collections::BTreeMap;
use std::io::{self, Read};

use queens_core::Task;
use serde::Deserialize;

use crate::stored::{v1, v2};
use crate::{Case, Comparison, Format, Measurement, Status};

/// The size of about 250,000 rows.
const MAX_BYTES: usize = 256 << 20;

/// Why a baseline cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    /// It could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is another kind of file, or is damaged.
    #[error("it is damaged, or not a baseline that `queens compare --save` wrote: {0}")]
    Malformed(String),
    /// A later release wrote it.
    #[error("it has format version {0}, which this release cannot read; upgrade queens")]
    Version(u32),
    /// It exceeds the size limit.
    #[error("a baseline may have at most {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// It has no case in common with the plan.
    #[error(
        "the baseline checks nothing: it has no finished row with the task, a solver and a puzzle of this run"
    )]
    Unrelated,
    /// Results of one task cannot update a baseline of another.
    #[error("it is a baseline of the task {0}, whose rows would be lost")]
    OtherTask(Task),
}

impl From<serde_json::Error> for BaselineError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

impl Comparison {
    /// Parses a baseline of any released format. The order of its rows does not matter.
    ///
    /// # Errors
    /// If `file` cannot be read, or is not a valid baseline.
    pub fn load_baseline(file: impl Read) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let mut bytes = Vec::new();
        if queens_file_io::decode_text(file).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?
            > MAX_BYTES
        {
            return Err(BaselineError::TooLarge);
        }
        let file: v2::File = match serde_json::from_slice::<Versioned>(&bytes)?.format_version {
            1 => serde_json::from_slice::<v1::File>(&bytes)?.into(),
            v2::FORMAT_VERSION => serde_json::from_slice(&bytes)?,
            version => return Err(BaselineError::Version(version)),
        };
        let task = Task::ALL.into_iter().find(|task| task.name() == file.header.task);
        let environment = file.to_environment();
        let rows = Vec::from_iter(file.rows.into_iter().map(v2::Row::into_case));
        rows.iter().try_for_each(validate_row)?;
        let mut conflict = None;
        let cases = group_rows(rows, |case, first, second| {
            if first != second {
                conflict = Some(case.format_seed_label(second));
            }
        });
        if let Some(label) = conflict {
            return Err(BaselineError::Malformed(format!("it has two different rows for {label}")));
        }
        Ok(Self {
            task: task
                .ok_or(BaselineError::Malformed(format!("unknown task {:?}", file.header.task)))?,
            queens_version: file.header.queens_version,
            environment,
            budget_seconds: file.header.budget_seconds,
            cases,
        })
    }

    /// Adds each row of `old` that this comparison lacks or did not finish, and returns the number
    /// of finished rows that were added.
    ///
    /// # Errors
    /// If the tasks differ.
    pub fn keep_old_rows(&mut self, old: Self) -> Result<usize, BaselineError> {
        if old.task != self.task {
            return Err(BaselineError::OtherTask(old.task));
        }
        let count_finished =
            |cases: &[Case]| cases.iter().map(|case| case.count_status(Status::Ok)).sum::<usize>();
        let new_count = count_finished(&self.cases);
        let mut old_cases = old.cases;
        for measurement in old_cases.iter_mut().flat_map(|case| &mut case.measurements) {
            let environment = measurement.environment.take().unwrap_or(old.environment.clone());
            measurement.environment = Some(environment).filter(|saved| *saved != self.environment);
        }
        let cases = std::mem::take(&mut self.cases).into_iter().chain(old_cases);
        self.cases = group_rows(cases.collect(), |_, new, old| {
            if new.status != Status::Ok && old.status == Status::Ok {
                *new = old.clone();
            }
        });
        Ok(count_finished(&self.cases).saturating_sub(new_count))
    }

    /// Returns the text of a baseline file.
    ///
    /// # Errors
    /// If it would be too large to load.
    pub fn format_baseline(&self) -> Result<String, BaselineError> {
        Some(self.format_report(Format::Json))
            .filter(|text| text.len() <= MAX_BYTES)
            .ok_or(BaselineError::TooLarge)
    }
}

/// A time that is not positive would make every ratio to it meaningless.
fn validate_row(case: &Case) -> Result<(), BaselineError> {
    let Some(timing) = case.measurements[0].timing else { return Ok(()) };
    let calibrated = timing.calibrated.iter().flat_map(|time| {
        [time.relative_time, time.calibration_seconds, time.load_factor, time.min_seconds]
    });
    let startup = timing.startup.map(|startup| startup.seconds);
    if calibrated.chain(startup).chain([timing.seconds]).all(|value| value > 0.0) {
        return Ok(());
    }
    Err(BaselineError::Malformed(format!("a time of {} is not positive", case.format_label())))
}

/// Merges the `cases` of each solver and puzzle, in order of puzzle. Of two measurements with the
/// same seed the first is kept, after `resolve_duplicate` has seen both.
fn group_rows(
    cases: Vec<Case>,
    mut resolve_duplicate: impl FnMut(&Case, &mut Measurement, &Measurement),
) -> Vec<Case> {
    let mut cases_by_puzzle = BTreeMap::<_, Vec<Case>>::new();
    for mut case in cases {
        let group = cases_by_puzzle.entry(case.puzzle.to_key()).or_default();
        let Some(merged) = group.iter_mut().find(|other| other.solver == case.solver) else {
            group.push(case);
            continue;
        };
        for measurement in std::mem::take(&mut case.measurements) {
            let seed = measurement.get_effective_seed();
            match merged.measurements.binary_search_by_key(&seed, Measurement::get_effective_seed) {
                Ok(index) => {
                    resolve_duplicate(&case, &mut merged.measurements[index], &measurement)
                }
                Err(index) => merged.measurements.insert(index, measurement),
            }
        }
    }
    cases_by_puzzle.into_values().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::tests::create_case;
    use crate::comparison::tests::create_comparison;

    #[test]
    fn update_keeps_missing_and_unfinished_rows_with_their_environment() {
        let mut old = create_comparison([4, 5, 6].map(|size| create_case("a", size, &[Some(1.0)])));
        old.environment.threads = 2;
        let mut new =
            create_comparison([create_case("a", 5, &[Some(2.0)]), create_case("a", 6, &[None])]);
        assert_eq!(new.keep_old_rows(old).unwrap(), 2);
        let loaded = Comparison::load_baseline(new.format_baseline().unwrap().as_bytes()).unwrap();
        assert_eq!(loaded, new);
        let times = loaded.cases.iter().map(Case::compute_seconds);
        assert_eq!(Vec::from_iter(times), [Some(1.0), Some(2.0), Some(1.0)]);
        let threads = loaded
            .cases
            .iter()
            .map(|case| Some(case.measurements[0].environment.as_ref()?.threads));
        assert_eq!(Vec::from_iter(threads), [Some(2), None, Some(2)]);
    }

    #[test]
    fn conflicting_rows_and_zero_times_are_refused() {
        for (times, cause) in
            [([1.0, 2.0], "two different rows for a at n = 4"), ([0.0, 0.0], "not positive")]
        {
            let text = create_comparison(times.map(|time| create_case("a", 4, &[Some(time)])))
                .format_baseline()
                .unwrap();
            let error = Comparison::load_baseline(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    fn load_edited(old_text: &str, new_text: &str) -> Result<Comparison, BaselineError> {
        let text = create_comparison([create_case("a", 4, &[Some(1.0)])]).format_baseline()?;
        assert!(text.contains(old_text));
        Comparison::load_baseline(text.replace(old_text, new_text).as_bytes())
    }

    #[test]
    fn count_is_read_with_or_without_quotes() {
        let load_nodes = |value| load_edited(r#""nodes": null"#, &format!(r#""nodes": {value}"#));
        for value in ["17", r#""17""#] {
            assert_eq!(load_nodes(value).unwrap().cases[0].measurements[0].work.nodes, Some(17));
        }
        for value in ["-17", "1.5", r#""2,057""#] {
            let message = load_nodes(value).unwrap_err().to_string();
            assert!(message.contains(&format!("{value} is not a count at line")), "{message}");
        }
    }

    #[test]
    fn negative_startup_time_is_refused() {
        let result = load_edited(r#""startup_seconds": null"#, r#""startup_seconds": -1"#);
        assert!(result.unwrap_err().to_string().contains("not positive"));
    }

    #[test]
    fn utf16_with_crlf_loads_as_utf8_does() {
        let comparison = create_comparison([create_case("a", 4, &[Some(1.0)])]);
        let text =
            format!("\u{feff}{}", comparison.format_baseline().unwrap().replace('\n', "\r\n"));
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(Comparison::load_baseline(&bytes[..]).unwrap(), comparison);
    }

    #[test]
    fn size_is_limited_to_256_mib() {
        let load_zeros = |length| Comparison::load_baseline(io::repeat(0).take(length));
        assert!(matches!(load_zeros(256 << 20), Err(BaselineError::Malformed(_))));
        assert!(matches!(load_zeros((256 << 20) + 1), Err(BaselineError::TooLarge)));
    }
}
