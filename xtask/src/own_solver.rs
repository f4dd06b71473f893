//! Adding a solver in a crate outside the workspace, as the manual describes.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// Follows docs/adding-a-strategy.md, whose files must equal those of examples/own-solver.
pub fn check_own_solver(sh: &Shell) -> Result<()> {
    let root = sh.current_dir();
    let target_directory = crate::get_target_directory(sh);
    // Outside the checkout, so that none of its settings apply. Only build products are shared.
    let temp_directory = sh.create_temp_dir()?;
    sh.change_dir(temp_directory.path());

    let manual = sh.read_file(root.join("docs/adding-a-strategy.md"))?;
    let example = root.join("examples/own-solver");
    cmd!(sh, "cargo fmt --check --manifest-path {example}/Cargo.toml").run()?;
    cmd!(sh, "ln -s {root} queens").run()?;
    sh.change_dir(sh.create_dir("my-queens")?);
    let blocks = [list_code_blocks(&manual, "toml"), list_code_blocks(&manual, "rust")].concat();
    ensure!(blocks.len() == 3, "expected 3 files in the manual, got {}", blocks.len());
    for (path, block) in ["Cargo.toml", "src/lib.rs", "src/main.rs"].into_iter().zip(blocks) {
        let text = sh.read_file(example.join(path))?.replace("../../crates", "../queens/crates");
        ensure!(text.starts_with(block), "{path} of examples/own-solver differs from the manual");
        sh.write_file(path, block)?;
    }

    // The workspace's versions and test profile let Cargo reuse the compiled dependencies.
    sh.copy_file(root.join("Cargo.lock"), "Cargo.lock")?;
    let _variables = [
        sh.push_env("CARGO_TARGET_DIR", &target_directory),
        sh.push_env("CARGO_PROFILE_DEV_OPT_LEVEL", "1"),
        sh.push_env("CARGO_PROFILE_DEV_DEBUG", "false"),
    ];
    // Our crates are compiled again, from another path, and that is quickest unoptimised.
    let mut config = String::from("[profile.dev.package]\n");
    for directory in sh.read_dir(root.join("crates"))? {
        let name = directory.file_name().context("a crate has a name")?.to_string_lossy();
        match &*name {
            "cli" => config += "queens.opt-level = 0\n",
            "lesson-wasm" => {}
            name => config += &format!("queens-{name}.opt-level = 0\n"),
        }
    }
    sh.write_file(".cargo/config.toml", config)?;
    let results = cmd!(sh, "cargo test --quiet").read()?;
    ensure!(results.contains("1 passed"), "the manual's solver ran no test");
    cmd!(sh, "cargo build --quiet").run()?;
    let binary = target_directory.join("debug/my-queens");
    let commands = list_code_blocks(&manual, "sh").concat();
    let expected_texts = [&crate::get_published_count(10)?, "pairwise", "[1, 3, 0, 2]", "O(n·n!)"];
    ensure!(commands.lines().count() == expected_texts.len(), "the manual's commands changed");
    for (command, expected) in commands.lines().zip(expected_texts) {
        let arguments = command.split_whitespace().skip_while(|&word| word != "--").skip(1);
        let output = cmd!(sh, "{binary} {arguments...}").read()?;
        ensure!(output.contains(expected), "`{command}` does not print {expected:?}:\n{output}");
    }
    println!("the manual's solver passes the suite and runs in every command, from outside");
    Ok(())
}

fn list_code_blocks<'a>(manual: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = manual.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}
