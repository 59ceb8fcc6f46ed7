//! Runs other people's programs in a sandbox and within limits, and leaves nothing of them behind.

pub mod installation;
pub mod parallel;
pub mod process;
mod runner;
#[cfg(target_os = "linux")]
mod sandbox;
mod scratch;
#[cfg(not(target_os = "linux"))]
mod unsupported;
pub mod warm;
#[cfg(target_os = "linux")]
mod watchdog;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

pub use runner::{Confinement, Ending, MAX_MEMORY_GIBIBYTES, Output, Runner, Wrapper};
pub use scratch::Scratch;
#[cfg(not(target_os = "linux"))]
use unsupported::{self as sandbox, self as watchdog};
pub use watchdog::run_if_started_as_watchdog;

/// What keeps us from going on. Nothing that a program does is among these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot run {command}")]
    CannotStart { command: String, source: io::Error },
    #[error("cannot use a scratch folder")]
    Scratch(#[from] io::Error),
    #[error("programs cannot be confined here")]
    CannotConfine(#[source] io::Error),
}

/// A command, with all that it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    /// There is at least one.
    pub words: Vec<OsString>,
    pub input: String,
    /// These are added to the environment.
    pub variables: BTreeMap<&'static str, String>,
    /// The files and folders that it may read in the sandbox, beside the system and its scratch folder.
    pub readable: Vec<PathBuf>,
}

impl Job {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::default().with(words)
    }

    /// The same job with more words at its end.
    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn setting(mut self, variable: &'static str, value: impl Into<String>) -> Self {
        self.variables.insert(variable, value.into());
        self
    }

    /// The same job, allowed to read `paths` too.
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.readable.extend(paths.into_iter().map(Into::into));
        self
    }

    /// The same job, made to write each line as it is printed, as it would on a terminal.
    /// Otherwise a program that never ends keeps its board in a buffer.
    pub fn unbuffered(&self) -> Self {
        static STDBUF: LazyLock<Vec<PathBuf>> = LazyLock::new(|| installation::files_of("stdbuf"));
        let mut job = self.clone().setting("PYTHONUNBUFFERED", "1").reading(STDBUF.iter());
        if !STDBUF.is_empty() {
            job.words.splice(..0, ["stdbuf", "-oL"].map(OsString::from));
        }
        job
    }
}
