//! Decides where the rows of a run begin and end, among titles, prompts and farewells.

use super::{LineRun, cells, paragraphs};
use crate::board::tiling::BoardSize;
use crate::grade::read::grid::CELLS_IN_BRICK;
use crate::grade::read::lines::{InputLine, offset};

/// The lines of `run` that are rows, with any row that shares its line with prose.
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
            || line.tokens().zip(neighbour.tokens()).any(|(own, other)| own == other);
        let shares_word = || line.words().zip(neighbour.words()).any(|(own, other)| own == other);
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

/// Whether `line` has several different words, where a row such as `model` has numbers.
pub fn is_title(line: &InputLine, model: &InputLine) -> bool {
    let first_word = line.words().next();
    line.words().any(|word| Some(word) != first_word) && model.words().nth(1).is_none()
}

/// Whether `line` could repeat a program's input, which is a size and a cell of a board of `side`.
pub fn could_be_input(line: &InputLine, side: usize) -> bool {
    let is_small = |token: &str| token.parse().is_ok_and(|number: usize| number <= side);
    line.count <= 3 && line.tokens().all(is_small)
}

/// The echo of a defect's row and column is as wide as a 2×2 board. It is told from a row by the
/// echo of the size, on the line before it.
fn starts_with_echo(rows: &[InputLine], before: &[InputLine], expected: Option<BoardSize>) -> bool {
    let follows_size = before.last().is_some_and(|line| matches!(line.values.trim(), "1" | "2"));
    // Between one row and three more, that line is the broken second row of a 5×2.
    let rows_above = before.iter().rev().skip(1).take(2);
    let is_inside_board =
        rows_above.take_while(|row| row.count == 2 && !row.has_prose()).count() == 1;
    follows_size
        && !is_inside_board
        && super::size_of(rows) == BoardSize { rows: 3, cols: 2 }
        && expected != Some(super::size_of(rows))
        && could_be_input(&rows[0], 2)
        && cells(&rows[1..], 0, expected).doubtful_mark().is_none()
}

/// The end of the line before `rows`, if that is their first row and stands behind a prompt.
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
    // Numbers alone are no prompt: that row has too many values.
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
    // A line with just as many values is a row, unless it answers the prompt or ends a trace.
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
