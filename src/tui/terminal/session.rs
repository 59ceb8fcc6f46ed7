//! Takes over the terminal, and hands it back by one routine on every way out.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

use super::link::END_FRAME;
use super::{platform, send};

/// The alternate screen, no cursor, no wrapping at the right edge, and a numeric keypad.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b>";
/// Cancels any sequence that was cut short.
const CANCEL: &str = "\x18";
/// Undoes [`ENTER`], and clears the screen for terminals that have no alternate one.
const LEAVE: &str = "\x1b[m\x1b[2J\x1b[H\x1b[?7h\x1b[?1049l\x1b[?25h";

static IS_ACTIVE: AtomicBool = AtomicBool::new(false);
static HAS_MOUSE: AtomicBool = AtomicBool::new(false);

/// The terminal is the program's for as long as this lives.
pub struct Session(());

impl Session {
    pub fn enter(mouse: bool) -> io::Result<Self> {
        HAS_MOUSE.store(mouse, Ordering::SeqCst);
        // Before the message, which the alternate screen would swallow.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            restore();
            report(info);
        }));
        let session = Self(());
        session.resume()?;
        Ok(session)
    }

    /// Sets the terminal up, whatever state it was left in.
    pub fn resume(&self) -> io::Result<()> {
        let was_active = IS_ACTIVE.swap(true, Ordering::SeqCst);
        if was_active {
            // After SIGSTOP a shell may have undone raw mode behind crossterm's back.
            disable_raw_mode()?;
        }
        enable_raw_mode()?;
        platform::enable_escapes();
        send(ENTER)?;
        send(platform::INPUT_MODES_ON)?;
        if HAS_MOUSE.load(Ordering::SeqCst) { platform::set_mouse(true) } else { Ok(()) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        restore();
    }
}

/// Hands the terminal back. Each step is tried even if another fails, and a second call does nothing.
pub fn restore() {
    if IS_ACTIVE.swap(false, Ordering::SeqCst) {
        if HAS_MOUSE.load(Ordering::SeqCst) {
            let _ = platform::set_mouse(false);
        }
        let _ = send(&format!("{CANCEL}{END_FRAME}{}{LEAVE}", platform::INPUT_MODES_OFF));
        // This comes last, because on Windows letting go of the mouse puts raw mode back.
        let _ = disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    /// Runs itself again on a pty, where it panics in the middle of a session.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const INSIDE: &str = "TROMINO_TEST_PANIC";
        if std::env::var_os(INSIDE).is_some() {
            let _session = Session::enter(true).unwrap();
            panic!("on purpose");
        }
        let pty = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_restores_the_terminal"]);
        command.env(INSIDE, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = String::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_string(&mut output);
        assert!(!child.wait().unwrap().success());
        let places = [ENTER, "\x1b[?1002l", LEAVE, "on purpose\r\n"]
            .map(|part| output.find(part).expect(part));
        assert!(places.is_sorted());
    }
}
