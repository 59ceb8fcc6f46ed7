//! Explains why the lines that look most like a board are not one.

use super::Surroundings;
use crate::grade::read::ReadError;
use crate::grade::read::lines::{InputLine, tokens};

/// The labels of the largest board have up to this many digits.
const MAX_LABEL_DIGITS: usize = 7;

/// Names the likeliest reason why `rows` are no square, and the line at fault.
pub(super) fn explain(rows: &[InputLine], surroundings: Surroundings) -> ReadError {
    let first = rows[0];
    let last = rows[rows.len() - 1];
    let width = last.count;

    if let Some(row) = rows.iter().find(|row| has_numbers_run_together(row)) {
        return ReadError::BadLine {
            line: row.number,
            problem: "the numbers run together in no fixed width; print a space between them",
        };
    }
    // With too few rows, a line next to them is probably a row that lost or gained a value.
    if rows.len() < width
        && let Some(ragged) =
            surroundings.without_prose().min_by_key(|line| line.count.abs_diff(width))
    {
        return ReadError::Ragged {
            line: ragged.number,
            found: ragged.count,
            other: last.number,
            expected: width,
        };
    }
    if rows.len() == 1 && !last.values.contains(|c: char| c.is_ascii_digit()) {
        return ReadError::NoBoard;
    }
    ReadError::NotSquare { first: first.number, last: last.number, rows: rows.len(), width }
}

/// Whether `row` has a number too long to be one label.
fn has_numbers_run_together(row: &InputLine) -> bool {
    tokens(row.values).any(|token| {
        token.len() > MAX_LABEL_DIGITS && token.len() > row.count && token.parse::<f64>().is_ok()
    })
}
