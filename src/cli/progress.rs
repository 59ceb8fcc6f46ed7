//! A percentage on standard error, for work that takes more than a second.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no percentage.
const DELAY: Duration = Duration::from_secs(1);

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

    /// Names the work, if it is not writing.
    pub fn doing(mut self, activity: &'static str) -> Self {
        self.activity = activity;
        self
    }

    /// Takes note that `share` of the work is done, from 0 to 1.
    pub fn report(&mut self, share: f64) {
        let Some(start) = self.start else {
            return;
        };
        let percent = (share * 100.0) as u8;
        if self.shown != Some(percent) && start.elapsed() > DELAY {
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
