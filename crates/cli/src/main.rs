//! The `queens` command, with the built-in solvers.

fn main() -> std::process::ExitCode {
    queens::run(queens::Catalog::default())
}
