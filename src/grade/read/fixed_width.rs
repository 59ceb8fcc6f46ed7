//! Reads values that touch because they fill their columns. A board is square, so the number of
//! rows and their length leave only one possible width.

use super::candidate::Candidate;
use super::lines::{InputLine, offset};
use super::{MAX_SIDE, ReadError, square_board};
use crate::grade::read::Note;

/// Lines of prose do not fall into a square of this side by chance.
const MIN_CERTAIN_SIDE: usize = 8;

/// Reads the board in `lines`; `None` if they are not such a board.
pub fn read(lines: &[InputLine]) -> Option<Result<Candidate, ReadError>> {
    let grid = among_numbers(lines).or_else(|| among_letters(lines))?;
    if grid.side() > MAX_SIDE {
        return Some(Err(ReadError::TooLarge));
    }
    let first = line_of(grid.rows[0], lines)?;
    let last = line_of(grid.rows[grid.side() - 1], lines)?;
    let board = square_board(grid.side(), grid.fields());
    let note = Note::FixedWidth { width: grid.column_width };
    let is_set_apart = grid.side() >= MIN_CERTAIN_SIDE;
    Some(Ok(Candidate { is_set_apart, ..Candidate::new(board, first..=last, vec![note]) }))
}

/// Every such board in `lines`. If they are not just one, lines of equal length are tried together.
pub fn candidates(lines: &[InputLine]) -> Vec<Candidate> {
    let mut candidates = squares(lines);
    // Behind a prompt, the start of a first row is a guess, and 2×2 is too small to bear it out.
    let starts_with_prose = |candidate: &Candidate| {
        let first = lines.partition_point(|line| line.number < *candidate.lines.start());
        lines[first].has_prose()
    };
    candidates.retain(|candidate| candidate.side() > 2 || !starts_with_prose(candidate));
    candidates
}

fn squares(lines: &[InputLine]) -> Vec<Candidate> {
    if let Some(Ok(only)) = read(lines)
        && only.is_mostly_covered()
        && lines.len() < 2 * only.side()
    {
        return vec![only];
    }
    let goes_on = |line: &InputLine, next: &InputLine| {
        next.number == line.number + 1
            && line.text.len() == next.text.len()
            && line.has_alphanumeric() == next.has_alphanumeric()
    };
    let mut candidates = Vec::new();
    let mut start: usize = 0;
    for alike in lines.chunk_by(goes_on) {
        let end = start + alike.len();
        // The first row may stand behind a prompt, on the line before.
        let with_prompt = &lines[start.saturating_sub(1)..end];
        if alike.len() > 1 {
            let found = [alike, with_prompt].into_iter().filter_map(|rows| read(rows)?.ok());
            candidates.extend(found.take(1));
        }
        start = end;
    }
    candidates
}

/// The number of the one of `lines` that `row` is a slice of.
fn line_of(row: &str, lines: &[InputLine]) -> Option<usize> {
    let place = |part: &str| offset(lines[0].text, part);
    lines.iter().rfind(|line| place(line.text) <= place(row)).map(|line| line.number)
}

/// Finds rows of numbers: the lines without prose that are over half as long as the longest.
fn among_numbers<'a>(lines: &[InputLine<'a>]) -> Option<FixedWidthGrid<'a>> {
    let values = |line: &InputLine<'a>| line.values.trim_end();
    let longest =
        lines.iter().filter(|line| !line.has_prose()).map(|line| values(line).len()).max()?;
    let is_long = |line: &InputLine<'a>| 2 * values(line).len() > longest;
    let is_row = |line: &InputLine<'a>| !line.has_prose() && is_long(line);
    let first = lines.iter().position(is_row)?;
    let last = lines.iter().rposition(is_row)?;
    let mut rows: Vec<_> = lines[first..=last].iter().map(values).collect();

    // The last row may run into a farewell.
    if let Some(after) = lines.get(last + 1).map(InputLine::before_prose)
        && is_long(&after)
    {
        rows.push(values(&after));
    }
    // The first row may stand behind a prompt, where it is the end of the line.
    if let Some(before) = lines[..first].last()
        && before.has_prose()
        && is_long(before)
    {
        let text = values(before);
        let first_row = text.get(text.len().saturating_sub(longest)..).unwrap_or(text);
        let mut with_first_row = vec![first_row];
        with_first_row.extend(&rows);
        if let Some(grid) = FixedWidthGrid::fitted_to(with_first_row) {
            return Some(grid);
        }
    }
    FixedWidthGrid::fitted_to(rows)
}

/// Finds rows such as `AABB`, which look like words: as many lines as each has characters.
fn among_letters<'a>(lines: &[InputLine<'a>]) -> Option<FixedWidthGrid<'a>> {
    let length = |line: &InputLine| line.text.trim().len();
    let largest_square = lines
        .chunk_by(|line, next| length(line) == length(next))
        .filter(|alike| alike.len() == length(&alike[0]))
        .max_by_key(|square| square.len())?;
    FixedWidthGrid::fitted_to(largest_square.iter().map(|line| line.text.trim()).collect())
}

/// Rows of text, each to be cut into as many columns as there are rows.
struct FixedWidthGrid<'a> {
    rows: Vec<&'a str>,
    column_width: usize,
}

impl<'a> FixedWidthGrid<'a> {
    /// The way to cut `rows` into a square of values, if there is one.
    fn fitted_to(rows: Vec<&'a str>) -> Option<Self> {
        let side = rows.len();
        if side < 2 || !rows.iter().all(|row| row.is_ascii()) {
            return None;
        }
        let longest = rows.iter().map(|row| row.len()).max()?;

        // If the length is no multiple of the side, what is left over may be an indent.
        let indent = " ".repeat(longest % side);
        let unindented: Option<Vec<_>> = rows.iter().map(|row| row.strip_prefix(&indent)).collect();
        if let Some(rows) = unindented {
            let grid = Self { rows, column_width: longest / side };
            if grid.is_plausible() {
                return Some(grid);
            }
        }
        // Or else the last column is left-aligned, and has lost its padding.
        let grid = Self { rows, column_width: longest.div_ceil(side) };
        grid.is_plausible().then_some(grid)
    }

    fn side(&self) -> usize {
        self.rows.len()
    }

    /// Whether every row reaches the last column, and every field holds one value.
    fn is_plausible(&self) -> bool {
        let last_column_start = (self.side() - 1) * self.column_width;
        self.column_width > 0
            && self.rows.iter().all(|row| row.len() > last_column_start)
            && self.fields().all(|field| !field.contains([' ', '\t', ',', ';', '|']))
            // One blank field can be the defect; more are a sign of the wrong width.
            && self.fields().filter(|field| field.is_empty()).count() <= 1
    }

    /// Every field without its padding, in reading order.
    fn fields(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().flat_map(move |row| (0..self.side()).map(move |col| self.field(row, col)))
    }

    fn field(&self, row: &'a str, col: usize) -> &'a str {
        let start = col * self.column_width;
        let end = (start + self.column_width).min(row.len());
        row.get(start..end).unwrap_or("").trim()
    }
}
