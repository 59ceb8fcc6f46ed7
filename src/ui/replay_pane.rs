//! The Replay pane: the board at the current step.

use ratatui::layout::Rect;

use super::canvas::{Canvas, status_room};
use super::{insets, legend};
use crate::app::Explorer;
use crate::scene::{Progress, TilingScene};
use crate::text::{self, Phrase, Term};

/// Without a Board pane beside it, `stands_alone`, it also has to show a move of the defect.
pub fn draw(canvas: &mut Canvas, explorer: &Explorer, pane: Rect, stands_alone: bool) {
    let recipe = explorer.replay_scene(canvas.detail(pane), canvas.settings.colouring);
    let title = legend::title(canvas, pane, Term::Replay, recipe.view);
    let (step, count, room) =
        (explorer.replay.step(), recipe.tiling.tromino_count(), status_room(pane, &title));
    let mut status = canvas.say_within(room, |notation| Phrase::StepOf {
        step: notation.number(step),
        last: notation.number(count),
    });
    if text::width(&status) > room {
        status = canvas.say_within(room, |notation| Phrase::Step { step: notation.number(step) });
    }
    canvas.pane(pane, &title, status);

    let numbered = canvas.has_room_for_numbers(pane, recipe.view.squares());
    canvas.board(pane, &TilingScene { numbered, ..recipe }.build());
    let shows_defect =
        recipe.view.zoom() == 0 && recipe.view.window().contains(recipe.tiling.defect());
    if stands_alone && !shows_defect && explorer.before.is_some() {
        let finished =
            TilingScene { progress: Progress::Finished, before: explorer.before, ..recipe };
        insets::magnifier(canvas, pane, &finished);
    }
}
