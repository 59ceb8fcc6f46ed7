//! The buffer with what every pane needs to write on it. Everything is clipped.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};

use super::theme::Theme;
use super::{paint, rulers};
use crate::app::Settings;
use crate::layout::Placement;
use crate::notation::Notation;
use crate::scene::Scene;
use crate::text::{self, Phrase, Term};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub settings: Settings,
    pub theme: Theme,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, settings: Settings) -> Self {
        Self { buffer, settings, theme: Theme(settings.colours) }
    }

    pub fn term(&self, word: Term) -> &'static str {
        self.settings.language.term(word)
    }

    pub fn say(&self, phrase: Phrase) -> String {
        self.settings.language.say(&phrase)
    }

    /// The phrase with the longest numbers that let it fit into `width` columns.
    pub fn say_within(&self, width: usize, phrase: impl Fn(Notation) -> Phrase) -> String {
        Notation::fitting(
            self.settings.base,
            |notation| self.say(phrase(notation)),
            |said| text::width(said) <= width,
        )
    }

    /// Writes on the first row of `area`, aligned as the line asks.
    pub fn line<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) {
        line.into().render(Rect { height: area.height.min(1), ..area }, self.buffer);
    }

    /// Writes `text` from `x`, `y`, if that is on the screen.
    pub fn put(&mut self, x: usize, y: usize, text: &str, style: Style) {
        if x < self.buffer.area.width.into() && y < self.buffer.area.height.into() {
            self.buffer.set_string(x as u16, y as u16, text, style);
        }
    }

    /// Wraps `text` into `area`, and returns what is left below it.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        text::wrap(text, area.width.into()).into_iter().fold(area, |area, row| {
            self.line(area, Span::styled(row, style));
            below(area, 1)
        })
    }

    /// Draws a pane's border with `title` at its left and `status` at its right, if there is room
    /// for both. Returns the area for text inside.
    pub fn pane<'t>(&mut self, area: Rect, title: &str, status: impl Into<Line<'t>>) -> Rect {
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.muted())
            .render(area, self.buffer);
        let top = area.inner(Margin::new(1, 0));
        self.line(top, Span::styled(format!(" {title} "), self.theme.strong()));
        let mut status = status.into();
        if (1..=status_room(area, title)).contains(&status.width()) {
            status.spans.insert(0, " ".into());
            status.spans.push(" ".into());
            status
                .spans
                .iter_mut()
                .for_each(|span| span.style = self.theme.plain().patch(span.style));
            self.line(top, status.right_aligned());
        }
        area.inner(Margin::new(2, 1))
    }

    /// Writes a remark into the bottom border of `pane`, if it fits.
    pub fn footnote(&mut self, pane: Rect, text: &str) {
        if text::width(text) + 4 <= pane.width.into() {
            let border = below(pane, pane.height.saturating_sub(1)).inner(Margin::new(1, 0));
            self.line(
                border,
                Line::from(Span::styled(format!(" {text} "), self.theme.plain())).right_aligned(),
            );
        }
    }

    /// The most detail that `pane` has room for, as a k.
    pub fn detail(&self, pane: Rect) -> u32 {
        self.settings.painter().detail(pane, 1)
    }

    /// Whether `squares` each way are large enough in `pane` to carry numbers.
    pub fn has_room_for_numbers(&self, pane: Rect, squares: usize) -> bool {
        Placement::in_pane(pane, squares, self.settings.painter())
            .is_some_and(|placement| placement.metrics.pitch >= 3)
    }

    /// Draws `scene` as large as fits in the middle of `pane`.
    pub fn picture(&mut self, pane: Rect, scene: &Scene) -> Option<Placement> {
        let placement = Placement::in_pane(pane, scene.side(), self.settings.painter())?;
        paint::scene(self, scene, placement);
        Some(placement)
    }

    /// The one way in which a board gets into a pane: its picture, with rulers.
    pub fn board(&mut self, pane: Rect, scene: &Scene) {
        if let Some(placement) = self.picture(pane, scene) {
            rulers::draw(self, scene, placement, pane);
        }
    }
}

/// The columns left for a status in the top border of `pane`.
pub fn status_room(pane: Rect, title: &str) -> usize {
    usize::from(pane.width).saturating_sub(text::width(title) + 6)
}

/// `area` without its first `rows`.
pub fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}
