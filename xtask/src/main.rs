//! The project's tasks: `cargo xtask --help`.

mod browser;
mod examples;
mod figures;
mod gpu;
mod install;
mod languages;
mod outside_solvers;
mod own_solver;
mod platforms;
mod slurm;
mod wasm;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use xshell::{Shell, cmd};

/// The project's tasks
#[derive(Parser)]
enum Task {
    /// Tabulate every solver by n, in under a minute; any arguments go to `queens compare` instead
    Timings {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Measure again, and rewrite the generated tables of docs/performance.md
    Performance,
    /// Redraw docs/pictures; needs what `browser` needs
    Pictures,
    /// Lint and type-check the lesson's scripts, and test its page; needs npm, Chromium and Firefox
    Browser,
    /// Rebuild the lesson's committed WebAssembly module; needs the target wasm32-unknown-unknown
    Wasm {
        /// A Rust installation that has that standard library [default: the one in use]
        #[arg(long, value_name = "DIR")]
        toolchain: Option<PathBuf>,
    },
    /// Check and time the GPU solver on this machine's device
    Gpu {
        /// Use no device: run the kernel on the CPU; needs g++ and NVRTC 12.0.76
        #[arg(long)]
        emulate: bool,
    },
    /// Regenerate the GPU kernel's committed PTX; needs NVRTC 12.0.76
    Ptx,
    /// Compare with real SAT and CP solvers on exported puzzles; needs cadical and minizinc
    OutsideSolvers,
    /// Run the job-array script on a private one-node Slurm, with one task killed; needs root
    Slurm,
    /// Test what the manual says of examples/classic-bugs; needs Python, a JDK and a C compiler
    Examples,
    /// Test and grade programs in every supported language; needs all their toolchains
    Languages,
    /// Build, test and run the manual's solver in a crate outside the workspace
    OwnSolver,
    /// Install from git, then count, grade and write the lesson; needs Python, a JDK and a C++ compiler
    Install {
        /// Also install from the output of `cargo package`
        #[arg(long)]
        packaged: bool,
    },
    /// Run conformance on aarch64 under qemu-user, and check for Windows and macOS
    Platforms {
        /// A Rust installation that has those standard libraries [default: the one in use]
        #[arg(long, value_name = "DIR")]
        toolchain: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is in the workspace")?,
    );
    match Task::parse() {
        Task::Timings { arguments } => {
            let queens = build_release_binary(&sh)?;
            let defaults = ["6..14", "--budget", "1s"].map(String::from);
            let arguments = if arguments.is_empty() { &defaults[..] } else { &arguments };
            Ok(cmd!(sh, "{queens} compare {arguments...}").run()?)
        }
        Task::Performance => figures::update_performance_tables(&sh),
        Task::Pictures => figures::render_diagrams(&sh),
        Task::Browser => browser::run(&sh).map(drop),
        Task::Wasm { toolchain } => wasm::update_module(&sh, toolchain),
        Task::Gpu { emulate: true } => gpu::check_emulated(&sh),
        Task::Gpu { emulate: false } => gpu::check_device(&sh),
        Task::Ptx => gpu::update_ptx(&sh, false),
        Task::OutsideSolvers => outside_solvers::check_solvers(&sh),
        Task::Slurm => slurm::check_job_array(&sh),
        Task::Examples => examples::check_classic_bugs(&sh),
        Task::Languages => languages::check_languages(&sh),
        Task::OwnSolver => own_solver::check_own_solver(&sh),
        Task::Install { packaged } => install::check_installation(&sh, packaged),
        Task::Platforms { toolchain } => platforms::check_platforms(&sh, toolchain),
    }
}

fn get_target_directory(sh: &Shell) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Makes later commands use the Rust installation in `toolchain`, if that is given.
fn select_toolchain(sh: &Shell, toolchain: Option<PathBuf>) -> Result<()> {
    let Some(toolchain) = toolchain else { return Ok(()) };
    let path = sh.var_os("PATH").unwrap_or_default();
    let directories = [toolchain.join("bin")].into_iter().chain(env::split_paths(&path));
    sh.set_var("PATH", env::join_paths(directories)?);
    sh.set_var("RUSTC", toolchain.join("bin/rustc"));
    Ok(())
}

/// Builds the optimised `queens` and returns its path, unless `QUEENS_BINARY` names one.
fn build_release_binary(sh: &Shell) -> Result<PathBuf> {
    if let Some(path) = sh.var_os("QUEENS_BINARY") {
        return Ok(sh.current_dir().join(path));
    }
    cmd!(sh, "cargo build --release --quiet --package queens").run()?;
    Ok(get_target_directory(sh).join("release/queens"))
}

/// Creates an empty directory for a task's files, which are kept for inspection.
fn create_output_directory(sh: &Shell, name: &str) -> Result<PathBuf> {
    let directory = get_target_directory(sh).join("xtask").join(name);
    sh.remove_path(&directory)?;
    Ok(sh.create_dir(directory)?)
}

/// Returns the published count, as `queens count` prints it.
fn get_published_count(n: usize) -> Result<String> {
    Ok(queens_core::published::solution_count(n).context("no count is published")?.to_string())
}
