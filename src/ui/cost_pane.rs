//! The Cost pane: live counts, and what the recurrence comes to.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::Replay;
use crate::text::{self, Phrase, Term};
use crate::tiling::{Order, trominoes_in};

pub const HEIGHT: u16 = 9;

/// Calls, trominoes and depth: each so far, and at most.
fn counts(replay: &Replay) -> [(Term, u128, u128); 3] {
    let (k, place) = (replay.tiling().k(), replay.place());
    let calls = match replay.order() {
        Order::Depth => place.map_or(0, |place| place.calls()),
        // Level by level, the 1×1 sub-boards come after every tromino.
        Order::Level => replay.step(),
    };
    [
        (Term::Calls, calls, trominoes_in(k + 1)),
        (Term::Trominoes, replay.step(), trominoes_in(k)),
        (Term::Depth, place.map_or(0, |place| place.sub().depth() + 1).into(), (k + 1).into()),
    ]
}

pub fn draw(canvas: &mut Canvas, replay: &Replay, pane: Rect) {
    let mut area = canvas.pane(pane, canvas.term(Term::Cost), "");
    for (name, now, most) in counts(replay) {
        let room = usize::from(area.width).saturating_sub(10);
        let count = canvas.say_within(room, |notation| Phrase::OutOf {
            part: notation.number(now),
            whole: notation.number(most),
        });
        canvas.line(area, text::pad(canvas.term(name), 10) + &count);
        area = below(area, 1);
    }
    canvas.line(area, Span::styled("T(k) = 4T(k−1) + O(1)", canvas.theme.strong()));
    for (row, (order, measure)) in
        (1..).zip([("4^k", Term::InK), ("n^2", Term::InSide), ("N", Term::InCells)])
    {
        canvas
            .line(below(area, row), text::pad(&format!("= O({order})"), 10) + canvas.term(measure));
    }
}

/// The counts alone, in the bottom border of another pane.
pub fn summarise(canvas: &mut Canvas, replay: &Replay, pane: Rect) {
    let [calls, trominoes, depth] = counts(replay).map(|(_, now, _)| now);
    let room = usize::from(pane.width).saturating_sub(4);
    let said = canvas.say_within(room, |notation| Phrase::Counts {
        calls: notation.number(calls),
        trominoes: notation.number(trominoes),
        depth,
    });
    canvas.footnote(pane, &said);
}
