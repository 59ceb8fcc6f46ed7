//! What a call did that the textbook's would not have, and how to say it.

use super::log::UNKNOWN_COLUMN;
use super::roles::Task;
use crate::board::tiling::{Cell, SubBoard};
use crate::replay::SourceLine;
use crate::text::Phrase;
use crate::text::notation::Notation;

#[derive(Clone, Debug)]
pub struct Harm {
    /// The event of the log at which it shows, and the line of that.
    pub event: usize,
    pub line: SourceLine,
    /// The first event that may be the cause.
    pub since: usize,
    /// One of these lines is wrong. There are none where something was left undone.
    pub suspects: Vec<SourceLine>,
    /// The call that did it, as it should have been.
    pub sub: SubBoard,
    pub kind: HarmKind,
}

/// Places are counted from 0, and may be off the board.
#[derive(Clone, Copy, Debug)]
pub enum HarmKind {
    WrongCell {
        place: [i64; 2],
        right: Option<Cell>,
    },
    WritesTwice {
        cell: Cell,
        bare: Cell,
    },
    WrongNumber {
        cell: Cell,
        value: i64,
        right: i64,
    },
    /// A tromino has the number of another that it touches.
    RepeatsNumber {
        cell: Cell,
        value: i64,
    },
    WrongSide {
        side: i64,
    },
    WrongOrigin {
        origin: [i64; 2],
        right: Option<Cell>,
    },
    WrongHole {
        task: Task,
        hole: [i64; 2],
        right: Cell,
    },
    LeavesBare {
        cell: Cell,
    },
    SkipsQuadrant {
        origin: Cell,
    },
    SplitsOneCell,
}

impl Harm {
    /// The same harm, once it is known that `culprit` among its suspects has done it.
    pub fn done_by(&self, culprit: SourceLine) -> Self {
        let event = if culprit == self.line { self.event } else { self.since };
        Self { line: culprit, event, suspects: vec![culprit], ..*self }
    }

    /// A sentence with the values. It names any other line that may be the wrong one.
    pub fn describe(&self, notation: Notation) -> Phrase {
        let harm = self.what_happens(notation);
        match self.suspects.iter().find(|&&other| other != self.line) {
            Some(other) => Phrase::OrOtherLine { harm: Box::new(harm), line: other.number },
            None => harm,
        }
    }

    fn what_happens(&self, notation: Notation) -> Phrase {
        let line = self.line.number;
        let name = |cell| notation.cell(cell);
        let spell = |place| name_of(place, notation);
        let size = Notation::size(self.sub.level());
        let half = Notation::size(self.sub.level().saturating_sub(1));
        let origin = name(self.sub.origin());
        match self.kind {
            HarmKind::WrongCell { place, right: Some(right) } => Phrase::LineWritesWrongCell {
                line,
                cell: spell(place),
                size,
                origin,
                right: name(right),
            },
            HarmKind::WrongCell { place, right: None } => {
                Phrase::LineWritesExtraCell { line, cell: spell(place), size, origin }
            }
            HarmKind::WritesTwice { cell, bare } => {
                Phrase::LineWritesTwice { line, cell: name(cell), bare: name(bare) }
            }
            HarmKind::WrongNumber { cell, value, right } => {
                Phrase::LineWritesWrongNumber { line, cell: name(cell), value, right }
            }
            HarmKind::RepeatsNumber { cell, value } => {
                Phrase::LineRepeatsNumber { line, cell: name(cell), value }
            }
            HarmKind::WrongSide { side } => {
                Phrase::LineGivesWrongSide { line, size, origin, side, right: self.sub.side() / 2 }
            }
            HarmKind::WrongOrigin { origin: given, right: Some(right) } => {
                Phrase::LineGivesWrongOrigin {
                    line,
                    size: half,
                    origin: spell(given),
                    right: name(right),
                }
            }
            HarmKind::WrongOrigin { origin: given, right: None } => {
                Phrase::LineGivesNoQuadrant { line, given: spell(given), size, origin }
            }
            HarmKind::WrongHole { task, hole, right } if task.contains(hole) => {
                Phrase::LineGivesWrongHole {
                    line,
                    size: half,
                    origin: spell(task.origin),
                    hole: spell(hole),
                    right: name(right),
                }
            }
            HarmKind::WrongHole { task, hole, right } => Phrase::LineGivesOutsideHole {
                line,
                size: half,
                origin: spell(task.origin),
                hole: spell(hole),
                right: name(right),
            },
            HarmKind::LeavesBare { cell } => {
                Phrase::CallLeavesBare { size, origin, cell: name(cell) }
            }
            HarmKind::SkipsQuadrant { origin: skipped } => {
                Phrase::CallSkipsQuadrant { size, origin, skipped: name(skipped) }
            }
            HarmKind::SplitsOneCell => Phrase::CallSplitsOneCell { line, origin },
        }
    }
}

/// A place as `(row, column)`.
pub fn name_of([row, col]: [i64; 2], notation: Notation) -> String {
    if col <= UNKNOWN_COLUMN {
        return format!("({}, …)", notation.place(row.into()));
    }
    notation.any_cell([row.into(), col.into()])
}
