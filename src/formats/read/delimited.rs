//! Reads a grid whose defect is an empty field or a whole word, which elsewhere would be a missing
//! value or prose. Exactly one cell may be like that.

use super::lines::{Line, tokens};
use super::{Board, MOST_SIDE, Reading};

/// `None` if the lines are not such a board.
pub fn read(lines: &[Line]) -> Option<Reading> {
    let side = lines
        .iter()
        .filter(|line| !line.has_prose())
        .map(|line| line.count)
        .max()
        .filter(|&side| (2..=MOST_SIDE).contains(&side))?;
    let is_plain = |line: &Line| !line.has_prose() && line.count == side;
    let (first, last) = (lines.iter().position(is_plain)?, lines.iter().rposition(is_plain)?);
    // The odd row is among the plain ones, or just before or after them.
    let mut starts = (last + 1).saturating_sub(side)..=first;
    starts.find_map(|start| {
        let rows = lines.get(start..start + side)?;
        let [odd] = rows.iter().filter(|line| !is_plain(line)).collect::<Vec<_>>()[..] else {
            return None;
        };
        let odd_values = with_word(odd, side).or_else(|| with_gap(odd, &lines[first], side))?;
        let values = rows.iter().flat_map(|line| {
            if is_plain(line) { tokens(line.values).collect() } else { odd_values.clone() }
        });
        let note = format!("The word or empty field on line {} is taken as a cell.", odd.number);
        Some(Reading::of_grid(Board::from_values(side, values), vec![note]))
    })
}

fn with_word<'a>(line: &Line<'a>, side: usize) -> Option<Vec<&'a str>> {
    let values: Vec<_> = tokens(line.text).collect();
    let numbers = values.iter().filter(|value| value.parse::<i64>().is_ok()).count();
    (values.len() == side && numbers + 1 == side && !line.text.contains([':', '=']))
        .then_some(values)
}

/// Split like `plain`, whose empty fields are borders and not cells.
fn with_gap<'a>(line: &Line<'a>, plain: &Line, side: usize) -> Option<Vec<&'a str>> {
    [',', ';', '\t', '|'].into_iter().find_map(|delimiter| {
        let fields = line
            .text
            .split(delimiter)
            .zip(plain.text.split(delimiter))
            .filter(|(_, model)| tokens(model).next().is_some());
        let values: Vec<_> = fields.map(|(field, _)| tokens(field).next().unwrap_or("")).collect();
        (values.len() == side && !line.has_prose() && line.count + 1 == side).then_some(values)
    })
}
