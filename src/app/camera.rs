//! What part of a large board each pane looks at.

use crate::scene::View;
use crate::tiling::{Cell, SubBoard, Tiling};

/// The Board pane's camera, which the user zooms and which follows the defect.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoardCamera {
    /// How many times the side of the view has been halved.
    zoom: u32,
    origin: Cell,
}

impl BoardCamera {
    /// The closest view is 4×4.
    pub fn most_zoom(tiling: &Tiling) -> u32 {
        tiling.k().saturating_sub(2)
    }

    /// Zoomed in `zoom` times, or as far as it goes, with the defect in the middle.
    pub fn new(tiling: &Tiling, zoom: u32) -> Self {
        let zoom = zoom.min(Self::most_zoom(tiling));
        let side = tiling.side() >> zoom;
        // In quarters of the view, so that it cuts through few sub-boards.
        let grain = (side / 4).max(1);
        let start = |place: u64| {
            ((place + grain / 2) / grain * grain).saturating_sub(side / 2).min(tiling.side() - side)
        };
        Self { zoom, origin: Cell::new(start(tiling.defect().row), start(tiling.defect().col)) }
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// Moves only when the defect comes near an edge of the view.
    pub fn follow(&mut self, tiling: &Tiling) {
        let (centred, side) = (Self::new(tiling, self.zoom).origin, tiling.side() >> self.zoom);
        let keep = |start: u64, place: u64, centred: u64| {
            if (start + side / 8..start + side - side / 8).contains(&place) {
                start
            } else {
                centred
            }
        };
        let defect = tiling.defect();
        self.origin = Cell::new(
            keep(self.origin.row, defect.row, centred.row),
            keep(self.origin.col, defect.col, centred.col),
        );
    }

    /// The view in a pane that has room for 2^`detail` squares each way.
    pub fn view(&self, tiling: &Tiling, detail: u32) -> View {
        View::fitting(self.origin, tiling.k() - self.zoom, detail.max(2))
    }
}

/// The Replay pane's camera: it looks at one sub-board, and holds still for as long as it can.
#[derive(Clone, Copy, Debug)]
pub struct ReplayCamera {
    origin: Cell,
    level: u32,
}

impl ReplayCamera {
    pub fn whole(tiling: &Tiling) -> Self {
        Self { origin: Cell::default(), level: tiling.k() }
    }

    /// Keeps `focus` in sight in a pane with room for 2^`detail` squares each way, of which
    /// 2^`comfort` would be of a comfortable size.
    pub fn follow(&mut self, tiling: &Tiling, focus: Option<SubBoard>, detail: u32, comfort: u32) {
        let Some(focus) = focus.filter(|_| tiling.k() > detail) else {
            return *self = Self::whole(tiling);
        };
        let zoom = self.view(detail).zoom();
        let is_inside =
            focus.level() <= self.level && focus.origin().aligned(self.level) == self.origin;
        // Less than 4×4 blocks would be too small to show its tromino and quadrants.
        let is_legible = zoom == 0 || focus.level() >= zoom + 2;
        if !(is_inside && is_legible) {
            self.level = if focus.level() <= comfort {
                comfort
            } else {
                (focus.level() + 1).min(tiling.k())
            };
            self.origin = focus.origin().aligned(self.level);
        }
    }

    pub fn view(&self, detail: u32) -> View {
        View::fitting(self.origin, self.level, detail)
    }
}
