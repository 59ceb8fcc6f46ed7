//! Gathers lines into grids by their layout.
//!
//! A *run* is as many consecutive lines as have the same number of values. All of it belongs to a
//! board, but for titles, rulers and an echo of the input. No row is left out because the rest
//! would be a better tiling without it, since that would pass a wrong board.

mod blank;
mod ends;
mod parting;
mod ragged;
mod rulers;

use super::grid::ValueGrid;
use super::lines::InputLine;
use super::{Board, MAX_SIDE, Note, ReadError};
use crate::board::tiling::BoardSize;
pub use ragged::run_together;
#[cfg(test)]
pub use rulers::is_ruler;

/// A run, and the lines on each side of it.
#[derive(Clone, Copy)]
struct LineRun<'a> {
    before: &'a [InputLine<'a>],
    rows: &'a [InputLine<'a>],
    after: &'a [InputLine<'a>],
}

/// The grids in `lines`, in order.
pub fn grids(mut lines: Vec<InputLine>, expected: Option<BoardSize>) -> Vec<ValueGrid> {
    blank::fill_in(&mut lines);
    let is_alike = |line: &InputLine, next: &InputLine| {
        line.count == next.count && line.has_prose() == next.has_prose()
    };
    let mut grids = Vec::new();
    let mut end = 0;
    for rows in lines.chunk_by(is_alike) {
        let run = LineRun { before: &lines[..end], rows, after: &lines[end + rows.len()..] };
        end += rows.len();
        if rows[0].count < 2 {
            continue;
        }
        let rows = ends::rows_of(run, expected);
        let mut found = parting::grids(&rows, expected);
        ragged::inspect(&mut found, run, expected);
        grids.extend(found);
    }
    grids
}

/// The one grid that `rows` make, without its rulers.
fn grid(rows: &[InputLine], expected: Option<BoardSize>) -> ValueGrid {
    let whole = || cells(rows, 0, expected);
    if Some(size_of(rows)) == expected {
        return whole();
    }
    rulers::grid_within(rows, expected).unwrap_or_else(whole)
}

/// The grid of all the values in `rows`, but for the first `skipped` of each.
fn cells(rows: &[InputLine], skipped: usize, expected: Option<BoardSize>) -> ValueGrid {
    // A long trace or an oversized board is measured by its first part, to save time and memory.
    let height = rows.len().min(MAX_SIDE + 1);
    let width = (rows[0].count - skipped).min(MAX_SIDE + 1);
    let size = BoardSize { rows: height as u64, cols: width as u64 };
    let values = rows.iter().flat_map(|row| row.tokens().skip(skipped).take(width));
    let lines = rows[0].number..=rows[rows.len() - 1].number;
    let mut grid = ValueGrid::new(Board::from_values(size, values), lines, expected);
    if height.max(width) > MAX_SIDE {
        grid.problem = Some(ReadError::TooLarge);
    }
    // A trace has prose on every line, where a board has it at most on its first.
    grid.has_usual_layout = !rows[rows.len() / 2].has_prose();
    grid.reading.notes.extend(rows.iter().find_map(InputLine::odd_cell_note));
    grid.reading.notes.extend(rows[0].column_width().map(|width| Note::FixedWidth { width }));
    grid
}

fn size_of(rows: &[InputLine]) -> BoardSize {
    BoardSize { rows: rows.len() as u64, cols: rows[0].count as u64 }
}

/// The parts of `rows` between blank or ruled lines. Where one follows every row, it parts nothing.
fn paragraphs<'a, 'text>(rows: &'a [InputLine<'text>]) -> Vec<&'a [InputLine<'text>]> {
    let usual_gap = rows.windows(2).map(|pair| pair[1].number - pair[0].number).min();
    rows.chunk_by(|row, next| Some(next.number - row.number) == usual_gap).collect()
}
