//! Finds boards whose defect is a blank, so that one row is a value short.
//!
//! The spacing says where the blank is. It leaves a wider gap than any other row has, or else it
//! was at the end of the line and has been trimmed off.

use crate::grade::read::Note;
use crate::grade::read::candidate::Candidate;
use crate::grade::read::lines::{InputLine, offset};
use crate::grade::read::{MAX_SIDE, square_board};

/// How many places around a short row are tried for the board's first row.
const MAX_STARTS: usize = 4;

/// The boards in `lines` that have one short row.
pub fn candidates(lines: &[InputLine]) -> Vec<Candidate> {
    (0..lines.len()).filter_map(|index| around(lines, index)).collect()
}

/// The best board that has the line at `short` for its short row.
fn around(lines: &[InputLine], short: usize) -> Option<Candidate> {
    let side = lines[short].count + 1;
    if !(2..=MAX_SIDE).contains(&side) || !side.is_power_of_two() {
        return None;
    }
    let is_full = |line: &&InputLine| line.count == side;
    let above = lines[..short].iter().rev().take(side).take_while(is_full).count();
    let below = lines[short + 1..].iter().take(side).take_while(is_full).count();
    let earliest = short - above.min(side - 1);
    let latest = (short + below + 1).checked_sub(side)?.min(short);
    let read = |start: usize| {
        let is_set_apart = is_set_apart(lines, start, side);
        Rows { lines: &lines[start..start + side], short: short - start, is_set_apart }.read()
    };
    (earliest..=latest).rev().take(MAX_STARTS).filter_map(read).reduce(better)
}

/// Whether the `side` lines from `start` touch no other line that could be a row.
fn is_set_apart(lines: &[InputLine], start: usize, side: usize) -> bool {
    let touches = |outside: &InputLine, inside: &InputLine| {
        // Of a 2×2 board, the short row could as well be a lone number on its other side.
        let could_be_row = outside.count == side || (outside.count == 1 && inside.count == 2);
        could_be_row && outside.number.abs_diff(inside.number) == 1
    };
    let end = start + side;
    !lines[..start].last().is_some_and(|before| touches(before, &lines[start]))
        && !lines.get(end).is_some_and(|after| touches(after, &lines[end - 1]))
}

/// The candidate with more trominoes, or else the first.
fn better(first: Candidate, second: Candidate) -> Candidate {
    if second.covered > first.covered { second } else { first }
}

/// The lines of a board with a blank.
struct Rows<'a> {
    lines: &'a [InputLine<'a>],
    /// Which of them is a value short.
    short: usize,
    /// Whether no other line next to them could be a row.
    is_set_apart: bool,
}

impl Rows<'_> {
    fn read(&self) -> Option<Candidate> {
        // Only the first row can stand behind a prompt.
        if self.lines[1..].iter().any(InputLine::has_prose) {
            return None;
        }
        if self.lines.len() == 2 && !self.is_set_apart && !self.has_full_length() {
            return None;
        }
        let shown = self.columns_of_wide_gaps().into_iter().map(|col| self.with_blank_in(col));
        let shown = shown.reduce(better).map(|best| Candidate {
            is_set_apart: self.is_set_apart
                && (best.side() > 2 || best.is_whole() || self.has_full_length()),
            ..best
        });
        let shown = shown.filter(|best| best.is_whole() || !self.has_other_mark());
        if shown.as_ref().is_some_and(Candidate::is_whole) {
            return shown;
        }
        shown.into_iter().chain(self.with_trimmed_blank()).reduce(better)
    }

    /// The board with its blank at the end of the row, unless that row has more likely lost a value.
    fn with_trimmed_blank(&self) -> Option<Candidate> {
        let side = self.lines.len();
        // Nothing has been trimmed from a row that still has its closing bracket.
        if self.lines[self.short].text.trim_end_matches([',', ' ']).ends_with(']') {
            return None;
        }
        // `1` over `1 1` is also a program's input, and a count may follow a board.
        let is_number = |token: &str| token.parse::<i64>().is_ok();
        let could_be_input = self.short == 0 && self.lines[0].tokens().all(is_number);
        if side == 2 && (could_be_input || !self.is_set_apart) {
            return None;
        }
        let candidate = self.with_blank_in(side - 1);
        (candidate.is_whole() || !self.has_other_mark()).then_some(candidate)
    }

    /// Whether the short row is as long as every other. A lone number beside a 2×2 board is not.
    fn has_full_length(&self) -> bool {
        let length = self.lines[self.short].values.len();
        self.lines.iter().all(|line| line.values.trim_end().len() <= length)
    }

    /// Whether some cell has a usual mark for the defect, so that the blank cannot be it.
    fn has_other_mark(&self) -> bool {
        let values = || self.lines.iter().flat_map(InputLine::tokens);
        let marks = values().filter(|&value| matches!(value, "0" | "-1")).count();
        // Three zeros are more likely a tromino, as is any zero among labels that count on from `/`.
        !matches!(marks, 0 | 3) && !values().any(|value| value == "/")
    }

    /// The columns in which the spacing of the short row leaves room for a blank.
    fn columns_of_wide_gaps(&self) -> Vec<usize> {
        let row = &self.lines[self.short];
        let own = Spacing::of(row);
        let others = || self.lines.iter().filter(|line| line.number != row.number);
        // The room after a prompt says little, so it counts only if there is no other row.
        let shows_indent = |line: &&InputLine| !line.has_prose() || self.lines.len() == 2;
        // A prompt may end with a space of its own.
        let leading = own.leading.saturating_sub(usize::from(row.has_prose()));

        let mut columns = Vec::new();
        if others().all(|other| own.widest > Spacing::of(other).widest) {
            columns.push(own.after_widest);
        }
        if others().all(|other| own.trailing > Spacing::of(other).trailing) {
            columns.push(row.count);
        }
        if others().filter(shows_indent).all(|other| leading > Spacing::of(other).leading) {
            columns.push(0);
        }
        columns
    }

    fn with_blank_in(&self, col: usize) -> Candidate {
        let side = self.lines.len();
        let (above, rest) = self.lines.split_at(self.short);
        let values = || rest.iter().flat_map(InputLine::tokens);
        let before_blank = above.iter().flat_map(InputLine::tokens).chain(values().take(col));
        let board = square_board(side, before_blank.chain([""]).chain(values().skip(col)));
        let note = Note::OddCell { line: self.lines[self.short].number };
        Candidate::new(board, self.lines[0].number..=self.lines[side - 1].number, vec![note])
    }
}

/// The room around the values of a row, in bytes.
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
        for (index, token) in row.tokens().enumerate() {
            let start = offset(row.values, token);
            let gap = start - end;
            if index == 0 {
                spacing.leading = gap;
            } else if gap > spacing.widest {
                spacing.widest = gap;
                spacing.after_widest = index;
            }
            end = start + token.len();
        }
        Self { trailing: row.values.len() - end, ..spacing }
    }
}
