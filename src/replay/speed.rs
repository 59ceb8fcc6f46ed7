//! How fast a replay plays.

use std::time::Duration;

/// Steps per second, within [`Speed::MIN`] and [`Speed::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

impl Speed {
    pub const MIN: Self = Self(0.01);
    pub const MAX: Self = Self(1e9);
    pub const DEFAULT: Self = Self(2.0);
    /// The least time between two frames.
    pub const FRAME: Duration = Duration::from_millis(40);
    /// The highest speed at which a viewer can follow single steps.
    const MAX_FOLLOWABLE: Self = Self(30.0);

    pub fn new(steps_per_second: f64) -> Option<Self> {
        (Self::MIN..=Self::MAX).contains(&Self(steps_per_second)).then_some(Self(steps_per_second))
    }

    pub fn per_second(self) -> f64 {
        self.0
    }

    pub fn is_racing(self) -> bool {
        self > Self::MAX_FOLLOWABLE
    }

    /// Whether a step lasts long enough for an animation of length `time`, plus one frame.
    pub fn has_time_for(self, time: Duration) -> bool {
        self.0 * (time + Self::FRAME).as_secs_f64() <= 1.0
    }

    pub fn faster(self) -> Self {
        Self::ladder().find(|&rung| rung > self).unwrap_or(self)
    }

    pub fn slower(self) -> Self {
        Self::ladder().rfind(|&rung| rung < self).unwrap_or(self)
    }

    /// The speeds that the keys go through: 0.1, 0.2, 0.5, 1, 2, 5, 10 and so on.
    fn ladder() -> impl DoubleEndedIterator<Item = Self> {
        (0..=10)
            .flat_map(|power| [1, 2, 5].map(|digit| (digit * 10u64.pow(power)) as f64 / 10.0))
            .filter_map(Self::new)
    }
}
