//! Runs untrusted programs in a sandbox and within limits, and leaves no process or file behind.
//!
//! A [`Job`] describes a command, and a [`Runner`] runs it. `sandbox` confines the program,
//! `process` measures and kills it, and `watchdog` cleans up if we are killed ourselves. `warm`
//! avoids starting Python or Java again for every run.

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

pub use runner::{
    Confinement, Ending, LIBRARY_VARIABLES, MAX_MEMORY_GIBIBYTES, Output, Runner, Wrapper,
};
pub use scratch::Scratch;
#[cfg(not(target_os = "linux"))]
use unsupported::{self as sandbox, self as watchdog};
pub use watchdog::run_if_started_as_watchdog;

/// A failure of our own. A program's crash or timeout is not an error, but an [`Ending`].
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

/// A command to run, with its input, its environment and the files that it may read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Its standard input.
    pub input: String,
    /// Variables to add to the environment.
    pub variables: BTreeMap<&'static str, String>,
    /// What the job may read in the sandbox, in addition to system files and its scratch folder.
    pub readable: Vec<PathBuf>,
}

impl Job {
    /// A job with no input that runs `words`.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::default().with(words)
    }

    /// The same job with more words at its end.
    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    /// The same job with an environment variable set.
    pub fn setting(mut self, variable: &'static str, value: impl Into<String>) -> Self {
        self.variables.insert(variable, value.into());
        self
    }

    /// The same job, allowed to read `paths` too.
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.readable.extend(paths.into_iter().map(Into::into));
        self
    }

    /// The same job with line-buffered output, as on a terminal. Otherwise the board of a program
    /// that never exits would stay in its buffer.
    pub fn unbuffered(&self) -> Self {
        static STDBUF: LazyLock<Vec<PathBuf>> = LazyLock::new(|| installation::files_of("stdbuf"));
        let mut job = self.clone().setting("PYTHONUNBUFFERED", "1").reading(STDBUF.iter());
        if !STDBUF.is_empty() {
            job.words.splice(..0, ["stdbuf", "-oL"].map(OsString::from));
        }
        job
    }
}
