//! The run on a board that has no tiling. It places nothing, and shows why nothing could be done.

mod picture;

use super::{BoardFacts, Call, Cost, DepthCount, Moment, Progress, Recipe, Run};
use crate::chessboard::Chessboard;
use crate::notation::Notation;
use crate::program::{Arguments, Listing};
use crate::rectangle::Obstacle;
use crate::scene::{Colouring, Glyph, Hue, Ink, Scene};
use crate::text::Phrase;
use crate::tiling::{Cell, Order};

#[derive(Clone, Copy, Debug)]
pub struct Refutation {
    pub board: Chessboard,
    pub obstacle: Obstacle,
}

/// Marks the other cells in view that would leave no tiling as the defect, if the recipe asks for
/// that, and returns them.
pub(super) fn mark_impossible_defects(
    scene: &mut Scene,
    board: Chessboard,
    recipe: &Recipe,
) -> Vec<Cell> {
    if !recipe.marks_impossible_defects || !Obstacle::is_met_somewhere(board.size()) {
        return Vec::new();
    }
    let is_impossible =
        |&cell: &Cell| cell != board.defect() && Obstacle::of(board.size(), cell).is_some();
    let cells: Vec<_> = recipe.view.window().cells().filter(is_impossible).collect();
    for &cell in &cells {
        scene.inscribe(cell, Glyph::Impossible.text());
    }
    cells
}

impl Run for Refutation {
    fn board(&self) -> BoardFacts {
        self.board.into()
    }

    fn outermost(&self) -> Call {
        let window = self.board.window();
        let hole = self.board.defect();
        Call {
            window,
            hole,
            number: 1,
            trominoes: 0,
            arguments: Arguments::new(window, hole),
            t: 1,
        }
    }

    fn depths(&self) -> Vec<DepthCount> {
        vec![DepthCount { size: Some(self.board.size()), hue: None, calls: 0, trominoes: 0 }]
    }

    fn cost(&self) -> Cost {
        Cost::stated(None, Phrase::HasNoTiling)
    }

    fn moment(&self, _: Progress) -> Moment {
        Moment::default()
    }

    fn children(&self, _: &Call) -> Vec<Call> {
        Vec::new()
    }

    fn step_of(&self, _: &Call, _: Order) -> Option<u128> {
        None
    }

    fn hue_of(&self, _: &Call, _: Colouring) -> Option<Hue> {
        None
    }

    fn step_covering(&self, _: Cell, _: Order) -> Option<u128> {
        None
    }

    /// The proof, or where the recipe asks for the impossible defects, the bare board with those.
    fn scene(&self, recipe: &Recipe) -> Scene {
        let mut scene = Scene::new(recipe.view, Ink::SUBJECT);
        if recipe.marks_impossible_defects {
            for cell in mark_impossible_defects(&mut scene, self.board, recipe) {
                scene.tint(cell, Ink::OUTSIDE);
            }
        } else {
            picture::add_proof(&mut scene, self.board, self.obstacle);
        }
        scene.mark_defect(self.board.defect());
        scene
    }

    fn narrate(&self, _: Progress, notation: Notation, _: Listing) -> Vec<Phrase> {
        vec![self.board.proof(self.obstacle, notation)]
    }
}
