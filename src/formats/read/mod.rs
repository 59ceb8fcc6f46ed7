//! Reads a board as programs really print it and people save it.
//!
//! Bytes become clean text (`source`), and text becomes lines of values with any prose cut off
//! (`lines`). Those are a grid (`grid`, or else `fixed_width` or `delimited`), nested lists (`nested`) or a list of
//! trominoes (`list`). Whatever is decided on the way is noted, and what cannot be is an error.

mod delimited;
mod fixed_width;
mod grid;
mod lines;
mod list;
mod nested;
mod source;

use std::io::Read;

use super::{Board, Format};
use crate::notation::Base;
use crate::tiling::Cell;

/// The largest board that is read.
const MOST_SIDE: usize = 4096;

/// Why no board could be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("there is no board here: no rows of numbers or letters were found")]
    NoBoard,
    #[error("this is not text in UTF-8, UTF-16 or GBK: it holds zero bytes")]
    Binary,
    #[error("this is too large: boards go up to {MOST_SIDE} cells a side")]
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
    #[error("there is one board at line {0} and another at line {1}; check one at a time")]
    TwoBoards(usize, usize),
    #[error("line {0}: {1}")]
    BadLine(usize, &'static str),
}

/// A board, and what was learnt in reading it.
#[derive(Debug)]
pub struct Reading {
    pub board: Board,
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
    fn of_grid(board: Board, notes: Vec<String>) -> Self {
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
    let text = source::read(input, format.is_some_and(Format::is_list))?;
    let by_lines = || {
        let lines = lines::split(&text);
        match format.or_else(|| list::guess(&lines)) {
            Some(format) if format.is_list() => list::read(&lines, format, base),
            _ => grid::read(&lines),
        }
    };
    match nested::read(&text) {
        _ if format.is_some_and(Format::is_list) => by_lines(),
        // Brackets may also be around the cells of a list, or in the prose beside a grid.
        Some(Err(error @ ReadError::NotSquare { .. })) => by_lines().map_err(|_| error),
        Some(settled) => settled,
        None => by_lines(),
    }
}
