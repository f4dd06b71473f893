//! Installing the binary as a new user does, and using it outside the checkout.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// The workspace members that a user does not need.
const EXCLUDED_PACKAGES: [&str; 3] = ["xtask", "queens-lesson-wasm", "queens-benches"];

pub fn check_installation(sh: &Shell, includes_packages: bool) -> Result<()> {
    let root = sh.current_dir();
    let install_root = crate::create_output_directory(sh, "install")?;
    let cache_directory = crate::get_target_directory(sh).join("xtask/outside");
    sh.set_var("CARGO_TARGET_DIR", &cache_directory);
    // Outside the checkout, so that none of its settings apply.
    let temp_directory = sh.create_temp_dir()?;
    sh.change_dir(temp_directory.path());
    cmd!(sh, "cp -R {root}/examples/class class").run()?;

    let url = format!("file://{}", root.display());
    cmd!(sh, "cargo install --quiet --locked --git {url} queens --root {install_root}").run()?;
    check_binary(sh, &install_root.join("bin/queens"))?;
    if includes_packages { install_from_packages(sh, &root, &cache_directory) } else { Ok(()) }
}

fn install_from_packages(sh: &Shell, root: &Path, cache_directory: &Path) -> Result<()> {
    let package_directory = cache_directory.join("package");
    // It may hold the archives of another version.
    sh.remove_path(&package_directory)?;
    let exclusions = EXCLUDED_PACKAGES.map(|name| format!("--exclude={name}"));
    cmd!(sh, "cargo package --quiet --no-verify --workspace {exclusions...}")
        .arg("--manifest-path")
        .arg(root.join("Cargo.toml"))
        .run()?;
    let mut patches = Vec::new();
    let files = sh.read_dir(package_directory)?;
    let mut binary_directory = None;
    for archive in files.iter().filter(|file| file.extension() == Some("crate".as_ref())) {
        cmd!(sh, "tar xf {archive}").quiet().run()?;
        let stem = archive.file_stem().and_then(|stem| stem.to_str());
        let stem = stem.context("the archive's name is not UTF-8")?;
        let (name, _) = stem.rsplit_once('-').context("the archive's name has no version")?;
        let directory = sh.current_dir().join(stem);
        if name == "queens" {
            binary_directory = Some(directory);
        } else {
            patches.push(format!("--config=patch.crates-io.{name}.path='{}'", directory.display()));
        }
    }
    let binary_directory = binary_directory.context("the `queens` package is missing")?;
    cmd!(sh, "cargo install --quiet --path {binary_directory} --root from-package {patches...}")
        .quiet()
        .run()?;
    check_binary(sh, &sh.current_dir().join("from-package/bin/queens"))
}

/// Checks that `queens` counts, grades the example class and writes the lesson.
fn check_binary(sh: &Shell, queens: &Path) -> Result<()> {
    let count = cmd!(sh, "{queens} count 18").read()?;
    ensure!(count == crate::get_published_count(18)?, "the count of n = 18 is {count}");
    let scores = cmd!(sh, "{queens} grade class --sizes 4..6 --format csv").read()?;
    for row in ["backtracking,3,3,", "multi_file,3,3,", "one_diagonal,0,3,", "static_count,0,3,"] {
        ensure!(scores.contains(&format!("\n{row}")), "expected a row {row:?}, got:\n{scores}");
    }
    sh.remove_path("lesson.html")?;
    cmd!(sh, "{queens} lesson -o lesson.html").run()?;
    ensure!(sh.read_file("lesson.html")?.contains("</html>"), "lesson.html is incomplete");
    println!("{} counts, grades the example class and writes the lesson", queens.display());
    Ok(())
}
