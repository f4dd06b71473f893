//! The sandbox's restrictions: prepared in the supervisor, applied between `fork` and `exec`.

use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
use seccompiler::BpfProgram;

use super::protocol::SandboxRequest;
use super::syscall_filter;
use crate::os;

/// The first version that can deny truncation, from Linux 6.2.
const MIN_LANDLOCK_VERSION: u32 = 3;
/// The rights to handle. Those that an older kernel lacks are left out.
const LANDLOCK_ABI: ABI = ABI::V6;
const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];
/// How many threads the user may have above the system's total at the start of a run. This bounds
/// a fork bomb between two of the supervisor's process counts.
const MAX_ADDED_THREADS: u64 = 4096;

pub(crate) fn check_sandbox_support() -> Result<(), String> {
    let version = os::get_landlock_version().map_err(|error| {
        format!("the sandbox needs Landlock, which this kernel or container lacks: {error}")
    })?;
    if version < MIN_LANDLOCK_VERSION {
        return Err(format!(
            "the sandbox needs Landlock version {MIN_LANDLOCK_VERSION} (Linux 6.2), and this \
             kernel has version {version}"
        ));
    }
    if !super::is_supervisor_supported() {
        return Err("the sandbox needs /proc, with its lists of child processes".into());
    }
    syscall_filter::build_filter().map(drop).map_err(|error| error.to_string())
}

pub(super) struct Confinement {
    ruleset: RulesetCreated,
    syscall_filter: BpfProgram,
    limits: Vec<(Resource, u64)>,
}

impl Confinement {
    pub fn prepare(request: &SandboxRequest) -> io::Result<Self> {
        let mut limits = vec![
            (Resource::Data, request.max_memory_bytes),
            (Resource::Fsize, request.max_file_bytes),
            (Resource::Core, 0),
        ];
        limits.extend(
            read_system_thread_count().map(|count| (Resource::Nproc, count + MAX_ADDED_THREADS)),
        );
        Ok(Self {
            ruleset: build_ruleset(request).map_err(io::Error::other)?,
            syscall_filter: syscall_filter::build_filter()?,
            limits,
        })
    }

    /// Restricts the calling process and all of its future descendants, irrevocably.
    pub fn apply(self) -> io::Result<()> {
        // Landlock does not restrict files that are already open.
        os::close_inherited_descriptors_on_exec()?;
        for (resource, limit) in self.limits {
            let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        // Root could otherwise raise the limits or load a kernel module. It keeps its access to
        // other users' files, which Landlock confines. `no_new_privs` keeps `exec` from adding more.
        let retained = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
        let inheritable = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets { effective: retained, permitted: retained, inheritable },
        )?;
        let status = self.ruleset.restrict_self().map_err(io::Error::other)?;
        if status.ruleset == RulesetStatus::NotEnforced || !status.no_new_privs {
            return Err(io::Error::from_raw_os_error(libc::EOPNOTSUPP));
        }
        seccompiler::apply_filter(&self.syscall_filter).map_err(io::Error::other)
    }
}

fn build_ruleset(request: &SandboxRequest) -> Result<RulesetCreated, RulesetError> {
    let all_rights = AccessFs::from_all(LANDLOCK_ABI);
    let directory_rights = all_rights & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let device_rights = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    Ruleset::default()
        .handle_access(all_rights)?
        .handle_access(AccessNet::from_all(LANDLOCK_ABI))?
        .scope(Scope::from_all(LANDLOCK_ABI))?
        .create()?
        .add_rules(path_beneath_rules(&request.readable_paths, AccessFs::from_read(LANDLOCK_ABI)))?
        .add_rules(path_beneath_rules(WRITABLE_DEVICES, device_rights))?
        .add_rules(path_beneath_rules(&request.writable_directories, directory_rights))
}

/// Reads the `total` of the `running/total` field of `/proc/loadavg`.
fn read_system_thread_count() -> Option<u64> {
    let text = fs::read_to_string("/proc/loadavg").ok()?;
    text.split_once('/')?.1.split(' ').next()?.parse().ok().filter(|&count| count > 0)
}
