//! Input and signals on Unix.
//!
//! Input is read here and not by crossterm, whose reader spins after a hang-up, stalls in a burst
//! of more than 1,024 bytes, and takes an arrow key that a slow link has split for three keys.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use ratatui::layout::Size;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Signal, getpgrp, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::decoder::Decoder;
use super::{Event, Input, send, session};

pub const HEARS_RECEIPTS: bool = true;
/// How long Esc waits to see whether it begins another key.
const ESCAPE_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 120_000_000 };
/// How long a fatal signal waits for a terminal that is not taking output.
const RESTORE_WAIT: Duration = Duration::from_millis(700);
/// How long a fatal signal lets the answer to the last frame come in, so that the shell does not get it.
const RECEIPT_WAIT: Duration = Duration::from_millis(250);

static IS_ENDING: AtomicBool = AtomicBool::new(false);

pub fn watch_signals(sender: Sender<Vec<Input>>) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGCONT])?;
    thread::spawn(move || {
        for signal in &mut signals {
            let event = match signal {
                SIGWINCH => Event::Resized,
                SIGCONT => Event::Continued,
                fatal => return die_of(fatal),
            };
            let _ = sender.send(vec![Input::Event(event)]);
        }
    });
    Ok(())
}

/// Restores the terminal and ends as `signal` would have, whatever the main thread is doing.
fn die_of(signal: i32) {
    if IS_ENDING.swap(true, Ordering::SeqCst) {
        return;
    }
    thread::spawn(move || {
        thread::sleep(RESTORE_WAIT);
        let _ = crossterm::terminal::disable_raw_mode();
        emulate_default_handler(signal)
    });
    // Held to the end, so that no frame follows the restoring.
    let _out = io::stdout().lock();
    if signal != SIGHUP {
        thread::sleep(RECEIPT_WAIT);
    }
    session::restore();
    let _ = emulate_default_handler(signal);
}

/// The keyboard: standard input, unless that is a pipe with a board in it.
pub fn keyboard() -> io::Result<File> {
    if io::stdin().is_terminal() {
        Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
    } else {
        File::open("/dev/tty")
    }
}

pub fn read_input(sender: Sender<Vec<Input>>) -> io::Result<()> {
    let mut keyboard = keyboard()?;
    thread::spawn(move || {
        let mut decoder = Decoder::default();
        let mut bytes = [0; 4096];
        loop {
            let timeout = decoder.holds_escape().then_some(&ESCAPE_WAIT);
            let inputs = match poll(&mut [PollFd::new(&keyboard, PollFlags::IN)], timeout) {
                Ok(0) => decoder.release_escape(),
                Err(rustix::io::Errno::INTR) => continue,
                _ => match keyboard.read(&mut bytes) {
                    Ok(count @ 1..) => decoder.feed(&bytes[..count]),
                    Err(error)
                        if matches!(
                            error.kind(),
                            io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock
                        ) =>
                    {
                        continue;
                    }
                    // The terminal is gone, even if no SIGHUP says so.
                    _ => return die_of(SIGHUP),
                },
            };
            let _ = sender.send(inputs);
        }
    });
    Ok(())
}

/// A real SIGTSTP, to the whole job as the terminal would send it. The kernel ignores it where no
/// shell could resume us, as under `ssh -t host tromino`; SIGSTOP would freeze the session there.
pub fn stop_until_continued() -> io::Result<()> {
    kill_current_process_group(Signal::TSTP)?;
    if rustix::termios::tcgetpgrp(io::stdout()).is_ok_and(|foreground| foreground != getpgrp()) {
        // Woken in the background, as by `kill %1`. Touching the terminal would stop us again, so
        // a fatal signal gets its turn first.
        thread::sleep(RESTORE_WAIT);
    }
    Ok(())
}

pub fn size() -> Size {
    rustix::termios::tcgetwinsize(io::stdout())
        .map_or(Size::ZERO, |size| Size::new(size.ws_col, size.ws_row))
}

pub fn enable_escapes() {}

/// Presses and drags only: crossterm's capture reports every movement, which floods a link.
pub fn set_mouse(on: bool) -> io::Result<()> {
    send(if on { "\x1b[?1002h\x1b[?1006h" } else { "\x1b[?1006l\x1b[?1002l" })
}
