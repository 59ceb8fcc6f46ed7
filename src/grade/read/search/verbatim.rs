//! Finds boards whose labels would elsewhere be prose or separators, such as `upper-left` or `,`.
//!
//! Any text splits into such labels, so a square of them counts only if it is like a tiling.

use std::collections::HashSet;

use super::blank;
use crate::grade::read::candidate::Candidate;
use crate::grade::read::lines::{InputLine, Splitting, offset};
use crate::grade::read::separated;

/// The ways to split a line, in the order in which they are tried.
pub const SPLITTINGS: [Splitting; 3] =
    [Splitting::Separators, Splitting::Spaces, Splitting::Characters];

/// Longer lines are left alone, so that a large board of numbers is not split again and again.
const MAX_ROW_BYTES: usize = 2048;

/// The lines of `text` whose numbers are wanted, with nothing set apart as prose but a prompt
/// before a first row.
pub fn lines(
    text: &str,
    splitting: Splitting,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<InputLine<'_>> {
    let all: Vec<_> = (1..)
        .zip(text.lines())
        .filter(|&(number, line)| is_wanted(number) && line.len() <= MAX_ROW_BYTES)
        .map(|(number, line)| InputLine::verbatim(number, line, splitting))
        .filter(|line| line.count > 0)
        .collect();
    // Every row of a tiling shares a label with a row beside it, which prose seldom does.
    let could_be_row = |&index: &usize| {
        let neighbours = [all[..index].last(), all.get(index + 1)];
        neighbours.into_iter().flatten().any(|other| share_label(&all[index], other))
    };
    let mut lines: Vec<_> = (0..all.len()).filter(could_be_row).map(|index| all[index]).collect();
    for index in 0..lines.len() {
        if !ends_square(&lines[..=index])
            && let Some(row) = first_row(&lines[index], &lines[index + 1..])
        {
            lines[index] = row;
        }
    }
    if splitting == Splitting::Characters {
        lines.retain(is_run_together);
    }
    lines
}

/// Whether `candidate` has more cells that are no numbers than a defect would explain.
fn has_words(candidate: &Candidate) -> bool {
    let labels = candidate.reading.board.labels();
    labels.iter().filter(|label| label.number().is_none()).count() > 1
}

fn share_label<'a>(line: &InputLine<'a>, other: &InputLine<'a>) -> bool {
    let without_prompt = |token: &'a str| &token[end_of_prompt(token)..];
    let labels: HashSet<_> = line.tokens().map(without_prompt).collect();
    other.tokens().map(without_prompt).any(|label| labels.contains(label))
}

/// Whether the characters of `line` touch, but for a blank defect.
fn is_run_together(line: &InputLine) -> bool {
    let blanks = line.values.trim().matches(char::is_whitespace).count();
    blanks == 0 || (blanks == 1 && line.count > 2)
}

/// The boards in `lines`, which must come from [`lines`].
pub fn candidates(lines: &[InputLine]) -> Vec<Candidate> {
    let has_terse_prompt = |candidate: &Candidate| {
        let first = lines.partition_point(|line| line.number < *candidate.lines.start());
        lines[first].has_prose() && !lines[first].text.contains(':')
    };
    let mut candidates = separated::candidates(lines);
    candidates.extend(blank::candidates(lines));
    // A 2×2 of numbers has been read already, with the lines around it in view, unless
    // it stands behind a prompt such as `> `, which is no prose.
    candidates.retain(|candidate| {
        candidate.side() > 2 || has_words(candidate) || has_terse_prompt(candidate)
    });
    candidates.retain(Candidate::is_mostly_covered);
    for candidate in &mut candidates {
        candidate.is_set_apart = false;
    }
    candidates
}

/// Whether the last of `lines` is itself the last row of a board, give or take a blank.
fn ends_square(lines: &[InputLine]) -> bool {
    let side = lines.last().map_or(0, |last| last.count.next_power_of_two());
    let is_row = |line: &&InputLine| line.count == side || line.count + 1 == side;
    side > 2 && lines.iter().rev().take(side).take_while(is_row).count() == side
}

/// The end of `line` as a row, if the lines `below` are a board that lacks just its first.
fn first_row<'a>(line: &InputLine<'a>, below: &[InputLine]) -> Option<InputLine<'a>> {
    let side = below.iter().take(2).map(|row| row.count).max()?;
    let side = if side.is_power_of_two() { side } else { below[0].count };
    if side < 2 || !side.is_power_of_two() || line.count < side {
        return None;
    }
    let is_row = |row: &&InputLine| row.count == side || (side > 2 && row.count == side - 1);
    let row_count = below.iter().take(side).take_while(is_row).count();
    let has_all_rows = below.len() >= side && below[..side].iter().all(|row| row.count == side);
    if row_count < side - 1 || has_all_rows {
        return None;
    }
    let first_label = line.tokens().nth(line.count - side)?;
    let start = offset(line.text, first_label) + end_of_prompt(first_label);
    // Numbers alone are no prompt: the row has too many values.
    let is_prompt =
        line.text[..start].contains(|c: char| !c.is_ascii_digit() && !" \t,-".contains(c));
    is_prompt.then(|| line.starting_at(start))
}

/// How much of `token` is the end of a prompt, which may run into the first label or be all of it.
fn end_of_prompt(token: &str) -> usize {
    // Alone, a colon or a question mark is a label.
    token.rfind([':', '?']).filter(|&place| place > 0).map_or(0, |place| place + 1)
}
