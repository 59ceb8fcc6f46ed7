//! The terminal: raw mode, signals, input and pacing. It knows nothing of what keys mean.

mod capabilities;
mod decoder;
// The terminal's answers can be read only on Unix, so part of this module is unused elsewhere.
#[cfg_attr(not(unix), allow(dead_code))]
mod link;
mod pacing;
// This module is for other platforms, but is also built in tests so that it is tested on Unix.
#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
pub(super) mod other_input;
pub mod session;
#[cfg(unix)]
pub(super) mod unix;

use std::io::{self, Write};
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

/// The options for a terminal session.
#[derive(Clone, Copy, Debug)]
pub struct TerminalOptions {
    pub mouse: bool,
    pub pace: Pace,
    /// The handler for Ctrl-Z. If it is `None`, Ctrl-Z only repaints the screen.
    pub suspend: Option<Suspender>,
}

/// A handler for Ctrl-Z. It calls its argument, which stops the process and returns once the shell
/// has resumed it.
pub type Suspender = fn(&mut dyn FnMut() -> io::Result<()>) -> io::Result<()>;

impl TerminalOptions {
    /// Returns options under which Ctrl-Z simply stops the process.
    pub fn new(mouse: bool, pace: Pace) -> Self {
        Self { mouse, pace, suspend: Some(|stop| stop()) }
    }
}

/// An event that another thread sends to the event loop.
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
    /// The process was continued (SIGCONT), so another program may have used the terminal.
    Continued,
    /// Another thread has news for the event loop's hooks.
    Wake,
    /// The class is over, or the connection has gone.
    Disconnected,
}

/// Returns the size of this process's terminal.
pub fn size() -> Size {
    usable_size(platform::size())
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// The destination of frames: the local terminal or a remote connection.
pub trait Console {
    fn size(&self) -> Size;

    /// Sends `frame`, wrapped by `link`. This may block while the terminal accepts no output.
    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()>;

    /// Whether to ask how wide the terminal draws `─` even if the link is not paced.
    fn may_draw_lines_double(&self) -> bool {
        false
    }

    /// Restores the terminal and stops the process until it is continued, where that is possible.
    fn suspend(&self, _link: &Link) -> io::Result<()> {
        Ok(())
    }

    /// Sets the terminal up again after another program has used it.
    fn resume(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Decodes a terminal's input into events, and notifies the link of answers to its requests.
pub struct InputDecoder {
    decoder: Decoder,
    last_chunk: Instant,
    link: Arc<Link>,
}

impl InputDecoder {
    pub fn new(link: Arc<Link>) -> Self {
        Self { decoder: Decoder::default(), last_chunk: Instant::now(), link }
    }

    /// Decodes a chunk of bytes that arrived together.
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
