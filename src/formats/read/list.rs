//! Reads a list with a line for each tromino, and lays it out on a board.

use super::lines::{Line, tokens};
use super::{Board, MOST_SIDE, ReadError, Reading};
use crate::formats::{Format, Label};
use crate::notation::Base;
use crate::tiling::{Cell, Quadrant};

/// A tromino's three cells as written, in any base.
type Written = [[i32; 2]; 3];

fn width(format: Format) -> usize {
    if format == Format::Cells { 6 } else { 3 }
}

/// The kind of list that `lines` are, if they cannot be a grid.
pub fn guess(lines: &[Line]) -> Option<Format> {
    [Format::Cells, Format::Corners].into_iter().find(|&format| {
        let entries = lines.iter().filter(|line| line.count == width(format));
        let (count, others) = (
            entries.clone().count(),
            lines.iter().filter(|line| line.count > 0 && !line.has_prose()).count(),
        );
        // One line of three numbers could as well be a program's input, `k row col`.
        let cannot_be_grid =
            count > width(format) + 2 || count == 5 || (count, format) == (1, Format::Cells);
        cannot_be_grid
            && count + 3 > others
            && 2 * entries.take(64).filter(|line| entry(line, format).is_ok()).count()
                > count.min(64)
    })
}

pub fn read(lines: &[Line], format: Format, base: Option<Base>) -> Result<Reading, ReadError> {
    // Titles, and a count or the program's input, may stand around the list but not in it.
    let is_entry = |line: &Line| {
        line.count == width(format) && (!line.has_prose() || entry(line, format).is_ok())
    };
    let first = lines.iter().position(is_entry).ok_or(ReadError::NoBoard)?;
    let lines = &lines[first..=lines.iter().rposition(is_entry).unwrap_or(first)];
    let entries = lines.iter().map(|line| entry(line, format)).collect::<Result<Vec<_>, _>>()?;

    // A whole tiling always reaches the first row.
    let places = || entries.iter().flatten().flatten().copied();
    let base =
        base.unwrap_or(if places().any(|place| place == 0) { Base::Zero } else { Base::One });
    let side = side(&entries, base.show(0) as i32);
    if side > MOST_SIDE {
        return Err(ReadError::TooLarge);
    }
    let name = if format == Format::Cells { "cells" } else { "corners" };
    let note = format!(
        "This is read as --format {name} with --base {}; pieces are numbered as they are listed.",
        base.show(0)
    );
    let mut reading =
        Reading { list_base: Some(base), ..Reading::of_grid(Board::blank(side), vec![note]) };
    for ((number, entry), line) in (1..).zip(&entries).zip(lines) {
        let place = |place: i32| base.place(place.try_into().ok()?, side as u64);
        let cells = entry.map(|[row, col]| Some(Cell::new(place(row)?, place(col)?)));
        reading.outside.extend(cells.contains(&None).then_some(line.number));
        for cell in cells.into_iter().flatten() {
            match Label::from_number(number).filter(|_| reading.board.at(cell) == Label::NOTHING) {
                Some(label) => reading.board.set(cell, label),
                None => reading.overlaps.push(cell),
            }
        }
    }
    Ok(reading)
}

fn entry(line: &Line, format: Format) -> Result<Written, ReadError> {
    let numbers: Option<Vec<i32>> =
        tokens(line.values).map(|token| token.parse::<i16>().ok().map(i32::from)).collect();
    match (format, numbers.as_deref()) {
        (Format::Cells, Some(&[a, b, c, d, e, f])) => Ok([[a, b], [c, d], [e, f]]),
        (Format::Cells, _) => Err(ReadError::BadLine(
            line.number,
            "a line of cells must be six whole numbers: three rows and columns",
        )),
        (_, Some(&[row, col, lacking @ 1..=4])) => {
            // The arms reach from the corner towards the cell that is lacking.
            let towards = Cell::default().towards(Quadrant::ALL[lacking as usize - 1], 2);
            Ok([
                [row, col],
                [row + towards.row as i32 - 1, col],
                [row, col + towards.col as i32 - 1],
            ])
        }
        _ => Err(ReadError::BadLine(
            line.number,
            "a line of corners must be a row, a column and a number from 1 to 4",
        )),
    }
}

/// The side that the number of trominoes implies, if nearly all of them agree with it. Otherwise
/// the list is partial, and the board is the least of side 2^k that holds it.
fn side(entries: &[Written], first: i32) -> usize {
    let reach = |entry: &Written| {
        entry.iter().flatten().map(|place| (place - first + 1).max(1) as usize).max().unwrap_or(1)
    };
    let implied = (3 * entries.len() + 1).isqrt();
    let beyond = entries.iter().filter(|entry| reach(entry) > implied).count();
    if implied * implied / 3 == entries.len() && 4 * beyond <= entries.len() {
        implied
    } else {
        entries.iter().map(reach).max().unwrap_or(1).next_power_of_two()
    }
}
