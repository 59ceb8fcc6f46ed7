//! What it takes, on each system, to end a program together with everything that it started.

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io;
    use std::os::unix::fs::{FileExt, PermissionsExt};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
    use std::thread;

    use rustix::process::{self, Pid, Signal, WaitOptions};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN};
    use signal_hook::iterator::Signals;

    /// The process groups of the programs that are running.
    fn running_groups() -> MutexGuard<'static, Vec<Pid>> {
        static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
        GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the programs stopped while `stop` suspends this process. The terminal does not, since
    /// each is in a group of its own, and nothing would hold them to their limits meanwhile.
    pub fn with_programs_stopped<T>(stop: impl FnOnce() -> T) -> T {
        let groups = running_groups();
        let tell_all = |signal| {
            groups.iter().for_each(|&group| _ = process::kill_process_group(group, signal))
        };
        tell_all(Signal::STOP);
        let outcome = stop();
        tell_all(Signal::CONT);
        outcome
    }

    /// From now on, the signal that Ctrl-Z sends stops the programs together with this process.
    pub fn suspend_programs_with_us() -> io::Result<()> {
        let mut signals = Signals::new([SIGTSTP])?;
        thread::spawn(move || {
            for _ in signals.forever() {
                // Like SIGTSTP and unlike SIGSTOP, this is ignored where no shell could resume us.
                let _ = with_programs_stopped(|| signal_hook::low_level::raise(SIGTTIN));
            }
        });
        Ok(())
    }

    /// Makes the signals that would end this process set `is_interrupted`, so that it can tidy up.
    /// On Linux it also makes this process the parent of every orphan.
    pub fn prepare(is_interrupted: &Arc<AtomicBool>) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            signal_hook::flag::register(signal, Arc::clone(is_interrupted))?;
        }
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(())
    }

    /// Starts `command` as the leader of a group, which its children join.
    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        let child = command.process_group(0).spawn()?;
        running_groups().push(Pid::from_child(&child));
        Ok(child)
    }

    /// Kills `child` and its group, and waits until they have gone.
    pub fn end(child: &mut Child) {
        let group = Pid::from_child(child);
        running_groups().retain(|&other| other != group);
        // This fails when the group is empty already, as it nearly always is.
        let had_members = process::kill_process_group(group, Signal::KILL).is_ok();
        let _ = child.kill();
        let _ = child.wait();
        while had_members && process::waitpgid(group, WaitOptions::empty()).is_ok() {}
    }

    /// Kills the processes that left their group. No run may be under way, or it is killed too.
    pub fn end_strays() {
        loop {
            // Each one that is killed leaves its own children to this process.
            let strays = children();
            let killed = strays.into_iter().filter(|&stray| {
                process::kill_process(stray, Signal::KILL).is_ok()
                    && process::waitpid(Some(stray), WaitOptions::empty()).is_ok()
            });
            if killed.count() == 0 {
                return;
            }
        }
    }

    /// The children of this process that it did not inherit from whatever it replaced.
    fn children() -> Vec<Pid> {
        let own_group = process::getpgrp();
        let own_id = std::process::id().to_string();
        let as_child = |entry: std::fs::DirEntry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            // The parent is the second field after the name, which is in brackets and may hold anything.
            let stat = String::from_utf8_lossy(&stat);
            let parent = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?;
            (parent == own_id && process::getpgid(Some(id)).ok()? != own_group).then_some(id)
        };
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(as_child).collect()
    }

    /// Reads `file` without moving the place at which a program is writing to it.
    pub fn read_from_start(file: &File, bytes: &mut [u8]) -> io::Result<usize> {
        file.read_at(bytes, 0)
    }

    pub fn was_killed(status: ExitStatus) -> bool {
        status.signal().is_some()
    }

    pub fn is_executable(path: &Path) -> bool {
        path.metadata()
            .is_ok_and(|facts| facts.is_file() && facts.permissions().mode() & 0o111 != 0)
    }

    /// Lets the owner into `folder` and the folders inside it, so that they can be removed.
    pub fn unlock(folder: &Path) {
        let _ = std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700));
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                unlock(&entry.path());
            }
        }
    }
}

/// Without process groups, only the program itself is ended.
#[cfg(not(unix))]
mod other {
    use std::fs::File;
    use std::io;
    use std::os::windows::fs::FileExt;
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    pub fn prepare(_is_interrupted: &Arc<AtomicBool>) -> io::Result<()> {
        Ok(())
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn end(child: &mut Child) {
        let _ = child.kill();
        let _ = child.wait();
    }

    pub fn end_strays() {}

    #[cfg(feature = "trace")]
    pub fn with_programs_stopped<T>(stop: impl FnOnce() -> T) -> T {
        stop()
    }

    pub fn suspend_programs_with_us() -> io::Result<()> {
        Ok(())
    }

    /// This leaves the file at the end of what was read, which is where a quiet program is writing.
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

    pub fn unlock(_folder: &Path) {}
}
