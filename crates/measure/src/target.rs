//! The solvers and programs of a comparison.

use std::str::FromStr;

use queens_core::Solver;

const MAX_NAME_LENGTH: usize = 14;

/// Something to measure.
#[derive(Clone, Debug)]
pub enum BenchmarkTarget {
    /// A solver that is in the worker's catalog.
    Solver(Solver),
    /// An outside program.
    Program(ProgramTarget),
}

impl BenchmarkTarget {
    /// Its name in tables.
    pub fn name(&self) -> &str {
        match self {
            Self::Solver(solver) => solver.name(),
            Self::Program(program) => &program.name,
        }
    }
}

/// An outside program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramTarget {
    /// Its name in tables.
    pub name: String,
    /// Its command, with the placeholders `{n}`, `{board}`, `{cnf}` and `{mzn}`.
    pub arguments: Vec<String>,
}

/// Parses `NAME=COMMAND`. The command is split as a shell would split it, but no shell runs it.
impl FromStr for ProgramTarget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text
            .split_once('=')
            .ok_or("a program is NAME=COMMAND, as in 'mine=python3 mine.py {n}'")?;
        // Such a name is plain text in every table format, and is no spreadsheet formula.
        let name = name.trim();
        let is_valid_character = |c: char| c.is_alphanumeric() || "-_.+# ".contains(c);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_valid_character)
            || name.chars().count() > MAX_NAME_LENGTH
        {
            return Err(format!(
                "a program's name has at most {MAX_NAME_LENGTH} letters, digits, spaces or - _ . + #, and starts with a letter or digit"
            ));
        }
        match shell_words::split(command).map_err(|error| error.to_string())? {
            arguments if arguments.is_empty() => Err("the command after = is empty".into()),
            arguments => Ok(Self { name: name.into(), arguments }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_is_limited_to_14_plain_characters() {
        let parse_name = |name: &str| format!("{name}=./a.out").parse::<ProgramTarget>();
        assert_eq!(parse_name(" C++ bits v2 ").unwrap().name, "C++ bits v2");
        assert!(parse_name(&"é".repeat(14)).is_ok());
        for name in [&"é".repeat(15), "", "-a", "a|b"] {
            assert!(parse_name(name).unwrap_err().contains("at most 14 letters"), "{name}");
        }
    }
}
