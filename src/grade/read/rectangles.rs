//! Reads boards that are not square.
//!
//! Any lines with equally many values make a rectangle, and so does a square board that has lost a
//! row. So a rectangle is taken for a board only if trominoes cover it, or if the user has given
//! its size. Once one is, every other grid that is much like a tiling is a board too.

use super::candidate::Candidate;
use super::lines::InputLine;
use super::nested::Tables;
use super::{MAX_SIDE, Reading, likeness, separated};
use crate::board::tiling::BoardSize;
use crate::grade::read::{Board, Label, Note};

/// The smallest rectangle that trominoes cover has this many cells. A few small numbers, such as
/// the cells of one tromino or an echo of the input, can look like it by chance.
const CELLS_IN_BRICK: usize = 6;

/// Every board in the input, if a board that is not square is among them.
pub fn read(
    lines: &[InputLine],
    tables: &mut Tables,
    expected: Option<BoardSize>,
) -> Option<Vec<Reading>> {
    let mut candidates =
        take_tables(lines, tables, expected).or_else(|| read_grids(lines, expected))?;
    // A wrong board must not go unnoticed beside a right one.
    candidates.retain(|candidate| {
        let is_large = candidate.reading.board.labels().len() > CELLS_IN_BRICK;
        is_surely_board(candidate, expected) || (is_large && candidate.is_mostly_covered())
    });
    candidates.sort_by_key(|candidate| *candidate.lines.start());
    Some(candidates.into_iter().map(|candidate| candidate.reading).collect())
}

/// Takes all the nested lists out of `tables`, if one of them is surely a board and not square.
fn take_tables(
    lines: &[InputLine],
    tables: &mut Tables,
    expected: Option<BoardSize>,
) -> Option<Vec<Candidate>> {
    let may_be_cells_of_tromino = |table: &Candidate| {
        let is_all_input = lines.iter().all(|line| table.lines.contains(&line.number));
        table.reading.board.labels().len() == CELLS_IN_BRICK
            && !(table.is_set_apart && is_all_input)
    };
    let mut rectangles = tables.rectangles.iter();
    let has_board =
        rectangles.any(|table| !may_be_cells_of_tromino(table) && is_surely_board(table, expected));
    has_board.then(|| tables.rectangles.drain(..).chain(tables.squares.drain(..)).collect())
}

/// All the grids of separated values, if the largest is surely a board and not square.
fn read_grids(lines: &[InputLine], expected: Option<BoardSize>) -> Option<Vec<Candidate>> {
    let grids = separated::grids(lines);
    let largest = grids.iter().max_by_key(|rows| size_of(rows).cell_count())?;
    let size = size_of(largest);
    if size.rows == size.cols {
        return None;
    }
    let may_be_part = Some(size) != expected && has_row_beside(largest, lines);
    if may_be_part || !is_surely_board(&candidate(largest)?, expected) {
        return None;
    }
    Some(grids.into_iter().filter_map(candidate).collect())
}

/// Whether `candidate` has the `expected` size, or is a tiling that chance could not have made.
fn is_surely_board(candidate: &Candidate, expected: Option<BoardSize>) -> bool {
    let Reading { board, notes, .. } = &candidate.reading;
    if Some(board.size()) == expected {
        return true;
    }
    // The small numbers in a short list of trominoes can pass for shape codes.
    let has_shape_codes = notes.contains(&Note::ShapeLabels);
    // An echo of the input can make a brick of the output for a 2×2 board. That is the likelier
    // reading if it has a 0, or if another size is expected.
    let has_echo = board.labels().len() == CELLS_IN_BRICK
        && (expected.is_some() || board.labels().contains(&Label::ZERO));
    board.labels().len() >= CELLS_IN_BRICK
        && !has_shape_codes
        && !has_echo
        && likeness::is_tiling(board)
}

/// Whether the line just before `rows`, or just after them, could be another row of their board.
fn has_row_beside(rows: &[InputLine], lines: &[InputLine]) -> bool {
    let beside = [rows[0].number - 1, rows[rows.len() - 1].number + 1];
    let is_like_row = |line: &InputLine| !line.has_prose() && 2 * line.count > rows[0].count;
    lines.iter().any(|line| beside.contains(&line.number) && is_like_row(line))
}

fn size_of(rows: &[InputLine]) -> BoardSize {
    BoardSize { rows: rows.len() as u64, cols: rows[0].count as u64 }
}

fn candidate(rows: &[InputLine]) -> Option<Candidate> {
    let size = size_of(rows);
    // A trace has prose on every line, where a board has it at most on its first.
    if size.longer_side() > MAX_SIDE as u64 || rows[rows.len() / 2].has_prose() {
        return None;
    }
    let board = Board::from_values(size, rows.iter().flat_map(InputLine::tokens));
    Some(Candidate::new(board, rows[0].number..=rows[rows.len() - 1].number, Vec::new()))
}
