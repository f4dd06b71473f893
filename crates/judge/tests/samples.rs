//! Samples in the shapes that public programs print, each with the exit statuses that `queens check`
//! may give it. The samples are the project's own, and their statuses are model-labelled.

use std::fs;
use std::path::Path;

use queens_core::{Puzzle, Task};
use queens_judge::{CheckSettings, Judge};

#[test]
fn every_sample_gets_its_expected_status() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let table = fs::read_to_string(directory.join("expected.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().filter(|line| !line.starts_with('#')).skip(1));
    assert_eq!(rows.len() + 1, fs::read_dir(&directory).unwrap().count());
    let mut failures = Vec::new();
    for row in rows {
        let [file, size, flags, statuses] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let get_flag = |name| flags.split(' ').skip_while(|&flag| flag != name).nth(1);
        let settings = CheckSettings {
            task: Task::ALL.into_iter().find(|task| get_flag("--task") == Some(task.name())),
            format: get_flag("--read").map(|format| format.parse().unwrap()),
            ..CheckSettings::default()
        };
        let text = fs::File::open(directory.join(file)).unwrap();
        let result = Judge::default().check(&Puzzle::open(size.parse().unwrap()), &settings, text);
        let status =
            result.as_ref().map_or('2', |result| if result.is_correct { '0' } else { '1' });
        if !statuses.contains(status) {
            failures.push(format!("{file}: status {status}, not {statuses}: {result:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
