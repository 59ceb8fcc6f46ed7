//! Finds every grid among whatever else a program printed.
//!
//! Values are usually short and separated. Lines that make no tiling in that way are also split in
//! the other ways, and the way that finds the most trominoes in them is kept. That choice is only
//! about what a value is: every way gathers its rows by the same rules.

use std::cmp::Reverse;

use super::grid::{CELLS_IN_BRICK, ValueGrid};
use super::lines::{self, InputLine, Splitting};
use super::selection::SortedGrids;
use super::{
    Hints, MAX_SIDE, Note, ReadError, Reading, fixed_width, list, nested, rows, selection,
    unreadable,
};
use crate::board::tiling::BoardSize;

/// A table with more cells than this is all that matters in its text, which saves splitting the
/// text into lines as well.
const MAX_CELLS_OF_SMALL_TABLE: usize = 64 * 64;
/// Lines of prose do not fall into a square of columns with this side by chance.
const MIN_CERTAIN_SIDE: u64 = 8;

/// The boards in `text` or, if it has none and may be one, its list of trominoes.
pub fn boards(text: &str, hints: Hints) -> Result<Vec<Reading>, ReadError> {
    let mut grids = nested::grids(text, hints.size);
    let is_large =
        |table: &ValueGrid| table.cell_count() > MAX_CELLS_OF_SMALL_TABLE && table.is_whole();
    let lines = lines::split(if grids.iter().any(is_large) { "" } else { text });
    let list_format = list::guess_format(&lines).filter(|_| hints.format.is_none());

    let is_listed =
        |line: &InputLine| list_format.is_some_and(|format| list::has_width_of_entry(line, format));
    // A short list may yet be a narrow board, but a longer one than any board is not searched.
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
        selection::sort(without_overlaps(grids, line_limit), hints.size);
    // Beside a board, a list is only a trace.
    let is_board = |grid: &ValueGrid| grid.problem.is_none() || grid.size().cols.is_power_of_two();
    if let Some(format) = list_format.filter(|_| !likely.iter().any(is_board)) {
        return Ok(vec![list::read(&lines, format, hints)?]);
    }
    if !likely.is_empty() {
        return selection::finished(likely);
    }
    unreadable::cause(text).map_or_else(|| selection::last_resort(unlikely, &lines), Err)
}

/// The wanted `lines` on which none of `grids` stands.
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
    lines
        .iter()
        .zip(is_taken)
        .filter(|(line, is_taken)| !is_taken && is_wanted(line))
        .map(|(line, _)| *line)
        .collect()
}

/// The grids in `lines` whose numbers touch, or whose labels are long words or punctuation.
fn split_otherwise(lines: &[InputLine], expected: Option<BoardSize>) -> Vec<ValueGrid> {
    let mut grids = rows::grids(fixed_width::lines(lines), expected);
    for grid in &mut grids {
        grid.has_usual_layout = grid.size().shorter_side() >= MIN_CERTAIN_SIDE;
    }
    for splitting in [Splitting::Separators, Splitting::Spaces, Splitting::Characters] {
        let lines = lines.iter().map(|line| line.with_any_labels(splitting)).collect();
        // Any text splits into such labels, so a grid of them needs more than its layout.
        let is_credible = |grid: &ValueGrid| match splitting {
            Splitting::Characters => grid.is_square() || grid.is_mostly_covered(),
            _ if grid.reading.notes.contains(&Note::ShapeLabels) => true,
            _ if grid.word_count() == 1 => grid.is_whole() && grid.cell_count() > CELLS_IN_BRICK,
            _ => grid.is_mostly_covered() && grid.word_count() > 1,
        };
        let found = rows::grids(lines, expected).into_iter().filter(is_credible);
        grids.extend(found.map(|grid| ValueGrid { has_usual_layout: false, ..grid }));
    }
    grids
}

/// Keeps one reading of each line, whose numbers are below `line_limit`. The grids come out in order.
fn without_overlaps(mut grids: Vec<ValueGrid>, line_limit: usize) -> Vec<ValueGrid> {
    // The sort is stable, so of equal readings the more usual way of splitting wins.
    let is_lone_row = |grid: &ValueGrid| grid.size().rows == 1 && !grid.is_square();
    grids.sort_by_key(|grid| Reverse((grid.covered, !is_lone_row(grid), grid.has_usual_layout)));
    let mut is_taken = vec![false; line_limit];
    // Several tables may stand on one line, and they do not compete.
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
