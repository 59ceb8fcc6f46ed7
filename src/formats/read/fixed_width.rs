//! Reads values that touch because they fill their columns. A board is square, so the number of
//! rows and their length leave only one possible width.

use super::lines::Line;
use super::{Board, MOST_SIDE, ReadError, Reading};

/// `None` if the lines are not such a board.
pub fn read(lines: &[Line]) -> Option<Result<Reading, ReadError>> {
    let (side, width, fields) = among_numbers(lines).or_else(|| among_letters(lines))?;
    if side > MOST_SIDE {
        return Some(Err(ReadError::TooLarge));
    }
    let note =
        format!("The values are not all separated, so they are read in columns {width} wide.");
    let values = fields.into_iter().flat_map(|row| split(row, side, width));
    Some(Ok(Reading::of_grid(Board::from_values(side, values), vec![note])))
}

/// The side, the width of a column, and the rows.
type Layout<'a> = (usize, usize, Vec<&'a str>);

fn among_numbers<'a>(lines: &[Line<'a>]) -> Option<Layout<'a>> {
    let length = |line: &Line| line.values.trim_end().len();
    let longest = lines.iter().filter(|line| !line.has_prose()).map(length).max()?;
    let is_row = |line: &Line| !line.has_prose() && 2 * length(line) > longest;
    let (first, last) = (lines.iter().position(is_row)?, lines.iter().rposition(is_row)?);
    // The last row may run into a farewell.
    let closing =
        lines.get(last + 1).map(Line::before_prose).filter(|line| 2 * length(line) > longest);
    let rows: Vec<_> =
        lines[first..=last].iter().chain(&closing).map(|line| line.values.trim_end()).collect();
    // The first row may stand behind a prompt.
    let prompted = lines[..first]
        .last()
        .filter(|line| line.has_prose() && 2 * length(line) > longest)
        .map(|line| {
            let values = line.values.trim_end();
            [values.get(values.len().saturating_sub(longest)..).unwrap_or(values)]
                .into_iter()
                .chain(rows.iter().copied())
                .collect()
        });
    prompted.and_then(layout).or_else(|| layout(rows))
}

/// Rows such as `AABB`, which look like words.
fn among_letters<'a>(lines: &[Line<'a>]) -> Option<Layout<'a>> {
    let runs = lines.chunk_by(|a, b| a.text.trim().len() == b.text.trim().len());
    let run =
        runs.filter(|run| run.len() == run[0].text.trim().len()).max_by_key(|run| run.len())?;
    layout(run.iter().map(|line| line.text.trim()).collect())
}

fn layout(rows: Vec<&str>) -> Option<Layout<'_>> {
    let (side, longest) = (rows.len(), rows.iter().map(|row| row.len()).max()?);
    if side < 2 || !rows.iter().all(|row| row.is_ascii()) {
        return None;
    }
    // What is left over is an indent, or else the padding of a left-aligned last column.
    let unindented: Option<Vec<_>> =
        rows.iter().map(|row| row.strip_prefix(&" ".repeat(longest % side))).collect();
    [
        unindented.map(|rows| (side, longest / side, rows)),
        Some((side, longest.div_ceil(side), rows)),
    ]
    .into_iter()
    .flatten()
    .find(fits)
}

fn fits((side, width, rows): &Layout) -> bool {
    let fields = || rows.iter().flat_map(|row| split(row, *side, *width));
    *width > 0
        && rows.iter().all(|row| row.len() > (side - 1) * width)
        && fields().all(|field| !field.contains([' ', '\t', ',', ';', '|']))
        // One blank column can be the defect; more are a sign of the wrong width.
        && fields().filter(|field| field.is_empty()).count() <= 1
}

fn split(row: &str, side: usize, width: usize) -> impl Iterator<Item = &str> {
    (0..side)
        .map(move |col| row.get(col * width..row.len().min((col + 1) * width)).unwrap_or("").trim())
}
