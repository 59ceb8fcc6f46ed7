//! The scene of the divide-and-conquer tiling, finished or part-way.

use super::Recursion;
use crate::board::tiling::{Order, Place, Quadrant, SubBoard, Tiling};
use crate::replay::markings::Numbered;
use crate::replay::staging::Stage;
use crate::replay::{Progress, SceneRequest};
use crate::scene::{Colouring, Glyph, Hue, Ink, PieceTraits, Scene, Shade};

/// The hue of the tromino of `sub`, in a picture whose squares are blocks of `block_level`.
pub fn hue_of(sub: &SubBoard, colouring: Colouring, block_level: u32) -> Hue {
    colouring.hue(PieceTraits {
        shade: shade_of(sub, block_level),
        depth: sub.depth(),
        level: sub.level(),
        orientation: sub.tromino().orientation(),
    })
}

fn shade_of(sub: &SubBoard, block_level: u32) -> Shade {
    if sub.level() > block_level + 1 {
        return Shade::Coarse;
    }
    Shade::alternating(sub.origin().block(sub.level()))
}

pub fn scene(run: &Recursion, request: &SceneRequest) -> Scene {
    let tiling = run.0;
    let coverage = match (request.progress, run.place(request.progress)) {
        (Progress::Line { .. }, Some(place)) => Coverage::UpToLine(place),
        (progress, _) if progress.step() >= tiling.tromino_count() => Coverage::All,
        (progress, _) => Coverage::UpToStep { step: progress.step(), order: progress.order() },
    };
    let current = request.focus.map(|focus| run.sub_board(&focus.call));
    // The quadrants of a 2×2 are single cells, which are finished and need no hole.
    let divides = |sub: &SubBoard| sub.level() > 1 && coverage.has_begun(sub);
    let new_holes = current.filter(divides).map(|sub| sub.tromino().cells());
    let stage = Stage { new_holes, ..Stage::of_square(request, tiling.k()) };
    let mut builder = Builder { request, coverage, scene: stage.bare_board(request) };
    builder.add_trominoes(&tiling);
    builder.scene.mark_defect(tiling.defect());
    stage.point_out(&mut builder.scene, request, tiling.defect());
    builder.scene
}

/// Which cells have been covered, in the form that is quickest to ask for each of them.
#[derive(Clone, Copy)]
enum Coverage {
    All,
    UpToStep { step: u128, order: Order },
    UpToLine(Place),
}

impl Coverage {
    fn has_begun(self, sub: &SubBoard) -> bool {
        match self {
            Self::All => true,
            Self::UpToStep { step, order } => sub.step(order) <= step,
            Self::UpToLine(place) => sub.number() <= place.counter(),
        }
    }

    /// Whether the square at the inner corner of `quadrant` is covered. A block counts only once
    /// its own sub-board is finished, so an overview never shows more than is there.
    fn covers(self, sub: &SubBoard, quadrant: Quadrant, block_level: u32) -> bool {
        let block = || sub.descendant(sub.inner_corner(quadrant), block_level);
        match (self, block_level) {
            (Self::All, _) | (Self::UpToStep { .. }, 0) => true,
            (Self::UpToLine(place), 0) => place.has_marked(sub, quadrant),
            (Self::UpToStep { step, order }, _) => block().last_step(order) <= step,
            (Self::UpToLine(place), _) => block().last_step(Order::Depth) <= place.counter(),
        }
    }
}

struct Builder<'a> {
    request: &'a SceneRequest,
    coverage: Coverage,
    scene: Scene,
}

impl Builder<'_> {
    fn add_trominoes(&mut self, tiling: &Tiling) {
        let window = self.request.view.window();
        let smallest_level = self.request.view.block_level() + 1;
        // Both walks visit the same sub-boards in the same order, wherever the defect is.
        let old_tiling = self.request.old_defect.map(|defect| Tiling::clamped(tiling.k(), defect));
        let mut old_walk = old_tiling.map(|old| old.sub_boards(window, smallest_level));
        for sub in tiling.sub_boards(window, smallest_level) {
            let old_sub = old_walk.as_mut().and_then(Iterator::next);
            let has_turned = old_sub.is_some_and(|old| old.tromino() != sub.tromino());
            if self.coverage.has_begun(&sub) {
                self.add_tromino(&sub, has_turned);
            }
        }
    }

    fn add_tromino(&mut self, sub: &SubBoard, has_turned: bool) {
        let block_level = self.request.view.block_level();
        let ink = self.ink_of(sub, has_turned);
        let piece = self.scene.new_piece();
        let is_landmark = block_level > 0 && sub.level() > block_level + 1;
        let mut unwritten = Vec::new();
        for quadrant in sub.tromino().orientation().others() {
            let cell = sub.inner_corner(quadrant);
            let is_covered = is_landmark || self.coverage.covers(sub, quadrant, block_level);
            // In an overview a tromino is far smaller than a block, so its large L marks it. The
            // smallest Ls stay grey until they are finished, or the board would look done too soon.
            let is_unfinished_block = !is_covered && block_level > 0 && ink != Ink::Current;
            self.scene.paint(cell, Some(piece), if is_unfinished_block { Ink::Begun } else { ink });
            if !is_covered && block_level == 0 {
                self.scene.mark(cell, Glyph::Unwritten);
                unwritten.push(cell);
            }
        }
        let is_current = ink == Ink::Current;
        Numbered { tromino: sub.tromino(), number: sub.number(), is_current, taken: &unwritten }
            .inscribe(&mut self.scene, self.request);
    }

    fn ink_of(&self, sub: &SubBoard, has_turned: bool) -> Ink {
        let hue = hue_of(sub, self.request.colouring, self.request.view.block_level());
        match self.request.focus {
            _ if has_turned => Ink::Turned(hue),
            None => Ink::Piece(hue),
            Some(focus) if focus.call.window == sub.window() => Ink::Current,
            Some(_) => self.request.ink_of_piece(hue, &sub.tromino().cells(), Some(sub.window())),
        }
    }
}
