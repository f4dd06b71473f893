//! The GPU solver's tasks: regenerating its PTX, and checking it on a device or the emulated driver.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{build_release_binary, create_output_directory, get_published_count};

const PTX_PATH: &str = "crates/gpu/kernel/count.ptx";

/// Compiles the kernel, and writes the PTX or, with `is_check_only`, compares it with the committed one.
pub fn update_ptx(sh: &Shell, is_check_only: bool) -> Result<()> {
    let ptx = queens_gpu::generate_ptx()?;
    if !is_check_only {
        return Ok(sh.write_file(PTX_PATH, ptx)?);
    }
    ensure!(sh.read_file(PTX_PATH)? == ptx, "{PTX_PATH} is stale; run `cargo xtask ptx`");
    Ok(())
}

/// Runs the tests in `crates/gpu/tests/device.rs` whose names contain `filter`.
fn create_test_command<'a>(sh: &'a Shell, filter: &str) -> Cmd<'a> {
    cmd!(sh, "cargo test --workspace --test device -- --ignored --test-threads 1 {filter}")
}

/// Checks and times the solver on this machine's device.
pub fn check_device(sh: &Shell) -> Result<()> {
    let queens = build_release_binary(sh)?;
    create_test_command(sh, "").run()?;
    Ok(cmd!(sh, "bash crates/gpu/check-device.sh {queens}").run()?)
}

/// Builds the emulated driver, and returns the directory that holds it.
fn build_emulator(sh: &Shell) -> Result<PathBuf> {
    let directory = create_output_directory(sh, "emulator")?;
    let warnings = ["-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"];
    // Fortified `longjmp` refuses to switch stacks, which coroutines must do.
    let flags = ["-std=c++20", "-O2", "-U_FORTIFY_SOURCE", "-fno-strict-aliasing"];
    let source = "crates/gpu/emulator/driver.cpp";
    cmd!(sh, "g++ {flags...} {warnings...} -shared -fPIC -Wl,-Bsymbolic {source} -o {directory}/libcuda.so")
        .run()?;
    Ok(directory)
}

/// Checks that `command` fails with exit status 2, no output and `expected_message`.
fn expect_failure(command: Cmd, expected_message: &str) -> Result<()> {
    let output = command.ignore_status().output()?;
    let message = String::from_utf8(output.stderr)?;
    ensure!(
        output.status.code() == Some(2)
            && output.stdout.is_empty()
            && message.contains(expected_message),
        "expected exit status 2 and {expected_message:?}, got {} and {message:?}",
        output.status
    );
    println!("reported: {}", message.lines().last().unwrap_or_default());
    Ok(())
}

/// Checks the committed PTX, and then the solver on the emulated driver.
pub fn check_emulated(sh: &Shell) -> Result<()> {
    update_ptx(sh, true)?;
    let queens = build_release_binary(sh)?;
    // The emulator's directory replaces the library path, so nothing below can use NVRTC.
    let directory = build_emulator(sh)?;
    let _library_path = sh.push_env("LD_LIBRARY_PATH", env::join_paths([&directory])?);

    create_test_command(sh, "").args(["--skip", "size_30"]).run()?;
    create_test_command(sh, "size_30").env("QUEENS_EMULATOR_DEVICE", "rtx-30").run()?;
    create_test_command(sh, "size_27").env("QUEENS_EMULATOR_DEVICE", "gtx-10").run()?;
    let estimate = cmd!(sh, "{queens} count 30 --solver gpu --estimate");
    expect_failure(estimate.env("QUEENS_EMULATOR_DEVICE", "gtx-10"), "bytes of shared memory")?;

    let journal = directory.join("journal");
    let count = || cmd!(sh, "{queens} count 14 --solver gpu --journal {journal}");
    for (fault, expected_message) in [
        ("no-device", "has no device"),
        ("old-driver", "driver 525 or later"),
        ("out-of-memory", "OUT_OF_MEMORY"),
        ("wrong-sum", "self-check failed"),
        ("skipped-block", "tasks in a launch"),
    ] {
        expect_failure(count().env("QUEENS_EMULATOR_FAULT", fault), expected_message)?;
    }

    // A journal that was started on the CPU survives a device error, and is completed on the device.
    sh.remove_path(&journal)?;
    cmd!(sh, "{queens} count 14 --solver split --journal {journal}").ignore_stdout().run()?;
    let first_lines = String::from_iter(sh.read_file(&journal)?.split_inclusive('\n').take(10));
    sh.write_file(&journal, first_lines)?;
    expect_failure(count().env("QUEENS_EMULATOR_FAULT", "launch=20"), "the GPU failed")?;
    let line_count = sh.read_file(&journal)?.lines().count();
    ensure!(line_count > 15, "the journal has only {line_count} lines after the device error");
    let total = count().read()?;
    ensure!(total == get_published_count(14)?, "the resumed count of n = 14 is {total}");
    Ok(cmd!(sh, "{queens} count 14 --solver gpu --estimate").run()?)
}
