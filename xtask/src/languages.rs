//! Grades a program of each kind in every language, with the real toolchains.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// Its first lines describe its format.
const PROGRAMS: &str = include_str!("../languages.txt");

struct Fixture<'a> {
    path: &'a str,
    /// The lines that begin with `--- `, without that prefix.
    expectations: Vec<&'a str>,
    text: String,
}

pub fn check_languages(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let directory = crate::create_output_directory(sh, "languages")?;
    let fixtures = Vec::from_iter(PROGRAMS.split("\n=== ").skip(1).map(parse_fixture));
    for fixture in &fixtures {
        let is_graded = !fixture.expectations.iter().any(|line| line.starts_with("test "));
        let subdirectory = if is_graded { "class" } else { "single" };
        sh.write_file(directory.join(subdirectory).join(fixture.path), &fixture.text)?;
    }
    check_example_class(sh, &queens)?;

    let _directory = sh.push_dir(&directory);
    let scores = cmd!(sh, "{queens} grade class --sizes 1..8 --format csv --feedback-dir feedback")
        .read()?;
    for fixture in &fixtures {
        for expectation in &fixture.expectations {
            let name = fixture.path.split(['.', '/']).next().unwrap_or_default();
            let (subject, expected) = expectation.split_once(": ").context("no expected text")?;
            let actual = match subject.split_once(' ').unwrap_or((subject, "")) {
                ("score", _) => {
                    let row = scores.lines().find(|row| row.starts_with(&format!("{name},")));
                    let cells = Vec::from_iter(row.unwrap_or(",,,,,").split(','));
                    format!("{}/{} {}", cells[1], cells[2], cells[5])
                }
                ("feedback", _) => sh.read_file(format!("feedback/{name}.txt"))?,
                (_, options) => {
                    let path = fixture.path;
                    let command = cmd!(sh, "{queens} test single/{path}").args(options.split(' '));
                    command.ignore_status().read()?
                }
            };
            ensure!(
                actual.contains(expected),
                "{name}: expected {expected:?} in {subject}, got:\n{actual}"
            );
        }
    }
    println!("{} source files were judged as expected", fixtures.len());
    Ok(())
}

fn parse_fixture(section: &str) -> Fixture<'_> {
    let mut lines = section.lines();
    let path = lines.next().unwrap_or_default();
    let expectations = Vec::from_iter(lines.clone().map_while(|line| line.strip_prefix("--- ")));
    let text = lines.skip(expectations.len()).flat_map(|line| [line, "\n"]).collect();
    Fixture { path, expectations, text }
}

/// Checks the manual's table of examples/class, apart from the growth, which depends on the machine.
fn check_example_class(sh: &Shell, queens: &Path) -> Result<()> {
    let list_words = |line: &str| {
        let words = line.split_whitespace().enumerate().filter(|&(index, _)| index != 4);
        Vec::from_iter(words.map(|(_, word)| word.to_owned()))
    };
    let manual = sh.read_file("docs/grading.md")?;
    let (_, example) =
        manual.split_once("$ queens grade examples/class\n").context("no example")?;
    let expected = example.lines().take_while(|line| !line.starts_with("not a submission"));
    let table = cmd!(sh, "{queens} grade examples/class").read()?;
    ensure!(
        table.lines().map(list_words).eq(expected.map(list_words)),
        "docs/grading.md does not show these scores:\n{table}"
    );
    Ok(())
}
