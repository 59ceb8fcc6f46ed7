//! The picture for each beat of the lesson.

use super::{Lesson, Page};
use crate::run::{Emphasis, Focus, Progress, Recipe, Recursion, Run, hue_of};
use crate::scene::{Colouring, FrameKind, Glyph, Hue, Ink, Scene, View};
use crate::tiling::{Cell, Order, Quadrant, SubBoard, Tiling, Tromino, Window, trominoes_in};

impl Lesson {
    pub fn scene(&self, colouring: Colouring) -> Scene {
        let tiling = self.tiling();
        let whole = tiling.whole();
        let run = Recursion(tiling);
        let finished = Recipe::finished(View::of_cells(tiling.window()), colouring);
        let at = |progress| run.scene(&Recipe { progress, ..finished });
        let focused = |step, sub: SubBoard| {
            let focus = Some(Focus::on(sub.into()));
            run.scene(&Recipe { progress: Progress::at_step(step), focus, ..finished })
        };
        match (self.page(), self.beat) {
            (Page::Orientations, 0) => orientations(&tiling),
            (Page::Puzzle, 0) | (Page::Orientations, _) | (Page::BaseCase, 0 | 1) => {
                at(Progress::BARE)
            }
            (Page::Puzzle | Page::BaseCase, _) | (Page::Induction, 4) | (Page::LargeL, 2) => {
                at(Progress::FINISHED)
            }
            (Page::Divisible, rings) => rings_of_three(&tiling, rings as u32),
            (Page::Split, 0) => focused(0, whole),
            (Page::Split, _) => {
                pick_quadrant(focused(0, whole), &whole, whole.tromino().orientation())
            }
            (Page::Centre, 0) => focused(1, whole),
            (Page::Centre, beat) => {
                pick_quadrant(focused(1, whole), &whole, Quadrant::ALL[beat - 1])
            }
            (Page::Induction, beat) => {
                let quadrant = whole.child(Quadrant::ALL[beat]);
                focused(quadrant.last_step(Order::Depth), quadrant)
            }
            (Page::Code, beat) => {
                run.scene(&self.code_tour()[beat].recipe(finished.view, colouring, Emphasis::Full))
            }
            (Page::Cost, depth) => {
                at(Progress::Step { step: trominoes_in(depth as u32 + 1), order: Order::Level })
            }
            (Page::LargeL, _) => large_ls(&tiling, colouring, self.large_l_level()),
        }
    }

    /// Whether the picture is one board, whose rows and columns can be numbered.
    pub fn has_rulers(&self) -> bool {
        (self.page(), self.beat) != (Page::Orientations, 0)
    }
}

/// The four 2×2 boards side by side, with a frame around the one that has the user's defect.
fn orientations(tiling: &Tiling) -> Scene {
    /// From one small board to the next: its two cells, and one for the gap.
    const SPACING: u64 = 3;
    let window = Window::square(Cell::default(), SPACING + 2);
    let mut scene = Scene::new(View::of_cells(window), Ink::Backdrop);
    for orientation in Quadrant::ALL {
        let block = Cell::default().towards(orientation, SPACING);
        let missing = block.towards(orientation, 1);
        scene.place(Tromino { block, orientation }, Ink::Piece(Hue::facing(orientation)));
        if orientation == tiling.whole().tromino().orientation() {
            scene.mark_defect(missing);
            scene.frame(Window::square(block, 2), FrameKind::Plain);
        } else {
            scene.tint(missing, Ink::OUTSIDE);
        }
    }
    scene
}

/// Picks out one quadrant of the split board, and its hole.
fn pick_quadrant(mut scene: Scene, whole: &SubBoard, quadrant: Quadrant) -> Scene {
    let sub = whole.child(quadrant);
    scene.tint_bare(whole.window(), Ink::OUTSIDE);
    scene.tint_bare(sub.window(), Ink::SUBJECT);
    scene.frame(sub.window(), FrameKind::Plain);
    if sub.hole() != whole.hole() {
        scene.mark(sub.hole(), Glyph::Hole);
    }
    scene
}

/// Each doubling of the square around the defect adds three equal squares.
fn rings_of_three(tiling: &Tiling, rings: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::SUBJECT);
    for level in 1..=rings {
        let sub = tiling.whole().descendant(tiling.defect(), level);
        for quadrant in sub.tromino().orientation().others() {
            let square = sub.child(quadrant).window();
            let piece = scene.new_piece();
            for cell in square.cells() {
                scene.paint(cell, Some(piece), Ink::Piece(hue_of(&sub, Colouring::Level, 0)));
            }
            scene.inscribe(square.origin, &square.width.pow(2).to_string());
        }
    }
    scene.mark_defect(tiling.defect());
    scene
}

/// The real trominoes, each in the colour of the large L, made of blocks, that it is part of.
fn large_ls(tiling: &Tiling, colouring: Colouring, block_level: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::SUBJECT);
    let in_blocks = tiling.resized(tiling.k() - block_level);
    for sub in tiling.within(tiling.window()) {
        let tromino = sub.tromino();
        let Some(large) = in_blocks.covering(tromino.corner().block(block_level)) else {
            // It lies in the defect's own block.
            scene.place(tromino, Ink::Begun);
            continue;
        };
        scene.place(tromino, Ink::Piece(hue_of(&large, colouring, 0)));
        // Without colour, a shared letter shows what belongs together.
        let letter = char::from(b'A' + (large.number() - 1) as u8);
        scene.inscribe(tromino.corner(), &letter.to_string());
    }
    scene.mark_defect(tiling.defect());
    scene
}
