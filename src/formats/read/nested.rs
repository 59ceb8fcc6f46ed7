//! Reads a list of lists, as JSON, Python, numpy and Java print one, however it is broken into lines.

use super::lines::{offset, tokens};
use super::{Board, MOST_SIDE, ReadError};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// The text from the first row's bracket on, if there is a list of lists.
fn start(text: &str) -> Option<&str> {
    let mut insides = text.match_indices(OPENING).map(|(index, _)| text[index + 1..].trim_start());
    insides.find(|inside| {
        inside.strip_prefix(OPENING).is_some_and(|row| !row.trim_start().starts_with(OPENING))
    })
}

/// How many values the first row has, as far as `head` goes.
pub fn first_row_width(head: &str) -> Option<usize> {
    start(head)?.split(CLOSING).next().map(|row| tokens(row).count())
}

/// `None` if `text` has no list of lists.
pub fn read(text: &str) -> Result<Option<Board>, ReadError> {
    let Some(mut rest) = start(text) else { return Ok(None) };
    let line = |part: &str| text[..offset(text, part)].matches('\n').count() + 1;
    let mut rows = Vec::new();
    while let Some(inside) = rest.strip_prefix(OPENING) {
        let (row, after) = inside.split_once(CLOSING).ok_or_else(|| {
            ReadError::BadLine(line(inside), "this row's bracket is never closed")
        })?;
        rows.push(row);
        rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
    let (first, last) = (rows[0], rows[rows.len() - 1]);
    let width = tokens(first).count();
    if let Some((row, found)) =
        rows.iter().map(|row| (row, tokens(row).count())).find(|&(_, found)| found != width)
    {
        return Err(ReadError::Ragged {
            line: line(row),
            found,
            other: line(first),
            expected: width,
        });
    }
    match start(rest) {
        _ if width > MOST_SIDE => Err(ReadError::TooLarge),
        _ if rows.len() != width => Err(ReadError::NotSquare {
            first: line(first),
            last: line(last),
            rows: rows.len(),
            width,
        }),
        Some(second) => Err(ReadError::TwoBoards(line(first), line(second))),
        None => Ok(Some(Board::from_values(width, rows.into_iter().flat_map(tokens)))),
    }
}
