//! What any run writes on its picture: the trominoes' numbers, and the impossible defects.

use super::{Focus, Numbers, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;
use crate::board::tiling::{Cell, Tromino};
use crate::scene::{Glyph, Inscription, Scene};

/// A tromino in a picture, and what decides where its number goes.
pub struct Numbered<'a> {
    pub tromino: Tromino,
    pub number: u128,
    pub is_current: bool,
    /// Its cells that carry a glyph.
    pub taken: &'a [Cell],
}

impl Numbered<'_> {
    /// Writes the number on the tromino's corner if that is in view and free, or on another cell.
    pub fn inscribe(&self, scene: &mut Scene, request: &SceneRequest) {
        let is_wanted = match request.numbers {
            Numbers::None => false,
            Numbers::Current => self.is_current,
            Numbers::OnOneCell | Numbers::OnEveryCell => true,
        };
        if !is_wanted || request.view.is_overview() {
            return;
        }
        let cells = self.tromino.cells();
        let text = self.number.to_string();
        let shown_hole = request.focus.and_then(Focus::shown_hole);
        let is_free = |cell: &Cell| Some(*cell) != shown_hole && !self.taken.contains(cell);
        if request.numbers == Numbers::OnEveryCell {
            let written = cells.into_iter().filter(|cell| !self.taken.contains(cell));
            return written.for_each(|cell| scene.inscribe(cell, &text));
        }
        let free_cells = [self.tromino.corner()].into_iter().chain(cells).filter(is_free);
        let mut spots = free_cells.filter_map(|cell| request.view.spot(cell));
        let Some(spot) = spots.next() else { return };
        let beside = spots.find(|other| other.row == spot.row && other.col != spot.col);
        let spread = beside.map(|other| other.col);
        scene.inscriptions.push(Inscription { spot, spread, text, is_glyph: false });
    }
}

/// Marks the other cells in view that would leave no tiling as the defect, if the request asks for
/// that, and returns them.
pub fn mark_impossible_defects(
    scene: &mut Scene,
    board: Chessboard,
    request: &SceneRequest,
) -> Vec<Cell> {
    if !request.marks_impossible_defects
        || request.view.is_overview()
        || !board.has_impossible_defects()
    {
        return Vec::new();
    }
    let is_impossible =
        |&cell: &Cell| cell != board.defect() && Obstacle::of(board.size(), cell).is_some();
    let cells: Vec<_> = request.view.window().cells().filter(is_impossible).collect();
    for &cell in &cells {
        scene.inscribe(cell, Glyph::Impossible.text());
    }
    cells
}
