//! Takes in the input, and stops early if it is endless or too large.

use std::io::Read;

use super::decode::decode;
use super::lines::InputLine;
use super::{MAX_SIDE, ReadError, arrays, lines, list, nested};

/// The most bytes that a cell of the largest board may take.
const MAX_CELL_BYTES: usize = 32;
/// The most bytes that a cell of a nested list may take, where each can have an indented line.
const MAX_NESTED_CELL_BYTES: usize = 64;
/// The most that is read after the head, whatever the input looks like.
const MAX_BYTES: usize = MAX_CELL_BYTES * MAX_SIDE * MAX_SIDE;
/// This allows 48 bytes for each tromino of the largest board, where a line needs 30.
const MAX_LIST_BYTES: usize = MAX_BYTES / 2;
/// After this much, it is plain what kind of input this is.
const HEAD_BYTES: usize = 1 << 18;

/// All of `input`, as plain text. `is_list` says that it is known to be a list of trominoes.
pub fn read(mut input: impl Read, is_list: bool) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    let head_length = input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    if head_length == HEAD_BYTES {
        let limit = limit_after(&arrays::plain(decode(bytes.clone())?), is_list)?;
        let rest_length = input.take(limit as u64).read_to_end(&mut bytes)?;
        if rest_length == limit {
            return Err(if limit == MAX_BYTES { ReadError::TooLarge } else { ReadError::Endless });
        }
    }
    decode(bytes).map(arrays::plain)
}

/// How many more bytes an input that starts with `head` could need.
fn limit_after(head: &str, is_list: bool) -> Result<usize, ReadError> {
    if let Some(side) = nested::first_row_width(head) {
        return nested_limit(side);
    }
    let lines = lines::split(head);
    if is_list || list::guess_format(&lines).is_some() {
        list::ensure_plausible(&lines)?;
        return Ok(MAX_LIST_BYTES);
    }
    grid_limit(head, &lines)
}

/// The limit for a list of lists whose first row has `side` values.
fn nested_limit(side: usize) -> Result<usize, ReadError> {
    if side > MAX_SIDE {
        return Err(ReadError::TooLarge);
    }
    // A board need not be square, so it may have more rows than that.
    Ok((side * MAX_SIDE * MAX_NESTED_CELL_BYTES + HEAD_BYTES).min(MAX_BYTES))
}

/// The limit for a grid that starts with `head`, whose lines are `lines`.
fn grid_limit(head: &str, lines: &[InputLine]) -> Result<usize, ReadError> {
    /// The estimates are multiplied by this, to leave room for ruled lines and prose.
    const MARGIN: usize = 4;
    const MAX_BYTES_PER_CHARACTER: usize = 16;

    // A row may have one value more than the board has columns: its own number.
    let is_too_wide =
        |line: &InputLine| line.count > MAX_SIDE + 1 || line.text.len() > MAX_CELL_BYTES * MAX_SIDE;
    if lines.iter().any(is_too_wide) {
        return Err(ReadError::TooLarge);
    }
    // A square board has no more rows than a row has characters, but a narrow one may have.
    let longest = lines.iter().map(|line| line.text.len()).max().unwrap_or(0);
    let characters = longest * longest.max(MAX_SIDE / MARGIN);
    // With escape sequences or UTF-16, it takes several bytes of input to make one of text.
    let bytes_per_character = HEAD_BYTES.div_ceil(head.len().max(1)).min(MAX_BYTES_PER_CHARACTER);
    Ok((MARGIN * (characters * bytes_per_character + HEAD_BYTES)).min(MAX_BYTES))
}
