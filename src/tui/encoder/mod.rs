//! Turns each frame into as few bytes as it can.
//!
//! ratatui's own backend sends the 16 basic colours as `38;5;n`, which old terminals lack. It also
//! sends bytes for an unchanged frame, and asks the terminal where its cursor is. This encoder
//! gathers its output in memory, so the same bytes can go to a terminal, a recording or a test.

#[cfg(test)]
pub mod tests;
mod writer;

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Position, Size};
use writer::{Pen, Writer};

/// Resets the pen, clears the screen and hides the cursor.
const CLEAR: &str = "\x1b[m\x1b[2J\x1b[?25l";
/// No single character takes more bytes than this in UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;
/// A move of the cursor takes at least this many bytes, so a gap of no more is written over.
const SHORTEST_MOVE: usize = 3;
/// What stands in the column that a wide character hides.
const HIDDEN: Cell = Cell::new("");

/// Knows what a terminal shows, and brings it to show the next frame.
#[derive(Debug, Default)]
pub struct Encoder {
    writer: Writer,
    /// The last frame, unless the terminal may show anything.
    shown: Option<Buffer>,
    /// An older frame, whose memory serves for the next.
    spare: Buffer,
}

/// Cells that lie side by side in a row, and that one pen can draw.
struct Stretch {
    pen_rank: u64,
    /// Their indices in the frame.
    cells: Range<usize>,
}

impl Encoder {
    /// An empty frame of `size`, to draw on and then to [encode](Self::encode).
    pub fn blank(&mut self, size: Size) -> Buffer {
        let mut frame = std::mem::take(&mut self.spare);
        frame.content.clear();
        frame.resize(size.into());
        frame
    }

    /// Makes the next frame start from a cleared screen.
    pub fn forget(&mut self) {
        if let Some(shown) = self.shown.take() {
            self.spare = shown;
        }
    }

    /// The bytes that bring the terminal to show `frame`. There are none if it does already.
    pub fn encode(&mut self, mut frame: Buffer) -> String {
        let old = self.shown.take().filter(|old| old.area == frame.area);
        if old.is_none() {
            self.writer.send(CLEAR);
        }
        // Each frame places the cursor afresh, so one that was garbled does not spoil the next.
        self.writer.forget_cursor();
        let mut stretches = self.find_changes(&mut frame, old.as_ref());
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // The sort is stable, which keeps those in reading order.
        stretches.sort_by_key(|stretch| stretch.pen_rank);
        for stretch in stretches {
            self.write(&frame, stretch.cells);
        }
        self.writer.set_pen(Pen::PLAIN);
        self.shown = Some(frame);
        if let Some(old) = old {
            self.spare = old;
        }
        self.writer.take_output()
    }

    /// The stretches of `frame` that differ from `old`, or from a cleared screen. On the way it
    /// marks the [`HIDDEN`] cells, and erases the wide characters that are going.
    fn find_changes(&mut self, frame: &mut Buffer, old: Option<&Buffer>) -> Vec<Stretch> {
        let columns = usize::from(frame.area.width);
        let cells = &mut frame.content;
        let mut stretches: Vec<Stretch> = Vec::new();
        for row in (0..cells.len()).step_by(columns.max(1)).map(|start| start..start + columns) {
            for index in row.clone() {
                if index + 1 < row.end && width(cells[index].symbol()) > 1 {
                    cells[index + 1] = HIDDEN;
                }
                let cell = &cells[index];
                if old.map_or_else(|| *cell == Cell::EMPTY, |old| old.content[index] == *cell) {
                    continue;
                }
                // Terminals differ on what is left of a wide character when half of it is overwritten.
                if let Some(old) = old.filter(|_| index + 1 < row.end)
                    && is_hidden(&old.content[index + 1])
                {
                    self.writer.move_to(position(index, columns));
                    self.writer.print(["  "], 2, Pen::PLAIN);
                    self.writer.forget_cursor();
                }
                if is_hidden(cell) {
                    continue;
                }
                let end = (index + usize::from(width(cell.symbol()).max(1))).min(row.end);
                let last = stretches.last_mut().filter(|last| last.cells.start >= row.start);
                match last.filter(|last| {
                    can_extend(&cells[last.cells.clone()], &cells[last.cells.end..=index])
                }) {
                    Some(last) => last.cells.end = end,
                    None => stretches
                        .push(Stretch { pen_rank: Pen::of(cell).rank(), cells: index..end }),
                }
            }
        }
        stretches
    }

    fn write(&mut self, frame: &Buffer, indices: Range<usize>) {
        let columns = usize::from(frame.area.width);
        let cells = &frame.content[indices.clone()];
        let mut pen = Pen::of(&cells[0]);
        if cells[0].symbol() == " " {
            pen = pen.for_space(self.writer.pen());
        }
        self.writer.move_to(position(indices.start, columns));
        self.writer.print(cells.iter().map(Cell::symbol), cells.len() as u16, pen);
        // Terminals differ on where the cursor is after the last column.
        if indices.end.is_multiple_of(columns) || ends_in_joined_emoji(cells) {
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

fn position(index: usize, columns: usize) -> Position {
    Position::new((index % columns) as u16, (index / columns) as u16)
}

fn is_hidden(cell: &Cell) -> bool {
    cell.symbol().is_empty()
}

/// Terminals differ on the width of an emoji that is made of several characters.
fn ends_in_joined_emoji(cells: &[Cell]) -> bool {
    cells
        .iter()
        .rfind(|cell| !is_hidden(cell))
        .is_some_and(|last| last.symbol().len() > MAX_CHARACTER_BYTES)
}

/// Whether `stretch` should go on over `next`: a changed cell, and any unchanged ones before it.
#[inline]
fn can_extend(stretch: &[Cell], next: &[Cell]) -> bool {
    let gap = &next[..next.len() - 1];
    gap.len() <= SHORTEST_MOVE
        && gap.iter().map(|cell| cell.symbol().len()).sum::<usize>() <= SHORTEST_MOVE
        && next.iter().all(|cell| shares_pen(&stretch[0], cell))
        && !ends_in_joined_emoji(stretch)
}

/// Whether the pen of `first` can draw `next` too. A plain space shows only its ground, so it can
/// join a stretch of any ink, and then needs no cursor move of its own.
#[inline]
fn shares_pen(first: &Cell, next: &Cell) -> bool {
    let has_same_ink = || first.fg == next.fg && first.symbol() != " " && !is_hidden(next);
    first.bg == next.bg
        && first.modifier == next.modifier
        && if next.symbol() == " " { next.modifier.is_empty() } else { has_same_ink() }
}
