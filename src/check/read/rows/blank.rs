//! Repairs the row of a square board whose defect is printed as a blank or a long word.
//!
//! A blank leaves its row one value short, and a word makes the row look like prose. Either is
//! taken for a cell only if the row and the full rows around it then make exactly a square.

use crate::check::read::lines::{InputLine, OddCell, Splitting, offset, tokens};

/// Repairs each row in `lines` that has a blank or a word for a cell.
pub fn fill_in(lines: &mut [InputLine]) {
    for index in 0..lines.len() {
        if let Some(row) = with_word(lines, index).or_else(|| with_blank(lines, index)) {
            lines[index] = row;
        }
    }
}

/// Tries to read the line at `index` as a row of numbers with one word among them.
fn with_word<'a>(lines: &[InputLine<'a>], index: usize) -> Option<InputLine<'a>> {
    let line = &lines[index];
    // A prompt that runs into the first value is not a separate word, so it cannot be a cell.
    let has_prompt = tokens(line.text).any(|token| token.len() > 1 && token.contains([':', '=']))
        || line.values.starts_with(|c: char| c.is_alphanumeric() || c == '-');
    if !line.has_prose() || has_prompt {
        return None;
    }
    let row = line.without_prose(Splitting::Separators);
    let numbers = row.tokens().filter(|token| token.parse::<i64>().is_ok()).count();
    if numbers == 0 || numbers + 1 != row.count {
        return None;
    }
    other_rows(lines, index, &row, row.count)?;
    Some(row.with_odd_cell(OddCell::Word))
}

/// Tries to read the line at `index` as a row with a blank cell.
fn with_blank<'a>(lines: &[InputLine<'a>], index: usize) -> Option<InputLine<'a>> {
    let row = &lines[index];
    if row.count == 0 {
        return None;
    }
    let others = other_rows(lines, index, row, row.count + 1)?;
    let col =
        column_of_gap(row, &others).or_else(|| was_trimmed(row, &others).then_some(row.count))?;
    Some(row.with_odd_cell(OddCell::Blank { col }))
}

/// The lines of `side` values around `row`, which is at `index`, if they make a square with it.
fn other_rows<'a>(
    lines: &[InputLine<'a>],
    index: usize,
    row: &InputLine,
    side: usize,
) -> Option<Vec<InputLine<'a>>> {
    let is_full = |line: &InputLine| line.count == side && (side == 2 || !line.is_spaced_rule());
    // Blank lines usually separate two boards, but they may also stand inside one.
    [false, true].into_iter().find_map(|crosses_gaps| {
        let goes_on = |upper: &InputLine, lower: &InputLine| {
            !lower.has_prose() && (crosses_gaps || upper.adjoins(lower))
        };
        let at = |place: usize| if place == index { row } else { &lines[place] };
        let reaches_up = |&place: &usize| is_full(at(place)) && goes_on(at(place), at(place + 1));
        let reaches_down = |&place: &usize| is_full(at(place)) && goes_on(at(place - 1), at(place));
        let mut first = (0..index).rev().take(side).take_while(reaches_up).last().unwrap_or(index);
        let last = (index + 1..lines.len()).take(side).take_while(reaches_down).last();
        let last = last.unwrap_or(index);
        // If there is one line too many and the first has a prompt, that line is the user's answer.
        if last - first == side && first < index && lines[first].has_prose() {
            first += 1;
        }
        (last - first + 1 == side)
            .then(|| [&lines[first..index], &lines[index + 1..=last]].concat())
    })
}

/// Finds the column of the blank: the place where the gap in `row` (at its start, at its end or
/// between values) most exceeds the widest such gap in the `others`.
fn column_of_gap(row: &InputLine, others: &[InputLine]) -> Option<usize> {
    let spacing = Spacing::of(row);
    let most = |room: fn(Spacing) -> usize| others.iter().map(Spacing::of).map(room).max();
    // Spaces after a prompt partly belong to it, so a row with a prompt is only a last resort.
    let unprompted = others.iter().filter(|other| !other.has_prose() || others.len() == 1);
    let usual_leading = unprompted.map(|other| Spacing::of(other).leading).max()?;
    let usual_trailing = most(|room| room.trailing)?;
    let usual_widest = most(|room| room.widest)?;
    let gaps = [
        Gap { col: 0, excess: spacing.leading.saturating_sub(usual_leading) },
        Gap { col: row.count, excess: spacing.trailing.saturating_sub(usual_trailing) },
        Gap { col: spacing.after_widest, excess: spacing.widest.saturating_sub(usual_widest) },
    ];
    gaps.into_iter().filter(|gap| gap.excess > 0).max_by_key(|gap| gap.excess).map(|gap| gap.col)
}

/// Whether `row` had its blank at the end of the line, where editors and programs trim it off.
fn was_trimmed(row: &InputLine, others: &[InputLine]) -> bool {
    let is_closed = row.text.trim_end_matches([',', ' ']).ends_with(']');
    // A line `1` above a line `1 1` could also be a program's input.
    let is_number = |token: &str| token.parse::<i64>().is_ok();
    let could_be_input =
        row.count == 1 && row.number < others[0].number && row.tokens().all(is_number);
    // If another cell marks the defect, then this row has simply lost a value.
    let values = || others.iter().chain([row]).flat_map(InputLine::tokens);
    let is_marked = |mark| values().filter(|&value| value == mark).count() == 1;
    (row.count + 1).is_power_of_two()
        && !is_closed
        && !could_be_input
        && !["0", "-1"].into_iter().any(is_marked)
}

/// A possible column for the blank, and how many bytes wider than usual the gap there is.
struct Gap {
    col: usize,
    excess: usize,
}

/// The widths of the gaps around the values of a row, in bytes.
#[derive(Default)]
struct Spacing {
    leading: usize,
    trailing: usize,
    /// The widest gap between two values.
    widest: usize,
    /// How many values come before that gap.
    after_widest: usize,
}

impl Spacing {
    fn of(row: &InputLine) -> Self {
        let mut spacing = Self::default();
        let mut end = 0;
        for (index, token) in row.written_tokens().enumerate() {
            let start = offset(row.values, token);
            let gap = start - end;
            if index == 0 {
                // A prompt usually ends with a space of its own.
                spacing.leading = gap.saturating_sub(usize::from(row.has_prose()));
            } else if gap > spacing.widest {
                spacing.widest = gap;
                spacing.after_widest = index;
            }
            end = start + token.len();
        }
        Self { trailing: row.values.len() - end, ..spacing }
    }
}
