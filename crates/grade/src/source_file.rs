//! One file of a program, and what its language's patterns find in it.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use regex_lite::Captures;

use crate::Error;
use crate::language::Language;

/// A file's limit, and a whole program's.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;
/// MS-DOS ends a text file with this byte.
const DOS_END_OF_FILE: u8 = 0x1a;

pub struct SourceFile {
    pub language: &'static Language,
    /// Relative to the program's directory.
    pub path: PathBuf,
    /// The contents, without a byte-order mark, and in UTF-8 if they were UTF-16.
    pub bytes: Vec<u8>,
    /// The contents as text, with spaces for comments and string literals. Offsets are those of
    /// `String::from_utf8_lossy(&bytes)`.
    pub code: String,
    /// The offset of its entry point, in a language that has those.
    pub main_offset: Option<usize>,
    /// The LeetCode functions that it defines.
    pub functions: Vec<FunctionDefinition>,
    pub package: Option<Package>,
    /// The file names that it includes as text, as by `#include "solver.c"`.
    included_names: HashSet<String>,
    imported_words: HashSet<String>,
    /// The words by which other files refer to it.
    names: Vec<String>,
    /// `code`, with spaces for all that is within braces.
    top_level_code: String,
}

pub struct FunctionDefinition {
    pub name: String,
    pub offset: usize,
}

pub struct Package {
    name: String,
    /// The offset after its declaration.
    pub end_offset: usize,
}

impl SourceFile {
    /// Reads `path` within `directory`.
    pub fn read(language: &'static Language, directory: &Path, path: &Path) -> Result<Self, Error> {
        let full_path = directory.join(path);
        let mut bytes = Vec::new();
        File::open(&full_path)
            .map(|file| queens_file_io::decode_text(file).take(MAX_SOURCE_BYTES as u64 + 1))
            .and_then(|mut text| text.read_to_end(&mut bytes))
            .map_err(|cause| Error::Read { path: full_path, cause })?;
        if bytes.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(Error::InvalidSource(format!("{} is over {limit} MiB", path.display())));
        }
        bytes.pop_if(|byte| *byte == DOS_END_OF_FILE);
        // Most compilers would take a file with only carriage returns for one line.
        if !bytes.contains(&b'\n') {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(Self::new(language, path.into(), bytes))
    }

    fn new(language: &'static Language, path: PathBuf, bytes: Vec<u8>) -> Self {
        let syntax = &language.syntax;
        let text = String::from_utf8_lossy(&bytes);
        let code = syntax.comments.0.replace_all(&text, |it: &Captures| " ".repeat(it[0].len()));
        let top_level_code = remove_blocks(&code);
        let imports = syntax.import.iter().flat_map(|pattern| pattern.0.find_iter(&text));
        let imports = Vec::from_iter(imports.map(|it| it.as_str())).join("\n");
        let names = match &syntax.type_name {
            Some(pattern) => {
                pattern.0.captures_iter(&top_level_code).map(|it| it[1].to_owned()).collect()
            }
            None => Vec::from_iter(path.file_stem().map(|stem| stem.to_string_lossy().into())),
        };
        let imported_words = imports.split(|c| !is_name_character(c)).map(String::from).collect();
        let quoted_paths = imports.lines().filter_map(|line| line.split('"').nth(1));
        let included_names = quoted_paths.filter_map(|path| path.rsplit('/').next());
        let definitions = language.function.iter().flat_map(|it| it.pattern.0.captures_iter(&code));
        let functions = definitions
            .filter_map(|found| found.get(1))
            .map(|name| FunctionDefinition { name: name.as_str().into(), offset: name.start() });
        let package = syntax.package.as_ref().and_then(|pattern| {
            let found = pattern.0.captures(&top_level_code)?;
            Some(Package { name: found[1].into(), end_offset: found.get(0)?.end() })
        });
        Self {
            language,
            path,
            main_offset: syntax.main.as_ref().and_then(|it| it.0.find(&code)).map(|it| it.start()),
            functions: functions.collect(),
            package,
            included_names: included_names.map(String::from).collect(),
            imported_words,
            names,
            top_level_code,
            code: code.into_owned(),
            bytes,
        }
    }

    pub fn is_source(&self) -> bool {
        self.language.is_source(&self.path)
    }

    pub fn mentions_arguments(&self) -> bool {
        self.language.syntax.arguments.0.is_match(&self.code)
    }

    /// Returns whether its imports have `name` as a word.
    pub fn imports_name(&self, name: &str) -> bool {
        self.imported_words.contains(name)
    }

    pub fn refers_to(&self, other: &Self) -> bool {
        self.path != other.path && other.names.iter().any(|name| self.imports_name(name))
    }

    /// Returns whether both declare a type of one name, so that they cannot be compiled together.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.language.syntax.type_name.is_some()
            && self.get_package_name() == other.get_package_name()
            && self.names.iter().any(|name| other.names.contains(name))
    }

    /// Returns whether it includes the text of `other`, as by `#include "solver.c"`.
    pub fn includes(&self, other: &Self) -> bool {
        let name = other.path.file_name().unwrap_or_default().to_string_lossy();
        self.language.syntax.type_name.is_none() && self.included_names.contains(&*name)
    }

    /// Returns whether its name or directory is one that test frameworks use.
    pub fn is_test(&self) -> bool {
        self.path.with_extension("").iter().map(|part| part.to_string_lossy()).any(|part| {
            part.ends_with("Test")
                || part.split(['_', '.', '-']).any(|word| ["test", "tests", "spec"].contains(&word))
        })
    }

    fn get_package_name(&self) -> Option<&str> {
        self.package.as_ref().map(|package| &*package.name)
    }

    /// Returns the qualified name of the top-level type that holds `offset`.
    pub fn find_class(&self, offset: usize) -> Option<String> {
        let pattern = self.language.syntax.type_name.as_ref()?;
        let name = &pattern.0.captures_iter(&self.top_level_code[..offset]).last()?[1];
        Some(self.get_package_name().map_or(name.into(), |package| format!("{package}.{name}")))
    }

    /// Returns the stem that the compiler requires of its file name.
    pub fn find_required_stem(&self) -> Option<&str> {
        let pattern = self.language.syntax.file_name.as_ref()?;
        Some(pattern.0.captures(&self.top_level_code)?.get(1)?.as_str())
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// Replaces all that is within braces by spaces, and keeps every offset.
fn remove_blocks(code: &str) -> String {
    let mut depth = 0usize;
    let mut result = String::with_capacity(code.len());
    for character in code.chars() {
        match depth {
            0 => result.push(character),
            _ => result.extend(std::iter::repeat_n(' ', character.len_utf8())),
        }
        depth = (depth + usize::from(character == '{')).saturating_sub((character == '}').into());
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_file(name: &str, text: &str) -> SourceFile {
        SourceFile::new(Language::find(name.as_ref()).unwrap(), name.into(), text.into())
    }

    #[test]
    fn java_entry_is_the_top_level_class_around_main() {
        let file = create_file(
            "hw1.java",
            "package a.b; /* class Old { */ class Board { char c = '{'; }\n\
             public final class Größe { public class Inner {} static void main(String[] a) {} }",
        );
        assert_eq!(file.find_class(file.main_offset.unwrap()).unwrap(), "a.b.Größe");
        assert_eq!(file.find_required_stem(), Some("Größe"));
    }

    #[test]
    fn only_a_definition_with_one_parameter_is_a_function() {
        for (name, text, is_function) in [
            ("a.py", "def solveNQueens(self, n: int) -> List[List[str]]:", true),
            ("a.py", "def totalNQueens(n, row=0):", true),
            ("a.py", "def solveNQueens(board, column):", false),
            ("a.py", "'''\ndef solveNQueens(n):'''", false),
            ("a.js", "var solveNQueens = function (n) {", true),
            ("a.js", "const totalNQueens = n => {", true),
            ("a.js", "function solveNQueens(board, row) {", false),
            ("a.cpp", "vector<vector<string>> solveNQueens(const int n) {", true),
            ("a.java", "// int totalNQueens(int n) {", false),
        ] {
            assert_eq!(!create_file(name, text).functions.is_empty(), is_function, "{text}");
        }
    }

    #[test]
    fn encoding_and_line_ends_do_not_change_the_code() {
        let directory = tempfile::tempdir().unwrap();
        let utf16 = "\u{feff}// é\r\nmain()".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let others: [&[u8]; 4] =
            [b"\xef\xbb\xbf// a\nmain()", b"// \xe9\r\nmain()\x1a", b"// a\rmain()", b"main()"];
        for bytes in others.map(Vec::from).into_iter().chain([utf16]) {
            std::fs::write(directory.path().join("a.c"), &bytes).unwrap();
            let path = Path::new("a.c");
            let file = SourceFile::read(Language::find(path).unwrap(), directory.path(), path);
            assert_eq!(file.unwrap().code.trim(), "main()", "{bytes:?}");
        }
    }

    /// If an unclosed one did not match, each would be scanned again, in quadratic time.
    #[test]
    fn unclosed_comment_or_string_runs_to_the_end() {
        for (name, text, expected) in [
            ("a.c", "a /* b\nc", "a"),
            ("a.c", "a \"b\nc", "a c"),
            ("a.py", "a '''b\nc", "a"),
            ("a.py", "a 'b\nc", "a c"),
            ("a.java", "a \"\"\"\n{\n\"\"\" c", "a c"),
            ("a.rb", "a\n=begin\nb", "a"),
            ("a.js", "a '**/*.js' `/*\n` c", "a c"),
        ] {
            let code = create_file(name, text).code;
            assert_eq!(Vec::from_iter(code.split_whitespace()).join(" "), expected, "{text:?}");
        }
    }
}
