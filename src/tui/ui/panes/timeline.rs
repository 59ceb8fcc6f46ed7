//! The timeline, which shows the replay's state, progress, speed and time left, and the narration,
//! which describes the current step.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, Widget};

use crate::replay::{Replay, Speed};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Explorer;
use crate::tui::layout::Bands;
use crate::tui::ui::kit::Look;

/// Draws the replay's state, its progress, and its speed or the time left.
pub fn draw_timeline(look: Look, explorer: &Explorer, area: Rect, buffer: &mut Buffer) {
    let Explorer { replay, playback, .. } = explorer;
    let state = if playback.is_playing() {
        Term::Playing
    } else if replay.is_finished() {
        Term::Finished
    } else {
        Term::Paused
    };
    let bar = Bands::timeline_bar(area);
    draw_progress_bar(look, replay.step(), replay.last_step(), bar, buffer);
    let last_row = Rect { y: area.bottom() - 1, height: 1, ..area };
    let state = look.term(state);
    Line::raw(state).render(last_row, buffer);
    let speed = look.say(Phrase::Speed { speed: short_speed(playback.speed) });
    let said = if playback.is_playing() {
        let seconds = (replay.last_step() - replay.step()) as f64 / playback.speed.per_second();
        let to_go = look.say(time_to_go(seconds));
        let both = format!("{to_go}  {speed}");
        let free_from =
            if bar.y == last_row.y { bar.right() } else { area.x + text::width(state) as u16 };
        let room = area.right() - free_from;
        if text::width(&both) < room.into() { both } else { to_go }
    } else {
        speed
    };
    Line::raw(said).right_aligned().render(last_row, buffer);
}

/// Draws a bar with a knob at `done` of `total`.
pub fn draw_progress_bar(look: Look, done: u128, total: u128, area: Rect, buffer: &mut Buffer) {
    let last_column = usize::from(area.width).saturating_sub(1);
    let share = if total == 0 { 1.0 } else { done as f64 / total as f64 };
    let knob = (share * last_column as f64).round() as usize;
    let behind = Span::styled("━".repeat(knob) + "●", look.progress());
    let ahead = Span::styled("─".repeat(last_column - knob), look.muted());
    Line::from(vec![behind, ahead]).render(area, buffer);
}

/// Formats the speed to two decimals, with the suffix k, M or G if it is large enough.
fn short_speed(speed: Speed) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        units.into_iter().find(|&(unit, _)| speed.per_second() >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (speed.per_second() / unit * 100.0).round() / 100.0)
}

/// Returns the time left, in the largest unit that gives at least two (or four, for days).
fn time_to_go(seconds: f64) -> Phrase {
    const HOUR: f64 = 3600.0;
    /// Shorter times are given in hours, because "48 hours" is more precise than "2 days".
    const MIN_DAYS: f64 = 4.0;
    let (length, unit) = match seconds {
        _ if seconds >= 2.0 * 365.25 * 24.0 * HOUR => (365.25 * 24.0 * HOUR, Term::Years),
        _ if seconds >= MIN_DAYS * 24.0 * HOUR => (24.0 * HOUR, Term::Days),
        _ if seconds >= 2.0 * HOUR => (HOUR, Term::Hours),
        _ if seconds >= 120.0 => (60.0, Term::Minutes),
        _ => (1.0, Term::Seconds),
    };
    let amount = match (seconds / length).round().max(1.0) {
        huge @ 1e5.. => format!("10^{:.0}", huge.log10()),
        amount => amount.to_string(),
    };
    Phrase::ToGo { amount, unit }
}

/// Draws the `sentences` in a notation that shortens their numbers only as needed. If a row begins
/// with the name of the current tromino of `replay`, such as "Tromino 5", that is highlighted like
/// the piece on the board.
pub fn draw_narration(
    look: Look,
    replay: &Replay,
    sentences: impl Fn(Notation) -> Vec<Phrase>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let rows_in = |notation| -> Vec<String> {
        let sentences = sentences(notation).into_iter();
        sentences.flat_map(|phrase| text::wrap(&look.say(phrase), area.width.into())).collect()
    };
    let fits = |notation: &Notation| rows_in(*notation).len() <= area.height.into();
    let notation = Notation::fitting(look.settings.base, |notation| notation, fits);
    let mut rows = rows_in(notation);
    if rows.len() > area.height.into() {
        // Two sentences may still fit if the second does not start a new row.
        let mut said = sentences(notation).into_iter().map(|phrase| look.say(phrase));
        rows = text::wrap(&said.join(look.term(Term::Space)), area.width.into());
    }
    let name = replay
        .current_number()
        .map(|number| look.say(Phrase::Tromino { number: notation.number(number) }));
    let lines = rows.iter().map(|row| match name.as_deref().filter(|name| row.starts_with(name)) {
        Some(name) => {
            Line::from(vec![Span::styled(name, look.highlight()), Span::raw(&row[name.len()..])])
        }
        None => Line::raw(row),
    });
    // Narrating a pupil's program can take more rows, so the text grows up over the panes.
    let extra = (rows.len() as u16).saturating_sub(area.height).min(area.y / 2);
    let area = Rect { y: area.y - extra, height: area.height + extra, ..area };
    Clear.render(Rect { y: area.y, height: extra, ..buffer.area }, buffer);
    Text::from_iter(lines).render(area, buffer);
}
