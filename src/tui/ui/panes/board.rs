//! The two panes with a board in them: the whole tiling, and the replay.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::legend::{Legend, code_marks};
use super::title::view_title;
use crate::replay::{Numbers, Replay};
use crate::scene::View;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Explorer;
use crate::tui::ui::kit::{Look, PaneBorder};
use crate::tui::ui::painters::Picture;

/// The Board pane: the finished tiling, or a map when the replay shows only part of the board.
pub struct BoardPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    /// Whether to show the legend in the border.
    pub has_status: bool,
}

impl Widget for BoardPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, has_status } = self;
        let painter = look.settings.painter();
        let view = explorer.board_view(pane, painter);
        let name = look.term(if explorer.is_recorded() { Term::RightBoard } else { Term::Board });
        let title = if explorer.shows_close_up(pane, painter) {
            look.term(Term::CloseUp).to_owned()
        } else {
            view_title(look, name, view, explorer.board().size(), pane)
        };
        let largest = explorer.board().tromino_count();
        let numbers = Picture::numbers(look, view, pane, Numbers::OnOneCell, largest);
        let scene = explorer.board_scene(pane, painter, look.settings.colouring, numbers);

        let border = PaneBorder::new(look, &title);
        let legend = Legend::new(look, view, pane, border.status_room(pane));
        let status = match explorer.turned_count() {
            _ if !has_status => Line::default(),
            Some(count) => legend.of_turned(count),
            None => legend.of_board(explorer.board(), explorer.board_is_map(pane, painter)),
        };
        border.status(status).render(pane, buffer);
        Picture::new(look, &scene).render(pane, buffer);
    }
}

/// The Replay pane: the board at the current step, with the current sub-board framed and its
/// tromino highlighted.
pub struct ReplayPane<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    /// Whether to show the step count in the border.
    pub has_status: bool,
}

impl Widget for ReplayPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, has_status } = self;
        let replay = &explorer.replay;
        let framing = explorer.replay_framing(pane, look.settings.painter());
        let view = framing.view;
        let name = explorer.replay_title(look.settings.language);
        let title = view_title(look, name, view, replay.board().size(), pane);
        let border = PaneBorder::new(look, &title);
        let status =
            (has_status && explorer.has_steps()).then(|| self.step_count(border.status_room(pane)));
        let numbers = replay_numbers(look, replay, view, pane);
        let mut scene = explorer.replay_scene(framing, look.settings.colouring, numbers);
        let marks = code_marks(look, &scene, pane);
        border.status(status.unwrap_or_default()).footnote(marks).render(pane, buffer);
        let moving_frame = explorer.moving_frame();
        if moving_frame.is_some() {
            // Hide the current sub-board's frame until the moving frame arrives there.
            scene.frames.pop();
        }
        Picture { moving_frame, ..Picture::new(look, &scene) }.render(pane, buffer);
    }
}

/// Returns which numbers fit in a picture of `replay`. When stepping by line, every cell shows its
/// value in the program's array.
fn replay_numbers(look: Look, replay: &Replay, view: View, pane: Rect) -> Numbers {
    if replay.is_by_line() {
        Picture::numbers(look, view, pane, Numbers::OnEveryCell, replay.moment().counter)
    } else {
        Picture::numbers(look, view, pane, Numbers::OnOneCell, replay.last_step())
    }
}

impl ReplayPane<'_> {
    /// Formats the current step, with the total number of steps if that fits into `room` too.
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
