//! The timeline: playing or paused, how far, and how fast.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::text::{Phrase, Term};
use crate::tui::app::{Explorer, Speed};
use crate::tui::layout::Bands;
use crate::tui::ui::kit::Look;

pub struct Timeline<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
}

impl Widget for Timeline<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let Explorer { replay, playback, .. } = self.explorer;
        let state = if playback.is_playing() {
            Term::Playing
        } else if replay.is_finished() {
            Term::Finished
        } else {
            Term::Paused
        };
        Line::raw(look.term(state)).render(area, buffer);
        let bar = ProgressBar { look, done: replay.step(), total: replay.last_step() };
        bar.render(Bands::timeline_bar(area), buffer);
        let speed = look.say(Phrase::Speed { speed: short_speed(playback.speed) });
        Line::raw(speed).right_aligned().render(area, buffer);
    }
}

/// A bar with a knob at `done` of `total`.
pub struct ProgressBar {
    pub look: Look,
    pub done: u128,
    pub total: u128,
}

impl Widget for ProgressBar {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let styles = self.look.styles;
        let last_column = usize::from(area.width).saturating_sub(1);
        let share = if self.total == 0 { 1.0 } else { self.done as f64 / self.total as f64 };
        let knob = (share * last_column as f64).round() as usize;
        let behind = Span::styled("━".repeat(knob) + "●", styles.progress());
        let ahead = Span::styled("─".repeat(last_column - knob), styles.muted());
        Line::from(vec![behind, ahead]).render(area, buffer);
    }
}

/// The speed to two decimals, in thousands, millions or billions where it is that high.
fn short_speed(speed: Speed) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        units.into_iter().find(|&(unit, _)| speed.per_second() >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (speed.per_second() / unit * 100.0).round() / 100.0)
}
