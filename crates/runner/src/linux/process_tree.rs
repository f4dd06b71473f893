//! A supervisor's view of its parent and its descendants, through `/proc`.
//!
//! The numbers here are those of `/proc`, which may belong to an outer PID namespace.

use std::fs::{self, File};
use std::io;

use rustix::process::{Pid, Signal, getpid, kill_process, pidfd_send_signal};

pub(super) struct ProcessTree {
    own_id: i32,
    parent_id: i32,
}

/// The fields of `/proc/PID/stat` that are used.
struct ProcessStat {
    is_stopped: bool,
    parent_id: i32,
    resident_page_count: u64,
}

impl ProcessTree {
    pub fn open() -> io::Result<Self> {
        let own_id = fs::read_link("/proc/self")?.to_string_lossy().parse();
        let own_id = own_id.map_err(io::Error::other)?;
        let stat = read_stat(own_id).ok_or(io::Error::other("cannot read /proc/self/stat"))?;
        Ok(Self { own_id, parent_id: stat.parent_id })
    }

    pub fn is_parent_stopped(&self) -> bool {
        read_stat(self.parent_id).is_some_and(|stat| stat.is_stopped)
    }

    /// Calls `visit` on each descendant, before listing its children, until it returns `false`.
    /// A process that is forked or reparented meanwhile may be missed.
    pub fn visit_descendants(&self, mut visit: impl FnMut(i32) -> bool) {
        let mut pending = list_children(self.own_id);
        while let Some(id) = pending.pop()
            && visit(id)
        {
            pending.extend(list_children(id));
        }
    }

    /// Sends `signal` to each descendant, and returns whether every one of them refused it.
    pub fn signal_descendants(&self, signal: Signal) -> bool {
        let is_own_namespace = getpid().as_raw_nonzero().get() == self.own_id;
        let mut visited_count = 0;
        let mut refused_count = 0;
        self.visit_descendants(|id| {
            let result = match Pid::from_raw(id).filter(|_| is_own_namespace) {
                Some(pid) => kill_process(pid, signal).map_err(io::Error::from),
                None => File::open(format!("/proc/{id}"))
                    .and_then(|directory| Ok(pidfd_send_signal(directory, signal)?)),
            };
            visited_count += 1;
            refused_count +=
                usize::from(result.is_err_and(|error| error.raw_os_error() == Some(libc::EPERM)));
            true
        });
        visited_count > 0 && refused_count == visited_count
    }
}

pub(super) fn read_resident_bytes(id: i32) -> u64 {
    read_stat(id).map_or(0, |stat| stat.resident_page_count * rustix::param::page_size() as u64)
}

fn read_stat(id: i32) -> Option<ProcessStat> {
    let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    // The command name, in parentheses, may contain anything. The state is field 3 in proc(5).
    let fields = Vec::from_iter(text.rsplit_once(") ")?.1.split(' '));
    Some(ProcessStat {
        is_stopped: *fields.first()? == "T",
        parent_id: fields.get(1)?.parse().ok()?,
        resident_page_count: fields.get(21)?.parse().ok()?,
    })
}

/// Each thread has its own list of children.
fn list_children(id: i32) -> Vec<i32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
        let text = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(text.split_whitespace().filter_map(|word| word.parse::<i32>().ok()));
    }
    children
}
