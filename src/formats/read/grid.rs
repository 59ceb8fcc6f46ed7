//! Finds the square of separated values among the other lines of a file.

use std::ops::Range;

use super::lines::{Line, tokens};
use super::{Board, MOST_SIDE, ReadError, Reading, delimited, fixed_width};

pub fn read(lines: &[Line]) -> Result<Reading, ReadError> {
    match separated(lines) {
        Err(error @ (ReadError::TooLarge | ReadError::TwoBoards(..))) => Err(error),
        Err(error) => delimited::read(lines)
            .map(Ok)
            .or_else(|| fixed_width::read(lines))
            .unwrap_or(Err(error)),
        board => board,
    }
}

fn separated(lines: &[Line]) -> Result<Reading, ReadError> {
    let runs = runs(lines);
    let is_lone_prose = |run: &Range<usize>| run.len() == 1 && lines[run.start].has_prose();
    let run = runs
        .iter()
        .max_by_key(|run| (!is_lone_prose(run), run.len() * lines[run.start].count))
        .ok_or(ReadError::NoBoard)?;
    let reading = square(lines, run.clone())?;
    let is_board = |other: &&Range<usize>| {
        (2..=other.len()).contains(&lines[other.start].count) && !lines[other.end - 1].has_prose()
    };
    match runs.iter().filter(|&other| other != run).find(is_board) {
        Some(other) => Err(ReadError::TwoBoards(
            lines[run.start.min(other.start)].number,
            lines[run.start.max(other.start)].number,
        )),
        None => Ok(reading),
    }
}

/// The stretches of lines that have the same number of values.
fn runs(lines: &[Line]) -> Vec<Range<usize>> {
    let ends = lines.chunk_by(|a, b| a.count == b.count).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    ends.filter(|run| lines[run.start].count > 0).collect()
}

fn square(lines: &[Line], mut run: Range<usize>) -> Result<Reading, ReadError> {
    let (width, centre) = (lines[run.start].count, run.start + run.len() / 2);
    let middle =
        *lines[run.start..=centre].iter().rfind(|line| !line.has_prose()).unwrap_or(&lines[centre]);
    if width > MOST_SIDE + 1 {
        return Err(ReadError::TooLarge);
    }
    // A title can happen to have as many words as a row has values.
    let words = |line: &Line| {
        tokens(line.values).filter(|token| token.contains(char::is_alphabetic)).count()
    };
    let is_title = |line: &Line, is_spare: bool| {
        (words(line) > 1 && words(&middle) <= 1 && line.number != middle.number)
            || (is_spare && line.has_prose() && !middle.has_prose())
    };
    while run.len() > 1 && is_title(&lines[run.start], run.len() > width) {
        run.start += 1;
    }
    while run.len() > 1 && is_title(&lines[run.end - 1], true) {
        run.end -= 1;
    }
    let mut rows = lines[run.clone()].to_vec();
    let (before, after) = (lines[..run.start].last(), lines.get(run.end));
    if rows.len() < width {
        // The first row may follow prompts and their answers, and the last may run into a farewell.
        rows.splice(
            ..0,
            before
                .filter(|line| line.has_prose() && line.count > width && words(line) < width)
                .copied(),
        );
    }
    if rows.len() < width {
        rows.extend(
            after
                .filter(|line| line.has_prose())
                .map(Line::before_prose)
                .filter(|line| line.count == width),
        );
    }

    let mut notes = Vec::new();
    let side = match indexed_side(&rows, width) {
        Some(side) => {
            rows.drain(..rows.len() - side);
            notes.push("The first value of each row is taken as its row number.".to_owned());
            side
        }
        None if rows.len() == width => width,
        None if rows.len() == width + 1 && width > 2 && is_ruler(tokens(rows[0].values)) => {
            notes.push(format!("Line {} is taken as column numbers.", rows.remove(0).number));
            width
        }
        None => return Err(misfit(&rows, before, after)),
    };
    let is_lone_mark = || matches!(lines, [only] if matches!(only.text.trim(), "0" | "-1" | "X"));
    match side {
        1 if !is_lone_mark() => return Err(ReadError::NoBoard),
        _ if side > MOST_SIDE => return Err(ReadError::TooLarge),
        _ => {}
    }
    for line in
        [before, after].into_iter().flatten().filter(|line| !line.has_prose() && words(line) == 0)
    {
        notes.push(format!("Line {} has values, but is not a row of the board.", line.number));
    }
    let values = rows.iter().flat_map(|row| tokens(row.values).skip(row.count - side));
    Ok(Reading::of_grid(Board::from_values(side, values), notes))
}

/// Whether `values` count up from 0 or 1, or down to 1 as on a chessboard.
fn is_ruler<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<_> = values.map(|value| value.parse::<usize>().ok()).collect();
    let runs = |number: &dyn Fn(usize) -> usize| {
        numbers.iter().enumerate().all(|(index, &value)| value == Some(number(index)))
    };
    runs(&|index| index) || runs(&|index| index + 1) || runs(&|index| numbers.len() - index)
}

/// The board's side, if the rows start with their own numbers, perhaps under a row of column numbers.
fn indexed_side(rows: &[Line], width: usize) -> Option<usize> {
    let side = width - 1;
    let body = match rows {
        [header, body @ ..] if body.len() == side && is_ruler(tokens(header.values).skip(1)) => {
            body
        }
        _ => rows,
    };
    (side >= 2
        && body.len() == side
        && is_ruler(body.iter().filter_map(|row| tokens(row.values).next())))
    .then_some(side)
}

/// Names the line that keeps `rows` from being a square.
fn misfit(rows: &[Line], before: Option<&Line>, after: Option<&Line>) -> ReadError {
    let (first, last) = (rows[0], rows[rows.len() - 1]);
    let runs_together = |line: &&Line| {
        tokens(line.values).any(|token| {
            token.len() > 7 && token.len() > line.count && token.parse::<f64>().is_ok()
        })
    };
    if let Some(line) = rows.iter().find(runs_together) {
        return ReadError::BadLine(
            line.number,
            "the numbers run together in no fixed width; print a space between them",
        );
    }
    if last.count > 1 && rows.len() == 2 * last.count {
        return ReadError::TwoBoards(first.number, rows[last.count].number);
    }
    let odd = [before, after]
        .into_iter()
        .flatten()
        .filter(|line| !line.has_prose() && rows.len() < last.count);
    match odd.min_by_key(|line| line.count.abs_diff(last.count)) {
        Some(line) => ReadError::Ragged {
            line: line.number,
            found: line.count,
            other: last.number,
            expected: last.count,
        },
        None if rows.len() == 1 && !last.values.contains(|c: char| c.is_ascii_digit()) => {
            ReadError::NoBoard
        }
        None => ReadError::NotSquare {
            first: first.number,
            last: last.number,
            rows: rows.len(),
            width: last.count,
        },
    }
}
