//! Gathers lines into grids by their layout.
//!
//! A *run* is a stretch of consecutive lines with the same number of values. All of it belongs to a
//! board, except for titles, an echo of the input, and *rulers*, which are row or column numbers.
//! No row is left out because the rest would be a better tiling without it, since that would pass a
//! wrong board.

mod blank;
mod edges;

use std::ops::Range;

pub use edges::run_together;

use super::grid::ValueGrid;
use super::lines::InputLine;
use super::{Board, MAX_SIDE, ReadError, board};
use crate::board::tiling::BoardSize;
use crate::text::Phrase;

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
        let rows = edges::rows_of(run, expected);
        let mut found = split_into_grids(&rows, expected);
        edges::check_neighbouring_lines(&mut found, run, expected);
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
    grid_within_rulers(rows, expected).unwrap_or_else(whole)
}

/// Makes a grid of the values in `rows`, leaving out the first `skipped` values of each row.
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
    // A trace has prose on every line, whereas a board has prose on its first line at most.
    grid.has_usual_layout = !rows[rows.len() / 2].has_prose();
    grid.reading.notes.extend(rows.iter().find_map(InputLine::odd_cell_note));
    grid.reading.notes.extend(rows[0].column_width().map(|width| Phrase::NoteFixedWidth { width }));
    grid
}

fn size_of(rows: &[InputLine]) -> BoardSize {
    BoardSize { rows: rows.len() as u64, cols: rows[0].count as u64 }
}

/// Splits `rows` into groups at blank or ruled lines. If every row is followed by such a line, the
/// rows are all one group.
fn paragraphs<'a, 'text>(rows: &'a [InputLine<'text>]) -> Vec<&'a [InputLine<'text>]> {
    let usual_gap = rows.windows(2).map(|pair| pair[1].number - pair[0].number).min();
    rows.chunk_by(|row, next| Some(next.number - row.number) == usual_gap).collect()
}

/// Splits `rows` into grids, in order. A blank line may occur inside a board as well as between two
/// boards, so the rows are first tried as a single grid.
fn split_into_grids(rows: &[InputLine], expected: Option<BoardSize>) -> Vec<ValueGrid> {
    let whole = grid(rows, expected);
    if whole.problem.is_none() {
        return vec![whole];
    }
    let paragraphs = paragraphs(rows);
    let parted = if paragraphs.len() > 1 {
        by_paragraphs(rows, &paragraphs, expected)
    } else if matches!(whole.problem, Some(ReadError::ExtraRow { .. })) {
        // A 7×4 with a row too many is as tall as two squares, but it is not meant as two.
        None
    } else {
        stacked_squares(rows, expected)
    };
    parted.unwrap_or_else(|| vec![whole])
}

/// Returns the boards among `paragraphs`, and a grid for each stretch of leftover rows.
fn by_paragraphs(
    rows: &[InputLine],
    paragraphs: &[&[InputLine]],
    expected: Option<BoardSize>,
) -> Option<Vec<ValueGrid>> {
    let boards_in = |rows: &[InputLine]| match grid(rows, expected) {
        board @ ValueGrid { problem: None, .. } if !board.is_scrap() => Some(vec![board]),
        _ => stacked_squares(rows, expected),
    };
    let is_scrap = |range: Range<usize>| grid(&rows[range], expected).is_scrap();
    let mut grids: Vec<ValueGrid> = Vec::new();
    let mut rest_start = 0;
    let mut end = 0;
    for paragraph in paragraphs {
        let rest = &rows[rest_start..end];
        end += paragraph.len();
        if !rest.is_empty() && end - rest_start == rows[0].count && !is_scrap(rest_start..end) {
            grids.push(grid(&rows[rest_start..end], expected));
        } else if let Some(mut boards) = boards_in(paragraph) {
            if !rest.is_empty() {
                let rest_grid = grid(rest, expected);
                let is_explained = is_preamble(rest, &rest_grid);
                set_beside(&mut boards[0], &rest_grid, is_explained);
                grids.push(rest_grid);
            }
            grids.extend(boards);
        } else {
            continue;
        }
        rest_start = end;
    }
    let last_board = grids.last_mut()?;
    if rest_start < rows.len() {
        let rest_grid = grid(&rows[rest_start..], expected);
        set_beside(last_board, &rest_grid, false);
        grids.push(rest_grid);
    }
    Some(grids)
}

/// Whether `rows`, which come before a board, are an echo of the program's input or a trace. A
/// trace has a line for each tromino, so it is taller than it is wide.
fn is_preamble(rows: &[InputLine], grid: &ValueGrid) -> bool {
    let width = rows[0].count;
    match rows {
        [only] => edges::could_be_input(only, width),
        _ => rows.len() > width && !grid.is_mostly_covered(),
    }
}

/// Adds a note that `board` was separated from `rest`, whose rows are just as wide. Unless those
/// rows are explained as an echo or a trace, a board that is correct only without them is an error.
fn set_beside(board: &mut ValueGrid, rest: &ValueGrid, is_explained: bool) {
    if !rest.is_scrap() && (rest.problem.is_none() || rest.size() == board.size()) {
        return;
    }
    let (first, last) = board.lines.clone().into_inner();
    board.reading.notes.push(Phrase::NoteBoardLines { first, last });
    if board.is_whole() && !is_explained {
        board.problem = Some(ReadError::TwoReadings { first, last, other: *rest.lines.start() });
    }
}

/// The boards in `rows`, if they are squares of side 2^k with nothing between them.
fn stacked_squares(rows: &[InputLine], expected: Option<BoardSize>) -> Option<Vec<ValueGrid>> {
    let side = rows[0].count;
    if !side.is_power_of_two() || rows.len() == side || !rows.len().is_multiple_of(side) {
        return None;
    }
    let is_board = |square: &ValueGrid| {
        let board = square.board();
        if square.is_bare() {
            board.labels()[..2].iter().any(|&label| board::is_filler(board, label))
        } else {
            (square.covered > 0 || rows.len() == 4) && !square.is_scrap()
        }
    };
    let squares = rows.chunks(side).map(|rows| Some(cells(rows, 0, expected)).filter(is_board));
    let mut squares: Vec<_> = squares.collect::<Option<_>>()?;

    // A program marks every defect alike, and prints a bare board before tiling it, not after.
    // Squares that break either rule could equally be a single tall board that is wrong.
    let has_other_mark = |square: &ValueGrid| square.narrow_mark() != squares[0].narrow_mark();
    let finished = || squares.iter().filter(|square| !square.is_bare());
    let may_be_one_board = squares[squares.len() - 1].is_bare()
        || finished().any(|square| !squares[0].is_bare() && has_other_mark(square));
    if may_be_one_board && finished().all(ValueGrid::is_whole) {
        let index = squares.iter().position(|square| !square.is_bare())?;
        let other = *squares[usize::from(index == 0)].lines.start();
        let (first, last) = squares[index].lines.clone().into_inner();
        squares[index].problem = Some(ReadError::TwoReadings { first, last, other });
    }
    Some(squares)
}

/// Returns the grid inside the rulers of `rows`, if they have any. Three or more labels that count
/// up cannot be the edge of a tiling, so they are safe to leave out.
fn grid_within_rulers(rows: &[InputLine], expected: Option<BoardSize>) -> Option<ValueGrid> {
    let grid =
        within_row_numbers(rows, expected).or_else(|| within_column_numbers(rows, expected))?;
    // Two labels can count up by chance. So a ruler beside a 2×2 is accepted only if the 2×2 is a
    // tiling with a usual mark.
    let has_one_ruler = rows.len() * rows[0].count == 6;
    (!has_one_ruler || (grid.is_whole() && grid.doubtful_mark().is_none())).then_some(grid)
}

fn within_row_numbers(rows: &[InputLine], expected: Option<BoardSize>) -> Option<ValueGrid> {
    let side = rows[0].count - 1;
    // The first value of a line of column numbers stands above the row numbers, and may be
    // anything.
    let body = without_column_numbers(rows, side, 1);
    let has_row_numbers = side >= 2
        && (body.len() == side || (body.len() == side + 1 && side > 2 && side.is_power_of_two()))
        && is_ruler(body.iter().filter_map(|row| row.tokens().next()));
    has_row_numbers.then(|| {
        let mut grid = cells(body, 1, expected);
        grid.reading.notes.push(Phrase::NoteRowNumbers);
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
    grid.reading.notes.extend(rulers.map(|line| Phrase::NoteColumnNumbers { line }));
    Some(grid)
}

/// Removes a line of column numbers from above or below `rows`. At least `side` rows are kept.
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
