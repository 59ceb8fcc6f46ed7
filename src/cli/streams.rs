//! Output that all commands share: exit statuses, writing to standard output and standard error,
//! and a progress meter.

use std::io;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// The exit status for a board or a program that is wrong.
pub const EXIT_WRONG: u8 = 1;
/// The exit status for any error.
pub const EXIT_ERROR: u8 = 2;
/// The exit status after Ctrl-C, as a shell would report it.
pub const EXIT_INTERRUPTED: u8 = 130;
/// Work that ends sooner than this shows no percentage.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// Whether `error` only means that the reader has closed the pipe, as `head` does.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes `text` to standard output, and flushes it.
pub fn write_out(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).context("cannot write the output")
}

/// Like [`write_out`], but ignores a broken pipe, so that the verdict still sets the exit status.
pub fn write_verdict(report: &str) -> Result<()> {
    write_out(report).or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if the stream is closed.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Shows how much of a long job is done. It clears its line when it is dropped.
///
/// Errors in writing are ignored, because the job matters more than its percentage.
pub struct ProgressMeter {
    /// When the work began; `None` if nothing is to be shown.
    start: Option<Instant>,
    /// The percentage that is on the screen, if one is.
    shown: Option<u8>,
    /// The word before the percentage.
    activity: &'static str,
}

impl ProgressMeter {
    /// Starts the clock. Nothing is shown unless it `is_wanted` and standard error is a terminal.
    pub fn new(is_wanted: bool) -> Self {
        let is_visible = is_wanted && io::stderr().is_terminal();
        Self { start: is_visible.then(Instant::now), shown: None, activity: "writing" }
    }

    /// Replaces the word before the percentage, which is "writing" by default.
    pub fn doing(mut self, activity: &'static str) -> Self {
        self.activity = activity;
        self
    }

    /// Updates the meter. `share` is the fraction of the work that is done, from 0 to 1.
    pub fn report(&mut self, share: f64) {
        let Some(start) = self.start else {
            return;
        };
        let percent = (share * 100.0) as u8;
        if self.shown != Some(percent) && start.elapsed() > PROGRESS_DELAY {
            self.shown = Some(percent);
            let _ = write!(io::stderr(), "\r{} {percent:3}%", self.activity);
        }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        if self.shown.is_some() {
            let width = self.activity.len() + " 100%".len();
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}
