//! A seccomp filter for what Landlock does not cover on every supported kernel.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

const DENIED_SYSCALLS: [libc::c_long; 9] = [
    // Every protocol. A Unix socket to Docker or systemd would be a way out of the sandbox.
    libc::SYS_socket,
    // Its operations, which include `socket`, bypass seccomp.
    libc::SYS_io_uring_setup,
    // Kernel objects that outlive a run, or are shared with the user's other processes.
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
];
/// The bits of `socketpair`'s second argument that are the type, without flags.
const SOCKET_TYPE_MASK: u64 = 0xf;
/// x86-64 kernels may accept a second numbering of the system calls, with this bit set.
#[cfg(target_arch = "x86_64")]
const X32_SYSCALL_BIT: i64 = 0x4000_0000;

/// Builds a filter that fails the denied calls with `EACCES`.
pub(super) fn build_filter() -> io::Result<BpfProgram> {
    let name = std::env::consts::ARCH;
    let architecture = TargetArch::try_from(name)
        .map_err(|_| io::Error::other(format!("the sandbox does not support {name} processors")))?;
    compile_rules(architecture).map_err(io::Error::other)
}

fn compile_rules(architecture: TargetArch) -> Result<BpfProgram, BackendError> {
    let create_rule = |argument_index, operator, value| {
        let condition =
            SeccompCondition::new(argument_index, SeccompCmpArgLen::Dword, operator, value)?;
        SeccompRule::new(vec![condition])
    };
    let match_socket_type =
        |kind: i32| create_rule(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), kind as u64);
    let mut rules = Vec::from_iter(DENIED_SYSCALLS.map(|syscall| (syscall, Vec::new())));
    // A datagram socket can send to any path. The kernel treats a raw Unix socket as one.
    let datagram_rules =
        vec![match_socket_type(libc::SOCK_DGRAM)?, match_socket_type(libc::SOCK_RAW)?];
    rules.push((libc::SYS_socketpair, datagram_rules));
    // Changing the limits of another process, such as the supervisor. PID 0 is the caller.
    rules.push((libc::SYS_prlimit64, vec![create_rule(0, SeccompCmpOp::Ne, 0)?]));
    #[cfg(target_arch = "x86_64")]
    for (syscall, conditions) in rules.clone() {
        rules.push((syscall | X32_SYSCALL_BIT, conditions));
    }
    #[allow(clippy::useless_conversion, reason = "`c_long` has 32 bits on some targets")]
    let rules = BTreeMap::from_iter(rules.into_iter().map(|(number, list)| (number.into(), list)));
    let denial = SeccompAction::Errno(libc::EACCES as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, denial, architecture)?.try_into()
}
