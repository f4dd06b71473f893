//! `queens solvers`.

use std::io::{self, Write};

use anyhow::Result;
use comfy_table::{Table, presets};
use queens_catalog::{Catalog, DEFAULTS};
use queens_core::{Options, Task};

use crate::{CommandStatus, args};

/// List the solvers with their costs and limits, and the rules for the default
#[derive(clap::Args)]
pub struct Solvers {
    #[command(flatten)]
    simd: args::SimdArgs,
}

impl Solvers {
    pub fn run(self, catalog: &Catalog) -> Result<CommandStatus> {
        print_tables(catalog, &self.simd.to_options())?;
        Ok(CommandStatus::Success)
    }
}

fn print_tables(catalog: &Catalog, options: &Options) -> io::Result<()> {
    let solvers = Vec::from_iter(catalog.solvers());
    let ideas = solvers.iter().map(|solver| [solver.name(), solver.info().idea].map(String::from));
    let limits = solvers.iter().map(|solver| {
        let info = solver.info();
        let tasks = Task::ALL.into_iter().filter(|&task| solver.supports(task)).map(Task::name);
        let boards = if info.constraints { "any" } else { "open" };
        let tasks = Vec::from_iter(tasks).join(" ");
        let seeded_tasks = Task::ALL
            .into_iter()
            .filter(|&task| solver.supports(task) && solver.depends_on_seed(task));
        let seeded_tasks = Vec::from_iter(seeded_tasks.map(Task::name)).join(" ");
        [info.name, &tasks, boards, &info.max_size.to_string(), &seeded_tasks].map(String::from)
    });
    let costs = solvers.iter().map(|solver| {
        let [time, space] = solver.bounds().map_or(["-"; 2].map(String::from), |bounds| {
            [bounds.time.to_string(), bounds.space.to_string()]
        });
        [solver.name().into(), time, space, solver.info().cost.into()]
    });
    let defaults = DEFAULTS
        .iter()
        .map(|rule| [rule.task.name(), rule.puzzles, rule.solver, rule.reason].map(String::from));

    let mut output = io::stdout().lock();
    writeln!(output, "{}\n", format_table(["SOLVER", "IDEA"], ideas))?;
    writeln!(
        output,
        "{}\n",
        format_table(["SOLVER", "TASKS", "BOARDS", "MAX N", "RANDOMISED"], limits)
    )?;
    writeln!(
        output,
        "MAX N is for an open board; a solver may take larger ones with placed queens.\n"
    )?;
    writeln!(output, "{}\n", format_table(["SOLVER", "TIME", "SPACE", "COST"], costs))?;
    writeln!(output, "{}\n", format_table(["TASK", "PUZZLE", "DEFAULT", "WHY"], defaults))?;
    let level = queens_simd_util::select_level(options).level;
    writeln!(output, "This machine: {level} instructions, {} threads.", options.thread_count())?;
    for reason in solvers.iter().filter_map(|solver| solver.check_availability().err()) {
        writeln!(output, "{reason}")?;
    }
    Ok(())
}

fn format_table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}
