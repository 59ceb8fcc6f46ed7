//! The state of the link to a terminal, including its pacing, shared between threads.
//!
//! The event loop sends frames, the input thread records answers, and the thread that ends the
//! program waits for the last answer. This works even while the event loop is blocked in a write.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::pacing::{Pacing, Urgency};

/// Synchronized output: the terminal shows a frame only once it has received all of it. Terminals
/// without this mode ignore the sequence.
const BEGIN_FRAME: &str = "\x1b[?2026h";
pub(super) const END_FRAME: &str = "\x1b[?2026l";

/// Draws `─` at the start of the second row, and asks where the cursor is then. On the first row,
/// the answer would look like F3 with a modifier.
const WIDTH_QUESTION: &str = "\x1b[2H─\x1b[6n";
/// How long to wait for the answer to the width question. Unless the link is slow, a terminal
/// answers within this time or not at all.
const WIDTH_ANSWER_WAIT: Duration = Duration::from_secs(1);

/// Whether frames are paced by asking the terminal for its status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Only over SSH.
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
    width_question: WidthQuestion,
    /// Whether the terminal is being restored, in which case no more frames may be sent.
    is_closed: bool,
}

/// The state of the query about how wide the terminal draws `─`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum WidthQuestion {
    #[default]
    None,
    ToSend,
    Sent(Instant),
}

impl LinkState {
    fn settling_wait(&self) -> Duration {
        // On a paced link, the status request that follows the question is waited for as well.
        let for_width = match self.width_question {
            WidthQuestion::Sent(time) => WIDTH_ANSWER_WAIT.saturating_sub(time.elapsed()),
            WidthQuestion::None | WidthQuestion::ToSend => Duration::ZERO,
        };
        self.pacing.settling_wait(Instant::now()).max(for_width)
    }

    fn forget_unanswered(&mut self) {
        self.pacing.forget_unanswered();
        self.width_question = WidthQuestion::None;
    }
}

impl Link {
    pub fn new(is_paced: bool) -> Self {
        Self { is_paced, state: Mutex::default(), answered: Condvar::new() }
    }

    /// Returns the bytes to send for `frame`, and counts the frame as sent. Returns `None` if the
    /// frame is empty or the link is closed.
    pub fn wrap_frame(&self, frame: String) -> Option<String> {
        let mut state = self.state.lock();
        if state.is_closed || frame.is_empty() {
            return None;
        }
        let mut question = "";
        if state.width_question == WidthQuestion::ToSend {
            state.width_question = WidthQuestion::Sent(Instant::now());
            question = WIDTH_QUESTION;
        }
        let frame = format!("{BEGIN_FRAME}{question}{frame}{END_FRAME}");
        Some(if self.is_paced { state.pacing.wrap(&frame, Instant::now()) } else { frame })
    }

    /// Whether each frame ends with a status request.
    pub fn is_paced(&self) -> bool {
        self.is_paced
    }

    /// Makes the next frame ask how wide the terminal draws `─`. That frame must clear the screen.
    pub fn ask_line_width(&self) {
        self.state.lock().width_question = WidthQuestion::ToSend;
    }

    /// Notes that the terminal has said how wide it draws `─`.
    pub fn note_line_width(&self) {
        self.state.lock().width_question = WidthQuestion::None;
        self.answered.notify_all();
    }

    /// See [`Pacing::hold`].
    pub fn hold(&self, urgency: Urgency) -> Duration {
        self.state.lock().pacing.hold(urgency, Instant::now())
    }

    /// See [`Pacing::opening_wait`].
    pub fn opening_wait(&self) -> Duration {
        self.state.lock().pacing.opening_wait(Instant::now())
    }

    /// Returns how much longer to wait for outstanding answers before restoring the terminal.
    pub fn settling_wait(&self) -> Duration {
        self.state.lock().settling_wait()
    }

    /// Whether the link is fast enough for animation. A link that is not paced is assumed to be.
    pub fn has_room_for_motion(&self) -> bool {
        !self.is_paced || self.state.lock().pacing.has_room_for_motion()
    }

    pub fn note_answer(&self) {
        self.state.lock().pacing.answer(Instant::now());
        self.answered.notify_all();
    }

    /// Stops sending frames, and gives up on any outstanding answers.
    pub fn abandon(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.forget_unanswered();
        self.answered.notify_all();
    }

    /// Stops sending frames, and waits for outstanding answers. An answer that arrived after the
    /// terminal was restored would be typed into the shell.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        loop {
            let wait = state.settling_wait();
            if wait.is_zero() {
                return state.forget_unanswered();
            }
            self.answered.wait_for(&mut state, wait);
        }
    }

    pub fn reopen(&self) {
        self.state.lock().is_closed = false;
    }
}
