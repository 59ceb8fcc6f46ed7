//! Running text, wrapped by the rules of `text::wrap`.
//!
//! ratatui's own wrapping breaks only at spaces, which Chinese does not have.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::text;

/// Paragraphs and single lines, one below another. What does not fit its area is cut off.
#[derive(Clone, Debug)]
pub struct Prose<'a> {
    width: u16,
    lines: Vec<Line<'a>>,
}

impl<'a> Prose<'a> {
    pub fn new(width: u16) -> Self {
        Self { width, lines: Vec::new() }
    }

    /// The same, with a paragraph added.
    pub fn with(mut self, paragraph: &str, style: Style) -> Self {
        self.paragraph(paragraph, style);
        self
    }

    pub fn paragraph(&mut self, paragraph: &str, style: Style) {
        let rows = text::wrap(paragraph, self.width.into());
        self.lines.extend(rows.into_iter().map(|row| Span::styled(row, style).into()));
    }

    /// Adds a line that is not to be wrapped.
    pub fn line(&mut self, line: impl Into<Line<'a>>) {
        self.lines.push(line.into());
    }

    pub fn gap(&mut self, rows: u16) {
        self.lines.extend((0..rows).map(|_| Line::default()));
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16
    }
}

impl Widget for Prose<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        Text::from(self.lines).render(area, buffer);
    }
}
