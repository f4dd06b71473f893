//! Removal of an earlier JUnit report when the command line cannot be parsed.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use queens_file_io::OutputPaths;

const OPTION: &str = "--junit";
/// The root element of a report begins within this many bytes.
const MAX_PROLOG_BYTES: u64 = 200;

/// Removes the file that `--junit` names among our own `arguments`, so that a CI job with a usage
/// error does not publish an earlier run's results. The command's inputs are unknown here, so only
/// a file that is a JUnit report is removed. Failures are ignored: the usage error is reported.
pub fn remove_junit_report(arguments: impl Iterator<Item = OsString>) {
    let mut own_arguments = arguments.take_while(|argument| argument != "--");
    while let Some(argument) = own_arguments.next() {
        let path = match argument.to_str().and_then(|text| text.strip_prefix(OPTION)) {
            Some("") => own_arguments.next(),
            suffix => suffix.and_then(|suffix| suffix.strip_prefix('=')).map(OsString::from),
        };
        if let Some(path) = path.filter(|path| is_junit_report(path.as_ref())) {
            let _ = OutputPaths::new()
                .declare(OPTION, path.as_ref())
                .and_then(|file| file.invalidate());
        }
    }
}

fn is_junit_report(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(MAX_PROLOG_BYTES).read_to_end(&mut start))
            .is_ok()
        && start.starts_with(b"<")
        && String::from_utf8_lossy(&start).contains("<testsuite")
}
