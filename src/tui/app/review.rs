//! The review mode: shows a checked board beside the correct tiling, and steps through its faults.

use std::collections::HashMap;
use std::sync::Arc;

use super::Explorer;
use super::action::ReviewAction;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Window};
use crate::check::{CheckedBoard, Role};
use crate::replay::program::Slip;
use crate::replay::{Emphasis, Focus, Numbers, Recursion, Run, SceneRequest, Setup, hue_of};
use crate::scene::{Colouring, FrameKind, Hue, Ink, Scene, View, Viewport};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The view scrolls by this many cells, so that it never cuts a 2×2 sub-board.
const SCROLL_STEP: u64 = 2;

#[derive(Clone, Debug)]
pub struct Review {
    checked: Arc<CheckedBoard>,
    /// The index of the item on show: first the diagnosis, if there is one, and then each fault.
    stop: usize,
    /// The cell that the view is centred on, if the board is too large to show whole.
    centre: Cell,
}

/// The cell and the framed area that the current fault or diagnosis refers to.
struct Highlight {
    cell: Cell,
    framed: Window,
}

impl Review {
    pub fn new(checked: CheckedBoard) -> Self {
        let centre = checked.defect.unwrap_or_default();
        let mut review = Self { checked: Arc::new(checked), stop: 0, centre };
        review.go_to(0);
        review
    }

    pub fn checked(&self) -> &CheckedBoard {
        &self.checked
    }

    /// Returns the index of the fault on show, or `None` if no fault is, as during the diagnosis.
    pub fn fault_index(&self) -> Option<usize> {
        let index = self.stop.checked_sub(self.stops_before_faults())?;
        (index < self.checked.faults.len()).then_some(index)
    }

    fn stops_before_faults(&self) -> usize {
        usize::from(self.checked.culprit().is_some() || self.checked.cause().is_some())
    }

    pub(super) fn update(&mut self, action: ReviewAction) {
        let stops = (self.stops_before_faults() + self.checked.faults.len()).max(1);
        match action {
            ReviewAction::Next => self.go_to((self.stop + 1) % stops),
            ReviewAction::Previous => self.go_to((self.stop + stops - 1) % stops),
            ReviewAction::Scroll(direction) => {
                self.centre = direction.from(self.centre, SCROLL_STEP, self.checked.board.size());
            }
        }
    }

    fn go_to(&mut self, stop: usize) {
        self.stop = stop;
        if let Some(subject) = self.subject() {
            self.centre = subject.cell;
        }
    }

    fn subject(&self) -> Option<Highlight> {
        if let Some(index) = self.fault_index() {
            let cell = self.checked.faults[index].cell()?;
            return Some(Highlight { cell, framed: Window::square(cell, 1) });
        }
        let culprit = self.checked.culprit()?;
        Some(Highlight { cell: culprit.sub.tromino().corner(), framed: culprit.sub.window() })
    }

    pub fn describe(&self, notation: Notation) -> Vec<Phrase> {
        match self.fault_index() {
            Some(index) => vec![self.checked.faults[index].describe(&self.checked.board, notation)],
            None if self.checked.is_correct() => vec![Phrase::NoFaults],
            None => self.checked.diagnosis(notation),
        }
    }

    /// Opens an explorer that replays the diagnosed slip, on a smaller board if necessary.
    pub(super) fn replay_slip(&self) -> Option<Explorer> {
        let tiling = self.checked.comparison?.tiling;
        let board = tiling.resized(tiling.k().min(Slip::MAX_K)).into();
        let slip = Some(self.checked.cause()?.slip()?);
        Some(Explorer::open(&Setup { slip, step: Setup::LAST_STEP, ..Setup::new(board) }))
    }

    /// Returns a view of at most `max_cells` rows and columns, around `centre`.
    pub fn view(&self, max_cells: u64) -> View {
        let viewport = Viewport::new(self.checked.board.size(), BoardSize::square(max_cells));
        View::of_cells(viewport.moving_by(SCROLL_STEP).around(self.centre))
    }

    /// Builds the scene of the board as the checked program printed it.
    pub fn given_scene(&self, view: View, colouring: Colouring) -> Scene {
        let board = &self.checked.board;
        let mut scene = Scene::new(view, Ink::Fault);
        let mut pieces = HashMap::new();
        for cell in view.window().cells() {
            let role = self.checked.roles[board.index(cell)];
            let ink = match role {
                Role::Defect => {
                    scene.mark_defect(cell);
                    continue;
                }
                Role::Tromino(orientation) => self.tromino_ink(cell, orientation, colouring),
                Role::Broken | Role::Bare => Ink::Fault,
            };
            let label = board.at(cell);
            let piece = (role != Role::Bare)
                .then(|| *pieces.entry(label).or_insert_with(|| scene.new_piece()));
            scene.paint(cell, piece, ink);
            scene.inscribe(cell, &board.show(label));
        }
        self.frame_subject(scene)
    }

    /// Chooses a tromino's ink. If the correct tiling has the same tromino, the colours match.
    fn tromino_ink(&self, cell: Cell, orientation: Quadrant, colouring: Colouring) -> Ink {
        let board = &self.checked.board;
        let expected =
            self.checked.comparison.and_then(|comparison| comparison.tiling.covering(cell));
        let matching = expected.filter(|sub| {
            sub.tromino().cells().iter().all(|&covered| board.at(covered) == board.at(cell))
        });
        match matching {
            Some(sub) => Ink::Piece(hue_of(&sub, colouring, 0)),
            None if self.checked.culprit().is_some() => Ink::Held,
            None => Ink::Piece(Hue::facing(orientation)),
        }
    }

    /// Builds the scene of the divide-and-conquer tiling, numbered as the checked board is. Returns
    /// `None` unless the side is 2^k.
    pub fn right_scene(&self, view: View, colouring: Colouring) -> Option<Scene> {
        let comparison = self.checked.comparison?;
        let culprit = self.checked.culprit().filter(|_| self.fault_index().is_none());
        let focus = culprit.map(|culprit| Focus::with(culprit.sub.into(), Emphasis::Slight));
        let request = SceneRequest {
            focus,
            numbers: Numbers::None,
            ..SceneRequest::finished(view, colouring)
        };
        let mut scene = Recursion(comparison.tiling).scene(&request);
        let shown_hole = focus.map(|focus| focus.call.hole);
        for sub in comparison.tiling.within(view.window()) {
            let number = comparison.number_of(&sub).to_string();
            for cell in sub.tromino().cells().into_iter().filter(|&cell| Some(cell) != shown_hole) {
                scene.inscribe(cell, &number);
            }
        }
        Some(self.frame_subject(scene))
    }

    fn frame_subject(&self, mut scene: Scene) -> Scene {
        if let Some(subject) = self.subject() {
            scene.frame(subject.framed, FrameKind::Plain);
            if self.fault_index().is_some() {
                // Frames are drawn behind pieces, so a large piece would hide this one.
                scene.name_cell(subject.cell);
            }
        }
        scene
    }
}
