//! Reads a list of lists, as JSON, Python, numpy and Java print one, however it is broken into
//! lines.

use std::iter::repeat;

use super::grid::ValueGrid;
use super::lines::{offset, tokens};
use super::{MAX_SIDE, ReadError};
use crate::board::tiling::{BoardSize, Cell};
use crate::check::read::Board;
use crate::text::notation::{self, Base};

const OPENING: [char; 3] = ['[', '(', '{'];
/// The bracket that closes each of [`OPENING`].
const CLOSING: [char; 3] = [']', ')', '}'];

/// In the JSON that `print` writes, the fields ahead of the board lie within this many bytes.
const MAX_HEADER_BYTES: usize = 200;

/// A grid for each list of lists in `text`.
pub fn grids(text: &str, expected: Option<BoardSize>) -> Vec<ValueGrid> {
    let mut counter = LineCounter { text, counted_bytes: 0, number: 1 };
    let read = |rows: Vec<&str>| {
        let lines: Vec<_> = rows.iter().map(|row| counter.line_of(row)).collect();
        let last_row = rows[rows.len() - 1];
        let end = counter.line_of(&last_row[last_row.len()..]);
        let width = tokens(rows[0]).count();
        if width == 0 {
            return None;
        }
        // An oversized table is measured by its first part, to save time and memory.
        let [height, cols] = [rows.len(), width].map(|length| length.min(MAX_SIDE));
        let size = BoardSize { rows: height as u64, cols: cols as u64 };
        let problem = if rows.len().max(width) > MAX_SIDE {
            Some(ReadError::TooLarge)
        } else {
            ragged_row(&rows, &lines, width)
        };
        let values = rows.iter().flat_map(|row| tokens(row).chain(repeat("")).take(cols));
        let mut grid = ValueGrid::new(Board::from_values(size, values), lines[0]..=end, expected);
        grid.problem = problem.or(grid.problem);
        // Round brackets more often enclose the coordinates in a trace than the rows of a board.
        grid.has_usual_layout = !text[..offset(text, rows[0])].ends_with('(');
        let base =
            header_field(text, "base").map(|base| if base == "1" { Base::One } else { Base::Zero });
        grid.reading.base = base;
        grid.reading.defect = base.and_then(|base| stated_defect(text, size, base));
        Some(grid)
    };
    tables(text).filter_map(read).collect()
}

/// The error for the first of `rows` that does not have `expected` values. `lines` has the number
/// of the line on which each row starts.
fn ragged_row(rows: &[&str], lines: &[usize], expected: usize) -> Option<ReadError> {
    (1..).zip(rows).find_map(|(row, values)| {
        let found = tokens(values).count();
        let line = lines[row - 1];
        (found != expected).then_some(ReadError::RaggedList { line, row, found, expected })
    })
}

/// Where the JSON header says that the defect is.
fn stated_defect(text: &str, size: BoardSize, base: Base) -> Option<Cell> {
    let cell = |name| notation::read_cell(header_field(text, name)?, size, base).ok();
    // The header gives the defect's position on the whole board, which is of no use if the grid is
    // a window that does not start at the top-left cell.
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
    // A list of one row, as in code or a log, is a board only if the header says that k is 0.
    let is_single_cell = header_field(text, "k") == Some("0");
    lists.filter(move |rows| rows.len() > 1 || is_single_cell)
}

/// Returns the rest of `text`, from the opening bracket of the next table's first row. That bracket
/// directly follows another opening bracket, and is not directly followed by one.
fn from_first_row(text: &str) -> Option<&str> {
    let starts_with_row = |inside: &&str| {
        inside.strip_prefix(OPENING).is_some_and(|row| !row.trim_start().starts_with(OPENING))
    };
    text.match_indices(OPENING)
        .map(|(index, _)| text[index + 1..].trim_start())
        .find(starts_with_row)
}

/// Finds the line numbers of positions in a text. Positions must be given in ascending order.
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
    /// Splits `text` if it starts with a bracket. An unclosed bracket encloses all the rest.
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
