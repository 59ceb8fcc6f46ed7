//! The Board pane: the finished tiling, live.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, status_room};
use super::{insets, legend};
use crate::app::Explorer;
use crate::layout::Painter;
use crate::scene::{FrameKind, Ink, Shade, TilingScene};
use crate::text::{Phrase, Term};

pub fn draw(canvas: &mut Canvas, explorer: &Explorer, pane: Rect) {
    let (tiling, view) = (explorer.tiling(), explorer.board_view(canvas.detail(pane)));
    let title = legend::title(canvas, pane, Term::Board, view);
    let room = status_room(pane, &title);
    let status = match explorer.before {
        Some(before) => {
            let count = tiling.turned_since(&before);
            let swatch =
                if canvas.settings.painter() == Painter::Outlines { "▒▒" } else { "  " };
            let said = canvas.say_within(room.saturating_sub(3), |notation| Phrase::Turned {
                count: notation.number(count),
            });
            Line::from(vec![
                Span::styled(swatch, canvas.theme.on(Ink::Turned(Shade::FineEven))),
                " ".into(),
                said.into(),
            ])
        }
        None => legend::colours(canvas, view, room),
    };
    canvas.pane(pane, &title, status);

    let numbered = canvas.has_room_for_numbers(pane, view.squares());
    let recipe = TilingScene {
        before: explorer.before,
        numbered,
        ..TilingScene::new(tiling, view, canvas.settings.colouring)
    };
    let (mut scene, focus) = (recipe.build(), explorer.replay.focus());
    if let Some(focus) = focus {
        scene.frame(focus.window(), FrameKind::Locator);
    }
    canvas.board(pane, &scene);
    // Where it would cover part of the board, it waits until the defect moves.
    if view.zoom() > 0 && (explorer.before.is_some() || pane.width >= 2 * pane.height + 36) {
        insets::magnifier(canvas, pane, &recipe);
    }
    if explorer.zoom() > 0 {
        insets::map(canvas, pane, &recipe, focus);
    }
}
