//! Other processors and systems, as far as they can be checked from x86-64 Linux.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

pub fn check_platforms(sh: &Shell, toolchain: Option<PathBuf>) -> Result<()> {
    crate::select_toolchain(sh, toolchain)?;
    sh.set_var("CARGO_TARGET_DIR", crate::get_target_directory(sh).join("xtask/platforms"));
    // Debian's names, from gcc-aarch64-linux-gnu and qemu-user.
    sh.set_var("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    sh.set_var(
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
        "qemu-aarch64 -L /usr/aarch64-linux-gnu",
    );
    cmd!(sh, "cargo --version").run()?;
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"] {
        cmd!(sh, "cargo check --locked --package queens --target {target}").run()?;
    }
    let packages = ["conformance", "simd", "split"].map(|name| format!("--package=queens-{name}"));
    // That test starts its own executable, which needs the emulator too.
    let skipped_test = "invalid_environment_variable_fails_the_suite";
    Ok(cmd!(sh, "cargo test --locked --target aarch64-unknown-linux-gnu {packages...} --test catalog --test like_bits --test kernel -- --skip {skipped_test}").run()?)
}
