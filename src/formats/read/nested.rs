//! Reads a list of lists, as JSON, Python, numpy and Java print one, however it is broken into lines.

use super::lines::{offset, tokens};
use super::{Board, MOST_SIDE, ReadError, Reading};
use crate::notation::{self, Base};
use crate::tiling::Cell;

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// The text from a first row's bracket on, if a list begins with a list.
fn start(text: &str) -> Option<&str> {
    let mut insides = text.match_indices(OPENING).map(|(index, _)| text[index + 1..].trim_start());
    insides.find(|inside| {
        inside.strip_prefix(OPENING).is_some_and(|row| !row.trim_start().starts_with(OPENING))
    })
}

/// What is inside the bracket at the start of `text`, and what follows it and its comma.
fn row(text: &str) -> Option<(&str, &str)> {
    let kind = OPENING.iter().position(|&bracket| text.starts_with(bracket))?;
    let (row, after) = text[1..].split_once(CLOSING[kind]).unwrap_or((&text[1..], ""));
    Some((row, after.trim_start_matches(|c: char| c == ',' || c.is_whitespace())))
}

/// numpy writes `np.int64(3)` for 3.
fn values(row: &str) -> impl Iterator<Item = &str> {
    tokens(row).filter(|token| !token.starts_with("np."))
}

/// The rows of each list of lists. A list of one row, as in a line of code or a log, is no board.
fn tables(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut rest = text;
    let lists = std::iter::from_fn(move || {
        rest = start(rest)?;
        let mut rows = Vec::new();
        while let Some((inside, after)) = row(rest) {
            rows.push(inside);
            rest = after;
        }
        Some(rows)
    });
    lists.filter(|rows| rows.len() > 1 || field(text, "k") == Some("0"))
}

/// The value of a field ahead of the board, in JSON as `print` writes it.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let head = text.get(..text.len().min(200))?;
    let value = head.split_once(&format!("\"{name}\":"))?.1.trim_start();
    row(value).map(|(inside, _)| inside).or(value.split(',').next())
}

/// How many values the first row has, as far as `head` goes.
pub fn first_row_width(head: &str) -> Option<usize> {
    let first = tables(head).next().map(|rows| rows[0]);
    // A row that is longer than the head has no second one yet.
    first
        .or(row(start(head)?).filter(|(_, after)| after.is_empty()).map(|(row, _)| row))
        .map(|row| values(row).count())
}

/// `None` if `text` has no list of lists.
pub fn read(text: &str) -> Option<Result<Reading, ReadError>> {
    let mut tables = tables(text);
    let rows = tables.next()?;
    let line = |part: &str| text[..offset(text, part)].matches('\n').count() + 1;
    let (first, last, width) = (rows[0], rows[rows.len() - 1], values(rows[0]).count());
    let ragged =
        rows.iter().map(|row| values(row).count()).enumerate().find(|&(_, found)| found != width);
    Some(match (ragged, tables.next()) {
        _ if width > MOST_SIDE => Err(ReadError::TooLarge),
        (Some((index, found)), _) => Err(ReadError::RaggedList {
            line: line(rows[index]),
            row: index + 1,
            found,
            expected: width,
        }),
        _ if rows.len() != width => Err(ReadError::NotSquare {
            first: line(first),
            last: line(last),
            rows: rows.len(),
            width,
        }),
        (_, Some(second)) => Err(ReadError::TwoBoards(line(first), line(second[0]))),
        (None, None) => {
            let base =
                field(text, "base").map(|base| if base == "1" { Base::One } else { Base::Zero });
            let cell = |name| notation::read_cell(field(text, name)?, width as u64, base?).ok();
            // In a window, the defect's place is that on the whole board.
            let defect = cell("defect").filter(|_| cell("origin") == Some(Cell::default()));
            Ok(Reading {
                base,
                defect,
                ..Reading::of_grid(
                    Board::from_values(width, rows.into_iter().flat_map(values)),
                    Vec::new(),
                )
            })
        }
    })
}
