//! The terminal: raw mode, signals, input and the event loop. It knows nothing of what keys mean.

mod capabilities;
#[cfg(unix)]
mod decoder;
mod event_loop;
// Only Unix can hear a terminal's answers, so elsewhere a part of these two is never called.
#[cfg_attr(not(unix), allow(dead_code))]
mod link;
#[cfg_attr(not(unix), allow(dead_code))]
mod pacing;
// It is built in tests too, so that it is tested on Unix.
#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
mod other_input;
mod session;
#[cfg(unix)]
mod unix;

use std::io::{self, Write};
use std::sync::{Arc, mpsc};

pub use capabilities::{Capabilities, ensure_usable};
pub use link::Pace;
#[cfg(not(unix))]
use other_input as platform;
pub use platform::END_OF_INPUT;
#[cfg(unix)]
use unix as platform;

use crate::app::{App, Key, Pointer};
use event_loop::EventLoop;
use link::Link;
use session::Session;

/// How the terminal is to be used.
#[derive(Clone, Copy, Debug)]
pub struct TerminalOptions {
    pub mouse: bool,
    pub pace: Pace,
}

/// What the input and signal threads report to the event loop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
enum Event {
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
}

/// Runs `app` until it quits. The terminal is restored on every way out.
pub fn run(app: &mut App, options: TerminalOptions) -> io::Result<()> {
    let link = Arc::new(Link::new(platform::HEARS_ANSWERS && options.pace.is_wanted()));
    let (sender, events) = mpsc::channel();
    // Signals are caught from before there is anything to restore.
    platform::watch_signals(sender.clone(), Arc::clone(&link))?;
    let session = Session::enter(options.mouse)?;
    platform::read_input(sender, Arc::clone(&link))?;
    EventLoop::new(app, &session, &link, events).run()
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}
