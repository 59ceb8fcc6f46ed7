//! How far the text of one click has been scrolled.
//!
//! The position is kept in screenfuls, not rows, so that it can be copied to a screen of another
//! size without making that screen skip any text.

use super::LessonLayout;
use crate::tui::app::Direction;

/// The scrolling of one click's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scroll {
    /// Whether the click was reached by going back, so that it began at the end of its text.
    is_from_end: bool,
    screens: isize,
    rows: isize,
    /// The most screenfuls that any follower's screen must scroll to show all of the text.
    pub screens_of_others: usize,
}

impl Scroll {
    /// The position at the end of the text.
    pub fn at_end() -> Self {
        Self { is_from_end: true, ..Self::default() }
    }

    /// Returns the index of the first visible row of `layout`.
    pub fn first_row(&self, layout: &LessonLayout) -> usize {
        self.unclamped(layout).clamp(0, layout.last_start() as isize) as usize
    }

    /// How many rows are out of sight below.
    pub fn rows_below(&self, layout: &LessonLayout) -> usize {
        layout.last_start() - self.first_row(layout)
    }

    /// Whether this screen has text of the click that is out of sight in `direction`.
    pub fn hides_text(&self, direction: Direction, layout: &LessonLayout) -> bool {
        match direction {
            Direction::Up => self.first_row(layout) > layout.start,
            _ => self.rows_below(layout) > 0,
        }
    }

    /// Whether this screen or a follower's has more text to scroll to in `direction`.
    pub fn can_turn(&self, direction: Direction, layout: &LessonLayout) -> bool {
        let count = self.screens_of_others as isize;
        let for_others = if self.is_from_end { -count..=0 } else { 0..=count };
        self.hides_text(direction, layout)
            || (count > 0 && for_others.contains(&(self.screens + step(direction))))
    }

    /// Moves by a screenful.
    pub fn turn(&mut self, direction: Direction, layout: &LessonLayout) {
        let before = self.first_row(layout);
        self.screens += step(direction);
        // If the view did not move, it is at an end, so undo any row-by-row scrolling instead.
        if self.first_row(layout) == before {
            self.rows -= self.rows.signum() * self.rows.abs().min(layout.rows_per_turn() as isize);
        }
    }

    /// Moves by a row.
    pub fn nudge(&mut self, direction: Direction, layout: &LessonLayout) {
        self.rows += self.first_row(layout) as isize - self.unclamped(layout) + step(direction);
    }

    fn unclamped(&self, layout: &LessonLayout) -> isize {
        let anchor = if self.is_from_end { layout.last_start() } else { layout.start };
        let turned = anchor.saturating_add_signed(self.screens * layout.rows_per_turn() as isize);
        // Stop at `start`. The rows above belong to earlier clicks, which going back shows anyway.
        turned.clamp(layout.start, layout.last_start()) as isize + self.rows
    }
}

fn step(direction: Direction) -> isize {
    if direction == Direction::Up { -1 } else { 1 }
}
