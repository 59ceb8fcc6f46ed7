//! Reads a list with a line for each tromino, and lays it out on a board. A list does not state the
//! size of its board or whether it counts from 0 or 1, so both are worked out too.

use super::lines::{InputLine, tokens};
use super::{Board, Hints, Label, MAX_SIDE, ReadError, Reading};
use crate::board::tiling::{BoardSize, Cell, Quadrant};
use crate::replay::program::quadrant_orders;
use crate::text::notation::Base;
use crate::text::{Format, Phrase, corner_code};

/// How many lines are read to see whether they make sense as a list.
const MAX_SAMPLED_LINES: usize = 64;
/// How many other lines of values a list may come with, such as a count or the program's input.
const MAX_OTHER_LINES: usize = 2;

/// Up to this side, a board is laid out however few trominoes are listed.
const MAX_SPARSE_SIDE: usize = 256;
/// A larger board may have at most this many cells for each listed tromino. Without this limit, one
/// mistyped number in a short list would be enough to make a huge board.
const MAX_CELLS_PER_ENTRY: usize = 48;

/// Returns the list format of `lines`, if they look like a list and cannot be a grid.
pub fn guess_format(lines: &[InputLine]) -> Option<Format> {
    [Format::Cells, Format::Corners].into_iter().find(|&format| is_list_in(format, lines))
}

/// How many numbers an entry has in `format`, which must be a list.
pub fn entry_width(format: Format) -> usize {
    if format == Format::Cells { 6 } else { 3 }
}

fn is_list_in(format: Format, lines: &[InputLine]) -> bool {
    const TROMINOES_IN_4X4: usize = 5;
    let width = entry_width(format);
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
    let name = if format == Format::Cells { "cells" } else { "corners" };
    reading.notes.push(Phrase::NoteList { format: name.to_owned(), base: extent.base.show(0) });
    let has_clash = !reading.overlaps.is_empty() || !reading.outside.is_empty();
    if format == Format::Corners && has_clash {
        reading.notes.extend(other_code_order(&entries, extent));
    }
    Ok(reading)
}

/// Returns the lines from the first entry to the last. Titles, a count or the program's input may
/// come before or after the list, but not inside it.
fn without_surroundings<'a, 'text>(
    lines: &'a [InputLine<'text>],
    format: Format,
) -> Result<&'a [InputLine<'text>], ReadError> {
    let is_entry = |line: &InputLine| {
        line.count == entry_width(format)
            && (!line.has_prose() || ListEntry::read(line, format).is_ok())
    };
    let first = lines
        .iter()
        .position(is_entry)
        // With no entry at all, keep the first line that has values, so that the error names it.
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

/// A cell as it was written: counted from 0 or from 1, and perhaps off the board.
#[derive(Clone, Copy)]
struct ListedCell {
    row: i32,
    col: i32,
}

impl ListedCell {
    /// The cell that is meant, if it is on a board of `size` that is counted from `base`.
    fn on_board(self, size: BoardSize, base: Base) -> Option<Cell> {
        let place = |number: i32, side| base.place(number.try_into().ok()?, side);
        Some(Cell::new(place(self.row, size.rows)?, place(self.col, size.cols)?))
    }
}

/// One line of a list: a tromino as it was written. Its cells need not make an L.
struct ListEntry {
    cells: [ListedCell; 3],
}

impl ListEntry {
    /// Reads `line` in `format`, which must be a list.
    fn read(line: &InputLine, format: Format) -> Result<Self, ReadError> {
        // Every real coordinate fits an `i16`, and arithmetic on those cannot overflow an `i32`.
        let numbers: Option<Vec<i32>> =
            tokens(line.values).map(|token| token.parse::<i16>().ok().map(i32::from)).collect();
        let numbers = numbers.unwrap_or_default();
        let entry = if format == Format::Cells {
            Self::from_cells(&numbers)
                .ok_or("a line of cells must be six whole numbers: three rows and columns")
        } else {
            Self::from_corner(&numbers)
                .ok_or("a line of corners must be a row, a column and a number from 1 to 4")
        };
        entry.map_err(|problem| ReadError::BadLine { line: line.number, problem })
    }

    fn from_cells(numbers: &[i32]) -> Option<Self> {
        let (&[first, second, third], []) = numbers.as_chunks() else {
            return None;
        };
        Some(Self { cells: [first, second, third].map(|[row, col]| ListedCell { row, col }) })
    }

    fn from_corner(numbers: &[i32]) -> Option<Self> {
        let &[row, col, code] = numbers else {
            return None;
        };
        let code = u64::try_from(code).ok()?;
        let lacking = Quadrant::ALL.into_iter().find(|&quadrant| corner_code(quadrant) == code)?;
        Some(Self::at_corner(ListedCell { row, col }, lacking))
    }

    /// Reinterprets this entry of a list of corners, with the codes 1 to 4 meaning that the tromino
    /// lacks the quadrants in `order`.
    fn recoded(&self, order: &[Quadrant; 4]) -> Self {
        let [corner, vertical_arm, horizontal_arm] = self.cells;
        let lacks_bottom = vertical_arm.row > corner.row;
        let lacks_right = horizontal_arm.col > corner.col;
        let code = corner_code(Quadrant::at(lacks_bottom.into(), lacks_right.into()));
        Self::at_corner(corner, order[code as usize - 1])
    }

    fn at_corner(ListedCell { row, col }: ListedCell, lacking: Quadrant) -> Self {
        // The arms reach from the corner towards the missing cell of the 2×2.
        let arm_row = if lacking.row() == 0 { row - 1 } else { row + 1 };
        let arm_col = if lacking.col() == 0 { col - 1 } else { col + 1 };
        let vertical_arm = ListedCell { row: arm_row, col };
        let horizontal_arm = ListedCell { row, col: arm_col };
        Self { cells: [ListedCell { row, col }, vertical_arm, horizontal_arm] }
    }

    /// All six row and column numbers of the entry.
    fn coordinates(&self) -> impl Iterator<Item = i32> {
        self.cells.iter().flat_map(|cell| [cell.row, cell.col])
    }
}

/// The size of a list's board, and the base of its coordinates.
#[derive(Clone, Copy)]
struct Extent {
    size: BoardSize,
    base: Base,
}

impl Extent {
    /// Chooses the size and the base that fit `entries` best.
    fn of(entries: &[ListEntry], hints: Hints) -> Self {
        let has_zero = entries.iter().flat_map(ListEntry::coordinates).any(|number| number == 0);
        let likeliest_first: &[Base] = match hints.base {
            Some(base) => &[base],
            None if has_zero => &[Base::Zero, Base::One],
            None => &[Base::One, Base::Zero],
        };
        let stated = hints.size.filter(|size| size.rows != size.cols);
        (stated.map(|size| Self { size, base: likeliest_first[0] }))
            .or_else(|| Self::of_tiled_rectangle(entries, likeliest_first[0]))
            .or_else(|| Self::of_whole_list(entries, likeliest_first))
            .unwrap_or_else(|| Self::of_partial_list(entries, likeliest_first[0]))
    }

    /// The rectangle that `entries` span, if it is not a square and they are a tiling of it.
    fn of_tiled_rectangle(entries: &[ListEntry], base: Base) -> Option<Self> {
        let cells = || entries.iter().flat_map(|entry| entry.cells);
        let mut size = BoardSize::square(0);
        for cell in cells() {
            let cell = cell.on_board(BoardSize::square(u64::MAX), base)?;
            size =
                BoardSize { rows: size.rows.max(cell.row + 1), cols: size.cols.max(cell.col + 1) };
        }
        let extent = Self { size, base };
        (size.rows != size.cols && extent.is_tiled_by(entries.len(), cells())).then_some(extent)
    }

    /// Whether `count` trominoes are the right number for this board, and their `cells` lie on it
    /// without overlapping.
    fn is_tiled_by(self, count: usize, mut cells: impl Iterator<Item = ListedCell>) -> bool {
        let size = self.size;
        if !(3 * count..=3 * count + 1).contains(&size.cell_count()) {
            return false;
        }
        let mut is_covered = vec![false; size.cell_count()];
        cells.all(|listed| {
            let cell = listed.on_board(size, self.base);
            cell.is_some_and(|cell| !std::mem::replace(&mut is_covered[size.index_of(cell)], true))
        })
    }

    /// Returns the square that the number of trominoes implies, with the base that puts the most of
    /// them on the board. Returns `None` if no square takes that many, or if most would be astray.
    fn of_whole_list(entries: &[ListEntry], bases: &[Base]) -> Option<Self> {
        // The trominoes cover all the cells, or all but one.
        let side = (3 * entries.len() + 1).isqrt();
        if side * side / 3 != entries.len() {
            return None;
        }
        let candidates =
            bases.iter().map(|&base| Self { size: BoardSize::square(side as u64), base });
        // Wrong shape codes can point a tromino's arms off the board, but its corner stays on it.
        let best = candidates
            .min_by_key(|extent| (extent.count_astray(entries), extent.count_outside(entries)))?;
        (2 * best.count_astray(entries) <= entries.len()).then_some(best)
    }

    /// The smallest board of side 2^k that reaches the largest coordinate in `entries`.
    fn of_partial_list(entries: &[ListEntry], base: Base) -> Self {
        let first = base.show(0) as i32;
        let furthest = entries.iter().flat_map(ListEntry::coordinates).max().unwrap_or(first);
        let places_needed = (furthest - first).max(0) as usize + 1;
        Self { size: BoardSize::square(places_needed.next_power_of_two() as u64), base }
    }

    /// Counts the `entries` that are *astray*: their first cell is off this board, or another of
    /// their cells is more than one step off it. The board must be square.
    fn count_astray(self, entries: &[ListEntry]) -> usize {
        let first = self.base.show(0) as i32;
        let within_reach = first - 1..=first + self.size.rows as i32;
        let is_astray = |entry: &&ListEntry| {
            entry.cells[0].on_board(self.size, self.base).is_none()
                || entry.coordinates().any(|number| !within_reach.contains(&number))
        };
        entries.iter().filter(is_astray).count()
    }

    /// How many of `entries` are not wholly on this board.
    fn count_outside(self, entries: &[ListEntry]) -> usize {
        let is_off = |cell: &ListedCell| cell.on_board(self.size, self.base).is_none();
        entries.iter().filter(|entry| entry.cells.iter().any(is_off)).count()
    }
}

/// The note for a list of corners that would be a tiling if its codes 1 to 4 had another order.
fn other_code_order(entries: &[ListEntry], extent: Extent) -> Option<Phrase> {
    let fits = |order: &[Quadrant; 4]| {
        extent
            .is_tiled_by(entries.len(), entries.iter().flat_map(|entry| entry.recoded(order).cells))
    };
    let [one, two, three, four] = quadrant_orders().find(fits)?.map(Into::into);
    Some(Phrase::NoteOtherShapeCodes { one, two, three, four })
}
