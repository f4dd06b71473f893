//! Resuming from a journal that the user names, and refusing other files.

use std::fs;

use queens_core::Options;
use queens_journal::{CountResult, Error, MergeError, merge_journals};

use crate::{
    RELEASED, create_miscomputed_journal, format_record, merge_total, open_count, run_count,
};

#[test]
fn released_journal_is_complete_and_passes_audit() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    fs::write(&path, RELEASED).unwrap();
    assert!(open_count(10, "1/1", &path).unwrap().table().list_missing_pieces().is_empty());
    let table = merge_journals(&[path]).unwrap();
    assert_eq!(table.verify_total(), Ok(724));
    assert_eq!(table.audit_pieces(99, &Options::default()).unwrap(), RELEASED.lines().count() - 1);
}

#[test]
fn new_journal_has_the_lines_of_released_journal() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    run_count(10, "1/1", &path).unwrap();
    let sort_lines = |text: &str| {
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        lines.sort();
        lines
    };
    assert_eq!(sort_lines(&fs::read_to_string(&path).unwrap()), sort_lines(RELEASED));
}

#[test]
fn journal_truncated_at_any_byte_resumes_to_same_total() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let header_length = RELEASED.find('\n').unwrap();
    for length in header_length..RELEASED.len() {
        // A power failure can also leave zeros in place of the last write.
        let zero_count = if length > header_length { length % 2 * 40 } else { 0 };
        fs::write(&path, [&RELEASED.as_bytes()[..length], &vec![0; zero_count]].concat()).unwrap();
        assert_eq!(
            run_count(10, "1/1", &path).unwrap(),
            CountResult::Total(724),
            "length {length}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), RELEASED.lines().count());
        assert_eq!(merge_total(&[&path]), Ok(724));
    }
}

#[test]
fn any_changed_digit_is_refused_without_modifying_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    for (index, digit) in RELEASED.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()) {
        let mut damaged = RELEASED.as_bytes().to_vec();
        damaged[index] = digit ^ 1;
        fs::write(&path, &damaged).unwrap();
        assert!(open_count(10, "1/1", &path).is_err(), "byte {index}");
        assert!(merge_journals(std::slice::from_ref(&path)).is_err(), "byte {index}");
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
}

#[test]
fn other_files_and_other_counts_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let assert_refused = |text: &str, size, shard, expected_message| {
        fs::write(&path, text).unwrap();
        let error = run_count(size, shard, &path).unwrap_err();
        assert!(error.to_string().contains(expected_message) && !error.is_wrong_value(), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    };
    assert_refused("my notes", 10, "1/1", "not a journal");
    assert_refused("", 10, "1/1", "not a journal: it is empty");
    assert_refused("queens-journal 3 n=10\n", 10, "1/1", "format version 3");
    assert_refused(RELEASED, 11, "1/1", "of n = 10, not of n = 11");
    assert_refused(RELEASED, 10, "2/3", "not of n = 10 (shard 2/3)");
    assert_refused(&(RELEASED.to_owned() + &format_record(10, "1 2 3 4")), 10, "1/1", "no piece");
    let error = run_count(10, "1/1", directory.path()).unwrap_err();
    assert!(error.to_string().contains("not a regular file"), "{error}");
}

#[test]
fn journal_saved_by_editor_merges_and_resumes() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let windows_text = format!("\u{feff}{}", RELEASED.replace('\n', "\r\n"));
    let spaced_text = format!("\n{}", RELEASED.replace(' ', "\t").replace('\n', " \n\n  "));
    for text in [&windows_text, &spaced_text, &RELEASED.to_uppercase(), RELEASED.trim_end()] {
        fs::write(&path, text).unwrap();
        assert_eq!(merge_total(&[&path]), Ok(724), "{text}");
        assert!(open_count(10, "1/1", &path).unwrap().table().list_missing_pieces().is_empty());
    }
    let utf16_bytes = Vec::from_iter(windows_text.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(&path, &utf16_bytes).unwrap();
    assert_eq!(merge_total(&[&path]), Ok(724));
    assert!(run_count(10, "1/1", &path).unwrap_err().to_string().contains("save it as UTF-8"));
    assert_eq!(fs::read(&path).unwrap(), utf16_bytes);
}

#[test]
fn locked_journal_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let _running_count = open_count(10, "1/1", &path).unwrap();
    assert!(run_count(10, "1/1", &path).unwrap_err().to_string().contains("another process"));
}

#[test]
fn read_only_journal_is_refused_without_modifying_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    fs::write(&path, &RELEASED[..70]).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(run_count(10, "1/1", &path).unwrap_err().to_string().contains("read-only"));
    assert_eq!(fs::read_to_string(&path).unwrap(), &RELEASED[..70]);
}

#[test]
fn miscomputed_value_fails_sum_audit_and_conflict_checks() {
    let directory = tempfile::tempdir().unwrap();
    let correct_path = directory.path().join("correct");
    let wrong_path = directory.path().join("wrong");
    fs::write(&correct_path, RELEASED).unwrap();
    fs::write(&wrong_path, create_miscomputed_journal()).unwrap();
    assert!(matches!(merge_total(&[&wrong_path]), Err(MergeError::WrongSum { sum: 2178, .. })));
    assert!(matches!(merge_total(&[&correct_path, &wrong_path]), Err(MergeError::Conflict { .. })));
    let table = merge_journals(&[wrong_path]).unwrap();
    let Err(Error::Verification { cause, .. }) = table.audit_pieces(99, &Options::default()) else {
        panic!("the audit did not fail");
    };
    assert!(matches!(*cause, MergeError::AuditMismatch { recorded: 534, recomputed: 528, .. }));
}

#[test]
fn count_applies_merge_checks_and_keeps_failing_journal() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let conflicting_journal = RELEASED.to_owned() + &format_record(10, "14 7 28 534");
    for text in [create_miscomputed_journal(), conflicting_journal] {
        fs::write(&path, &text).unwrap();
        let error = run_count(10, "1/1", &path).unwrap_err();
        assert!(error.is_wrong_value(), "{error}");
        assert!(error.to_string().starts_with(&merge_total(&[&path]).unwrap_err().to_string()));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn journal_resumes_and_numbers_lines_with_any_line_ending() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    for line_ending in ["\n", "\r\n", "\r"] {
        fs::write(&path, RELEASED[..100].replace('\n', line_ending)).unwrap();
        assert_eq!(run_count(10, "1/1", &path).unwrap(), CountResult::Total(724));
        assert_eq!(merge_total(&[&path]), Ok(724));
        fs::write(&path, RELEASED.replace("528", "529").replace('\n', line_ending)).unwrap();
        let error = run_count(10, "1/1", &path).unwrap_err();
        assert!(error.to_string().contains("line 4 is damaged"), "{error}");
    }
}
