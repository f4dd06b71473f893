//! Running programs without a sandbox.
#![cfg(unix)]

use std::io::Read;
use std::thread;
use std::time::Duration;

use queens_core::Cancel;
use queens_runner::{Error, Execution, Invocation, Termination};

fn create_invocation(script: &str) -> Invocation {
    Invocation::new(["sh", "-c", script].map(String::from).into(), Duration::from_secs(60))
}

fn run_invocation(invocation: &Invocation) -> Execution {
    invocation.run(&Cancel::default()).unwrap()
}

fn get_exit_code(execution: &Execution) -> Option<i32> {
    match execution.termination {
        Termination::Exited(status) => status.code(),
        _ => None,
    }
}

#[test]
fn streams_status_and_working_directory_are_passed() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("name"), "file\n").unwrap();
    let execution = run_invocation(&Invocation {
        stdin: b"8\n".into(),
        working_directory: Some(directory.path().into()),
        ..create_invocation("cat - name; echo warning >&2; exit 7")
    });
    assert_eq!(get_exit_code(&execution), Some(7));
    assert_eq!(execution.stdout.read_tail(100), "8\nfile\n");
    assert_eq!(execution.stderr.read_tail(100), "warning\n");
}

#[test]
fn large_input_may_be_read_or_ignored() {
    let stdin = Vec::from_iter((0..3_000_000_u32).map(|index| (index % 251) as u8));
    let copy = run_invocation(&Invocation { stdin: stdin.clone(), ..create_invocation("cat") });
    let mut stdout = Vec::new();
    copy.stdout.open().read_to_end(&mut stdout).unwrap();
    assert!(stdout == stdin);
    let ignored = run_invocation(&Invocation { stdin, ..create_invocation("true") });
    assert_eq!(get_exit_code(&ignored), Some(0));
}

#[test]
fn a_missing_program_is_a_start_error() {
    for arguments in [vec!["no-such-program".to_owned()], vec![]] {
        let result = Invocation::new(arguments, Duration::from_secs(1)).run(&Cancel::default());
        assert!(matches!(result, Err(Error::Start { .. })), "{result:?}");
    }
}

#[test]
fn an_endless_program_times_out() {
    let timeout = Duration::from_millis(50);
    let execution = run_invocation(&Invocation { timeout, ..create_invocation("sleep 100") });
    assert_eq!(execution.termination, Termination::TimedOut);
    assert!(execution.elapsed >= timeout);
}

#[test]
fn the_output_limit_is_exact() {
    let run_limited =
        |script| run_invocation(&Invocation { max_output_bytes: 4, ..create_invocation(script) });
    assert_eq!(get_exit_code(&run_limited("echo abc")), Some(0));
    for script in ["echo abcd", "yes", "trap '' PIPE; echo abcd; sleep 100"] {
        let execution = run_limited(script);
        assert_eq!(execution.termination, Termination::OutputLimitExceeded, "{script}");
        assert_eq!(execution.stdout.len(), 4);
    }
}

#[test]
fn excess_stderr_keeps_its_head_and_tail() {
    let script = "{ echo first; yes | head -c 5000000; echo last; } >&2";
    let execution =
        run_invocation(&Invocation { max_stderr_bytes: 6, ..create_invocation(script) });
    assert_eq!(get_exit_code(&execution), Some(0));
    let text = execution.stderr.read_tail(usize::MAX);
    assert!(text.starts_with("first\n\n[output omitted]\n") && text.ends_with("y\nlast\n"));
    assert!(text.len() < 20_000);
}

#[test]
fn cancellation_ends_a_running_program() {
    let directory = tempfile::tempdir().unwrap();
    let invocation = Invocation {
        working_directory: Some(directory.path().into()),
        ..create_invocation("touch started; sleep 100")
    };
    let cancel = Cancel::default();
    thread::scope(|scope| {
        let run = scope.spawn(|| invocation.run(&cancel));
        while !directory.path().join("started").exists() && !run.is_finished() {
            thread::sleep(Duration::from_millis(1));
        }
        cancel.cancel();
        assert!(matches!(run.join().unwrap(), Err(Error::Cancelled)));
    });
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;

    #[test]
    fn no_process_is_left_after_setsid_or_a_double_fork() {
        let script = "(sleep 100 & echo $!); setsid sh -c 'sleep 100 & echo $!'";
        let pids = run_invocation(&create_invocation(script)).stdout.read_tail(100);
        assert_eq!(pids.lines().count(), 2);
        for pid in pids.lines() {
            assert!(!std::fs::exists(format!("/proc/{pid}")).unwrap(), "{pid}");
        }
    }

    #[test]
    fn concurrent_runs_do_not_kill_each_others_orphans() {
        thread::scope(|scope| {
            let run = scope.spawn(|| {
                run_invocation(&create_invocation("(setsid sh -c 'sleep 0.3; echo alive' &) | cat"))
            });
            while !run.is_finished() {
                run_invocation(&create_invocation("setsid sleep 100 &"));
            }
            assert_eq!(run.join().unwrap().stdout.read_tail(100), "alive\n");
        });
    }

    #[test]
    fn peak_memory_is_the_programs_own() {
        let _resident = std::hint::black_box(vec![1_u8; 100 << 20]);
        let measure_peak =
            |script| run_invocation(&create_invocation(script)).peak_memory_bytes.unwrap();
        assert!(measure_peak("true") < 10 << 20);
        let peak = measure_peak("dd if=/dev/zero of=/dev/null bs=30M count=1");
        assert!((30 << 20..45 << 20).contains(&peak), "{peak}");
    }

    #[test]
    fn the_program_inherits_no_state_of_the_supervisor() {
        let arguments = ["grep", "-a", "-h", "-e", "^SigBlk", "-e", "QUEENS_RUN_SUPERVISOR="];
        let files = ["/proc/self/status", "/proc/self/environ"];
        let arguments = arguments.into_iter().chain(files).map(String::from).collect();
        let execution = run_invocation(&Invocation::new(arguments, Duration::from_secs(60)));
        assert_eq!(execution.stdout.read_tail(100), "SigBlk:\t0000000000000000\n");
    }
}
