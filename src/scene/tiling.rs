//! The scene of the divide-and-conquer tiling, finished or part-way.

use super::ink::Shade;
use super::{Colouring, FrameKind, Ink, Label, Scene, View};
use crate::tiling::{Cell, Order, Place, Quadrant, SubBoard, Tiling};

/// How much of the tiling is on the board.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Finished,
    Step(u128, Order),
    Line(Place),
}

impl Progress {
    pub const BARE: Self = Self::Step(0, Order::Depth);

    fn has_begun(self, sub: &SubBoard) -> bool {
        match self {
            Self::Finished => true,
            Self::Step(step, order) => sub.step(order) <= step,
            Self::Line(place) => sub.number() <= place.counter(),
        }
    }

    /// Whether the square at the inner corner of `quadrant` is covered. A block counts only once
    /// its own sub-board is finished, so an overview never shows more than is there.
    fn covers(self, sub: &SubBoard, quadrant: Quadrant, zoom: u32) -> bool {
        let block_ends = |order| sub.descendant(sub.inner_corner(quadrant), zoom).last_step(order);
        match (self, zoom) {
            (Self::Finished, _) | (Self::Step(..), 0) => true,
            (Self::Line(place), 0) => place.has_marked(sub, quadrant),
            (Self::Step(step, order), _) => block_ends(order) <= step,
            (Self::Line(place), _) => block_ends(Order::Depth) <= place.counter(),
        }
    }
}

/// The recipe for a scene of a tiling.
#[derive(Clone, Copy, Debug)]
pub struct TilingScene {
    pub tiling: Tiling,
    pub view: View,
    pub colouring: Colouring,
    pub progress: Progress,
    /// The current sub-board: it is framed, and its tromino is lit once it has begun.
    pub focus: Option<SubBoard>,
    /// Whether what lies outside the focus is dimmed.
    pub dimmed: bool,
    /// Whether the focus's hole is pointed out.
    pub show_hole: bool,
    /// The tiling before the defect moved.
    pub before: Option<Tiling>,
    pub numbered: bool,
}

impl TilingScene {
    /// The finished tiling with nothing pointed out.
    pub fn new(tiling: Tiling, view: View, colouring: Colouring) -> Self {
        let progress = Progress::Finished;
        Self {
            tiling,
            view,
            colouring,
            progress,
            focus: None,
            dimmed: true,
            show_hole: true,
            before: None,
            numbered: true,
        }
    }

    pub fn build(&self) -> Scene {
        let mut scene = Scene::new(self.view, Ink::BARE);
        let (window, zoom) = (self.view.window(), self.view.zoom());
        if let Some(focus) = &self.focus {
            self.shade_quadrants(&mut scene, focus);
        }
        // Both walks visit the same sub-boards in the same order, whatever the defect.
        let mut before = self.before.map(|tiling| tiling.sub_boards(window, zoom + 1));
        for sub in self.tiling.sub_boards(window, zoom + 1) {
            let turned = before
                .as_mut()
                .and_then(Iterator::next)
                .is_some_and(|old| old.tromino() != sub.tromino());
            if self.progress.has_begun(&sub) {
                self.add_tromino(&mut scene, &sub, turned);
            }
        }
        scene.mark_defect(self.tiling.defect());
        if let Some(focus) = &self.focus {
            self.point_out(&mut scene, focus);
        }
        scene
    }

    fn shade_quadrants(&self, scene: &mut Scene, focus: &SubBoard) {
        let (zoom, origin) = (self.view.zoom(), focus.origin());
        let squares = (focus.side() >> zoom).min(self.view.squares() as u64);
        for (row, col) in (0..squares).flat_map(|row| (0..squares).map(move |col| (row, col))) {
            let ink = if (row < squares / 2) == (col < squares / 2) {
                Ink::BARE_EVEN
            } else {
                Ink::BARE_ODD
            };
            scene.tint(Cell::new(origin.row + (row << zoom), origin.col + (col << zoom)), ink);
        }
    }

    fn add_tromino(&self, scene: &mut Scene, sub: &SubBoard, turned: bool) {
        let zoom = self.view.zoom();
        let is_current = self.focus.as_ref() == Some(sub);
        let hue = self.colouring.hue(sub, zoom);
        let ink = match self.focus {
            _ if is_current => Ink::Current,
            _ if turned => Ink::Turned(Shade::of(sub, zoom)),
            Some(focus)
                if self.dimmed
                    && (sub.level() > focus.level() || !focus.window().contains(sub.origin())) =>
            {
                Ink::Dimmed(hue)
            }
            _ => Ink::Piece(hue),
        };
        // In an overview the current tromino is far smaller than a block: its large L is the marker.
        let pending = match zoom {
            0 if is_current => Ink::CurrentGhost,
            0 => Ink::Ghost,
            _ if is_current => Ink::Current,
            _ => Ink::Begun,
        };
        let piece = scene.new_piece();
        for quadrant in sub.tromino().orientation().others() {
            let covered = self.progress.covers(sub, quadrant, zoom);
            scene.paint(
                sub.inner_corner(quadrant),
                Some(piece),
                if covered { ink } else { pending },
            );
        }
        if self.numbered && zoom == 0 {
            self.add_number(scene, sub);
        }
    }

    /// On the corner if that is in view and free, or else on another of its cells.
    fn add_number(&self, scene: &mut Scene, sub: &SubBoard) {
        let tromino = sub.tromino();
        let hole = self.focus.filter(|_| self.show_hole).map(|focus| focus.hole());
        let free = |cell: Cell| {
            self.view.spot(cell).filter(|&spot| {
                Some(cell) != hole
                    && !matches!(scene.square(spot).ink, Ink::Ghost | Ink::CurrentGhost)
            })
        };
        let spots = [tromino.corner()].into_iter().chain(tromino.cells()).filter_map(free);
        let Some(spot) = spots.clone().next() else { return };
        let spread =
            spots.filter(|other| other.0 == spot.0).map(|other| other.1).find(|&col| col != spot.1);
        scene.labels.push(Label { spot, spread, text: sub.number().to_string() });
    }

    fn point_out(&self, scene: &mut Scene, focus: &SubBoard) {
        let is_split = focus.level() > self.view.zoom();
        scene.frame(focus.window(), if is_split { FrameKind::Split } else { FrameKind::Plain });
        if !is_split && self.view.zoom() > 0 {
            // The whole sub-board lies within one block, which is then the marker.
            scene.tint(focus.origin(), Ink::Current);
            scene.point_at(focus.origin());
        } else if self.show_hole && focus.hole() != self.tiling.defect() {
            scene.mark_hole(focus.hole());
        }
    }
}
