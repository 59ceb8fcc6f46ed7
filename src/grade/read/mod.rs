//! Reads a board as programs really print it and people save it.
//!
//! Bytes become clean text (`source`, `decode`, `arrays`), and text becomes lines of values with
//! any prose cut off (`lines`). Those are nested lists (`nested`), a list of trominoes (`list`) or
//! grids (`separated`, `delimited`, `fixed_width`), and `search` picks the finished boards from
//! among them. Boards that are not square have a stricter way of their own (`rectangles`).
//! Whatever is decided on the way is noted, and what cannot be decided is an error.

mod arrays;
mod board;
mod candidate;
mod decode;
mod delimited;
mod fixed_width;
mod likeness;
mod lines;
mod list;
mod nested;
mod note;
mod rectangles;
mod search;
mod separated;
mod shapes;
mod source;
#[cfg(test)]
pub mod tests;
mod unreadable;

use std::io::Read;

pub use board::{Board, Label};
pub use note::Note;

use crate::board::tiling::{BoardSize, Cell};
use crate::text::Format;
use crate::text::notation::Base;
use candidate::{Candidate, MAX_DOUBTED_SIDE};
use lines::InputLine;
use search::Found;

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
        "lines {first} to {last} hold {rows} by {width} values, which is not a square, nor a correctly tiled rectangle; to see the faults of a rectangle give --size {rows}x{width}, and for a list of trominoes give --format"
    )]
    NotSquare { first: usize, last: usize, rows: usize, width: usize },
    #[error("line {line}: row {row} has {found} values, but the first has {expected}")]
    RaggedList { line: usize, row: usize, found: usize, expected: usize },
    #[error(
        "line {line}: numpy left out the middle of the board and printed ... for it; write all of it with numpy.savetxt(sys.stdout, board, fmt='%d')"
    )]
    ElidedByNumpy { line: usize },
    #[error(
        "line {line}: Node.js left out the end of a long array; print each row with console.log(row.join(' '))"
    )]
    ElidedByNode { line: usize },
    #[error(
        "line {line}: this is a drawing of outlines; each cell needs a label, the same for the three cells of a tromino"
    )]
    Outline { line: usize },
    #[error("line {line}: {problem}")]
    BadLine { line: usize, problem: &'static str },
}

/// What the user has said of the input. Whatever is left open is worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub format: Option<Format>,
    pub base: Option<Base>,
    pub size: Option<BoardSize>,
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
    pub notes: Vec<Note>,
}

impl Reading {
    /// The reading of a plain grid, which says nothing beyond its labels.
    pub(super) fn of_grid(board: Board, notes: Vec<Note>) -> Self {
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

/// Reads `input`, which must hold just one finished board.
#[cfg(test)]
pub fn read(
    input: impl Read,
    format: Option<Format>,
    base: Option<Base>,
) -> Result<Reading, ReadError> {
    let mut readings = read_all(input, Hints { format, base, size: None })?;
    assert_eq!(readings.len(), 1);
    Ok(readings.remove(0))
}

/// Reads every finished board in `input`, in order, in time and memory linear in its length. There
/// is always at least one: a bare board is given if there is no other.
pub fn read_all(input: impl Read, hints: Hints) -> Result<Vec<Reading>, ReadError> {
    let list_format = hints.format.filter(|format| format.is_list());
    let text = source::read(input, list_format.is_some())?;
    if let Some(format) = list_format {
        return Ok(vec![list::read(&lines::split(&text), format, hints)?]);
    }
    read_text(&text, hints).map_err(|error| unreadable::cause(&text).unwrap_or(error))
}

/// Reads the grids in `text` or, if there are none and it may be one, its list of trominoes.
fn read_text(text: &str, hints: Hints) -> Result<Vec<Reading>, ReadError> {
    let mut tables = nested::read(text)?;
    // Splitting a large table into lines as well would double the time.
    let has_large_board = |table: &Candidate| table.side() > MAX_DOUBTED_SIDE && !table.is_bare();
    let is_all_tables = tables.squares.iter().any(has_large_board);
    let searched = if is_all_tables { "" } else { text };
    let lines = lines::split(searched);
    if let Some(boards) = rectangles::read(&lines, &mut tables, hints.size) {
        return Ok(boards);
    }
    let list_format = list::guess_format(&lines).filter(|_| hints.format.is_none());

    // Beside a grid, a list is only a trace.
    let could_be_row = |line: &&InputLine| line.count > 1 && line.count.is_power_of_two();
    let has_rows = !tables.squares.is_empty() || lines.iter().filter(could_be_row).count() > 1;
    let found = if list_format.is_none() || has_rows {
        search::finished_boards(text, &lines, tables.squares)?
    } else {
        Found::Nothing
    };
    let only = match (found, list_format, tables.misfit) {
        (Found::Finished(boards), ..) => return Ok(boards),
        (_, Some(format), _) => list::read(&lines, format, hints)?,
        (Found::Unfinished(bare), ..) => bare,
        (Found::Nothing, None, None) => read_unlikely_grid(text, &lines)?,
        // Brackets may also be around the cells of a list, or in the prose beside a grid.
        (Found::Nothing, None, Some(misfit @ ReadError::NotSquare { .. })) => {
            read_unlikely_grid(text, &lines).map_err(|_| misfit)?
        }
        (Found::Nothing, None, Some(misfit)) => return Err(misfit),
    };
    Ok(vec![only])
}

/// Reads the largest square of values, though it is little like a tiling.
fn read_unlikely_grid(text: &str, lines: &[InputLine]) -> Result<Reading, ReadError> {
    if let Some(cause) = unreadable::cause(text) {
        return Err(cause);
    }
    let error = match separated::read(lines) {
        Ok(candidate) => return Ok(candidate.reading),
        // No other way of splitting the lines would mend this.
        Err(error @ ReadError::TooLarge) => return Err(error),
        Err(error) => error,
    };
    let candidate = delimited::read(lines).map(Ok).or_else(|| fixed_width::read(lines));
    Ok(candidate.unwrap_or(Err(error))?.reading)
}

/// The square board with `values` in reading order.
fn square_board<'a>(side: usize, values: impl Iterator<Item = &'a str>) -> Board {
    Board::from_values(BoardSize::square(side as u64), values)
}
