//! A percentage on standard error, for work that takes more than a second.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no percentage.
const DELAY: Duration = Duration::from_secs(1);

/// How many columns the percentage takes, with its word.
const WIDTH: usize = "writing 100%".len();

/// Shows how much of a long job is done. It clears its line when it is dropped.
///
/// Errors in writing are ignored, because the job matters more than its percentage.
pub struct ProgressMeter {
    /// When the work began; `None` if nothing is to be shown.
    start: Option<Instant>,
    /// The percentage that is on the screen, if one is.
    shown: Option<u8>,
}

impl ProgressMeter {
    /// Starts the clock. Nothing is shown unless it `is_wanted` and standard error is a terminal.
    pub fn new(is_wanted: bool) -> Self {
        let is_visible = is_wanted && io::stderr().is_terminal();
        Self { start: is_visible.then(Instant::now), shown: None }
    }

    /// Takes note that `share` of the work is done, from 0 to 1.
    pub fn report(&mut self, share: f64) {
        let Some(start) = self.start else {
            return;
        };
        let percent = (share * 100.0) as u8;
        if self.shown != Some(percent) && start.elapsed() > DELAY {
            self.shown = Some(percent);
            let _ = write!(io::stderr(), "\rwriting {percent:3}%");
        }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        if self.shown.is_some() {
            let _ = write!(io::stderr(), "\r{:WIDTH$}\r", "");
        }
    }
}
