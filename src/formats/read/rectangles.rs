//! Reads boards that are not square.
//!
//! Any lines with equally many values make a rectangle, and so does a square board that has lost a
//! row. So the input is read in this way only if its largest grid is a rectangle that trominoes
//! cover, or one of the size that the user has given.

use super::candidate::Candidate;
use super::lines::InputLine;
use super::nested::Tables;
use super::{MAX_SIDE, Reading, likeness, separated};
use crate::formats::{Board, Label, Note};
use crate::tiling::BoardSize;

/// Every board in the input, if that is one of rectangles. It then takes them out of `tables`.
pub fn read(
    lines: &[InputLine],
    tables: &mut Tables,
    expected: Option<BoardSize>,
) -> Option<Vec<Reading>> {
    let size_of = |candidate: &Candidate| candidate.reading.board.size();
    let is_proof = |candidate: &Candidate| {
        let size = size_of(candidate);
        // The few small numbers in a short list of trominoes can pass for shape codes.
        let has_own_labels = !candidate.reading.notes.contains(&Note::ShapeLabels);
        let is_plain = has_own_labels && is_tiled(&candidate.reading.board);
        size.rows != size.cols && (Some(size) == expected || is_plain)
    };
    // The three cells of a tromino, in a trace or a list, can look like a 3×2 board.
    let is_no_tromino = |table: &&Candidate| {
        let is_all_input = lines.iter().all(|line| table.lines.contains(&line.number));
        size_of(table).cell_count() > 6 || (table.is_set_apart && is_all_input)
    };
    let mut candidates = if tables.rectangles.iter().filter(is_no_tromino).any(is_proof) {
        tables.rectangles.drain(..).chain(tables.squares.drain(..)).collect()
    } else {
        let grids = separated::grids(lines);
        let largest = grids.iter().max_by_key(|rows| size_of_grid(rows).cell_count())?;
        let size = size_of_grid(largest);
        let is_whole_grid = Some(size) == expected || !has_row_beside(largest, lines);
        if size.rows == size.cols || !is_whole_grid || !is_proof(&candidate(largest)?) {
            return None;
        }
        grids.into_iter().filter_map(candidate).collect::<Vec<_>>()
    };
    // A wrong board must not go unnoticed beside a right one. An echo of the input may look 2×2.
    candidates.retain(|candidate| {
        let is_board = candidate.is_mostly_covered() && size_of(candidate).cell_count() > 4;
        is_proof(candidate) || is_board
    });
    candidates.sort_by_key(|candidate| *candidate.lines.start());
    Some(candidates.into_iter().map(|candidate| candidate.reading).collect())
}

fn is_tiled(board: &Board) -> bool {
    // An echo of the defect (0, 0) makes a second L above the 2×2 board for that defect.
    let is_echo = board.labels().len() == 6 && board.labels().contains(&Label::ZERO);
    board.size().shorter_side() > 1 && !is_echo && likeness::is_tiling(board)
}

/// Whether the line just before `rows`, or just after them, could be another row of their board.
fn has_row_beside(rows: &[InputLine], lines: &[InputLine]) -> bool {
    let beside = [rows[0].number - 1, rows[rows.len() - 1].number + 1];
    let is_like_row = |line: &InputLine| !line.has_prose() && 2 * line.count > rows[0].count;
    lines.iter().any(|line| beside.contains(&line.number) && is_like_row(line))
}

fn size_of_grid(rows: &[InputLine]) -> BoardSize {
    BoardSize { rows: rows.len() as u64, cols: rows[0].count as u64 }
}

fn candidate(rows: &[InputLine]) -> Option<Candidate> {
    let size = Some(size_of_grid(rows)).filter(|size| size.longer_side() <= MAX_SIDE as u64)?;
    // A trace has prose on every line, where a board has it at most on its first.
    if rows[rows.len() / 2].has_prose() {
        return None;
    }
    let board = Board::from_values(size, rows.iter().flat_map(InputLine::tokens));
    Some(Candidate::new(board, rows[0].number..=rows[rows.len() - 1].number, Vec::new()))
}
