//! Building a source in a temporary directory. The original files are only read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use itertools::Itertools;
use queens_formats::escape_controls;
use queens_judge::{RunResult, Verdict};
use queens_runner::{Execution, Invocation, Termination};
use walkdir::WalkDir;

use crate::language::Recipe;
use crate::launcher::{Launcher, ScratchDirectory};
use crate::source_file::SourceFile;
use crate::{Error, Source};

pub const BUILD_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_MESSAGE_BYTES: usize = 16 << 10;
const MAX_MESSAGE_LINES: usize = 12;
const MAX_MESSAGE_LINE_LENGTH: usize = 200;

/// A program that is ready to run.
pub struct Build {
    pub directory: ScratchDirectory,
    pub command: Vec<String>,
}

/// What to build of a source.
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub recipe: &'a Recipe,
    /// The function to drive, or `None` for the whole program.
    pub function_name: Option<&'a str>,
    /// The offset in the entry file of that function, or of `main`.
    pub entry_offset: Option<usize>,
    /// A directory whose contents the build starts with.
    pub cache_directory: Option<&'a Path>,
}

impl BuildRequest<'_> {
    /// Returns the program, or the verdict on a source that does not compile.
    pub fn build(&self, launcher: &Launcher) -> Result<Result<Build, RunResult>, Error> {
        let directory =
            ScratchDirectory::create_in(launcher.root_directory).map_err(Error::Temporary)?;
        let paths = list_copy_paths(self.source);
        self.write_copies(directory.path(), &paths).map_err(Error::Temporary)?;
        let expand =
            |arguments: &[String]| self.expand(arguments, launcher, directory.path(), &paths);
        let mut failure = None;
        for attempt in &self.recipe.build {
            let arguments = [expand(&attempt.command), expand(&self.recipe.build_suffix)].concat();
            let invocation = Invocation {
                max_output_bytes: 1 << 20,
                max_stderr_bytes: MAX_MESSAGE_BYTES as u64,
                ..Invocation::new(arguments, BUILD_TIMEOUT)
            };
            let execution = launcher.run_in(invocation, directory.path(), directory.path())?;
            match execution.termination {
                Termination::Exited(status) if status.success() => {
                    let command = expand(&self.recipe.run);
                    if !Path::new(&command[0]).with_extension(env::consts::EXE_EXTENSION).exists()
                        && command[0].starts_with(&*directory.path().to_string_lossy())
                    {
                        break;
                    }
                    return Ok(Ok(Build { directory, command }));
                }
                Termination::TimedOut => {
                    let summary = format!("the compiler was still running after {BUILD_TIMEOUT:?}");
                    return Ok(Err(RunResult::without_check(Verdict::CompileError, summary)));
                }
                _ if attempt.is_fallback => {}
                _ => failure = Some(describe_compile_error(&execution)),
            }
        }
        Ok(Err(failure.unwrap_or_else(|| {
            RunResult::without_check(Verdict::CompileError, "no executable was produced".into())
        })))
    }

    fn write_copies(&self, directory: &Path, paths: &[PathBuf]) -> io::Result<()> {
        for entry in self.cache_directory.into_iter().flat_map(WalkDir::new) {
            let entry = entry?;
            let skipped_count = entry.path().iter().count() - entry.depth();
            let copy = directory.join(PathBuf::from_iter(entry.path().iter().skip(skipped_count)));
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
        let function = self.source.get_language().function.as_ref();
        let prelude = self.function_name.and(function).and_then(|it| it.prelude.as_ref());
        for (index, (file, path)) in self.source.files.iter().zip(paths).enumerate() {
            let mut bytes = Cow::from(&file.bytes);
            if let Some(prelude) = prelude.filter(|_| index == 0) {
                let mut text = String::from_utf8_lossy(&file.bytes).into_owned();
                text.insert_str(file.package.as_ref().map_or(0, |it| it.end_offset), prelude);
                bytes = text.into_bytes().into();
            }
            let path = directory.join(path);
            fs::create_dir_all(path.parent().expect("it is below the directory"))?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }

    /// Replaces the placeholders that `languages.toml` lists.
    fn expand(
        &self,
        arguments: &[String],
        launcher: &Launcher,
        directory: &Path,
        paths: &[PathBuf],
    ) -> Vec<String> {
        let source = self.source;
        let entry = source.get_entry();
        let to_text = |path: &Path| path.to_string_lossy().into_owned();
        // The `./` keeps a name from being taken for an option.
        let to_argument = |path: &Path| format!("./{}", path.display());
        let tool = &launcher.toolchain.executable;
        let executable = directory.join(format!("queens-program{}", env::consts::EXE_SUFFIX));
        let class = entry.find_class(self.entry_offset.unwrap_or(entry.code.len()));
        let get_value = |name: &str| match name {
            "tool" => to_text(tool),
            "tool_directory" => to_text(tool.parent().unwrap_or(tool)),
            "build" => to_text(directory),
            "support" => to_text(launcher.support_directory),
            "entry" => to_argument(&paths[0]),
            "executable" => to_text(&executable),
            "class" => class.clone().unwrap_or_else(|| to_text(&paths[0].with_extension(""))),
            "function" => self.function_name.unwrap_or_default().into(),
            _ => unreachable!("languages.toml has the unknown placeholder {name}"),
        };
        let expand_argument = |argument: &String| match argument.as_str() {
            "{sources}" => {
                let compiled = source.files.iter().zip(paths).filter(|it| source.is_compiled(it.0));
                compiled.map(|(_, path)| to_argument(path)).collect()
            }
            "{options}" => {
                let options = entry.language.options.iter();
                let matching = options.filter(|option| option.pattern.0.is_match(&entry.code));
                matching
                    .flat_map(|it| self.expand(&it.arguments, launcher, directory, paths))
                    .collect()
            }
            // Text and placeholders alternate.
            _ => {
                let parts = argument.split(['{', '}']).enumerate();
                vec![
                    parts
                        .map(|(index, it)| if index % 2 == 0 { it.into() } else { get_value(it) })
                        .join(""),
                ]
            }
        };
        arguments.iter().flat_map(expand_argument).collect()
    }
}

/// Returns the path of each file's copy, relative to the deepest directory that holds them all.
fn list_copy_paths(source: &Source) -> Vec<PathBuf> {
    let is_common =
        |directory: &&Path| source.files.iter().all(|it| it.path.starts_with(directory));
    let common =
        source.get_entry().path.ancestors().skip(1).find(is_common).unwrap_or(Path::new(""));
    let mut paths = Vec::new();
    for (index, file) in source.files.iter().enumerate() {
        let path = file.path.strip_prefix(common).unwrap_or(&file.path).to_string_lossy();
        let mut path = PathBuf::from(&*path);
        if let Some(name) = choose_file_name(file, index == 0) {
            path.set_file_name(name);
        }
        // Two files may need one name, such as two versions of a Java class.
        while paths.contains(&path) {
            path = Path::new("duplicate").join(path);
        }
        paths.push(path);
    }
    paths
}

/// Returns another name for `file` if the compiler would not accept its own.
fn choose_file_name(file: &SourceFile, is_entry: bool) -> Option<String> {
    let extension = file.path.extension()?.to_string_lossy().to_lowercase();
    let stem = file.path.file_stem()?.to_string_lossy();
    // Go skips `_a.go` and `a_test.go`, and compilers give other punctuation a meaning.
    let is_plain = stem.starts_with(|c: char| c.is_ascii_alphanumeric())
        && stem.chars().all(|c| c.is_ascii_alphanumeric() || " _-.".contains(c))
        && !stem.ends_with("_test")
        && stem.len() < 100;
    let stem = file
        .find_required_stem()
        .filter(|it| it.len() < 200)
        .or_else(|| is_entry.then(|| if is_plain { &*stem } else { "submission" }))?;
    Some(format!("{stem}.{extension}"))
}

fn describe_compile_error(execution: &Execution) -> RunResult {
    let bytes =
        [&execution.stderr, &execution.stdout].map(|it| it.read_head(MAX_MESSAGE_BYTES)).concat();
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let lines =
        Vec::from_iter(lines.map(|it| escape_controls(&format!("{it:.MAX_MESSAGE_LINE_LENGTH$}"))));
    let is_error = |line: &&String| {
        let line = line.to_lowercase();
        ["error:", "error[", "undefined"].iter().any(|word| line.contains(word))
    };
    let summary = lines.iter().find(is_error).or(lines.iter().find(|line| !line.starts_with('#')));
    let summary = summary.map_or("the compiler failed with no message", |line| line.trim());
    let quote = lines.iter().take(MAX_MESSAGE_LINES).map(|line| format!("\n    {line}")).join("");
    RunResult {
        details: format!("the compiler's first lines:{quote}"),
        ..RunResult::without_check(Verdict::CompileError, summary.into())
    }
}
