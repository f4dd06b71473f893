//! The manual's generated tables and diagrams.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const PERFORMANCE_PAGE: &str = "docs/performance.md";

/// The page names its own commands: each table lies between `<!-- queens … -->` and `<!-- end -->`.
pub fn update_performance_tables(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let old = sh.read_file(PERFORMANCE_PAGE)?;
    let mut sections = old.split("<!-- queens ");
    let mut new = String::from(sections.next().unwrap_or_default());
    for section in sections {
        let (command, rest) = section.split_once(" -->").context("a marker is not closed")?;
        let (_, rest) = rest.split_once("<!-- end -->").context("a table has no end marker")?;
        let arguments = command.split(' ');
        let tables = cmd!(sh, "{queens} {arguments...} --format markdown").read()?;
        // The last table is the summary of a range, or the details of a single size.
        let parts = Vec::from_iter(tables.split("\n\n"));
        let table =
            parts.iter().rfind(|part| part.starts_with('|')).context("there is no table")?;
        new += &format!(
            "<!-- queens {command} -->\n`queens {command}` ({}):\n\n{table}\n<!-- end -->{rest}",
            parts[0]
        );
    }
    Ok(sh.write_file(PERFORMANCE_PAGE, new)?)
}

pub fn render_diagrams(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let solvers = "brute,sets,arrays,bits,dlx,simd,split";
    cmd!(sh, "{queens} compare 8..18 --solver {solvers} --plot docs/pictures/compare.svg")
        .ignore_stdout()
        .run()?;
    let bits = queens_catalog::Catalog::default()
        .get_entry(queens_catalog::FASTEST_TEXTBOOK_SOLVER)?
        .solver
        .clone();
    let lister = bits.as_solve().context("the solver cannot list solutions")?;
    sh.write_file(
        "docs/pictures/colour-split.svg",
        queens_lesson::ColourSplit::find_example(lister)?.render_svg(),
    )?;
    Ok(sh.copy_file(
        crate::browser::run(sh)?.join("chrome-projector.png"),
        "docs/pictures/lesson.png",
    )?)
}
