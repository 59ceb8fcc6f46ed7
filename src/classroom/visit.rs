//! One visitor's session: a thread that sets up the remote terminal, runs an event loop on it, and
//! restores it.

use std::io;
use std::net::SocketAddr;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use ratatui::layout::Size;
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::runtime;

use super::class::{Class, VisitId};
use super::limits::STALL_TIMEOUT;
use super::pupil::Pupil;
use crate::text::notation::quoted;
use crate::text::{Language, Phrase, Term};
use crate::tui::app::Settings;
use crate::tui::terminal::{Capabilities, Console, Event, Link, session};
use crate::tui::{EventLoop, Hooks};

/// The message for a client that responds again after its visit was ended as dead.
const REPLACED: &str =
    "tromino: this connection did not answer when your user name joined again\r\n";

/// Everything that a visitor's thread needs.
pub struct Visit {
    pub console: RemoteConsole,
    pub link: Arc<Link>,
    pub events: Receiver<Vec<Event>>,
    pub class: Arc<Class>,
    pub id: VisitId,
    pub pupil: Pupil,
    /// The SSH user name.
    pub name: String,
    /// Whether the user name is written to a results file.
    pub is_name_kept: bool,
    pub capabilities: Capabilities,
    /// Whether the client has said which language it prefers.
    pub has_locale: bool,
    /// Receives the message to print if the connection ends the visit for exceeding a limit.
    pub fatal_error: Receiver<String>,
    pub log: fn(&str),
}

impl Visit {
    /// Runs the event loop until the visitor leaves or exceeds a limit, or the class ends.
    pub fn run(mut self) {
        self.adapt_to_terminal();
        let Self { console, link, events, class, id, mut pupil, name, fatal_error, log, .. } = self;
        let who = format!("'{}' from {}", quoted(&name), console.address);
        let head_count = class.state().visits.len();
        log(&format!("joined: {who}; {head_count} here"));
        let shown = console.send(session::remote_opening()).and_then(|()| {
            EventLoop::new(&mut pupil, &console, &link, events, &mut Hooks::new())?.run()
        });
        let state = class.state();
        let reason = match fatal_error.try_recv() {
            Ok(message) => EndReason::Error { message },
            Err(_) if state.is_over => EndReason::ClassIsOver(pupil.app.settings.language),
            Err(_) if state.visits.contains_key(&id) => EndReason::Left,
            Err(_) => EndReason::Error { message: REPLACED.to_owned() },
        };
        drop(state);
        drop(pupil);
        // If the connection has failed, there is nobody to report that to.
        let _ = shown.and_then(|()| console.close(reason));
        log(&format!("left: {who}"));
    }

    fn adapt_to_terminal(&mut self) {
        let app = &mut self.pupil.app;
        let Capabilities { colours, ascii, language } = self.capabilities;
        // A terminal that shows only ASCII cannot show the teacher's Chinese.
        let language = if self.has_locale || ascii { language } else { app.settings.language };
        app.settings = Settings { colours, ascii, language, ..app.settings };
        app.set_own_notice(self.is_name_kept.then_some(Phrase::NameIsKept));
    }
}

/// Why a visit ends.
enum EndReason {
    Left,
    ClassIsOver(Language),
    Error { message: String },
}

/// The terminal at the far end of a connection.
pub struct RemoteConsole {
    pub channel: ChannelWriteHalf<Msg>,
    pub runtime: runtime::Handle,
    pub size: Arc<Mutex<Size>>,
    pub address: SocketAddr,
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

    /// Restores the terminal, prints any message for `reason`, and closes the channel.
    fn close(&self, reason: EndReason) -> io::Result<()> {
        let message = match &reason {
            EndReason::Left => String::new(),
            EndReason::ClassIsOver(language) => format!("{}\r\n", language.term(Term::ClassIsOver)),
            EndReason::Error { message } => message.clone(),
        };
        let status = u32::from(matches!(reason, EndReason::Error { .. }));
        self.send(session::remote_closing() + &message)?;
        self.wait_for(async {
            self.channel.exit_status(status).await?;
            self.channel.eof().await?;
            self.channel.close().await
        })
    }
}

impl Console for RemoteConsole {
    fn size(&self) -> Size {
        *self.size.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()> {
        link.wrap_frame(frame).map_or(Ok(()), |bytes| self.send(bytes))
    }
}
