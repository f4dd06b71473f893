//! Checks the workspace against the invariants of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// The files that may have `unsafe` code.
const UNSAFE_FILES: [&str; 3] =
    ["gpu/src/device.rs", "lesson-wasm/src/exports.rs", "runner/src/os.rs"];

/// The `Cargo.toml` and `src` files of every crate, by their path below `crates`.
type Files = BTreeMap<String, String>;

fn get_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

fn read_workspace() -> Files {
    let crates = get_root().join("crates");
    let directories = fs::read_dir(&crates).unwrap().map(|entry| entry.unwrap().path());
    let paths = directories.flat_map(|directory| {
        let sources = list_files(&directory.join("src")).into_iter();
        sources
            .filter(|path| path.extension().is_some_and(|it| it == "rs"))
            .chain([directory.join("Cargo.toml")])
    });
    let get_key =
        |path: &Path| path.strip_prefix(&crates).unwrap().to_str().unwrap().replace('\\', "/");
    paths.map(|path| (get_key(&path), fs::read_to_string(path).unwrap())).collect()
}

fn get_crate_name(path: &str) -> &str {
    path.split('/').next().unwrap()
}

/// Returns each crate's dependencies according to the page's table.
fn read_documented_dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(get_root().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Crates")).unwrap();
    let list_names =
        |cell: &str| BTreeSet::from_iter(cell.split('`').skip(1).step_by(2).map(String::from));
    let rows = section
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| Vec::from_iter(line.split('|')));
    rows.flat_map(|cells| {
        list_names(cells[1]).into_iter().map(move |name| (name, list_names(cells[3])))
    })
    .collect()
}

/// Returns the workspace crates among the dependencies of `manifest`, other than those of tests.
fn list_dependencies(manifest: &str) -> BTreeSet<String> {
    let manifest: toml::Table = manifest.parse().unwrap();
    let targets =
        manifest.get("target").and_then(|it| it.as_table()).into_iter().flat_map(|it| it.values());
    let tables =
        targets.filter_map(|target| target.get("dependencies")).chain(manifest.get("dependencies"));
    let names = tables.flat_map(|table| table.as_table().unwrap().keys());
    names.filter_map(|name| name.strip_prefix("queens-")).map(String::from).collect()
}

fn find_dependency_violations(files: &Files) -> Vec<String> {
    let mut documented = read_documented_dependencies();
    let mut violations = Vec::new();
    for (path, manifest) in files.iter().filter(|(path, _)| path.ends_with("Cargo.toml")) {
        let name = get_crate_name(path);
        let actual = list_dependencies(manifest);
        match documented.remove(name) {
            Some(expected) if expected == actual => {}
            Some(expected) => violations
                .push(format!("{name} depends on {actual:?}, but the page says {expected:?}")),
            None => violations.push(format!("{name} is not on the page")),
        }
    }
    violations.extend(
        documented.into_keys().map(|name| format!("{name} is on the page, but is not a crate")),
    );
    violations
}

/// Returns the tokens of `source` before its unit tests, without attributes that are doc comments.
fn list_tokens(source: &str) -> Vec<TokenTree> {
    fn flatten(stream: TokenStream) -> Vec<TokenTree> {
        let expand = |token| match token {
            TokenTree::Group(group) if group.stream().to_string().starts_with("doc =") => vec![],
            TokenTree::Group(group) => flatten(group.stream()),
            token => vec![token],
        };
        stream.into_iter().flat_map(expand).collect()
    }
    let source = source.replace("\r\n", "\n");
    flatten(source.split("\n#[cfg(test)]\nmod tests {").next().unwrap().parse().unwrap())
}

/// Returns the string literals that are a solver's name or quote one, outside `catalog` and the
/// crates that it takes its solvers from.
fn find_name_violations(files: &Files) -> Vec<String> {
    let solvers = queens_catalog::all();
    let mut violations = Vec::new();
    for (path, source) in
        files.iter().filter(|(path, _)| path.ends_with(".rs") && get_crate_name(path) != "catalog")
    {
        let literals =
            list_tokens(source).into_iter().filter(|token| matches!(token, TokenTree::Literal(_)));
        for literal in literals.map(|token| token.to_string()) {
            for name in solvers.iter().map(|solver| solver.name()) {
                let is_named = literal == format!("\"{name}\"")
                    || literal.contains(&format!("`{name}`"))
                    || literal.contains(&format!("--solver {name} "));
                let is_help_example = literal.contains("Example") && get_crate_name(path) == "cli";
                if is_named
                    && !is_help_example
                    && !defines_solver(files, get_crate_name(path), name)
                {
                    violations.push(format!("{path} names the solver {name}"));
                }
            }
        }
    }
    violations
}

/// Returns whether the crate is a solver crate of `catalog` that gives a solver this name.
fn defines_solver(files: &Files, crate_name: &str, name: &str) -> bool {
    let is_definition = |source: &String| {
        source.contains(&format!("name: \"{name}\""))
            || source.contains(&format!("NAME: &str = \"{name}\""))
    };
    let is_solver_crate = list_dependencies(&files["catalog/Cargo.toml"]).contains(crate_name);
    is_solver_crate
        && (name == crate_name
            || files
                .iter()
                .any(|(path, source)| get_crate_name(path) == crate_name && is_definition(source)))
}

fn find_unsafe_violations(files: &Files) -> Vec<String> {
    let sources = files
        .iter()
        .filter(|(path, _)| path.ends_with(".rs") && !UNSAFE_FILES.contains(&path.as_str()));
    let has_unsafe =
        |source: &str| list_tokens(source).iter().any(|token| token.to_string() == "unsafe");
    sources
        .filter(|(_, source)| has_unsafe(source))
        .map(|(path, _)| format!("{path} has unsafe code"))
        .collect()
}

fn find_violations(files: &Files) -> Vec<String> {
    [find_dependency_violations(files), find_name_violations(files), find_unsafe_violations(files)]
        .concat()
}

#[test]
fn workspace_follows_the_architecture_page() {
    let violations = find_violations(&read_workspace());
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn injected_violations_are_found() {
    let mut files = read_workspace();
    let existing = find_violations(&files);
    let manifest = files["formats/Cargo.toml"]
        .replace("[dependencies]", "[dependencies]\nqueens-bits.workspace = true");
    files.insert("formats/Cargo.toml".into(), manifest);
    files.insert(
        "judge/src/injected.rs".into(),
        r#"fn is_cpu(name: &str) -> bool { name != "gpu" }"#.into(),
    );
    files.insert(
        "bits/src/injected.rs".into(),
        r#"unsafe fn suggest() { println!("try `dlx`") }"#.into(),
    );
    let found =
        Vec::from_iter(find_violations(&files).into_iter().filter(|it| !existing.contains(it)));
    assert!(found[0].starts_with(r#"formats depends on {"bits", "#), "{found:?}");
    assert_eq!(
        found[1..],
        [
            "bits/src/injected.rs names the solver dlx",
            "judge/src/injected.rs names the solver gpu",
            "bits/src/injected.rs has unsafe code"
        ]
    );
}
