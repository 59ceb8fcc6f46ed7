//! The two panes with a board in them: the finished tiling, and the replay.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::legend;
use super::legend::ViewCaption;
use crate::replay::{Numbers, Replay};
use crate::scene::{Hue, Ink, View};
use crate::text;
use crate::text::{Phrase, Term};
use crate::tui::app::Explorer;
use crate::tui::layout::Painter;
use crate::tui::ui::kit::{Look, PaneBorder};
use crate::tui::ui::painters::Picture;

/// The finished tiling, which follows the defect.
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
        let caption = ViewCaption::new(look, look.term(name), view, explorer.board().size(), pane);
        let border = PaneBorder::new(look, &caption.title);
        let status = match explorer.turned_count() {
            Some(count) => self.turned(count, border.status_room(pane)),
            None => legend::key(look, explorer.right_run(), view, border.status_room(pane)),
        };
        border.status(status).footnote(caption.scale).render(pane, buffer);

        let largest = explorer.board().tromino_count();
        let numbers = Picture::numbers(look, view, pane, Numbers::OnOneCell, largest);
        let scene = explorer.board_scene(view, look.settings.colouring, numbers);
        Picture::new(look, &scene).render(pane, buffer);
    }
}

impl BoardPane<'_> {
    /// How many trominoes turned when the defect moved, beside a sample of how they are marked.
    fn turned(&self, count: u128, room: usize) -> Line<'static> {
        let look = self.look;
        let sample = if look.settings.painter() == Painter::Outlines { "▒▒" } else { "  " };
        let mut line =
            Line::from(Span::styled(sample, look.styles.on(Ink::Turned(Hue::of_level(1)))));
        line.push_span(" ");
        let room = room.saturating_sub(line.width());
        line.push_span(
            look.say_within(room, |notation| Phrase::Turned { count: notation.number(count) }),
        );
        line
    }
}

/// The board at the current step, with the current sub-board framed and its tromino lit.
pub struct ReplayPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
}

impl Widget for ReplayPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer } = self;
        let replay = &explorer.replay;
        let framing = explorer.replay_framing(pane, look.settings.painter());
        let view = framing.view;
        let name = explorer.replay_title(look.settings.language);
        let caption = ViewCaption::new(look, name, view, replay.board().size(), pane);
        let border = PaneBorder::new(look, &caption.title);
        let status = explorer.has_steps().then(|| self.step_count(border.status_room(pane)));
        border.status(status.unwrap_or_default()).footnote(caption.scale).render(pane, buffer);

        let numbers = replay_numbers(look, replay, view, pane);
        let mut scene =
            framing.scene(replay, look.settings.colouring, explorer.emphasis(), numbers);
        scene.point_at(explorer.pointed_cells());
        let moving_frame = explorer.moving_frame();
        if moving_frame.is_some() {
            // The current sub-board's frame has yet to arrive.
            scene.frames.pop();
        }
        Picture::new(look, &scene).moving_frame(moving_frame).render(pane, buffer);
    }
}

/// Which numbers a picture of `replay` has room for. By line, every cell shows what the array holds.
fn replay_numbers(look: Look, replay: &Replay, view: View, pane: Rect) -> Numbers {
    if replay.is_by_line() {
        Picture::numbers(look, view, pane, Numbers::OnEveryCell, replay.moment().counter)
    } else {
        Picture::numbers(look, view, pane, Numbers::OnOneCell, replay.last_step())
    }
}

impl ReplayPane<'_> {
    /// The step, and how many there are if that fits into `room` too.
    fn step_count(&self, room: usize) -> String {
        if self.explorer.awaited_board().is_some() {
            return self.look.term(Term::Running).to_owned();
        }
        let step = self.explorer.replay.step();
        let last = self.explorer.replay.last_step();
        let with_last = self.look.say_within(room, |notation| Phrase::StepOf {
            step: notation.number(step),
            last: notation.number(last),
        });
        if text::width(&with_last) <= room {
            return with_last;
        }
        self.look.say_within(room, |notation| Phrase::Step { step: notation.number(step) })
    }
}
