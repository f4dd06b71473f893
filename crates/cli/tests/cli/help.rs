//! Help, completions, the manual page, and the solvers that messages suggest.

use crate::run_queens;

const PUZZLE: &str = "place block board";
const PROGRAM: &str = "program distinct timeout";

/// Returns the long options in the help of `command`, without `--help`.
fn list_options(command: &str) -> String {
    let help = run_queens(&format!("{command} --help")).stdout;
    let lines = help.lines().filter_map(|line| match line.split_at_checked(6)? {
        (start, rest) if start == "      " || start.starts_with("  -") => rest.strip_prefix("--"),
        _ => None,
    });
    let names = lines.filter_map(|line| line.split(' ').next()).filter(|&name| name != "help");
    Vec::from_iter(names).join(" ")
}

#[test]
fn each_command_shows_only_its_own_options() {
    let compare = "board task solver program seeds budget threads simd format plot";
    for (command, expected) in [
        ("", "version"),
        ("compare", &format!("{compare} save baseline tolerance")),
        ("solvers", "simd"),
        ("export", &format!("format {PUZZLE}")),
        ("lesson", "output"),
        ("explain", "solver format"),
        ("trace", &format!("seed step format solver task {PROGRAM} {PUZZLE}")),
        ("tree", &format!("depth show-pruned format solver task {PROGRAM} {PUZZLE}")),
        ("test", "sizes task read base timeout repeat boards seed junit format"),
        ("check", &format!("task read base {PUZZLE}")),
        ("grade", "sizes task read base timeout repeat format feedback-dir threads no-sandbox"),
        ("count", &format!("solver threads distinct simd estimate journal shard {PUZZLE}")),
        ("solve", &format!("solver threads distinct limit format simd {PUZZLE}")),
        ("find", &format!("solver threads seed format simd {PUZZLE}")),
        ("merge", "audit"),
        ("completions", ""),
        ("man", ""),
    ] {
        assert_eq!(list_options(command), expected, "{command}");
    }
    crate::assert_refused(&[("tree 4 --simd scalar", "--simd")]);
    assert!(run_queens("solvers --simd scalar").stdout.contains("This machine: scalar "));
}

#[test]
fn help_starts_with_compare_teach_and_test() {
    let help = run_queens("--help").stdout;
    let headings = help.lines().filter(|line| line.ends_with(':')).take(3);
    let expected = ["Compare algorithms:", "Teach complexity:", "Test solvers:"];
    assert_eq!(Vec::from_iter(headings), expected);
    assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
}

#[test]
fn help_completions_and_man_page_have_every_command() {
    for arguments in ["--help", "completions bash", "completions fish", "man"] {
        let text = run_queens(arguments).stdout.to_lowercase();
        let commands = "count solve find solvers compare export check test grade trace explain tree lesson merge";
        assert!(commands.split(' ').all(|command| text.contains(command)), "{arguments}");
    }
    assert!(run_queens("test --help").stdout.contains("mine.py {n}\n"));
}

#[test]
fn gpu_is_suggested_only_where_it_can_run() {
    let has_device = !run_queens("solvers").stdout.contains("`gpu` is unavailable");
    for (arguments, other_name, accepts_puzzle) in [
        ("count 8 --solver bits --estimate", "split", true),
        ("count 8 --solver local", "split", true),
        ("count 8 --solver cpu", "the nearest is", true),
        ("compare 4 --solver local", "split", true),
        ("compare 4", "anywhere", true),
        ("count 8 --block a1 --solver bits --estimate", "split", false),
        ("count 8 --block a1 --solver local", "split", false),
    ] {
        let output = run_queens(arguments);
        let text = output.stdout + &output.stderr;
        assert!(text.contains(other_name), "{arguments}: {text}");
        assert_eq!(text.contains("gpu"), has_device && accepts_puzzle, "{arguments}: {text}");
    }
}
