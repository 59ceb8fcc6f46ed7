//! A sentence or two on what the current step or line does, and why.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::{Action, Context, Replay, quadrant_term};
use crate::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tiling::{Place, Statement, SubBoard};

/// What there is to say at this point of the replay.
pub fn narrate(replay: &Replay, notation: Notation) -> [Phrase; 2] {
    let key = |action| Context::Explorer.key_for(action);
    match (replay.line(), replay.focus()) {
        (Some(place), _) => line(place, notation),
        (None, Some(sub)) => {
            let number = notation.number(sub.number());
            let what = match sub.level() {
                _ if replay.is_at_end() => Phrase::LastTromino { number },
                1 => Phrase::FillsSubBoard { number },
                _ => Phrase::GoesAtCentre { number },
            };
            [sub_board(&sub, notation), what]
        }
        (None, None) if replay.tiling().k() == 0 => {
            [Phrase::BaseCase, Phrase::PressToGrow { key: key(Action::Grow) }]
        }
        (None, None) => [
            Phrase::BareBoard,
            Phrase::PressToStart { next: key(Action::Next), play: key(Action::PlayPause) },
        ],
    }
}

fn sub_board(sub: &SubBoard, notation: Notation) -> Phrase {
    let (size, hole, quadrant) = (
        Notation::size(sub.level()),
        notation.cell(sub.hole()),
        quadrant_term(sub.tromino().orientation()),
    );
    match sub.depth() {
        0 if notation.digits < 7 => Phrase::BoardInShort { size, cell: hole, quadrant },
        _ if notation.digits < 7 => {
            Phrase::SubBoardInShort { size, origin: notation.cell(sub.origin()), hole, quadrant }
        }
        0 => Phrase::BoardHasDefect { size, cell: hole, quadrant },
        _ => Phrase::SubBoardHasHole { size, origin: notation.cell(sub.origin()), hole, quadrant },
    }
}

fn line(place: Place, notation: Notation) -> [Phrase; 2] {
    let sub = place.sub();
    let (t, size) = (notation.number(sub.number()), Notation::size(sub.level()));
    match place.statement() {
        Statement::TestSize => [
            Phrase::CallBegins {
                size,
                origin: notation.cell(sub.origin()),
                hole: notation.cell(sub.hole()),
            },
            if sub.level() == 0 { Phrase::CallIsBaseCase } else { Phrase::CallGoesOn },
        ],
        Statement::TakeNumber => [Phrase::TakesNumber { t }, Phrase::GhostExplained],
        Statement::TestHole(q) if place.has_hole(q) => [
            Phrase::HoleIsIn { hole: notation.cell(sub.hole()), quadrant: quadrant_term(q) },
            Phrase::NeedsNoMark,
        ],
        Statement::TestHole(q) => [
            Phrase::HoleIsNotIn { hole: notation.cell(sub.hole()), quadrant: quadrant_term(q) },
            Phrase::NeedsMark,
        ],
        Statement::Mark(q) => [
            Phrase::Marks {
                cell: notation.cell(sub.inner_corner(q)),
                quadrant: quadrant_term(q),
                t,
            },
            match place.counter() {
                counter if counter == sub.number() => Phrase::MarkIsHole,
                counter => Phrase::WhyLocal { count: notation.number(counter) },
            },
        ],
        Statement::Recurse(q) => [
            Phrase::Recurses {
                quadrant: quadrant_term(q),
                hole: notation.cell(sub.child(q).hole()),
            },
            Phrase::Waits { t },
        ],
        Statement::Return => {
            [Phrase::Returns { size, origin: notation.cell(sub.origin()) }, Phrase::MarksMake { t }]
        }
    }
}

pub fn draw(canvas: &mut Canvas, replay: &Replay, area: Rect) {
    let language = canvas.settings.language;
    let write = |notation: Notation| {
        let rows: Vec<_> = narrate(replay, notation)
            .iter()
            .flat_map(|phrase| text::wrap(&language.say(phrase), area.width.into()))
            .collect();
        (
            rows,
            replay.focus().map(|sub| {
                language.say(&Phrase::Tromino { number: notation.number(sub.number()) })
            }),
        )
    };
    let (mut rows, name) = Notation::fitting(canvas.settings.base, write, |(rows, _)| {
        rows.len() <= area.height.into()
    });
    if rows.len() > area.height.into() {
        // Run together, two sentences may still fit.
        rows = text::wrap(&rows.join(language.term(Term::Space)), area.width.into());
    }
    for (offset, row) in (0..).zip(rows) {
        let spans = match name
            .as_deref()
            .and_then(|name| row.strip_prefix(name).map(|rest| (name, rest)))
        {
            Some((name, rest)) => {
                vec![Span::styled(name, canvas.theme.highlight()), Span::raw(rest)]
            }
            None => vec![Span::raw(&row)],
        };
        canvas.line(below(area, offset), spans);
    }
}
