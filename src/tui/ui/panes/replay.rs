//! The Replay pane: the board at the current step.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::insets::CloseUp;
use super::legend::ViewCaption;
use crate::replay::program::Slip;
use crate::text::{self, Phrase};
use crate::tui::app::Explorer;
use crate::tui::ui::kit::{Look, PaneBorder};
use crate::tui::ui::painters::Picture;

pub struct ReplayPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    /// With no Board pane beside it, it also has to show a move of the defect.
    pub stands_alone: bool,
}

impl Widget for ReplayPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, stands_alone } = self;
        let view = explorer.replay_view(pane, look.settings.painter());
        let name = explorer.slip().map_or(look.term(explorer.replay_title()), Slip::name);
        let caption = ViewCaption::new(look, name, view, explorer.replay.board().size(), pane);
        let border = PaneBorder::new(look, &caption.title);
        let status = explorer.has_steps().then(|| self.step_count(border.status_room(pane)));
        border.status(status.unwrap_or_default()).footnote(caption.scale).render(pane, buffer);

        let numbers = Picture::numbers(look, view, pane);
        let scene = explorer.replay_scene(view, look.settings.colouring, numbers);
        Picture::new(look, &scene).render(pane, buffer);

        let shows_defect =
            !view.is_overview() && view.window().contains(explorer.replay.board().defect());
        if stands_alone && !shows_defect && explorer.old_defect.is_some() {
            CloseUp { look, explorer }.render_over(view, pane, buffer);
        }
    }
}

impl ReplayPane<'_> {
    /// The step, and how many there are if that fits into `room` too.
    fn step_count(&self, room: usize) -> String {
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
