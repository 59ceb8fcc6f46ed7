//! The full-screen program without a terminal, for tests and benchmarks.

use anyhow::{Result, bail};
use ratatui::layout::Size;

use super::{Cli, Command};
use crate::tui::app::{App, Key};
use crate::tui::encoder::{MemoryBackend, Screen};
use crate::tui::terminal::Capabilities;
use crate::tui::ui;

/// The program on an in-memory screen. It ignores the environment's terminal and locale.
pub struct Headless {
    pub(crate) app: App,
    screen: Screen,
}

impl Headless {
    /// Opens the screen that `tromino` would open with `arguments`, which are split at spaces.
    ///
    /// # Errors
    ///
    /// When the arguments are wrong, or do not open a full screen.
    pub fn open(arguments: &str, width: u16, height: u16) -> Result<Self> {
        let cli =
            Cli::read(["tromino"].into_iter().chain(arguments.split_whitespace()).map(Into::into))?;
        let suggested = Capabilities::default();
        let mut app = match cli.command {
            None => cli.explore.app(suggested)?,
            Some(Command::Lesson(lesson)) => lesson.app(suggested)?,
            Some(Command::Quiz(quiz)) => quiz.app(suggested)?,
            Some(Command::Puzzle(puzzle)) => puzzle.app(suggested)?,
            Some(_) => bail!("that command opens no screen"),
        };
        app.resize(Size::new(width, height));
        Ok(Self { screen: MemoryBackend::screen(app.size())?, app })
    }

    /// Presses the key of each character.
    pub fn press(&mut self, characters: &str) {
        for character in characters.chars() {
            self.app.press(Key::typed(character));
        }
    }

    /// Returns the next frame's bytes for a terminal: only the changes, or everything if `in_full`.
    ///
    /// # Errors
    ///
    /// When ratatui fails to draw.
    pub fn frame(&mut self, in_full: bool) -> Result<String> {
        if in_full {
            // ratatui clears the screen on any resize. Calling `clear` would also move the cursor.
            self.screen.resize(self.app.size().into())?;
        }
        Ok(ui::frame(&mut self.screen, &self.app)?)
    }
}
