//! Names the outermost call of the recursion that went wrong.
//!
//! Each call is judged by the 2×2 at its centre, so this needs no numbering and no order of the
//! quadrants. A call that lost cells only because wrong Ls were laid over them is excused.

use super::label_kind::Blanks;
use super::pieces::Role;
use crate::board::tiling::{Cell, Quadrant, SubBoard, Tiling};
use crate::grade::read::{Board, Label};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The outermost call that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The call as it should have been.
    pub sub: SubBoard,
    pub deviation: Deviation,
}

/// What a call's centre shows in place of its tromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    /// An L that leaves out this quadrant, as if the hole were there.
    WrongL(Quadrant),
    /// One label on all four cells.
    AllFour,
    /// No tromino at all.
    Absent,
    /// Its own three cells do not have one label.
    Broken,
}

impl Culprit {
    /// A sentence that names the call and its hole, and one on what it did.
    pub fn describe(self, board: &Board, notation: Notation) -> [Phrase; 2] {
        let sub = self.sub;
        let call = Phrase::CallWentWrong {
            size: Notation::size(sub.level()),
            origin: notation.cell(sub.origin()),
            hole: notation.cell(sub.hole()),
        };
        let cells = sub.tromino().cells();
        let places = cells.map(|cell| notation.cell(cell)).join(", ");
        let deed = match self.deviation {
            Deviation::WrongL(quadrant) if sub.level() == 1 => {
                Phrase::ActedOnHole { hole: notation.cell(sub.inner_corner(quadrant)) }
            }
            Deviation::WrongL(quadrant) => Phrase::ActedOnQuadrant { quadrant: quadrant.into() },
            Deviation::AllFour => Phrase::ActedOnNoHole,
            Deviation::Absent => Phrase::PlacedNothing { places },
            Deviation::Broken => Phrase::LeftBrokenTromino {
                places,
                labels: cells.map(|cell| board.show(board.at(cell))).join(", "),
            },
        };
        [call, deed]
    }
}

/// Judges the calls of one tiling by a board.
pub struct Inspector<'a> {
    board: &'a Board,
    tiling: Tiling,
    blanks: Blanks<'a>,
    /// Whether a 0 at the board's centre is the first tromino's number, and not a bare cell.
    counts_from_zero: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(board: &'a Board, roles: &[Role], tiling: Tiling) -> Self {
        let mut inspector =
            Self { board, tiling, blanks: Blanks::of(board), counts_from_zero: false };
        if tiling.k() > 0 {
            let whole = tiling.whole();
            let is_numbered_one = |quadrant| {
                let cells = whole.child(quadrant).tromino().cells();
                cells.iter().filter(|&&cell| board.at(cell).number() == Some(1)).count() > 1
            };
            inspector.counts_from_zero = roles[board.index(whole.tromino().corner())].is_tromino()
                || (tiling.k() > 1 && Quadrant::ALL.into_iter().any(is_numbered_one));
        }
        inspector
    }

    /// The label at `cell`, unless `sub` cannot have written it.
    fn label(&self, sub: &SubBoard, cell: Cell) -> Option<Label> {
        let label = self.board.at(cell);
        let is_first_number =
            self.counts_from_zero && label == Label::ZERO && sub.level() == self.tiling.k();
        (is_first_number || !self.blanks.contains(label)).then_some(label)
    }

    /// What is wrong at the centre of `sub`, unless it is sound.
    pub fn deviation(&self, sub: &SubBoard) -> Option<Deviation> {
        let labels = Quadrant::ALL.map(|quadrant| self.label(sub, sub.inner_corner(quadrant)));
        let share_a_label = |[a, b, c]: [Quadrant; 3]| {
            let first = labels[a as usize];
            first.is_some() && first == labels[b as usize] && first == labels[c as usize]
        };
        let hole_side = sub.tromino().orientation();
        let other_l =
            hole_side.others().into_iter().find(|lacking| share_a_label(lacking.others()));
        match (share_a_label(hole_side.others()), other_l) {
            (true, None) => None,
            // A first tromino that is numbered 0 may touch a defect that is marked 0.
            (true, Some(_)) if labels[0] == Some(Label::ZERO) => None,
            (true, Some(_)) => Some(Deviation::AllFour),
            (false, Some(lacking)) => Some(Deviation::WrongL(lacking)),
            (false, None)
                if hole_side.others().iter().all(|&own| labels[own as usize].is_none()) =>
            {
                Some(Deviation::Absent)
            }
            (false, None) => Some(Deviation::Broken),
        }
    }

    /// Whether `sub` is short only of cells that the wrong Ls of smaller calls wrote over.
    pub fn is_excused(&self, sub: &SubBoard, deviation: Deviation) -> bool {
        // Only a 2×2 call has a larger call's cell at its own centre.
        let is_overwritten = |cell: Cell| {
            matches!(self.deviation(&sub.descendant(cell, 1)), Some(Deviation::WrongL(_)))
        };
        if deviation != Deviation::Broken || sub.level() == 1 {
            return false;
        }
        let kept = sub.tromino().cells().into_iter().filter(|&cell| !is_overwritten(cell));
        let mut labels = kept.map(|cell| self.label(sub, cell));
        labels.next().is_none_or(|first| first.is_some() && labels.all(|label| label == first))
    }
}
