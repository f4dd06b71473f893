//! Long counts: journals under real signals and resource limits, and the manual's cluster recipes.

use std::fs;
#[cfg(unix)]
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{QUEENS, run_queens_in, run_with_closed_pipes};

/// The journal of n = 10, in which the piece `14 7 28` has the value 528.
const RELEASED_JOURNAL: &str = include_str!("../../../journal/tests/version-1.journal");
/// A record with a valid checksum, and the wrong value 534.
const MISCOMPUTED_RECORD: &str = "14 7 28 534 3d3cf136";

fn create_miscomputed_journal() -> String {
    RELEASED_JOURNAL.replace("14 7 28 528 2d918c5c", MISCOMPUTED_RECORD)
}

/// Runs `script` in `directory`, which is also the state directory, with `queens` on the `PATH`.
#[cfg(unix)]
fn run_script(directory: &Path, script: &str) -> std::process::Output {
    let path = crate::get_path_with_queens();
    let mut command = Command::new("bash");
    command.args(["-ec", script]).env("PATH", path).env("XDG_STATE_HOME", directory);
    command.current_dir(directory).output().unwrap()
}

#[test]
fn count_resumes_after_sigkill_at_random_times() {
    let directory = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(6);
    let count_lines = || {
        fs::read_to_string(directory.path().join("j")).map_or(0, |text| text.matches('\n').count())
    };
    // The scalar reference records one piece at a time, and is slow enough to be killed mid-count.
    let arguments = ["count", "17", "--journal", "j", "--simd", "scalar"];
    for _ in 0..6 {
        let initial_line_count = count_lines();
        let mut child = Command::new(QUEENS)
            .args(arguments)
            .current_dir(&directory)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while count_lines() <= initial_line_count + 1 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(rng.u64(..5000)));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(count_lines() >= initial_line_count);
    }
    let output = run_queens_in(directory.path(), "count 17 --journal j", "");
    assert!(output.stdout == "95815104\n" && output.stderr.contains("pieces done"), "{output:?}");
    assert_eq!(run_queens_in(directory.path(), "merge j --audit 2", "").stdout, "95815104\n");
}

/// A file size limit makes a write fail partway, as a full disk does.
#[test]
#[cfg(unix)]
fn failed_write_is_an_error_and_count_resumes_after_it() {
    let directory = tempfile::tempdir().unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec queens count 16 --journal j";
    let output = run_script(directory.path(), script);
    assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{output:?}");
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("error: cannot write j: "));
    assert_eq!(run_queens_in(directory.path(), "count 16 --journal j", "").stdout, "14772512\n");
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_fit_a_limited_address_space() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_script(directory.path(), "ulimit -v 1000000; queens count 17 --threads 64");
    assert_eq!(output.stdout, b"95815104\n", "{output:?}");
}

#[test]
fn shard_prints_no_total_and_merge_names_missing_shards() {
    let directory = tempfile::tempdir().unwrap();
    let run_queens = |arguments| run_queens_in(directory.path(), arguments, "");
    assert_eq!(run_queens("count 12 --shard 1/3 --journal a").stdout, "");
    assert_eq!(run_queens("count 12 --shard 3/3 --journal c").stdout, "");
    let output = run_queens("merge a c");
    assert!(output.status == 2 && output.stdout.is_empty(), "{output:?}");
    assert!(output.stderr.contains("run shard 2 of 3 again"), "{output:?}");
    run_queens("count 12 --shard 2/3 --journal b");
    assert_eq!(run_queens("merge a b c").stdout, "14200\n");
}

#[test]
fn constrained_count_has_estimates_shards_and_merge_without_a_solver_name() {
    let directory = tempfile::tempdir().unwrap();
    let run_queens = |arguments: &str| run_queens_in(directory.path(), arguments, "");
    let run_count = |options| run_queens(&format!("count 12 --place b4 --block e5,f9 {options}"));
    let expected = run_count("--solver bits").stdout;
    assert!(expected.trim().parse::<u32>().is_ok_and(|count| (1..14_200).contains(&count)));
    assert!(run_count("--estimate").stdout.starts_with("about "));
    assert_eq!(run_count("--solver split").stdout, expected);
    assert_eq!(run_count("--journal j").stdout, expected);
    run_count("--shard 1/2 --journal a");
    run_count("--shard 2/2 --journal b");
    let output = run_queens("merge a b --audit 3");
    assert!(output.stdout == expected && output.stderr.contains("no published"), "{output:?}");
    for arguments in ["count 12 --journal j", "count 12 --place b4 --journal j"] {
        let output = run_queens(arguments);
        assert!(output.status == 2 && output.stderr.contains("n = 12, puzzle "), "{output:?}");
    }
}

#[test]
fn miscomputed_piece_is_exit_status_1_even_with_closed_stdout() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    fs::write(&path, create_miscomputed_journal()).unwrap();
    for arguments in ["count 10 --journal j", "count 10 --distinct --journal j", "merge j"] {
        let output = run_queens_in(directory.path(), arguments, "");
        assert!(output.status == 1 && output.stdout.is_empty(), "{output:?}");
        assert!(output.stderr.contains("not 3 times the published 724"), "{output:?}");
        assert_eq!(run_with_closed_pipes(directory.path(), arguments), Some(1), "{arguments}");
    }
    let output = run_queens_in(directory.path(), "merge j --audit 10", "");
    assert!(output.status == 1 && output.stderr.contains("j line 4 gives 534"), "{output:?}");
    assert_eq!(fs::read_to_string(&path).unwrap(), create_miscomputed_journal());
}

#[test]
#[cfg(target_os = "linux")]
fn estimate_ignores_and_count_recovers_damaged_automatic_journal() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("queens/count-10.journal");
    let damaged_text = RELEASED_JOURNAL.replace("528", "529");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, &damaged_text).unwrap();
    let output = run_script(directory.path(), "queens count 10 --estimate 2>&1");
    assert!(String::from_utf8(output.stdout).unwrap().contains("9 of 10 pieces done\nabout "));
    assert_eq!(fs::read_to_string(&path).unwrap(), damaged_text);

    let output = run_script(directory.path(), "queens count 10");
    assert_eq!(output.stdout, b"724\n", "{output:?}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("count-10.journal.damaged-1"));
    assert!(!path.exists());
}

#[test]
fn estimate_creates_no_journal() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_queens_in(directory.path(), "count 8 --estimate --journal j", "");
    assert!(output.stdout.starts_with("about ") && output.stdout.contains('±'), "{output:?}");
    assert!(!directory.path().join("j").exists());
}

#[test]
#[cfg(unix)]
fn estimate_reads_locked_journal_and_prints_unsigned_zero() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    fs::write(&path, RELEASED_JOURNAL).unwrap();
    let locked_file = fs::File::open(&path).unwrap();
    locked_file.lock().unwrap();
    let output = run_queens_in(directory.path(), "count 10 --estimate --journal j", "");
    assert!(output.stdout.starts_with("about 0.0 "), "{output:?}");
}

#[test]
fn board_file_is_refused_as_journal() {
    let directory = tempfile::tempdir().unwrap();
    let grid = "....\n".repeat(4);
    fs::write(directory.path().join("board"), &grid).unwrap();
    let output = run_queens_in(directory.path(), "count --board board --journal ./board", "");
    assert!(output.status == 2 && output.stderr.contains("the same file"), "{output:?}");
    assert_eq!(fs::read_to_string(directory.path().join("board")).unwrap(), grid);
}

#[test]
fn invalid_requests_are_refused() {
    crate::assert_refused(&[
        ("count 8 --shard 1/2", "--journal"),
        ("count 8 --shard 0/2 --journal j", "I from 1 to K"),
        ("count 8 --solver bits --estimate", "need the solver `split`"),
        ("count 8 --shard 1/1000001 --journal j", "K at most 1000000"),
        ("count 8,9 --journal j", "for one size"),
        ("count 8 --block a1 --solver gpu", "only open boards"),
        ("count 30 --journal missing-directory/j", "missing-directory/j: "),
    ]);
}

/// The `sh` blocks of `docs/long-counts.md`, with stubs for the two job runners.
#[cfg(unix)]
mod recipes {
    use super::*;

    const MANUAL: &str = include_str!("../../../../docs/long-counts.md");
    const BATCH_SCRIPT: &str = include_str!("../../../../docs/count.sbatch");
    /// Each stub runs its jobs in sequence. Like Slurm, `sbatch` truncates a task's log unless the
    /// script sets `--open-mode=append`.
    const STUBS: &str = r#"
sbatch() {
  [[ $1 == --wait && $2 == --array=1-* ]]
  for task in $(seq "${2#--array=1-}"); do
    grep -qx '#SBATCH --open-mode=append' "$3" || : >"slurm-$task.out"
    SLURM_CPUS_PER_TASK=$(sed -n 's/^#SBATCH --cpus-per-task=//p' "$3") \
      SLURM_ARRAY_TASK_ID=$task bash "${@:3}" >>"slurm-$task.out" 2>&1
  done
}
parallel() {
  local template=()
  while [[ $1 != ::: ]]; do template+=("$1"); shift; done
  for value in "${@:2}"; do "${template[@]//\{\}/$value}"; done
}
"#;

    /// Returns the block that runs `program`, changing only its first line, `n=…`, to `n=14`.
    fn extract_recipe(program: &str) -> String {
        let mut blocks =
            MANUAL.split("```sh\n").skip(1).map(|text| text.split("```").next().unwrap());
        let block = blocks.find(|block| block.contains(&format!("\n{program} "))).unwrap();
        let (size_line, commands) = block.split_once('\n').unwrap();
        assert!(size_line.starts_with("n="), "{block}");
        format!("n=14\n{commands}")
    }

    fn assert_prints_total(directory: &Path, recipe: &str) {
        let output = run_script(directory, &format!("{STUBS}{recipe}"));
        assert!(output.status.success() && output.stdout == b"365596\n", "{output:?}");
    }

    #[test]
    fn slurm_recipe_prints_total_and_can_be_rerun_with_another_shard_count() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("count.sbatch"), BATCH_SCRIPT).unwrap();
        let recipe = extract_recipe("sbatch");
        assert_prints_total(directory.path(), &recipe);
        assert_prints_total(directory.path(), &recipe.replace("64", "8"));
        let log = fs::read_to_string(directory.path().join("slurm-1.out")).unwrap();
        assert!(log.contains("shard 1/64 is complete") && log.contains("shard 1/8 is complete"));
    }

    #[test]
    fn parallel_recipe_prints_total() {
        assert_prints_total(tempfile::tempdir().unwrap().path(), &extract_recipe("parallel"));
    }
}
