//! Turns elapsed time into steps.

use std::time::Duration;

use ratatui::layout::Rect;

use super::Framing;
use crate::board::tiling::{BoardSize, Window};
use crate::replay::{FramePath, Replay};
use crate::scene::View;

/// The share of a step by which a wait may fall short, and still count as complete.
const ROUNDING_SLACK: f64 = 1e-6;

/// Steps per second, within [`Speed::MIN`] and [`Speed::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

impl Speed {
    pub const MIN: Self = Self(0.01);
    pub const MAX: Self = Self(1e9);
    pub const DEFAULT: Self = Self(2.0);
    /// Above this, single steps cannot be followed.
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

    /// Whether a step lasts long enough for something that takes `time`, and for a rest after it.
    pub fn has_time_for(self, time: Duration) -> bool {
        self.0 * (time + Playback::FRAME).as_secs_f64() <= 1.0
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

/// A running or paused clock for a replay.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    pub speed: Speed,
    /// While playing, the fraction of the next step that has elapsed.
    elapsed_share: Option<f64>,
}

impl Playback {
    /// The least time between two frames.
    pub const FRAME: Duration = Duration::from_millis(40);

    pub fn paused(speed: Speed) -> Self {
        Self { speed, elapsed_share: None }
    }

    pub fn play(&mut self) {
        self.elapsed_share = Some(0.0);
    }

    pub fn pause(&mut self) {
        self.elapsed_share = None;
    }

    pub fn is_playing(&self) -> bool {
        self.elapsed_share.is_some()
    }

    /// Whether it is playing too fast for a camera to follow.
    pub fn is_racing(&self) -> bool {
        self.is_playing() && self.speed.is_racing()
    }

    /// Whether something that takes `time` can be done between two steps.
    pub fn has_time_for(&self, time: Duration) -> bool {
        !self.is_playing() || self.speed.has_time_for(time)
    }

    /// How many steps fall due in `elapsed`. A late frame gets them all, so playback never lags.
    pub fn advance(&mut self, elapsed: Duration) -> u128 {
        let Some(elapsed_share) = &mut self.elapsed_share else { return 0 };
        *elapsed_share += elapsed.as_secs_f64() * self.speed.0;
        // A wait that was rounded to the nanosecond must still reach its step.
        let steps = (*elapsed_share + ROUNDING_SLACK).floor();
        *elapsed_share -= steps;
        steps as u128
    }

    /// How long until there is something new to show; `None` while paused.
    pub fn until_next(&self) -> Option<Duration> {
        let wait = Duration::from_secs_f64((1.0 - self.elapsed_share?) / self.speed.0);
        Some(if self.speed.0 * Self::FRAME.as_secs_f64() > 1.0 { Self::FRAME } else { wait })
    }
}

/// What the Replay pane shows when it is at rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyframe {
    pub framing: Framing,
    pane: Rect,
    board: BoardSize,
    /// The sub-boards of the calls in progress, and last whatever is framed.
    stack: Vec<Window>,
}

impl Keyframe {
    pub fn new(replay: &Replay, framing: Framing, pane: Rect) -> Self {
        let mut stack = replay.moment().windows();
        stack.extend(framing.framed);
        stack.dedup();
        Self { framing, pane, board: replay.board().size(), stack }
    }
}

/// A motion that is under way.
#[derive(Clone, Debug)]
pub struct Transition {
    pub old_view: View,
    pub journey: FramePath,
    elapsed: Duration,
    /// It is not shown if it cut another short, so a key that is held down moves nothing.
    is_shown: bool,
}

impl Transition {
    /// How much of its time has passed, from 0 to 1. The frame that answers a key has moved already.
    pub fn share(&self) -> f64 {
        (self.elapsed + Playback::FRAME).div_duration_f64(FramePath::TIME + Playback::FRAME)
    }
}

/// Follows the shots of a pane, and keeps the motion between them.
#[derive(Clone, Debug, Default)]
pub struct Animator {
    shot: Option<Keyframe>,
    transition: Option<Transition>,
}

impl Animator {
    pub fn framing(&self) -> Option<Framing> {
        self.shot.as_ref().map(|shot| shot.framing)
    }

    pub fn transition(&self) -> Option<&Transition> {
        self.transition.as_ref().filter(|transition| transition.is_shown)
    }

    /// Goes on to `shot`, with motion if that `may_move`.
    pub fn cut_to(&mut self, shot: Option<Keyframe>, may_move: bool) {
        if shot == self.shot {
            self.transition.take_if(|_| !may_move);
            return;
        }
        let is_shown = self.transition.is_none();
        let pair = self.shot.as_ref().zip(shot.as_ref());
        let pair =
            pair.filter(|(old, new)| may_move && old.pane == new.pane && old.board == new.board);
        self.transition = pair.and_then(|(old, new)| {
            let journey = FramePath::between(&old.stack, &new.stack)?;
            Some(Transition {
                old_view: old.framing.view,
                journey,
                elapsed: Duration::ZERO,
                is_shown,
            })
        });
        self.shot = shot;
    }

    pub fn until_next_tick(&self) -> Option<Duration> {
        self.transition().map(|_| Playback::FRAME)
    }

    /// Lets time pass, and returns whether that changes the picture.
    pub fn tick(&mut self, elapsed: Duration) -> bool {
        let was_moving = self.transition().is_some();
        self.transition.take_if(|transition| {
            transition.elapsed += elapsed;
            transition.elapsed >= FramePath::TIME
        });
        was_moving
    }
}
