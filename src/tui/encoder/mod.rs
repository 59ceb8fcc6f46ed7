//! Encodes the changed cells of a frame in as few bytes as possible.
//!
//! ratatui's own backend sends the 16 basic colours as `38;5;n`, which old terminals lack. It also
//! sends bytes for an unchanged frame, and asks the terminal where its cursor is. So we have a
//! [backend](MemoryBackend) of our own, around the [`Encoder`] in this file.

mod backend;
#[cfg(test)]
pub mod tests;
mod writer;

use std::collections::BTreeMap;

pub use backend::{MemoryBackend, Screen, prepare_for_diff};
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

/// All the text of a frame that is drawn with one pen, including the cursor moves to reach it.
struct Batch {
    pen: Pen,
    /// Whether the text is only spaces, which can be drawn with any foreground.
    is_all_spaces: bool,
    writer: Writer,
}

/// A run of adjacent changed cells in one row, which all go into the same batch.
struct Stretch<'a, 'b> {
    first: &'a Cell,
    batch: &'b mut Batch,
}

impl Encoder {
    /// Creates an encoder whose output begins by clearing a terminal of `size`.
    fn cleared(size: Size) -> Self {
        let mut writer = Writer::default();
        writer.send(CLEAR);
        Self { writer, size, is_wide: vec![false; size.area() as usize] }
    }

    /// Encodes `changes`, which must be in reading order. Writes nothing if there are none.
    fn encode<'a>(&mut self, changes: impl Iterator<Item = (u16, u16, &'a Cell)>) {
        // A cursor move costs a third of the bytes of a colour change, so group the cells by pen.
        let mut batches: BTreeMap<u64, Batch> = BTreeMap::new();
        let mut stretch: Option<Stretch> = None;
        for (x, y, cell) in changes {
            let start = Position { x, y };
            let symbol = cell.symbol();
            let Some(end_x) = self.make_room(start, width(symbol)) else { continue };
            let Stretch { first, batch } = match stretch {
                Some(stretch) if stretch.goes_on_with(cell, start) => stretch,
                _ => {
                    let pen = Pen::of(cell);
                    let new = || Batch { pen, is_all_spaces: true, writer: Writer::default() };
                    let batch = batches.entry(pen.rank()).or_insert_with(new);
                    batch.writer.move_to(start);
                    Stretch { first: cell, batch }
                }
            };
            batch.is_all_spaces &= symbol == " ";
            // Some terminals draw an emoji such as ⚠️ in one column and leave the second column
            // unchanged, so blank both first.
            if symbol.len() > MAX_CHARACTER_BYTES && end_x - x > 1 {
                batch.writer.print("  ", 2);
                batch.writer.forget_cursor();
                batch.writer.move_to(start);
            }
            batch.writer.print(symbol, end_x - x);
            // Terminals differ on where the cursor is after the last column, and after an emoji that
            // is made of several characters.
            if end_x == self.size.width || symbol.len() > MAX_CHARACTER_BYTES {
                batch.writer.forget_cursor();
            }
            stretch = Some(Stretch { first, batch });
        }
        for mut batch in batches.into_values() {
            let for_spaces = batch.pen.for_space(self.writer.pen());
            self.writer.set_pen(if batch.is_all_spaces { for_spaces } else { batch.pen });
            self.writer.send(&batch.writer.take_output());
        }
        self.writer.set_pen(Pen::PLAIN);
        // Start each frame with an absolute cursor move, so a garbled frame cannot spoil the next.
        self.writer.forget_cursor();
    }

    /// Erases any wide characters that a character of `width` at `start` would overwrite, and
    /// returns the column after it. Returns `None` if `start` is the second half of a wide
    /// character.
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
                self.erase_wide(Position { x, ..start });
            }
        }
        self.is_wide[index_of(start.x)] = end_x - start.x > 1;
        Some(end_x)
    }

    #[cold]
    fn erase_wide(&mut self, start: Position) {
        self.writer.move_to(start);
        self.writer.print("  ", 2);
        self.writer.forget_cursor();
    }
}

impl Stretch<'_, '_> {
    /// Whether `next`, at `start`, continues this stretch. A plain space shows only its background,
    /// so it can join a stretch of any foreground, which saves a cursor move.
    #[inline]
    fn goes_on_with(&self, next: &Cell, start: Position) -> bool {
        let first = self.first;
        let is_plain_space = || next.symbol() == " " && next.modifier.is_empty();
        self.batch.writer.cursor() == Some(start)
            && first.bg == next.bg
            && first.modifier == next.modifier
            && (first.fg == next.fg || is_plain_space())
    }
}

/// Returns the width of `symbol` in columns.
#[inline]
pub fn width(symbol: &str) -> u16 {
    // Most of a frame is ASCII or these three characters, and a width lookup takes far longer.
    if symbol.len() == 1 || matches!(symbol, "▄" | "─" | "│") {
        1
    } else {
        symbol.cell_width()
    }
}
