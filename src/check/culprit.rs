//! Names the first call of the recursion that went wrong.

use std::collections::HashMap;

use crate::formats::{Board, Label};
use crate::notation::Notation;
use crate::text::Phrase;
use crate::tiling::{Cell, Order, SubBoard, Tiling};

/// The first call that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The call as it should have been.
    pub sub: SubBoard,
    /// The cell that gives it away.
    pub cell: Cell,
    /// What it did wrong there.
    pub deviation: Deviation,
}

/// What a call did wrong at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    /// Its label stands there, though the cell is not its own.
    Strays(Label),
    /// Its label is missing from that cell of its own.
    Misses(Label),
    /// It placed nothing at all.
    Absent,
}

impl Culprit {
    /// Blames `sub` for having placed nothing.
    pub(super) fn absent(sub: SubBoard) -> Self {
        Self { sub, cell: sub.tromino().corner(), deviation: Deviation::Absent }
    }

    /// The first call whose label stands on a cell that is not its own; failing that, the first
    /// that left out one of its own. `label_of` gives the label that a call writes, if it is known.
    pub(super) fn find(
        board: &Board,
        tiling: &Tiling,
        label_of: impl Fn(&SubBoard) -> Option<Label>,
    ) -> Option<Self> {
        // For each label, the first cell on which it does not belong. None belongs on the defect.
        let mut strays = HashMap::from([(board.at(tiling.defect()), tiling.defect())]);
        let mut first_miss = None;
        for sub in tiling.in_order(Order::Depth) {
            let own_label = label_of(&sub);
            for cell in sub.tromino().cells() {
                let found = board.at(cell);
                if own_label == Some(found) {
                    continue;
                }
                strays.entry(found).or_insert(cell);
                if let Some(label) = own_label {
                    first_miss.get_or_insert(Self {
                        sub,
                        cell,
                        deviation: Deviation::Misses(label),
                    });
                }
            }
        }
        // These two mean an untouched cell, even where the first tromino is numbered 0.
        strays.remove(&Label::ZERO);
        strays.remove(&Label::NOTHING);

        let first_stray = tiling.in_order(Order::Depth).find_map(|sub| {
            let label = label_of(&sub)?;
            let cell = *strays.get(&label)?;
            Some(Self { sub, cell, deviation: Deviation::Strays(label) })
        });
        first_stray.or(first_miss)
    }

    /// Two sentences: what the call did on `board`, and what its arguments should have been.
    pub fn describe(self, board: &Board, notation: Notation) -> [Phrase; 2] {
        let cell = notation.cell(self.cell);
        let what_it_did = match self.deviation {
            Deviation::Strays(label) => Phrase::CallStrays { label: board.show(label), cell },
            Deviation::Misses(label) => Phrase::CallMisses { label: board.show(label), cell },
            Deviation::Absent => Phrase::CallAbsent { cell },
        };
        let right_arguments = Phrase::CallShouldHave {
            size: Notation::size(self.sub.level()),
            origin: notation.cell(self.sub.origin()),
            hole: notation.cell(self.sub.hole()),
        };
        [what_it_did, right_arguments]
    }
}
