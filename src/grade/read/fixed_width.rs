//! Cuts lines into columns where numbers touch because they fill them. A board is square, so the
//! number of rows and their length leave only one possible width.

use super::lines::InputLine;

/// Left-aligned rows that have lost their padding differ in length by up to this much.
const MAX_LOST_PADDING: usize = 4;
/// Shorter rows must all have the same length, or any few short lines would count as rows.
const MIN_TRIMMED_LENGTH: usize = 16;

/// Those of `lines` that fall into columns of one width, each set to be split in that way.
pub fn lines<'a>(lines: &[InputLine<'a>]) -> Vec<InputLine<'a>> {
    let is_alike = |line: &InputLine, next: &InputLine| {
        let difference = line.text.len().abs_diff(next.text.len());
        let is_long = line.text.len() >= MIN_TRIMMED_LENGTH;
        !line.has_prose()
            && !next.has_prose()
            && (difference == 0 || (is_long && difference <= MAX_LOST_PADDING))
    };
    let mut cut = Vec::new();
    let mut end = 0;
    for rows in lines.chunk_by(is_alike) {
        let before = lines[..end].last();
        end += rows.len();
        if rows.len() > 1 {
            cut.extend(in_columns(before, rows, lines.get(end)).unwrap_or_default());
        }
    }
    cut
}

/// Cuts `rows`, and any row that shares the line `before` or `after` them with prose.
fn in_columns<'a>(
    before: Option<&InputLine<'a>>,
    rows: &[InputLine<'a>],
    after: Option<&InputLine<'a>>,
) -> Option<Vec<InputLine<'a>>> {
    let length = rows.iter().map(|row| row.text.trim_end().len()).max()?;
    let first_row = before.filter(|line| line.has_prose()).and_then(|line| {
        let start = line.text.trim_end().len().checked_sub(length)?;
        (start >= line.prose().len() && line.text.is_char_boundary(start))
            .then(|| line.starting_at(start))
    });
    let last_row = after
        .filter(|line| line.has_prose())
        .and_then(InputLine::before_prose)
        .filter(|row| row.values.len() + MAX_LOST_PADDING >= length && row.count > 0);
    let is_separated = |side| rows.iter().all(|row| row.count == side);
    let rows: Vec<_> = first_row.into_iter().chain(rows.iter().copied()).chain(last_row).collect();

    // The rows may be one board, one with a row too many or too few, or several boards.
    let height = rows.len();
    let stacked = (2..=height.trailing_zeros()).rev().map(|k| 1 << k);
    let near =
        [height - 1, height + 1].into_iter().filter(|side| *side > 2 && side.is_power_of_two());
    [height].into_iter().chain(near).chain(stacked).find_map(|side| {
        if is_separated(side) {
            return None;
        }
        // What is left over may be an indent. Or else the last column has lost its padding.
        cut(&rows, side, length / side, length % side)
            .or_else(|| cut(&rows, side, length.div_ceil(side), 0))
    })
}

/// `rows` in `side` columns of `width` after an `indent`, if every field then holds one value.
fn cut<'a>(
    rows: &[InputLine<'a>],
    side: usize,
    width: usize,
    indent: usize,
) -> Option<Vec<InputLine<'a>>> {
    let cut_row = |row: &InputLine<'a>| {
        let (margin, values) = row.values.trim_end().split_at_checked(indent)?;
        let is_plain = width > 1 && values.is_ascii() && margin.trim().is_empty();
        let row = is_plain.then(|| row.in_columns(values, width))?;
        let has_single_values =
            row.tokens().all(|field| !field.contains([' ', '\t', ',', ';', '|']));
        // Two short rows can be cut in the middle of a -1, and still have one value in each field.
        let has_cut_number = side == 2 && row.tokens().any(|field| field == "-");
        (row.count == side && has_single_values && !has_cut_number).then_some(row)
    };
    let rows: Vec<_> = rows.iter().map(cut_row).collect::<Option<_>>()?;
    // One blank field on a board can be its defect; more are a sign of the wrong width.
    let blanks = rows.iter().flat_map(InputLine::tokens).filter(|field| field.is_empty()).count();
    (blanks <= rows.len().div_ceil(side)).then_some(rows)
}
