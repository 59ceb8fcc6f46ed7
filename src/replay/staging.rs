//! How the current sub-board, and those around it, are set off in any run's picture.

use super::{Emphasis, SceneRequest};
use crate::board::tiling::{Cell, Quadrant, Window};
use crate::scene::{Floor, FrameKind, Glyph, Ink, Scene};

/// The surroundings of the call that a picture is about, which only its run can know.
#[derive(Default)]
pub struct Stage {
    /// The sub-boards that enclose it and are worth a frame, the innermost first.
    pub enclosing: Vec<Window>,
    /// Where the lines that part it cross, if they can be seen. One may run along its edge.
    pub crossing: Option<Cell>,
}

impl Stage {
    /// The stage on a square of side 2^k, where every sub-board is cut through its middle.
    pub fn of_square(request: &SceneRequest) -> Self {
        let Some(window) = request.focus.map(|focus| focus.call.window) else {
            return Self::default();
        };
        let block_level = request.view.block_level();
        let view_level = request.view.window().width.ilog2();
        let levels = (window.width.ilog2() + 1).max(block_level + 1)..view_level;
        let around = |level| Window::square(window.origin.aligned(level), 1 << level);
        Self {
            enclosing: levels.map(around).collect(),
            crossing: (window.width.ilog2() > block_level).then(|| window.middle()),
        }
    }

    /// The bare board. The current sub-board is its brightest part, with its quadrants in two greys,
    /// and the sub-boards around it fall away by steps.
    pub fn bare_board(&self, request: &SceneRequest) -> Scene {
        let Some(window) = request.focus.map(|focus| focus.call.window) else {
            return Scene::new(request.view, Ink::SUBJECT);
        };
        let mut scene = Scene::new(request.view, Ink::OUTSIDE);
        let floors = [Floor::Parent, Floor::Grandparent];
        for (&around, floor) in self.enclosing.iter().zip(floors).rev() {
            scene.tint_bare(around, Ink::Bare(floor));
        }
        scene.tint_bare(window, Ink::SUBJECT);
        if let Some(crossing) = self.crossing {
            for quadrant in [Quadrant::TopLeft, Quadrant::BottomRight] {
                let part = window.cut_at(crossing, quadrant);
                scene.tint_bare(part, Ink::Bare(Floor::AlternateSubject));
            }
        }
        scene
    }

    /// Frames the current sub-board and those around it, and marks its hole and the cell that is named.
    pub fn point_out(&self, scene: &mut Scene, request: &SceneRequest, defect: Cell) {
        let Some(focus) = request.focus else { return };
        let window = focus.call.window;
        if let Some(cell) = request.named_cell {
            scene.name_cell(cell);
        }
        if focus.emphasis != Emphasis::Undimmed {
            for &around in self.enclosing.iter().rev() {
                scene.frame(around, FrameKind::Enclosing);
            }
        }
        scene.frame_with_cuts(window, FrameKind::Plain, self.crossing.unwrap_or(window.origin));
        if self.crossing.is_none()
            && request.view.is_overview()
            && request.view.spot(window.origin) != request.view.spot(defect)
        {
            // The whole sub-board lies within one block, which then marks it.
            scene.tint(window.origin, Ink::Current);
        } else if let Some(hole) =
            focus.shown_hole().filter(|&hole| request.view.spot(hole) != request.view.spot(defect))
        {
            scene.mark(hole, Glyph::Hole);
        }
    }
}
