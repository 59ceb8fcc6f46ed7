//! Parts a run that is no single board into several.
//!
//! A blank line may stand inside a board as well as between two, so the run is first tried whole.

use std::ops::Range;

use super::{cells, ends, grid, paragraphs};
use crate::board::tiling::BoardSize;
use crate::grade::read::grid::ValueGrid;
use crate::grade::read::lines::InputLine;
use crate::grade::read::{Note, ReadError, likeness};

/// The grids that `rows` make, in order.
pub fn grids(rows: &[InputLine], expected: Option<BoardSize>) -> Vec<ValueGrid> {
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

/// The boards among `paragraphs`, with a grid for the rows that are left between them.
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

/// Whether `rows`, which stand before a board, are an echo of its input or a trace. A trace has a
/// line for each tromino, so it is taller than it is wide.
fn is_preamble(rows: &[InputLine], grid: &ValueGrid) -> bool {
    let width = rows[0].count;
    match rows {
        [only] => ends::could_be_input(only, width),
        _ => rows.len() > width && !grid.is_mostly_covered(),
    }
}

/// Records that `board` has been parted from `rest`, which is as wide. If nothing else explains
/// those rows, then the board is correct without them and wrong with them.
fn set_beside(board: &mut ValueGrid, rest: &ValueGrid, is_explained: bool) {
    if !rest.is_scrap() && (rest.problem.is_none() || rest.size() == board.size()) {
        return;
    }
    let (first, last) = board.lines.clone().into_inner();
    board.reading.notes.push(Note::BoardLines { first, last });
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
            board.labels()[..2].iter().any(|&label| likeness::is_filler(board, label))
        } else {
            (square.covered > 0 || rows.len() == 4) && !square.is_scrap()
        }
    };
    let squares = rows.chunks(side).map(|rows| Some(cells(rows, 0, expected)).filter(is_board));
    let mut squares: Vec<_> = squares.collect::<Option<_>>()?;

    // One program marks every defect alike, and prints a bare board before it is tiled, not after.
    // Otherwise the squares may as well be one tall board, which is wrong.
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
