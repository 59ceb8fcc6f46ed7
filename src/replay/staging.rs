//! How the current sub-board, and those around it, are set off in any run's picture.

use super::{Emphasis, Numbers, SceneRequest};
use crate::board::tiling::{Cell, Window};
use crate::scene::{Floor, FrameKind, Glyph, Ink, Inscription, Scene};

/// The surroundings of the call that a picture is about, which only its run can know.
#[derive(Default)]
pub struct Stage {
    /// The sub-boards that enclose it and are worth a frame, the innermost first.
    pub enclosing: Vec<Window>,
    /// Where the lines that part it cross, if they can be seen. One may run along its edge.
    pub crossing: Option<Cell>,
    /// The cells that its tromino has just made the holes of three of its parts.
    pub new_holes: Option<[Cell; 3]>,
}

impl Stage {
    /// The stage on a square of side 2^k, where every sub-board is cut through its middle.
    pub fn of_square(request: &SceneRequest, k: u32) -> Self {
        let Some(window) = request.focus.map(|focus| focus.framed) else {
            return Self::default();
        };
        let block_level = request.view.block_level();
        // The whole board needs no frame of its own, and nor does what fills the view.
        let view_level = request.view.window().size().longer_side().ilog2().min(k);
        let levels = (window.width.ilog2() + 1).max(block_level + 1)..view_level;
        let around = |level| Window::square(window.origin.aligned(level), 1 << level);
        Self {
            enclosing: levels.map(around).collect(),
            crossing: (window.width.ilog2() > block_level).then(|| window.middle()),
            new_holes: None,
        }
    }

    /// The bare board. The current sub-board stands out most, and the one around it a little.
    pub fn bare_board(&self, request: &SceneRequest) -> Scene {
        let Some(focus) = request.focus else { return Scene::new(request.view, Ink::BARE) };
        let mut scene = Scene::new(request.view, Ink::OUTSIDE);
        if let Some(&parent) = self.enclosing.first() {
            scene.tint_bare(parent, Ink::Bare(Floor::Parent));
        }
        scene.tint_bare(focus.framed, Ink::SUBJECT);
        scene
    }

    /// Frames the current sub-board and those around it, and marks its holes and the cell that is named.
    pub fn point_out(&self, scene: &mut Scene, request: &SceneRequest, defect: Cell) {
        let Some(focus) = request.focus else { return };
        let view = request.view;
        let window = focus.framed;
        if let Some(cell) = request.named_cell {
            scene.name_cell(cell);
        }
        if focus.emphasis != Emphasis::Undimmed {
            for &around in self.enclosing.iter().rev() {
                scene.frame(around, FrameKind::Enclosing);
            }
        }
        scene.frame_with_cuts(window, FrameKind::Plain, self.crossing.unwrap_or(window.origin));
        let is_clear_of_defect = |&cell: &Cell| view.spot(cell) != view.spot(defect);
        if view.is_overview() && window.in_blocks(view.block_level()).size().longer_side() == 1 {
            // The whole sub-board lies within one block, which then marks it.
            if is_clear_of_defect(&window.origin) {
                scene.tint(window.origin, Ink::Current);
            }
            return;
        }
        // Where every cell has its number, the hole shows the one that it was given.
        let shows_numbers = request.numbers == Numbers::OnEveryCell && !view.is_overview();
        let own_hole = focus.shown_hole().filter(|&hole| window.contains(hole) && !shows_numbers);
        let new_holes = self.new_holes.filter(|_| request.marks_new_holes());
        for hole in own_hole.into_iter().chain(new_holes.into_iter().flatten()) {
            // A spoiled cell keeps its wrong number, which says more.
            let is_spoiled =
                view.spot(hole).is_some_and(|spot| scene.square(spot).ink == Ink::Fault);
            if is_clear_of_defect(&hole) && !is_spoiled {
                let keeps_number = request.has_roomy_cells && Some(hole) != own_hole;
                let is_there = |own: &&Inscription| Some(own.spot) == view.spot(hole);
                let number =
                    scene.inscriptions.iter().find(is_there).filter(|_| keeps_number).cloned();
                scene.mark(hole, Glyph::Hole);
                scene.inscriptions.extend(number);
            }
        }
    }
}
