//! Reads a board as programs really print it, and as people save it.
//!
//! 1. `source` turns the bytes into clean text.
//! 2. `lines` splits that into lines of values, and sets titles and prompts apart.
//! 3. `nested` and `rows` gather the lines into each `grid`, by their layout alone.
//! 4. `search` decides which grids are the program's finished boards.
//! 5. Input with no board may be a `list` of trominoes.
//!
//! This reader is used for grading, so it never makes a board correct by leaving out a part of it.
//! Each decision that it takes is reported in a note, and ambiguous input is a [`ReadError`].

mod board;
mod grid;
mod lines;
mod list;
mod nested;
mod rows;
mod search;
mod source;
#[cfg(test)]
pub mod tests;

use std::io::Read;

pub use board::{Board, Label};

use crate::board::tiling::{BoardSize, Cell};
use crate::text::notation::Base;
use crate::text::{Format, Phrase};

/// The side of the largest board that is read.
const MAX_SIDE: usize = 4096;
/// The limit on the size of the input. It allows 32 bytes for each cell of the largest board.
const MAX_MEBIBYTES: usize = 512;

/// Why no board could be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{}", self.describe())]
    NoBoard,
    #[error("this is not text: it holds runs of zero bytes")]
    Binary,
    #[error("this is too large: boards go up to {MAX_SIDE} cells a side")]
    TooLarge,
    #[error(
        "this is longer than {MAX_MEBIBYTES} MiB, which is the most that is read; is the program in an endless loop?"
    )]
    TooLong,
    #[error("{}", self.describe())]
    Ragged { line: usize, found: usize, other: usize, expected: usize },
    #[error("{}", self.describe())]
    NotSquare { first: usize, last: usize, rows: u64, cols: u64 },
    #[error(
        "the board has a row too many: lines {first} to {last} hold {rows} rows of {cols} values, not {wanted}",
        wanted = rows - 1
    )]
    ExtraRow { first: usize, last: usize, rows: u64, cols: u64 },
    #[error(
        "this can be read in two ways: lines {first} to {last} are a correct board by themselves, but not with the values from line {other}, which are just as wide"
    )]
    TwoReadings { first: usize, last: usize, other: usize },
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

impl ReadError {
    /// Describes the error for a report. Errors that pupils' programs often cause are translated.
    pub fn describe(&self) -> Phrase {
        match *self {
            Self::NoBoard => Phrase::NoBoardInText,
            Self::Ragged { line, found, other, expected } => {
                Phrase::RowsAreRagged { line, found, other, expected }
            }
            Self::NotSquare { first, last, rows, cols } => {
                Phrase::ValuesAreNoSquare { first, last, rows, cols }
            }
            _ => Phrase::Verbatim { text: self.to_string() },
        }
    }

    /// The message, followed by any advice on the options of `check`. The advice is kept out of the
    /// message because `judge` reports the same errors and does not have those options.
    pub fn with_advice(&self) -> String {
        match self {
            Self::NotSquare { rows, cols, .. } => format!(
                "{self}; to see the faults of a rectangle give --size {rows}x{cols}, and for a list of trominoes give --format"
            ),
            Self::ExtraRow { rows, cols, .. } => format!(
                "{self}; if it is meant to be a rectangle of that size, give --size {rows}x{cols}"
            ),
            Self::TwoReadings { .. } => format!(
                "{self}; remove those, put a title between them, or give the --size of the whole"
            ),
            _ => self.to_string(),
        }
    }
}

/// What the user has said about the input. The reader works out whatever is `None`.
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
    /// Whether the input was a list of trominoes. The labels are then their positions in the list.
    pub is_list: bool,
    /// Whether the file's coordinates count from 0 or from 1; `None` if it has no coordinates.
    pub base: Option<Base>,
    /// Where the file says that the defect is.
    pub defect: Option<Cell>,
    /// Cells that a list covers more than once.
    pub overlaps: Vec<Cell>,
    /// Lines of a list whose tromino is not wholly on the board.
    pub outside: Vec<usize>,
    /// Decisions that the user should know of. They count lines from 1, as an editor does.
    pub notes: Vec<Phrase>,
}

impl Reading {
    /// Makes the reading of a grid. If its labels give each tromino's orientation rather than its
    /// identity, the trominoes are renumbered.
    pub fn with_shapes_numbered(board: Board) -> Self {
        match grid::renumbered(&board) {
            Some(numbered) => Self::of_grid(numbered, vec![Phrase::NoteShapeLabels]),
            None => Self::of_grid(board, Vec::new()),
        }
    }

    /// Makes the reading of a plain grid, which carries no information beyond its labels.
    pub(super) fn of_grid(board: Board, notes: Vec<Phrase>) -> Self {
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

/// Reads every finished board in `input`, in order, in time and memory linear in its length. The
/// result is never empty: a bare board is returned if there is no other.
pub fn read_all(input: impl Read, hints: Hints) -> Result<Vec<Reading>, ReadError> {
    let text = source::read(input)?;
    if let Some(format) = hints.format.filter(|format| format.is_list()) {
        return Ok(vec![list::read(&lines::split(&text), format, hints)?]);
    }
    search::boards(&text, hints).map_err(|error| source::why_unreadable(&text).unwrap_or(error))
}
