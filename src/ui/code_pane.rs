//! The Code pane: the program, with the line that has just run.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::{Replay, quadrant_word};
use crate::text::{self, Word};
use crate::tiling::{Line, Place};

const LISTING: [&str; 10] = [
    "cover(board, hole):",
    "  if side == 1: return",
    "  count += 1; t = count",
    "  for q in quadrants(board):",
    "    if hole in q:",
    "      cover(q, hole)",
    "    else:",
    "      mark inner(q) with t",
    "      cover(q, inner(q))",
    "  return",
];
pub const HEIGHT: u16 = LISTING.len() as u16 + 2;

pub fn draw(canvas: &mut Canvas, replay: &Replay, pane: Rect) {
    let status = match replay.place().map(|place| place.line()) {
        Some(Line::TestHole(q) | Line::Mark(q) | Line::Recurse(q)) => {
            format!("q = {}", canvas.word(quadrant_word(q)))
        }
        _ => String::new(),
    };
    canvas.pane(pane, canvas.word(Word::Code), status);
    listing(canvas, replay, pane.inner(Margin::new(1, 1)));
}

/// Scrolls if it has to, to keep the current line in `area`.
pub fn listing(canvas: &mut Canvas, replay: &Replay, area: Rect) {
    let current = replay.place().map(row_of);
    let first = current.map_or(0, |row| (row + 1).saturating_sub(area.height.into()));
    for (offset, (row, code)) in (0..).zip(LISTING.iter().enumerate().skip(first)) {
        let (pointer, style) = if current == Some(row) {
            ('►', canvas.theme.highlight())
        } else {
            (' ', canvas.theme.plain())
        };
        canvas.line(
            below(area, offset),
            Span::styled(text::pad(&format!("{pointer}{code}"), area.width.into()), style),
        );
    }
}

fn row_of(place: Place) -> usize {
    match place.line() {
        Line::TestSize => 1,
        Line::TakeNumber => 2,
        Line::TestHole(_) => 4,
        Line::Recurse(quadrant) if place.has_hole(quadrant) => 5,
        Line::Mark(_) => 7,
        Line::Recurse(_) => 8,
        Line::Return => 9,
    }
}
