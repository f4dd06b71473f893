//! Counts on file systems that lack `flock` or a directory's `fsync`.

use std::fs::TryLockError;
use std::io::ErrorKind;

use queens_split::Split;

use super::*;
use crate::merge_journals;

const WITHOUT_LOCKS: SystemCalls = SystemCalls {
    try_lock: |_| Err(TryLockError::Error(ErrorKind::Unsupported.into())),
    ..SystemCalls::NATIVE
};

fn open_count(path: &Path, calls: SystemCalls, notify: Notify) -> Result<LongCount, Error> {
    let header = Header { geometry: Geometry::new(12).unwrap(), shard: Shard::WHOLE };
    LongCount::open_with_calls(header, Some(JournalLocation::Explicit(path.into())), calls, notify)
}

fn assert_correct_total(count: LongCount) {
    let report = count.run(&Split, &Options::default(), &drop).unwrap();
    assert_eq!(report.result, CountResult::Total(14_200));
}

#[test]
fn count_continues_after_any_lock_error_except_contention() {
    // ENOLCK has no `ErrorKind` of its own.
    let enolck = SystemCalls {
        try_lock: |_| Err(TryLockError::Error(io::Error::other("No locks available"))),
        ..SystemCalls::NATIVE
    };
    for calls in [WITHOUT_LOCKS, enolck] {
        let directory = tempfile::tempdir().unwrap();
        let notes = Mutex::new(String::new());
        let notify = |note: String| notes.lock().unwrap().push_str(&note);
        assert_correct_total(open_count(&directory.path().join("j"), calls, &notify).unwrap());
        assert!(notes.lock().unwrap().contains("continuing without a lock"));
    }
}

#[test]
fn unsupported_directory_sync_is_ignored_but_io_error_is_not() {
    let directory = tempfile::tempdir().unwrap();
    let einval = SystemCalls {
        sync_directory: |_| Err(ErrorKind::InvalidInput.into()),
        ..SystemCalls::NATIVE
    };
    assert_correct_total(open_count(&directory.path().join("a"), einval, &drop).unwrap());
    let eio =
        SystemCalls { sync_directory: |_| Err(io::Error::other("EIO")), ..SystemCalls::NATIVE };
    let error = open_count(&directory.path().join("b"), eio, &drop).err().unwrap();
    assert!(error.to_string().ends_with("EIO"), "{error}");
}

#[test]
#[cfg(unix)]
fn two_counts_without_locks_give_correct_totals_and_a_valid_journal() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    assert_correct_total(open_count(&path, WITHOUT_LOCKS, &drop).unwrap());
    let text = fs::read_to_string(&path).unwrap();
    for length in text.find('\n').unwrap()..text.len() {
        fs::write(&path, &text[..length]).unwrap();
        // Both read the same, possibly torn, tail before either appends.
        let first = open_count(&path, WITHOUT_LOCKS, &drop).unwrap();
        let second = open_count(&path, WITHOUT_LOCKS, &drop).unwrap();
        assert_correct_total(first);
        let after_first = fs::read_to_string(&path).unwrap();
        assert_correct_total(second);
        assert!(fs::read_to_string(&path).unwrap().starts_with(&after_first), "length {length}");
        let table = merge_journals(std::slice::from_ref(&path)).unwrap();
        assert_eq!(table.verify_total(), Ok(14_200), "length {length}");
    }
}
