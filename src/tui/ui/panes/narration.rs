//! A sentence or two on what the current step or line does, and why.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::ui::kit::Look;

pub struct Narration<F> {
    pub look: Look,
    /// Gives the sentences with numbers of any length, so that the longest that fit can be used.
    pub sentences: F,
    /// The current tromino, whose name is lit like the tromino itself where it begins a row.
    pub current_number: Option<u128>,
}

impl<F: Fn(Notation) -> Vec<Phrase>> Widget for Narration<F> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let rows_in = |notation| -> Vec<String> {
            let sentences = (self.sentences)(notation).into_iter();
            sentences.flat_map(|phrase| text::wrap(&look.say(phrase), area.width.into())).collect()
        };
        let fits = |notation: &Notation| rows_in(*notation).len() <= area.height.into();
        let notation = Notation::fitting(look.settings.base, |notation| notation, fits);
        let mut rows = rows_in(notation);
        if rows.len() > area.height.into() {
            // Run together, two sentences may still fit.
            rows = text::wrap(&rows.join(look.term(Term::Space)), area.width.into());
        }
        let name = self
            .current_number
            .map(|number| look.say(Phrase::Tromino { number: notation.number(number) }));
        let lines =
            rows.iter().map(|row| match name.as_deref().filter(|name| row.starts_with(name)) {
                Some(name) => Line::from(vec![
                    Span::styled(name, look.styles.highlight()),
                    Span::raw(&row[name.len()..]),
                ]),
                None => Line::raw(row),
            });
        Text::from_iter(lines).render(area, buffer);
    }
}
