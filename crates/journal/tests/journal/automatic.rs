//! Automatic journals, and counts without a journal.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use queens_core::{Error, Options};
use queens_journal::{CountReport, CountResult, JournalLocation, LongCount, Shard};
use queens_split::{
    Backend, Estimate, Geometry, Piece, PieceValue, ProgressTracker, RecordCallback, Split,
};

use crate::{RELEASED, create_miscomputed_journal, format_record};

const LONG_DELAY: Duration = Duration::from_hours(1);

/// A state directory for counts of n = 10, and the notes that they have sent.
struct Fixture {
    directory: tempfile::TempDir,
    notes: Mutex<String>,
}

impl Fixture {
    fn new() -> Self {
        Self { directory: tempfile::tempdir().unwrap(), notes: Mutex::default() }
    }

    fn with_journal(text: &str) -> Self {
        let fixture = Self::new();
        fs::create_dir(fixture.get_path("")).unwrap();
        fs::write(fixture.get_path("count-10.journal"), text).unwrap();
        fixture
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.directory.path().join("state").join(name)
    }

    fn add_note(&self, note: String) {
        self.notes.lock().unwrap().push_str(&note);
    }

    fn has_note(&self, text: &str) -> bool {
        self.notes.lock().unwrap().contains(text)
    }

    fn open_count(&self, delay: Duration) -> LongCount {
        let location = JournalLocation::Automatic { directory: self.get_path(""), delay };
        let notify = |note| self.add_note(note);
        LongCount::open(Geometry::new(10).unwrap(), Shard::WHOLE, Some(location), &notify).unwrap()
    }

    fn run_count(&self) -> Result<CountReport, queens_journal::Error> {
        self.open_count(LONG_DELAY).run(&Split, &Options::default(), &|note| self.add_note(note))
    }
}

enum FaultyBackend {
    /// Computes half of the pieces, waits until this journal exists, and fails.
    Interrupted(PathBuf),
    /// Adds 6 to every value.
    Miscomputing,
}

impl Backend for FaultyBackend {
    fn compute(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
        progress: &ProgressTracker,
        record: RecordCallback,
    ) -> Result<(), Error> {
        let Self::Interrupted(path) = self else {
            let values = Split.compute_values(geometry, pieces, options)?;
            return record(&Vec::from_iter(
                values.iter().map(|&entry| PieceValue { value: entry.value + 6, ..entry }),
            ));
        };
        Split.compute(geometry, &pieces[..pieces.len() / 2], options, progress, record)?;
        while !path.exists() {
            std::thread::yield_now();
        }
        Err(Error::Cancelled)
    }

    fn estimate(&self, _: Geometry, _: &[Piece], _: &Options) -> Result<Estimate, Error> {
        unreachable!("no test estimates with this back end")
    }
}

#[test]
fn journal_is_created_after_delay_resumed_and_removed() {
    let fixture = Fixture::new();
    let path = fixture.get_path("count-10.journal");
    assert_eq!(fixture.run_count().unwrap().result, CountResult::Total(724));
    assert!(!fixture.get_path("").exists() && fixture.notes.lock().unwrap().is_empty());

    let backend = FaultyBackend::Interrupted(path.clone());
    let count = fixture.open_count(Duration::from_millis(20));
    assert!(count.run(&backend, &Options::default(), &|note| fixture.add_note(note)).is_err());
    assert!(fixture.has_note(path.to_str().unwrap()));

    let report = fixture.run_count().unwrap();
    assert!(fixture.has_note("has 5 of 10 pieces done"));
    assert_eq!(report.result, CountResult::Total(724));
    assert!(path.exists());
    report.remove_automatic_journal().unwrap();
    assert!(!path.exists());
}

#[test]
fn damaged_journal_is_backed_up_and_its_valid_records_are_kept() {
    let assert_recovered = |text: &str, expected_record_count| {
        let fixture = Fixture::with_journal(text);
        fs::write(fixture.get_path("count-10.journal.damaged-1"), "earlier backup").unwrap();
        let missing_count = fixture.open_count(LONG_DELAY).table().list_missing_pieces().len();
        assert_eq!(10 - missing_count, expected_record_count, "{text}");
        assert!(fixture.has_note("count-10.journal.damaged-2"));
        assert_eq!(fixture.run_count().unwrap().result, CountResult::Total(724));
        let read_backup = |name| fs::read_to_string(fixture.get_path(name)).unwrap();
        assert_eq!(read_backup("count-10.journal.damaged-1"), "earlier backup");
        assert_eq!(read_backup("count-10.journal.damaged-2"), text);
    };
    assert_recovered(&RELEASED.replace("528", "529"), 9);
    assert_recovered(&RELEASED.replace("queens", "\0\0\0"), 10);
    assert_recovered(&RELEASED.replace("n=10", "n=11"), 10);
    assert_recovered(&(RELEASED.to_owned() + &format_record(10, "1 2 3 4")), 10);
    assert_recovered(&(create_miscomputed_journal() + &format_record(10, "14 7 28 528")), 9);
    assert_recovered("", 0);
}

#[test]
fn journal_with_wrong_sum_is_kept_and_does_not_block_next_count() {
    let fixture = Fixture::with_journal(&create_miscomputed_journal());
    let error = fixture.run_count().unwrap_err();
    assert!(error.is_wrong_value() && error.to_string().contains("journal.rejected-1"), "{error}");
    let backup = fs::read_to_string(fixture.get_path("count-10.journal.rejected-1")).unwrap();
    assert_eq!(backup, create_miscomputed_journal());
    assert_eq!(fixture.run_count().unwrap().result, CountResult::Total(724));
}

#[test]
fn journal_of_later_version_is_neither_used_nor_removed() {
    let text = "queens-journal 3 n=10\n";
    let fixture = Fixture::with_journal(text);
    let report = fixture.run_count().unwrap();
    assert_eq!(report.result, CountResult::Total(724));
    report.remove_automatic_journal().unwrap();
    assert!(fixture.has_note("continues without a journal"));
    assert_eq!(fs::read_to_string(fixture.get_path("count-10.journal")).unwrap(), text);
}

#[test]
fn total_is_verified_without_any_journal() {
    let count = LongCount::open(Geometry::new(10).unwrap(), Shard::WHOLE, None, &drop).unwrap();
    let error = count.run(&FaultyBackend::Miscomputing, &Options::default(), &drop).unwrap_err();
    assert!(error.is_wrong_value() && error.to_string().contains("published 724"), "{error}");
}
