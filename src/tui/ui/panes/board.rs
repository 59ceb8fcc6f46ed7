//! The Board pane: the finished tiling, live.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::insets::{CloseUp, Map, clear_corner};
use super::legend::{self, ViewCaption};
use crate::replay::Numbers;
use crate::scene::Hue;
use crate::scene::View;
use crate::scene::{Ink, Shade};
use crate::text::{Phrase, Term};
use crate::tui::app::Explorer;
use crate::tui::layout::Painter;
use crate::tui::ui::kit::{Look, PaneBorder};
use crate::tui::ui::painters::Picture;

pub struct BoardPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
}

impl Widget for BoardPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer } = self;
        let painter = look.settings.painter();
        let view = explorer.board_view(pane, painter);
        let name = if explorer.is_recorded() { Term::RightBoard } else { Term::Board };
        let caption = ViewCaption::new(
            look,
            look.term(name),
            view,
            view.window(),
            explorer.board().size(),
            pane,
        );
        let border = PaneBorder::new(look, &caption.title);
        let status = match explorer.turned_count() {
            Some(count) => self.turned(count, border.status_room(pane)),
            None => legend::key(look, explorer.right_run(), view, border.status_room(pane)),
        };
        border.status(status).footnote(caption.scale).render(pane, buffer);

        let shared = explorer.share_board_pane(pane, painter);
        let numbers = Picture::numbers(
            look,
            view,
            shared.picture,
            Numbers::OnOneCell,
            explorer.board().tromino_count(),
        );
        let scene = explorer.board_scene(view, look.settings.colouring, numbers);
        Picture::new(look, &scene).render(shared.picture, buffer);

        let close_up = CloseUp { look, explorer };
        match shared.insets {
            Some([first, second]) => {
                if view.window() != explorer.board().window() {
                    let area = if view.is_overview() { second } else { first };
                    Map { look, explorer, main_view: view }.render(area, buffer);
                }
                if view.is_overview() {
                    close_up.render(first, buffer);
                }
            }
            // With no room to spare, it is there only from a move of the defect until the next key.
            None if view.is_overview() && explorer.old_defect.is_some() => {
                close_up.render(clear_corner(explorer, view, pane, buffer), buffer)
            }
            // A board that scrolls may have left the replay out of sight.
            None if !View::has_overview(explorer.board().size())
                && explorer.replay_place().is_some_and(|place| !place.meets(view.window())) =>
            {
                let corner = clear_corner(explorer, view, pane, buffer);
                Map { look, explorer, main_view: view }.render(corner, buffer);
            }
            None => {}
        }
    }
}

impl BoardPane<'_> {
    /// How many trominoes turned when the defect moved, beside a sample of how they are marked.
    fn turned(&self, count: u128, room: usize) -> Line<'static> {
        let look = self.look;
        let sample = if look.settings.painter() == Painter::Outlines { "▒▒" } else { "  " };
        let mut line = Line::from(Span::styled(
            sample,
            look.styles.on(Ink::Turned(Hue::Shade(Shade::FineOdd))),
        ));
        line.push_span(" ");
        let room = room.saturating_sub(line.width());
        line.push_span(
            look.say_within(room, |notation| Phrase::Turned { count: notation.number(count) }),
        );
        line
    }
}
