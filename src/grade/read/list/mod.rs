//! Reads a list with a line for each tromino, and lays it out on a board.

mod codes;
mod entry;
mod extent;

use super::lines::InputLine;
use super::{Hints, MAX_SIDE, ReadError, Reading};
use crate::board::tiling::BoardSize;
use crate::grade::read::{Board, Label, Note};
use crate::text::Format;
use entry::ListEntry;
use extent::Extent;

/// How many lines are read to see whether they make sense as a list.
const MAX_SAMPLED_LINES: usize = 64;
/// How many other lines of values a list may come with, such as a count or the program's input.
const MAX_OTHER_LINES: usize = 2;

/// Up to this side, a board is laid out however few trominoes are listed.
const MAX_SPARSE_SIDE: usize = 256;
/// A larger board may have this many cells for each listed tromino. With more, one mistyped number
/// in a short list would be enough to make a huge board.
const MAX_CELLS_PER_ENTRY: usize = 48;

/// The kind of list that `lines` are, if they cannot be a grid.
pub fn guess_format(lines: &[InputLine]) -> Option<Format> {
    [Format::Cells, Format::Corners].into_iter().find(|&format| is_list_in(format, lines))
}

/// Whether `line` has as many values as an entry in `format`.
pub fn has_width_of_entry(line: &InputLine, format: Format) -> bool {
    line.count == ListEntry::value_count(format)
}

fn is_list_in(format: Format, lines: &[InputLine]) -> bool {
    const TROMINOES_IN_4X4: usize = 5;
    let width = ListEntry::value_count(format);
    let candidates = || lines.iter().filter(|line| line.count == width);
    let count = candidates().count();
    let lines_of_values = lines.iter().filter(|line| line.count > 0 && !line.has_prose()).count();

    // A grid has about as many rows as a row has values, even with a header and a stray line.
    let is_too_tall_for_grid = count > width + 2;
    // One line of three numbers could as well be a program's input, `k row col`.
    let is_lone_tromino = format == Format::Cells && count == 1;
    let cannot_be_grid = is_too_tall_for_grid || count == TROMINOES_IN_4X4 || is_lone_tromino;
    if !cannot_be_grid || lines_of_values > count + MAX_OTHER_LINES {
        return false;
    }

    let sampled = count.min(MAX_SAMPLED_LINES);
    let readable =
        candidates().take(sampled).filter(|line| ListEntry::read(line, format).is_ok()).count();
    2 * readable > sampled
}

/// Reads `lines` as a list in `format`. Without a base in `hints`, it takes the one that fits best.
pub fn read(lines: &[InputLine], format: Format, hints: Hints) -> Result<Reading, ReadError> {
    let lines = without_surroundings(lines, format)?;
    let entries: Vec<_> =
        lines.iter().map(|line| ListEntry::read(line, format)).collect::<Result<_, _>>()?;
    let extent = Extent::of(&entries, hints);
    ensure_reasonable_size(extent.size, &entries, lines)?;

    let mut reading = lay_out(&entries, lines, extent);
    reading.notes.push(Note::List { format, base: extent.base });
    let has_clash = !reading.overlaps.is_empty() || !reading.outside.is_empty();
    if format == Format::Corners && has_clash {
        reading.notes.extend(codes::other_order(&entries, extent));
    }
    Ok(reading)
}

/// The lines from the first entry to the last. Titles, and a count or the program's input, may
/// stand around the list but not in it.
fn without_surroundings<'a, 'text>(
    lines: &'a [InputLine<'text>],
    format: Format,
) -> Result<&'a [InputLine<'text>], ReadError> {
    let is_entry = |line: &InputLine| {
        line.count == ListEntry::value_count(format)
            && (!line.has_prose() || ListEntry::read(line, format).is_ok())
    };
    let first = lines
        .iter()
        .position(is_entry)
        // With no entry at all, the first line that has values is kept, to get the blame.
        .or_else(|| lines.iter().position(|line| line.count > 0))
        .ok_or(ReadError::NoBoard)?;
    let last = lines.iter().rposition(is_entry).unwrap_or(first);
    Ok(&lines[first..=last])
}

/// Refuses a board that is too large, or out of all proportion to its list.
fn ensure_reasonable_size(
    size: BoardSize,
    entries: &[ListEntry],
    lines: &[InputLine],
) -> Result<(), ReadError> {
    let side = size.longer_side() as usize;
    if side > MAX_SIDE {
        return Err(ReadError::TooLarge);
    }
    if side > MAX_SPARSE_SIDE && size.cell_count() > MAX_CELLS_PER_ENTRY * entries.len() {
        let furthest = entries.iter().zip(lines).max_by_key(|(entry, _)| entry.coordinates().max());
        return Err(ReadError::BadLine {
            line: furthest.map_or(0, |(_, line)| line.number),
            problem: "this lies far beyond any board that so few trominoes could cover",
        });
    }
    Ok(())
}

/// Puts `entries` on a blank board, numbered from 1. Where two overlap, the first keeps the cell.
fn lay_out(entries: &[ListEntry], lines: &[InputLine], extent: Extent) -> Reading {
    let mut board = Board::blank(extent.size);
    let mut overlaps = Vec::new();
    let mut outside = Vec::new();
    let labels = (1..).map_while(Label::from_number);
    for ((entry, line), label) in entries.iter().zip(lines).zip(labels) {
        let cells = entry.cells.map(|cell| cell.on_board(extent.size, extent.base));
        if cells.contains(&None) {
            outside.push(line.number);
        }
        for cell in cells.into_iter().flatten() {
            if board.at(cell) == Label::NOTHING {
                board.set(cell, label);
            } else {
                overlaps.push(cell);
            }
        }
    }
    let base = Some(extent.base);
    Reading { board, is_list: true, base, defect: None, overlaps, outside, notes: Vec::new() }
}
