//! A terminal for the real binary: a pty, a link of any speed, and an emulator behind it.

// Each test and benchmark uses only a part of this module.
#![allow(dead_code)]

mod link;
mod process;

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

pub use link::Link;
use link::{DelayLine, sleep_until};
#[allow(unused_imports)]
pub use process::{Outcome, piped, run};

pub const TROMINO: &str = env!("CARGO_BIN_EXE_tromino");
/// The status request that ends each frame. The terminal answers once it has read that far.
pub const STATUS_REQUEST: &[u8] = b"\x1b[5n";
/// The cursor position request. The program sends it after a `─` at the start of the second row.
pub const POSITION_REQUEST: &[u8] = b"\x1b[6n";
/// The timeout for every wait. It only guards against hanging, and measures nothing. It is long
/// because tracing Java takes ten seconds on an idle machine, and several times that under load.
const PATIENCE: Duration = Duration::from_secs(180);

/// Waits until `condition` holds. On a timeout, panics with the text that `describe` returns.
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

pub struct Received {
    pub parser: vt100::Parser,
    /// Everything that the program has written, whether it has crossed the link yet or not.
    pub sent: Vec<u8>,
    /// How many bytes of `sent` have reached the screen.
    pub shown: usize,
    pub is_closed: bool,
    /// The link sends nothing before this time.
    stalled_until: Instant,
}

pub struct Terminal {
    pub received: Arc<Mutex<Received>>,
    keyboard: DelayLine<Vec<u8>>,
    pty: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
}

/// Returns a command that runs `program` with the minimal environment of an SSH session.
pub fn command(program: &str, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("TERM", "xterm-256color");
    command.env("SSH_TTY", "/dev/tty");
    command.env("TROMINO", TROMINO);
    command
}

/// Returns a command that runs `tromino` with `arguments`, which are split at spaces.
pub fn tromino(arguments: &str) -> CommandBuilder {
    command(TROMINO, &arguments.split_whitespace().collect::<Vec<_>>())
}

/// Returns a width or height for the emulator, which needs at least 2 even if the pty's is 0.
fn length(cells: u16) -> NonZero<u16> {
    NonZero::new(cells.max(2)).unwrap()
}

fn pty_size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

impl Terminal {
    /// Starts `tromino` with `arguments` at 80×24, and waits for its first frame.
    pub fn open(arguments: &str) -> Self {
        let terminal = Self::run(tromino(arguments));
        terminal.wait_for("q quit");
        terminal
    }

    /// Runs a shell script, in which `$TROMINO` is the path of the program.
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
        let received = Arc::new(Mutex::new(Received {
            parser,
            sent: Vec::new(),
            shown: 0,
            is_closed: false,
            stalled_until: Instant::now(),
        }));
        let mut input = pair.master.take_writer().unwrap();
        let keyboard =
            DelayLine::new(link.round_trip / 2, move |bytes: Vec<u8>| _ = input.write_all(&bytes));
        let state = Arc::clone(&received);
        let answers = keyboard.clone();
        let screen = DelayLine::new(link.round_trip / 2, move |arrival| match arrival {
            Arrival::Bytes(length) => {
                // The lock is held, so that the answer goes before any key that a test sends next.
                let mut state = state.lock().unwrap();
                let answer = state.show(length, link);
                if !link.is_mute && !answer.is_empty() {
                    answers.send(answer);
                }
            }
            Arrival::End => state.lock().unwrap().is_closed = true,
        });
        carry(pair.master.try_clone_reader().unwrap(), link, &received, screen);
        Self { received, keyboard, pty: pair.master, child }
    }

    pub fn send(&self, keys: &str) {
        self.keyboard.send(keys.into());
    }

    /// Stops the output from crossing the link, for `time` from now.
    pub fn stall(&self, time: Duration) {
        self.received.lock().unwrap().stalled_until = Instant::now() + time;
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

    pub fn sent_length(&self) -> usize {
        self.received.lock().unwrap().sent.len()
    }

    /// How many status requests the program has written. Each paced frame ends with one.
    pub fn requests(&self) -> usize {
        count(&self.received.lock().unwrap().sent, STATUS_REQUEST)
    }

    /// How many status requests have been written but have not reached the screen yet.
    pub fn requests_under_way(&self) -> usize {
        let received = self.received.lock().unwrap();
        count(&received.sent[received.shown..], STATUS_REQUEST)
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

    /// Sends `keys` and waits for a frame. Ctrl-L is added to force one even if nothing changes.
    #[track_caller]
    pub fn send_and_await_frame(&self, keys: &str) {
        let before = self.requests();
        self.send(&format!("{keys}\x0c"));
        eventually(|| self.requests() > before, || self.text());
    }

    /// Waits until the frame that is arriving is all on the screen.
    #[track_caller]
    pub fn wait_for_whole_frame(&self) {
        let is_whole = || {
            let received = self.received.lock().unwrap();
            received.shown == received.sent.len() && received.sent.ends_with(STATUS_REQUEST)
        };
        eventually(is_whole, || self.text());
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits for the process to end, and for all its output to reach the screen.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let mut status = None;
        let received = Arc::clone(&self.received);
        let has_ended = || {
            status = self.child.try_wait().unwrap();
            status.is_some() && received.lock().unwrap().is_closed
        };
        eventually(has_ended, || received.lock().unwrap().parser.screen().contents());
        status.unwrap()
    }

    /// Whether the terminal's modes are back to normal, as a shell expects them.
    #[cfg(unix)]
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        let modes = format!("{:?}", self.pty.get_termios().unwrap().local_flags);
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        modes.contains("ICANON")
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && !has_mouse
            && !screen.bracketed_paste()
    }
}

/// An event that crosses the link to the screen: a number of bytes, or the end of the output.
enum Arrival {
    Bytes(usize),
    End,
}

/// Records everything that the program writes, and passes it to `screen` at the link's rate.
fn carry(
    mut output: Box<dyn Read + Send>,
    link: Link,
    received: &Arc<Mutex<Received>>,
    screen: DelayLine<Arrival>,
) {
    const PACKET: usize = 128;
    let (queue, packets) = mpsc::channel();
    let state = Arc::clone(received);
    thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = output.read(&mut bytes) {
            state.lock().unwrap().sent.extend(&bytes[..length]);
            for packet in bytes[..length].chunks(PACKET) {
                let _ = queue.send(packet.len());
            }
        }
    });
    let state = Arc::clone(received);
    thread::spawn(move || {
        for length in packets {
            let stalled_until = state.lock().unwrap().stalled_until;
            sleep_until(stalled_until);
            thread::sleep(link.time_for(length));
            screen.send(Arrival::Bytes(length));
        }
        screen.send(Arrival::End);
    });
}

impl Received {
    /// Shows the next `length` bytes, and returns the answers to the requests that end in them.
    fn show(&mut self, length: usize, link: Link) -> Vec<u8> {
        let start = self.shown;
        let end = start + length;
        self.parser.process(&self.sent[start..end]);
        self.shown = end;
        let arrived = &self.sent[start.saturating_sub(STATUS_REQUEST.len() - 1)..end];
        let answer = |request: &[u8]| match request {
            STATUS_REQUEST => "\x1b[0n",
            POSITION_REQUEST if link.has_double_lines => "\x1b[2;3R",
            POSITION_REQUEST => "\x1b[2;2R",
            _ => "",
        };
        arrived.windows(STATUS_REQUEST.len()).flat_map(|request| answer(request).bytes()).collect()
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

/// Reads a number from a `status` file under Linux's `/proc`, such as `VmHWM` in KiB.
pub fn status_field(path: impl AsRef<std::path::Path>, name: &str) -> Option<u64> {
    let status = std::fs::read_to_string(path).ok()?;
    status.lines().find_map(|line| {
        line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok()
    })
}
