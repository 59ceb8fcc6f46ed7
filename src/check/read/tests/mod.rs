//! Tests of finding and parsing a board in a program's output.

mod damage;
mod formats;
mod reports;

use super::*;

/// A board of any shape, from rows that are separated by `/`.
pub fn rectangle(text: &str) -> Reading {
    let rows = text.split('/').count() as u64;
    let values = text.split(['/', ' ']);
    let size = BoardSize { rows, cols: values.clone().count() as u64 / rows };
    Reading::of_grid(Board::from_values(size, values), Vec::new())
}
