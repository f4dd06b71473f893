//! What the tests of several sources share: the suite, the toolchains and the temporary directory.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs};

use queens_judge::{Case, Judge, Report, TestSuite};
use queens_runner::Invocation;

use crate::build::BUILD_TIMEOUT;
use crate::language::{LANGUAGES, Language};
use crate::launcher::{Isolation, Launcher, ScratchDirectory};
use crate::source_test::SourceTest;
use crate::toolchain::Toolchain;
use crate::{Error, Source};

/// The drivers and headers that `{support}` holds.
const SUPPORT_FILES: [(&str, &str); 8] = [
    ("QueensDriver.java", include_str!("../support/QueensDriver.java")),
    ("conio.h", include_str!("../support/conio.h")),
    ("driver.cjs", include_str!("../support/driver.cjs")),
    ("driver.cpp", include_str!("../support/driver.cpp")),
    ("driver.py", include_str!("../support/driver.py")),
    ("prelude.hpp", include_str!("../support/prelude.hpp")),
    ("void_main.c", include_str!("../support/void_main.c")),
    ("void_main.cpp", include_str!("../support/void_main.cpp")),
];

/// Tests sources, from any number of threads. Its temporary files are removed when it is dropped.
pub struct Tester {
    pub(crate) suite: TestSuite,
    isolation: Isolation,
    root_directory: ScratchDirectory,
    support_directory: PathBuf,
    /// By the language's index, each filled on first use.
    installations: Vec<Installation>,
}

#[derive(Default)]
struct Installation {
    toolchain: OnceLock<Result<Toolchain, String>>,
    cache_directory: OnceLock<Option<ScratchDirectory>>,
}

impl Tester {
    /// Creates a tester that runs `suite` on each source.
    pub fn new(suite: TestSuite, isolation: Isolation) -> Result<Self, Error> {
        let create = || {
            let root_directory =
                ScratchDirectory::create_in(&std::path::absolute(env::temp_dir())?)?;
            let support_directory = root_directory.path().join("support");
            fs::create_dir(&support_directory)?;
            for (name, text) in SUPPORT_FILES {
                fs::write(support_directory.join(name), text)?;
            }
            let installations = LANGUAGES.iter().map(|_| Installation::default()).collect();
            Ok(Self { suite, isolation, root_directory, support_directory, installations })
        };
        create().map_err(Error::Temporary)
    }

    /// Builds and tests `source`, and passes each case to `notify` once it is judged.
    pub fn test(
        &self,
        source: &Source,
        judge: &Judge,
        mut notify: impl FnMut(&Case),
    ) -> Result<Report, Error> {
        self.test_with_flag(source, judge, &mut notify, None)
    }

    /// Like [`test`](Self::test), but returns `None` as soon as a build or a run times out.
    pub(crate) fn test_until_timeout(
        &self,
        source: &Source,
        judge: &Judge,
    ) -> Option<Result<Report, Error>> {
        let has_timed_out = Cell::new(false);
        let result = self.test_with_flag(source, judge, &mut |_| {}, Some(&has_timed_out));
        (!has_timed_out.get()).then_some(result)
    }

    fn test_with_flag(
        &self,
        source: &Source,
        judge: &Judge,
        notify: &mut dyn FnMut(&Case),
        timeout_flag: Option<&Cell<bool>>,
    ) -> Result<Report, Error> {
        self.suite.check_sizes(judge)?;
        let language = source.get_language();
        let index = LANGUAGES.iter().position(|it| it.name == language.name);
        let installation = &self.installations[index.expect("it is in the table")];
        let cancel = &judge.options.cancel;
        let toolchain = installation
            .toolchain
            .get_or_init(|| Toolchain::find(language, &self.support_directory, cancel));
        cancel.check().map_err(queens_judge::Error::from)?;
        let launcher = Launcher {
            isolation: &self.isolation,
            toolchain: toolchain.as_ref().map_err(|it| Error::MissingToolchain(it.clone()))?,
            root_directory: self.root_directory.path(),
            support_directory: &self.support_directory,
            cancel,
            timeout_flag: None,
        };
        let cache = installation.cache_directory.get_or_init(|| warm_cache(language, &launcher));
        let test = SourceTest {
            source,
            suite: &self.suite,
            judge,
            launcher: &Launcher { timeout_flag, ..launcher },
            cache_directory: cache.as_ref().map(ScratchDirectory::path),
        };
        let mut report = test.run(notify)?;
        report.language = Some(&language.name);
        Ok(report)
    }
}

/// Fills the cache that a sandboxed build would lack. Without one, builds are only slower.
fn warm_cache(language: &Language, launcher: &Launcher) -> Option<ScratchDirectory> {
    let is_sandboxed = matches!(launcher.isolation, Isolation::Sandbox { .. });
    let arguments = language.tool.warm_up.as_ref().filter(|_| is_sandboxed)?;
    let tool = launcher.toolchain.executable.to_string_lossy().into_owned();
    let invocation = Invocation::new([&[tool], &arguments[..]].concat(), 5 * BUILD_TIMEOUT);
    let directory = ScratchDirectory::create_in(launcher.root_directory).ok()?;
    launcher.run_in(invocation, directory.path(), directory.path()).ok()?;
    Some(directory)
}
