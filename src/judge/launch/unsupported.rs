//! Stand-ins for the sandbox and the watchdog, which only Linux has.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use super::process::GroupId;

/// There is no value of this type, since no sandbox can be made.
pub enum Sandbox {}

impl Sandbox {
    /// Always fails, saying that only Linux has the sandbox.
    pub fn new(_group: GroupId) -> io::Result<Self> {
        Err(io::Error::other("only Linux has the sandbox"))
    }

    /// This cannot be called.
    pub fn spawn(&self, _: Command, _: &Path, _: &[PathBuf]) -> io::Result<Child> {
        match *self {}
    }
}

/// A watchdog that starts no process and does nothing.
pub struct Watchdog;

impl Watchdog {
    /// With no watchdog, each program leads a group of its own.
    pub fn start(_scratch: &Path, group_count: usize) -> io::Result<(Self, Vec<GroupId>)> {
        Ok((Self, vec![GroupId::NEW; group_count]))
    }

    /// Returns 0, which is never a child's process id.
    pub fn id(&self) -> u32 {
        0
    }
}

/// Returns `false`, since this system never starts a watchdog.
pub fn run_if_started_as_watchdog() -> bool {
    false
}
