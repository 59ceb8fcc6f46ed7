//! The header: k, size, defect and count.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use crate::app::{App, Mode};
use crate::check::Verdict;
use crate::notation::Notation;
use crate::text::{Phrase, Term};
use crate::tiling::Order;

pub fn draw(canvas: &mut Canvas, app: &App, area: Rect) {
    let tiling = match &app.mode {
        Mode::Explorer => app.explorer.tiling(),
        Mode::Lesson(lesson) => lesson.tiling(),
        Mode::Quiz(quiz) => quiz.tiling(),
        Mode::Puzzle(puzzle) => puzzle.tiling(),
        Mode::Review(review) => return checked(canvas, review.verdict(), area),
    };
    let in_level_order =
        matches!(app.mode, Mode::Explorer) && app.explorer.replay.order() == Order::Level;
    // Each part comes with how soon it makes way for the others: the name first, k and the defect never.
    let write = |notation: Notation, dropped: u8| {
        let parts = [
            (1, Span::styled("tromino", canvas.theme.strong())),
            (9, format!("k = {}", tiling.k()).into()),
            (2, Notation::size(tiling.k()).into()),
            (9, canvas.say(Phrase::DefectAt { cell: notation.cell(tiling.defect()) }).into()),
            (
                3,
                canvas
                    .say(Phrase::TrominoCount { count: notation.number(tiling.tromino_count()) })
                    .into(),
            ),
            (
                if in_level_order { 4 } else { 0 },
                Span::styled(canvas.term(Term::LevelOrder), canvas.theme.key()),
            ),
        ];
        let gap = if notation.digits > 11 { "   " } else { "  " };
        let kept = parts.into_iter().filter(|(rank, _)| *rank > dropped);
        Line::from_iter(kept.flat_map(|(_, part)| [Span::raw(gap), part]).skip(1))
    };
    let fits = |line: &Line| line.width() <= area.width.into();
    let line = (0..=4)
        .map(|dropped| {
            Notation::fitting(canvas.settings.base, |notation| write(notation, dropped), fits)
        })
        .find(fits);
    canvas.line(area, line.unwrap_or_default());
}

/// A checked board may have any side, and no defect.
fn checked(canvas: &mut Canvas, verdict: &Verdict, area: Rect) {
    let defect = verdict.defect.map(|cell| {
        canvas.say(Phrase::DefectAt { cell: Notation::full(canvas.settings.base).cell(cell) })
    });
    let facts = format!("   {0}×{0}   {1}", verdict.board.size().rows, defect.unwrap_or_default());
    canvas.line(area, vec![Span::styled("tromino check", canvas.theme.strong()), facts.into()]);
}
