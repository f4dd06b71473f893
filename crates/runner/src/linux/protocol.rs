//! The messages on the socket that is a supervisor's standard input.
//!
//! The client sends a [`Request`] as one line of JSON, and then the program's standard input. End
//! of file after that, from an abort or the client's death, kills the program. The supervisor sends
//! one [`Response`] when no process is left. Paths are `OsString`s, which need not be UTF-8.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::readable_paths::list_readable_paths;
use crate::Invocation;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub arguments: Vec<String>,
    pub stdin_bytes: u64,
    pub timeout: Duration,
    pub working_directory: Option<OsString>,
    pub sandbox: Option<SandboxRequest>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SandboxRequest {
    pub environment: Vec<(String, OsString)>,
    pub working_directory: OsString,
    pub writable_directories: Vec<OsString>,
    pub use_mount_namespace: bool,
    pub readable_paths: Vec<OsString>,
    pub max_memory_bytes: u64,
    pub max_file_bytes: u64,
    pub max_process_count: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Response {
    /// `wait_status` is `None` after a timeout or an abort.
    Finished {
        wait_status: Option<i32>,
        elapsed: Duration,
        cpu_time: Duration,
        peak_memory_bytes: u64,
    },
    /// The program was not started, and the request should be repeated without a namespace.
    MountNamespaceUnavailable,
    StartFailed {
        errno: Option<i32>,
    },
    Failed {
        message: String,
    },
}

impl Request {
    pub fn from_invocation(invocation: &Invocation, use_mount_namespace: bool) -> io::Result<Self> {
        let working_directory = invocation.working_directory.as_ref().map(|directory| {
            directory.canonicalize().map(OsString::from).map_err(|error| {
                io::Error::other(format!("working directory {}: {error}", directory.display()))
            })
        });
        let working_directory = working_directory.transpose()?;
        let sandbox = match (&invocation.sandbox, &working_directory) {
            (None, _) => None,
            (Some(_), None) => return Err(io::Error::other("a sandbox needs a working_directory")),
            (Some(sandbox), Some(directory)) => Some(SandboxRequest {
                environment: sandbox.environment.clone(),
                working_directory: directory.clone(),
                writable_directories: vec![directory.clone()],
                use_mount_namespace,
                readable_paths: list_readable_paths(sandbox),
                max_memory_bytes: sandbox.max_memory_bytes,
                max_file_bytes: sandbox.max_file_bytes,
                max_process_count: sandbox.max_process_count,
            }),
        };
        Ok(Self {
            arguments: invocation.arguments.clone(),
            stdin_bytes: invocation.stdin.len() as u64,
            timeout: invocation.timeout,
            working_directory,
            sandbox,
        })
    }
}
