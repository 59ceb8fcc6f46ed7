//! Turns elapsed time into steps, and into the motion of the frame between them.

use std::time::Duration;

use ratatui::layout::Rect;

use super::Framing;
use crate::board::tiling::{BoardSize, Window};
use crate::replay::{FramePath, Leg, Replay, Speed};

/// The fraction of a step by which a wait may fall short, and still count as complete.
const ROUNDING_SLACK: f64 = 1e-6;

/// A running or paused clock for a replay.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    pub speed: Speed,
    /// While playing, the fraction of the next step that has elapsed.
    elapsed_share: Option<f64>,
}

impl Playback {
    /// The least time between two frames.
    pub const FRAME: Duration = Speed::FRAME;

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

    /// Whether the replay is playing too fast for a camera to follow.
    pub fn is_racing(&self) -> bool {
        self.is_playing() && self.speed.is_racing()
    }

    /// Whether something that takes `time` can be done between two steps.
    pub fn has_time_for(&self, time: Duration) -> bool {
        !self.is_playing() || self.speed.has_time_for(time)
    }

    /// Returns how many steps fall due in `elapsed`. A late frame gets all, so playback never lags.
    pub fn advance(&mut self, elapsed: Duration) -> u128 {
        let Some(elapsed_share) = &mut self.elapsed_share else { return 0 };
        *elapsed_share += elapsed.as_secs_f64() * self.speed.per_second();
        // A wait that was rounded to the nanosecond must still reach its step.
        let steps = (*elapsed_share + ROUNDING_SLACK).floor();
        *elapsed_share -= steps;
        steps as u128
    }

    /// Returns the time until the next step or frame is due, or `None` while paused.
    pub fn until_next(&self) -> Option<Duration> {
        let wait = Duration::from_secs_f64((1.0 - self.elapsed_share?) / self.speed.per_second());
        Some(if self.speed.per_second() * Self::FRAME.as_secs_f64() > 1.0 {
            Self::FRAME
        } else {
            wait
        })
    }
}

/// What the Replay pane shows when no animation is running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyframe {
    pub framing: Framing,
    pane: Rect,
    board: BoardSize,
    /// The sub-boards of the calls in progress, followed by the framed area.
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

/// An animation of the frame that is in progress.
#[derive(Clone, Debug)]
struct Transition {
    path: FramePath,
    elapsed: Duration,
    /// False if this transition interrupted another, so that holding a key down animates nothing.
    is_shown: bool,
}

/// Animates the Replay pane's frame from one keyframe to the next.
#[derive(Clone, Debug, Default)]
pub struct Animator {
    keyframe: Option<Keyframe>,
    transition: Option<Transition>,
}

impl Animator {
    /// What the Replay pane shows, if it is on screen.
    pub fn framing(&self) -> Option<Framing> {
        self.keyframe.as_ref().map(|keyframe| keyframe.framing)
    }

    /// Returns the frame's position during an animation.
    pub fn moving_frame(&self) -> Option<Leg> {
        let transition = self.transition.as_ref().filter(|transition| transition.is_shown)?;
        // Start one redraw ahead, so that the first picture after a key already shows movement.
        let share = (transition.elapsed + Playback::FRAME)
            .div_duration_f64(FramePath::TIME + Playback::FRAME);
        Some(transition.path.at(share))
    }

    /// Switches to `keyframe`, with an animation if `may_move` is set.
    pub fn go_to(&mut self, keyframe: Option<Keyframe>, may_move: bool) {
        if keyframe == self.keyframe {
            self.transition.take_if(|_| !may_move);
            return;
        }
        let is_shown = self.transition.is_none();
        let pair = self.keyframe.as_ref().zip(keyframe.as_ref());
        let pair =
            pair.filter(|(old, new)| may_move && old.pane == new.pane && old.board == new.board);
        let path = pair.and_then(|(old, new)| FramePath::between(&old.stack, &new.stack));
        self.transition = path.map(|path| Transition { path, elapsed: Duration::ZERO, is_shown });
        self.keyframe = keyframe;
    }

    /// How long until the frame must be drawn again, while it moves.
    pub fn until_next_tick(&self) -> Option<Duration> {
        self.moving_frame().map(|_| Playback::FRAME)
    }

    /// Advances the animation by `elapsed`, and returns whether the picture changed.
    pub fn tick(&mut self, elapsed: Duration) -> bool {
        let was_moving = self.moving_frame().is_some();
        self.transition.take_if(|transition| {
            transition.elapsed += elapsed;
            transition.elapsed >= FramePath::TIME
        });
        was_moving
    }
}
