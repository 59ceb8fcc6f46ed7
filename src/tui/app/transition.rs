//! The Replay pane's motion from one picture to the next.
//!
//! The replay jumps to its new place at once, so a key only ever meets the new state. What is kept
//! here is for the drawing alone: the old picture's view, the frame's way, and a time.

use std::time::Duration;

use ratatui::layout::Rect;

use super::{Framing, Playback};
use crate::board::tiling::{BoardSize, Window};
use crate::replay::{FramePath, Replay};
use crate::scene::View;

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
