//! A checked board beside the right one, fault by fault.

use std::collections::HashMap;
use std::rc::Rc;

use super::Action;
use crate::check::{Role, Verdict};
use crate::notation::Notation;
use crate::scene::{Colouring, FrameKind, Hue, Ink, Scene, TilingScene, View};
use crate::text::Phrase;
use crate::tiling::{Cell, Window};

#[derive(Clone, Debug)]
pub struct Review {
    verdict: Rc<Verdict>,
    /// The stop on show: the call that went wrong comes first, if there is one, and then the faults.
    stop: usize,
    /// What the view is centred on, where the board is too large to show whole.
    centre: Cell,
}

impl Review {
    pub fn new(verdict: Verdict) -> Self {
        let mut review =
            Self { centre: verdict.defect.unwrap_or_default(), verdict: Rc::new(verdict), stop: 0 };
        review.go_to(0);
        review
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The index of the fault on show; `None` at the call that went wrong.
    pub fn fault_index(&self) -> Option<usize> {
        self.stop
            .checked_sub(self.verdict.culprit().iter().len())
            .filter(|&index| index < self.verdict.faults.len())
    }

    pub fn update(&mut self, action: Action) {
        let stops = (self.verdict.culprit().iter().len() + self.verdict.faults.len()).max(1);
        match action {
            Action::Next => self.go_to((self.stop + 1) % stops),
            Action::Previous => self.go_to((self.stop + stops - 1) % stops),
            Action::Move(direction) => {
                self.centre = direction.from(self.centre, 2, self.verdict.board.size().rows - 1)
            }
            _ => {}
        }
    }

    fn go_to(&mut self, stop: usize) {
        self.stop = stop;
        self.centre = self.subject().map_or(self.centre, |(cell, _)| cell);
    }

    /// The cell that this stop is about, and what to frame.
    fn subject(&self) -> Option<(Cell, Window)> {
        match self.fault_index() {
            Some(index) => {
                self.verdict.faults[index].cell().map(|cell| (cell, Window::square(cell, 1)))
            }
            None => self.verdict.culprit().map(|culprit| (culprit.cell, culprit.sub.window())),
        }
    }

    pub fn describe(&self, notation: Notation) -> Vec<Phrase> {
        let board = &self.verdict.board;
        match (self.fault_index(), self.verdict.culprit()) {
            (Some(index), _) => vec![self.verdict.faults[index].describe(board, notation)],
            (None, Some(culprit)) => culprit.describe(board, notation).into(),
            (None, None) => vec![Phrase::NoFaults],
        }
    }

    /// At most `most` cells each way, around the centre.
    pub fn view(&self, most: usize) -> View {
        let (whole, side) = (
            self.verdict.board.size().rows,
            (self.verdict.board.size().rows as usize).min(most.max(1)),
        );
        let start = |place: u64| {
            (place.saturating_sub(side as u64 / 2 - u64::from(side > 2)) / 2 * 2)
                .min(whole - side as u64)
        };
        View::of_cells(Cell::new(start(self.centre.row), start(self.centre.col)), side)
    }

    /// The board as it was printed.
    pub fn given_scene(&self, view: View, colouring: Colouring) -> Scene {
        let (board, tiling) =
            (&self.verdict.board, self.verdict.comparison.map(|comparison| comparison.tiling));
        let (mut scene, mut pieces) = (Scene::new(view, Ink::Fault), HashMap::new());
        // Dimmed where there are faults to stand out.
        let sound = if self.verdict.is_correct() { Ink::Piece } else { Ink::Dimmed };
        for cell in view.window().cells() {
            let label = board.at(cell);
            let ink = match self.verdict.roles[board.index(cell)] {
                Role::Defect => {
                    scene.mark_defect(cell);
                    continue;
                }
                // Where it is the recursion's own tromino, it has the same colour as on the right.
                Role::Tromino(orientation) => {
                    let sub = tiling.and_then(|tiling| tiling.covering(cell));
                    match sub.filter(|sub| {
                        sub.tromino().cells().iter().all(|&own| board.at(own) == label)
                    }) {
                        Some(sub) => sound(colouring.hue(&sub, 0)),
                        None if self.verdict.culprit().is_some() => Ink::Held,
                        None => sound(Hue::facing(orientation)),
                    }
                }
                Role::Broken | Role::Bare => Ink::Fault,
            };
            let is_piece = self.verdict.roles[board.index(cell)] != Role::Bare;
            let piece = is_piece.then(|| *pieces.entry(label).or_insert_with(|| scene.new_piece()));
            scene.paint(cell, piece, ink);
            scene.label(cell, &board.show(label));
        }
        self.frame_subject(scene)
    }

    /// The divide-and-conquer tiling in the board's own numbering; `None` unless its side is 2^k.
    pub fn right_scene(&self, view: View, colouring: Colouring) -> Option<Scene> {
        let comparison = self.verdict.comparison?;
        let focus = self
            .verdict
            .culprit()
            .filter(|_| self.fault_index().is_none())
            .map(|culprit| culprit.sub);
        let recipe = TilingScene {
            numbered: false,
            focus,
            dimmed: false,
            ..TilingScene::new(comparison.tiling, view, colouring)
        };
        let mut scene = recipe.build();
        for sub in comparison.tiling.within(view.window()) {
            let number = comparison.number_of(&sub);
            let cells = sub
                .tromino()
                .cells()
                .into_iter()
                .filter(|&cell| focus.is_none_or(|focus| focus.hole() != cell));
            cells.for_each(|cell| scene.label(cell, &number.to_string()));
        }
        Some(self.frame_subject(scene))
    }

    fn frame_subject(&self, mut scene: Scene) -> Scene {
        if let Some((_, window)) = self.subject() {
            scene.frame(window, FrameKind::Plain);
        }
        scene
    }
}
