//! The puzzle by hand: any correct tiling wins.

mod board;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use board::{Board, Outlook};

use super::{Action, Context, Random};
use crate::scene::{Hue, Ink, Scene, View};
use crate::text::Phrase;
use crate::tiling::{Cell, Quadrant, Tiling, Tromino};

#[derive(Clone, Debug)]
pub struct Puzzle {
    board: Board,
    outlook: Outlook,
    /// The piece in the player's hand.
    hand: Tromino,
    undo: Vec<Board>,
    redo: Vec<Board>,
}

impl Puzzle {
    /// The solver reaches 16×16.
    pub const SIZES: RangeInclusive<u32> = 1..=4;

    pub fn new(tiling: &Tiling) -> Self {
        let board = Board::bare(Self::resized(tiling, tiling.k()));
        let hand = Tromino { block: Cell::default(), orientation: Quadrant::BottomRight };
        Self { outlook: board.outlook(), board, hand, undo: Vec::new(), redo: Vec::new() }
    }

    fn resized(tiling: &Tiling, k: u32) -> Tiling {
        tiling.resized(k.clamp(*Self::SIZES.start(), *Self::SIZES.end()))
    }

    pub fn tiling(&self) -> Tiling {
        self.board.tiling
    }

    pub fn placed(&self) -> usize {
        self.board.pieces.len()
    }

    pub fn status(&self) -> Phrase {
        match self.outlook {
            Outlook::Open { ways: Some(ways), .. } => Phrase::Completions { ways },
            Outlook::Open { ways: None, .. } => Phrase::Completable,
            Outlook::Stuck => Phrase::Stuck {
                undo: Context::Puzzle.key_for(Action::Undo),
                hint: Context::Puzzle.key_for(Action::Hint),
            },
            Outlook::Won => Phrase::Won,
        }
    }

    /// Returns anything that the player should be told.
    pub fn update(&mut self, action: Action, random: &mut Random) -> Option<Phrase> {
        let (tiling, hand) = (self.tiling(), &mut self.hand);
        match (action, &self.outlook) {
            (Action::Move(direction), _) => {
                hand.block = direction.from(hand.block, 1, tiling.side() - 2)
            }
            (Action::Rotate, _) => hand.orientation = hand.orientation.clockwise(),
            (Action::RotateBack, _) => hand.orientation = hand.orientation.opposite().clockwise(),
            (Action::Confirm, _) if hand.cells().iter().any(|&cell| self.board.is_taken(cell)) => {
                return Some(Phrase::DoesNotFit);
            }
            (Action::Confirm, _) => self.change(|board, hand| board.pieces.push(hand)),
            (Action::Remove, _) => {
                let Some(index) = self.piece_under_hand() else {
                    return Some(Phrase::NothingToRemove);
                };
                self.change(|board, _| _ = board.pieces.remove(index));
            }
            (Action::Hint, Outlook::Open { completion, .. }) => {
                *hand = completion[0];
                return Some(Phrase::HintFits);
            }
            (Action::Hint, Outlook::Stuck) => {
                *hand = self.board.first_mistake();
                return Some(Phrase::HintMistake);
            }
            (Action::Finish, Outlook::Open { completion, .. }) => {
                let completion = completion.clone();
                self.change(|board, _| board.pieces.extend(completion));
                return Some(Phrase::FinishedForYou);
            }
            (Action::Finish, Outlook::Stuck) => return Some(Phrase::CannotFinish),
            (Action::Grow, _) => self.start(Self::resized(&tiling, tiling.k() + 1)),
            (Action::Shrink, _) => self.start(Self::resized(&tiling, tiling.k() - 1)),
            (Action::Randomise, _) => self.start(random.other_defect(&tiling)),
            (Action::Undo, _) => {
                let Some(board) = self.undo.pop() else { return Some(Phrase::NothingToUndo) };
                let left = self.show(board);
                self.redo.push(left);
            }
            (Action::Redo, _) => {
                let Some(board) = self.redo.pop() else { return Some(Phrase::NothingToRedo) };
                let left = self.show(board);
                self.undo.push(left);
            }
            _ => {}
        }
        None
    }

    /// The piece that the hand overlaps most; on a tie, the one under its corner.
    fn piece_under_hand(&self) -> Option<usize> {
        let weight = |piece: &Tromino| {
            let shared = self.hand.cells().into_iter().filter(|cell| piece.cells().contains(cell));
            shared.map(|cell| 2 + usize::from(cell == self.hand.corner())).sum::<usize>()
        };
        let overlapped =
            self.board.pieces.iter().map(weight).enumerate().filter(|&(_, weight)| weight > 0);
        overlapped.max_by_key(|&(_, weight)| weight).map(|(index, _)| index)
    }

    fn start(&mut self, tiling: Tiling) {
        if tiling != self.tiling() {
            self.change(|board, _| *board = Board::bare(tiling));
        }
    }

    /// Makes a change that can be undone.
    fn change(&mut self, change: impl FnOnce(&mut Board, Tromino)) {
        let mut board = self.board.clone();
        change(&mut board, self.hand);
        let left = self.show(board);
        self.undo.push(left);
        self.redo.clear();
    }

    /// Puts `board` in play, and returns the one that was.
    fn show(&mut self, board: Board) -> Board {
        let last = board.tiling.side() - 2;
        self.hand.block = Cell::new(self.hand.block.row.min(last), self.hand.block.col.min(last));
        self.outlook = board.outlook();
        std::mem::replace(&mut self.board, board)
    }

    pub fn scene(&self) -> Scene {
        let tiling = self.tiling();
        let mut scene =
            Scene::new(View::of_cells(Cell::default(), tiling.side() as usize), Ink::BARE_ODD);
        let mut hues: HashMap<Cell, Hue> = HashMap::new();
        for &piece in &self.board.pieces {
            let beside = |hue: &Hue| {
                let touches = |cell: &Cell| {
                    piece
                        .cells()
                        .iter()
                        .any(|own| own.row.abs_diff(cell.row) + own.col.abs_diff(cell.col) == 1)
                };
                hues.iter().any(|(cell, other)| other == hue && touches(cell))
            };
            let hue = Hue::for_orientation(piece.orientation())
                .find(|hue| !beside(hue))
                .unwrap_or(Hue::facing(piece.orientation()));
            hues.extend(piece.cells().map(|cell| (cell, hue)));
            scene.place(piece, Ink::Piece(hue));
        }
        scene.mark_defect(tiling.defect());
        if !matches!(self.outlook, Outlook::Won) {
            if self.board.pieces.contains(&self.hand) {
                // Just placed, or picked out by a hint: no clash to warn of.
                self.hand.cells().into_iter().for_each(|cell| scene.tint(cell, Ink::Held));
            } else {
                scene.place(self.hand, Ink::Current);
                self.hand
                    .cells()
                    .into_iter()
                    .filter(|&cell| self.board.is_taken(cell))
                    .for_each(|cell| scene.tint(cell, Ink::Fault));
            }
        }
        scene
    }
}
