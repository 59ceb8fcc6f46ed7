//! The lesson: a few sentences beside a live board.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, below};
use super::{code_pane, narration, timeline};
use crate::app::Lesson;
use crate::layout::{Bands, board_and_text};
use crate::notation::Notation;
use crate::text::{self, Phrase, Term};

pub fn draw(canvas: &mut Canvas, lesson: &Lesson, bands: &Bands) {
    let [board, pane] = board_and_text(bands.body);
    let scene = lesson.scene(canvas.settings.colouring);
    canvas.pane(board, canvas.term(Term::Board), "");
    if lesson.has_rulers() {
        canvas.board(board, &scene);
    } else {
        canvas.picture(board, &scene);
    }

    let area = canvas.pane(pane, canvas.term(lesson.title()), "");
    let area = Rect { width: area.width.min(72), ..area };
    if text::wrap(&canvas.say(lesson.text()), area.width.into()).len() > area.height.into() {
        canvas.footnote(pane, &canvas.say(Phrase::NeedsRoom));
    }
    match (lesson.code(), lesson.caption()) {
        (Some(replay), _) => {
            let rest = canvas.paragraph(area, &canvas.say(lesson.text()), canvas.theme.plain());
            code_pane::listing(canvas, &replay, below(rest, 1));
            let calls =
                replay.place().map_or(Vec::new(), |place| place.numbered_calls(&replay.tiling()));
            let t: String = calls
                .iter()
                .map(|sub| format!("  {}: t = {}", Notation::size(sub.level()), sub.number()))
                .collect();
            canvas.footnote(
                pane,
                &(canvas.say(Phrase::Counter { count: replay.step().to_string() }) + &t),
            );
            narration::draw(canvas, &replay, bands.narration);
        }
        (None, caption) => {
            canvas.paragraph(
                below(area, u16::from(area.height > 16)),
                &canvas.say(lesson.text()),
                canvas.theme.plain(),
            );
            let caption = caption.map_or(String::new(), |caption| canvas.say(caption));
            canvas.paragraph(bands.narration, &caption, canvas.theme.strong());
        }
    }

    let beats = (0..lesson.beat_count()).map(|beat| match beat <= lesson.beat() {
        true => Span::styled("●", canvas.theme.progress()),
        false => Span::styled("○", canvas.theme.muted()),
    });
    let (beats, page) = (
        Line::from_iter(beats),
        canvas.say(Phrase::PageOf { page: lesson.page() + 1, pages: Lesson::PAGE_COUNT }),
    );
    let bar = Rect {
        x: bands.timeline.x + 15,
        width: bands.timeline.width.saturating_sub(36),
        ..bands.timeline
    };
    canvas.line(bands.timeline, page);
    timeline::bar(canvas, bar, lesson.page() as u128, Lesson::PAGE_COUNT as u128 - 1);
    canvas.line(bands.timeline, beats.right_aligned());
}
