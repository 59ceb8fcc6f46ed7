//! A ratatui [`Backend`] that turns each frame into as few bytes as it can.
//!
//! ratatui's own backend sends the 16 basic colours as `38;5;n`, which old terminals lack. It also
//! sends bytes for an unchanged frame, and asks the terminal where its cursor is. This one gathers
//! its output in memory, so the same bytes can go to a terminal, a recording or a test.

#[cfg(test)]
pub mod tests;
mod writer;

use std::collections::HashSet;
use std::convert::Infallible;
use std::ops::Range;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::{Cell, CellWidth};
use ratatui::layout::{Position, Size};
use writer::{Pen, Writer};

/// No single character takes more bytes than this in UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;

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

/// Changed cells that lie side by side, and that one pen can draw.
struct Stretch {
    pen_rank: u64,
    start: Position,
    /// Its places in the list of all changed cells.
    cells: Range<usize>,
}

/// The columns that `symbol` takes.
pub fn width(symbol: &str) -> u16 {
    // Most of a frame is these, and looking a character up takes far longer.
    if matches!(symbol, " " | "▄" | "─" | "│") { 1 } else { symbol.cell_width() }
}

/// Whether the pen of `first` can draw `next` too. A plain space shows only its ground, so it can
/// join a stretch of any ink, and then needs no cursor move of its own.
fn shares_pen(first: &Cell, next: &Cell) -> bool {
    let has_same_ink = || first.fg == next.fg && first.symbol() != " ";
    first.bg == next.bg
        && first.modifier == next.modifier
        && if next.symbol() == " " { next.modifier.is_empty() } else { has_same_ink() }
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
    /// each one that `cell` touches at `position` is erased whole.
    fn erase_wide_characters_under(&mut self, position: Position, cell: &Cell) {
        let Position { x, y } = position;
        for start in x.saturating_sub(1)..x + width(cell.symbol()) {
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
        // Terminals differ on where the cursor is after the last column, and after an emoji that is
        // made of several characters.
        if position.x + width >= self.size.width || symbol.len() > MAX_CHARACTER_BYTES {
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
        // Each frame places the cursor afresh, so one that was garbled does not spoil the next.
        self.writer.forget_cursor();
        let mut cells: Vec<&Cell> = Vec::with_capacity(self.size.area() as usize);
        let mut stretches: Vec<Stretch> = Vec::new();
        for (x, y, cell) in content {
            let start = Position { x, y };
            if !self.wide_characters.is_empty() {
                self.erase_wide_characters_under(start, cell);
            }
            let goes_on = |last: &&mut Stretch| {
                start == Position::new(last.start.x + last.cells.len() as u16, last.start.y)
                    && shares_pen(cells[last.cells.start], cell)
            };
            match stretches.last_mut().filter(goes_on) {
                Some(last) => last.cells.end += 1,
                None => stretches.push(Stretch {
                    pen_rank: Pen::of(cell).rank(),
                    start,
                    cells: cells.len()..cells.len() + 1,
                }),
            }
            cells.push(cell);
        }
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // The sort is stable, which keeps those in reading order.
        stretches.sort_by_key(|stretch| stretch.pen_rank);
        for Stretch { start, cells: places, .. } in stretches {
            let pen = Pen::of(cells[places.start]);
            for (x, cell) in (start.x..).zip(&cells[places]) {
                let position = Position { x, ..start };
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
