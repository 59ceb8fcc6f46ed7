//! The Board pane: the finished tiling, live.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::insets::{CloseUp, Map};
use super::legend;
use crate::app::Explorer;
use crate::layout::Painter;
use crate::scene::{Ink, Shade};
use crate::text::{Phrase, Term};
use crate::tiling::Cell;
use crate::ui::kit::{Look, PaneBorder};
use crate::ui::painters::Picture;

/// With this many columns beside the board, the close-up covers none of it.
const SPARE_WIDTH_FOR_CLOSE_UP: u16 = 36;

pub struct BoardPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
}

impl Widget for BoardPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer } = self;
        let view = explorer.board_view(look.settings.painter().detail(pane));
        let title = legend::title(look, pane, Term::Board, view);
        let border = PaneBorder::new(look, &title);
        let status = match explorer.old_defect {
            Some(old_defect) => self.turned_count(old_defect, border.status_room(pane)),
            None => legend::colours(look, view, border.status_room(pane)),
        };
        border.status(status).render(pane, buffer);

        let numbered = Picture::has_room_for_numbers(look, view, pane);
        let scene = explorer.board_scene(view, look.settings.colouring, numbered);
        Picture::new(look, &scene).render(pane, buffer);

        // Where the close-up would cover part of the board, it waits until the defect moves.
        let has_spare_room = pane.width >= 2 * pane.height + SPARE_WIDTH_FOR_CLOSE_UP;
        if view.is_overview() && (explorer.old_defect.is_some() || has_spare_room) {
            CloseUp { look, explorer, main_view: view }.render(pane, buffer);
        }
        if explorer.zoom() > 0 {
            Map { look, explorer, main_view: view }.render(pane, buffer);
        }
    }
}

impl BoardPane<'_> {
    /// How many trominoes turned when the defect moved, beside a sample of how they are marked.
    fn turned_count(&self, old_defect: Cell, room: usize) -> Line<'static> {
        let look = self.look;
        let count = self.explorer.replay.run().turned_since(old_defect);
        let sample = if look.settings.painter() == Painter::Outlines { "▒▒" } else { "  " };
        let mut line =
            Line::from(Span::styled(sample, look.theme.on(Ink::Turned(Shade::FineEven))));
        line.push_span(" ");
        let room = room.saturating_sub(line.width());
        line.push_span(
            look.say_within(room, |notation| Phrase::Turned { count: notation.number(count) }),
        );
        line
    }
}
