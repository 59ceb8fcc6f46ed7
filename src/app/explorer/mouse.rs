//! Clicking and dragging in the explorer.

use ratatui::layout::{Position, Rect};

use super::Explorer;
use crate::layout::{Bands, Painter, Placement};
use crate::scene::{Colouring, View};

/// What a held mouse button is dragging.
#[derive(Clone, Copy, Debug)]
pub enum Grab {
    /// The view is that of the click, so the board does not scroll away from under the pointer.
    Defect(Placement, View),
    Timeline(Rect),
}

impl Explorer {
    pub fn click(&mut self, position: Position, bands: &Bands, painter: Painter) {
        let areas = self.areas(bands.body);
        let views = [
            areas.board.map(|pane| (pane, self.board_view(painter.detail(pane, 1)))),
            areas.replay.map(|pane| {
                (pane, self.replay_scene(painter.detail(pane, 1), Colouring::Level).view)
            }),
        ];
        let on_board = views.into_iter().flatten().find_map(|(pane, view)| {
            let placement = Placement::in_pane(pane, view.squares(), painter)?;
            placement.area.contains(position).then_some(Grab::Defect(placement, view))
        });
        self.grab = on_board.or(Some(bands.timeline_bar())
            .filter(|bar| bar.contains(position))
            .map(Grab::Timeline));
        self.drag(position);
    }

    pub fn drag(&mut self, position: Position) {
        match self.grab {
            Some(Grab::Defect(placement, view)) => {
                self.move_defect(view.cell(placement.spot_near(position, view.squares())))
            }
            Some(Grab::Timeline(bar)) => {
                self.seek(
                    self.replay.step_at(
                        position.x.saturating_sub(bar.x).min(bar.width - 1),
                        bar.width - 1,
                    ),
                );
            }
            None => {}
        }
    }
}
