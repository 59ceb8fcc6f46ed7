//! The ratatui [`Backend`] around the encoder.

use std::io;
use std::num::NonZero;

use ratatui::Terminal;
use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::{Buffer, Cell, CellDiffOption};
use ratatui::layout::{Position, Size};

use super::{Encoder, width};

const HIDE_CURSOR: &str = "\x1b[?25l";
const SHOW_CURSOR: &str = "\x1b[?25h";

/// The ratatui terminal on which the program is drawn.
pub type Screen = Terminal<MemoryBackend>;

/// A backend that collects its output in memory, so that the same bytes can go to a terminal, a
/// connection, a recording or a test. It never queries the terminal.
#[derive(Debug)]
pub struct MemoryBackend {
    encoder: Encoder,
    is_cursor_hidden: bool,
}

impl MemoryBackend {
    /// Creates a screen of `size`. Its output begins by clearing the terminal.
    pub fn screen(size: Size) -> io::Result<Screen> {
        Terminal::new(Self { encoder: Encoder::cleared(size), is_cursor_hidden: false })
    }

    /// Returns the bytes written since the last call.
    pub fn take_output(&mut self) -> String {
        self.encoder.writer.take_output()
    }
}

impl Backend for MemoryBackend {
    type Error = io::Error;

    fn draw<'a, I>(&mut self, changes: I) -> io::Result<()>
    where
        I: Iterator<Item = (u16, u16, &'a Cell)>,
    {
        self.encoder.encode(changes);
        Ok(())
    }

    fn hide_cursor(&mut self) -> io::Result<()> {
        // ratatui calls this for every frame, and an unchanged frame must send nothing.
        if !std::mem::replace(&mut self.is_cursor_hidden, true) {
            self.encoder.writer.send(HIDE_CURSOR);
        }
        Ok(())
    }

    fn show_cursor(&mut self) -> io::Result<()> {
        self.is_cursor_hidden = false;
        self.encoder.writer.send(SHOW_CURSOR);
        Ok(())
    }

    fn get_cursor_position(&mut self) -> io::Result<Position> {
        Ok(self.encoder.writer.cursor().unwrap_or_default())
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> io::Result<()> {
        self.encoder.writer.move_to(position.into());
        Ok(())
    }

    fn clear(&mut self) -> io::Result<()> {
        // Discard any output that has not been taken, since clearing would erase it anyway.
        self.encoder = Encoder::cleared(self.encoder.size);
        // Whatever garbled the screen may have shown the cursor too.
        self.is_cursor_hidden = false;
        Ok(())
    }

    fn clear_region(&mut self, region: ClearType) -> io::Result<()> {
        match region {
            ClearType::All => self.clear(),
            // With a full-screen viewport, ratatui never clears only part of the screen.
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    fn size(&self) -> io::Result<Size> {
        Ok(self.encoder.size)
    }

    fn window_size(&mut self) -> io::Result<WindowSize> {
        Ok(WindowSize { columns_rows: self.size()?, pixels: Size::ZERO })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Prepares a finished `buffer` for ratatui to diff against the previous and next frames.
pub fn prepare_for_diff(buffer: &mut Buffer) {
    for row in buffer.content.chunks_mut(buffer.area.width.max(1).into()) {
        let mut is_hidden = false;
        for cell in row {
            if is_hidden {
                // This cell is hidden by a wide character. When that is replaced, the encoder
                // blanks both columns, and ratatui redraws this cell only if it differs from what
                // the buffer held. So the buffer must hold a blank too.
                cell.reset();
            } else if cell.symbol() == "▄" {
                // Most of a picture is this character, so save ratatui from looking up its width.
                cell.diff_option = CellDiffOption::ForcedWidth(NonZero::<u16>::MIN);
            }
            is_hidden = width(cell.symbol()) > 1;
        }
    }
}
