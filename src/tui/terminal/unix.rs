//! Input and signals on Unix.
//!
//! We read input ourselves because crossterm's reader spins after a hang-up, stalls on a burst of
//! more than 1,024 bytes, reports an arrow key as three keys if a slow link splits it, and cannot
//! deliver the answer to a status request.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use ratatui::layout::Size;
use rustix::process::{Signal, getpgrp, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::link::Link;
use super::{Event, InputDecoder, send, session};

pub const READS_ANSWERS: bool = true;
/// The name of the key that signals end of input (EOF).
pub const END_OF_INPUT: &str = "Ctrl-D";
pub use session::{DECODED_INPUT_OFF as INPUT_MODES_OFF, DECODED_INPUT_ON as INPUT_MODES_ON};

/// How long to wait, after a fatal signal, to restore a terminal that is not accepting output.
const RESTORE_WAIT: Duration = Duration::from_millis(700);
/// The interval between reads if another program has left the terminal in non-blocking mode.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

pub fn watch_signals(sender: Sender<Vec<Event>>, link: Arc<Link>) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGCONT])?;
    thread::spawn(move || {
        for signal in &mut signals {
            let event = match signal {
                SIGWINCH => Event::Resized,
                SIGCONT => Event::Continued,
                fatal => {
                    link.close();
                    return die_of(fatal);
                }
            };
            let _ = sender.send(vec![event]);
        }
    });
    Ok(())
}

/// Restores the terminal and kills the process with `signal`, whatever the main thread is doing.
fn die_of(signal: i32) {
    session::run_shutdown_hooks();
    thread::spawn(move || {
        thread::sleep(RESTORE_WAIT);
        let _ = crossterm::terminal::disable_raw_mode();
        emulate_default_handler(signal)
    });
    // Hold the lock until the process ends, so nothing is written after the terminal is restored.
    let _output = io::stdout().lock();
    session::restore();
    let _ = emulate_default_handler(signal);
}

/// Opens the keyboard: standard input if it is a terminal, or `/dev/tty` if a board is piped in.
pub fn keyboard() -> io::Result<File> {
    if io::stdin().is_terminal() {
        Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
    } else {
        File::open("/dev/tty")
    }
}

/// Reads the keyboard on a thread of its own, because macOS cannot poll `/dev/tty`.
pub fn read_input(sender: Sender<Vec<Event>>, link: Arc<Link>) -> io::Result<()> {
    let mut keyboard = keyboard()?;
    thread::spawn(move || {
        let mut listener = InputDecoder::new(Arc::clone(&link));
        let mut buffer = [0; 4096];
        while let Some(chunk) = read_chunk(&mut keyboard, &mut buffer) {
            let _ = sender.send(listener.decode(chunk));
        }
        // The terminal is gone, even if no SIGHUP was delivered.
        link.abandon();
        die_of(SIGHUP);
    });
    Ok(())
}

/// Reads the next chunk of input. Returns `None` if the terminal has gone.
fn read_chunk<'a>(keyboard: &mut File, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    loop {
        match keyboard.read(buffer) {
            Ok(count @ 1..) => return Some(&buffer[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(RETRY_INTERVAL),
            _ => return None,
        }
    }
}

/// Sends a real SIGTSTP to the whole job, as the terminal would. The kernel ignores it where no
/// shell could resume us, as under `ssh -t host tromino`; SIGSTOP would freeze the session there.
pub fn stop_until_continued() -> io::Result<()> {
    kill_current_process_group(Signal::TSTP)?;
    if rustix::termios::tcgetpgrp(io::stdout()).is_ok_and(|foreground| foreground != getpgrp()) {
        // We were continued in the background, as by `kill %1`. Touching the terminal would stop
        // the process again, so first allow time for a pending fatal signal to be handled.
        thread::sleep(RESTORE_WAIT);
    }
    Ok(())
}

pub fn size() -> Size {
    rustix::termios::tcgetwinsize(io::stdout())
        .map_or(Size::ZERO, |size| Size::new(size.ws_col, size.ws_row))
}

pub fn enable_escapes() {}

/// Turns mouse reporting on or off, for presses and drags only. crossterm's mouse capture reports
/// every movement, which floods a slow link.
pub fn set_mouse(on: bool) -> io::Result<()> {
    send(if on { "\x1b[?1002h\x1b[?1006h" } else { "\x1b[?1006l\x1b[?1002l" })
}
