//! How the current sub-board, and those around it, are set off in any run's picture.

use super::{Emphasis, Focus, Numbers, Recipe};
use crate::scene::{Floor, FrameKind, Glyph, Ink, Inscription, Scene};
use crate::tiling::{Cell, Quadrant, Tromino, Window};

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
    pub fn of_square(recipe: &Recipe) -> Self {
        let Some(window) = recipe.focus.map(|focus| focus.call.window) else {
            return Self::default();
        };
        let block_level = recipe.view.block_level();
        let view_level = recipe.view.window().width.ilog2();
        let levels = (window.width.ilog2() + 1).max(block_level + 1)..view_level;
        let around = |level| Window::square(window.origin.aligned(level), 1 << level);
        Self {
            enclosing: levels.map(around).collect(),
            crossing: (window.width.ilog2() > block_level).then(|| window.middle()),
        }
    }

    /// The bare board. The current sub-board is its brightest part, with its quadrants in two greys,
    /// and the sub-boards around it fall away by steps.
    pub fn bare_board(&self, recipe: &Recipe) -> Scene {
        let Some(window) = recipe.focus.map(|focus| focus.call.window) else {
            return Scene::new(recipe.view, Ink::SUBJECT);
        };
        let mut scene = Scene::new(recipe.view, Ink::OUTSIDE);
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
    pub fn point_out(&self, scene: &mut Scene, recipe: &Recipe, defect: Cell) {
        let Some(focus) = recipe.focus else { return };
        let window = focus.call.window;
        if let Some(cell) = recipe.named_cell {
            scene.name_cell(cell);
        }
        if focus.emphasis != Emphasis::Undimmed {
            for &around in self.enclosing.iter().rev() {
                scene.frame(around, FrameKind::Enclosing);
            }
        }
        scene.frame_with_cuts(window, FrameKind::Plain, self.crossing.unwrap_or(window.origin));
        if self.crossing.is_none()
            && recipe.view.is_overview()
            && recipe.view.spot(window.origin) != recipe.view.spot(defect)
        {
            // The whole sub-board lies within one block, which then marks it.
            scene.tint(window.origin, Ink::Current);
        } else if let Some(hole) =
            focus.shown_hole().filter(|&hole| recipe.view.spot(hole) != recipe.view.spot(defect))
        {
            scene.mark(hole, Glyph::Hole);
        }
    }
}

/// A tromino in a picture, and what decides where its number goes.
pub struct Numbered<'a> {
    pub tromino: Tromino,
    pub number: u128,
    /// Whether it is the current one, or one that touches no other of its kind.
    pub stands_out: bool,
    /// Its cells that carry a glyph.
    pub taken: &'a [Cell],
}

impl Numbered<'_> {
    /// Writes the number on the tromino's corner if that is in view and free, or on another cell.
    pub fn inscribe(&self, scene: &mut Scene, recipe: &Recipe) {
        let is_wanted = match recipe.numbers {
            Numbers::None => false,
            Numbers::Major => self.stands_out,
            Numbers::OnOneCell | Numbers::OnEveryCell => true,
        };
        if !is_wanted || recipe.view.is_overview() {
            return;
        }
        let cells = self.tromino.cells();
        let text = self.number.to_string();
        let shown_hole = recipe.focus.and_then(Focus::shown_hole);
        let is_free = |cell: &Cell| Some(*cell) != shown_hole && !self.taken.contains(cell);
        if recipe.numbers == Numbers::OnEveryCell {
            return cells.into_iter().filter(is_free).for_each(|cell| scene.inscribe(cell, &text));
        }
        // The cell that has just been written shows the number that it got.
        let named = recipe.named_cell.filter(|cell| cells.contains(cell));
        let free_cells =
            named.into_iter().chain([self.tromino.corner()]).chain(cells).filter(is_free);
        let mut spots = free_cells.filter_map(|cell| recipe.view.spot(cell));
        let Some(spot) = spots.next() else { return };
        let beside = spots.find(|other| other.row == spot.row && other.col != spot.col);
        let spread = beside.filter(|_| named.is_none()).map(|other| other.col);
        scene.inscriptions.push(Inscription { spot, spread, text });
    }
}
