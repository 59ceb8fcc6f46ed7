//! Many SSH clients in one thread, each with a terminal emulator. They connect only to loopback.

#![allow(dead_code)]

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, ChannelMsg, client};
use tokio::runtime::{Builder, Handle};
use tokio::sync::mpsc;

use crate::support::{STATUS_REQUEST, count};

/// What one client has been shown.
pub struct Seen {
    pub parser: vt100::Parser,
    /// Each step of the replay that came on screen, and when.
    pub steps: Vec<(u64, Instant)>,
    keyboard: mpsc::UnboundedSender<Vec<u8>>,
}

pub type Watcher = Arc<Mutex<Seen>>;

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

pub struct Client {
    connection: client::Handle<Trusting>,
    pub channel: Channel<client::Msg>,
}

pub struct Crowd {
    pub runtime: Handle,
    port: u16,
    /// The number of logins so far, which gives each client a different user name.
    logins: AtomicUsize,
}

impl Crowd {
    pub fn at(port: u16) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let handle = runtime.handle().clone();
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        Self { runtime: handle, port, logins: AtomicUsize::new(0) }
    }

    /// Logs in a client that asks for an 80×24 screen and reads nothing. Returns `None` if refused.
    pub fn log_in(&self, password: &str) -> Option<Client> {
        self.log_in_with(client::Config::default(), password)
    }

    /// Like `log_in`, but with an SSH window so small that even the server's first frame blocks.
    pub fn log_in_and_stall(&self, password: &str) -> Option<Client> {
        let mut config = client::Config::default();
        config.window_size = 64;
        config.maximum_packet_size = 64;
        config.channel_buffer_size = 1;
        self.log_in_with(config, password)
    }

    fn log_in_with(&self, mut config: client::Config, password: &str) -> Option<Client> {
        let name = format!("pupil{}", self.logins.fetch_add(1, Ordering::Relaxed));
        self.runtime.block_on(async {
            config.nodelay = true;
            let config = Arc::new(config);
            let mut connection =
                client::connect(config, ("127.0.0.1", self.port), Trusting).await.ok()?;
            connection.authenticate_password(name, password).await.ok()?.success().then_some(())?;
            let channel = connection.channel_open_session().await.ok()?;
            channel.request_pty(false, "xterm-256color", 80, 24, 0, 0, &[]).await.ok()?;
            channel.request_shell(false).await.ok()?;
            Some(Client { connection, channel })
        })
    }

    /// Types `opening`, then repeats `keys` at the server's rate limit until the server ends.
    pub fn flood(&self, client: Client, opening: &'static str, keys: &'static str) {
        const TIME_FOR_A_KEY: Duration = Duration::from_millis(10);
        let (mut output, input) = client.channel.split();
        self.runtime.spawn(async move { while output.wait().await.is_some() {} });
        self.runtime.spawn(async move {
            let mut typed = opening;
            while input.data_bytes(typed).await.is_ok() {
                tokio::time::sleep(TIME_FOR_A_KEY * keys.len() as u32).await;
                typed = keys;
            }
            drop(client.connection);
        });
    }

    /// Feeds `client`'s output to an emulator, and answers status requests as a terminal does.
    pub fn watch(&self, client: Client) -> Watcher {
        let parser = vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0);
        let (mut output, input) = client.channel.split();
        let (keyboard, mut typed) = mpsc::unbounded_channel::<Vec<u8>>();
        self.runtime.spawn(async move {
            while let Some(bytes) = typed.recv().await {
                let _ = input.data_bytes(bytes).await;
            }
        });
        let watcher = Arc::new(Mutex::new(Seen { parser, steps: Vec::new(), keyboard }));
        let seen = Arc::clone(&watcher);
        self.runtime.spawn(async move {
            while let Some(message) = output.wait().await {
                if let ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. } = message {
                    seen.lock().unwrap().show(&data);
                    let answers = b"\x1b[0n".repeat(count(&data, STATUS_REQUEST));
                    if !answers.is_empty() {
                        let _ = seen.lock().unwrap().keyboard.send(answers);
                    }
                }
            }
            drop(client.connection);
        });
        watcher
    }
}

impl Seen {
    fn show(&mut self, bytes: &[u8]) {
        self.parser.process(bytes);
        let border = self.parser.screen().rows(40, 40).nth(1).unwrap_or_default();
        let step =
            border.split_once("step ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        if let Some(step) = step.filter(|&step| self.step() != Some(step)) {
            self.steps.push((step, Instant::now()));
        }
    }

    /// Types `keys` at this client.
    pub fn press(&self, keys: &str) {
        let _ = self.keyboard.send(keys.into());
    }

    pub fn step(&self) -> Option<u64> {
        self.steps.last().map(|&(step, _)| step)
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }
}

/// Returns the port of the `ssh` command that the server has announced in `text`.
pub fn port_in(text: &str) -> u16 {
    text.split_once("ssh -p ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}
