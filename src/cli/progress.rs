//! A percentage on standard error, for work that takes more than a second.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);

/// Clears its line when dropped.
pub struct ProgressMeter {
    /// `None` when there is nowhere to show it.
    start: Option<Instant>,
    shown: Option<u8>,
}

impl ProgressMeter {
    pub fn new(is_wanted: bool) -> Self {
        Self { start: (is_wanted && io::stderr().is_terminal()).then(Instant::now), shown: None }
    }

    /// `share` is how much is done, from 0 to 1.
    pub fn report(&mut self, share: f64) {
        let percent = (share * 100.0) as u8;
        if self.shown != Some(percent) && self.start.is_some_and(|start| start.elapsed() > PATIENCE)
        {
            self.shown = Some(percent);
            let _ = write!(io::stderr(), "\rwriting {percent:3}%");
        }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        if self.shown.is_some() {
            let _ = write!(io::stderr(), "\r{:12}\r", "");
        }
    }
}
