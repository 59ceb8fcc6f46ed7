//! The textbook program, one line at a time, with no stored trace.
//!
//! A running count of lines would overflow at k = 63, so a position in the run is represented by a
//! call and a line within that call.

use super::{Quadrant, SubBoard, Tiling, trominoes_in};

/// A line of the program, within one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Is the sub-board 1×1? If so, return.
    TestSize,
    /// Take the next number as `t`.
    TakeNumber,
    /// Is the hole in this quadrant?
    TestHole(Quadrant),
    /// Write `t` on the quadrant's inner corner.
    Mark(Quadrant),
    /// Call the program on the quadrant.
    Recurse(Quadrant),
    /// All four quadrants are done.
    Return,
}

impl Statement {
    /// The quadrant that the statement concerns, if it concerns one.
    pub fn quadrant(self) -> Option<Quadrant> {
        match self {
            Self::TestHole(quadrant) | Self::Mark(quadrant) | Self::Recurse(quadrant) => {
                Some(quadrant)
            }
            Self::TestSize | Self::TakeNumber | Self::Return => None,
        }
    }
}

/// The moment just after `statement` has run in the call `sub`. For a recursive call, it is the
/// moment at which the call is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub sub: SubBoard,
    pub statement: Statement,
}

impl Place {
    /// The first line of the whole run.
    pub fn start(tiling: &Tiling) -> Self {
        Self { sub: tiling.whole(), statement: Statement::TestSize }
    }

    /// The line at which `sub` takes its number.
    pub fn numbering(sub: SubBoard) -> Self {
        Self { sub, statement: Statement::TakeNumber }
    }

    /// The next line to run, if any is left.
    pub fn next(&self, tiling: &Tiling) -> Option<Self> {
        let mut sub = self.sub;
        let statement = match self.statement {
            Statement::TestSize if sub.level() > 0 => Statement::TakeNumber,
            Statement::TakeNumber => Statement::TestHole(Quadrant::TopLeft),
            Statement::TestHole(quadrant) if quadrant != sub.tromino().orientation() => {
                Statement::Mark(quadrant)
            }
            Statement::TestHole(quadrant) | Statement::Mark(quadrant) => {
                Statement::Recurse(quadrant)
            }
            Statement::Recurse(quadrant) => {
                sub = sub.child(quadrant);
                Statement::TestSize
            }
            // This call is over, so its caller goes on with the next quadrant.
            Statement::TestSize | Statement::Return => {
                sub = tiling.parent(&sub)?;
                let finished = Quadrant::of(self.sub.origin(), sub.level());
                finished.next().map_or(Statement::Return, Statement::TestHole)
            }
        };
        Some(Self { sub, statement })
    }

    /// The global counter: how many numbers have been taken.
    pub fn counter(&self) -> u128 {
        let taken_before = |sub: SubBoard| sub.number() - 1;
        match self.statement {
            Statement::TestSize => taken_before(self.sub),
            Statement::TakeNumber => self.sub.number(),
            Statement::TestHole(quadrant)
            | Statement::Mark(quadrant)
            | Statement::Recurse(quadrant) => taken_before(self.sub.child(quadrant)),
            Statement::Return => taken_before(self.sub) + trominoes_in(self.sub.level()),
        }
    }

    /// How many calls have begun.
    pub fn calls(&self) -> u128 {
        let begun_before = |sub: SubBoard| sub.call_number() - 1;
        match self.statement {
            Statement::TestSize | Statement::TakeNumber => self.sub.call_number(),
            Statement::TestHole(quadrant)
            | Statement::Mark(quadrant)
            | Statement::Recurse(quadrant) => begun_before(self.sub.child(quadrant)),
            // Including the calls on 1×1 sub-boards, a sub-board of level n takes as many calls as
            // a sub-board of level n + 1 has trominoes.
            Statement::Return => begun_before(self.sub) + trominoes_in(self.sub.level() + 1),
        }
    }

    /// Whether the call `sub` has got past marking the inner corner of `quadrant`.
    pub fn has_marked(&self, sub: &SubBoard, quadrant: Quadrant) -> bool {
        // A corner is marked just before the call on its quadrant, so it is marked once that call
        // has begun or is about to.
        let call_is_due = matches!(self.statement, Statement::Mark(_) | Statement::Recurse(_));
        let calls_begun_or_due = self.calls() + u128::from(call_is_due);
        sub.child(quadrant).call_number() <= calls_begun_or_due
    }
}
