//! The table of languages, from `languages.toml`.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

/// The comments and literals of C and the languages that resemble it.
const C_COMMENTS: &str = r#"(?s)//[^\n]*|/\*.*?(?:\*/|\z)|"{3}\r?\n.*?(?:"{3}|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'"#;

pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        language: Vec<Language>,
    }
    let table: Table = toml::from_str(include_str!("../languages.toml")).expect("a test parses it");
    table.language
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub name: String,
    /// Those of source files, in lower case.
    pub extensions: Vec<String>,
    /// Those of other files that a build reads.
    #[serde(default)]
    pub companions: Vec<String>,
    /// What to install if the tool is missing.
    pub install: String,
    pub tool: Tool,
    pub syntax: Syntax,
    /// Whether `{sources}` lists only the entry's own directory.
    #[serde(default)]
    pub compiles_one_directory: bool,
    #[serde(default)]
    pub options: Vec<ConditionalOption>,
    /// How a whole program is built and run.
    pub program: Recipe,
    /// How a LeetCode solution is, if the language has a driver.
    pub function: Option<Function>,
}

/// A compiler or interpreter.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// Its names on `PATH`, in order of preference.
    pub commands: Vec<String>,
    /// A command that it runs in turn, such as a linker.
    pub helper: Option<String>,
    pub locate: Option<Locate>,
    /// Arguments that fill a cache in `HOME`, of which each sandboxed build gets a copy.
    pub warm_up: Option<Vec<String>>,
}

/// How to find the real executable behind a version manager's shim.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    pub arguments: Vec<String>,
    /// The first match in the output gives the executable, and others give executables that it needs.
    pub pattern: Pattern,
    /// The path, with `$1` for the pattern's group.
    pub path: String,
}

/// Patterns in source text. They choose files and compiler options, and never decide a verdict.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Syntax {
    /// Comments and string literals, which all patterns but `import` skip. An unclosed one must
    /// match too, or else scanning takes quadratic time.
    #[serde(default = "create_c_comments")]
    pub comments: Pattern,
    /// An entry point. With none, any file can be run.
    pub main: Option<Pattern>,
    /// Text in which the names of other files appear.
    pub import: Option<Pattern>,
    /// A use of the command line's arguments.
    pub arguments: Pattern,
    /// The package that qualifies `{class}`.
    pub package: Option<Pattern>,
    /// A top-level type, in a language whose files refer to each other by type.
    pub type_name: Option<Pattern>,
    /// A top-level declaration after which the compiler requires the file to be named.
    pub file_name: Option<Pattern>,
}

/// Arguments that are part of `{options}` if the entry file matches `pattern`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConditionalOption {
    pub pattern: Pattern,
    pub arguments: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Alternatives, which are tried in order until one succeeds.
    pub build: Vec<BuildAttempt>,
    /// Arguments that end each of those commands.
    #[serde(default)]
    pub build_suffix: Vec<String>,
    pub run: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildAttempt {
    pub command: Vec<String>,
    /// A compile error shows the messages of the last attempt that is not a fallback.
    #[serde(default)]
    pub is_fallback: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    /// The definition of a function of n, whose name is the group.
    pub pattern: Pattern,
    /// Imports for a compiler that cannot take them as an option. They join the first line of the
    /// entry's temporary copy, or its package declaration, so that no line number changes.
    pub prelude: Option<String>,
    /// Its `run` gets sizes as arguments, and prints the last size's result as JSON.
    pub recipe: Recipe,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

fn create_c_comments() -> Pattern {
    Pattern(Regex::new(C_COMMENTS).expect("a test parses it"))
}

pub fn has_extension(path: &Path, extensions: &[impl AsRef<str>]) -> bool {
    path.extension()
        .is_some_and(|actual| extensions.iter().any(|it| actual.eq_ignore_ascii_case(it.as_ref())))
}

impl Language {
    /// Returns the language of a source file, by its extension in any case.
    pub fn find(path: &Path) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.is_source(path))
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, &self.extensions)
    }

    /// Returns whether a build may read the file at `path`.
    pub fn uses_file(&self, path: &Path) -> bool {
        self.is_source(path) || has_extension(path, &self.companions)
    }
}

/// Returns the main extension of each supported language, as `.py, .c, …`.
pub fn list_extensions() -> String {
    Vec::from_iter(LANGUAGES.iter().map(|language| format!(".{}", language.extensions[0])))
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_parses_and_extensions_ignore_case() {
        assert_eq!(list_extensions(), ".py, .c, .cpp, .java, .js, .go, .rs, .rb");
        assert_eq!(Language::find("A.PY".as_ref()).unwrap().name, "Python");
        assert!(Language::find("a.h".as_ref()).is_none());
    }
}
