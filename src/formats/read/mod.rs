//! Reads a board as programs really print it and people save it.
//!
//! Bytes become clean text (`source`, `decode`), and text becomes lines of values with any prose
//! cut off (`lines`). Those are nested lists (`nested`), a list of trominoes (`list`) or a grid
//! (`separated`, or else `delimited` or `fixed_width`). Whatever is decided on the way is noted,
//! and what cannot be decided is an error.

mod decode;
mod delimited;
mod fixed_width;
mod lines;
mod list;
mod nested;
mod separated;
mod source;

use std::io::Read;

use super::{Board, Format};
use crate::notation::Base;
use crate::tiling::{BoardSize, Cell};
use lines::InputLine;

/// The side of the largest board that is read.
const MAX_SIDE: usize = 4096;

/// Why no board could be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("there is no board here: no rows of numbers or letters were found")]
    NoBoard,
    #[error("this is not text in UTF-8, UTF-16 or GBK: it holds zero bytes")]
    Binary,
    #[error("this is too large: boards go up to {MAX_SIDE} cells a side")]
    TooLarge,
    #[error(
        "this goes on for longer than a board with such rows could; is the program in an endless loop?"
    )]
    Endless,
    #[error(
        "line {line} has {found} values, but line {other} has {expected}; values need a separator or one fixed width"
    )]
    Ragged { line: usize, found: usize, other: usize, expected: usize },
    #[error(
        "lines {first} to {last} hold {rows} by {width} values, which is not a square; for a list of trominoes, give --format"
    )]
    NotSquare { first: usize, last: usize, rows: usize, width: usize },
    #[error("line {line}: row {row} has {found} values, but the first has {expected}")]
    RaggedList { line: usize, row: usize, found: usize, expected: usize },
    #[error("there is one board at line {first} and another at line {second}; check one at a time")]
    TwoBoards { first: usize, second: usize },
    #[error("line {line}: {problem}")]
    BadLine { line: usize, problem: &'static str },
}

/// A board, and what was learnt in reading it.
#[derive(Debug)]
pub struct Reading {
    pub board: Board,
    /// Whether the input was a list of trominoes, so that the labels are only their places in it.
    pub is_list: bool,
    /// The base of the file's own coordinates, if it has any.
    pub base: Option<Base>,
    /// Where the file says that the defect is.
    pub defect: Option<Cell>,
    /// Cells that a list covers more than once.
    pub overlaps: Vec<Cell>,
    /// Lines of a list whose tromino is not wholly on the board.
    pub outside: Vec<usize>,
    /// Decisions that the user should know of.
    pub notes: Vec<String>,
}

impl Reading {
    /// The reading of a plain grid, which says nothing beyond its labels.
    pub(super) fn of_grid(board: Board, notes: Vec<String>) -> Self {
        Self {
            board,
            is_list: false,
            base: None,
            defect: None,
            overlaps: Vec::new(),
            outside: Vec::new(),
            notes,
        }
    }
}

/// Reads the one board in `input`, in time and memory linear in its length.
pub fn read(
    input: impl Read,
    format: Option<Format>,
    base: Option<Base>,
) -> Result<Reading, ReadError> {
    let is_list = format.is_some_and(Format::is_list);
    let text = source::read(input, is_list)?;
    if is_list {
        return read_by_lines(&text, format, base);
    }
    match nested::read(&text) {
        // Brackets may also be around the cells of a list, or in the prose beside a grid.
        Some(Err(error @ ReadError::NotSquare { .. })) => {
            read_by_lines(&text, format, base).map_err(|_| error)
        }
        Some(result) => result,
        None => read_by_lines(&text, format, base),
    }
}

/// Reads a board that has a line for each row, or for each tromino.
fn read_by_lines(
    text: &str,
    format: Option<Format>,
    base: Option<Base>,
) -> Result<Reading, ReadError> {
    let lines = lines::split(text);
    match format.or_else(|| list::guess_format(&lines)) {
        Some(format) if format.is_list() => list::read(&lines, format, base),
        _ => read_grid(&lines),
    }
}

/// Tries each way in which a grid's values can be told apart, the most common first.
fn read_grid(lines: &[InputLine]) -> Result<Reading, ReadError> {
    let error = match separated::read(lines) {
        Ok(reading) => return Ok(reading),
        // No other way of splitting the lines would mend these.
        Err(error @ (ReadError::TooLarge | ReadError::TwoBoards { .. })) => return Err(error),
        Err(error) => error,
    };
    if let Some(reading) = delimited::read(lines) {
        return Ok(reading);
    }
    fixed_width::read(lines).unwrap_or(Err(error))
}

/// The square board with `values` in reading order.
fn square_board<'a>(side: usize, values: impl Iterator<Item = &'a str>) -> Board {
    Board::from_values(BoardSize::square(side as u64), values)
}
