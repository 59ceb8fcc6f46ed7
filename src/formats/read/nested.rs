//! Reads a list of lists, as JSON, Python, numpy and Java print one, however it is broken into lines.

use super::lines::{offset, tokens};
use super::{MAX_SIDE, ReadError, Reading, square_board};
use crate::notation::{self, Base};
use crate::tiling::Cell;

const OPENING: [char; 3] = ['[', '(', '{'];
/// The bracket that closes each of [`OPENING`].
const CLOSING: [char; 3] = [']', ')', '}'];

/// The fields that `print` writes ahead of a board in JSON lie within this many bytes.
const MAX_HEADER_BYTES: usize = 200;

/// Reads the board in `text`; `None` if it has no list of lists.
pub fn read(text: &str) -> Option<Result<Reading, ReadError>> {
    let mut tables = tables(text);
    let rows = tables.next()?;
    let second_table = tables.next();
    Some(read_table(text, &rows, second_table.as_deref()))
}

/// How many values the first row has, as far as `head` goes.
pub fn first_row_width(head: &str) -> Option<usize> {
    if let Some(rows) = tables(head).next() {
        return Some(values(rows[0]).count());
    }
    // A row that is longer than the head has no second one yet, so it is not in a table.
    let row = Bracketed::at_start_of(from_first_row(head)?)?;
    row.after.is_empty().then(|| values(row.inside).count())
}

/// Reads `rows`, which are slices of `text`. It is an error for there to be a second table.
fn read_table(
    text: &str,
    rows: &[&str],
    second_table: Option<&[&str]>,
) -> Result<Reading, ReadError> {
    let side = square_side(text, rows)?;
    if let Some(second_table) = second_table {
        return Err(ReadError::TwoBoards {
            first: line_number(text, rows[0]),
            second: line_number(text, second_table[0]),
        });
    }
    let board = square_board(side, rows.iter().copied().flat_map(values));
    let base =
        header_field(text, "base").map(|base| if base == "1" { Base::One } else { Base::Zero });
    let defect = base.and_then(|base| stated_defect(text, side, base));
    Ok(Reading { base, defect, ..Reading::of_grid(board, Vec::new()) })
}

/// The side of the square that `rows` make, or why they make none.
fn square_side(text: &str, rows: &[&str]) -> Result<usize, ReadError> {
    let width = values(rows[0]).count();
    if width > MAX_SIDE {
        return Err(ReadError::TooLarge);
    }
    for (number, row) in (1..).zip(rows) {
        let found = values(row).count();
        if found != width {
            let line = line_number(text, row);
            return Err(ReadError::RaggedList { line, row: number, found, expected: width });
        }
    }
    if rows.len() != width {
        return Err(ReadError::NotSquare {
            first: line_number(text, rows[0]),
            last: line_number(text, rows[rows.len() - 1]),
            rows: rows.len(),
            width,
        });
    }
    Ok(width)
}

/// Where the JSON header says that the defect is.
fn stated_defect(text: &str, side: usize, base: Base) -> Option<Cell> {
    let cell = |name| notation::read_cell(header_field(text, name)?, side as u64, base).ok();
    // The header gives a place on the whole board, which is of no use in a window that starts elsewhere.
    if cell("origin")? != Cell::default() {
        return None;
    }
    cell("defect")
}

/// The value of a field ahead of the board, in JSON as `print` writes it.
fn header_field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let header = text.get(..text.len().min(MAX_HEADER_BYTES))?;
    let (_, after_name) = header.split_once(&format!("\"{name}\":"))?;
    let value = after_name.trim_start();
    match Bracketed::at_start_of(value) {
        Some(array) => Some(array.inside),
        None => value.split(',').next(),
    }
}

/// The rows of each list of lists, without their brackets.
fn tables(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut rest = text;
    let lists = std::iter::from_fn(move || {
        rest = from_first_row(rest)?;
        let mut rows = Vec::new();
        while let Some(row) = Bracketed::at_start_of(rest) {
            rows.push(row.inside);
            rest = row.after;
        }
        Some(rows)
    });
    // A list of one row, as in a line of code or a log, is no board unless the header says so.
    let is_single_cell = header_field(text, "k") == Some("0");
    lists.filter(move |rows| rows.len() > 1 || is_single_cell)
}

/// The text from a first row's bracket on. A first row opens right after another bracket, and does
/// not itself begin with a list.
fn from_first_row(text: &str) -> Option<&str> {
    let starts_with_row = |inside: &&str| {
        inside.strip_prefix(OPENING).is_some_and(|row| !row.trim_start().starts_with(OPENING))
    };
    text.match_indices(OPENING)
        .map(|(index, _)| text[index + 1..].trim_start())
        .find(starts_with_row)
}

/// The values of a row. numpy writes `np.int64(3)` for 3, so its type names are left out.
fn values(row: &str) -> impl Iterator<Item = &str> {
    tokens(row).filter(|token| !token.starts_with("np."))
}

/// The number of the line on which `part`, a slice of `text`, starts.
fn line_number(text: &str, part: &str) -> usize {
    text[..offset(text, part)].matches('\n').count() + 1
}

/// Text that has been split at a pair of brackets.
struct Bracketed<'a> {
    inside: &'a str,
    /// What follows the closing bracket and its comma.
    after: &'a str,
}

impl<'a> Bracketed<'a> {
    /// Splits `text` if it starts with a bracket. One that is never closed holds all the rest.
    fn at_start_of(text: &'a str) -> Option<Self> {
        let kind = OPENING.iter().position(|&bracket| text.starts_with(bracket))?;
        let rest = &text[1..];
        let (inside, after) = rest.split_once(CLOSING[kind]).unwrap_or((rest, ""));
        let after = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        Some(Self { inside, after })
    }
}
