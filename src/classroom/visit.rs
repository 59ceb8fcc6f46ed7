//! One visitor's session: a thread that sets up the remote terminal, runs an event loop on it, and
//! restores it.

use std::io;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ratatui::layout::Size;
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::runtime;

use super::limits::STALL_TIMEOUT;
use super::pupil::Pupil;
use crate::text::Term;
use crate::tui::terminal::{Console, Event, Link, session};
use crate::tui::{EventLoop, Hooks};

/// The message for a client that responds again after its visit was ended as dead.
const REPLACED: &str =
    "tromino: this connection did not answer when your user name joined again\r\n";

/// Everything that a visitor's thread needs.
pub struct Visit {
    pub console: RemoteConsole,
    pub link: Arc<Link>,
    pub events: Receiver<Vec<Event>>,
    pub pupil: Pupil,
    /// The user name and the address, for the log.
    pub visitor: String,
    /// The message to print, if the connection has ended the visit for exceeding a limit.
    pub fatal_error: Arc<OnceLock<String>>,
    pub log: fn(&str),
}

impl Visit {
    /// Runs the event loop until the visitor leaves or exceeds a limit, or the class ends.
    pub fn run(self) {
        let Self { console, link, events, mut pupil, visitor, fatal_error, log } = self;
        let head_count = pupil.class.state().visits.len();
        log(&format!("joined: {visitor}; {head_count} here"));
        let shown = console.send(session::remote_opening()).and_then(|()| {
            EventLoop::new(&mut pupil, &console, &link, events, &mut Hooks::new())?.run()
        });
        let language = pupil.app.settings.language;
        let state = pupil.class.state();
        let (message, exit_status) = match fatal_error.get() {
            Some(message) => (message.clone(), 1),
            None if state.is_over => (format!("{}\r\n", language.term(Term::ClassIsOver)), 0),
            None if state.visits.contains_key(&pupil.visit) => (String::new(), 0),
            None => (REPLACED.to_owned(), 1),
        };
        drop(state);
        drop(pupil);
        // If the connection has failed, there is nobody to report that to.
        let _ = shown.and_then(|()| console.close(&message, exit_status));
        log(&format!("left: {visitor}"));
    }
}

/// The terminal at the far end of a connection.
pub struct RemoteConsole {
    pub channel: ChannelWriteHalf<Msg>,
    pub runtime: runtime::Handle,
    pub size: Arc<Mutex<Size>>,
}

impl RemoteConsole {
    /// Sends `text`, and blocks this visitor's thread until the client has room for it.
    fn send(&self, text: String) -> io::Result<()> {
        self.wait_for(self.channel.data_bytes(text))
    }

    /// Runs `sending` on the server's runtime, and fails if the client stalls.
    fn wait_for(&self, sending: impl Future<Output = Result<(), russh::Error>>) -> io::Result<()> {
        self.runtime
            .block_on(async { tokio::time::timeout(STALL_TIMEOUT, sending).await })?
            .map_err(io::Error::other)
    }

    /// Restores the terminal, prints `message`, and closes the channel.
    fn close(&self, message: &str, exit_status: u32) -> io::Result<()> {
        self.send(session::remote_closing() + message)?;
        self.wait_for(async {
            self.channel.exit_status(exit_status).await?;
            self.channel.eof().await?;
            self.channel.close().await
        })
    }
}

impl Console for RemoteConsole {
    fn size(&self) -> Size {
        *self.size.lock()
    }

    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()> {
        link.wrap_frame(frame).map_or(Ok(()), |bytes| self.send(bytes))
    }
}
