//! The sandbox, against files, processes and listeners that each test sets up.
//!
//! Each denied action is also run without the sandbox, to show that it would otherwise succeed.
//! On a kernel without a sandbox, the tests check that a sandboxed run is refused.
#![cfg(target_os = "linux")]

use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use queens_core::Cancel;
use queens_runner::{Execution, Invocation, Sandbox, Termination};
use tempfile::TempDir;

/// A directory with `work/`, `tools/tool`, `tools/class/secret` and `outside`.
struct Fixture {
    root: TempDir,
    sandbox: Sandbox,
}

impl Fixture {
    /// Returns `None` if the system has no sandbox.
    fn create() -> Option<Self> {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        fs::create_dir_all(root.path().join("tools/class")).unwrap();
        for name in ["tools/tool", "tools/class/secret", "outside"] {
            fs::write(root.path().join(name), name).unwrap();
        }
        symlink("class", root.path().join("tools/link")).unwrap();
        let sandbox = Sandbox {
            environment: vec![("PATH".into(), "/usr/bin:/bin".into())],
            readable_paths: vec![root.path().join("tools"), env::current_exe().unwrap()],
            denied_paths: vec![root.path().join("tools/class")],
            ..Sandbox::default()
        };
        let fixture = Self { root, sandbox };
        if Sandbox::check_support().is_err() {
            assert!(fixture.create_invocation("true").run(&Cancel::default()).is_err());
            return None;
        }
        Some(fixture)
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn create_invocation(&self, script: &str) -> Invocation {
        let arguments = ["sh", "-c", script].map(String::from).into();
        Invocation {
            working_directory: Some(self.get_path("work")),
            sandbox: Some(self.sandbox.clone()),
            ..Invocation::new(arguments, Duration::from_secs(60))
        }
    }

    fn run_script(&self, script: &str) -> Execution {
        self.create_invocation(script).run(&Cancel::default()).unwrap()
    }

    fn assert_allowed(&self, script: &str) {
        let execution = self.run_script(script);
        assert!(is_success(&execution), "{script}: {}", execution.stderr.read_tail(500));
    }

    fn assert_denied(&self, script: &str) {
        assert!(!is_success(&self.run_script(script)), "sandboxed: {script}");
        let unconfined = Invocation { sandbox: None, ..self.create_invocation(script) };
        assert!(is_success(&unconfined.run(&Cancel::default()).unwrap()), "unconfined: {script}");
    }
}

fn is_success(execution: &Execution) -> bool {
    matches!(execution.termination, Termination::Exited(status) if status.success())
}

#[test]
fn only_the_working_directory_is_writable() {
    let Some(fixture) = Fixture::create() else { return };
    fixture.assert_allowed("mkdir a b && echo x > a/f && mv a/f b && chmod +x b/f && rm -r a b");
    fixture.assert_allowed("mktemp && echo > /dev/null && echo > /dev/stdout && cat /dev/stdin");
    for script in [
        "echo x >> ../outside",
        "echo x > ../tools/tool",
        "truncate -s 0 ../outside",
        "mkdir ../new",
        "ln ../outside hard-link",
        "rm ../tools/tool",
    ] {
        fixture.assert_denied(script);
    }
}

#[test]
fn only_listed_paths_are_readable() {
    let Some(mut fixture) = Fixture::create() else { return };
    fixture.assert_allowed("cat ../tools/tool");
    for script in [
        "cat ../outside",
        "ls ..",
        "cat ../tools/class/secret",
        "cat ../tools/link/secret",
        "ls ../tools/class",
        "ln -sf ../outside link && cat link",
    ] {
        fixture.assert_denied(script);
    }
    fixture.assert_denied(&format!("cat /proc/{}/environ > /dev/null", std::process::id()));
    fixture.sandbox.readable_paths.push(fixture.get_path("tools/class/secret"));
    fixture.assert_allowed("cat ../tools/class/secret");
}

#[test]
fn a_mount_namespace_denies_chmod_and_gives_private_shared_memory() {
    let Some(fixture) = Fixture::create() else { return };
    let namespace = fixture.run_script("readlink /proc/self/ns/mnt").stdout.read_tail(100);
    let has_namespace = fs::read_link("/proc/self/ns/mnt").unwrap() != *namespace.trim();
    let name = format!("/dev/shm/queens-test-{}", std::process::id());
    assert_eq!(is_success(&fixture.run_script(&format!("echo x > {name}"))), has_namespace);
    assert!(!fs::exists(name).unwrap());
    fixture.run_script("chmod 0 ../outside");
    let mode = fs::metadata(fixture.get_path("outside")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777 != 0, has_namespace);
}

#[test]
fn the_environment_has_only_the_given_variables() {
    let Some(fixture) = Fixture::create() else { return };
    let invocation = Invocation { arguments: vec!["env".into()], ..fixture.create_invocation("") };
    let directory = fixture.get_path("work").canonicalize().unwrap();
    assert_eq!(
        invocation.run(&Cancel::default()).unwrap().stdout.read_tail(1000),
        format!("HOME={0}\nPATH=/usr/bin:/bin\nTMPDIR={0}\n", directory.display())
    );
}

/// Runs itself as the sandboxed program, so that it needs no network tool.
#[test]
fn sockets_cannot_reach_a_local_listener() {
    if let Ok(target) = env::var("SANDBOX_TEST_TARGET") {
        let result = match target.split_once(' ').unwrap() {
            ("tcp", address) => TcpStream::connect(address).map(drop),
            ("udp", address) => UdpSocket::bind("127.0.0.1:0")
                .and_then(|socket| socket.send_to(b"x", address).map(drop)),
            (_, path) => UnixStream::connect(path).map(drop),
        };
        return result.unwrap();
    }
    let Some(fixture) = Fixture::create() else { return };
    let tcp_listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix_listener = UnixListener::bind(fixture.get_path("socket")).unwrap();
    let create_script = |target: &str| {
        let executable = env::current_exe().unwrap();
        format!("SANDBOX_TEST_TARGET='{target}' '{}' sockets_cannot 2>&1", executable.display())
    };
    let tcp_script = create_script(&format!("tcp {}", tcp_listener.local_addr().unwrap()));
    let report = fixture.run_script(&tcp_script).stdout.read_tail(10_000);
    assert!(report.contains("PermissionDenied"), "{report}");
    tcp_listener.set_nonblocking(true).unwrap();
    assert_eq!(tcp_listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    fixture.assert_denied(&tcp_script);
    fixture.assert_denied(&create_script(&format!("udp {}", udp_socket.local_addr().unwrap())));
    fixture.assert_denied(&create_script("unix ../socket"));
}

#[test]
fn signals_stay_inside_from_linux_6_12() {
    let Some(fixture) = Fixture::create() else { return };
    fixture.assert_allowed("sleep 100 & kill $!");
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap();
    let version = Vec::from_iter(release.split('.').map_while(|part| part.parse::<u32>().ok()));
    if version >= vec![6, 12] {
        let mut outsider = Command::new("sleep").arg("100").spawn().unwrap();
        fixture.assert_denied(&format!("kill {}", outsider.id()));
        outsider.wait().unwrap();
    }
}

#[test]
fn memory_and_file_size_are_limited() {
    let Some(mut fixture) = Fixture::create() else { return };
    fixture.sandbox.max_memory_bytes = 40 << 20;
    fixture.sandbox.max_file_bytes = 1000;
    fixture.assert_allowed("dd if=/dev/zero of=/dev/null bs=15M count=1");
    fixture.assert_denied("ulimit -d unlimited; dd if=/dev/zero of=/dev/null bs=50M count=1");
    fixture.assert_allowed("head -c 1000 /dev/zero > file");
    fixture.assert_denied("head -c 1001 /dev/zero > file");
    let script = "for i in 1 2 3 4; do dd if=/dev/zero bs=15M count=1 | sleep 100 & done; wait";
    let stderr = fixture.run_script(script).stderr.read_tail(1000);
    assert!(stderr.contains("killed by the sandbox: more than 40 MiB of memory"), "{stderr}");
}

#[test]
fn too_many_processes_are_all_killed() {
    let Some(mut fixture) = Fixture::create() else { return };
    fixture.sandbox.max_process_count = 5;
    let execution =
        fixture.run_script("for i in 1 2 3 4 5 6 7 8; do setsid sleep 100 & echo $!; done; wait");
    assert!(execution.stderr.read_tail(1000).contains("more than 5 processes"));
    let pids = execution.stdout.read_tail(1000);
    assert!(pids.lines().count() >= 4);
    assert!(pids.lines().all(|pid| !fs::exists(format!("/proc/{pid}")).unwrap()));
}

#[test]
fn default_limits_are_those_of_the_manual() {
    assert_eq!(Sandbox::default().max_process_count, 256);
    let Some(fixture) = Fixture::create() else { return };
    let limits = fixture.run_script("cat /proc/self/limits").stdout.read_tail(10_000);
    for (name, expected) in
        [("data size", 2u64 << 30), ("file size", 256 << 20), ("core file size", 0)]
    {
        let line = limits.lines().find_map(|line| line.strip_prefix(&format!("Max {name}")));
        let hard_limit = line.unwrap().split_whitespace().nth(1).unwrap();
        assert_eq!(hard_limit, expected.to_string(), "{name}");
    }
}
