//! The way to the terminal, with its pacing, shared among the threads.
//!
//! The event loop sends frames, the input thread notes answers, and whichever thread ends the
//! program waits for the last of them. That works even while the event loop is stuck in a write.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::pacing::{Pacing, Urgency};

/// Synchronized output: a terminal shows nothing of a frame until it has all of it. Those that lack
/// this mode ignore it.
const BEGIN_FRAME: &str = "\x1b[?2026h";
pub(super) const END_FRAME: &str = "\x1b[?2026l";

/// Whether frames are paced by asking the terminal for its status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Only over SSH, so that a local run asks the terminal nothing.
    #[default]
    Auto,
    On,
    Off,
}

impl Pace {
    pub fn is_wanted(self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        match self {
            Self::Auto => ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"].into_iter().any(is_set),
            Self::On => true,
            Self::Off => false,
        }
    }
}

pub struct Link {
    is_paced: bool,
    state: Mutex<LinkState>,
    answered: Condvar,
}

#[derive(Default)]
struct LinkState {
    pacing: Pacing,
    /// The terminal is being handed back, so it must be sent no more frames.
    is_closed: bool,
}

impl Link {
    pub fn new(is_paced: bool) -> Self {
        Self { is_paced, state: Mutex::default(), answered: Condvar::new() }
    }

    /// The bytes to send for `frame`, which is then counted as sent, unless there are none.
    pub fn wrap_frame(&self, frame: String) -> Option<String> {
        let mut state = self.state();
        if state.is_closed || frame.is_empty() {
            return None;
        }
        let frame = format!("{BEGIN_FRAME}{frame}{END_FRAME}");
        Some(if self.is_paced { state.pacing.wrap(&frame, Instant::now()) } else { frame })
    }

    /// See [`Pacing::hold`].
    pub fn hold(&self, urgency: Urgency) -> Duration {
        self.state().pacing.hold(urgency, Instant::now())
    }

    /// See [`Pacing::opening_wait`].
    pub fn opening_wait(&self) -> Duration {
        self.state().pacing.opening_wait(Instant::now())
    }

    /// See [`Pacing::settling_wait`].
    pub fn settling_wait(&self) -> Duration {
        self.state().pacing.settling_wait(Instant::now())
    }

    /// A link that is not paced is taken to be fast.
    pub fn has_room_for_motion(&self) -> bool {
        !self.is_paced || self.state().pacing.has_room_for_motion()
    }

    pub fn note_answer(&self) {
        self.state().pacing.answer(Instant::now());
        self.answered.notify_all();
    }

    /// Stops the frames, and gives up on any answers that are owed.
    pub fn abandon(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.pacing.forget_owed();
        self.answered.notify_all();
    }

    /// Stops the frames, and waits for the answers that are owed. One that came after the terminal
    /// was handed back would be typed into the shell.
    pub fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        loop {
            let wait = state.pacing.settling_wait(Instant::now());
            if wait.is_zero() {
                return state.pacing.forget_owed();
            }
            (state, _) =
                self.answered.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn reopen(&self) {
        self.state().is_closed = false;
    }

    /// A panic in another thread must not keep the terminal from being restored.
    fn state(&self) -> MutexGuard<'_, LinkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
