//! Finds whether a command line refers to a file.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::identity::{ResolvedPath, is_same_file, resolve_path};

/// Characters that delimit a path within an argument: shell syntax, `--option=PATH`, `@PATH`, path
/// lists, and calls in inline scripts.
const DELIMITERS: &str = "=:;,@|&<>()[]`'\"";
/// Extensions that may be left out, as in `java Queens`, `python3 -m mine` and `node mine`.
const IMPLIED_EXTENSIONS: [&str; 7] = ["", ".class", ".java", ".py", ".js", ".rb", ".exe"];
/// How many levels of `sh -c '…'` are unquoted.
const MAX_QUOTING_DEPTH: usize = 4;

/// Whether any part of `arguments` is a path to the existing `file`.
///
/// A relative path is tried from the working directory, from each directory that the arguments
/// name (`cd DIR`, `-cp DIR`), and from each directory of `PATH`. `{n}` stands for any number.
pub(crate) fn refers_to_file(arguments: &[String], file: &Path) -> bool {
    if !file.is_file() {
        return false;
    }
    let mut words = BTreeSet::new();
    for argument in arguments {
        collect_words(argument, MAX_QUOTING_DEPTH, &mut words);
    }
    let real_path = file.canonicalize().unwrap_or_else(|_| file.into());
    let file_text = format!("{} {}", file.display(), real_path.display());
    let numbers = Vec::from_iter(file_text.split(|c: char| !c.is_ascii_digit()));
    let paths = BTreeSet::from_iter(words.iter().flat_map(|word| {
        let expand_word = |number| expand_glob(expand_prefix(&word.replace("{n}", number)), file);
        numbers.iter().copied().map(expand_word)
    }));

    let mut directories = vec![PathBuf::new()];
    directories.extend(paths.iter().filter(|path| path.is_dir()).cloned());
    directories.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    directories
        .iter()
        .any(|directory| paths.iter().any(|path| is_path_to(&directory.join(path), file)))
}

fn is_path_to(path: &Path, file: &Path) -> bool {
    let matches_with = |extension| {
        let mut candidate = path.as_os_str().to_owned();
        candidate.push(extension);
        is_same_file(candidate.as_ref(), file)
    };
    // The program's `/dev/stdout` is its own, not this process's.
    IMPLIED_EXTENSIONS.iter().any(matches_with)
        && !matches!(resolve_path(path), Ok(ResolvedPath::Descriptor { .. }))
}

/// Replaces a last component `*.EXTENSION` with the name of `file`, if that has the extension.
fn expand_glob(path: PathBuf, file: &Path) -> PathBuf {
    let is_match = path.file_stem().is_some_and(|stem| stem == "*")
        && path.extension().is_some_and(|extension| Some(extension) == file.extension());
    file.file_name().filter(|_| is_match).map(|name| path.with_file_name(name)).unwrap_or(path)
}

/// Adds `text` and every part of it that could be a path to `words`.
fn collect_words(text: &str, depth: usize, words: &mut BTreeSet<String>) {
    if text.is_empty() || !words.insert(text.into()) || depth == 0 {
        return;
    }
    let shell_words = shell_words::split(text).unwrap_or_default();
    let parts = text.split(|c| DELIMITERS.contains(c)).chain(text.split_whitespace());
    // The value of a short option, as in `-fFILE`.
    let option_value = text.strip_prefix('-').and_then(|rest| rest.get(1..));
    for part in shell_words.iter().map(String::as_str).chain(parts).chain(option_value) {
        collect_words(part, depth - 1, words);
    }
}

/// Expands a leading `~`, `$NAME` or `${NAME}`, as a shell would.
fn expand_prefix(word: &str) -> PathBuf {
    let (first, rest) = word.split_once('/').unwrap_or((word, ""));
    let variable = if first == "~" { Some("HOME") } else { first.strip_prefix('$') };
    match variable.and_then(|name| env::var_os(name.trim_matches(['{', '}']))) {
        Some(value) if rest.is_empty() => value.into(),
        Some(value) => Path::new(&value).join(rest),
        None => word.into(),
    }
}
