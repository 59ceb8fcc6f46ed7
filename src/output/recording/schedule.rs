//! The virtual clock of a recording: which steps get a frame, and when.

use anyhow::{Result, ensure};

use crate::tui::app::{Playback, Speed};

const MAX_FRAMES: f64 = 2000.0;

/// When a frame is shown, and which step it shows.
pub struct Cue {
    pub seconds: f64,
    pub step: u128,
}

/// The frames of a replay from one step to another.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    first: u128,
    last: u128,
    speed: Speed,
    steps_per_frame: f64,
}

impl Schedule {
    /// How long the last frame stays, in seconds.
    pub const HOLD: f64 = 2.0;

    pub fn new(first: u128, last: u128, speed: Speed) -> Result<Self> {
        ensure!(first <= last, "--to must not be before --step, which is {first}");
        let schedule = Self {
            first,
            last,
            speed,
            steps_per_frame: (speed.per_second() * Playback::FRAME.as_secs_f64()).max(1.0),
        };
        let enough =
            ((last - first) as f64 / (MAX_FRAMES - 1.0) / Playback::FRAME.as_secs_f64()).ceil();
        let faster = Speed::new(enough)
            .map_or(String::new(), |_| format!(", or give --speed {enough} or more"));
        ensure!(
            schedule.intervals() < MAX_FRAMES,
            "{} steps at this speed need more than the limit of {MAX_FRAMES} frames; choose a part with --step and --to{faster}",
            last - first
        );
        Ok(schedule)
    }

    fn intervals(&self) -> f64 {
        ((self.last - self.first) as f64 / self.steps_per_frame).ceil()
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// A cue for each frame.
    pub fn cues(&self) -> Vec<Cue> {
        let cue = |index: u32| {
            let steps = f64::from(index) * self.steps_per_frame;
            Cue {
                seconds: steps / self.speed.per_second(),
                step: (self.first + steps.round() as u128).min(self.last),
            }
        };
        (0..=self.intervals() as u32).map(cue).collect()
    }
}
