//! Turns the cells that have changed into as few bytes as it can.
//!
//! ratatui's own backend sends the 16 basic colours as `38;5;n`, which old terminals lack. It also
//! sends bytes for an unchanged frame, and asks the terminal where its cursor is. So we have a
//! [backend](MemoryBackend) of our own, around the [`Encoder`] in this file.

mod backend;
#[cfg(test)]
pub mod tests;
mod writer;

use std::ops::Range;

pub use backend::{MemoryBackend, Screen, clear_hidden_cells};
use ratatui::buffer::{Cell, CellWidth};
use ratatui::layout::{Position, Size};
use writer::{Pen, Writer};

/// Resets the pen and clears the screen.
const CLEAR: &str = "\x1b[m\x1b[2J";
/// No single character takes more bytes than this in UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;

/// Writes the bytes that change what a terminal shows.
#[derive(Debug)]
struct Encoder {
    writer: Writer,
    size: Size,
    /// For each cell of the terminal in reading order, whether a wide character begins there.
    is_wide: Vec<bool>,
}

/// Changed cells that lie side by side in a row, and that one pen can draw.
struct Stretch {
    pen_rank: u64,
    start: Position,
    /// The column after its last character.
    end_x: u16,
    /// Its cells' places in the list of all that have changed.
    cells: Range<usize>,
}

impl Encoder {
    /// An encoder whose first bytes clear a terminal of `size`.
    fn cleared(size: Size) -> Self {
        let mut writer = Writer::default();
        writer.send(CLEAR);
        Self { writer, size, is_wide: vec![false; size.area() as usize] }
    }

    /// Writes `changes`, which come in reading order. With none, it writes nothing.
    fn encode<'a>(&mut self, changes: impl Iterator<Item = (u16, u16, &'a Cell)>) {
        // Each frame places the cursor afresh, so one that was garbled does not spoil the next.
        self.writer.forget_cursor();
        // Growing these bit by bit would take a tenth of a full repaint's time.
        let mut cells: Vec<&Cell> = Vec::with_capacity(self.is_wide.len());
        let mut stretches: Vec<Stretch> = Vec::with_capacity(self.is_wide.len() / 4);
        for (x, y, cell) in changes {
            let start = Position { x, y };
            let Some(end_x) = self.make_room(start, width(cell.symbol())) else { continue };
            match stretches.last_mut() {
                Some(last)
                    if Position::new(last.end_x, last.start.y) == start
                        && can_extend(&cells[last.cells.clone()], cell) =>
                {
                    last.end_x = end_x;
                    last.cells.end += 1;
                }
                _ => {
                    let cells = cells.len()..cells.len() + 1;
                    stretches.push(Stretch { pen_rank: Pen::of(cell).rank(), start, end_x, cells });
                }
            }
            cells.push(cell);
        }
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // The sort is stable, which keeps those in reading order.
        stretches.sort_by_key(|stretch| stretch.pen_rank);
        for stretch in stretches {
            self.write(&stretch, &cells[stretch.cells.clone()]);
        }
        self.writer.set_pen(Pen::PLAIN);
    }

    /// Prepares for a character of `width` at `start`, and returns the column after it. It returns
    /// `None` if a wide character hides that place.
    #[inline]
    fn make_room(&mut self, start: Position, width: u16) -> Option<u16> {
        let row_start = usize::from(start.y) * usize::from(self.size.width);
        let index_of = |x: u16| row_start + usize::from(x);
        if start.x > 0 && self.is_wide[index_of(start.x - 1)] {
            return None;
        }
        let end_x = (start.x + width.max(1)).min(self.size.width);
        for x in start.x..end_x {
            // Terminals differ on what is left of a wide character when half of it is overwritten.
            if std::mem::take(&mut self.is_wide[index_of(x)]) {
                self.writer.move_to(Position { x, ..start });
                self.writer.print(["  "], 2, Pen::PLAIN);
                self.writer.forget_cursor();
            }
        }
        self.is_wide[index_of(start.x)] = end_x - start.x > 1;
        Some(end_x)
    }

    fn write(&mut self, stretch: &Stretch, cells: &[&Cell]) {
        let mut pen = Pen::of(cells[0]);
        if cells[0].symbol() == " " {
            pen = pen.for_space(self.writer.pen());
        }
        self.writer.move_to(stretch.start);
        let symbols = cells.iter().map(|cell| cell.symbol());
        self.writer.print(symbols, stretch.end_x - stretch.start.x, pen);
        // Terminals differ on where the cursor is after the last column.
        if stretch.end_x == self.size.width || ends_in_joined_emoji(cells) {
            self.writer.forget_cursor();
        }
    }
}

/// The columns that `symbol` takes.
#[inline]
pub fn width(symbol: &str) -> u16 {
    // Most of a frame is ASCII or these, and looking a character up takes far longer.
    if symbol.len() == 1 || matches!(symbol, "▄" | "─" | "│") {
        1
    } else {
        symbol.cell_width()
    }
}

/// Terminals differ on the width of an emoji that is made of several characters.
fn ends_in_joined_emoji(cells: &[&Cell]) -> bool {
    cells.last().is_some_and(|last| last.symbol().len() > MAX_CHARACTER_BYTES)
}

/// Whether the pen of `stretch` can go on to draw `next`. A plain space shows only its ground, so it
/// can join a stretch of any ink, and then needs no cursor move of its own.
#[inline]
fn can_extend(stretch: &[&Cell], next: &Cell) -> bool {
    let first = stretch[0];
    let has_same_ink = || first.fg == next.fg && first.symbol() != " ";
    first.bg == next.bg
        && first.modifier == next.modifier
        && if next.symbol() == " " { next.modifier.is_empty() } else { has_same_ink() }
        && !ends_in_joined_emoji(stretch)
}
