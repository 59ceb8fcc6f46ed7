//! Reads a list with a line for each tromino, and lays it out on a board.

use std::collections::HashSet;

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
        let cannot_be_grid = count > width(format) + 2
            || count == 5
            || (count, others, format) == (1, 1, Format::Cells);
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
    // With no such line, the first that has values gets the blame.
    let first = lines
        .iter()
        .position(is_entry)
        .or(lines.iter().position(|line| line.count > 0))
        .ok_or(ReadError::NoBoard)?;
    let lines = &lines[first..=lines.iter().rposition(is_entry).unwrap_or(first)];
    let entries = lines.iter().map(|line| entry(line, format)).collect::<Result<Vec<_>, _>>()?;

    let reaches_zero = entries.iter().flatten().flatten().any(|&place| place == 0);
    let bases = base.map_or(
        if reaches_zero { [Base::Zero, Base::One] } else { [Base::One, Base::Zero] },
        |base| [base; 2],
    );
    let (base, side) = extent(&entries, bases);
    if side > MOST_SIDE {
        return Err(ReadError::TooLarge);
    }
    if side > 256 && side * side > 48 * entries.len() {
        let furthest = entries
            .iter()
            .zip(lines)
            .max_by_key(|(entry, _)| entry.iter().flatten().max())
            .map_or(0, |(_, line)| line.number);
        return Err(ReadError::BadLine(
            furthest,
            "this lies far beyond any board that so few trominoes could cover",
        ));
    }
    let name = if format == Format::Cells { "cells" } else { "corners" };
    let note = format!(
        "This is read as --format {name} with --base {}; pieces are numbered as they are listed.",
        base.show(0)
    );
    let mut reading = Reading {
        is_list: true,
        base: Some(base),
        ..Reading::of_grid(Board::blank(side), vec![note])
    };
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

/// The side that the number of trominoes implies, with the base that puts the most of them on it.
/// If they are mostly off it, the list is partial, and the board is the least of side 2^k that holds it.
fn extent(entries: &[Written], bases: [Base; 2]) -> (Base, usize) {
    let implied = (3 * entries.len() + 1).isqrt();
    let off_board = |base: &Base| {
        let places = base.show(0) as i32..base.show(implied as u64) as i32;
        entries
            .iter()
            .filter(|entry| !entry.iter().flatten().all(|place| places.contains(place)))
            .count()
    };
    match bases.into_iter().min_by_key(off_board) {
        Some(base)
            if implied * implied / 3 == entries.len() && 2 * off_board(&base) <= entries.len() =>
        {
            (base, implied)
        }
        _ => {
            let last = entries
                .iter()
                .flatten()
                .flatten()
                .max()
                .map_or(0, |last| last - bases[0].show(0) as i32);
            (bases[0], (last.max(0) as usize + 1).next_power_of_two())
        }
    }
}

/// Refuses a long list from its first lines, if they are off the largest board or repeat themselves.
pub fn ensure_plausible(head: &[Line]) -> Result<(), ReadError> {
    let is_beyond = |token: &str| token.parse::<u64>().is_ok_and(|place| place > MOST_SIDE as u64);
    // In call order a list starts at the centre, and the next line is half-way to the corner.
    let row = |index: usize| {
        head.get(index).and_then(|line| tokens(line.values).next()?.parse::<usize>().ok())
    };
    let starts_beyond = row(0)
        .zip(row(1))
        .is_some_and(|(first, second)| first >= MOST_SIDE - 1 && second.abs_diff(first / 2) <= 1);
    if starts_beyond
        || head.iter().filter(|line| line.count >= 3).any(|line| tokens(line.values).any(is_beyond))
    {
        return Err(ReadError::TooLarge);
    }
    let distinct: HashSet<_> = head.iter().map(|line| line.text).collect();
    if 4 * distinct.len() < head.len() { Err(ReadError::Endless) } else { Ok(()) }
}
