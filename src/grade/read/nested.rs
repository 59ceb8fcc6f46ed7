//! Reads a list of lists, as JSON, Python, numpy and Java print one, however it is broken into lines.

use std::ops::RangeInclusive;

use super::candidate::Candidate;
use super::lines::{offset, tokens};
use super::{MAX_SIDE, ReadError};
use crate::board::tiling::{BoardSize, Cell};
use crate::grade::read::Board;
use crate::text::notation::{self, Base};

const OPENING: [char; 3] = ['[', '(', '{'];
/// The bracket that closes each of [`OPENING`].
const CLOSING: [char; 3] = [']', ')', '}'];

/// The fields that `print` writes ahead of a board in JSON lie within this many bytes.
const MAX_HEADER_BYTES: usize = 200;

/// The lists of lists in a text.
#[derive(Default)]
pub struct Tables {
    /// Those that are square.
    pub squares: Vec<Candidate>,
    /// Those whose rows are all of one length, which is not their number.
    pub rectangles: Vec<Candidate>,
    /// What is wrong with the first of those that are not square.
    pub misfit: Option<ReadError>,
}

/// Reads every list of lists in `text`. It is an error if one is a board but for a ragged row.
pub fn read(text: &str) -> Result<Tables, ReadError> {
    let mut found = Tables::default();
    let mut counter = LineCounter { text, counted_bytes: 0, number: 1 };
    for rows in tables(text) {
        let lines: Vec<_> = rows.iter().map(|row| counter.line_of(row)).collect();
        let has_height_of_board = rows.len() > 2 && rows.len().is_power_of_two();
        match size_of(&rows, &lines) {
            Ok(size) => {
                let last_row = rows[rows.len() - 1];
                let end = counter.line_of(&last_row[last_row.len()..]);
                let table = read_table(text, &rows, size, lines[0]..=end);
                if size.rows == size.cols {
                    found.squares.push(table);
                    continue;
                }
                found.rectangles.push(table);
                found.misfit.get_or_insert(ReadError::NotSquare {
                    first: lines[0],
                    last: lines[rows.len() - 1],
                    rows: rows.len(),
                    width: size.cols as usize,
                });
            }
            Err(error @ ReadError::RaggedList { expected, .. })
                if has_height_of_board && expected == rows.len() =>
            {
                return Err(error);
            }
            Err(error) => _ = found.misfit.get_or_insert(error),
        }
    }
    Ok(found)
}

/// How many values the first row has, as far as `head` goes.
pub fn first_row_width(head: &str) -> Option<usize> {
    if let Some(rows) = tables(head).next() {
        return Some(tokens(rows[0]).count());
    }
    // A row that is longer than the head has no second one yet, so it is not in a table.
    let row = Bracketed::at_start_of(from_first_row(head)?)?;
    row.after.is_empty().then(|| tokens(row.inside).count())
}

/// Reads `rows`, which are slices of `text`, have `size` and stand on `lines`.
fn read_table(
    text: &str,
    rows: &[&str],
    size: BoardSize,
    lines: RangeInclusive<usize>,
) -> Candidate {
    let board = Board::from_values(size, rows.iter().copied().flat_map(tokens));
    let mut table = Candidate::new(board, lines, Vec::new());
    // Round brackets are more often around the cells of a trace than around rows.
    table.is_set_apart = !text[..offset(text, rows[0])].ends_with('(');
    let base =
        header_field(text, "base").map(|base| if base == "1" { Base::One } else { Base::Zero });
    table.reading.base = base;
    table.reading.defect = base.and_then(|base| stated_defect(text, size, base));
    table
}

/// The size of the rectangle that `rows` make, or why they make none. Each starts on one of `lines`.
fn size_of(rows: &[&str], lines: &[usize]) -> Result<BoardSize, ReadError> {
    let width = tokens(rows[0]).count();
    if width > MAX_SIDE {
        return Err(ReadError::TooLarge);
    }
    for (number, row) in (1..).zip(rows) {
        let found = tokens(row).count();
        if found != width {
            let line = lines[number - 1];
            return Err(ReadError::RaggedList { line, row: number, found, expected: width });
        }
    }
    Ok(BoardSize { rows: rows.len() as u64, cols: width as u64 })
}

/// Where the JSON header says that the defect is.
fn stated_defect(text: &str, size: BoardSize, base: Base) -> Option<Cell> {
    let cell = |name| notation::read_cell(header_field(text, name)?, size, base).ok();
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

/// Gives the line numbers of places in a text, which must be asked for in order.
struct LineCounter<'a> {
    text: &'a str,
    counted_bytes: usize,
    number: usize,
}

impl LineCounter<'_> {
    /// The number of the line on which `part`, a slice of the text, starts.
    fn line_of(&mut self, part: &str) -> usize {
        let start = offset(self.text, part);
        self.number += self.text[self.counted_bytes..start].matches('\n').count();
        self.counted_bytes = start;
        self.number
    }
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
        // A row that numpy wrote as `array([1, 2])` leaves a round bracket behind.
        let after = after
            .trim_start_matches([',', ' '])
            .strip_prefix("),")
            .filter(|_| kind == 0)
            .unwrap_or(after);
        let after = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        Some(Self { inside, after })
    }
}
