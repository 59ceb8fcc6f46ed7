//! Finds every grid among whatever else a program printed, and decides which are its finished
//! boards and which are debugging traces or scraps of prose.
//!
//! Values are usually short and have separators. Lines that give no tiling when split at separators
//! are also split in the other ways, and the splitting that finds the most trominoes is kept. The
//! splitting only decides what a value is: rows are gathered by the same rules in every case.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::grid::{CELLS_IN_BRICK, ValueGrid};
use super::lines::{InputLine, Splitting};
use super::{Board, Hints, MAX_SIDE, ReadError, Reading, board, lines, list, nested, rows, source};
use crate::board::tiling::BoardSize;
use crate::text::Phrase;

/// If a list of lists is a tiling with more cells than this, the rest of the text is not searched.
/// This avoids also splitting a large text into lines.
const MAX_CELLS_OF_SMALL_TABLE: usize = 64 * 64;
/// A fixed-width grid with at least this side is too large to arise from prose by chance.
const MIN_CERTAIN_SIDE: u64 = 8;
/// Four lines of a trace can hold three trominoes by chance, but hardly four.
const MIN_CERTAIN_CELLS_OF_4X4: usize = 12;
/// An unlikely grid is dismissed if the input has more than this many lines for each of its rows.
const MAX_LINES_PER_ROW: usize = 16;

/// Returns the boards in `text`. If it has none but looks like a list of trominoes, reads the list.
pub fn boards(text: &str, hints: Hints) -> Result<Vec<Reading>, ReadError> {
    let mut grids = nested::grids(text, hints.size);
    let is_large =
        |table: &ValueGrid| table.cell_count() > MAX_CELLS_OF_SMALL_TABLE && table.is_whole();
    let lines = lines::split(if grids.iter().any(is_large) { "" } else { text });
    let list_format = list::guess_format(&lines).filter(|_| hints.format.is_none());

    let is_listed = |line: &InputLine| {
        list_format.is_some_and(|format| line.count == list::entry_width(format))
    };
    // A short list could also be a narrow board, but a list taller than any board cannot.
    let is_searched = |line: &InputLine| lines.len() <= MAX_SIDE || !is_listed(line);
    grids.extend(rows::grids(outside(&lines, grids.iter(), is_searched), hints.size));
    // Two rows of a larger board can look like a 2×2, if they are split in the wrong way.
    let is_settled = |grid: &&ValueGrid| {
        (grid.size().shorter_side() > 2 || grid.cell_count() == 1)
            && (grid.is_whole() || grid.is_bare())
    };
    let open = outside(&lines, grids.iter().filter(is_settled), |line| !is_listed(line));
    grids.extend(split_otherwise(&open, hints.size));

    let line_limit = text.matches('\n').count() + 2;
    let SortedGrids { likely, unlikely } =
        sort_by_likelihood(without_overlaps(grids, line_limit), hints.size);
    // If there is a board as well, the list is only the program's debugging output.
    let is_board = |grid: &ValueGrid| grid.problem.is_none() || grid.size().cols.is_power_of_two();
    if let Some(format) = list_format.filter(|_| !likely.iter().any(is_board)) {
        return Ok(vec![list::read(&lines, format, hints)?]);
    }
    if !likely.is_empty() {
        return finished(likely);
    }
    source::why_unreadable(text).map_or_else(|| last_resort(unlikely, &lines), Err)
}

/// Returns the `lines` that pass `is_wanted` and belong to none of `grids`.
fn outside<'a, 'text>(
    lines: &[InputLine<'text>],
    grids: impl Iterator<Item = &'a ValueGrid>,
    is_wanted: impl Fn(&InputLine) -> bool,
) -> Vec<InputLine<'text>> {
    let mut is_taken = vec![false; lines.len()];
    for grid in grids {
        let start = lines.partition_point(|line| line.number < *grid.lines.start());
        let end = lines.partition_point(|line| line.number <= *grid.lines.end());
        is_taken[start..end].fill(true);
    }
    let free = lines.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    free.map(|(line, _)| *line).filter(is_wanted).collect()
}

/// The grids in `lines` whose numbers touch, or whose labels are long words or punctuation.
fn split_otherwise(lines: &[InputLine], expected: Option<BoardSize>) -> Vec<ValueGrid> {
    let mut grids = rows::grids(lines::in_fixed_width(lines), expected);
    for grid in &mut grids {
        grid.has_usual_layout = grid.size().shorter_side() >= MIN_CERTAIN_SIDE;
    }
    for splitting in [Splitting::Separators, Splitting::Spaces, Splitting::Characters] {
        let lines = lines.iter().map(|line| line.with_any_labels(splitting)).collect();
        // Any text splits into labels like these, so layout alone is no evidence of a board.
        let is_credible = |grid: &ValueGrid| match splitting {
            Splitting::Characters => grid.is_square() || grid.is_mostly_covered(),
            _ if grid.reading.notes.contains(&Phrase::NoteShapeLabels) => true,
            _ if grid.word_count() == 1 => grid.is_whole() && grid.cell_count() > CELLS_IN_BRICK,
            _ => grid.is_mostly_covered() && grid.word_count() > 1,
        };
        let found = rows::grids(lines, expected).into_iter().filter(is_credible);
        grids.extend(found.map(|grid| ValueGrid { has_usual_layout: false, ..grid }));
    }
    grids
}

/// Among `grids` that share lines, keeps the one with the most trominoes. Returns the kept grids in
/// input order. All line numbers must be below `line_limit`.
fn without_overlaps(mut grids: Vec<ValueGrid>, line_limit: usize) -> Vec<ValueGrid> {
    // The sort is stable, so a tie goes to the more usual way of splitting.
    let is_lone_row = |grid: &ValueGrid| grid.size().rows == 1 && !grid.is_square();
    grids.sort_by_key(|grid| Reverse((grid.covered, !is_lone_row(grid), grid.has_usual_layout)));
    let mut is_taken = vec![false; line_limit];
    // Several tables may be on one line, and they do not count as overlapping.
    let mut is_shared = vec![false; line_limit];
    grids.retain(|grid| {
        let first = *grid.lines.start();
        let is_within_line = first == *grid.lines.end() && grid.size().rows > 1;
        let lines = &mut is_taken[grid.lines.clone()];
        let is_kept = !lines.contains(&true) || (is_within_line && is_shared[first]);
        if is_kept {
            lines.fill(true);
            is_shared[first] = is_within_line;
        }
        is_kept
    });
    grids.sort_by_key(|grid| *grid.lines.start());
    grids
}

/// The grids of an input, divided by whether they are likely to be boards.
struct SortedGrids {
    /// The grids that seem to be meant as boards, whether or not they can be judged.
    likely: Vec<ValueGrid>,
    unlikely: Vec<ValueGrid>,
}

fn sort_by_likelihood(mut grids: Vec<ValueGrid>, expected: Option<BoardSize>) -> SortedGrids {
    // A correctly tiled rectangle shows that a wrong grid of the same size is meant as a board too.
    let sound = grids.iter().filter(|grid| grid.problem.is_none() && grid.is_whole());
    let rectangles: HashSet<_> = sound.map(ValueGrid::size).collect();
    let has_wide_square = grids
        .iter()
        .any(|grid| grid.size().k().is_some_and(|k| k > 1) && is_likely(grid, expected));
    for grid in &mut grids {
        let is_misshapen =
            matches!(grid.problem, Some(ReadError::NotSquare { .. } | ReadError::ExtraRow { .. }));
        if is_misshapen && rectangles.contains(&grid.size()) {
            grid.problem = None;
        }
    }
    // If there is a real board, lines of two or three numbers are debugging output, even if their
    // values form Ls.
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

/// Returns the finished `boards`. Bare boards, and boards that a later one completes, are left out,
/// but if all are bare the last is kept. A board that cannot be judged is an error, so that a
/// correct board in the same input does not hide it.
fn finished(mut boards: Vec<ValueGrid>) -> Result<Vec<Reading>, ReadError> {
    if let Some(problem) = boards.iter_mut().find_map(|board| board.problem.take()) {
        return Err(problem);
    }
    if boards.iter().all(ValueGrid::is_bare) {
        return Ok(Vec::from_iter(boards.pop().map(|board| board.reading)));
    }
    let board_count = boards.len();
    let mut finished: Vec<Reading> = Vec::new();
    for grid in boards.into_iter().rev() {
        let is_completed_by = |later: &Reading| board::is_earlier_stage(grid.board(), &later.board);
        if !grid.is_bare() && !finished.last().is_some_and(is_completed_by) {
            finished.push(grid.reading);
        }
    }
    finished.reverse();
    let count = board_count - finished.len();
    if count > 0 {
        finished[0].notes.push(Phrase::NoteUnfinishedBoards { count });
    }
    Ok(finished)
}

/// Reads the largest of `grids`. This is the fallback when no grid is likely to be a board.
fn last_resort(mut grids: Vec<ValueGrid>, lines: &[InputLine]) -> Result<Vec<Reading>, ReadError> {
    // A lone 0, -1 or X is a 1×1 board. Any other lone value is more likely a stray number.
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
