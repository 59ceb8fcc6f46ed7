//! Handles one client's SSH requests: a password login, and then one terminal running this program.
//!
//! russh refuses every request that has no method here, which includes all port and agent
//! forwarding.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;

use parking_lot::Mutex;
use ratatui::layout::Size;
use russh::server::{Auth, ChannelOpenHandle, Config, Handle, Handler, Msg, Session};
use russh::{Channel, ChannelId, ChannelWriteHalf, Error, MethodKind, Pty};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::class::{Class, OpenConnection};
use super::limits::{
    BYTES, KEYS, KeyBacklog, MAX_WINDOW, PROBE_TIMEOUT, RateLimiter, lower_thread_priority,
};
use super::login::Authenticator;
use super::pupil::Pupil;
use super::register::Identity;
use super::visit::{RemoteConsole, Visit};
use crate::text::notation::quoted;
use crate::text::{Language, Phrase};
use crate::tui::app::{App, Settings};
use crate::tui::terminal::{Capabilities, DEFAULT_SIZE, Event, InputDecoder, Link};

/// The environment variables that a client may send. They only choose colours and a language, and
/// are never put into a real environment.
const LOCALE_VARIABLES: [&str; 4] = ["LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"];
const OTHER_VARIABLES: [&str; 3] = ["LC_CTYPE", "COLORTERM", "NO_COLOR"];
/// User names and the values of variables are cut to this length.
const MAX_TEXT_CHARACTERS: usize = 64;
/// The most channels that a client may have open besides the one that shows its screen.
const MAX_IDLE_CHANNELS: usize = 8;
/// SSH's number for standard error.
const STDERR: u32 = 1;

/// A channel that closes when the visit's thread has finished.
pub type VisitEnd = oneshot::Receiver<()>;

/// The state that all connections share.
pub struct ServerState {
    pub config: Arc<Config>,
    pub authenticator: Authenticator,
    pub is_paced: bool,
    /// Whether user names are written to a results file.
    pub keeps_names: bool,
    /// The teacher's language, for messages that are sent before the client's language is known.
    pub language: Language,
    pub log: fn(&str),
}

/// Ends each visit with the same name as `who` whose client does not respond. A dead link takes a
/// minute to time out, and a pupil who reconnected sooner would otherwise count as a second voter.
async fn dismiss_dead_namesakes(class: &Class, who: &Identity) {
    let mut probes = JoinSet::new();
    for (visit, handle) in class.namesakes_of(who) {
        probes.spawn(async move { (!is_alive(handle).await).then_some(visit) });
    }
    probes.join_all().await.into_iter().flatten().for_each(|visit| class.dismiss(visit));
}

/// Whether the client behind `handle` answers in time. It is asked to open a channel, which every
/// client must accept or refuse, and which shows nothing on its terminal.
async fn is_alive(handle: Handle) -> bool {
    match timeout(PROBE_TIMEOUT, handle.channel_open_session()).await {
        Ok(Ok(channel)) => channel.close().await.is_ok(),
        answer => matches!(answer, Ok(Err(Error::ChannelOpenFailure(_)))),
    }
}

/// One client's SSH connection.
pub struct Connection {
    shared: Arc<ServerState>,
    class: Arc<Class>,
    address: SocketAddr,
    name: String,
    variables: HashMap<String, String>,
    size: Arc<Mutex<Size>>,
    is_window_too_large: bool,
    /// The channels that are open and have not asked for a shell. A graphical client may try SFTP
    /// or a command on some, before or after it asks for its terminal.
    idle_channels: HashMap<ChannelId, ChannelWriteHalf<Msg>>,
    /// The input of the channel that has the screen.
    input: Option<InputForwarder>,
    /// Tells the server that the login is over. The connection's only visit consumes this sender.
    visit_begun: Option<oneshot::Sender<VisitEnd>>,
}

impl Connection {
    /// A connection from `address` that has yet to log in.
    pub fn new(
        shared: Arc<ServerState>,
        class: Arc<Class>,
        address: SocketAddr,
        visit_begun: oneshot::Sender<VisitEnd>,
    ) -> Self {
        Self {
            shared,
            class,
            address,
            name: String::new(),
            variables: HashMap::new(),
            size: Arc::new(Mutex::new(DEFAULT_SIZE)),
            is_window_too_large: false,
            idle_channels: HashMap::new(),
            input: None,
            visit_begun: Some(visit_begun),
        }
    }

    /// Stores the window's size, up to [`MAX_WINDOW`]. A client sends 0 for a size it does not
    /// know.
    fn set_size(&mut self, columns: u32, rows: u32) {
        let length = |given: u32, usual: u16, max: u16| {
            if given == 0 { usual } else { given.min(max.into()) as u16 }
        };
        self.is_window_too_large =
            columns > MAX_WINDOW.width.into() || rows > MAX_WINDOW.height.into();
        *self.size.lock() = Size::new(
            length(columns, DEFAULT_SIZE.width, MAX_WINDOW.width),
            length(rows, DEFAULT_SIZE.height, MAX_WINDOW.height),
        );
    }

    /// Tells the event loop, if there is one, that the window's size has changed.
    fn report_size(&mut self) {
        if let Some(input) = &mut self.input {
            let Size { width, height } = MAX_WINDOW;
            // The notice counts as a key, so that notices cannot pile up for a stalled pupil.
            if self.is_window_too_large && input.backlog.admit_key() {
                let _ = input.notices.send(Phrase::WindowTooLarge { width, height });
            }
            input.forward(vec![Event::Resized]);
        }
    }

    /// Starts a visit on `channel`, or returns the reason for refusing it.
    async fn begin_visit(
        &mut self,
        channel: ChannelWriteHalf<Msg>,
        handle: Handle,
    ) -> Result<InputForwarder, String> {
        match self.variables.get("TERM").map(String::as_str) {
            None => return Err("this needs a terminal; connect with ssh -t".to_owned()),
            Some("dumb") => return Err("TERM=dumb cannot show a full screen".to_owned()),
            Some(_) => {}
        }
        let channel_id = channel.id();
        let who = Identity { name: self.name.clone(), address: self.address.ip() };
        let (sender, events) = mpsc::channel();
        let (notices, notice_receiver) = mpsc::channel();
        dismiss_dead_namesakes(&self.class, &who).await;
        let open_connection = self.class.admit(who, Some(handle), sender.clone())?;
        let mut pupil = Pupil::new(Arc::clone(&self.class), open_connection.visit, notice_receiver);
        self.adapt_to_client(&mut pupil.app);
        let backlog = Arc::clone(&pupil.backlog);
        let link = Arc::new(Link::new(self.shared.is_paced));
        let fatal_error = Arc::default();
        let visit = Visit {
            console: RemoteConsole {
                channel,
                runtime: tokio::runtime::Handle::current(),
                size: Arc::clone(&self.size),
            },
            link: Arc::clone(&link),
            events,
            pupil,
            visitor: format!("'{}' from {}", quoted(&self.name), self.address),
            fatal_error: Arc::clone(&fatal_error),
            log: self.shared.log,
        };
        let (running, ended) = oneshot::channel();
        let run = move || {
            // Give way to the teacher's thread, and to the server's thread, which sends all frames.
            lower_thread_priority();
            visit.run();
            drop(running);
        };
        std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| format!("the server has no room: {error}"))?;
        let _ = self.visit_begun.take().map(|begun| begun.send(ended));
        Ok(InputForwarder {
            channel: channel_id,
            listener: InputDecoder::new(Arc::clone(&link)),
            events: sender,
            notices,
            fatal_error,
            link,
            keys: RateLimiter::new(KEYS),
            bytes: RateLimiter::new(BYTES),
            backlog,
            is_over_key_limit: false,
            _open_connection: open_connection,
        })
    }

    /// Gives `app` the colours and the language that the client's variables ask for.
    fn adapt_to_client(&self, app: &mut App) {
        let Capabilities { colours, ascii, language } =
            Capabilities::from_variables(|name| self.variables.get(name).cloned(), || None);
        let has_locale = LOCALE_VARIABLES.iter().any(|&name| self.variables.contains_key(name));
        // A terminal that shows only ASCII cannot show the teacher's Chinese.
        let language = if has_locale || ascii { language } else { app.settings.language };
        app.settings = Settings { colours, ascii, language, ..app.settings };
        app.set_own_notice(self.shared.keeps_names.then_some(Phrase::NameIsKept));
    }
}

impl Handler for Connection {
    type Error = Error;

    async fn authentication_banner(&mut self) -> Result<Option<String>, Error> {
        let ServerState { keeps_names, language, .. } = *self.shared;
        Ok(keeps_names.then(|| language.say(&Phrase::NameIsKept) + "\r\n"))
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Error> {
        if self.shared.authenticator.verify(self.address.ip(), password).await {
            self.name = shortened(user);
            return Ok(Auth::Accept);
        }
        // Unless the method is offered again, a client gives up after one typo.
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
        // Dropping `reply` refuses the channel.
        if self.idle_channels.len() < MAX_IDLE_CHANNELS {
            self.idle_channels.insert(channel.id(), channel.split().1);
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
        if self.input.is_none() {
            self.variables.insert("TERM".to_owned(), shortened(term));
            self.set_size(columns, rows);
        }
        // PuTTY sends no keys until both this request and the shell request have been answered.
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
        let Some(channel) = self.idle_channels.remove(&id) else {
            return session.channel_failure(id);
        };
        session.channel_success(id)?;
        if self.visit_begun.is_none() {
            return refuse(session, id, "a connection has one screen; connect again for another");
        }
        match self.begin_visit(channel, session.handle()).await {
            Ok(input) => self.input = Some(input),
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
        if self.idle_channels.remove(&id).is_none() {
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
        channel: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.input.as_ref().is_none_or(|input| input.channel == channel) {
            self.set_size(columns, rows);
            self.report_size();
        }
        Ok(())
    }

    async fn data(&mut self, id: ChannelId, data: &[u8], _: &mut Session) -> Result<(), Error> {
        if let Some(input) = self.input.as_mut().filter(|input| input.channel == id) {
            input.take_bytes(data);
        }
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.idle_channels.remove(&id);
        self.input.take_if(|input| input.channel == id);
        Ok(())
    }
}

/// Prints `reason` and closes the channel. A plain SSH failure could not carry a message.
fn refuse(session: &mut Session, channel: ChannelId, reason: &str) -> Result<(), Error> {
    session.extended_data(channel, STDERR, format!("tromino: {reason}\r\n"))?;
    session.exit_status_request(channel, 1)?;
    session.eof(channel)?;
    session.close(channel)
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_TEXT_CHARACTERS).collect()
}

/// Decodes the client's input and sends it to the visit's event loop, within the rate limits.
/// Dropping it ends the visit.
struct InputForwarder {
    channel: ChannelId,
    listener: InputDecoder,
    events: Sender<Vec<Event>>,
    notices: Sender<Phrase>,
    fatal_error: Arc<OnceLock<String>>,
    link: Arc<Link>,
    keys: RateLimiter,
    bytes: RateLimiter,
    backlog: Arc<KeyBacklog>,
    is_over_key_limit: bool,
    _open_connection: OpenConnection,
}

impl InputForwarder {
    /// Decodes and forwards `bytes`, or ends the visit if the client is sending too many.
    fn take_bytes(&mut self, bytes: &[u8]) {
        if self.fatal_error.get().is_some() {
            return;
        }
        if self.bytes.spend(bytes.len() as u32, Instant::now()) {
            let events = self.listener.decode(bytes);
            return self.forward(events);
        }
        let limit = BYTES.per_second >> 10;
        let message = format!("tromino: too much input; the limit is {limit} KiB a second\r\n");
        let _ = self.fatal_error.set(message);
        self.end_visit();
    }

    /// Forwards as many `events` as the limits allow, and tells the pupil if keys were dropped.
    fn forward(&mut self, mut events: Vec<Event>) {
        // Replies to status requests only wake the loop, so one of them is enough.
        events.dedup_by(|one, other| *one == Event::Answer && *other == Event::Answer);
        let is_key = |event: &Event| *event != Event::Answer;
        if events.iter().any(is_key) {
            let count = events.len();
            let mut admit_key = || self.keys.spend(1, Instant::now()) && self.backlog.admit_key();
            events.retain(|event| !is_key(event) || admit_key());
            let is_over = events.len() < count;
            let was_over = std::mem::replace(&mut self.is_over_key_limit, is_over);
            if is_over && (!was_over || events.iter().any(is_key)) {
                let _ = self.notices.send(Phrase::TooManyKeys { limit: KEYS.per_second });
                events.push(Event::Wake);
            }
        }
        if !events.is_empty() {
            let _ = self.events.send(events);
        }
    }

    fn end_visit(&self) {
        self.link.abandon();
        let _ = self.events.send(vec![Event::Disconnected]);
    }
}

impl Drop for InputForwarder {
    fn drop(&mut self) {
        self.end_visit();
    }
}
