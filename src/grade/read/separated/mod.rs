//! Finds the square of separated values among the other lines of a file.
//!
//! The search goes by *stretches*: consecutive lines that have the same number of values. A
//! stretch is trimmed or extended until it is square.

mod misfit;
mod rulers;
mod several;
mod windows;

use std::ops::Range;

use super::candidate::Candidate;
use super::lines::InputLine;
use super::{MAX_SIDE, ReadError, square_board};
use crate::grade::read::Note;
use rulers::Rulers;
pub use several::{candidates, ensure_no_remnant};

/// The lines just outside a stretch.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    before: Option<InputLine<'a>>,
    after: Option<InputLine<'a>>,
}

impl<'a> Surroundings<'a> {
    fn of(lines: &[InputLine<'a>], stretch: &Range<usize>) -> Self {
        Self {
            before: lines[..stretch.start].last().copied(),
            after: lines.get(stretch.end).copied(),
        }
    }

    /// Those that hold only values, and so might have been meant as rows.
    fn without_prose(self) -> impl Iterator<Item = InputLine<'a>> {
        [self.before, self.after].into_iter().flatten().filter(|line| !line.has_prose())
    }
}

/// Reads the largest stretch in `lines` as a board, or says why it is none.
pub fn read(lines: &[InputLine]) -> Result<Candidate, ReadError> {
    let stretches = stretches(lines);
    let largest = stretches
        .iter()
        .max_by_key(|&stretch| {
            // A single line of prose is the last choice, however many values it has.
            let is_lone_prose = stretch.len() == 1 && lines[stretch.start].has_prose();
            (!is_lone_prose, stretch.len() * lines[stretch.start].count)
        })
        .ok_or(ReadError::NoBoard)?;
    read_stretch(lines, largest.clone())
}

/// The rows of each stretch without its titles, whatever shape they make. A blank line parts two.
pub fn grids<'a, 'text>(lines: &'a [InputLine<'text>]) -> Vec<&'a [InputLine<'text>]> {
    let mut grids = Vec::new();
    for stretch in stretches(lines) {
        let width = lines[stretch.start].count;
        let rows = &lines[without_titles(lines, stretch, width)];
        // Where a blank or ruled line follows every row, it parts nothing.
        let gap = |pair: &[InputLine]| pair[1].number - pair[0].number;
        let usual_gap = rows.windows(2).map(gap).min().unwrap_or(1);
        grids.extend(rows.chunk_by(|row, next| next.number - row.number == usual_gap));
    }
    grids
}

/// The stretches that have any values, as ranges of `lines`.
fn stretches(lines: &[InputLine]) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for alike in lines.chunk_by(|line, next| line.count == next.count) {
        let end = start + alike.len();
        if alike[0].count > 0 {
            stretches.push(start..end);
        }
        start = end;
    }
    stretches
}

/// Reads the board that lies in and around `stretch`.
fn read_stretch(lines: &[InputLine], stretch: Range<usize>) -> Result<Candidate, ReadError> {
    let width = lines[stretch.start].count;
    // A row may have one value more than the board has columns: its own number.
    if width > MAX_SIDE + 1 {
        return Err(ReadError::TooLarge);
    }
    let stretch = without_titles(lines, stretch, width);
    let surroundings = Surroundings::of(lines, &stretch);
    let rows = with_rows_in_prose(&lines[stretch], surroundings, width);

    let Some(rulers) = Rulers::find(&rows, width) else {
        return Err(misfit::explain(&rows, surroundings));
    };
    let side = rulers.board_side(width);
    if side == 1 && !is_lone_mark(lines) {
        return Err(ReadError::NoBoard);
    }
    if side > MAX_SIDE {
        return Err(ReadError::TooLarge);
    }

    let mut notes = Vec::from_iter(rulers.note());
    for line in surroundings.without_prose().filter(|line| word_count(line) == 0) {
        notes.push(Note::StrayLine { line: line.number });
    }
    // Rulers and the answers to prompts come first, so the board is in the bottom right corner.
    let board_rows = &rows[rows.len() - side..];
    let values = board_rows.iter().flat_map(|row| row.tokens().skip(row.count - side));
    let numbers = rows[0].number..=rows[rows.len() - 1].number;
    // A trace has prose on every line, where a board has it at most on its first and last.
    let is_set_apart = !board_rows[side / 2].has_prose();
    Ok(Candidate { is_set_apart, ..Candidate::new(square_board(side, values), numbers, notes) })
}

/// Drops from each end of `stretch` the titles that happen to have as many words as a row has values.
fn without_titles(lines: &[InputLine], mut stretch: Range<usize>, width: usize) -> Range<usize> {
    // A line near the middle shows what a real row looks like.
    let centre = stretch.start + stretch.len() / 2;
    let upper_half = &lines[stretch.start..=centre];
    let model = upper_half.iter().rfind(|line| !line.has_prose()).unwrap_or(&lines[centre]);
    let has_twins = |line: &InputLine| {
        line.tokens().zip(line.tokens().skip(1)).any(|(left, right)| left == right)
    };
    // A row of a 2×2 board may be one word twice, which no title is.
    let has_odd_words = |line: &InputLine| {
        word_count(line) > 1 && word_count(model) <= 1 && !(width == 2 && has_twins(line))
    };
    let has_odd_prose = |line: &InputLine| line.has_prose() && !model.has_prose();

    while stretch.len() > 1 {
        let first = &lines[stretch.start];
        // The first row may stand behind a prompt, so prose alone drops only a line that is spare.
        let is_spare = stretch.len() > width;
        let is_title = has_odd_words(first) || (is_spare && has_odd_prose(first));
        if !is_title {
            break;
        }
        stretch.start += 1;
    }
    while stretch.len() > 1 {
        let last = &lines[stretch.end - 1];
        let is_title = has_odd_words(last) || has_odd_prose(last);
        if !is_title {
            break;
        }
        stretch.end -= 1;
    }
    stretch
}

/// The lines of a stretch and, while they are too few, the rows that share a line with prose.
fn with_rows_in_prose<'a>(
    stretch: &[InputLine<'a>],
    surroundings: Surroundings<'a>,
    width: usize,
) -> Vec<InputLine<'a>> {
    let mut rows = stretch.to_vec();
    // The first row may follow prompts and their answers.
    if rows.len() < width
        && let Some(before) = surroundings.before
        && before.has_prose()
        && before.count > width
        && word_count(&before) < width
    {
        rows.insert(0, before);
    }
    // The last row may run into a farewell.
    if rows.len() < width
        && let Some(after) = surroundings.after
        && after.has_prose()
    {
        let last_row = after.before_prose();
        if last_row.count == width {
            rows.push(last_row);
        }
    }
    rows
}

/// How many of the values on `line` have a letter in them.
fn word_count(line: &InputLine) -> usize {
    line.tokens().filter(|token| token.contains(char::is_alphabetic)).count()
}

/// Whether the input is just a usual mark for the defect. Any other single value is more likely a
/// stray number than a 1×1 board.
fn is_lone_mark(lines: &[InputLine]) -> bool {
    matches!(lines, [only] if matches!(only.text.trim(), "0" | "-1" | "X"))
}
