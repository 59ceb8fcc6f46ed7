//! The picture for each beat of the lesson.

use super::{K, Lesson, Page};
use crate::scene::{Colouring, FrameKind, Hue, Ink, Progress, Scene, TilingScene, View};
use crate::tiling::{Cell, Order, Quadrant, Tiling, Tromino, Window, trominoes_in};

impl Lesson {
    pub fn scene(&self, colouring: Colouring) -> Scene {
        let tiling = self.tiling();
        let plain =
            TilingScene::new(tiling, View::fitting(Cell::default(), tiling.k(), K), colouring);
        let at = |progress, focus| TilingScene { progress, focus, ..plain };
        let step = |step| Progress::Step(step, Order::Depth);
        let quadrant = |index: usize| Some(tiling.whole().child(Quadrant::ALL[index]));
        match (self.kind(), self.beat) {
            (Page::Orientations, 0) => orientations(&tiling),
            (Page::Puzzle, 0) | (Page::Orientations, _) | (Page::BaseCase, 0 | 1) => {
                at(Progress::BARE, None).build()
            }
            (Page::Puzzle | Page::BaseCase, _) | (Page::Induction, 4) | (Page::LargeL, 2) => {
                plain.build()
            }
            (Page::Divisible, rings) => rings_of_three(&tiling, plain.view, rings as u32),
            (Page::Split, 0) => at(Progress::BARE, Some(tiling.whole())).build(),
            (Page::Split, _) => one_quadrant(
                &at(Progress::BARE, Some(tiling.whole())),
                tiling.whole().tromino().orientation(),
            ),
            (Page::Centre, 0) => at(step(1), Some(tiling.whole())).build(),
            (Page::Centre, beat) => {
                one_quadrant(&at(step(1), Some(tiling.whole())), Quadrant::ALL[beat - 1])
            }
            (Page::Induction, beat) => {
                at(step(self.last_step_of_quadrant(beat)), quadrant(beat)).build()
            }
            (Page::Code, beat) => {
                let place = self.code_tour()[beat];
                at(Progress::Line(place), Some(place.sub())).build()
            }
            (Page::Cost, beat) => {
                at(Progress::Step(trominoes_in(beat as u32 + 1), Order::Level), None).build()
            }
            (Page::LargeL, beat) => large_ls(&plain, K - 1 - beat as u32),
        }
    }

    /// Whether the picture is one board, whose rows and columns can be numbered.
    pub fn has_rulers(&self) -> bool {
        (self.kind(), self.beat) != (Page::Orientations, 0)
    }
}

/// The four 2×2 boards side by side, with the one that has the user's defect framed.
fn orientations(tiling: &Tiling) -> Scene {
    let mut scene = Scene::new(View::of_cells(Cell::default(), 5), Ink::Backdrop);
    for orientation in Quadrant::ALL {
        let block = Cell::default().towards(orientation, 3);
        scene.place(Tromino { block, orientation }, Ink::Piece(Hue::facing(orientation)));
        if orientation == tiling.whole().tromino().orientation() {
            scene.mark_defect(block.towards(orientation, 1));
            scene.frame(Window::square(block, 2), FrameKind::Plain);
        } else {
            scene.tint(block.towards(orientation, 1), Ink::BARE);
        }
    }
    scene
}

/// The split board with one quadrant, and its hole, picked out.
fn one_quadrant(split: &TilingScene, quadrant: Quadrant) -> Scene {
    let (mut scene, whole) = (split.build(), split.tiling.whole());
    let sub = whole.child(quadrant);
    scene.tint_bare(whole.window(), Ink::BARE);
    scene.tint_bare(sub.window(), Ink::BARE_EVEN);
    scene.frame(sub.window(), FrameKind::Locator);
    if sub.hole() != whole.hole() {
        scene.mark_hole(sub.hole());
    }
    scene
}

/// Each doubling of the square around the defect adds three equal squares.
fn rings_of_three(tiling: &Tiling, view: View, rings: u32) -> Scene {
    let mut scene = Scene::new(view, Ink::BARE);
    for level in 1..=rings {
        let sub = tiling.whole().descendant(tiling.defect(), level);
        for quadrant in sub.tromino().orientation().others() {
            let (square, piece) = (sub.child(quadrant).window(), scene.new_piece());
            square.cells().for_each(|cell| {
                scene.paint(cell, Some(piece), Ink::Piece(Hue::of_level(level, level == 1)))
            });
            scene.label(square.origin, &square.width.pow(2).to_string());
        }
    }
    scene.mark_defect(tiling.defect());
    scene
}

/// The real trominoes, each in the colour of the large L of 2^`zoom`-cell blocks that it is part of.
fn large_ls(plain: &TilingScene, zoom: u32) -> Scene {
    let mut scene = Scene::new(plain.view, Ink::BARE);
    for sub in plain.tiling.within(plain.tiling.window()) {
        let large = plain.tiling.resized(K - zoom).covering(sub.tromino().corner().block(zoom));
        let ink = large.map_or(Ink::Begun, |large| Ink::Piece(plain.colouring.hue(&large, 0)));
        scene.place(sub.tromino(), ink);
        // Without colour, the shared letter shows what belongs together.
        if let Some(large) = large {
            scene.label(
                sub.tromino().corner(),
                &char::from(b'@' + large.number() as u8).to_string(),
            );
        }
    }
    scene.mark_defect(plain.tiling.defect());
    scene
}
