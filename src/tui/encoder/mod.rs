//! A ratatui [`Backend`] that turns each frame into as few bytes as it can.
//!
//! ratatui's own backend sends the 16 basic colours as `38;5;n`, which old terminals lack. It also
//! sends bytes for an unchanged frame, and asks the terminal where its cursor is. This one gathers
//! its output in memory, so the same bytes can go to a terminal, a recording or a test.

mod pen;
#[cfg(test)]
pub mod tests;
mod writer;

use std::collections::HashSet;
use std::convert::Infallible;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::{Cell, CellWidth};
use ratatui::layout::{Position, Size};

use pen::Pen;
use writer::Writer;

/// The backend for a terminal of a given size.
#[derive(Debug, Default)]
pub struct Encoder {
    size: Size,
    writer: Writer,
    /// Where the characters that take two columns begin.
    wide_characters: HashSet<Position>,
    cursor_visibility: Visibility,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Visibility {
    #[default]
    Unknown,
    Shown,
    Hidden,
}

/// A cell that differs from the last frame.
struct ChangedCell<'a> {
    pen_rank: u64,
    position: Position,
    cell: &'a Cell,
}

/// The columns that `symbol` takes.
fn width(symbol: &str) -> u16 {
    // Most of a frame is these three, and looking a character up takes far longer.
    if matches!(symbol, " " | "▀" | "▄") { 1 } else { symbol.cell_width() }
}

/// Lets a space be drawn with the pen of the change just before it, where that looks the same.
/// It then needs no cursor move of its own.
fn join_spaces_to_runs(changes: &mut [ChangedCell]) {
    for index in 1..changes.len() {
        let [before, space] = &mut changes[index - 1..=index] else { continue };
        let follows = space.position == Position::new(before.position.x + 1, before.position.y);
        let is_plain = before.cell.modifier.is_empty() && space.cell.modifier.is_empty();
        if follows && is_plain && space.cell.bg == before.cell.bg && space.cell.symbol() == " " {
            space.pen_rank = before.pen_rank;
        }
    }
}

impl Encoder {
    /// Sets the size that is reported to ratatui, which clears the screen when it changes.
    pub fn set_size(&mut self, size: Size) {
        self.size = size;
    }

    /// Everything that has been encoded since this was last called.
    pub fn take_output(&mut self) -> String {
        self.writer.take_output()
    }

    /// Terminals differ on what is left of a wide character when half of it is overwritten, so
    /// each one that `change` touches is erased whole.
    fn erase_wide_characters_under(&mut self, change: &ChangedCell) {
        let Position { x, y } = change.position;
        for start in x.saturating_sub(1)..x + width(change.cell.symbol()) {
            let position = Position::new(start, y);
            if self.wide_characters.remove(&position) {
                self.write(position, "  ", Pen::PLAIN);
            }
        }
    }

    /// Returns the columns that `symbol` took.
    fn write(&mut self, position: Position, symbol: &str, pen: Pen) -> u16 {
        let width = width(symbol);
        self.writer.move_to(position);
        self.writer.print(symbol, width, pen);
        // Terminals differ on where the cursor is after the last column.
        if position.x + width >= self.size.width {
            self.writer.forget_cursor();
        }
        width
    }

    fn set_cursor_visibility(&mut self, visibility: Visibility, sequence: &str) {
        if std::mem::replace(&mut self.cursor_visibility, visibility) != visibility {
            self.writer.send(sequence);
        }
    }
}

impl Backend for Encoder {
    type Error = Infallible;

    fn draw<'a, I>(&mut self, content: I) -> Result<(), Infallible>
    where
        I: Iterator<Item = (u16, u16, &'a Cell)>,
    {
        let change = |(x, y, cell): (u16, u16, &'a Cell)| ChangedCell {
            pen_rank: Pen::of(cell).rank(),
            position: Position { x, y },
            cell,
        };
        let mut changes = Vec::with_capacity(self.size.area() as usize);
        changes.extend(content.map(change));
        // Each frame places the cursor afresh, so one that was garbled does not spoil the next.
        self.writer.forget_cursor();
        if !self.wide_characters.is_empty() {
            for change in &changes {
                self.erase_wide_characters_under(change);
            }
        }
        join_spaces_to_runs(&mut changes);
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // The sort is stable, which keeps those in reading order.
        changes.sort_by_key(|change| change.pen_rank);
        for same_pen in changes.chunk_by(|a, b| a.pen_rank == b.pen_rank) {
            let pen = Pen::of(same_pen[0].cell);
            for &ChangedCell { position, cell, .. } in same_pen {
                if self.write(position, cell.symbol(), pen) > 1 {
                    self.wide_characters.insert(position);
                }
            }
        }
        self.writer.set_pen(Pen::PLAIN);
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        self.set_cursor_visibility(Visibility::Hidden, "\x1b[?25l");
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        self.set_cursor_visibility(Visibility::Shown, "\x1b[?25h");
        Ok(())
    }

    /// Answers from memory, because a terminal may never answer, or answer into the shell.
    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(self.writer.cursor().unwrap_or_default())
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        self.writer.move_to(position.into());
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.clear_region(ClearType::All)
    }

    fn clear_region(&mut self, region: ClearType) -> Result<(), Infallible> {
        if region == ClearType::All {
            // Something else may have had the terminal, so nothing about it is taken for granted.
            self.wide_characters.clear();
            self.cursor_visibility = Visibility::Unknown;
        }
        self.writer.send(match region {
            ClearType::All => "\x1b[m\x1b[2J",
            ClearType::AfterCursor => "\x1b[J",
            ClearType::BeforeCursor => "\x1b[1J",
            ClearType::CurrentLine => "\x1b[2K",
            ClearType::UntilNewLine => "\x1b[K",
        });
        Ok(())
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        Ok(WindowSize { columns_rows: self.size, pixels: Size::ZERO })
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
