//! Checks what docs/teaching.md says of each program in examples/classic-bugs.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub fn check_classic_bugs(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let output_directory = crate::create_output_directory(sh, "examples")?;
    let _directory = sh.push_dir("examples/classic-bugs");

    check_verdict(sh, &queens, &["python3", "correct.py"], None)?;
    check_verdict(sh, &queens, &["python3", "uncleared_flag.py"], Some(4))?;
    check_verdict(sh, &queens, &["python3", "negative_index.py"], None)?;
    check_verdict(sh, &queens, &["python3", "negative_index_n_flags.py"], Some(4))?;
    let count = |n: u32| cmd!(sh, "python3 negative_index_n_flags.py").arg(n.to_string()).read();
    let counts = (1..=8).map(count).collect::<Result<Vec<_>, _>>()?.join(" ");
    ensure!(
        counts == "1 0 0 0 10 0 32 0",
        "negative_index_n_flags.py counts {counts} for n = 1 to 8"
    );

    let class_path = &output_directory.to_string_lossy();
    let class_path = class_path.as_ref();
    cmd!(sh, "javac -Xlint:all -Werror -d {class_path} NegativeIndex.java").run()?;
    let java = ["java", "-cp", class_path, "NegativeIndex"];
    check_verdict(sh, &queens, &java, Some(2))?;
    check_error_at_size_2(sh, &java, "ArrayIndexOutOfBoundsException: Index -1")?;

    // Without the sanitizer its behaviour is undefined, so there is nothing to assert.
    let binary = output_directory.join("negative_index");
    cmd!(sh, "cc -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover=all negative_index.c -o {binary}").run()?;
    let binary = binary.to_string_lossy();
    check_verdict(sh, &queens, &[&binary], Some(2))?;
    check_error_at_size_2(sh, &[&binary], "index -1 out of bounds")
}

/// Checks that `queens test` passes `program`, or else first fails it at `failing_size`.
fn check_verdict(
    sh: &Shell,
    queens: &Path,
    program: &[&str],
    failing_size: Option<u32>,
) -> Result<()> {
    let output = cmd!(sh, "{queens} test -- {program...} '{n}'").ignore_status().output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    let is_expected = match failing_size {
        None => output.status.success(),
        Some(size) => {
            let rest = report.split_once(&format!("smallest failing size: n = {size}"));
            output.status.code() == Some(1)
                && rest.is_some_and(|(_, rest)| !rest.starts_with(char::is_numeric))
        }
    };
    let expected =
        failing_size.map_or("passes".into(), |size| format!("first fails at n = {size}"));
    ensure!(is_expected, "expected that {program:?} {expected}, got {}:\n{report}", output.status);
    println!("{}: {expected}", program[program.len() - 1]);
    Ok(())
}

fn check_error_at_size_2(sh: &Shell, program: &[&str], expected: &str) -> Result<()> {
    let stderr = sh.cmd(program[0]).args(&program[1..]).arg("2").ignore_status().read_stderr()?;
    ensure!(stderr.contains(expected), "expected {expected:?} from {program:?}, got {stderr:?}");
    Ok(())
}
