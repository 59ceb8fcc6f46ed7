//! The ways in which a traced call can differ from the textbook's, and the sentence for each.
//!
//! A harm only records what happened. It does not blame a line, since a correct line may have been
//! given a wrong value.

use super::Trace;
use super::log::{Place, UNKNOWN_COLUMN};
use super::roles::Task;
use crate::board::tiling::{Cell, SubBoard};
use crate::judge::text::Message;
use crate::text::notation::Notation;

/// A wrong action or an omission by a call, compared with the textbook's function.
#[derive(Clone, Copy, Debug)]
pub struct Harm {
    /// The event of the log at which the harm shows.
    pub event: usize,
    /// The sub-board that the faulty call was meant to cover.
    pub sub: SubBoard,
    pub kind: HarmKind,
}

/// What a call did wrong. Places are counted from 0, and `right` is the textbook's value.
#[derive(Clone, Copy, Debug)]
pub enum HarmKind {
    /// It writes a cell outside its tromino.
    WrongCell { place: Place, right: Option<Cell> },
    /// It writes one cell of its tromino twice, and leaves another bare.
    WritesTwice { cell: Cell, bare: Cell },
    /// It gives a cell a different number from the rest of its tromino.
    WrongNumber { cell: Cell, value: i64, right: i64 },
    /// Its tromino has the same number as a neighbouring tromino.
    RepeatsNumber { cell: Cell, value: i64 },
    /// It makes a call with a side that is not half of its own.
    WrongSide { side: i64 },
    /// It makes a call whose origin is not a quadrant's, or a second call on the same quadrant.
    WrongOrigin { origin: Place, right: Option<Cell> },
    /// It gives a quadrant the wrong hole.
    WrongHole { task: Task, hole: Place, right: Cell },
    /// It never writes this cell of its tromino.
    LeavesBare { cell: Cell },
    /// It makes no call on the quadrant at `origin`.
    SkipsQuadrant { origin: Cell },
    /// It recurses or writes on a 1×1, where it should return.
    SplitsOneCell,
}

impl Harm {
    /// Describes the harm in a sentence that includes the cells and numbers involved.
    pub fn describe(&self, trace: &Trace, notation: Notation) -> Message {
        let line = trace.line_of(self.event).number;
        let name = |cell| notation.cell(cell);
        let spell = |place| name_of(place, notation);
        let size = Notation::size(self.sub.level());
        let half = Notation::size(self.sub.level().saturating_sub(1));
        let origin = name(self.sub.origin());
        match self.kind {
            HarmKind::WrongCell { place, right: Some(right) } => {
                let cell = spell(place);
                Message::LineWritesWrongCell { line, cell, size, origin, right: name(right) }
            }
            HarmKind::WrongCell { place, right: None } => {
                Message::LineWritesExtraCell { line, cell: spell(place), size, origin }
            }
            HarmKind::WritesTwice { cell, bare } => {
                Message::LineWritesTwice { line, cell: name(cell), bare: name(bare) }
            }
            HarmKind::WrongNumber { cell, value, right } => {
                Message::LineWritesWrongNumber { line, cell: name(cell), value, right }
            }
            HarmKind::RepeatsNumber { cell, value } => {
                Message::LineRepeatsNumber { line, cell: name(cell), value }
            }
            HarmKind::WrongSide { side } => {
                Message::LineGivesWrongSide { line, size, origin, side, right: self.sub.side() / 2 }
            }
            HarmKind::WrongOrigin { origin: given, right: Some(right) } => {
                let origin = spell(given);
                Message::LineGivesWrongOrigin { line, size: half, origin, right: name(right) }
            }
            HarmKind::WrongOrigin { origin: given, right: None } => {
                Message::LineGivesNoQuadrant { line, given: spell(given), size, origin }
            }
            HarmKind::WrongHole { task, hole, right } => {
                let is_inside = task.contains(hole);
                let [origin, hole] = [task.origin, hole].map(spell);
                let right = name(right);
                if is_inside {
                    Message::LineGivesWrongHole { line, size: half, origin, hole, right }
                } else {
                    Message::LineGivesOutsideHole { line, size: half, origin, hole, right }
                }
            }
            HarmKind::LeavesBare { cell } => {
                Message::CallLeavesBare { size, origin, cell: name(cell) }
            }
            HarmKind::SkipsQuadrant { origin: skipped } => {
                Message::CallSkipsQuadrant { size, origin, skipped: name(skipped) }
            }
            HarmKind::SplitsOneCell => Message::CallSplitsOneCell { line, origin },
        }
    }
}

/// Formats a place as `(row, column)`.
pub fn name_of([row, col]: Place, notation: Notation) -> String {
    if col <= UNKNOWN_COLUMN {
        return format!("({}, …)", notation.place(row.into()));
    }
    notation.any_cell([row.into(), col.into()])
}
