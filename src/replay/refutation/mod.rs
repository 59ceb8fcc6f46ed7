//! The run on a board that has no tiling. It places nothing, and shows why nothing could be done.

mod picture;

use super::markings::mark_impossible_defects;
use super::{Call, Cost, DepthCount, Moment, Progress, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;
use crate::board::tiling::{Cell, Order};
use crate::replay::program::{Arguments, Listing};
use crate::scene::{Colouring, Hue, Ink, Scene};
use crate::text::Phrase;
use crate::text::notation::Notation;

#[derive(Clone, Copy, Debug)]
pub struct Refutation {
    pub board: Chessboard,
    pub obstacle: Obstacle,
}

impl Run for Refutation {
    fn board(&self) -> Chessboard {
        self.board
    }

    fn last_step(&self) -> u128 {
        0
    }

    /// The call that would be made, so that the tree has a root.
    fn outermost(&self) -> Call {
        let window = self.board.window();
        let hole = self.board.defect();
        Call {
            window,
            hole,
            number: 1,
            trominoes: 0,
            arguments: Arguments::new(window, hole),
            index: 0,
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

    /// The proof, or where the request asks for the impossible defects, the bare board with those.
    fn scene(&self, request: &SceneRequest) -> Scene {
        let mut scene = Scene::new(request.view, Ink::BARE);
        if request.marks_impossible_defects {
            for cell in mark_impossible_defects(&mut scene, self.board, request) {
                scene.tint(cell, Ink::OUTSIDE);
            }
        } else {
            picture::add_proof(&mut scene, self.board, self.obstacle);
        }
        scene.mark_defect(self.board.defect());
        scene
    }

    fn narrate(&self, _: Progress, notation: Notation, _: Listing) -> Vec<Phrase> {
        vec![Phrase::proof(self.board, self.obstacle, notation)]
    }
}
