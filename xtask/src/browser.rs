//! The lesson page in real browsers.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Lints and type-checks the scripts, tests the page, and returns the directory of the screenshots.
pub fn run(sh: &Shell) -> Result<PathBuf> {
    let queens = crate::build_release_binary(sh)?;
    let output_directory = crate::create_output_directory(sh, "browser")?;
    let page = output_directory.join("lesson.html");
    cmd!(sh, "{queens} lesson -o {page}").run()?;

    let _directory_guard = sh.push_dir("crates/lesson");
    cmd!(sh, "npm ci --prefix browser --no-audit --no-fund").run()?;
    cmd!(sh, "node browser/node_modules/eslint/bin/eslint.js --config browser/eslint.config.js page browser").run()?;
    cmd!(sh, "node browser/node_modules/typescript/bin/tsc --project browser").run()?;
    let browsers = [
        ("chrome", find_browser("CHROMIUM", &["chromium", "google-chrome"])?),
        ("firefox", find_browser("FIREFOX", &["firefox-esr", "firefox"])?),
    ];
    for (name, executable) in browsers {
        cmd!(sh, "node browser/page.test.js")
            .env("PAGE", &page)
            .env("SCREENSHOT_DIRECTORY", &output_directory)
            .env("BROWSER", name)
            .env("BROWSER_PATH", executable)
            .run()?;
    }
    println!("screenshots are in {}", output_directory.display());
    Ok(output_directory)
}

/// Returns the value of the environment `variable`, or else the first of `names` on `PATH`.
fn find_browser(variable: &str, names: &[&str]) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&path)
        .flat_map(|directory| names.iter().map(move |name| directory.join(name)));
    let executable =
        env::var_os(variable).map(PathBuf::from).or_else(|| candidates.find(|file| file.is_file()));
    executable.with_context(|| format!("install {}, or set {variable} to its path", names[0]))
}
