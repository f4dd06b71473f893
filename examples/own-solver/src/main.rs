use std::error::Error;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let solver = queens_core::Solver::search(my_queens::Pairwise);
    Ok(queens::run(queens::Catalog::default().with_solver(solver)?))
}
