//! The lesson page's WebAssembly module.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const TARGET: &str = "wasm32-unknown-unknown";
const MODULE_PATH: &str = "crates/lesson/page/solvers.wasm";
/// The solvers are optimised for speed, and the code that only formats text for size.
const PROFILE: [&str; 8] = [
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
    "package.queens-formats.opt-level='s'",
    "package.queens-lesson.opt-level='s'",
    "package.queens-lesson-wasm.opt-level='s'",
    "package.serde_json.opt-level='s'",
];

/// Rebuilds the committed module with the Rust installation in `toolchain`, or else the one in use.
pub fn update_module(sh: &Shell, toolchain: Option<PathBuf>) -> Result<()> {
    crate::select_toolchain(sh, toolchain)?;
    let target_directory = crate::get_target_directory(sh).join("wasm");
    let profile = PROFILE
        .iter()
        .flat_map(|setting| ["--config".into(), format!("profile.release.{setting}")]);
    // Panic messages contain source paths, which must not name the builder's directories.
    let cargo_home = sh.var("CARGO_HOME").or_else(|_| sh.var("HOME").map(|home| home + "/.cargo"));
    let rustflags = format!("--remap-path-prefix={}=cargo", cargo_home.unwrap_or_default());
    cmd!(
        sh,
        "cargo rustc --release --package queens-lesson-wasm --crate-type cdylib --target {TARGET} --target-dir {target_directory} {profile...}"
    )
    .env("CARGO_ENCODED_RUSTFLAGS", rustflags)
    .run()
    .with_context(|| format!("this needs the standard library from `rustup target add {TARGET}`"))?;
    let module =
        sh.read_binary_file(target_directory.join(TARGET).join("release/queens_lesson_wasm.wasm"))?;
    sh.write_file(MODULE_PATH, &module)?;
    println!("wrote {MODULE_PATH}: {} bytes", module.len());
    Ok(())
}
