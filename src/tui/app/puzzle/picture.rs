//! The picture of the puzzle.

use super::{Outlook, Puzzle};
use crate::board::tiling::{BoardSize, Quadrant, Tromino};
use crate::replay::{self, SceneRequest};
use crate::scene::{Colouring, Glyph, Hue, Ink, Scene, View};
use crate::scene::{Shading, Viewport};

impl Puzzle {
    /// The board, or as much of it around the hand as `sight` has room for.
    pub fn scene(&self, sight: BoardSize) -> Scene {
        let board = self.board();
        let view_of = |centre| View::of_cells(Viewport::new(board.size(), sight).around(centre));
        if self.shows_proof {
            let request = SceneRequest::finished(view_of(board.defect()), Colouring::default());
            return replay::on(board).scene(&request);
        }
        let mut scene = Scene::new(view_of(self.hand.block), Ink::BARE);
        let pieces = &self.arrangement.pieces;
        for (&piece, hue) in pieces.iter().zip(hues(board.size(), pieces)) {
            scene.place(piece, Ink::Piece(hue));
        }
        scene.mark_defect(board.defect());
        if let Outlook::Stuck { stranded } = &self.outlook {
            for &cell in stranded {
                scene.tint(cell, Ink::Fault);
                scene.mark(cell, Glyph::Fault);
            }
        }
        if !matches!(self.outlook, Outlook::Won) {
            self.add_hand(&mut scene);
        }
        scene
    }

    fn add_hand(&self, scene: &mut Scene) {
        if self.arrangement.pieces.contains(&self.hand) {
            // It has just been placed, or picked out by a hint, so there is no clash to warn of.
            for cell in self.hand.cells() {
                scene.tint(cell, Ink::Held);
            }
            return;
        }
        scene.place(self.hand, Ink::Current);
        for cell in self.hand.cells().into_iter().filter(|&cell| self.arrangement.is_taken(cell)) {
            scene.tint(cell, Ink::Fault);
        }
    }
}

/// Gives each piece the first hue for its orientation that no earlier neighbour has.
fn hues(size: BoardSize, pieces: &[Tromino]) -> Vec<Hue> {
    let all: Vec<_> = Hue::for_orientation(Quadrant::TopLeft).collect();
    let mut shading = Shading::new(size);
    for &piece in pieces {
        let index_of = |hue| all.iter().position(|&own| own == hue);
        let wanted: Vec<_> =
            Hue::for_orientation(piece.orientation()).filter_map(index_of).collect();
        shading.add(piece, &wanted);
    }
    pieces.iter().map(|&piece| all[shading.shade_of(piece).unwrap_or(0)]).collect()
}
