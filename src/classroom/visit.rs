//! One visitor's screen, from when it is set up until it is handed back. It has a thread of its own.

use std::io;
use std::net::SocketAddr;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::runtime;

use super::class::{LastShown, PupilHandle};
use super::limits::STALL_TIME;
use crate::text::notation::quoted;
use crate::text::{Language, Term};
use crate::tui::EventLoop;
use crate::tui::app::{App, InputDevice, Seat, Settings};
use crate::tui::terminal::{Capabilities, Console, Event, Link, session};

/// The terminal at the far end of a connection.
pub struct RemoteConsole {
    pub channel: ChannelWriteHalf<Msg>,
    pub runtime: runtime::Handle,
    pub size: Arc<Mutex<Size>>,
    pub address: SocketAddr,
    pub shown: LastShown,
}

/// Why a visit ends.
enum Parting {
    Left,
    ClassIsOver(Language),
    SentAway { complaint: String },
}

impl RemoteConsole {
    /// Waits until the client has room for `text`, which holds up this visitor's thread alone.
    fn send(&self, text: String) -> io::Result<()> {
        self.wait_for(self.channel.data_bytes(text))
    }

    fn wait_for(&self, sending: impl Future<Output = Result<(), russh::Error>>) -> io::Result<()> {
        self.runtime
            .block_on(async { tokio::time::timeout(STALL_TIME, sending).await })?
            .map_err(io::Error::other)
    }

    fn close(&self, parting: Parting) -> io::Result<()> {
        let last_words = match &parting {
            Parting::Left => String::new(),
            Parting::ClassIsOver(language) => format!("{}\r\n", language.term(Term::ClassIsOver)),
            Parting::SentAway { complaint } => complaint.clone(),
        };
        let status = u32::from(matches!(parting, Parting::SentAway { .. }));
        self.send(session::remote_closing() + &last_words)?;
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

    fn shared_picture(&self, app: &App) -> Option<Arc<Buffer>> {
        self.shown.shared_picture(app)
    }

    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()> {
        link.wrap_frame(frame).map_or(Ok(()), |bytes| self.send(bytes))
    }
}

pub struct Visit {
    pub console: RemoteConsole,
    pub link: Arc<Link>,
    pub events: Receiver<Vec<Event>>,
    pub pupil_handle: PupilHandle,
    pub name: String,
    pub capabilities: Capabilities,
    /// Whether the client has said which language it prefers.
    pub has_locale: bool,
    /// Why the visitor is sent away, if that is for a fault of theirs.
    pub complaint: Receiver<String>,
    pub log: fn(&str),
}

impl Visit {
    pub fn run(self) {
        let mut app = self.app();
        let Self { console, link, events, mut pupil_handle, name, complaint, log, .. } = self;
        let who = format!("'{}' from {}", quoted(&name), console.address);
        log(&format!("joined: {who}; {} here", pupil_handle.head_count()));
        let shown = console.send(session::remote_opening()).and_then(|()| {
            EventLoop::new(&mut app, &console, &link, events, &mut pupil_handle).run()
        });
        let parting = match complaint.try_recv() {
            Ok(complaint) => Parting::SentAway { complaint },
            Err(_) if pupil_handle.is_class_over() => Parting::ClassIsOver(app.settings.language),
            Err(_) => Parting::Left,
        };
        drop(pupil_handle);
        // A connection that has failed has nobody at its end to tell.
        let _ = shown.and_then(|()| console.close(parting));
        log(&format!("left: {who}"));
    }

    fn app(&self) -> App {
        let mut app = self.pupil_handle.app();
        let Capabilities { colours, ascii, language } = self.capabilities;
        // A terminal that shows only ASCII cannot show the teacher's Chinese.
        let language = if self.has_locale || ascii { language } else { app.settings.language };
        app.settings =
            Settings { colours, ascii, language, device: InputDevice::Keyboard, ..app.settings };
        app.seat = app.seat.as_ref().and_then(Seat::for_newcomer);
        app.help_page = None;
        app
    }
}
