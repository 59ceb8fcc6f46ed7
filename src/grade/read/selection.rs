//! Decides which grids are a program's finished boards, and which are traces or scraps of prose.

use std::collections::HashSet;

use super::grid::{CELLS_IN_BRICK, ValueGrid};
use super::lines::InputLine;
use super::{Board, Note, ReadError, Reading, likeness, rows};
use crate::board::tiling::BoardSize;

/// Four lines of a trace can hold three trominoes by chance, but hardly four.
const MIN_CERTAIN_CELLS_OF_4X4: usize = 12;
/// An unlikely grid is a scrap of something else if the input has this many lines for each row.
const MAX_LINES_PER_ROW: usize = 16;

/// The grids of an input, each kind in order.
pub struct SortedGrids {
    /// Those that are meant as boards, whether or not they can be judged.
    pub likely: Vec<ValueGrid>,
    pub unlikely: Vec<ValueGrid>,
}

pub fn sort(mut grids: Vec<ValueGrid>, expected: Option<BoardSize>) -> SortedGrids {
    // A correct rectangle shows what size a wrong one beside it is meant to have.
    let sound = || grids.iter().filter(|grid| grid.problem.is_none() && grid.is_whole());
    let rectangles: HashSet<_> = sound().map(|grid| [grid.size().rows, grid.size().cols]).collect();
    let has_wide_square = grids
        .iter()
        .any(|grid| grid.size().k().is_some_and(|k| k > 1) && is_likely(grid, expected));
    for grid in &mut grids {
        let is_misshapen =
            matches!(grid.problem, Some(ReadError::NotSquare { .. } | ReadError::ExtraRow { .. }));
        if is_misshapen && rectangles.contains(&[grid.size().rows, grid.size().cols]) {
            grid.problem = None;
        }
    }
    // Lines of two or three small numbers often hold Ls by chance, and are the trace of such a square.
    let is_trace = |grid: &ValueGrid| has_wide_square && grid.size().cols < 4 && !grid.is_square();
    let (likely, unlikely) =
        grids.into_iter().partition(|grid| is_likely(grid, expected) && !is_trace(grid));
    SortedGrids { likely, unlikely }
}

fn is_likely(grid: &ValueGrid, expected: Option<BoardSize>) -> bool {
    let is_usual = grid.has_usual_layout;
    match grid.size().k() {
        Some(1) => is_usual && !grid.is_scrap(),
        Some(2) => is_usual || grid.covered >= MIN_CERTAIN_CELLS_OF_4X4,
        Some(_) => is_usual || grid.is_mostly_covered(),
        None if is_usual && Some(grid.size()) == expected => true,
        None if grid.cell_count() <= CELLS_IN_BRICK => is_usual && grid.is_mostly_covered(),
        None if grid.is_whole() => true,
        None => grid.is_mostly_covered() && (is_usual || grid.covered >= MIN_CERTAIN_CELLS_OF_4X4),
    }
}

/// Leaves out the bare `boards`, and those that a later one goes on to complete. If all are bare,
/// the last is kept. One that cannot be judged is an error, so that it is not missed beside a
/// correct one.
pub fn finished(mut boards: Vec<ValueGrid>) -> Result<Vec<Reading>, ReadError> {
    if let Some(problem) = boards.iter_mut().find_map(|board| board.problem.take()) {
        return Err(problem);
    }
    if boards.iter().all(ValueGrid::is_bare) {
        return Ok(Vec::from_iter(boards.pop().map(|board| board.reading)));
    }
    let board_count = boards.len();
    let mut finished: Vec<Reading> = Vec::new();
    for grid in boards.into_iter().rev() {
        let is_completed_by =
            |later: &Reading| likeness::is_earlier_stage(grid.board(), &later.board);
        if !grid.is_bare() && !finished.last().is_some_and(is_completed_by) {
            finished.push(grid.reading);
        }
    }
    finished.reverse();
    let count = board_count - finished.len();
    if count > 0 {
        finished[0].notes.push(Note::UnfinishedBoards { count });
    }
    Ok(finished)
}

/// Reads the largest of `grids`, which are all that `lines` have, though none is much like a board.
pub fn last_resort(
    mut grids: Vec<ValueGrid>,
    lines: &[InputLine],
) -> Result<Vec<Reading>, ReadError> {
    // Any other single value is more likely a stray number than a 1×1 board.
    if let [only] = lines
        && matches!(only.text.trim(), "0" | "-1" | "X")
    {
        let board = Board::from_values(BoardSize::square(1), only.tokens());
        return Ok(vec![Reading::of_grid(board, Vec::new())]);
    }
    let is_prose = |grid: &ValueGrid| {
        let has_words = 2 * grid.word_count() > grid.cell_count();
        grid.size().rows == 1 && (has_words || !grid.has_usual_layout)
    };
    // Among many lines, a few will have equally many values by chance.
    let is_chance = |grid: &ValueGrid| {
        let is_small = grid.size().rows < 4 && lines.len() > MAX_LINES_PER_ROW;
        is_small && (grid.is_scrap() || !grid.is_mostly_covered())
    };
    grids.retain(|grid| !is_prose(grid) && !is_chance(grid));
    let rank = |grid: &ValueGrid| (grid.is_mostly_covered(), grid.cell_count());
    let best = grids.iter().map(rank).max();
    grids.retain(|grid| Some(rank(grid)) == best);
    let row_count: usize = grids.iter().map(|grid| grid.size().rows as usize).sum();
    if grids.is_empty() || lines.len() > MAX_LINES_PER_ROW * row_count {
        let first_lines = &lines[..lines.len().min(2)];
        return Err(first_lines.iter().find_map(rows::run_together).unwrap_or(ReadError::NoBoard));
    }
    finished(grids)
}
