//! Holds a board against the divide-and-conquer tiling.

use std::collections::HashMap;

use super::pieces::{Mark, Role};
use crate::formats::{Board, Label};
use crate::notation::Notation;
use crate::text::Phrase;
use crate::tiling::{Cell, Numbering, Order, SubBoard, Tiling};

/// A known numbering, and the number that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    pub numbering: Numbering,
    pub first: i64,
}

impl Naming {
    pub fn number(self, sub: &SubBoard) -> i64 {
        self.numbering.label(sub) as i64 - 1 + self.first
    }
}

/// The first call that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The call as it should have been.
    pub sub: SubBoard,
    pub cell: Cell,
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
    pub fn describe(self, board: &Board, notation: Notation) -> [Phrase; 2] {
        let (sub, cell) = (self.sub, notation.cell(self.cell));
        let what = match self.deviation {
            Deviation::Strays(label) => Phrase::CallStrays { label: board.show(label), cell },
            Deviation::Misses(label) => Phrase::CallMisses { label: board.show(label), cell },
            Deviation::Absent => Phrase::CallAbsent { cell },
        };
        [
            what,
            Phrase::CallShouldHave {
                size: Notation::size(sub.level()),
                origin: notation.cell(sub.origin()),
                hole: notation.cell(sub.hole()),
            },
        ]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub tiling: Tiling,
    /// Each of the recursion's trominoes has one label on its three cells.
    pub has_its_shapes: bool,
    /// The numbering that most of the cells follow, and whether all do.
    pub naming: Option<(Naming, bool)>,
    /// `None` if nothing differs, or if too much does for this to be the same method.
    pub culprit: Option<Culprit>,
}

impl Comparison {
    /// The number that the board's own numbering gives the tromino of `sub`.
    pub fn number_of(&self, sub: &SubBoard) -> i64 {
        self.naming.map_or(sub.number() as i64, |(naming, _)| naming.number(sub))
    }

    /// Whether the board is at least nearly the recursion's.
    pub fn is_near(&self) -> bool {
        self.naming.is_some() || self.culprit.is_some()
    }

    pub fn new(board: &Board, roles: &[Role], tiling: Tiling) -> Self {
        let namings =
            [1, 0, 2].map(|first| Numbering::ALL.map(|numbering| Naming { numbering, first }));
        let namings = namings.as_flattened();
        let labels = |sub: &SubBoard| sub.tromino().cells().map(|cell| board.at(cell));
        let (mut matches, mut intact, mut touched, mut first_absent) =
            (vec![0u128; namings.len()], 0, 0, None);
        for sub in tiling.in_order(Order::Depth) {
            if sub.tromino().cells().iter().all(|&cell| roles[board.index(cell)] == Role::Bare) {
                first_absent.get_or_insert(Culprit {
                    sub,
                    cell: sub.tromino().corner(),
                    deviation: Deviation::Absent,
                });
                continue;
            }
            let own = labels(&sub);
            touched += 1;
            intact += u128::from(own == [own[0]; 3]);
            let numbers = Numbering::ALL.map(|numbering| numbering.label(&sub) as i64 - 1);
            for (count, naming) in matches.iter_mut().zip(namings) {
                let expected = Some(numbers[naming.numbering as usize] + naming.first);
                *count += own.iter().filter(|label| label.number() == expected).count() as u128;
            }
        }
        let total = tiling.tromino_count();
        let best = namings.iter().zip(matches).rev().max_by_key(|&(_, count)| count);
        // Over two thirds of the cells that were written, so a run that stopped early is still near.
        let naming = best
            .filter(|&(_, count)| count > 2 * touched)
            .map(|(&naming, count)| (naming, count == 3 * total));

        // Under labels of the program's own, a call's label is the one on most of its cells.
        let majority = |sub: &SubBoard| match labels(sub) {
            [a, b, c] if a == b || a == c => Some(a),
            [_, b, c] => (b == c).then_some(b),
        };
        let by_majority = |sub: &SubBoard| {
            majority(sub).filter(|&label| Mark::of(board, label) == Mark::Ordinary)
        };
        let culprit = match naming {
            // A call that was never made shifts all later numbers, but spoils no shape.
            _ if intact == touched && first_absent.is_some() => {
                first_absent.filter(|_| touched > 0)
            }
            Some((_, true)) => None,
            Some((naming, false)) => {
                culprit(board, &tiling, |sub| Label::from_number(naming.number(sub)))
            }
            None if intact < total && 5 * intact >= 3 * total => {
                culprit(board, &tiling, by_majority)
            }
            None => None,
        };
        Self { tiling, has_its_shapes: intact == total, naming, culprit }
    }
}

/// The first call whose label stands on a cell that is not its own; failing that, the first that
/// left one of its own.
fn culprit(
    board: &Board,
    tiling: &Tiling,
    label_of: impl Fn(&SubBoard) -> Option<Label>,
) -> Option<Culprit> {
    let mut strays = HashMap::from([(board.at(tiling.defect()), tiling.defect())]);
    let mut first_miss = None;
    for sub in tiling.in_order(Order::Depth) {
        let label = label_of(&sub);
        for cell in sub.tromino().cells().into_iter().filter(|&cell| Some(board.at(cell)) != label)
        {
            strays.entry(board.at(cell)).or_insert(cell);
            first_miss = first_miss.or(label.map(|label| Culprit {
                sub,
                cell,
                deviation: Deviation::Misses(label),
            }));
        }
    }
    // These mean an untouched cell, even where the first tromino is numbered 0.
    strays.retain(|&label, _| label != Label::ZERO && label != Label::NOTHING);
    let straying = |sub| {
        label_of(&sub).and_then(|label| {
            Some(Culprit { sub, cell: *strays.get(&label)?, deviation: Deviation::Strays(label) })
        })
    };
    tiling.in_order(Order::Depth).find_map(straying).or(first_miss)
}
