//! The textbook program, one line at a time, with no stored trace.
//!
//! A running count of lines would overflow at k = 63, so a place in the run is a call and a line.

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

/// The moment just after `line` of the call `sub`; for a call, the moment it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    sub: SubBoard,
    line: Statement,
}

impl Place {
    /// The first line of the whole run.
    pub fn start(tiling: &Tiling) -> Self {
        Self { sub: tiling.whole(), line: Statement::TestSize }
    }

    /// The line at which `sub` takes its number.
    pub fn numbering(sub: SubBoard) -> Self {
        Self { sub, line: Statement::TakeNumber }
    }

    fn end_of(sub: SubBoard) -> Self {
        Self { sub, line: if sub.level() == 0 { Statement::TestSize } else { Statement::Return } }
    }

    pub fn sub(&self) -> SubBoard {
        self.sub
    }

    pub fn statement(&self) -> Statement {
        self.line
    }

    /// The next line to run, if any is left.
    pub fn next(&self, tiling: &Tiling) -> Option<Self> {
        let line = match self.line {
            Statement::TestSize if self.sub.level() > 0 => Statement::TakeNumber,
            Statement::TakeNumber => Statement::TestHole(Quadrant::TopLeft),
            Statement::TestHole(quadrant) if !self.has_hole(quadrant) => Statement::Mark(quadrant),
            Statement::TestHole(quadrant) | Statement::Mark(quadrant) => {
                Statement::Recurse(quadrant)
            }
            Statement::Recurse(quadrant) => {
                return Some(Self { sub: self.sub.child(quadrant), line: Statement::TestSize });
            }
            Statement::TestSize | Statement::Return => {
                let (sub, done) = self.caller(tiling)?;
                let line = Quadrant::ALL
                    .get(done as usize + 1)
                    .map_or(Statement::Return, |&next| Statement::TestHole(next));
                return Some(Self { sub, line });
            }
        };
        Some(Self { line, ..*self })
    }

    /// The line that ran before this one, if any did.
    pub fn previous(&self, tiling: &Tiling) -> Option<Self> {
        let line = match self.line {
            Statement::TestSize => {
                let (sub, quadrant) = self.caller(tiling)?;
                return Some(Self { sub, line: Statement::Recurse(quadrant) });
            }
            Statement::TakeNumber => Statement::TestSize,
            Statement::TestHole(Quadrant::TopLeft) => Statement::TakeNumber,
            Statement::TestHole(quadrant) => {
                return Some(Self::end_of(self.sub.child(Quadrant::ALL[quadrant as usize - 1])));
            }
            Statement::Recurse(quadrant) if !self.has_hole(quadrant) => Statement::Mark(quadrant),
            Statement::Mark(quadrant) | Statement::Recurse(quadrant) => {
                Statement::TestHole(quadrant)
            }
            Statement::Return => return Some(Self::end_of(self.sub.child(Quadrant::BottomRight))),
        };
        Some(Self { line, ..*self })
    }

    /// The same call and line on a board of the same size with another defect.
    pub fn moved_to(&self, tiling: &Tiling) -> Self {
        let moved = Self {
            sub: tiling.whole().descendant(self.sub.origin(), self.sub.level()),
            line: self.line,
        };
        match self.line {
            Statement::Mark(quadrant) if moved.has_hole(quadrant) => {
                Self { line: Statement::TestHole(quadrant), ..moved }
            }
            _ => moved,
        }
    }

    /// The global counter: how many numbers have been taken.
    pub fn counter(&self) -> u128 {
        match self.line {
            Statement::TestSize => self.sub.number() - 1,
            Statement::TakeNumber => self.sub.number(),
            Statement::TestHole(q) | Statement::Mark(q) | Statement::Recurse(q) => {
                self.sub.child(q).number() - 1
            }
            Statement::Return => self.sub.number() - 1 + trominoes_in(self.sub.level()),
        }
    }

    /// How many calls have begun.
    pub fn calls(&self) -> u128 {
        match self.line {
            Statement::TestSize | Statement::TakeNumber => self.sub.call_number(),
            Statement::TestHole(q) | Statement::Mark(q) | Statement::Recurse(q) => {
                self.sub.child(q).call_number() - 1
            }
            Statement::Return => self.sub.call_number() - 1 + trominoes_in(self.sub.level() + 1),
        }
    }

    /// Whether the call `sub` has got past marking the inner corner of `quadrant`.
    pub fn has_marked(&self, sub: &SubBoard, quadrant: Quadrant) -> bool {
        // A corner is marked just before the call on its quadrant.
        let call_is_due = matches!(self.line, Statement::Mark(_) | Statement::Recurse(_));
        sub.child(quadrant).call_number() <= self.calls() + u128::from(call_is_due)
    }

    /// The calls on the stack that have taken their `t`, the outermost first.
    pub fn numbered_calls(&self, tiling: &Tiling) -> Vec<SubBoard> {
        let mut stack = tiling.stack_of(&self.sub);
        stack.truncate(stack.len() - usize::from(self.line == Statement::TestSize));
        stack
    }

    pub fn has_hole(&self, quadrant: Quadrant) -> bool {
        self.sub.tromino().orientation() == quadrant
    }

    fn caller(&self, tiling: &Tiling) -> Option<(SubBoard, Quadrant)> {
        let caller = tiling.parent(&self.sub)?;
        Some((caller, Quadrant::of(self.sub.origin(), caller.level())))
    }
}
