//! Reads values that touch because they fill their columns. A board is square, so the number of
//! rows and their length leave only one possible width.

use super::lines::InputLine;
use super::{MAX_SIDE, ReadError, Reading, square_board};

/// Reads the board in `lines`; `None` if they are not such a board.
pub fn read(lines: &[InputLine]) -> Option<Result<Reading, ReadError>> {
    let grid = among_numbers(lines).or_else(|| among_letters(lines))?;
    if grid.side() > MAX_SIDE {
        return Some(Err(ReadError::TooLarge));
    }
    let note = format!(
        "The values are not all separated, so they are read in columns {} wide.",
        grid.column_width
    );
    Some(Ok(Reading::of_grid(square_board(grid.side(), grid.fields()), vec![note])))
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
