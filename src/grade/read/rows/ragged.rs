//! Notices that a line next to a run is a row that has lost or gained a value.
//!
//! Such a row cuts a board into runs, and one of those can be a whole tiling by itself.

use super::{LineRun, ends, rulers};
use crate::board::tiling::BoardSize;
use crate::grade::read::grid::ValueGrid;
use crate::grade::read::lines::{InputLine, Splitting, tokens};
use crate::grade::read::{Note, ReadError};

/// The labels of the largest board have up to this many digits.
const MAX_LABEL_DIGITS: usize = 7;

/// Gives a problem or a note to those of the `grids` of `run` that have a line of values beside them.
pub fn inspect(grids: &mut [ValueGrid], run: LineRun, expected: Option<BoardSize>) {
    if let Some(grid) = grids.first_mut() {
        inspect_side(grid, &run.rows[0], run.before.iter().rev(), expected);
    }
    if let Some(grid) = grids.last_mut() {
        inspect_side(grid, &run.rows[run.rows.len() - 1], run.after.iter(), expected);
    }
}

/// Looks at the lines that lead `outwards` from `edge`, which is the first or last row of `grid`.
fn inspect_side<'a>(
    grid: &mut ValueGrid,
    edge: &InputLine,
    mut outwards: impl Iterator<Item = &'a InputLine<'a>>,
    expected: Option<BoardSize>,
) {
    let Some(line) = outwards.next().filter(|line| !grid.lines.contains(&line.number)) else {
        return;
    };
    // One word in place of a value does not make prose of a row.
    let row = if line.has_prose() { line.without_prose(Splitting::Separators) } else { *line };
    let is_like_row = !line.prose().contains([':', '='])
        && (!row.has_words_of_prose() || (row.count == edge.count && row.words().count() == 1))
        && !ends::is_title(&row, edge)
        && !row.is_spaced_rule()
        && !(row.count > 3 && rulers::is_ruler(row.tokens()));
    if !is_like_row {
        return;
    }
    let width = edge.count;
    let is_ragged = if grid.problem.is_some() {
        line.adjoins(edge)
            && match grid.problem {
                Some(ReadError::NotSquare { rows, cols, .. }) => rows < cols,
                Some(ReadError::ExtraRow { rows, cols, .. }) => {
                    rows < cols && 2 * row.count > width
                }
                _ => false,
            }
    } else if !grid.is_whole() || !line.adjoins(edge) {
        false
    } else if grid.doubtful_mark().is_some_and(|mark| row.tokens().any(|token| token == mark)) {
        true
    } else {
        let beyond = outwards.take(width).take_while(|far| far.count == width && !far.has_prose());
        let rows_beyond = beyond.count();
        if grid.is_square() {
            // An echo of the input has up to three values, and comes before a whole board.
            let is_next_row = line.number > edge.number && row.count > 3 && rows_beyond == 0;
            let has_more_rows = (1..width).contains(&rows_beyond);
            width > 2 && row.count.abs_diff(width) <= 1 && (has_more_rows || is_next_row)
        } else {
            rows_beyond > 0 || (2 * row.count > width && Some(grid.size()) != expected)
        }
    };
    if is_ragged {
        grid.problem = Some(problem(line, edge));
    } else if !line.has_prose() && row.words().next().is_none() && line.adjoins(edge) {
        grid.reading.notes.push(Note::StrayLine { line: line.number });
    }
}

fn problem(line: &InputLine, row: &InputLine) -> ReadError {
    let word = line.has_prose().then_some(ReadError::BadLine {
        line: line.number,
        problem: "this row has a word among its values",
    });
    word.or_else(|| run_together(line)).or_else(|| run_together(row)).unwrap_or(ReadError::Ragged {
        line: line.number,
        found: line.count,
        other: row.number,
        expected: row.count,
    })
}

/// The error for `line`, if it has a number that is too long to be one label.
pub fn run_together(line: &InputLine) -> Option<ReadError> {
    let is_too_long =
        |token: &str| token.len() > MAX_LABEL_DIGITS && token.bytes().all(|c| c.is_ascii_digit());
    tokens(line.values).any(is_too_long).then_some(ReadError::BadLine {
        line: line.number,
        problem: "the numbers run together in no fixed width; print a space between them",
    })
}
