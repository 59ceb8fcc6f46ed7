//! The timeline: playing or paused, how far, and how fast.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use crate::app::{Explorer, Speed};
use crate::layout::Bands;
use crate::text::{Phrase, Term};

pub fn draw(canvas: &mut Canvas, explorer: &Explorer, bands: &Bands) {
    let (replay, playback) = (&explorer.replay, &explorer.playback);
    let state = match (playback.is_playing(), replay.is_at_end() && replay.line().is_none()) {
        (true, _) => Term::Playing,
        (false, true) => Term::Finished,
        (false, false) => Term::Paused,
    };
    canvas.line(bands.timeline, canvas.term(state));
    bar(canvas, bands.timeline_bar(), replay.step(), replay.tiling().tromino_count());
    canvas.line(
        bands.timeline,
        Line::from(canvas.say(Phrase::Speed { speed: speed(playback.speed) })).right_aligned(),
    );
}

/// A bar with a knob at `done` of `total`.
pub fn bar(canvas: &mut Canvas, area: Rect, done: u128, total: u128) {
    let last = usize::from(area.width).saturating_sub(1);
    let knob =
        if total == 0 { last } else { (done as f64 / total as f64 * last as f64).round() as usize };
    let spans = [
        ("━".repeat(knob) + "●", canvas.theme.progress()),
        ("─".repeat(last - knob), canvas.theme.muted()),
    ];
    canvas.line(area, Line::from_iter(spans.map(|(text, style)| Span::styled(text, style))));
}

fn speed(speed: Speed) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        units.into_iter().find(|&(unit, _)| speed.per_second() >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (speed.per_second() / unit * 100.0).round() / 100.0)
}
