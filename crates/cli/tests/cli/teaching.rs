//! `queens trace`, `tree`, `explain`, `lesson` and `solvers`.

use crate::run_queens;

/// Returns the whitespace-separated fields of each line of `text` that starts with `prefix`.
fn find_rows<'a>(text: &'a str, prefix: &str) -> Vec<Vec<&'a str>> {
    let lines = text.lines().filter(|line| line.starts_with(prefix));
    lines.map(|line| line.split_whitespace().collect()).collect()
}

#[test]
fn invalid_requests_are_refused() {
    crate::assert_refused(&[
        ("trace 4 --solver split", "no steps to show"),
        ("trace 8 --solver local --task count", "`local` cannot count"),
        ("tree 12 --solver brute", "up to 9 queens"),
        ("trace 6 --format svg", "holds 100 steps"),
        ("trace 4 --place a1,b2", "attack each other"),
        ("tree 33 --program x", "n = 1 to 32"),
        ("tree 4 --distinct", "--program"),
        ("tree 4 --solver local", "no tree"),
        ("explain 129", "up to n = 128"),
        ("explain 4..200", "up to n = 128"),
        ("explain 8 --solver bitz", "the nearest is `bits`"),
        ("explain 8 --solver formula --format svg", "counted work to plot"),
    ]);
}

#[test]
fn search_space_of_size_8_is_exact() {
    let text = run_queens("explain 8").stdout;
    let sizes = text.lines().skip(2).take(7).filter_map(|line| line.split_whitespace().next());
    let expected = ["4,426,165,368", "16,777,216", "40,320", "15,720", "2,057", "92", "12"];
    assert_eq!(Vec::from_iter(sizes), expected);
    assert!(!text.contains('~'), "{text}");
    assert!(run_queens("explain 0").stdout.contains("1  solutions"));
    assert!(run_queens("explain 3").stdout.contains("0  solutions"));
}

#[test]
fn large_search_space_is_rounded_and_every_estimate_has_an_error() {
    let text = run_queens("explain 40").stdout;
    // 40! is 8.159 × 10^47.
    assert!(text.contains("8.2 × 10^47  permutations"), "{text}");
    assert!(text.contains("estimate by Knuth's method"), "{text}");
    let estimates = Vec::from_iter(text.lines().filter(|line| line.contains("~ ")));
    assert!(estimates.len() > 40 && estimates.iter().all(|line| line.contains('±')), "{text}");
}

#[test]
fn csv_has_each_bound_and_the_counted_work() {
    let text =
        run_queens("explain 8,13,18 --format csv --solver brute,brute-sets,arrays,fc,formula")
            .stdout;
    // The pair comparisons come from a direct loop, which shares no code with the solver.
    let mut comparison_count = 0;
    for code in 0..8usize.pow(8) {
        let columns: [usize; 8] = std::array::from_fn(|row| code >> (3 * row) & 7);
        if columns.iter().fold(0, |mask, column| mask | 1 << column) == 255 {
            let mut pairs = (0..8).flat_map(|i| (i + 1..8).map(move |j| (i, j)));
            let conflict = pairs.position(|(i, j)| columns[i].abs_diff(columns[j]) == j - i);
            comparison_count += conflict.map_or(28, |index| index + 1);
        }
    }
    for expected in [
        "solver,time,space,unit,n,bound,work,standard_error",
        &format!("brute,O(n²·n!),O(n),checks,8,2580480,{comparison_count},0"),
        "brute-sets,O(n·n!),O(n),checks,8,322560,645120,0",
        "arrays,O(n!),O(n),squares,8,40320,15720,0",
        // 13 · (4,674,890 nodes − 73,712 solutions)
        "arrays,O(n!),O(n),squares,13,6227020800,59815314,0",
        "fc,O(n!),O(n²),nodes,8,40320,1725,0",
        "fc,O(n!),O(n²),nodes,13,6227020800,,",
        "formula,O(n),O(n),,8,8,,",
    ] {
        assert!(text.lines().any(|line| line == expected), "{expected} is not in {text}");
    }
    let row =
        text.lines().find(|line| line.starts_with("arrays") && line.contains(",18,")).unwrap();
    let [work, standard_error] =
        [6, 7].map(|index| row.split(',').nth(index).unwrap().parse::<f64>().unwrap());
    let inner_count = queens_core::published::node_count(18).unwrap()
        - queens_core::published::solution_count(18).unwrap();
    assert!((work - 18.0 * inner_count as f64).abs() < 4.0 * standard_error, "{row}");
}

#[test]
fn every_format_accepts_the_smallest_sizes() {
    for (format, expected) in
        [("table", "GROWTH"), ("markdown", "|--"), ("csv", "dlx,"), ("svg", "</svg>")]
    {
        let output = run_queens(&format!("explain 0..4 --format {format}"));
        assert!(output.status == 0 && output.stdout.contains(expected), "{output:?}");
        assert!(!output.stdout.contains("NaN") && !output.stdout.contains("inf"), "{output:?}");
    }
}

#[test]
fn solvers_shows_bounds_and_restarts() {
    let text = run_queens("solvers").stdout;
    assert_eq!(find_rows(&text, "brute ")[2][1..3], ["O(n²·n!)", "O(n)"]);
    let rows = find_rows(&text, "mrv ");
    assert!(rows[0].ends_with(&["random", "restarts"]) && rows[1].ends_with(&["find"]), "{text}");
}

#[test]
fn csp_trace_shows_domains() {
    let text = run_queens("trace 4 --solver fc").stdout;
    let first_line = text.lines().next().unwrap();
    assert!(first_line.ends_with("r2 {c3 c4}  r3 {c2 c4}  r4 {c2 c3}"), "{text}");
}

#[test]
fn local_trace_ends_on_the_solution_that_find_prints() {
    let text = run_queens("trace 8 --solver local --seed 3").stdout;
    let solution = run_queens("find 8 --solver local --seed 3 --format columns").stdout;
    assert!(text.starts_with("start after") && text.contains(": now r"), "{text}");
    assert!(text.lines().rev().nth(1).unwrap().ends_with(solution.trim()), "{text}");
}

#[test]
fn sheet_claims_no_solution_only_after_a_search() {
    assert!(run_queens("solve 3 --format svg").stdout.contains("No solution"));
    let image = run_queens("solve 8 --limit 0 --format svg").stdout;
    assert!(image.contains("</svg>") && !image.contains("No solution"), "{image}");
}

#[test]
fn trace_and_tree_take_puzzles() {
    let expected = run_queens("count 8 --place b4 --block c3").stdout;
    for command in ["trace 8", "tree 8 --depth 8 --show-pruned", "tree 8 --solver dlx"] {
        let text = run_queens(&format!("{command} --place b4 --block c3")).stdout;
        assert!(text.ends_with(&format!("solutions: {expected}")), "{command}: {text}");
    }
    let image = run_queens("trace 4 --task find --format svg").stdout;
    assert!(image.contains(">solution 1 on try 26:<"), "{image}");
}

#[test]
fn lesson_is_one_file_under_1_mb() {
    let page = run_queens("lesson").stdout;
    assert!(page.ends_with("</html>") && page.len() < 1_000_000, "{} bytes", page.len());
}

#[cfg(unix)]
#[test]
fn program_verdict_sets_the_exit_status() {
    let solution = "place 0 1\\nplace 1 3\\nplace 2 0\\nplace 3 2\\n";
    let characters = solution.replace("\\n", "\n");
    let utf16_solution = String::from_iter(characters.chars().map(|c| format!("{c}\\000")));
    for (script, expected_status, expected_text) in [
        (format!("printf '{solution}' >&2"), 0, "sound up to its first solution"),
        (format!("printf '{solution}'"), 0, "sound up to its first solution"),
        (format!("printf '\\377\\376{utf16_solution}'"), 0, "sound up to its first solution"),
        (format!("printf '{solution}' >&2; exit 3"), 1, "the program failed"),
        ("printf 'place 0 0\\nplace {n} 0\\n' >&2".into(), 1, "wrong step 2, `place 4 0`"),
        ("printf 'place 0 1\\nremove 0 1\\n' >&2".into(), 1, "with columns 2 4 1 3"),
        ("echo 2".into(), 2, "printed no step"),
    ] {
        let program = shell_words::join(["sh", "-c", &script]);
        for command in ["trace", "tree", "trace --format svg", "tree --show-pruned --format svg"] {
            let output =
                run_queens(&format!("{command} 4 --program {}", shell_words::quote(&program)));
            let has_text =
                output.stdout.contains(expected_text) || output.stderr.contains(expected_text);
            assert!(output.status == expected_status && has_text, "{command} {script}: {output:?}");
        }
    }
    let output = run_queens("trace 4 --timeout 200ms --program 'sleep 60'");
    assert!(output.status == 1 && output.stderr.contains("timed out"), "{output:?}");
}
