//! Reading sources and directories of submissions, up to and past their limits.

use std::fs;
use std::path::Path;

use queens_grade::{Class, Origin, Source};

/// Returns the number of files in the source at `path`, or the error.
fn count_files(path: &Path) -> Result<usize, String> {
    let source = Source::read(path, Origin::User).map_err(|error| error.to_string())?;
    Ok(source.list_paths().count())
}

#[test]
fn program_has_at_most_500_files() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    let write_module = |index: usize| {
        fs::write(root.join(format!("m{index}.py")), format!("import m{}", index + 1)).unwrap();
    };
    (0..500).for_each(write_module);
    for path in [root, &root.join("m0.py")] {
        assert_eq!(count_files(path), Ok(500));
    }
    write_module(500);
    for path in [root, &root.join("m0.py")] {
        assert!(count_files(path).unwrap_err().contains("over 500 "));
    }
}

#[test]
fn program_has_at_most_4_mib() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    let main_text = "require_relative 'table'";
    fs::write(root.join("main.rb"), main_text).unwrap();
    let write_table = |length| fs::write(root.join("table.rb"), " ".repeat(length)).unwrap();
    write_table((4 << 20) - main_text.len());
    assert_eq!(count_files(root), Ok(2));
    write_table((4 << 20) - main_text.len() + 1);
    assert_eq!(count_files(&root.join("main.rb")).unwrap_err(), "the sources are over 4 MiB");
    write_table((4 << 20) + 1);
    assert_eq!(count_files(root).unwrap_err(), "table.rb is over 4 MiB");
}

#[test]
fn directory_has_at_most_20_000_entries() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::write(root.join("main.py"), "print(1)").unwrap();
    let add_entry = |index: usize| fs::write(root.join(index.to_string()), "").unwrap();
    (1..20_000).for_each(add_entry);
    assert_eq!(count_files(root), Ok(1));
    add_entry(20_000);
    assert!(count_files(root).unwrap_err().contains("20000 entries"));
}

#[test]
fn each_file_that_is_not_graded_has_a_reason() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["._a.py", "Thumbs.db", "a.PY", "b.py.txt", "c.ZIP", "notes.txt"] {
        fs::write(directory.path().join(name), "").unwrap();
    }
    let class = Class::read(directory.path()).unwrap();
    assert_eq!(Vec::from_iter(class.submissions.iter().map(|it| &it.name)), ["a"]);
    assert_eq!(
        Vec::from_iter(class.stray_files.iter().map(|it| it.reason)),
        [
            "hidden",
            "not a source file",
            "its name ends in .txt; remove that",
            "an archive; unpack it into a directory",
            "not a source file"
        ]
    );
}
