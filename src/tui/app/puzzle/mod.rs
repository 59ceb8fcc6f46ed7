//! The puzzle mode, in which the player tiles the board by hand. Any correct tiling wins.

mod arrangement;

use std::ops::RangeInclusive;

use arrangement::{Arrangement, Outlook};

use super::action::Action::Own;
use super::action::PuzzleAction;
use super::random::Random;
use super::{InputDevice, keymap};
use crate::board::chessboard::{Chessboard, Growth, Resize};
use crate::board::solver::MAX_SHORTER_SIDE;
use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino, Window};
use crate::replay::{self, SceneRequest};
use crate::scene::{
    Colouring, FrameKind, Glyph, Hue, Ink, LevelColour, Scene, Shading, View, Viewport,
};
use crate::text::notation::{Base, Notation};
use crate::text::{Phrase, UnsuitableBoard};

/// The most cells that a board may have. The solver decides such a board within one frame, provided
/// that the shorter side is within the solver's limit.
const MAX_CELLS: u64 = 512;
/// How many changes can be undone. The largest board takes 170 pieces.
const MAX_UNDO: usize = 200;

#[derive(Clone, Debug)]
pub struct Puzzle {
    arrangement: Arrangement,
    outlook: Outlook,
    pub growth: Growth,
    /// Whether the proof that there is no tiling is on show, until the next key.
    shows_proof: bool,
    /// The piece in the player's hand.
    hand: Tromino,
    undo: Vec<Arrangement>,
    redo: Vec<Arrangement>,
}

impl Puzzle {
    /// The values of k that the puzzle supports.
    pub const SIZES: RangeInclusive<u32> = 1..=4;

    /// Starts a puzzle on `board`. A square of side 2^k is resized to the nearest supported k.
    pub fn new(board: Chessboard) -> Result<Self, UnsuitableBoard> {
        let board = match board.size().k() {
            Some(k) => board.as_square(k.clamp(*Self::SIZES.start(), *Self::SIZES.end())).into(),
            None => board,
        };
        if !Self::takes(board.size()) {
            return Err(UnsuitableBoard::ForPuzzle {
                max_side: MAX_SHORTER_SIDE,
                max_cells: MAX_CELLS,
            });
        }
        let arrangement = Arrangement::bare(board);
        Ok(Self {
            outlook: arrangement.outlook(),
            arrangement,
            growth: Growth::of(board.size()),
            shows_proof: false,
            hand: Tromino { block: Cell::default(), orientation: Quadrant::BottomRight },
            undo: Vec::new(),
            redo: Vec::new(),
        })
    }

    fn takes(size: BoardSize) -> bool {
        (2..=MAX_SHORTER_SIDE).contains(&size.shorter_side()) && size.rows * size.cols <= MAX_CELLS
    }

    pub fn board(&self) -> Chessboard {
        self.arrangement.board
    }

    /// How many pieces are on the board.
    pub fn placed(&self) -> usize {
        self.arrangement.pieces.len()
    }

    pub fn status(&self) -> Phrase {
        let key = |action| keymap::puzzle(InputDevice::Keyboard).key_for(Own(action));
        match self.outlook {
            Outlook::Open { ways: Some(ways), .. } => Phrase::Completions { ways },
            Outlook::Open { ways: None, .. } => Phrase::Completable,
            Outlook::Stuck { .. } => {
                Phrase::Stuck { undo: key(PuzzleAction::Undo), hint: key(PuzzleAction::Hint) }
            }
            Outlook::Won => Phrase::Won,
            Outlook::Impossible(_) => Phrase::PuzzleImpossible { hint: key(PuzzleAction::Hint) },
        }
    }

    /// Performs `action`, and returns any notice for the player.
    pub(super) fn update(
        &mut self,
        action: PuzzleAction,
        random: &mut Random,
        base: Base,
    ) -> Option<Phrase> {
        self.shows_proof = false;
        match action {
            PuzzleAction::Move(direction) => {
                self.hand.block = direction.from(self.hand.block, 1, self.places_for_hand());
            }
            PuzzleAction::Rotate => self.hand.orientation = self.hand.orientation.clockwise(),
            PuzzleAction::RotateBack => {
                // A half turn and a quarter more come to a quarter turn back.
                self.hand.orientation = self.hand.orientation.opposite().clockwise();
            }
            PuzzleAction::Place => return self.place(),
            PuzzleAction::Remove => return self.remove(),
            PuzzleAction::Hint => return self.hint(base),
            PuzzleAction::Finish => return self.finish(),
            PuzzleAction::Resize(resize) => self.step_size(resize),
            PuzzleAction::RandomDefect => self.start_on(random.other_defect(self.board())),
            PuzzleAction::Undo => {
                let Some(earlier) = self.undo.pop() else { return Some(Phrase::NothingToUndo) };
                let undone = self.swap_in(earlier);
                self.redo.push(undone);
            }
            PuzzleAction::Redo => {
                let Some(later) = self.redo.pop() else { return Some(Phrase::NothingToRedo) };
                let earlier = self.swap_in(later);
                self.undo.push(earlier);
            }
        }
        None
    }

    /// The cells at which the hand's 2×2 block can begin: all but the last row and column.
    fn places_for_hand(&self) -> BoardSize {
        let size = self.board().size();
        BoardSize { rows: size.rows - 1, cols: size.cols - 1 }
    }

    fn place(&mut self) -> Option<Phrase> {
        let hand = self.hand;
        if hand.cells().iter().any(|&cell| self.arrangement.is_taken(cell)) {
            return Some(Phrase::DoesNotFit);
        }
        self.change(|arrangement| arrangement.pieces.push(hand));
        None
    }

    fn remove(&mut self) -> Option<Phrase> {
        let Some(index) = self.piece_under_hand() else { return Some(Phrase::NothingToRemove) };
        self.change(|arrangement| _ = arrangement.pieces.remove(index));
        None
    }

    fn hint(&mut self, base: Base) -> Option<Phrase> {
        match &self.outlook {
            Outlook::Open { completion, .. } => {
                self.hand = completion[0];
                // An empty board's hint follows the recursion, which for 2^k starts at the centre.
                let is_centre = self.placed() == 0 && self.board().tiling().is_some();
                Some(if is_centre { Phrase::HintCentre } else { Phrase::HintFits })
            }
            Outlook::Stuck { .. } => {
                self.hand = self.arrangement.first_mistake();
                Some(Phrase::HintMistake)
            }
            &Outlook::Impossible(obstacle) => {
                self.shows_proof = true;
                Some(Phrase::proof(self.board(), obstacle, Notation::full(base)))
            }
            Outlook::Won => None,
        }
    }

    fn finish(&mut self) -> Option<Phrase> {
        match self.outlook.clone() {
            Outlook::Open { completion, .. } => {
                self.change(|arrangement| arrangement.pieces.extend(completion));
                Some(Phrase::FinishedForYou)
            }
            Outlook::Stuck { .. } | Outlook::Impossible(_) => Some(Phrase::CannotFinish),
            Outlook::Won => None,
        }
    }

    /// Finds the piece that the hand overlaps most. Ties go to the piece under the hand's corner.
    fn piece_under_hand(&self) -> Option<usize> {
        let overlap = |index: &usize| {
            let cells = self.arrangement.pieces[*index].cells();
            cells.iter().filter(|cell| self.hand.cells().contains(cell)).count()
        };
        let is_under_corner =
            |index: &usize| self.arrangement.pieces[*index].cells().contains(&self.hand.corner());
        let overlapped = (0..self.placed()).filter(|index| overlap(index) > 0);
        overlapped.max_by_key(|index| (overlap(index), is_under_corner(index)))
    }

    fn step_size(&mut self, resize: Resize) {
        let next = self.growth.next(self.board().size(), resize);
        if let Some(size) = next.filter(|&size| Self::takes(size)) {
            self.start_on(self.board().resized(size));
        }
    }

    fn start_on(&mut self, board: Chessboard) {
        if board != self.board() {
            self.change(|arrangement| *arrangement = Arrangement::bare(board));
        }
    }

    /// Makes a change that can be undone.
    fn change(&mut self, change: impl FnOnce(&mut Arrangement)) {
        let mut changed = self.arrangement.clone();
        change(&mut changed);
        let earlier = self.swap_in(changed);
        if self.undo.len() == MAX_UNDO {
            self.undo.remove(0);
        }
        self.undo.push(earlier);
        self.redo.clear();
    }

    /// Makes `arrangement` the current one, and returns the previous arrangement.
    fn swap_in(&mut self, arrangement: Arrangement) -> Arrangement {
        self.outlook = arrangement.outlook();
        let replaced = std::mem::replace(&mut self.arrangement, arrangement);
        let places = self.places_for_hand();
        self.hand.block.row = self.hand.block.row.min(places.rows - 1);
        self.hand.block.col = self.hand.block.col.min(places.cols - 1);
        replaced
    }

    /// Builds the scene of the board, or of the part around the hand that fits in `sight`.
    pub fn scene(&self, sight: BoardSize) -> Scene {
        let board = self.board();
        let view_of = |centre| View::of_cells(Viewport::new(board.size(), sight).around(centre));
        if self.shows_proof {
            let request = SceneRequest::finished(view_of(board.defect()), Colouring::default());
            return replay::on(board).scene(&request);
        }
        let mut scene = Scene::new(view_of(self.hand.block), Ink::Bare);
        let pieces = &self.arrangement.pieces;
        let mut shading = Shading::new(board.size());
        pieces.iter().for_each(|&piece| shading.add(piece));
        for &piece in pieces {
            scene.place(piece, Ink::Piece(Hue::Level(LevelColour::Blue, shading.shade_of(piece))));
        }
        scene.mark_defect(board.defect());
        if let Outlook::Stuck { stranded } = &self.outlook {
            for &cell in stranded {
                scene.tint(cell, Ink::Fault);
                scene.mark(cell, Glyph::Fault);
            }
        }
        if !matches!(self.outlook, Outlook::Won) {
            self.add_hand(&mut scene);
        }
        scene
    }

    fn add_hand(&self, scene: &mut Scene) {
        if self.arrangement.pieces.contains(&self.hand) {
            // The hand is on a piece just placed or picked by a hint, so do not show an overlap.
            return scene.frame(Window::square(self.hand.block, 2), FrameKind::Plain);
        }
        scene.place(self.hand, Ink::Current);
        for cell in self.hand.cells().into_iter().filter(|&cell| self.arrangement.is_taken(cell)) {
            scene.tint(cell, Ink::Overlap);
        }
    }
}
