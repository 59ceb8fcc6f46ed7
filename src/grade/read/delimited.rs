//! Reads a grid whose defect is an empty field or a whole word, which elsewhere would be a missing
//! value or prose. Exactly one cell may be like that. Its row is called *odd* here, and the others
//! *plain*.

use super::candidate::Candidate;
use super::lines::{InputLine, tokens};
use super::{MAX_SIDE, square_board};
use crate::grade::read::Note;

/// The characters that can stand on both sides of an empty field.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// Reads the board in `lines`; `None` if they are not such a board.
pub fn read(lines: &[InputLine]) -> Option<Candidate> {
    let side = lines.iter().filter(|line| !line.has_prose()).map(|line| line.count).max()?;
    if !(2..=MAX_SIDE).contains(&side) {
        return None;
    }
    let first_plain = lines.iter().position(|line| is_plain(line, side))?;
    let last_plain = lines.iter().rposition(|line| is_plain(line, side))?;
    // The odd row is among the plain ones, or just before or after them.
    let earliest_start = (last_plain + 1).saturating_sub(side);
    (earliest_start..=first_plain)
        .find_map(|start| read_rows(lines.get(start..start + side)?, &lines[first_plain]))
}

fn is_plain(line: &InputLine, side: usize) -> bool {
    !line.has_prose() && line.count == side
}

/// Reads `rows` as the whole board, if just one of them is odd. `model` is a plain one.
fn read_rows(rows: &[InputLine], model: &InputLine) -> Option<Candidate> {
    let side = rows.len();
    let odd_rows: Vec<_> = rows.iter().filter(|row| !is_plain(row, side)).collect();
    let [odd] = odd_rows[..] else {
        return None;
    };
    let odd_values = values_with_word(odd, side).or_else(|| values_with_gap(odd, model, side))?;
    let values = rows.iter().flat_map(|row| {
        if is_plain(row, side) { tokens(row.values).collect() } else { odd_values.clone() }
    });
    let note = Note::OddCell { line: odd.number };
    let lines = rows[0].number..=rows[side - 1].number;
    Some(Candidate::new(square_board(side, values), lines, vec![note]))
}

/// The values of `row`, if they are numbers but for one word that is no prompt.
fn values_with_word<'a>(row: &InputLine<'a>, side: usize) -> Option<Vec<&'a str>> {
    let values: Vec<_> = tokens(row.text).collect();
    let numbers = values.iter().filter(|value| value.parse::<i64>().is_ok()).count();
    let has_prompt = row.text.contains([':', '=']);
    (values.len() == side && numbers == side - 1 && !has_prompt).then_some(values)
}

/// The values of `row`, if it is one short because a field is empty.
fn values_with_gap<'a>(
    row: &InputLine<'a>,
    model: &InputLine,
    side: usize,
) -> Option<Vec<&'a str>> {
    if row.has_prose() || row.count != side - 1 {
        return None;
    }
    DELIMITERS.into_iter().find_map(|delimiter| {
        let values: Vec<_> = row
            .text
            .split(delimiter)
            .zip(model.text.split(delimiter))
            // A field that is empty in a plain row too lies outside a border, and is no cell.
            .filter(|(_, model_field)| tokens(model_field).next().is_some())
            .map(|(field, _)| tokens(field).next().unwrap_or(""))
            .collect();
        (values.len() == side).then_some(values)
    })
}
