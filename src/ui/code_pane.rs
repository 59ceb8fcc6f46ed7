//! The Code pane: the program, with the line that has just run.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::{Replay, quadrant_term};
use crate::text::{self, Term};
use crate::tiling::{Place, Statement};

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
    let status = match replay.place().map(|place| place.statement()) {
        Some(Statement::TestHole(q) | Statement::Mark(q) | Statement::Recurse(q)) => {
            format!("q = {}", canvas.term(quadrant_term(q)))
        }
        _ => String::new(),
    };
    canvas.pane(pane, canvas.term(Term::Code), status);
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
    match place.statement() {
        Statement::TestSize => 1,
        Statement::TakeNumber => 2,
        Statement::TestHole(_) => 4,
        Statement::Recurse(quadrant) if place.has_hole(quadrant) => 5,
        Statement::Mark(_) => 7,
        Statement::Recurse(_) => 8,
        Statement::Return => 9,
    }
}
