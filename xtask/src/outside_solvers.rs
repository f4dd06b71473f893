//! `queens export` and `queens compare` with real SAT and CP solvers.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const PROGRAMS: [&str; 4] =
    ["--program", "cadical=cadical {cnf}", "--program", "minizinc=minizinc {mzn}"];

struct KnownPuzzle {
    name: &'static str,
    /// The arguments of `queens export`.
    arguments: &'static str,
    answer: &'static str,
}

/// No solution of n = 4 or 6 has a queen in a corner. The rows of n = 20 are long enough for the
/// DIMACS encoding's sequential counter.
const PUZZLES: [KnownPuzzle; 6] = [
    KnownPuzzle { name: "a-three", arguments: "3", answer: "none" },
    KnownPuzzle { name: "b-corner", arguments: "6 --place a1", answer: "none" },
    KnownPuzzle { name: "c-blocked-row", arguments: "4 --block a2,b2,c2,d2", answer: "none" },
    KnownPuzzle { name: "d-nauck", arguments: "8 --place b4,d5", answer: "found" },
    KnownPuzzle { name: "e-blocked", arguments: "4 --block b4", answer: "found" },
    KnownPuzzle { name: "f-twenty", arguments: "20 --place c1 --block a2,k9", answer: "found" },
];

pub fn check_solvers(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let _directory = sh.push_dir(crate::create_output_directory(sh, "outside-solvers")?);
    for KnownPuzzle { name, arguments, .. } in PUZZLES {
        let arguments = arguments.split(' ');
        sh.write_file(
            format!("puzzles/{name}"),
            cmd!(sh, "{queens} export {arguments...}").read()?,
        )?;
    }
    let options = ["--budget", "1min", "--format", "csv"];
    let table = cmd!(sh, "{queens} compare --board puzzles --solver mrv --seeds 1 --plot cactus.svg {options...} {PROGRAMS...}").read()?;
    for KnownPuzzle { name, answer, .. } in PUZZLES {
        let rows = table
            .lines()
            .filter(|row| row.contains(name) && row.contains(&format!(",ok,{answer},")));
        ensure!(rows.count() == 3, "not all three solvers answer `{answer}` on {name}:\n{table}");
    }

    // MiniZinc lists all solutions, so this checks that the model has no more and no fewer.
    let program = "minizinc=minizinc --all-solutions {mzn}";
    let table = cmd!(
        sh,
        "{queens} compare 8 --task solve --solver minizinc --program {program} {options...}"
    )
    .read()?;
    ensure!(table.contains(",8,ok,92,"), "MiniZinc does not list 92 solutions:\n{table}");

    // Two contradictory clauses make CaDiCaL's verdict wrong.
    let program = "cadical=sh -c '(cat {cnf}; echo 1 0 -1 0) | cadical -f'";
    let output = cmd!(
        sh,
        "{queens} compare --board puzzles/d-nauck --solver mrv --program {program} {options...}"
    )
    .ignore_status()
    .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.code() == Some(1) && stderr.contains("disagree"),
        "a wrong verdict was not detected: {stderr}"
    );
    println!("CaDiCaL and MiniZinc agree with mrv on {} puzzles", PUZZLES.len());
    Ok(())
}
