//! The top-level help, which lists the commands by job.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use crate::Cli;

struct CommandGroup {
    heading: &'static str,
    names: &'static [&'static str],
}

const GROUPS: [CommandGroup; 5] = [
    CommandGroup { heading: "Compare algorithms", names: &["compare", "solvers", "export"] },
    CommandGroup { heading: "Teach complexity", names: &["lesson", "explain", "trace", "tree"] },
    CommandGroup { heading: "Test solvers", names: &["test", "check", "grade"] },
    CommandGroup { heading: "Solve puzzles", names: &["count", "solve", "find", "merge"] },
    CommandGroup { heading: "Set up a shell", names: &["completions", "man"] },
];

pub const EXAMPLES: &str = "\
Examples:
  queens compare 4..12            time the algorithms side by side
  queens lesson -o lesson.html    write a page to teach from
  queens test mine.py             judge your own program
  queens grade submissions        score a whole class
  queens count 16                 count the solutions
  queens solve 8 --place b4,d5    list every solution with these two queens
  queens find 1000000             find any one solution

`queens COMMAND --help` lists a command's options.
Exit status: 0 done; 1 a negative verdict; 2 the request could not be carried out.";

/// Returns the parser of the command line. clap has no headings for subcommands, so its help
/// template lists them.
pub fn build_parser() -> Command {
    let parser = Cli::command();
    let heading_style = *parser.get_styles().get_header();
    let name_style = *parser.get_styles().get_literal();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for CommandGroup { heading, names } in GROUPS {
        let _ = writeln!(template, "\n{heading_style}{heading}:{heading_style:#}");
        for name in names {
            let about = parser.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("each listed command exists, and has a description");
            let _ = writeln!(template, "  {name_style}{name:<11}{name_style:#}  {about}");
        }
    }
    let _ =
        write!(template, "\n{heading_style}Options:{heading_style:#}\n{{options}}{{after-help}}");
    parser.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_list_every_visible_command_in_order() {
        let parser = build_parser();
        let visible = parser.get_subcommands().filter(|command| !command.is_hide_set());
        let listed = GROUPS.iter().flat_map(|group| group.names.iter().copied());
        assert_eq!(Vec::from_iter(listed), Vec::from_iter(visible.map(Command::get_name)));
        parser.debug_assert();
    }
}
