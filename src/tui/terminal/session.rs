//! Sets the terminal up for full-screen use, and restores it with one routine on every exit path.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use parking_lot::Mutex;
use ratatui::layout::Size;

use super::capabilities::has_cjk_locale;
use super::link::END_FRAME;
use super::{Console, Link, Pace, TerminalOptions, platform, send};

/// Enters the alternate screen, hides the cursor, turns off line wrap and makes the keypad numeric.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b>";
/// Cancels any sequence that was cut short.
const CANCEL: &str = "\x18";
/// Undoes [`ENTER`], and clears the screen for terminals that have no alternate one.
const LEAVE: &str = "\x1b[m\x1b[2J\x1b[H\x1b[?7h\x1b[?1049l\x1b[?25h";

/// Turns bracketed paste on, and stops the mouse wheel from sending arrow keys. The wheel's mode is
/// saved first.
pub const DECODED_INPUT_ON: &str = "\x1b[?2004h\x1b[?1007s\x1b[?1007l";
/// Turns bracketed paste off and restores the wheel's mode. On a terminal that cannot restore the
/// mode, it is left on, which is the usual default.
pub const DECODED_INPUT_OFF: &str = "\x1b[?2004l\x1b[?1007h\x1b[?1007r";

static SHUTDOWN_HOOKS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());
static IS_ACTIVE: AtomicBool = AtomicBool::new(false);
static HAS_MOUSE: AtomicBool = AtomicBool::new(false);

/// A guard that keeps the terminal in full-screen mode, and restores it when dropped.
pub struct Session {
    options: TerminalOptions,
}

impl Session {
    pub fn enter(options: TerminalOptions) -> io::Result<Self> {
        HAS_MOUSE.store(options.mouse, Ordering::SeqCst);
        // Restore the terminal before a panic prints, or the alternate screen hides the message.
        let report = std::panic::take_hook();
        let owner = thread::current().id();
        std::panic::set_hook(Box::new(move |info| {
            // A panic in another thread, such as a pupil's, leaves the full screen running.
            if thread::current().id() == owner {
                restore();
            }
            report(info);
        }));
        let session = Self { options };
        session.resume()?;
        Ok(session)
    }
}

impl Console for Session {
    fn size(&self) -> Size {
        super::size()
    }

    fn may_draw_lines_double(&self) -> bool {
        platform::READS_ANSWERS && self.options.pace != Pace::Off && has_cjk_locale()
    }

    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()> {
        // Lock first, so the terminal cannot be restored between the link's check and the write.
        let _output = io::stdout().lock();
        link.wrap_frame(frame).map_or(Ok(()), |bytes| send(&bytes))
    }

    fn suspend(&self, link: &Link) -> io::Result<()> {
        let Some(suspend) = self.options.suspend else { return Ok(()) };
        suspend(&mut || {
            link.close();
            restore();
            platform::stop_until_continued()?;
            self.resume()?;
            link.reopen();
            Ok(())
        })
    }

    /// Sets the terminal up, whatever state it was left in.
    fn resume(&self) -> io::Result<()> {
        let was_active = IS_ACTIVE.swap(true, Ordering::SeqCst);
        if was_active {
            // After SIGSTOP, a shell may have turned raw mode off without crossterm knowing.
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

/// Returns the escape sequences that set up a remote terminal.
pub fn remote_opening() -> String {
    format!("{ENTER}{DECODED_INPUT_ON}")
}

/// Returns the escape sequences that restore a remote terminal.
pub fn remote_closing() -> String {
    closing(DECODED_INPUT_OFF)
}

fn closing(input_modes_off: &str) -> String {
    format!("{CANCEL}{END_FRAME}{input_modes_off}{LEAVE}")
}

/// Registers `hook` to run before a signal or a closed window ends the process. It must be quick.
pub fn before_fatal_signal(hook: impl Fn() + Send + 'static) {
    SHUTDOWN_HOOKS.lock().push(Box::new(hook));
}

#[cfg(any(unix, windows))]
pub(super) fn run_shutdown_hooks() {
    SHUTDOWN_HOOKS.lock().iter().for_each(|hook| hook());
}

/// Restores the terminal. Each step is tried even if another fails, and a second call does nothing.
pub fn restore() {
    if IS_ACTIVE.swap(false, Ordering::SeqCst) {
        if HAS_MOUSE.load(Ordering::SeqCst) {
            let _ = platform::set_mouse(false);
        }
        let _ = send(&closing(platform::INPUT_MODES_OFF));
        // This comes last, because on Windows disabling mouse capture turns raw mode back on.
        let _ = disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    /// The test runs itself again on a pty, and that copy panics in the middle of a session.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const INSIDE: &str = "TROMINO_TEST_PANIC";
        if std::env::var_os(INSIDE).is_some() {
            let _session = Session::enter(TerminalOptions::new(true, Default::default())).unwrap();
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
