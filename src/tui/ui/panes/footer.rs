//! The bottom line: the main keys, or the prompt, a notice or the last key pressed.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::text;
use crate::tui::app::{App, Hint, Key, Mode, Prompt};
use crate::tui::ui::kit::{Look, Prose};

/// A long notice grows upwards from the footer, to at most this many rows.
const MAX_NOTICE_ROWS: u16 = 6;
const HINT_GAP: &str = "  ";

pub struct Footer<'a> {
    pub look: Look,
    pub app: &'a App,
    /// Whether the page lists the mode's own keys, which leaves the footer only the general ones.
    pub own_keys_are_listed: bool,
}

impl Widget for Footer<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let app = self.app;
        if let Some(prompt) = app.prompt() {
            return self.typed_text(prompt, area.width).render(area, buffer);
        }
        let mut hints_area = area;
        let mut notice_bottom = area.bottom();
        if let Some(key) = app.last_key.filter(|_| app.settings.show_keys) {
            let badge = self.badge(key);
            let columns = Layout::horizontal([Fill(1), Length(badge.width() as u16)]);
            let [rest, badge_area] = columns.areas(area);
            badge.render(badge_area, buffer);
            hints_area.width = rest.width.saturating_sub(HINT_GAP.len() as u16);
            notice_bottom = area.top();
        }
        // The puzzle has a place of its own for notices.
        let notice = app.notice.clone().filter(|_| !matches!(app.mode, Mode::Puzzle(_)));
        let problem = app.file_problem();
        let styles = self.look.styles;
        let words = (app.caption.clone().map(|caption| (caption, styles.strong())))
            .or(notice.map(|notice| (self.look.say(notice), styles.key())))
            .or(problem.map(|problem| (self.look.say(problem), styles.alarm())));
        let Some((words, style)) = words else {
            return self.hints(hints_area.width).render(hints_area, buffer);
        };
        // Words that fit beside the last key stand there, and any others above it.
        if text::width(&words) <= hints_area.width.into() {
            return Line::styled(words, style).render(hints_area, buffer);
        }
        let prose = Prose::new(area.width).with(&words, style);
        let height = prose.height().min(MAX_NOTICE_ROWS);
        let rows = Rect { y: notice_bottom - height, height, ..area };
        Clear.render(Rect { x: 0, width: buffer.area.width, ..rows }, buffer);
        prose.render(rows, buffer);
    }
}

impl Footer<'_> {
    fn typed_text<'a>(&self, prompt: &'a Prompt, width: u16) -> Line<'a> {
        let styles = self.look.styles;
        // The end of a long text is where the typing is. The colon and the cursor need room too.
        let mut tails = prompt.text.char_indices().map(|(start, _)| &prompt.text[start..]);
        let shown = tails.find(|tail| text::width(tail) + 2 <= width.into()).unwrap_or_default();
        let cursor = Span::styled(" ", styles.strong().reversed());
        Line::from(vec![Span::styled(":", styles.key()), Span::raw(shown), cursor])
    }

    /// The key for an audience, with its word if the footer has one for it.
    fn badge(&self, key: Key) -> Line<'static> {
        let styles = self.look.styles;
        let mut badge =
            Line::from(Span::styled(format!(" {} ", key.name()), styles.strong().reversed()));
        let hint = self.app.hints().into_iter().find(|hint| hint.keys.contains(&key));
        badge.extend(
            hint.map(|hint| {
                Span::styled(format!(" {}", self.look.term(hint.word)), styles.strong())
            }),
        );
        badge
    }

    /// As many hints as fit. The mode's own are dropped from the end before any general one.
    fn hints(&self, width: u16) -> Line<'static> {
        let mut hints = self.app.hints();
        hints.retain(|hint| hint.is_general || !self.own_keys_are_listed);
        loop {
            let line = self.hint_line(&hints);
            if line.width() <= width.into() {
                return line;
            }
            hints
                .remove(hints.iter().rposition(|hint| !hint.is_general).unwrap_or(hints.len() - 1));
        }
    }

    fn hint_line(&self, hints: &[Hint]) -> Line<'static> {
        let spans = hints.iter().flat_map(|hint| {
            let keys = Span::styled(Key::names(&hint.keys), self.look.styles.key());
            [Span::raw(HINT_GAP), keys, Span::raw(" "), Span::raw(self.look.term(hint.word))]
        });
        // The first hint needs no gap before it.
        Line::from_iter(spans.skip(1))
    }
}
