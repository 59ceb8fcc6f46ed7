//! The bottom line: the main keys, or the prompt, a notice or the last key pressed.

use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use super::canvas::Canvas;
use crate::app::{App, Context, Key, Overlay};
use crate::layout::Bands;
use crate::text;

pub fn draw(canvas: &mut Canvas, app: &App, bands: &Bands) {
    let mut area = bands.footer;
    let reversed = canvas.theme.strong().add_modifier(Modifier::REVERSED);
    if let Some(Overlay::Prompt(prompt)) = &app.overlay {
        // The end of a long text is where the typing is.
        let mut tails = prompt.text.char_indices().map(|(start, _)| &prompt.text[start..]);
        let shown =
            tails.find(|tail| text::width(tail) + 2 <= area.width.into()).unwrap_or_default();
        return canvas.line(
            area,
            vec![
                Span::styled(":", canvas.theme.key()),
                Span::raw(shown),
                Span::styled(" ", reversed),
            ],
        );
    }
    let pressed = app.last_key.filter(|_| app.settings.show_keys);
    if let Some((key, help)) = pressed {
        let name = Span::styled(format!(" {} ", key.name()), canvas.theme.highlight().bold());
        let badge =
            Line::from(vec![name, Span::styled(format!(" {} ", canvas.term(help)), reversed)]);
        let width = (badge.width() as u16).min(area.width);
        canvas.line(Rect { x: area.right() - width, width, ..area }, badge);
        area.width = area.width.saturating_sub(width + 2);
    }
    // The puzzle has a place of its own for notices.
    match app.notice.clone().filter(|_| app.context() != Context::Puzzle) {
        Some(notice) => {
            let said = canvas.say(notice);
            let rows = (text::wrap(&said, bands.footer.width.into()).len() as u16).min(3);
            let place = Rect {
                y: area.bottom() - rows - u16::from(pressed.is_some()),
                height: rows,
                ..bands.footer
            };
            Clear.render(Rect { x: 0, width: place.width + 2, ..place }, canvas.buffer);
            canvas.paragraph(place, &said, canvas.theme.key());
        }
        None => hints(canvas, app.context(), area),
    }
}

/// As many as fit, dropping the mode's own from the end before any general one.
fn hints(canvas: &mut Canvas, context: Context, area: Rect) {
    let mut hints = context.hints();
    loop {
        let spans = hints.iter().flat_map(|hint| {
            let keys = Span::styled(Key::names(hint.keys.iter().copied()), canvas.theme.key());
            [Span::raw("  "), keys, Span::raw(" "), Span::raw(canvas.term(hint.word))]
        });
        let line = Line::from_iter(spans.skip(1));
        if line.width() <= area.width.into() {
            return canvas.line(area, line);
        }
        hints.remove(hints.iter().rposition(|hint| !hint.is_general).unwrap_or(hints.len() - 1));
    }
}
