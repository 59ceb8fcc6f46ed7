//! The scene of the divide-and-conquer tiling, finished or part-way.

use super::Recursion;
use crate::run::{Emphasis, Focus, Progress, Recipe};
use crate::scene::{Colouring, FrameKind, Hue, Ink, Inscription, Scene, Shade};
use crate::tiling::{Cell, Order, Place, Quadrant, SubBoard, Tiling, Window};

/// The hue of the tromino of `sub`, in a picture whose squares are blocks of `block_level`.
pub fn hue_of(sub: &SubBoard, colouring: Colouring, block_level: u32) -> Hue {
    colouring.hue(shade_of(sub, block_level), sub.level(), sub.tromino().orientation())
}

fn shade_of(sub: &SubBoard, block_level: u32) -> Shade {
    if sub.level() > block_level + 1 {
        return Shade::Coarse;
    }
    let block = sub.origin().block(sub.level());
    if block.row % 2 == block.col % 2 { Shade::FineEven } else { Shade::FineOdd }
}

pub fn scene(run: &Recursion, recipe: &Recipe) -> Scene {
    let tiling = run.0;
    let coverage = match (recipe.progress, run.place(recipe.progress)) {
        (Progress::Line { .. }, Some(place)) => Coverage::UpToLine(place),
        (progress, _) if progress.step() >= tiling.tromino_count() => Coverage::All,
        (progress, _) => Coverage::UpToStep { step: progress.step(), order: progress.order() },
    };
    let mut builder = Builder { recipe, coverage, scene: Scene::new(recipe.view, Ink::BARE) };
    if let Some(focus) = recipe.focus {
        builder.shade_quadrants(focus.call.window);
    }
    builder.add_trominoes(&tiling);
    builder.scene.mark_defect(tiling.defect());
    if let Some(focus) = recipe.focus {
        builder.point_out(focus, tiling.defect());
    }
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
    recipe: &'a Recipe,
    coverage: Coverage,
    scene: Scene,
}

impl Builder<'_> {
    /// Gives the quadrants of the current sub-board two greys, like a chessboard.
    fn shade_quadrants(&mut self, window: Window) {
        self.scene.tint_bare(window, Ink::BARE_EVEN);
        let half = window.width / 2;
        if half >> self.recipe.view.block_level() > 0 {
            for quadrant in [Quadrant::TopRight, Quadrant::BottomLeft] {
                let origin = window.origin.towards(quadrant, half);
                self.scene.tint_bare(Window::square(origin, half), Ink::BARE_ODD);
            }
        }
    }

    fn add_trominoes(&mut self, tiling: &Tiling) {
        let window = self.recipe.view.window();
        let smallest_level = self.recipe.view.block_level() + 1;
        // Both walks visit the same sub-boards in the same order, wherever the defect is.
        let old_tiling = self.recipe.old_defect.map(|defect| Tiling::clamped(tiling.k(), defect));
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
        let block_level = self.recipe.view.block_level();
        let focus = self.recipe.focus;
        let is_current = focus.is_some_and(|focus| focus.call.window == sub.window());
        let is_dimmed = focus.is_some_and(|Focus { call, emphasis }| {
            let is_inside = sub.side() <= call.window.width && call.window.contains(sub.origin());
            emphasis != Emphasis::Undimmed && !is_inside
        });
        let hue = hue_of(sub, self.recipe.colouring, block_level);
        let covered_ink = if is_current {
            Ink::Current
        } else if has_turned {
            Ink::Turned(shade_of(sub, block_level))
        } else if is_dimmed {
            Ink::Dimmed(hue)
        } else {
            Ink::Piece(hue)
        };
        // In an overview the current tromino is far smaller than a block, so its large L marks it.
        let pending_ink = match block_level {
            0 if is_current => Ink::CurrentGhost,
            0 => Ink::Ghost,
            _ if is_current => Ink::Current,
            _ => Ink::Begun,
        };
        let piece = self.scene.new_piece();
        for quadrant in sub.tromino().orientation().others() {
            let is_covered = self.coverage.covers(sub, quadrant, block_level);
            let ink = if is_covered { covered_ink } else { pending_ink };
            self.scene.paint(sub.inner_corner(quadrant), Some(piece), ink);
        }
        if self.recipe.numbered && block_level == 0 {
            self.add_number(sub);
        }
    }

    /// Writes the number on the tromino's corner if that is in view and free, or on another cell.
    fn add_number(&mut self, sub: &SubBoard) {
        let tromino = sub.tromino();
        let shown_hole = self.recipe.focus.and_then(shown_hole);
        let free_spot = |cell: Cell| {
            let spot = self.recipe.view.spot(cell)?;
            let is_ghost = matches!(self.scene.square(spot).ink, Ink::Ghost | Ink::CurrentGhost);
            (Some(cell) != shown_hole && !is_ghost).then_some(spot)
        };
        let mut spots = [tromino.corner()].into_iter().chain(tromino.cells()).filter_map(free_spot);
        let Some(spot) = spots.next() else { return };
        let beside = spots.find(|other| other.row == spot.row && other.col != spot.col);
        self.scene.inscriptions.push(Inscription {
            spot,
            spread: beside.map(|other| other.col),
            text: sub.number().to_string(),
        });
    }

    fn point_out(&mut self, focus: Focus, defect: Cell) {
        let window = focus.call.window;
        let is_split = window.width.ilog2() > self.recipe.view.block_level();
        self.scene.frame(window, if is_split { FrameKind::Split } else { FrameKind::Plain });
        if !is_split && self.recipe.view.is_overview() {
            // The whole sub-board lies within one block, which then marks it.
            self.scene.tint(window.origin, Ink::Current);
            self.scene.keep_in_front(window.origin);
        } else if let Some(hole) = shown_hole(focus).filter(|&hole| hole != defect) {
            self.scene.mark_hole(hole);
        }
    }
}

fn shown_hole(focus: Focus) -> Option<Cell> {
    (focus.emphasis != Emphasis::HoleHidden).then_some(focus.call.hole)
}
