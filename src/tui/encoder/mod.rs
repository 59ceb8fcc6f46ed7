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
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Position, Size};
use writer::{Pen, Writer};

/// Resets the pen and clears the screen.
const CLEAR: &str = "\x1b[m\x1b[2J";
/// No single character takes more bytes than this in UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;
/// A move of the cursor takes at least this many bytes, so a gap of no more is written over.
const SHORTEST_MOVE: usize = 3;
/// What stands in the column that a wide character hides.
const HIDDEN: Cell = Cell::new("");

/// Knows what a terminal shows, and writes the bytes that change it.
#[derive(Debug, Default)]
struct Encoder {
    writer: Writer,
    /// What the terminal shows. Writing over a short gap, and erasing a wide character, need that.
    shown: Buffer,
}

/// Cells that lie side by side in a row, and that one pen can draw.
struct Stretch {
    pen_rank: u64,
    /// Their indices in the frame.
    cells: Range<usize>,
}

impl Encoder {
    /// Clears a terminal of `size`. Bytes that have not been taken yet are then of no use.
    fn clear(&mut self, size: Size) {
        self.writer = Writer::default();
        self.shown.content.clear();
        self.shown.resize(size.into());
        self.writer.send(CLEAR);
    }

    /// Writes `changes`, which come in reading order. With none, it writes nothing.
    fn encode<'a>(&mut self, changes: impl Iterator<Item = (u16, u16, &'a Cell)>) {
        // Each frame places the cursor afresh, so one that was garbled does not spoil the next.
        self.writer.forget_cursor();
        let mut stretches = Vec::new();
        for (x, y, cell) in changes {
            self.take_change(Position { x, y }, cell, &mut stretches);
        }
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // The sort is stable, which keeps those in reading order.
        stretches.sort_by_key(|stretch| stretch.pen_rank);
        for stretch in stretches {
            self.write(stretch.cells);
        }
        self.writer.set_pen(Pen::PLAIN);
    }

    /// Records that `cell` is to be shown at `position`, and adds it to the `stretches` to write.
    fn take_change(&mut self, position: Position, cell: &Cell, stretches: &mut Vec<Stretch>) {
        let columns = usize::from(self.shown.area.width);
        let row_start = usize::from(position.y) * columns;
        let row_end = row_start + columns;
        let index = row_start + usize::from(position.x);
        if is_hidden(&self.shown.content[index]) {
            return;
        }
        let end = (index + usize::from(width(cell.symbol()).max(1))).min(row_end);
        for covered in index..end.min(row_end - 1) {
            self.erase_if_wide(covered);
        }
        let cells = &mut self.shown.content;
        cells[index].clone_from(cell);
        cells[index + 1..end].fill(HIDDEN);
        let last = stretches.last_mut().filter(|last| last.cells.start >= row_start);
        let extendable = last
            .filter(|last| can_extend(&cells[last.cells.clone()], &cells[last.cells.end..=index]));
        match extendable {
            Some(last) => last.cells.end = end,
            None => stretches.push(Stretch { pen_rank: Pen::of(cell).rank(), cells: index..end }),
        }
    }

    /// Terminals differ on what is left of a wide character when half of it is overwritten, so one
    /// that is going is erased first.
    fn erase_if_wide(&mut self, index: usize) {
        if is_hidden(&self.shown.content[index + 1]) {
            self.writer.move_to(position(index, self.shown.area.width.into()));
            self.writer.print(["  "], 2, Pen::PLAIN);
            self.writer.forget_cursor();
            self.shown.content[index..index + 2].fill(Cell::EMPTY);
        }
    }

    fn write(&mut self, indices: Range<usize>) {
        let columns = usize::from(self.shown.area.width);
        let cells = &self.shown.content[indices.clone()];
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
