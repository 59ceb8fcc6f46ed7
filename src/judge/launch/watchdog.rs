//! A second process, which ends the programs and removes their folders even after `kill -9`.
//!
//! The watchdog creates the process groups in which programs run, and waits for its standard input
//! to close, which happens however the judging process ends. Each group is led by a child that
//! exits at once but is not reaped, so the group's id stays valid and cannot be reused.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process_group};

use super::process::{self, GroupId};
use super::scratch;

/// The `argv[0]` that tells this program to act as the watchdog.
const NAME: &str = "judge-watchdog";

/// The judging process's handle on the watchdog. Dropping it makes the watchdog clean up and exit.
pub struct Watchdog(Child);

impl Watchdog {
    /// Starts a watchdog that makes `group_count` process groups, and at its end removes `scratch`.
    pub fn start(scratch: &Path, group_count: usize) -> io::Result<(Self, Vec<GroupId>)> {
        let mut command = this_program();
        command.arg(scratch).arg(group_count.to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = child.stdout.take().into_iter().flat_map(|ids| BufReader::new(ids).lines());
        let ids = lines.take(group_count).map_while(|line| line.ok()?.parse().ok());
        let groups: Vec<_> = ids.map(GroupId).collect();
        if groups.len() < group_count {
            return Err(io::Error::other("the watchdog process did not start"));
        }
        Ok((Self(child), groups))
    }

    /// The watchdog's process id.
    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // `wait` first closes the watchdog's standard input, which tells it to clean up.
        let _ = self.0.wait();
    }
}

/// A command that starts this program again, in a new process group that Ctrl-C does not reach.
fn this_program() -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(NAME).process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Does the watchdog's work if this process was started as one, and says whether it was.
pub fn run_if_started_as_watchdog() -> bool {
    let words: Vec<_> = env::args_os().collect();
    if words.first().is_none_or(|name| name != NAME) {
        return false;
    }
    // With no arguments, this process is only the leader of a group.
    if let [_, folder, count] = &words[..] {
        let mut leaders = Vec::new();
        let _ = wait_for_end(count.to_string_lossy().parse().unwrap_or(0), &mut leaders);
        for mut leader in leaders {
            let _ = kill_process_group(Pid::from_child(&leader), Signal::KILL);
            let _ = leader.wait();
        }
        scratch::remove(Path::new(folder));
    }
    true
}

/// Starts the group leaders, prints their ids, and blocks until standard input closes.
fn wait_for_end(group_count: usize, leaders: &mut Vec<Child>) -> io::Result<()> {
    // A signal to all of a user's processes must not end this one before its work is done.
    process::catch_interrupts(&Arc::default())?;
    for _ in 0..group_count {
        let leader = this_program().spawn()?;
        writeln!(io::stdout(), "{}", leader.id())?;
        leaders.push(leader);
    }
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
