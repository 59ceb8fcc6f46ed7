//! Recognises the row and column numbers that some programs print around a board.
//!
//! Three or more labels that count up cannot be the edge of a tiling, so they are safe to leave out.

use super::cells;
use crate::board::tiling::BoardSize;
use crate::grade::read::Note;
use crate::grade::read::grid::ValueGrid;
use crate::grade::read::lines::InputLine;

/// The grid inside the rulers of `rows`, if they have any.
pub fn grid_within(rows: &[InputLine], expected: Option<BoardSize>) -> Option<ValueGrid> {
    let grid =
        within_row_numbers(rows, expected).or_else(|| within_column_numbers(rows, expected))?;
    // Two labels count up by chance, so around a 2×2 they need a tiling with a usual mark to bear them out.
    let has_one_ruler = rows.len() * rows[0].count == 6;
    (!has_one_ruler || (grid.is_whole() && grid.doubtful_mark().is_none())).then_some(grid)
}

fn within_row_numbers(rows: &[InputLine], expected: Option<BoardSize>) -> Option<ValueGrid> {
    let side = rows[0].count - 1;
    // The first value of a line of column numbers stands above the row numbers, and may be anything.
    let body = without_column_numbers(rows, side, 1);
    let has_row_numbers = side >= 2
        && (body.len() == side || (body.len() == side + 1 && side > 2 && side.is_power_of_two()))
        && is_ruler(body.iter().filter_map(|row| row.tokens().next()));
    has_row_numbers.then(|| {
        let mut grid = cells(body, 1, expected);
        grid.reading.notes.push(Note::RowNumbers);
        grid
    })
}

fn within_column_numbers(rows: &[InputLine], expected: Option<BoardSize>) -> Option<ValueGrid> {
    let side = rows[0].count;
    let body = without_column_numbers(rows, side, 0);
    if body.len() == rows.len() || (side == 2 && body.len() != 2) {
        return None;
    }
    let mut grid = cells(body, 0, expected);
    let ends = [rows[0].number, rows[rows.len() - 1].number];
    let rulers = ends.into_iter().filter(|line| !grid.lines.contains(line));
    grid.reading.notes.extend(rulers.map(|line| Note::ColumnNumbers { line }));
    Some(grid)
}

/// `rows` without a ruler above or below them, as long as they are more than `side`.
fn without_column_numbers<'a, 'text>(
    mut rows: &'a [InputLine<'text>],
    side: usize,
    skipped: usize,
) -> &'a [InputLine<'text>] {
    if rows.len() > side && is_ruler(rows[0].tokens().skip(skipped)) {
        rows = &rows[1..];
    }
    if rows.len() > side && side > 2 && is_ruler(rows[rows.len() - 1].tokens().skip(skipped)) {
        rows = &rows[..rows.len() - 1];
    }
    rows
}

/// Whether `values` count up from 0 or 1, or down to 1 as on a chessboard.
pub fn is_ruler<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let Ok(numbers) = values.map(str::parse).collect::<Result<Vec<usize>, _>>() else {
        return false;
    };
    let count = numbers.len();
    let numbers = || numbers.iter().copied();
    numbers().eq(0..count) || numbers().eq(1..=count) || numbers().eq((1..=count).rev())
}
