//! The run on a board that has no tiling. It places nothing, and shows why no tiling exists.

use super::program::Listing;
use super::request::mark_impossible_defects;
use super::{Call, Cost, DepthCount, Moment, Progress, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;
use crate::board::tiling::{Cell, Order, Quadrant, Tromino, Window};
use crate::scene::{Colouring, FrameKind, Glyph, Hue, Ink, Scene};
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

    fn hue_of(&self, _: &Call, _: Colouring) -> Option<Hue> {
        None
    }

    fn step_covering(&self, _: Cell, _: Order) -> Option<u128> {
        None
    }

    /// Draws the proof or, if the request asks for them, the impossible defects on a bare board.
    fn scene(&self, request: &SceneRequest) -> Scene {
        let mut scene = Scene::new(request.view, Ink::Bare);
        if request.marks_impossible_defects {
            for cell in mark_impossible_defects(&mut scene, self.board, request) {
                scene.tint(cell, Ink::Outside);
            }
        } else {
            add_proof(&mut scene, self.board, self.obstacle);
        }
        scene.mark_defect(self.board.defect());
        scene
    }

    fn narrate(&self, _: Progress, notation: Notation, _: Listing) -> Vec<Phrase> {
        vec![Phrase::proof(self.board, self.obstacle, notation)]
    }
}

/// Draws the proof on `scene`, which is the bare board.
pub fn add_proof(scene: &mut Scene, board: Chessboard, obstacle: Obstacle) {
    match obstacle {
        Obstacle::TooThin => {
            for cell in scene.view().window().cells() {
                strand(scene, cell);
            }
        }
        Obstacle::Count => {
            let cells = winding_through(board.window()).filter(|&cell| cell != board.defect());
            count_in_threes(scene, cells.collect(), board.defect());
        }
        Obstacle::Gate { gate, before } => {
            // Count along the length of the board, so that the count ends beside the gate.
            let cells = if board.size().rows == 2 {
                winding_through(before.transposed()).map(Cell::transposed).collect()
            } else {
                winding_through(before).collect()
            };
            count_in_threes(scene, cells, gate);
            scene.frame(before, FrameKind::Plain);
            scene.tint(gate, Ink::Held);
        }
        Obstacle::NineCells => {
            let is_even = |cell: &Cell| cell.row.is_multiple_of(2) && cell.col.is_multiple_of(2);
            for (number, cell) in (1..).zip(board.window().cells().filter(is_even)) {
                let piece = scene.new_piece();
                scene.paint(cell, Some(piece), Ink::Piece(Hue::of_level(2)));
                scene.label(cell, &number.to_string());
            }
        }
        Obstacle::StrandedCorner { edge, corners: [corner, _] } => {
            // The L bends towards the first corner, and its 2×2 block lacks the defect.
            let defect = board.defect();
            let beside = Cell::new((edge.row + corner.row) / 2, (edge.col + corner.col) / 2);
            let block = Cell::new(beside.row.min(defect.row), beside.col.min(defect.col));
            let orientation = Quadrant::at(defect.row - block.row, defect.col - block.col);
            scene.place(Tromino { block, orientation }, Ink::Current);
            strand(scene, corner);
        }
    }
}

/// Iterates over `window` row by row in alternating directions, so each cell touches the next.
fn winding_through(window: Window) -> impl Iterator<Item = Cell> {
    let Window { origin, width, .. } = window;
    window.cells().map(move |cell| match (cell.row - origin.row) % 2 {
        0 => cell,
        _ => Cell::new(cell.row, origin.col + (width - 1) - (cell.col - origin.col)),
    })
}

/// Labels `cells` 1, 2, 3, 1, 2, 3, and puts the leftover cells near `target`. The number of cells
/// is not a multiple of 3, so some are always left over.
fn count_in_threes(scene: &mut Scene, mut cells: Vec<Cell>, target: Cell) {
    let distance = |cell: Cell| cell.row.abs_diff(target.row) + cell.col.abs_diff(target.col);
    let rest = cells.len() % 3;
    // The leftover cells can only come between two whole groups of three.
    let breaks = (0..=cells.len() - rest).step_by(3);
    let start = breaks.min_by_key(|&start| distance(cells[start])).unwrap_or(0);
    count_off(scene, &cells[start..start + rest], Ink::Fault);
    cells.drain(start..start + rest);
    let hues = [1, 3, 4, 2].map(Hue::of_level);
    for (index, three) in cells.chunks(3).enumerate() {
        // Colours alternate between groups along a row, and also between rows.
        let hue = hues[index % 2 + 2 * (three[1].row % 2) as usize];
        count_off(scene, three, Ink::Piece(hue));
    }
}

/// Tints and numbers `cells` without joining them, so three in a row do not look like a piece.
fn count_off(scene: &mut Scene, cells: &[Cell], ink: Ink) {
    for (&cell, count) in cells.iter().zip(["1", "2", "3"]) {
        scene.tint(cell, ink);
        scene.label(cell, count);
    }
}

fn strand(scene: &mut Scene, cell: Cell) {
    scene.tint(cell, Ink::Fault);
    scene.label(cell, Glyph::Fault.text());
}
