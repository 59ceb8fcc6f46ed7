//! Runs other people's programs, within limits, and leaves nothing of them behind.

pub mod parallel;
pub mod process;
mod runner;
pub mod warm;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;

pub use runner::{Ending, Output, Runner, Scratch, Wrapper};

/// What keeps us from going on. Nothing that a program does is among these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot run {command}")]
    CannotStart { command: String, source: io::Error },
    #[error("cannot use a scratch folder")]
    Scratch(#[from] io::Error),
}

/// A command, with all that it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    /// There is at least one.
    pub words: Vec<OsString>,
    pub input: String,
    /// These are added to the environment.
    pub variables: BTreeMap<&'static str, String>,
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

    /// The same job, made to write each line as it is printed, as it would on a terminal.
    /// Otherwise a program that never ends keeps its board in a buffer.
    pub fn unbuffered(&self) -> Self {
        let mut job = self.clone().setting("PYTHONUNBUFFERED", "1");
        if which::which("stdbuf").is_ok() {
            job.words.splice(..0, ["stdbuf", "-oL"].map(OsString::from));
        }
        job
    }
}
