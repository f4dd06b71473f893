//! Declaring and writing output files.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;

use queens_file_io::OutputPaths;

fn assert_refused(paths: &mut OutputPaths, path: &Path, expected_text: &str) {
    let message = paths.declare("--out", path).unwrap_err().to_string();
    assert!(message.contains("--out") && message.contains(expected_text), "{message}");
}

#[test]
fn an_input_is_protected_under_every_name() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::create_dir(root.join("sub")).unwrap();
    fs::write(root.join("input"), "data").unwrap();
    fs::hard_link(root.join("input"), root.join("hard")).unwrap();
    symlink("input", root.join("soft")).unwrap();
    let mut paths = OutputPaths::new();
    paths.add_input(root.join("soft"));
    for name in ["input", "hard", "soft", "sub/../input"] {
        assert_refused(&mut paths, &root.join(name), "reads that file");
    }
    paths.declare_update("--save", &root.join("input"), Some(&root.join("soft"))).unwrap();
}

#[test]
fn a_file_on_a_programs_command_line_is_protected() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    for (command, name) in [
        ("ROOT/a.out {n}", "a.out"),
        ("python3 'ROOT/my queens.py'", "my queens.py"),
        ("solver --model=ROOT/model.mzn", "model.mzn"),
        ("awk -fROOT/queens.awk", "queens.awk"),
        ("sh -c 'ruby ROOT/q.rb|sort'", "q.rb"),
        (r#"sh -c 'cd ROOT && python3 "my queens.py"; true'"#, "my queens.py"),
        ("sh -c 'cat <ROOT/answer{n}.txt'", "answer12.txt"),
        ("sh -c 'cc ROOT/*.c'", "main.c"),
        ("java -cp lib:ROOT Queens", "Queens.class"),
    ] {
        let arguments = shell_words::split(&command.replace("ROOT", root.to_str().unwrap()));
        let mut paths = OutputPaths::new();
        paths.add_program(&arguments.unwrap());
        for name in [name, "report.xml"] {
            fs::write(root.join(name), "data").unwrap();
        }
        assert_refused(&mut paths, &root.join(name), "command line");
        paths.declare("--junit", &root.join("report.xml")).unwrap();
    }
}

#[test]
fn journals_read_only_files_and_impossible_paths_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::write(root.join("count"), "queens-journal 1\n").unwrap();
    fs::write(root.join("locked"), "data").unwrap();
    fs::set_permissions(root.join("locked"), Permissions::from_mode(0o444)).unwrap();
    for (name, expected_text) in [
        ("count", "is a journal"),
        ("locked", "read-only"),
        (".", "is a directory"),
        ("new/", "is a directory"),
        ("missing/out", "No such file"),
    ] {
        assert_refused(&mut OutputPaths::new(), &root.join(name), expected_text);
    }
    assert_eq!(fs::read_dir(root).unwrap().count(), 2);
}

#[test]
fn two_outputs_cannot_share_a_file_that_does_not_exist_yet() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    symlink("out", root.join("link")).unwrap();
    let mut paths = OutputPaths::new();
    let file = paths.declare("--save", &root.join("link")).unwrap();
    assert_refused(&mut paths, &root.join("./out"), "--save writes the same file");
    file.write("new").unwrap();
    assert!(root.join("link").is_symlink());
    assert_eq!(fs::read(root.join("out")).unwrap(), b"new");
}

#[test]
fn owner_and_mode_survive_invalidation_and_replacement() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("report");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o604)).unwrap();
    // Only root can give a file away. For other users the owner is trivially kept.
    let _ = chown(&path, Some(1234), Some(5678));
    let read_attributes =
        || fs::metadata(&path).map(|file| [file.uid(), file.gid(), file.mode()]).unwrap();
    let expected = read_attributes();
    OutputPaths::new().declare("--junit", &path).unwrap().write("second").unwrap();
    assert_eq!(read_attributes(), expected);

    let file = OutputPaths::new().declare("--junit", &path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"second");
    file.invalidate().unwrap();
    assert!(!path.exists());
    file.write("third").unwrap();
    assert_eq!(read_attributes(), expected);
    assert_eq!(fs::read(&path).unwrap(), b"third");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_appended_to_if_it_is_writable() {
    use std::fs::File;
    use std::os::fd::AsRawFd;

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    fs::write(&path, "old\n").unwrap();
    let get_path = |file: &File| Path::new("/dev/fd").join(file.as_raw_fd().to_string());
    let log = File::options().append(true).open(&path).unwrap();
    let file = OutputPaths::new().declare("--junit", &get_path(&log)).unwrap();
    file.invalidate().unwrap();
    file.write("new\n").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old\nnew\n");
    let reader = File::open(&path).unwrap();
    assert_refused(&mut OutputPaths::new(), &get_path(&reader), "not open for writing");
}

#[test]
fn a_fifo_is_written_in_place() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    let file = OutputPaths::new().declare("--junit", &path).unwrap();
    file.invalidate().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| file.write("report").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"report");
    });
    assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
}

#[test]
fn the_running_executable_is_protected() {
    assert_refused(&mut OutputPaths::new(), &std::env::current_exe().unwrap(), "command line");
}

#[test]
fn a_journal_created_after_the_declaration_is_not_replaced() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("count");
    let file = OutputPaths::new().declare("--save", &path).unwrap();
    fs::write(&path, "queens-journal 1\n").unwrap();
    assert!(file.write("new").unwrap_err().to_string().contains("is a journal"));
    assert_eq!(fs::read(&path).unwrap(), b"queens-journal 1\n");
}

#[test]
fn a_hard_link_is_a_duplicate_output_and_keeps_the_old_contents() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::write(root.join("first"), "old").unwrap();
    fs::hard_link(root.join("first"), root.join("second")).unwrap();
    let mut paths = OutputPaths::new();
    let file = paths.declare("--save", &root.join("first")).unwrap();
    assert_refused(&mut paths, &root.join("second"), "--save writes the same file");
    file.write("new").unwrap();
    assert_eq!(fs::read(root.join("first")).unwrap(), b"new");
    assert_eq!(fs::read(root.join("second")).unwrap(), b"old");
}

#[test]
fn an_update_is_refused_if_its_file_is_also_another_input() {
    let directory = tempfile::tempdir().unwrap();
    let baseline = directory.path().join("baseline");
    fs::write(&baseline, "data").unwrap();
    symlink("baseline", directory.path().join("board")).unwrap();
    let mut paths = OutputPaths::new();
    paths.add_input(&baseline).add_input(directory.path().join("board"));
    let error = paths.declare_update("--save", &baseline, Some(&baseline)).unwrap_err();
    assert!(error.to_string().contains("reads that file"), "{error}");
}

#[test]
fn a_symbolic_link_cycle_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cycle");
    symlink("cycle", &path).unwrap();
    assert_refused(&mut OutputPaths::new(), &path, "symbolic links");
}
