//! A terminal for the real binary: a pty, a link of any speed, and an emulator behind it.

// Each test and benchmark uses its own part of this.
#![allow(dead_code)]

mod process;

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

#[allow(unused_imports)]
pub use process::{Outcome, piped, run};

pub const TROMINO: &str = env!("CARGO_BIN_EXE_tromino");
/// What ends each frame, and asks the terminal to say that it has got so far.
pub const STATUS_REQUEST: &[u8] = b"\x1b[5n";
/// Only a guard against hanging; nothing here measures time by it.
const PATIENCE: Duration = Duration::from_secs(30);

/// Waits until `condition` holds; `describe` says what was there if it never does.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool, describe: impl FnOnce() -> String) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting:\n{}", describe());
        thread::sleep(Duration::from_millis(2));
    }
}

pub fn count(bytes: &[u8], pattern: &[u8]) -> usize {
    bytes.windows(pattern.len()).filter(|window| *window == pattern).count()
}

/// The way from the program to the screen. Like SSH, it buffers without limit.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub bytes_per_second: Option<u32>,
    /// The terminal does not answer status requests.
    pub is_mute: bool,
}

pub struct Received {
    pub parser: vt100::Parser,
    /// Everything that the program has written, whether it has crossed the link yet or not.
    pub sent: Vec<u8>,
    /// How much of that has reached the screen.
    pub shown: usize,
    pub is_closed: bool,
}

pub struct Terminal {
    pub received: Arc<Mutex<Received>>,
    keyboard: Arc<Mutex<Box<dyn Write + Send>>>,
    pty: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
}

/// `program` with the environment of a bare SSH session.
pub fn command(program: &str, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("TERM", "xterm-256color");
    command.env("TROMINO", TROMINO);
    command
}

/// The program with `arguments`, which are split at spaces.
pub fn tromino(arguments: &str) -> CommandBuilder {
    command(TROMINO, &arguments.split_whitespace().collect::<Vec<_>>())
}

/// The emulator needs some room even when the pty has none.
fn length(cells: u16) -> NonZero<u16> {
    NonZero::new(cells.max(2)).unwrap()
}

fn pty_size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

impl Terminal {
    /// At 80×24, once the first frame is there.
    pub fn open(arguments: &str) -> Self {
        let terminal = Self::run(tromino(arguments));
        terminal.wait_for("q quit");
        terminal
    }

    /// A shell script in which `$TROMINO` is the program.
    pub fn script(script: &str) -> Self {
        Self::run(command("sh", &["-c", script]))
    }

    pub fn run(command: CommandBuilder) -> Self {
        Self::new(command, (80, 24), Link::default())
    }

    pub fn new(command: CommandBuilder, (cols, rows): (u16, u16), link: Link) -> Self {
        let pair = native_pty_system().openpty(pty_size(cols, rows)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let parser = vt100::Parser::new(length(rows), length(cols), 0);
        let received =
            Arc::new(Mutex::new(Received { parser, sent: Vec::new(), shown: 0, is_closed: false }));
        let keyboard = Arc::new(Mutex::new(pair.master.take_writer().unwrap()));

        let (mut reader, (sender, chunks)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        let state = Arc::clone(&received);
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes) {
                state.lock().unwrap().sent.extend(&bytes[..length]);
                bytes[..length].chunks(128).for_each(|chunk| _ = sender.send(chunk.len()));
            }
        });
        let (state, answers) = (Arc::clone(&received), Arc::clone(&keyboard));
        thread::spawn(move || {
            for length in chunks {
                if let Some(speed) = link.bytes_per_second {
                    thread::sleep(Duration::from_secs(length as u64) / speed);
                }
                let requests = state.lock().unwrap().show(length);
                if !link.is_mute && requests > 0 {
                    let _ = answers.lock().unwrap().write_all(&b"\x1b[0n".repeat(requests));
                }
            }
            state.lock().unwrap().is_closed = true;
        });
        Self { received, keyboard, pty: pair.master, child }
    }

    pub fn send(&self, keys: &str) {
        self.keyboard.lock().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.received.lock().unwrap().parser.screen_mut().set_size(length(rows), length(cols));
        self.pty.resize(pty_size(cols, rows)).unwrap();
    }

    pub fn screen(&self) -> vt100::Screen {
        self.received.lock().unwrap().parser.screen().clone()
    }

    pub fn text(&self) -> String {
        self.received.lock().unwrap().parser.screen().contents()
    }

    pub fn sent(&self) -> Vec<u8> {
        self.received.lock().unwrap().sent.clone()
    }

    /// How many frames the program has written.
    pub fn frames(&self) -> usize {
        count(&self.sent(), STATUS_REQUEST)
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        eventually(
            || self.text().contains(text),
            || format!("{text:?} is not in:\n{}", self.text()),
        );
    }

    #[track_caller]
    pub fn press(&self, keys: &str, expected: &str) {
        self.send(keys);
        self.wait_for(expected);
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits for the process to end, and for its last words to reach the screen.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let (mut status, received) = (None, Arc::clone(&self.received));
        let has_ended = || {
            status = self.child.try_wait().unwrap();
            status.is_some() && received.lock().unwrap().is_closed
        };
        eventually(has_ended, || received.lock().unwrap().parser.screen().contents());
        status.unwrap()
    }

    /// Whether the terminal is as a shell wants it.
    #[cfg(unix)]
    pub fn is_restored(&self) -> bool {
        let (screen, modes) =
            (self.screen(), format!("{:?}", self.pty.get_termios().unwrap().local_flags));
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        modes.contains("ICANON")
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && !has_mouse
    }
}

impl Received {
    /// Shows the next `length` bytes, and returns how many status requests end in them.
    fn show(&mut self, length: usize) -> usize {
        let (start, end) = (self.shown, self.shown + length);
        self.parser.process(&self.sent[start..end]);
        self.shown = end;
        count(&self.sent[start.saturating_sub(STATUS_REQUEST.len() - 1)..end], STATUS_REQUEST)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// A number from a `status` file under Linux's `/proc`, such as `VmHWM` in KiB.
pub fn status_field(path: impl AsRef<std::path::Path>, name: &str) -> Option<u64> {
    let status = std::fs::read_to_string(path).ok()?;
    status.lines().find_map(|line| {
        line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok()
    })
}
