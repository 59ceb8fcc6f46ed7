//! Starts, measures, suspends and kills a program together with its descendants. Unix and Windows
//! each have an implementation.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
pub use windows::*;

/// The process group that a program is started in.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(unix), allow(dead_code))]
pub struct GroupId(pub i32);

impl GroupId {
    /// A new group, which the program leads.
    #[cfg(any(test, not(target_os = "linux")))]
    pub const NEW: Self = Self(0);
}

/// The memory use of a program and the processes that it started.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The bytes that are in physical memory.
    pub resident: u64,
    /// The bytes that have been allocated, whether or not they were touched.
    pub allocated: u64,
}

/// Makes termination signals set `is_interrupted` instead of ending us, so that we can clean up.
pub fn catch_interrupts(is_interrupted: &Arc<AtomicBool>) -> io::Result<()> {
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(is_interrupted))?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(is_interrupted))?;
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::collections::HashSet;
    use std::fs::{self, File};
    use std::io;
    use std::os::unix::fs::{FileExt, PermissionsExt};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};
    use std::thread;

    use parking_lot::{Mutex, RwLock};
    use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
    use signal_hook::consts::{SIGTSTP, SIGTTIN};
    use signal_hook::iterator::Signals;

    use super::{GroupId, Memory};

    /// Read-locked while a program is started and its group recorded, and write-locked while all
    /// programs are stopped. Otherwise a program that had only just started could miss the signal.
    static STARTING: RwLock<()> = RwLock::new(());

    /// The process groups of the programs that are running.
    static RUNNING_GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

    fn signal_all(groups: &[Pid], signal: Signal) {
        groups.iter().for_each(|&group| _ = process::kill_process_group(group, signal));
    }

    /// Keeps the programs stopped while `stop` suspends this process. The terminal does not stop
    /// them, since they are in other process groups, and nothing would enforce their limits
    /// meanwhile.
    pub fn with_programs_stopped<T>(stop: impl FnOnce() -> T) -> T {
        let _no_starts = STARTING.write();
        let groups = RUNNING_GROUPS.lock();
        signal_all(&groups, Signal::STOP);
        let outcome = stop();
        signal_all(&groups, Signal::CONT);
        outcome
    }

    /// Makes the signal that Ctrl-Z sends stop the programs together with this process.
    pub fn suspend_programs_with_us() -> io::Result<()> {
        let mut signals = Signals::new([SIGTSTP])?;
        thread::spawn(move || {
            for _ in signals.forever() {
                // SIGTTIN, like SIGTSTP but unlike SIGSTOP, is ignored if no shell could resume us.
                let _ = with_programs_stopped(|| signal_hook::low_level::raise(SIGTTIN));
            }
        });
        Ok(())
    }

    /// On Linux, makes this process the parent of every orphan, so that it can find and end them.
    pub fn adopt_orphans() -> io::Result<()> {
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(())
    }

    /// Keeps crashes of this process's children from reaching the system's crash reporter.
    ///
    /// When Linux pipes core dumps to a reporter, it ignores a limit of 0; only a limit of 1 stops
    /// them. We set our own limit for children to inherit, since a child may crash before its limit
    /// could be set.
    pub fn prevent_core_dumps() {
        let limit = Rlimit { current: Some(1), maximum: Some(1) };
        // This fails only if the hard limit is already 0, which we may not raise.
        let _ = process::setrlimit(Resource::Core, limit);
    }

    /// A running program and its descendants. Dropping this kills them all.
    pub struct ProcessTree {
        pub child: Child,
        /// The process group that the program was started in, and the group that it may create
        /// itself.
        groups: Vec<Pid>,
        /// The processes that are known to be in other groups, so that each is looked up only once.
        unrelated: HashSet<Pid>,
    }

    impl ProcessTree {
        /// Starts `command` in `group` by calling `spawn`.
        pub fn start(
            mut command: Command,
            group: GroupId,
            spawn: impl FnOnce(Command) -> io::Result<Child>,
        ) -> io::Result<Self> {
            command.process_group(group.0);
            let _starting = STARTING.read();
            let child = spawn(command)?;
            let groups: Vec<_> =
                Pid::from_raw(group.0).into_iter().chain([Pid::from_child(&child)]).collect();
            RUNNING_GROUPS.lock().extend(&groups);
            Ok(Self { child, groups, unrelated: HashSet::new() })
        }

        /// Returns the total memory of the tree's processes, or zero on a system without `/proc`.
        pub fn memory(&mut self) -> Memory {
            /// The indices of two page counts among the fields of `/proc/PID/statm`.
            const RESIDENT: usize = 1;
            const DATA: usize = 5;
            let is_own = |&id: &Pid| {
                let is_own = !self.unrelated.contains(&id)
                    && ProcessStat::of(id).is_some_and(|stat| self.groups.contains(&stat.group));
                self.unrelated.extend((!is_own).then_some(id));
                is_own
            };
            let mut total = Memory::default();
            for id in all_processes().filter(is_own) {
                let counts = fs::read_to_string(format!("/proc/{id}/statm")).unwrap_or_default();
                let bytes = |field| {
                    let pages = counts.split(' ').nth(field).and_then(|count| count.parse().ok());
                    pages.unwrap_or(0) * rustix::param::page_size() as u64
                };
                total.resident += bytes(RESIDENT);
                total.allocated += bytes(DATA);
            }
            total
        }
    }

    impl Drop for ProcessTree {
        fn drop(&mut self) {
            RUNNING_GROUPS.lock().retain(|group| !self.groups.contains(group));
            signal_all(&self.groups, Signal::KILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
            for &group in &self.groups {
                while process::waitpgid(group, WaitOptions::empty()).is_ok() {}
            }
        }
    }

    /// Kills every program, and on Linux every process that left its group, but not the child with
    /// the id `spared`.
    pub fn kill_all_programs(spared: u32) {
        signal_all(&RUNNING_GROUPS.lock(), Signal::KILL);
        loop {
            // Killing a process makes its children ours, so repeat until none is left.
            let strays = children().filter(|id| id.as_raw_pid() as u32 != spared);
            let killed = strays.filter(|&stray| {
                process::kill_process(stray, Signal::KILL).is_ok()
                    && process::waitpid(Some(stray), WaitOptions::empty()).is_ok()
            });
            if killed.count() == 0 {
                return;
            }
        }
    }

    fn all_processes() -> impl Iterator<Item = Pid> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
    }

    /// The parent and the process group of a process, from `/proc/PID/stat`.
    struct ProcessStat {
        parent: Pid,
        group: Pid,
    }

    impl ProcessStat {
        /// Returns `None` if the process `id` has ended or belongs to the kernel.
        fn of(id: Pid) -> Option<Self> {
            let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
            // The line is `pid (name) state parent group …`, and the name may contain anything.
            let stat = String::from_utf8_lossy(&stat);
            let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1);
            let mut next_id = || Pid::from_raw(fields.next()?.parse().ok().filter(|&id| id > 0)?);
            Some(Self { parent: next_id()?, group: next_id()? })
        }
    }

    /// Lists this process's children, except those inherited from a shell that ran us with `exec`.
    fn children() -> impl Iterator<Item = Pid> {
        let own_group = ProcessStat::of(process::getpid()).map(|stat| stat.group);
        let is_child = move |stat: ProcessStat| {
            stat.parent == process::getpid() && Some(stat.group) != own_group
        };
        all_processes().filter(move |&id| ProcessStat::of(id).is_some_and(is_child))
    }

    /// Reads `file` without moving its offset, which is shared with the program that writes to it.
    pub fn read_from_start(file: &File, bytes: &mut [u8]) -> io::Result<usize> {
        file.read_at(bytes, 0)
    }

    /// Whether a signal ended the program.
    pub fn was_killed(status: ExitStatus) -> bool {
        status.signal().is_some()
    }

    /// Whether `path` is a file that someone may run.
    pub fn is_executable(path: &Path) -> bool {
        path.metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
    }

    /// Lets the owner run the file at `path`, if there is one.
    pub fn make_executable(path: &Path) {
        let _ = fs::set_permissions(path, PermissionsExt::from_mode(0o700));
    }
}

/// The Windows implementation. Windows has no process groups, so only the program itself is killed.
#[cfg(not(unix))]
mod windows {
    use std::fs::File;
    use std::io;
    use std::os::windows::fs::FileExt;
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};

    use super::{GroupId, Memory};

    pub fn adopt_orphans() -> io::Result<()> {
        Ok(())
    }

    pub fn prevent_core_dumps() {}

    pub struct ProcessTree {
        pub child: Child,
    }

    impl ProcessTree {
        pub fn start(
            command: Command,
            _group: GroupId,
            spawn: impl FnOnce(Command) -> io::Result<Child>,
        ) -> io::Result<Self> {
            spawn(command).map(|child| Self { child })
        }

        pub fn memory(&mut self) -> Memory {
            Memory::default()
        }
    }

    impl Drop for ProcessTree {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    pub fn kill_all_programs(_spared: u32) {}

    #[cfg(feature = "trace")]
    pub fn with_programs_stopped<T>(stop: impl FnOnce() -> T) -> T {
        stop()
    }

    pub fn suspend_programs_with_us() -> io::Result<()> {
        Ok(())
    }

    /// Reads `file` from the start. This moves the shared offset to the end of what was read, which
    /// is harmless if the program has printed nothing since.
    pub fn read_from_start(file: &File, bytes: &mut [u8]) -> io::Result<usize> {
        file.seek_read(bytes, 0)
    }

    /// Windows reports a crash as an exit code whose top two bits are set.
    pub fn was_killed(status: ExitStatus) -> bool {
        status.code().is_some_and(|code| code as u32 >> 30 == 0b11)
    }

    pub fn is_executable(path: &Path) -> bool {
        path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"))
    }

    pub fn make_executable(_path: &Path) {}
}
