//! The listening socket: accepts SSH connections, and closes those that do not log in in time.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use russh::keys::{HashAlg, PrivateKey, ssh_encoding};
use russh::server::{Config, start_stream};
use russh::{Disconnect, MethodKind, kex};
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::connection::{Connection, ServerState};
use super::limits::{CLOSE_TIMEOUT, LOGIN_TIMEOUT, MAX_ATTEMPTS, MAX_LOGGING_IN, STALL_TIMEOUT};
use super::login::Authenticator;
use super::register::NAME_ON_CARD;
use super::{Class, login};
use crate::text::{Language, Phrase};
use crate::tui::ui::Invitation;

/// The pause after `accept` fails, as it does when too many files are open.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How many TCP keepalive probes a silent client gets before it is disconnected.
const KEEPALIVES: u32 = 3;
/// The SSH window: how much input a client may send before the server has read it.
const WINDOW_BYTES: u32 = 64 << 10;
const MAX_ADDRESSES: usize = 3;

/// How to set up a [`Server`].
pub struct ServerOptions<'a> {
    pub address: SocketAddr,
    pub password: String,
    /// The file with the private key. `None` means the default one, in the user's data folder.
    pub host_key: Option<&'a Path>,
    /// Whether frames are held back on slow links, as `--pace` asks.
    pub is_paced: bool,
    /// Whether user names are written to a results file.
    pub keeps_names: bool,
    pub language: Language,
    /// Receives a line whenever a visitor joins, leaves or is turned away.
    pub log: fn(&str),
}

/// A server that has loaded its key and bound its port, but does not accept connections yet.
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    shared: Arc<ServerState>,
    pub invitation: Arc<Invitation>,
}

impl Server {
    /// Loads the host key, creating it if need be, and binds the address.
    pub fn bind(options: ServerOptions) -> Result<Self> {
        let ServerOptions { address, password, host_key, is_paced, keeps_names, language, log } =
            options;
        let key = login::load_or_make_host_key(host_key)?;
        let older_key = login::ecdsa_host_key(&key)?;
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address)).with_context(|| {
            format!("cannot listen on {address}; --listen chooses another address or port")
        })?;
        let authenticator = Authenticator::new(password.clone());
        let invitation = Arc::new(Invitation {
            commands: commands_to_join(listener.local_addr()?),
            password,
            fingerprint: key.fingerprint(HashAlg::Sha256).to_string(),
            older_fingerprint: older_key.fingerprint(HashAlg::Sha256).to_string(),
            is_only_local: address.ip().is_loopback(),
        });
        let config = config([key, older_key]);
        let shared = ServerState { config, authenticator, is_paced, keeps_names, language, log };
        Ok(Self { runtime, listener, shared: Arc::new(shared), invitation })
    }

    /// Accepts visitors into `class`, on a thread that lasts as long as the process.
    pub fn start(self, class: Arc<Class>) -> io::Result<()> {
        let accepting = accept(self.listener, self.shared, class);
        std::thread::Builder::new().spawn(move || self.runtime.block_on(accepting))?;
        Ok(())
    }

    /// Like [`Self::start`], but blocks until a signal says to stop, and then ends the class.
    /// `announce` is called once the signal handlers are installed and the server has started.
    pub fn run_until_stopped(
        self,
        class: Arc<Class>,
        announce: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let runtime = self.runtime.handle().clone();
        let stopped = runtime.block_on(async { stop_signal() })?;
        self.start(Arc::clone(&class))?;
        announce()?;
        runtime.block_on(stopped);
        class.end();
        Ok(())
    }
}

/// Installs handlers for the signals that stop a service. The future completes when one arrives.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    // With a handler for SIGHUP, a server that was started by `nohup` would end with its shell.
    let mut hangup = (!is_hangup_ignored()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Whether SIGHUP is set to be ignored. There is no safe API to ask, but a child inherits the
/// setting, so we see whether a shell survives sending the signal to itself.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", "kill -HUP $$"]).status().is_ok_and(|status| status.success())
}

/// Installs handlers for Ctrl-C and for the window closing, after which Windows gives a program a
/// few seconds to finish. The future completes when either happens.
#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    let mut closing = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = closing.recv() => {}
        }
    })
}

/// The `ssh` commands with which pupils join. A server on `0.0.0.0` has one for each interface.
fn commands_to_join(address: SocketAddr) -> Vec<String> {
    let mut hosts = vec![address.ip().to_string()];
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let all = interfaces.iter().map(if_addrs::Interface::ip);
        let reachable = all.filter(|ip| ip.is_ipv4() == address.is_ipv4() && !ip.is_loopback());
        hosts = reachable.take(MAX_ADDRESSES).map(|ip| ip.to_string()).collect();
    }
    if hosts.is_empty() {
        hosts.push("localhost".to_owned());
    }
    hosts.iter().map(|host| format!("ssh -p {} {NAME_ON_CARD}@{host}", address.port())).collect()
}

fn config(keys: [PrivateKey; 2]) -> Arc<Config> {
    let mut config = Config::default();
    config.keys = keys.into();
    // Older Java clients have no Curve25519.
    config.preferred.kex.to_mut().push(kex::ECDH_SHA2_NISTP256);
    config.methods = [MethodKind::Password].as_slice().into();
    // Every client first tries the method "none". That is not a guess, so it is rejected without
    // delay.
    config.auth_rejection_time_initial = Some(Duration::ZERO);
    config.max_auth_attempts = MAX_ATTEMPTS;
    config.window_size = WINDOW_BYTES;
    config.event_buffer_size = 2;
    // A pupil may watch a paused screen for as long as the teacher talks.
    config.inactivity_timeout = None;
    Arc::new(config)
}

/// Accepts connections for ever, and spawns a task for each.
async fn accept(listener: TcpListener, shared: Arc<ServerState>, class: Arc<Class>) {
    // One sender for each connection that is logging in, oldest first. Dropping it closes that
    // connection.
    let mut logging_in: VecDeque<oneshot::Sender<()>> = VecDeque::new();
    loop {
        let Ok((stream, address)) = listener.accept().await else {
            sleep(ACCEPT_RETRY).await;
            continue;
        };
        logging_in.retain(|login| !login.is_closed());
        if logging_in.len() >= MAX_LOGGING_IN {
            logging_in.pop_front();
        }
        let (login, evicted) = oneshot::channel();
        logging_in.push_back(login);
        let shared = Arc::clone(&shared);
        let class = Arc::clone(&class);
        tokio::spawn(serve_connection(stream, address, evicted, shared, class));
    }
}

/// Turns on TCP keepalive, to detect a client that has vanished. russh's own keepalive would begin
/// during the login, and OpenSSH then hangs up on a pupil who is slow to type the password.
fn enable_keepalive(stream: &TcpStream) -> io::Result<()> {
    let interval = STALL_TIMEOUT / (KEEPALIVES + 1);
    let probing =
        TcpKeepalive::new().with_time(interval).with_interval(interval).with_retries(KEEPALIVES);
    let socket = SockRef::from(stream);
    // Keepalive does not probe a link with unacknowledged data, which TCP would otherwise retry for
    // a quarter of an hour.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(STALL_TIMEOUT))?;
    socket.set_tcp_keepalive(&probing)
}

/// Runs one connection, which is closed when this returns.
async fn serve_connection(
    stream: TcpStream,
    address: SocketAddr,
    mut evicted: oneshot::Receiver<()>,
    shared: Arc<ServerState>,
    class: Arc<Class>,
) {
    let _ = stream.set_nodelay(true);
    let _ = enable_keepalive(&stream);
    let (visit_begun, visit) = oneshot::channel();
    let connection = Connection::new(Arc::clone(&shared), Arc::clone(&class), address, visit_begun);
    let mut deadline = Box::pin(sleep(LOGIN_TIMEOUT));
    let started = tokio::select! {
        started = start_stream(Arc::clone(&shared.config), stream, connection) => started,
        () = &mut deadline => return,
        _ = &mut evicted => return,
    };
    let Ok((handle, session)) = started else { return };
    let mut session = Box::pin(session);
    let outcome = tokio::select! {
        ended = &mut session => {
            if let Some(reason) = ended.err().and_then(|error| why_turned_away(error, address)) {
                (shared.log)(&format!("turned away: {}", shared.language.say(&reason)));
                class.note_turned_away(reason);
            }
            return;
        }
        Ok(end) = visit => Ok(end),
        () = deadline => Err(format!("the time to log in is {} s", LOGIN_TIMEOUT.as_secs())),
        _ = evicted => Err(format!("more than {MAX_LOGGING_IN} are logging in")),
    };
    match outcome {
        Ok(end) => tokio::select! {
            _ = &mut session => return,
            _ = end => {}
        },
        Err(reason) => {
            let leaving = handle.disconnect(Disconnect::ByApplication, reason, String::new());
            let _ = timeout(CLOSE_TIMEOUT, leaving).await;
        }
    }
    // Give the last bytes time to arrive. The client then normally hangs up by itself.
    let _ = timeout(CLOSE_TIMEOUT, session).await;
}

/// Explains a failed login to the teacher, if its `error` is one that the pupil could fix.
fn why_turned_away(error: russh::Error, address: SocketAddr) -> Option<Phrase> {
    let address = address.ip().to_string();
    match error {
        russh::Error::NoCommonAlgo { .. } => Some(Phrase::SharesNoAlgorithm { address }),
        // russh ends the connection before we see the name, so it cannot be decoded as GBK instead.
        russh::Error::SshEncoding(ssh_encoding::Error::CharacterEncoding) => {
            Some(Phrase::LoginIsNotUtf8 { address })
        }
        _ => None,
    }
}
