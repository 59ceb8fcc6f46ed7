//! Listens, and sees each connection through from its login to its end.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use russh::keys::{HashAlg, PrivateKey};
use russh::server::{Config, start_stream};
use russh::{Disconnect, MethodKind};
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::connection::{Connection, ServerState};
use super::limits::{FAREWELL_TIME, LOGIN_TIME, MAX_ATTEMPTS, MAX_LOGGING_IN, STALL_TIME};
use super::login::Gate;
use super::{Class, login};
use crate::tui::app::Invitation;

/// How long to leave it when no connection can be taken, as when there are too many open files.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// A silent client is asked this many times whether it is there.
const KEEPALIVES: u32 = 3;
/// The most input that a client may have under way.
const WINDOW_BYTES: u32 = 64 << 10;
/// The invitation names no more of the machine's addresses than this.
const MAX_ADDRESSES: usize = 3;

pub struct ServerOptions<'a> {
    pub address: SocketAddr,
    pub password: String,
    pub host_key: Option<&'a Path>,
    pub is_paced: bool,
    /// Is told of each visitor who joins or leaves.
    pub log: fn(&str),
}

/// A server that has its key and its port, and has yet to let anyone in.
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    key: PrivateKey,
    is_paced: bool,
    log: fn(&str),
    pub invitation: Arc<Invitation>,
}

impl Server {
    pub fn bind(options: ServerOptions) -> Result<Self> {
        let ServerOptions { address, password, host_key, is_paced, log } = options;
        let key = login::load_or_make_host_key(host_key)?;
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address)).with_context(|| {
            format!("cannot listen on {address}; --listen chooses another address or port")
        })?;
        let invitation = Invitation {
            commands: commands_to_join(listener.local_addr()?),
            password,
            fingerprint: key.fingerprint(HashAlg::Sha256).to_string(),
            is_only_local: address.ip().is_loopback(),
        };
        Ok(Self { runtime, listener, key, is_paced, log, invitation: Arc::new(invitation) })
    }

    /// Lets visitors into `class`, on a thread that lasts as long as the process.
    pub fn start(self, class: Arc<Class>) -> io::Result<()> {
        let Self { runtime, listener, key, is_paced, log, invitation } = self;
        let shared = Arc::new(ServerState {
            class,
            gate: Gate::new(invitation.password.clone()),
            is_paced,
            log,
        });
        std::thread::Builder::new()
            .spawn(move || runtime.block_on(accept(listener, config(key), shared)))?;
        Ok(())
    }

    /// The same until the process is told to end. `announce` is called once that can be heard.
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
        class.dismiss();
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

/// What a pupil types. A server that listens everywhere has a command for each of its addresses.
fn commands_to_join(address: SocketAddr) -> Vec<String> {
    let mut hosts: Vec<IpAddr> = vec![address.ip()];
    if address.ip().is_unspecified() {
        let all = if_addrs::get_if_addrs().unwrap_or_default();
        hosts = all
            .iter()
            .map(if_addrs::Interface::ip)
            .filter(|ip| ip.is_ipv4() == address.is_ipv4() && !ip.is_loopback())
            .take(MAX_ADDRESSES)
            .collect();
    }
    let command = |host: &dyn std::fmt::Display| format!("ssh -p {} me@{host}", address.port());
    if hosts.is_empty() {
        vec![command(&"localhost")]
    } else {
        hosts.iter().map(|host| command(host)).collect()
    }
}

fn config(key: PrivateKey) -> Arc<Config> {
    let mut config = Config::default();
    config.keys = vec![key];
    config.methods = [MethodKind::Password].as_slice().into();
    // Every client first asks to be let in with no password, which is no guess.
    config.auth_rejection_time_initial = Some(Duration::ZERO);
    config.max_auth_attempts = MAX_ATTEMPTS;
    config.window_size = WINDOW_BYTES;
    config.event_buffer_size = 2;
    // A pupil may watch a paused screen for as long as the teacher talks.
    config.inactivity_timeout = None;
    config.nodelay = true;
    Arc::new(config)
}

async fn accept(listener: TcpListener, config: Arc<Config>, shared: Arc<ServerState>) {
    // Dropping one of these ends that connection's time to log in. The oldest comes first.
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
        let (login, pushed_out) = oneshot::channel();
        logging_in.push_back(login);
        tokio::spawn(attend(stream, address, pushed_out, Arc::clone(&config), Arc::clone(&shared)));
    }
}

/// Has the system probe a silent link. russh's own probes would begin before the login has ended,
/// and OpenSSH then hangs up on a pupil who is slow to type the password.
fn notice_if_it_vanishes(stream: &TcpStream) -> io::Result<()> {
    let interval = STALL_TIME / (KEEPALIVES + 1);
    let probing =
        TcpKeepalive::new().with_time(interval).with_interval(interval).with_retries(KEEPALIVES);
    let socket = SockRef::from(stream);
    // A link with bytes in flight is not probed, and would otherwise be retried for a quarter of an hour.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(STALL_TIME))?;
    socket.set_tcp_keepalive(&probing)
}

/// Runs one connection, which is closed when this returns.
async fn attend(
    stream: TcpStream,
    address: SocketAddr,
    mut pushed_out: oneshot::Receiver<()>,
    config: Arc<Config>,
    shared: Arc<ServerState>,
) {
    let _ = stream.set_nodelay(true);
    let _ = notice_if_it_vanishes(&stream);
    let (visit_begun, visit) = oneshot::channel();
    let mut deadline = Box::pin(sleep(LOGIN_TIME));
    let greeted = tokio::select! {
        greeted = start_stream(config, stream, Connection::new(shared, address, visit_begun)) => greeted,
        () = &mut deadline => return,
        _ = &mut pushed_out => return,
    };
    let Ok((handle, session)) = greeted else { return };
    let mut session = Box::pin(session);
    let outcome = tokio::select! {
        _ = &mut session => return,
        Ok(end) = visit => Ok(end),
        () = deadline => Err(format!("the time to log in is {} s", LOGIN_TIME.as_secs())),
        _ = pushed_out => Err(format!("more than {MAX_LOGGING_IN} are logging in")),
    };
    match outcome {
        Ok(end) => tokio::select! {
            _ = &mut session => return,
            _ = end => {}
        },
        Err(reason) => {
            _ = timeout(
                FAREWELL_TIME,
                handle.disconnect(Disconnect::ByApplication, reason, String::new()),
            )
            .await
        }
    }
    // The last bytes are still on their way, and then a client hangs up by itself.
    let _ = timeout(FAREWELL_TIME, session).await;
}
