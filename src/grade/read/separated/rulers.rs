//! Recognises the row and column numbers that some programs print around a board.

use crate::grade::read::Note;
use crate::grade::read::lines::InputLine;

/// Which values of a grid are not cells of the board.
#[derive(Clone, Copy)]
pub enum Rulers {
    /// Every value is a cell.
    None,
    /// Each row starts with its own number, perhaps under a line of column numbers.
    RowNumbers,
    /// The line with this number holds column numbers, and the rows have none of their own.
    ColumnNumbers { line: usize },
}

impl Rulers {
    /// The rulers that leave a square of `rows`, which have `width` values each. It is `None` if
    /// there is no way to get a square.
    pub fn find(rows: &[InputLine], width: usize) -> Option<Self> {
        if has_row_numbers(rows, width) {
            Some(Self::RowNumbers)
        } else if rows.len() == width {
            Some(Self::None)
        } else if rows.len() == width + 1 && width > 2 && is_ruler(rows[0].tokens()) {
            Some(Self::ColumnNumbers { line: rows[0].number })
        } else {
            None
        }
    }

    /// The side of the board, when each line has `width` values.
    pub fn board_side(self, width: usize) -> usize {
        match self {
            Self::RowNumbers => width - 1,
            Self::None | Self::ColumnNumbers { .. } => width,
        }
    }

    /// What to tell the user about the values that are left out.
    pub fn note(self) -> Option<Note> {
        match self {
            Self::None => None,
            Self::RowNumbers => Some(Note::RowNumbers),
            Self::ColumnNumbers { line } => Some(Note::ColumnNumbers { line }),
        }
    }
}

/// Whether `rows` are a square with a number before each row, perhaps under column numbers.
fn has_row_numbers(rows: &[InputLine], width: usize) -> bool {
    let side = width - 1;
    let body = match rows {
        // The header's first value stands above the row numbers, and may be anything.
        [header, body @ ..] if body.len() == side && is_ruler(header.tokens().skip(1)) => body,
        _ => rows,
    };
    let first_values = body.iter().filter_map(|row| row.tokens().next());
    side >= 2 && body.len() == side && is_ruler(first_values)
}

/// Whether `values` count up from 0 or 1, or down to 1 as on a chessboard.
fn is_ruler<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let Ok(numbers) = values.map(str::parse).collect::<Result<Vec<usize>, _>>() else {
        return false;
    };
    let count = numbers.len();
    let numbers = || numbers.iter().copied();
    numbers().eq(0..count) || numbers().eq(1..=count) || numbers().eq((1..=count).rev())
}
