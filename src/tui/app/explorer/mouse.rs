//! Clicking and dragging in the explorer.

use ratatui::layout::{Position, Rect};

use super::Explorer;
use crate::scene::View;
use crate::tui::app::Pointer;
use crate::tui::layout::{Bands, Painter, Placement};

/// What a held mouse button is dragging.
#[derive(Clone, Copy, Debug)]
pub enum Grab {
    /// The view is that of the click, so the board does not scroll away from under the pointer.
    Defect {
        placement: Placement,
        view: View,
    },
    Timeline {
        bar: Rect,
    },
}

impl Explorer {
    pub(in crate::tui::app) fn point(&mut self, pointer: Pointer, bands: &Bands, painter: Painter) {
        if self.dialog.is_some() {
            return;
        }
        match pointer {
            Pointer::Click(position) => {
                self.grab = self.grab_at(position, bands, painter);
                self.undoably(|explorer| explorer.drag(position));
            }
            Pointer::Drag(position) => self.drag(position),
        }
    }

    fn grab_at(&self, position: Position, bands: &Bands, painter: Painter) -> Option<Grab> {
        let in_picture = |area: Rect, view: View| {
            let placement = Placement::in_pane(area, view.size(), painter)?;
            placement.area.contains(position).then_some(Grab::Defect { placement, view })
        };
        let in_board = |pane| {
            in_picture(self.share_board_pane(pane, painter).picture, self.board_view(pane, painter))
        };
        let in_replay = |pane| in_picture(pane, self.replay_framing(pane, painter).view);
        let areas = self.areas(bands.body);
        let bar = Bands::timeline_bar(bands.timeline);
        (areas.board.and_then(in_board))
            .or_else(|| areas.replay.and_then(in_replay))
            .or_else(|| bar.contains(position).then_some(Grab::Timeline { bar }))
    }

    fn drag(&mut self, position: Position) {
        match self.grab {
            Some(Grab::Defect { placement, view }) => {
                self.move_defect(view.cell(placement.spot_near(position)));
            }
            Some(Grab::Timeline { bar }) => {
                let last_column = bar.width - 1;
                let column = position.x.saturating_sub(bar.x).min(last_column);
                self.seek(self.replay.step_at(column, last_column));
            }
            None => {}
        }
    }
}
