//! Looks for boards in every stretch, and not only in the largest.

use std::ops::Range;

use super::{Surroundings, misfit, read_stretch, stretches, windows};
use crate::board::tiling::BoardSize;
use crate::grade::read::candidate::Candidate;
use crate::grade::read::lines::InputLine;
use crate::grade::read::{Board, Note};
use crate::grade::read::{ReadError, likeness};

/// Every square of values in `lines`.
pub fn candidates(lines: &[InputLine]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for stretch in stretches(lines) {
        let width = lines[stretch.start].count;
        // A row or two may be outside the stretch, on a line with prose.
        if width < 2 || stretch.len() + 2 < width {
            continue;
        }
        match read_stretch(lines, stretch.clone()) {
            Ok(candidate) => candidates.push(candidate),
            // Each row may have its number before it.
            Err(_) if width.is_power_of_two() || (width > 3 && (width - 1).is_power_of_two()) => {
                candidates.extend(in_paragraphs(lines, stretch));
            }
            Err(_) => {}
        }
    }
    candidates
}

/// The squares in a stretch that is no single one. Blank lines, rules and prompts part it into
/// *paragraphs*, each of which may be a board.
fn in_paragraphs(lines: &[InputLine], stretch: Range<usize>) -> Vec<Candidate> {
    let goes_on =
        |line: &InputLine, next: &InputLine| next.number == line.number + 1 && !next.has_prose();
    let mut candidates = Vec::new();
    let mut rest_start = stretch.start;
    let mut start = stretch.start;
    for paragraph in lines[stretch.clone()].chunk_by(goes_on) {
        let end = start + paragraph.len();
        if let Ok(candidate) = read_stretch(lines, start..end) {
            candidates.extend(picked_out(lines, rest_start..start));
            candidates.push(candidate);
            rest_start = end;
        }
        start = end;
    }
    candidates.extend(picked_out(lines, rest_start..stretch.end));
    candidates
}

/// The squares within `range` that only their trominoes give away.
fn picked_out(lines: &[InputLine], range: Range<usize>) -> Vec<Candidate> {
    let rows = &lines[range];
    let Some(side) = rows.first().map(|row| row.count).filter(|side| side.is_power_of_two()) else {
        return Vec::new();
    };
    let read = |window: Range<usize>| {
        let mut candidate = read_stretch(&rows[window], 0..side).ok()?;
        let (first, last) = candidate.lines.clone().into_inner();
        candidate.reading.notes.push(Note::BoardLines { first, last });
        Some(candidate)
    };
    // An echo of the defect's row and column can make an L with a wrong board's first row.
    let follows_echo = side == 2
        && rows.len() == 3
        && rows.iter().all(|row| row.has_alphanumeric() && !row.has_prose());
    if follows_echo {
        return Vec::from_iter(read(1..3));
    }
    let best = windows::best(rows, side);
    // Lines that part evenly into squares may be boards with nothing between them.
    let is_even =
        rows.len().is_multiple_of(side) && best.iter().all(|at| at.start.is_multiple_of(side));
    if is_even && !best.is_empty() {
        let squares = (0..rows.len()).step_by(side).filter_map(|start| read(start..start + side));
        let squares: Vec<_> = squares.collect();
        let is_board = |square: &Candidate| {
            square.is_bare() || square.is_mostly_covered() || (side > 4 && square.covered > 0)
        };
        // Two numbers on a line are as likely to be a trace, unless there are just two squares.
        if squares.iter().all(is_board) || (side == 2 && squares.len() == 2) {
            return squares;
        }
    }
    let doubted = |candidate| Candidate { is_set_apart: false, ..candidate };
    best.into_iter().filter_map(read).map(doubted).collect()
}

/// Refuses `lines`, which are in no board, if they have some rows of one.
pub fn ensure_no_remnant(lines: &[InputLine]) -> Result<(), ReadError> {
    for stretch in stretches(lines) {
        let rows = &lines[stretch.clone()];
        let width = rows[0].count;
        if width < 4 || !width.is_power_of_two() || !(2..width).contains(&rows.len()) {
            continue;
        }
        let size = BoardSize { rows: rows.len() as u64, cols: width as u64 };
        let remnant = Board::from_values(size, rows.iter().flat_map(InputLine::tokens));
        if 2 * likeness::covered_cells(&remnant) > size.cell_count() {
            return Err(misfit::explain(rows, Surroundings::of(lines, &stretch)));
        }
    }
    Ok(())
}
