//! The puzzle: the player's board beside a pane with the rules and the game's status.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::text::{self, Phrase, Term};
use crate::tui::app::{Hint, Key, Puzzle};
use crate::tui::layout::board_and_text;
use crate::tui::ui::kit::{Look, PaneBorder, Prose};
use crate::tui::ui::painters::Picture;
use crate::tui::ui::panes::Legend;

/// From this height there is room for the rules, and for gaps between paragraphs.
const MIN_ROOMY_HEIGHT: u16 = 12;
const MIN_HEIGHT_FOR_KEYS: u16 = 19;
const KEYS_WIDTH: usize = 7;
const KEY_COLUMN_WIDTH: usize = 17;

/// Draws the puzzle, with any `notice` about the last move, and its `keys` if there is room.
pub fn draw(
    look: Look,
    puzzle: &Puzzle,
    keys: &[Hint],
    notice: Option<&Phrase>,
    page: Rect,
    buffer: &mut Buffer,
) {
    let [board_pane, text_pane] = board_and_text(page);
    let scene = puzzle.scene(look.settings.painter().sight(board_pane, puzzle.board().size()));
    let border = PaneBorder::new(look, look.term(Term::Board));
    let legend = Legend::new(look, scene.view(), board_pane, border.status_room(board_pane));
    border.status(legend.of_puzzle()).render(board_pane, buffer);
    Picture::new(look, &scene).render(board_pane, buffer);

    let placed = Phrase::OutOf {
        part: puzzle.placed().to_string(),
        whole: puzzle.board().tromino_count().to_string(),
    };
    PaneBorder::new(look, look.term(Term::Puzzle))
        .status(look.say(placed))
        .render(text_pane, buffer);
    let area = PaneBorder::text_area(text_pane);
    standing(look, puzzle, notice, area).render(area, buffer);
    if lists_keys(page) {
        let keys = key_list(look, keys);
        let [_, bottom] = Layout::vertical([Fill(1), Length(keys.height() as u16)]).areas(area);
        keys.render(bottom, buffer);
    }
}

fn standing(look: Look, puzzle: &Puzzle, notice: Option<&Phrase>, area: Rect) -> Prose<'static> {
    let is_roomy = area.height >= MIN_ROOMY_HEIGHT;
    let mut prose = Prose::new(area.width);
    if is_roomy {
        prose.paragraph(&look.say(Phrase::PuzzleRules), look.plain());
        prose.gap(1);
    }
    let status = puzzle.status();
    let style = match status {
        Phrase::Stuck { .. } | Phrase::PuzzleImpossible { .. } => look.alarm(),
        Phrase::Won => look.good(),
        _ => look.strong(),
    };
    prose.paragraph(&look.say(status), style);
    prose.gap(is_roomy.into());
    if let Some(notice) = notice {
        prose.paragraph(&look.say(notice.clone()), look.key());
    }
    prose
}

/// Whether a page of this size has room to list the keys below the longest text.
pub fn lists_keys(page: Rect) -> bool {
    let [_, text_pane] = board_and_text(page);
    let area = PaneBorder::text_area(text_pane);
    area.height >= MIN_HEIGHT_FOR_KEYS && usize::from(area.width) >= 2 * KEY_COLUMN_WIDTH
}

/// The mode's own keys, in two columns.
fn key_list(look: Look, keys: &[Hint]) -> Text<'static> {
    let hints: Vec<_> = keys.iter().filter(|hint| !hint.is_general).collect();
    let entry = |hint: &&Hint| {
        let names = Span::styled(text::pad(&Key::names(&hint.keys), KEYS_WIDTH), look.key());
        [names, Span::raw(text::pad(look.term(hint.word), KEY_COLUMN_WIDTH - KEYS_WIDTH))]
    };
    hints.chunks(2).map(|pair| Line::from_iter(pair.iter().flat_map(entry))).collect()
}
