//! The terminal: raw mode, signals, input and pacing. It knows nothing of what keys mean.

mod capabilities;
mod decoder;
// Only Unix can read the answers of its own terminal, so elsewhere a part of this is never called.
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

use std::io;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

pub use capabilities::{Capabilities, DEFAULT_SIZE, ensure_usable, usable_size};
use decoder::Decoder;
pub use link::{Link, Pace};
#[cfg(not(unix))]
pub(super) use other_input as platform;
pub use pacing::Urgency;
pub use platform::END_OF_INPUT;
use ratatui::layout::Size;
#[cfg(unix)]
pub(super) use unix as platform;

use super::app::{Key, Pointer};

/// How the terminal is to be used.
#[derive(Clone, Copy, Debug)]
pub struct TerminalOptions {
    pub mouse: bool,
    pub pace: Pace,
    /// Without this, Ctrl-Z only repaints.
    pub suspend: Option<Suspender>,
}

/// Answers Ctrl-Z by calling its argument, which returns when the shell has resumed the process.
pub type Suspender = fn(&mut dyn FnMut() -> io::Result<()>) -> io::Result<()>;

impl TerminalOptions {
    /// The options of a program that Ctrl-Z simply stops.
    pub fn new(mouse: bool, pace: Pace) -> Self {
        Self { mouse, pace, suspend: Some(|stop| stop()) }
    }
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
    /// The terminal has said whether it draws `─` two columns wide.
    LineWidth {
        is_double: bool,
    },
    Resized,
    /// Something else has had the terminal.
    Continued,
    /// Another thread has news for the event loop's hooks.
    Wake,
    /// The class is over, or the connection has gone.
    Disconnected,
}

/// The size of this process's terminal.
pub fn size() -> Size {
    usable_size(platform::size())
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Where frames go.
pub trait Console {
    fn size(&self) -> Size;

    /// Sends `frame` as `link` wraps it. This may wait for as long as the terminal takes no more.
    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()>;

    /// Whether to ask how wide the terminal draws `─`, even though it is sent no status requests.
    fn may_draw_lines_double(&self) -> bool {
        false
    }

    /// Hands the terminal back and stops until the program is continued, where that is possible.
    fn suspend(&self, _link: &Link) -> io::Result<()> {
        Ok(())
    }

    /// Sets the terminal up again, after something else has had it.
    fn resume(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Turns the bytes from a terminal into events, and tells its link of the answers among them.
pub struct InputDecoder {
    decoder: Decoder,
    last_chunk: Instant,
    link: Arc<Link>,
}

impl InputDecoder {
    pub fn new(link: Arc<Link>) -> Self {
        Self { decoder: Decoder::default(), last_chunk: Instant::now(), link }
    }

    /// Takes some bytes that have arrived together.
    pub fn decode(&mut self, chunk: &[u8]) -> Vec<Event> {
        let silence = std::mem::replace(&mut self.last_chunk, Instant::now()).elapsed();
        let events = self.decoder.feed(chunk, silence);
        for event in &events {
            match event {
                Event::Answer => self.link.note_answer(),
                Event::LineWidth { .. } => self.link.note_line_width(),
                _ => {}
            }
        }
        events
    }
}
