//! The terminal: raw mode, signals, input and pacing. It knows nothing of what keys mean.

mod capabilities;
#[cfg(unix)]
mod decoder;
// Only Unix can hear a terminal's answers, so elsewhere a part of these two is never called.
#[cfg_attr(not(unix), allow(dead_code))]
mod link;
#[cfg_attr(not(unix), allow(dead_code))]
mod pacing;
// It is built in tests too, so that it is tested on Unix.
#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
pub(super) mod other_input;
pub(super) mod session;
#[cfg(unix)]
pub(super) mod unix;

use std::io::{self, Write};
use std::sync::Arc;

pub use capabilities::{Capabilities, ensure_usable, usable_size};
pub use link::{Link, Pace};
#[cfg(not(unix))]
pub(super) use other_input as platform;
pub use pacing::Urgency;
pub use platform::END_OF_INPUT;
#[cfg(unix)]
pub(super) use unix as platform;

use crate::tui::app::course::Course;
use crate::tui::app::{Key, Pointer};

/// How the terminal is to be used.
#[derive(Clone, Copy, Debug)]
pub struct TerminalOptions {
    pub mouse: bool,
    pub pace: Pace,
}

/// What the other threads report to the event loop.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Event {
    Key(Key),
    /// The last key was reported as Esc, but has turned out to be the start of a longer sequence.
    TakeBackEscape,
    Paste(String),
    Mouse(Pointer),
    /// The terminal has answered a status request, so a frame that was held may now be sent.
    Answer,
    Resized,
    /// Something else has had the terminal.
    Continued,
    /// The lesson's file has been saved. This is what it holds now, or what is wrong with it.
    LessonSaved(Result<Arc<Course>, String>),
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}
