//! The puzzle: the player's board beside how it stands.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use crate::app::{Key, KeyList, Puzzle};
use crate::layout::board_and_text;
use crate::text::{self, Phrase, Term};
use crate::ui::kit::{Look, PaneBorder, Prose};
use crate::ui::painters::Picture;

/// From this height there is room for the rules, and for gaps between paragraphs.
const MIN_ROOMY_HEIGHT: u16 = 12;
const KEYS_WIDTH: usize = 7;

pub struct PuzzlePage<'a> {
    pub look: Look,
    pub puzzle: &'a Puzzle,
    pub keys: KeyList,
    pub notice: Option<&'a Phrase>,
}

impl Widget for PuzzlePage<'_> {
    fn render(self, page: Rect, buffer: &mut Buffer) {
        let Self { look, puzzle, .. } = self;
        let [board_pane, text_pane] = board_and_text(page);
        PaneBorder::new(look, look.term(Term::Board)).render(board_pane, buffer);
        Picture::new(look, &puzzle.scene()).render(board_pane, buffer);

        let placed = Phrase::OutOf {
            part: puzzle.placed().to_string(),
            whole: puzzle.board().trominoes.to_string(),
        };
        PaneBorder::new(look, look.term(Term::Puzzle))
            .status(look.say(placed))
            .render(text_pane, buffer);
        let area = PaneBorder::text_area(text_pane);
        let mut prose = self.standing(area);
        self.add_keys(&mut prose, area.height);
        prose.render(area, buffer);
    }
}

impl PuzzlePage<'_> {
    fn standing(&self, area: Rect) -> Prose<'static> {
        let look = self.look;
        let is_roomy = area.height >= MIN_ROOMY_HEIGHT;
        let mut prose = Prose::new(area.width);
        if is_roomy {
            prose.paragraph(&look.say(Phrase::PuzzleRules), look.theme.plain());
            prose.gap(1);
        }
        let status = self.puzzle.status();
        let style = match status {
            Phrase::Stuck { .. } => look.theme.alarm(),
            Phrase::Won => look.theme.good(),
            _ => look.theme.strong(),
        };
        prose.paragraph(&look.say(status), style);
        prose.gap(is_roomy.into());
        if let Some(notice) = self.notice {
            prose.paragraph(&look.say(notice.clone()), look.theme.key());
        }
        prose
    }

    /// Lists the keys at the bottom if there is room, as the footer cannot hold them all.
    fn add_keys(&self, prose: &mut Prose, height: u16) {
        let hints: Vec<_> = self.keys.hints().into_iter().filter(|hint| !hint.is_general).collect();
        let Some(spare) = height.checked_sub(prose.height() + hints.len() as u16) else { return };
        prose.gap(spare);
        for hint in hints {
            let names =
                Span::styled(text::pad(&Key::names(&hint.keys), KEYS_WIDTH), self.look.theme.key());
            prose.line(vec![names, Span::raw(self.look.term(hint.word))]);
        }
    }
}
