//! The help: every key of the current mode, in pages where it does not fit.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, below};
use crate::app::{HelpBook, HelpLine};
use crate::text::{Phrase, Term};

pub fn draw(canvas: &mut Canvas, book: &HelpBook, page: usize, pane: Rect) {
    let status = if book.page_count() > 1 {
        canvas.say(Phrase::PageOf { page: page + 1, pages: book.page_count() })
    } else {
        String::new()
    };
    let area = canvas.pane(pane, canvas.term(Term::Help), status);
    for (index, lines) in book.page(page).iter().enumerate() {
        let column = Rect {
            x: area.x + (index * book.column_width) as u16,
            width: book.column_width as u16,
            ..area
        };
        for (row, line) in (0..).zip(lines) {
            let spans = match line {
                HelpLine::Heading(title) => vec![Span::styled(*title, canvas.theme.strong())],
                HelpLine::Entry(keys, help) => {
                    vec![Span::styled(keys, canvas.theme.key()), Span::raw(help)]
                }
                HelpLine::Blank => Vec::new(),
            };
            canvas.line(below(column, row), spans);
        }
    }
}
