//! The help: every key of the current mode, in pages where it does not fit.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::scene::Ink;
use crate::text::{Phrase, Term};
use crate::tui::app::{HelpBook, HelpLine, Sample};
use crate::tui::ui::kit::{Look, PaneBorder};

/// Draws one `page` of the help, counted from 0.
pub fn draw(look: Look, book: &HelpBook, page: usize, pane: Rect, buffer: &mut Buffer) {
    let mut border = PaneBorder::new(look, look.term(Term::Help));
    if book.pages.len() > 1 {
        border =
            border.status(look.say(Phrase::PageOf { page: page + 1, pages: book.pages.len() }));
    }
    border.render(pane, buffer);
    let columns = book.pages.get(page).map_or(&[][..], Vec::as_slice);
    let widths = columns.iter().map(|_| Constraint::Length(book.column_width as u16));
    let areas = Layout::horizontal(widths).split(PaneBorder::text_area(pane));
    for (lines, &area) in columns.iter().zip(areas.iter()) {
        Text::from_iter(lines.iter().map(|line| styled(look, line))).render(area, buffer);
    }
}

fn styled(look: Look, line: &HelpLine) -> Line<'_> {
    match line {
        HelpLine::Heading(title) => Span::styled(*title, look.strong()).into(),
        HelpLine::Entry { keys, help } => {
            vec![Span::styled(keys, look.key()), Span::raw(help)].into()
        }
        HelpLine::Legend { sample, meaning } => {
            let patch = sample.map_or(Span::default(), |Sample { ink, text }| {
                let style = if ink == Ink::Current { look.highlight() } else { look.on(ink) };
                Span::styled(format!("{text:^3}"), style)
            });
            let gap = " ".repeat(Sample::WIDTH - patch.width());
            vec![patch, Span::raw(gap), Span::raw(meaning)].into()
        }
        HelpLine::Blank => Line::default(),
    }
}
