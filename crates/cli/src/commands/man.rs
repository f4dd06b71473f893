//! `queens man`: one page, with a section for each command.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use crate::{Cli, CommandStatus};

pub fn print_page() -> Result<CommandStatus> {
    let mut root = Cli::command().disable_help_subcommand(true);
    let mut output = io::stdout().lock();
    root.build();
    let page = Man::new(root.clone());
    page.render_title(&mut output)?;
    page.render_name_section(&mut output)?;
    page.render_synopsis_section(&mut output)?;
    page.render_description_section(&mut output)?;
    page.render_options_section(&mut output)?;
    write_examples(&root, &mut output)?;
    for command in root.get_subcommands().filter(|command| !command.is_hide_set()) {
        let page = Man::new(command.clone());
        let mut text = Vec::new();
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        writeln!(output, ".SH \"QUEENS {}\"", command.get_name().to_uppercase())?;
        output.write_all(String::from_utf8(text)?.replace(".SH ", ".SS ").as_bytes())?;
        write_examples(command, &mut output)?;
    }
    Ok(CommandStatus::Success)
}

/// Writes the examples in no-fill mode, so that each stays on one line.
fn write_examples(command: &clap::Command, output: &mut impl Write) -> io::Result<()> {
    let Some(text) = command.get_after_help() else { return Ok(()) };
    writeln!(
        output,
        ".SS NOTES\n.nf\n{}\n.fi",
        text.to_string().replace('-', "\\-").replace('\'', "\\(aq")
    )
}
