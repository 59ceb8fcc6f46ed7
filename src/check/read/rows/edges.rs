//! Decides where a board begins and ends, among titles, prompts and closing messages.
//!
//! It also notices when the line next to a run is a row that has lost or gained a value. Such a row
//! cuts a board into two runs, and one of those can be a whole tiling by itself.

use super::{LineRun, cells, is_ruler, paragraphs, size_of};
use crate::board::tiling::BoardSize;
use crate::check::read::ReadError;
use crate::check::read::grid::{CELLS_IN_BRICK, ValueGrid};
use crate::check::read::lines::{InputLine, Splitting, offset, tokens};
use crate::text::Phrase;

/// The labels of the largest board have up to this many digits.
const MAX_LABEL_DIGITS: usize = 7;

/// Returns the rows of `run`, plus a first or last row that shares its line with prose.
pub fn rows_of<'a>(run: LineRun<'a>, expected: Option<BoardSize>) -> Vec<InputLine<'a>> {
    let mut rows = without_titles(run.rows).to_vec();
    if rows[0].has_prose() {
        return rows;
    }
    if starts_with_echo(&rows, run.before, expected) {
        rows.remove(0);
    }
    let width = rows[0].count;
    let last_row =
        run.after.first().filter(|line| line.has_prose()).and_then(InputLine::before_prose);
    rows.extend(last_row.filter(|line| {
        let last = &rows[rows.len() - 1];
        line.count == width
            && !is_title(line, last)
            && (rows.len() < width || (width > 2 && last.adjoins(line)))
    }));
    if let Some(first_row) = row_behind_prompt(&rows, run.before, expected) {
        rows.insert(0, first_row);
    }
    rows
}

/// Drops from each end the titles and rules that happen to have as many parts as a row has values.
fn without_titles<'a, 'text>(mut rows: &'a [InputLine<'text>]) -> &'a [InputLine<'text>] {
    // A line near the middle shows what a real row looks like.
    let model = rows[rows.len() / 2];
    let is_dropped = |line: &InputLine, neighbour: &InputLine, height: usize| {
        let shares_label =
            || line.tokens().zip(neighbour.tokens()).any(|(token, other)| token == other);
        let shares_word =
            || line.words().zip(neighbour.words()).any(|(token, other)| token == other);
        (is_title(line, &model) && !shares_word())
            || (height > line.count && line.is_spaced_rule())
            || (line.has_words_of_prose() && !shares_label())
    };
    while rows.len() > 1 && is_dropped(&rows[0], &rows[1], rows.len()) {
        rows = &rows[1..];
    }
    while let [.., neighbour, last] = rows
        && is_dropped(last, neighbour, rows.len())
    {
        rows = &rows[..rows.len() - 1];
    }
    rows
}

/// Whether `line` has several different words, while `model`, a typical row, has at most one word.
pub fn is_title(line: &InputLine, model: &InputLine) -> bool {
    let first_word = line.words().next();
    line.words().any(|word| Some(word) != first_word) && model.words().nth(1).is_none()
}

/// Whether `line` could be an echo of a program's input: a size and a cell of a board of `side`.
pub fn could_be_input(line: &InputLine, side: usize) -> bool {
    let is_small = |token: &str| token.parse().is_ok_and(|number: usize| number <= side);
    line.count <= 3 && line.tokens().all(is_small)
}

/// Whether the first of `rows` is an echo of the defect's row and column. That echo is as wide as a
/// 2×2 board, so it is recognised by the echo of the size on the line before it.
fn starts_with_echo(rows: &[InputLine], before: &[InputLine], expected: Option<BoardSize>) -> bool {
    let follows_size = before.last().is_some_and(|line| matches!(line.values.trim(), "1" | "2"));
    // If exactly one row is above the supposed size, that line is the broken second row of a 5×2.
    let rows_above = before.iter().rev().skip(1).take(2);
    let is_inside_board =
        rows_above.take_while(|row| row.count == 2 && !row.has_prose()).count() == 1;
    follows_size
        && !is_inside_board
        && size_of(rows) == BoardSize { rows: 3, cols: 2 }
        && expected != Some(size_of(rows))
        && could_be_input(&rows[0], 2)
        && cells(&rows[1..], 0, expected).doubtful_mark().is_none()
}

/// Returns the board's first row, if it follows a prompt on the line before `rows`.
fn row_behind_prompt<'a>(
    rows: &[InputLine<'a>],
    before: &[InputLine<'a>],
    expected: Option<BoardSize>,
) -> Option<InputLine<'a>> {
    let (line, earlier) = before.split_last()?;
    let width = rows[0].count;
    let row = match line.count.checked_sub(width)? {
        0 => *line,
        spare => line.starting_at(offset(line.text, line.written_tokens().nth(spare)?)),
    };
    // Numbers alone are not a prompt: they mean that the row has too many values.
    let has_prompt = row.prose().contains(|c: char| !c.is_ascii_digit() && !" \t,;|-[".contains(c));
    if !has_prompt || row.count != width || is_title(&row, &rows[0]) {
        return None;
    }

    let makes_boards = |added: usize| {
        [paragraphs(rows)[0].len(), rows.len()].into_iter().any(|height| {
            let size = BoardSize { rows: (height + added) as u64, cols: width as u64 };
            size.rows.is_multiple_of(size.cols) || Some(size) == expected
        })
    };
    let completes_tiling = || {
        let grid = cells(&[&[row], rows].concat(), 0, None);
        grid.cell_count() > CELLS_IN_BRICK && grid.is_whole()
    };
    // A line with a row's number of values is a row, unless it answers the prompt or ends a trace.
    let ends_trace = earlier.last().is_some_and(|other| other.has_prose() && other.count == width);
    let is_plainly_row = line.count == width
        && !ends_trace
        && row.words().next().is_none()
        && row.tokens().all(|token| !token.contains('.'))
        && !could_be_input(&row, rows.len().max(width));
    let is_row = (makes_boards(1) && !makes_boards(0))
        || (row.adjoins(&rows[0]) && (is_plainly_row || completes_tiling()));
    is_row.then_some(row)
}

/// Checks the lines just before and after `run`. A ragged row there makes the adjacent grid an
/// error, and any other line of values gets a note.
pub fn check_neighbouring_lines(
    grids: &mut [ValueGrid],
    run: LineRun,
    expected: Option<BoardSize>,
) {
    if let Some(grid) = grids.first_mut() {
        check_side(grid, &run.rows[0], run.before.iter().rev(), expected);
    }
    if let Some(grid) = grids.last_mut() {
        check_side(grid, &run.rows[run.rows.len() - 1], run.after.iter(), expected);
    }
}

/// Looks at the lines that lead `outwards` from `edge`, which is the first or last row of `grid`.
fn check_side<'a>(
    grid: &mut ValueGrid,
    edge: &InputLine,
    mut outwards: impl Iterator<Item = &'a InputLine<'a>>,
    expected: Option<BoardSize>,
) {
    let Some(line) = outwards.next().filter(|line| !grid.lines.contains(&line.number)) else {
        return;
    };
    // A row with one word in place of a value is still a row, and not prose.
    let row = if line.has_prose() { line.without_prose(Splitting::Separators) } else { *line };
    let is_like_row = !line.prose().contains([':', '='])
        && (!row.has_words_of_prose() || (row.count == edge.count && row.words().count() == 1))
        && !is_title(&row, edge)
        && !row.is_spaced_rule()
        && !(row.count > 3 && is_ruler(row.tokens()));
    if !is_like_row || !line.adjoins(edge) {
        return;
    }
    let width = edge.count;
    let is_ragged = if let Some(problem) = &grid.problem {
        match *problem {
            ReadError::NotSquare { rows, cols, .. } => rows < cols,
            ReadError::ExtraRow { rows, cols, .. } => rows < cols && 2 * row.count > width,
            _ => false,
        }
    } else if !grid.is_whole() {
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
    } else if !line.has_prose() && row.words().next().is_none() {
        grid.reading.notes.push(Phrase::NoteStrayLine { line: line.number });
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
