//! What one client may ask for over SSH: with the password, one terminal with this program on it.
//!
//! russh refuses whatever has no method here, which is every kind of forwarding and the agent.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Instant;

use ratatui::layout::Size;
use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Session};
use russh::{Channel, ChannelId, ChannelWriteHalf, Error, MethodKind, Pty};
use tokio::sync::oneshot;

use super::class::{Class, OpenConnection};
use super::limits::{Allowance, BYTES, Backlog, KEYS, MAX_WINDOW, give_way};
use super::login::Gate;
use super::visit::{RemoteConsole, Visit};
use crate::text::Phrase;
use crate::tui::terminal::{Capabilities, DEFAULT_SIZE, Event, Link, Listener};

/// The variables that are kept. They only choose colours and a language, and reach no environment.
const LOCALE_VARIABLES: [&str; 4] = ["LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"];
const OTHER_VARIABLES: [&str; 3] = ["LC_CTYPE", "COLORTERM", "NO_COLOR"];
/// No name or variable that is longer than this means anything here.
const MAX_TEXT_CHARACTERS: usize = 64;
/// SSH's number for standard error.
const ERRORS: u32 = 1;

/// Is closed when a visit has ended.
pub type VisitEnd = oneshot::Receiver<()>;

/// What all connections have in common.
pub struct ServerState {
    pub class: Arc<Class>,
    pub gate: Gate,
    pub is_paced: bool,
    pub log: fn(&str),
}

/// One client's SSH connection.
pub struct Connection {
    shared: Arc<ServerState>,
    address: SocketAddr,
    name: String,
    variables: HashMap<String, String>,
    size: Arc<Mutex<Size>>,
    is_window_too_large: bool,
    stage: Stage,
    /// Tells the server that the login is over.
    visit_begun: Option<oneshot::Sender<VisitEnd>>,
}

enum Stage {
    LoggingIn,
    /// The one channel is open, and has yet to ask for its screen.
    Asking(ChannelWriteHalf<Msg>),
    Visiting(Box<Input>),
    Over,
}

/// The way from the client's keyboard to its event loop.
struct Input {
    listener: Listener,
    events: Sender<Vec<Event>>,
    remarks: Sender<Phrase>,
    complaint: Sender<String>,
    link: Arc<Link>,
    keys: Allowance,
    bytes: Allowance,
    backlog: Arc<Backlog>,
    is_over_key_limit: bool,
    is_sent_away: bool,
    _place: OpenConnection,
}

impl Input {
    fn take_bytes(&mut self, bytes: &[u8]) {
        if self.is_sent_away {
            return;
        }
        if self.bytes.spend(bytes.len() as u32, Instant::now()) {
            let events = self.listener.hear(bytes);
            return self.pass_on(events);
        }
        self.is_sent_away = true;
        let limit = BYTES.per_second >> 10;
        let _ = self
            .complaint
            .send(format!("tromino: too much input; the limit is {limit} KiB a second\r\n"));
        self.dismiss();
    }

    /// Passes on as many `events` as are allowed, and says so once if that is not all.
    fn pass_on(&mut self, mut events: Vec<Event>) {
        // One answer wakes the loop as well as many.
        events.dedup_by(|one, other| *one == Event::Answer && *other == Event::Answer);
        let is_key = |event: &Event| *event != Event::Answer;
        if events.iter().any(is_key) {
            let count = events.len();
            let mut admit_key = || self.keys.spend(1, Instant::now()) && self.backlog.admit_key();
            events.retain(|event| !is_key(event) || admit_key());
            let is_over = events.len() < count;
            let was_over = std::mem::replace(&mut self.is_over_key_limit, is_over);
            if is_over && (!was_over || events.iter().any(is_key)) {
                let _ = self.remarks.send(Phrase::TooManyKeys { limit: KEYS.per_second });
                events.push(Event::Wake);
            }
        }
        if !events.is_empty() {
            let _ = self.events.send(events);
        }
    }

    fn dismiss(&self) {
        self.link.abandon();
        let _ = self.events.send(vec![Event::Dismissed]);
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.dismiss();
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_TEXT_CHARACTERS).collect()
}

impl Connection {
    pub fn new(
        shared: Arc<ServerState>,
        address: SocketAddr,
        visit_begun: oneshot::Sender<VisitEnd>,
    ) -> Self {
        Self {
            shared,
            address,
            name: String::new(),
            variables: HashMap::new(),
            size: Arc::new(Mutex::new(DEFAULT_SIZE)),
            is_window_too_large: false,
            stage: Stage::LoggingIn,
            visit_begun: Some(visit_begun),
        }
    }

    fn set_size(&mut self, columns: u32, rows: u32) {
        let length = |given: u32, usual: u16, max: u16| {
            if given == 0 { usual } else { given.min(max.into()) as u16 }
        };
        self.is_window_too_large =
            columns > MAX_WINDOW.width.into() || rows > MAX_WINDOW.height.into();
        *self.size.lock().unwrap_or_else(PoisonError::into_inner) = Size::new(
            length(columns, DEFAULT_SIZE.width, MAX_WINDOW.width),
            length(rows, DEFAULT_SIZE.height, MAX_WINDOW.height),
        );
    }

    /// Tells the event loop, if there is one, of the window's size.
    fn report_size(&mut self) {
        if let Stage::Visiting(input) = &mut self.stage {
            let Size { width, height } = MAX_WINDOW;
            // The limit on keys also keeps these remarks from piling up for a pupil who has stalled.
            if self.is_window_too_large && input.backlog.admit_key() {
                let _ = input.remarks.send(Phrase::WindowTooLarge { width, height });
            }
            input.pass_on(vec![Event::Resized]);
        }
    }

    /// Begins a visit on `channel`, or says why not.
    fn begin_visit(&mut self, channel: ChannelWriteHalf<Msg>) -> Result<Input, String> {
        match self.variables.get("TERM").map(String::as_str) {
            None => return Err("this needs a terminal; connect with ssh -t".to_owned()),
            Some("dumb") => return Err("TERM=dumb cannot show a full screen".to_owned()),
            Some(_) => {}
        }
        let (sender, events) = mpsc::channel();
        let (remarks, remarks_received) = mpsc::channel();
        let (pupil_handle, place) = self
            .shared
            .class
            .admit(sender.clone(), remarks_received)
            .map_err(|refusal| refusal.to_string())?;
        let backlog = Arc::clone(&pupil_handle.backlog);
        let link = Arc::new(Link::new(self.shared.is_paced));
        let (complaint_sender, complaint) = mpsc::channel();
        let visit = Visit {
            console: RemoteConsole {
                channel,
                runtime: tokio::runtime::Handle::current(),
                size: Arc::clone(&self.size),
                address: self.address,
                shown: pupil_handle.shown.clone(),
            },
            link: Arc::clone(&link),
            events,
            pupil_handle,
            name: self.name.clone(),
            capabilities: Capabilities::from_variables(
                |name| self.variables.get(name).cloned(),
                || None,
            ),
            has_locale: LOCALE_VARIABLES.iter().any(|&name| self.variables.contains_key(name)),
            complaint,
            log: self.shared.log,
        };
        let (under_way, end) = oneshot::channel();
        let run = move || {
            // The teacher's thread goes first, and so does the server's, which sends everybody's frames.
            give_way();
            visit.run();
            drop(under_way);
        };
        std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| format!("the server has no room: {error}"))?;
        let _ = self.visit_begun.take().map(|begun| begun.send(end));
        Ok(Input {
            listener: Listener::new(Arc::clone(&link)),
            events: sender,
            remarks,
            complaint: complaint_sender,
            link,
            keys: Allowance::new(KEYS),
            bytes: Allowance::new(BYTES),
            backlog,
            is_over_key_limit: false,
            is_sent_away: false,
            _place: place,
        })
    }

    /// Takes the channel, if it has not yet been given a screen or been refused.
    fn take_channel(&mut self) -> Option<ChannelWriteHalf<Msg>> {
        match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Asking(channel) => Some(channel),
            other => {
                self.stage = other;
                None
            }
        }
    }
}

/// Ends the channel with `reason`. A client would show nothing of it after a plain failure.
fn refuse(session: &mut Session, channel: ChannelId, reason: &str) -> Result<(), Error> {
    session.extended_data(channel, ERRORS, format!("tromino: {reason}\r\n"))?;
    session.exit_status_request(channel, 1)?;
    session.eof(channel)?;
    session.close(channel)
}

impl Handler for Connection {
    type Error = Error;

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Error> {
        if self.shared.gate.admits(self.address.ip(), password).await {
            self.name = shortened(user);
            return Ok(Auth::Accept);
        }
        // Unless the method is offered again, a client gives up after one slip of the finger.
        Ok(Auth::Reject {
            proceed_with_methods: Some([MethodKind::Password].as_slice().into()),
            partial_success: false,
        })
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        // A reply that is dropped is a refusal.
        if matches!(self.stage, Stage::LoggingIn) {
            self.stage = Stage::Asking(channel.split().1);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.variables.insert("TERM".to_owned(), shortened(term));
        self.set_size(columns, rows);
        // PuTTY sends no keys until this and the shell have been answered.
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        if !LOCALE_VARIABLES.contains(&name) && !OTHER_VARIABLES.contains(&name) {
            return session.channel_failure(channel);
        }
        self.variables.insert(name.to_owned(), shortened(value));
        session.channel_success(channel)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        let Some(channel) = self.take_channel() else { return session.channel_failure(id) };
        session.channel_success(id)?;
        match self.begin_visit(channel) {
            Ok(input) => self.stage = Stage::Visiting(Box::new(input)),
            Err(reason) => return refuse(session, id, &reason),
        }
        if self.is_window_too_large {
            self.report_size();
        }
        Ok(())
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        if self.take_channel().is_none() {
            return session.channel_failure(id);
        }
        session.channel_success(id)?;
        refuse(session, id, "this server runs no commands; connect without one")
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.set_size(columns, rows);
        self.report_size();
        Ok(())
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], _: &mut Session) -> Result<(), Error> {
        if let Stage::Visiting(input) = &mut self.stage {
            input.take_bytes(data);
        }
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.stage = Stage::Over;
        Ok(())
    }
}
