//! Signals and inherited process state, while a program runs.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::QUEENS;

/// Starts a grandchild in a new session, and prints the count for n = 4 once the file `go` exists.
const PROGRAM: &str = "setsid sleep 100 & echo $! >new; mv new pid
    until [ -e go ]; do sleep 0.01; done; echo 2";

/// A `queens test` whose program is running.
struct RunningTest {
    directory: TempDir,
    queens: Child,
    grandchild_pid: String,
}

impl RunningTest {
    /// `wrapper` is a command that executes its arguments.
    fn start(wrapper: &[&str], timeout: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let queens = Command::new("env")
            .args(wrapper)
            .args([QUEENS, "test", "--sizes", "4..4", "--timeout", timeout, "--"])
            .args(["sh", "-c", PROGRAM])
            .current_dir(&directory)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let pid_path = directory.path().join("pid");
        wait_until(|| pid_path.exists());
        let grandchild_pid = fs::read_to_string(pid_path).unwrap().trim().into();
        Self { directory, queens, grandchild_pid }
    }

    fn send_signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.queens.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Returns the letter of the grandchild's state, or `None` if it no longer exists.
    fn read_grandchild_state(&self) -> Option<char> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.grandchild_pid)).ok()?;
        stat.rsplit_once(") ")?.1.chars().next()
    }

    /// Lets the program finish, and returns the exit status of `queens`.
    fn finish(mut self) -> Option<i32> {
        fs::write(self.directory.path().join("go"), "").unwrap();
        self.queens.wait().unwrap().code()
    }
}

impl Drop for RunningTest {
    fn drop(&mut self) {
        let _ = self.queens.kill();
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "the condition is still false after 30 s");
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn no_process_survives_a_terminating_signal() {
    for (signal, expected_status) in
        [("INT", Some(130)), ("TERM", Some(130)), ("QUIT", Some(130)), ("KILL", None)]
    {
        let mut test = RunningTest::start(&[], "100s");
        test.send_signal(signal);
        assert_eq!(test.queens.wait().unwrap().code(), expected_status, "{signal}");
        wait_until(|| test.read_grandchild_state().is_none());
    }
}

#[test]
fn hangup_stays_ignored_under_nohup() {
    let test = RunningTest::start(&["nohup"], "100s");
    test.send_signal("HUP");
    assert_eq!(test.finish(), Some(0));
}

#[test]
fn stop_suspends_the_program_and_its_timeout() {
    let test = RunningTest::start(&[], "3s");
    test.send_signal("STOP");
    wait_until(|| test.read_grandchild_state() == Some('T'));
    thread::sleep(Duration::from_millis(3100));
    test.send_signal("CONT");
    assert_eq!(test.finish(), Some(0));
}

#[test]
fn inherited_ignored_sigchld_does_not_lose_the_exit_status() {
    let test = RunningTest::start(&["bash", "-c", "trap '' CHLD; exec \"$@\"", "bash"], "100s");
    assert_eq!(test.finish(), Some(0));
}

#[test]
fn test_passes_as_pid_1() {
    let run_as_pid_1 = |arguments: &[&str]| {
        Command::new("unshare")
            .args(["--map-root-user", "--pid", "--fork"])
            .args(arguments)
            .output()
    };
    // Containers and some distributions forbid namespaces.
    if run_as_pid_1(&["true"]).is_ok_and(|output| output.status.success()) {
        let script = "setsid sleep 100 & echo 2";
        let output = run_as_pid_1(&[QUEENS, "test", "--sizes", "4..4", "--", "sh", "-c", script]);
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }
}
