//! Confines a program with Linux's Landlock and seccomp, which need no root.
//!
//! Both restrict only the calling thread and whatever it starts, so the rest of this process keeps
//! its rights. Installing a seccomp filter takes half as long as a whole run, so it is installed
//! once, on a long-lived thread. For each program, that thread starts a short-lived thread, which
//! adds the Landlock rules for files and spawns the program.

mod syscalls;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

use landlock::{
    ABI, Access, AccessFs, LandlockStatus, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use parking_lot::Mutex;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::process::GroupId;

/// The newest version of Landlock whose features are used.
const NEWEST_ABI: ABI = ABI::V6;
/// The largest file that a program may write: enough for an executable with a big initialised
/// array.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// What every program may read, as glob patterns. `/proc` is left out because it shows other
/// processes' commands, and most of `/etc` because root could read secrets there.
const SYSTEM_PATHS: [&str; 24] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib*",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/sys/devices/system/cpu",
    "/dev/*random",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/ld-musl-*",
    "/etc/localtime",
    "/etc/passwd",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
    "/etc/fonts",
    "/etc/clang",
    "/etc/java*",
    "/etc/python*",
    "/etc/matplotlibrc",
    "/etc/perl",
    "/etc/php*",
];

/// Those of the [`SYSTEM_PATHS`] that exist, opened once for all runs.
static SYSTEM: LazyLock<Vec<PathFd>> = LazyLock::new(|| {
    let patterns = SYSTEM_PATHS.iter().filter_map(|pattern| glob::glob(pattern).ok());
    let paths = patterns.flatten().flatten().filter_map(|path| fs::canonicalize(path).ok());
    let is_granted_already =
        |path: &PathBuf| path.parent().is_some_and(|up| up.starts_with("/usr"));
    paths
        .filter(|path| !is_granted_already(path))
        .filter_map(|path| PathFd::new(path).ok())
        .collect()
});

/// Starts confined programs in one process group.
pub struct Sandbox {
    abi: ABI,
    /// Sends work to the thread that holds the seccomp filter. Dropping it ends that thread.
    tasks: Sender<Box<dyn FnOnce() + Send>>,
    /// The paths under `/mnt` in the latest program's rules, kept open. On WSL2's Windows drives, a
    /// rule reportedly works only while its path stays open.
    open_paths: Mutex<Vec<PathFd>>,
}

impl Sandbox {
    /// Creates a sandbox for the programs of `group`, or says why this system cannot.
    pub fn new(group: GroupId) -> io::Result<Self> {
        Self::for_abi(kernel_abi()?.min(NEWEST_ABI), group)
    }

    fn for_abi(abi: ABI, group: GroupId) -> io::Result<Self> {
        let filter = syscalls::filter(abi, group).map_err(io::Error::other)?;
        let (tasks, received) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        thread::Builder::new().spawn(move || received.into_iter().for_each(|task| task()))?;
        let sandbox = Self { abi, tasks, open_paths: Mutex::default() };
        sandbox.on_filtered_thread(move || {
            // Root's capabilities would let a program change the system without opening a file.
            let none = CapabilitySet::empty();
            set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            seccompiler::apply_filter(&filter).map_err(io::Error::other)
        })?;
        Ok(sandbox)
    }

    /// Starts `command`, which may write in `scratch`, and read `scratch`, system files and
    /// `readable`.
    pub fn spawn(
        &self,
        mut command: Command,
        scratch: &Path,
        readable: &[PathBuf],
    ) -> io::Result<Child> {
        let rules = self.rules_for_files(scratch, readable).map_err(io::Error::other)?;
        let child = self.on_filtered_thread(|| {
            on_new_thread(move || {
                rules.restrict_self().map_err(io::Error::other)?;
                command.spawn()
            })
        })?;
        let limit = Rlimit { current: Some(MAX_FILE_BYTES), maximum: Some(MAX_FILE_BYTES) };
        // This fails if the program has ended already, or has a lower limit.
        let _ = prlimit(Some(Pid::from_child(&child)), Resource::Fsize, limit);
        Ok(child)
    }

    /// Runs `work` on the thread that holds the seccomp filter, and waits for its result.
    fn on_filtered_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let (reply, outcome) = mpsc::sync_channel(1);
        let _ = self.tasks.send(Box::new(move || _ = reply.send(work())));
        outcome.recv().map_err(io::Error::other)?
    }

    fn rules_for_files(
        &self,
        scratch: &Path,
        readable: &[PathBuf],
    ) -> Result<RulesetCreated, RulesetError> {
        let all = AccessFs::from_all(self.abi);
        let read = AccessFs::from_read(self.abi);
        let mut rules = Ruleset::default().handle_access(all)?;
        if self.abi >= ABI::V6 {
            rules = rules.scope(Scope::from_all(self.abi))?;
        }
        let mut rules = rules.create()?;
        let paths = readable.iter().map(PathBuf::as_path).chain([scratch]);
        let on_drives = paths.filter(|path| path.starts_with("/mnt"));
        *self.open_paths.lock() = on_drives.filter_map(|path| PathFd::new(path).ok()).collect();
        for path in SYSTEM.iter() {
            rules = rules.add_rule(PathBeneath::new(path, read))?;
        }
        rules
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], all))
    }
}

/// The version of Landlock that the running kernel has.
fn kernel_abi() -> io::Result<ABI> {
    let restrict =
        || Ruleset::default().handle_access(AccessFs::Execute)?.create()?.restrict_self();
    match on_new_thread(|| restrict().map_err(io::Error::other))?.landlock {
        LandlockStatus::Available { effective_abi, .. } => Ok(effective_abi),
        LandlockStatus::NotEnabled => Err(io::Error::other("this kernel has Landlock turned off")),
        LandlockStatus::NotImplemented => Err(io::Error::other("this kernel has no Landlock")),
    }
}

/// Runs `work` on a temporary thread, so that any restriction it applies ends with that thread.
fn on_new_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let outcome = thread::Builder::new().spawn_scoped(scope, work)?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use super::*;

    /// A C program that tries what only newer Landlock versions block, and prints what worked.
    const PROBE: &str = r#"
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        int main(int count, char **words) {
            if (truncate(words[1], 0) == 0) puts("truncate");
            if (open(words[1], O_RDONLY | O_TRUNC) >= 0) puts("O_TRUNC");
            if (kill(getppid(), 0) == 0) puts("kill");
            if (open(words[1], O_RDONLY) >= 0 && fopen("own", "w") && fopen("own", "w")) puts("done");
        }"#;

    #[test]
    fn the_filter_makes_up_for_what_an_older_landlock_lacks() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("a.c"), PROBE).unwrap();
        fs::write(path("notes"), "mine").unwrap();
        fs::create_dir(path("scratch")).unwrap();
        assert!(Command::new("cc").arg("a.c").current_dir(&folder).status().unwrap().success());
        // A kernel without Landlock has nothing to test; `judge` refuses to run there.
        let newest = kernel_abi().unwrap_or(ABI::Unsupported);
        for abi in [ABI::V1, ABI::V3, ABI::V6].into_iter().filter(|&abi| abi <= newest) {
            let mut command = Command::new(path("a.out"));
            command.arg(path("notes")).current_dir(path("scratch")).stdout(Stdio::piped());
            let sandbox = Sandbox::for_abi(abi, GroupId::NEW).unwrap();
            let child = sandbox.spawn(command, &path("scratch"), &[path("")]).unwrap();
            assert_eq!(child.wait_with_output().unwrap().stdout, b"done\n", "{abi:?}");
            assert_eq!(fs::read(path("notes")).unwrap(), b"mine");
        }
    }
}
