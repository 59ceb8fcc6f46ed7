//! Turns elapsed time into steps.

use std::time::Duration;

/// Steps per second, within [`Speed::LEAST`] and [`Speed::MOST`].
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

impl Speed {
    pub const LEAST: Self = Self(0.01);
    pub const MOST: Self = Self(1e9);
    pub const USUAL: Self = Self(2.0);
    /// Above this, single steps cannot be followed.
    const FOLLOWABLE: Self = Self(30.0);

    pub fn new(steps_per_second: f64) -> Option<Self> {
        (Self::LEAST..=Self::MOST)
            .contains(&Self(steps_per_second))
            .then_some(Self(steps_per_second))
    }

    pub fn per_second(self) -> f64 {
        self.0
    }

    pub fn is_racing(self) -> bool {
        self > Self::FOLLOWABLE
    }

    pub fn faster(self) -> Self {
        Self::ladder().find(|&rung| rung > self).unwrap_or(self)
    }

    pub fn slower(self) -> Self {
        Self::ladder().rfind(|&rung| rung < self).unwrap_or(self)
    }

    /// 0.1, 0.2, 0.5, 1, 2, 5, 10…
    fn ladder() -> impl DoubleEndedIterator<Item = Self> {
        (0..=10)
            .flat_map(|power| [1, 2, 5].map(|digit| (digit * 10u64.pow(power)) as f64 / 10.0))
            .filter_map(Self::new)
    }
}

/// A running or paused clock for a replay.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    pub speed: Speed,
    /// While playing, the fraction of the next step that has elapsed.
    progress: Option<f64>,
}

impl Playback {
    /// The least time between two frames.
    pub const FRAME: Duration = Duration::from_millis(40);

    pub fn paused(speed: Speed) -> Self {
        Self { speed, progress: None }
    }

    pub fn play(&mut self) {
        self.progress = Some(0.0);
    }

    pub fn pause(&mut self) {
        self.progress = None;
    }

    pub fn is_playing(&self) -> bool {
        self.progress.is_some()
    }

    /// Whether it is playing too fast for a camera to follow.
    pub fn is_racing(&self) -> bool {
        self.is_playing() && self.speed.is_racing()
    }

    /// How many steps fall due in `elapsed`. A late frame gets them all, so playback never lags.
    pub fn advance(&mut self, elapsed: Duration) -> u128 {
        let Some(progress) = &mut self.progress else { return 0 };
        *progress += elapsed.as_secs_f64() * self.speed.0;
        // A wait that was rounded to the nanosecond must still reach its step.
        let steps = (*progress + 1e-6).floor();
        *progress -= steps;
        steps as u128
    }

    /// How long until there is something new to show; `None` while paused.
    pub fn until_next(&self) -> Option<Duration> {
        let wait = Duration::from_secs_f64((1.0 - self.progress?) / self.speed.0);
        Some(if self.speed.0 * Self::FRAME.as_secs_f64() > 1.0 { Self::FRAME } else { wait })
    }
}
