//! The terminal: raw mode, signals, input and pacing. It knows nothing of what keys mean.

mod capabilities;
mod console;
mod decoder;
// Only Unix can hear the answers of its own terminal, so elsewhere a part of this is never called.
#[cfg_attr(not(unix), allow(dead_code))]
mod link;
mod pacing;
// It is built in tests too, so that it is tested on Unix.
#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
pub(super) mod other_input;
pub mod session;
#[cfg(unix)]
pub(super) mod unix;

use std::io::{self, Write};
use std::sync::Arc;

pub use capabilities::{Capabilities, DEFAULT_SIZE, ensure_usable, usable_size};
pub use console::{Console, Listener};
pub use link::{Link, Pace};
#[cfg(not(unix))]
pub(super) use other_input as platform;
pub use pacing::Urgency;
pub use platform::END_OF_INPUT;
#[cfg(unix)]
pub(super) use unix as platform;

use crate::text::Phrase;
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
    /// The screen's company has something to tell it.
    News,
    /// The user is to be told this.
    Remark(Phrase),
    /// The class is over, or the connection has gone.
    Dismissed,
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}
