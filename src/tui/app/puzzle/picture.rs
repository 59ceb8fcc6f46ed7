//! The picture of the puzzle.

use super::{Outlook, Puzzle};
use crate::board::tiling::{BoardSize, Tromino};
use crate::replay::{self, SceneRequest};
use crate::scene::{Colouring, Glyph, Hue, Ink, Scene, View};

impl Puzzle {
    /// The board, or as much of it around the hand as `sight` has room for.
    pub fn scene(&self, sight: BoardSize) -> Scene {
        let board = self.board();
        let view_of = |centre| View::of_cells(View::window_around(board.size(), sight, centre));
        if self.shows_proof {
            let request = SceneRequest::finished(view_of(board.defect()), Colouring::default());
            return replay::on(board).scene(&request);
        }
        let mut scene = Scene::new(view_of(self.hand.block), Ink::SUBJECT);
        let pieces = &self.arrangement.pieces;
        for (&piece, hue) in pieces.iter().zip(hues(pieces)) {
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
fn hues(pieces: &[Tromino]) -> Vec<Hue> {
    let mut hues = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let neighbours = pieces.iter().zip(&hues).filter(|(earlier, _)| touch(piece, earlier));
        let used: Vec<Hue> = neighbours.map(|(_, &hue)| hue).collect();
        let free = Hue::for_orientation(piece.orientation()).find(|hue| !used.contains(hue));
        hues.push(free.unwrap_or(Hue::facing(piece.orientation())));
    }
    hues
}

/// Whether the two share an edge.
fn touch(one: &Tromino, other: &Tromino) -> bool {
    one.cells().iter().any(|own| {
        other
            .cells()
            .iter()
            .any(|cell| own.row.abs_diff(cell.row) + own.col.abs_diff(cell.col) == 1)
    })
}
