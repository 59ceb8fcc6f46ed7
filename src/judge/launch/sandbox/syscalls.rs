//! The seccomp filter, which refuses the system calls that Landlock does not govern.

use std::collections::BTreeMap;

use landlock::ABI;
use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use crate::judge::launch::process::GroupId;

// These have the same value on every architecture, but `libc` does not define them for all.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: u64 = 15;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;

/// The calls that can open sockets, including through io_uring.
const NETWORK: &[c_long] = &[libc::SYS_socket, libc::SYS_io_uring_setup];

/// The calls that change a file's mode, owner, times or attributes, which Landlock always allows.
const FILE_METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
];

/// The older forms of the metadata calls, which only x86-64 still has.
#[cfg(target_arch = "x86_64")]
const OLD_FILE_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_FILE_METADATA: &[c_long] = &[];

/// The calls that reach other processes' memory or the user's keyrings, or that allocate memory
/// which outlives a run or escapes its limit.
const SHARED_STATE: &[c_long] = &[
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semctl,
];

const SIGNALS: &[c_long] = &[
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
];

/// The filter for programs in `group`, on a kernel whose Landlock has the version `abi`.
pub fn filter(abi: ABI, group: GroupId) -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};

    let mut denied = DenyList::default();
    for calls in [NETWORK, FILE_METADATA, OLD_FILE_METADATA, SHARED_STATE] {
        denied.always(calls);
    }
    #[allow(clippy::unnecessary_cast, reason = "the type of a request differs between C libraries")]
    for request in [libc::FS_IOC_SETFLAGS as u64, FS_IOC_FSSETXATTR] {
        denied.when(libc::SYS_ioctl, 1, Eq, request)?;
    }
    // A datagram socket from `socketpair` could still send to any other Unix socket. `SOCK_RAW`
    // gives a datagram socket too.
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        denied.when(libc::SYS_socketpair, 1, MaskedEq(0xf), kind as u64)?;
    }
    denied.when(libc::SYS_prlimit64, 0, Ne, 0)?;
    // A program cannot leave its process group, so killing the group ends all that it started.
    denied.always(&[libc::SYS_setsid]);
    denied.when(libc::SYS_setpgid, 1, Ne, group.0 as u64)?;

    if abi < ABI::V3 {
        // Before V3, Landlock does not govern truncation, which even a read-only `open` can do.
        denied.always(&[libc::SYS_truncate, libc::SYS_openat2]);
        let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
        for flags in [libc::O_RDONLY | libc::O_TRUNC, libc::O_ACCMODE | libc::O_TRUNC] {
            denied.when(libc::SYS_openat, 2, MaskedEq(mask), flags as u64)?;
            #[cfg(target_arch = "x86_64")]
            denied.when(libc::SYS_open, 1, MaskedEq(mask), flags as u64)?;
        }
    }
    if abi < ABI::V6 {
        // Before V6, Landlock does not govern signals. Process 0 means the program's own group.
        denied.always(SIGNALS);
        denied.when(libc::SYS_kill, 0, Ne, 0)?;
        for command in [libc::F_SETOWN as u64, F_SETOWN_EX] {
            denied.when(libc::SYS_fcntl, 1, Eq, command)?;
        }
    }
    denied.compile()
}

/// The refused calls. A call with no rules is always refused; any other only if a rule matches.
#[derive(Default)]
struct DenyList(BTreeMap<i64, Vec<SeccompRule>>);

#[allow(clippy::unnecessary_cast, reason = "`c_long` has 32 bits on some targets")]
impl DenyList {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call as i64, Vec::new())));
    }

    /// Refuses `call` if `comparison` holds between its argument number `argument` and `value`.
    fn when(
        &mut self,
        call: c_long,
        argument: u8,
        comparison: SeccompCmpOp,
        value: u64,
    ) -> Result<(), BackendError> {
        let test = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?;
        self.0.entry(call as i64).or_default().push(SeccompRule::new(vec![test])?);
        Ok(())
    }

    fn compile(self) -> Result<BpfProgram, BackendError> {
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        let architecture = std::env::consts::ARCH.try_into()?;
        let filter =
            SeccompFilter::new(self.0, SeccompAction::Allow, refusal.clone(), architecture)?;
        let mut program = refusing_x32(refusal).to_vec();
        program.extend(BpfProgram::try_from(filter)?);
        Ok(program)
    }
}

/// Returns instructions that refuse all x32 calls. On x86-64 each call has a second number for the
/// x32 ABI, which the deny list would miss.
fn refusing_x32(refusal: SeccompAction) -> [sock_filter; 3] {
    use libc::{BPF_ABS, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
    const FIRST_X32_CALL: u32 = 0x4000_0000;
    let instruction = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let load_call_number = instruction(BPF_LD | BPF_W | BPF_ABS, 0);
    let skip_next_if_native =
        sock_filter { jf: 1, ..instruction(BPF_JMP | BPF_JGE, FIRST_X32_CALL) };
    [load_call_number, skip_next_if_native, instruction(BPF_RET, refusal.into())]
}
