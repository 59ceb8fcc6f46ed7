//! The border of a pane, with the words that stand in it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders, Widget};

use super::Look;
use crate::text;
use crate::tui::layout::PANE_MARGIN;

/// The columns that two corners and the spaces around one text take.
const PADDING: usize = 4;

/// A border with a title at the top left, a status at the top right and a footnote at the bottom
/// right. The status and the footnote are left out where they do not fit.
pub struct PaneBorder<'a> {
    look: Look,
    title: &'a str,
    status: Line<'a>,
    footnote: Line<'a>,
}

impl<'a> PaneBorder<'a> {
    pub fn new(look: Look, title: &'a str) -> Self {
        Self { look, title, status: Line::default(), footnote: Line::default() }
    }

    pub fn status(self, status: impl Into<Line<'a>>) -> Self {
        Self { status: status.into(), ..self }
    }

    pub fn footnote(self, footnote: impl Into<Line<'a>>) -> Self {
        Self { footnote: footnote.into(), ..self }
    }

    /// The columns that are left for a status beside the title.
    pub fn status_room(&self, pane: Rect) -> usize {
        Self::footnote_room(pane).saturating_sub(text::width(self.title) + 2)
    }

    pub fn footnote_room(pane: Rect) -> usize {
        usize::from(pane.width).saturating_sub(PADDING)
    }

    /// Everything inside the border.
    pub fn inside(pane: Rect) -> Rect {
        pane.inner(Margin::new(1, 1))
    }

    /// The inside with a column to spare on each side, as running text needs.
    pub fn text_area(pane: Rect) -> Rect {
        pane.inner(PANE_MARGIN)
    }
}

impl Widget for PaneBorder<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let styles = self.look.styles;
        let spaced = |line: Line<'_>| {
            let spans = [Span::raw(" ")].into_iter().chain(line).chain([Span::raw(" ")]);
            let in_text_colour = |span: Span| {
                Span::styled(span.content.into_owned(), styles.plain().patch(span.style))
            };
            Line::from_iter(spans.map(in_text_colour)).right_aligned()
        };
        let edge = |borders| {
            Block::new()
                .borders(borders)
                .border_type(BorderType::Rounded)
                .border_style(styles.muted())
        };
        let sides = Borders::LEFT | Borders::RIGHT;
        let mut top = edge(Borders::TOP | sides)
            .title_top(Span::styled(format!(" {} ", self.title), styles.strong()));
        if (1..=self.status_room(pane)).contains(&self.status.width()) {
            top = top.title_top(spaced(self.status));
        }
        let mut bottom = edge(Borders::BOTTOM | sides);
        if (1..=Self::footnote_room(pane)).contains(&self.footnote.width()) {
            bottom = bottom.title_bottom(spaced(self.footnote));
        }
        // One block around the whole pane would visit every cell inside it, at a tenth of a frame's cost.
        edge(Borders::LEFT).render(Rect { width: 1, ..pane }, buffer);
        edge(Borders::RIGHT)
            .render(Rect { x: pane.right().saturating_sub(1), width: 1, ..pane }, buffer);
        top.render(Rect { height: 1, ..pane }, buffer);
        bottom.render(Rect { y: pane.bottom().saturating_sub(1), height: 1, ..pane }, buffer);
    }
}
