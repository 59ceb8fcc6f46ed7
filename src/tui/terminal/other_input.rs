//! Input on platforms without Unix signals or a raw byte stream, read through crossterm's events.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::{Position, Size};

use super::Event;
use super::link::Link;
use crate::tui::app::{Direction, Key, Pointer};

pub const READS_ANSWERS: bool = false;
/// The names of the keys that signal end of input (EOF).
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";
/// Stops the mouse wheel from sending arrow keys. Bracketed paste stays off, because crossterm
/// cannot read it on these platforms.
pub const INPUT_MODES_ON: &str = "\x1b[?1007l";
pub const INPUT_MODES_OFF: &str = "\x1b[?1007h";

/// Runs the shutdown hooks in the few seconds that Windows allows after the window is closed.
pub fn watch_signals(_: Sender<Vec<Event>>, _: Arc<Link>) -> io::Result<()> {
    #[cfg(windows)]
    {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut closing = runtime.block_on(async { tokio::signal::windows::ctrl_close() })?;
        std::thread::spawn(move || {
            runtime.block_on(closing.recv());
            super::session::run_shutdown_hooks();
            std::process::exit(1);
        });
    }
    Ok(())
}

/// Does nothing, because crossterm opens the console itself.
pub fn keyboard() -> io::Result<()> {
    Ok(())
}

pub fn read_input(sender: Sender<Vec<Event>>, _: Arc<Link>) -> io::Result<()> {
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            let _ = sender.send(Vec::from_iter(translate(event)));
        }
    });
    Ok(())
}

fn translate(event: event::Event) -> Option<Event> {
    match event {
        // Windows reports releases as well as presses.
        event::Event::Key(pressed) if pressed.kind != KeyEventKind::Release => {
            key(pressed).map(Event::Key)
        }
        event::Event::Mouse(mouse) => {
            let pointer = match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Pointer::Click,
                MouseEventKind::Drag(MouseButton::Left) => Pointer::Drag,
                _ => return None,
            };
            Some(Event::Mouse(pointer(Position::new(mouse.column, mouse.row))))
        }
        event::Event::Resize(..) => Some(Event::Resized),
        _ => None,
    }
}

fn key(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Key> {
    // Alt with a key does nothing. Together with Ctrl it is AltGr, which types a character.
    if modifiers.contains(KeyModifiers::ALT) && !modifiers.contains(KeyModifiers::CONTROL) {
        return None;
    }
    let arrow = if modifiers.contains(KeyModifiers::SHIFT) { Key::ShiftArrow } else { Key::Arrow };
    Some(match code {
        KeyCode::Char(letter) if modifiers == KeyModifiers::CONTROL => Key::Ctrl(letter),
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::Left => arrow(Direction::Left),
        KeyCode::Up => arrow(Direction::Up),
        KeyCode::Down => arrow(Direction::Down),
        KeyCode::Right => arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Esc => Key::Esc,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}

/// There is no job control, so suspending only repaints.
pub fn stop_until_continued() -> io::Result<()> {
    Ok(())
}

pub fn size() -> Size {
    crossterm::terminal::size().map_or(Size::ZERO, Size::from)
}

/// Whether the console draws `─` two columns wide, as the classic Chinese console does. Windows
/// returns the cursor's position synchronously, so no late answer can leak into the shell.
pub fn draws_lines_double() -> bool {
    let position = super::send("\r─").and_then(|()| crossterm::cursor::position());
    position.is_ok_and(|(column, _)| column == 2)
}

pub fn enable_escapes() {
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
}

pub fn set_mouse(on: bool) -> io::Result<()> {
    if on {
        crossterm::execute!(io::stdout(), event::EnableMouseCapture)
    } else {
        crossterm::execute!(io::stdout(), event::DisableMouseCapture)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_not_a_second_press() {
        let event = |kind| {
            event::Event::Key(KeyEvent::new_with_kind(KeyCode::Char('n'), KeyModifiers::NONE, kind))
        };
        assert_eq!(translate(event(KeyEventKind::Press)), Some(Event::Key(Key::Char('n'))));
        assert_eq!(translate(event(KeyEventKind::Release)), None);
    }

    #[test]
    fn alt_does_nothing_but_alt_gr_types() {
        let with = |modifiers| key(KeyEvent::new(KeyCode::Char('q'), modifiers));
        assert_eq!(with(KeyModifiers::ALT), None);
        assert_eq!(with(KeyModifiers::ALT | KeyModifiers::CONTROL), Some(Key::Char('q')));
    }
}
