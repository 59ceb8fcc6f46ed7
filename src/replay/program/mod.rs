//! The textbook's recursive function, described once as data.
//!
//! For each quadrant the function has a test, a cell to mark, and the arguments of two calls. Each
//! is a small expression over `tr tc dr dc s`. The listings in each language, the values shown on
//! screen, the printed programs and the slips are all generated from this one table.

mod interpreter;
mod listing;
mod slip;
#[cfg(test)]
mod tests;

use std::fmt;

pub use interpreter::{
    BaseCase, CellWrite, MAX_DEPTH, Observer, Style, Written, interpret, quadrant_orders,
};
pub use listing::{
    Fragment, LineRole, Listing, ListingLine, Syntax, Variant, empty_branches, source,
};
pub use slip::{Change, ChangedLine, Slip};

use crate::board::tiling::{Cell, Quadrant, Statement, Window};

/// A row or column parameter: `tr` and `tc` give the top-left cell, and `dr` and `dc` the hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Tr,
    Tc,
    Dr,
    Dc,
}

/// An expression for a row or a column, such as `tr+s-1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expression {
    variable: Variable,
    /// Whether `s`, which is half the size, is added.
    has_half: bool,
    /// The number that is added: -1, 0 or 1.
    offset: i8,
}

/// The operator of a comparison: `<`, `<=`, `>=` or `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    AtLeast,
    Greater,
}

/// Half of a quadrant's test, such as `dr >= tr+s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub left: Expression,
    pub relation: Relation,
    pub right: Expression,
}

/// What the program does for one quadrant. Each pair is a row and then a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The two conditions that are both true if the quadrant holds the hole.
    pub test: [Condition; 2],
    /// The top-left cell and the hole that are passed to the recursive call if the test is true.
    pub own_origin: [Expression; 2],
    pub own_hole: [Expression; 2],
    /// If the test is false: the cell to mark, and then the top-left cell and the hole to pass.
    pub mark: [Expression; 2],
    pub new_origin: [Expression; 2],
    pub new_hole: [Expression; 2],
}

/// How trominoes get their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// `tile` is global, and each call copies it to a local `t`.
    CopiedToLocal,
    /// The global `tile` is written to cells directly, although deeper calls may have changed it.
    WrittenDirectly,
    /// `tile` is a parameter, so a call's increments are lost when it returns.
    PassedByValue,
}

/// The function `cover(tr, tc, dr, dc, size)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    pub has_base_case: bool,
    pub counter: Counter,
    /// A branch for each quadrant, in the order of [`Quadrant::ALL`].
    branches: [Branch; 4],
}

impl Program {
    /// The correct program.
    pub fn textbook() -> Self {
        Self {
            has_base_case: true,
            counter: Counter::CopiedToLocal,
            branches: Quadrant::ALL.map(Branch::textbook),
        }
    }

    /// What the program does for `quadrant`.
    pub fn branch(&self, quadrant: Quadrant) -> &Branch {
        &self.branches[quadrant as usize]
    }

    /// The cell that `statement` tests, writes, or gives to a call as its hole.
    pub fn cell_named_by(&self, statement: Statement, arguments: &Arguments) -> Option<Cell> {
        match statement {
            Statement::Mark(quadrant) => cell_at(arguments.evaluate(self.branch(quadrant).mark)),
            Statement::Recurse(quadrant) => {
                let inner = self.branch(quadrant).call(arguments);
                cell_at([inner.dr, inner.dc])
            }
            Statement::TestHole(_) => cell_at([arguments.dr, arguments.dc]),
            Statement::TestSize | Statement::TakeNumber | Statement::Return => None,
        }
    }
}

impl Branch {
    fn textbook(quadrant: Quadrant) -> Self {
        let just = |variable| Expression { variable, has_half: false, offset: 0 };
        let hole = [Variable::Dr, Variable::Dc].map(just);
        // The first row and column after the middle.
        let middle = [Variable::Tr, Variable::Tc].map(|variable| Expression {
            variable,
            has_half: true,
            offset: 0,
        });
        let is_after = [quadrant.row() == 1, quadrant.col() == 1];
        let test = [0, 1].map(|axis| {
            let relation = if is_after[axis] { Relation::AtLeast } else { Relation::Less };
            Condition { left: hole[axis], relation, right: middle[axis] }
        });
        let origin = [0, 1].map(|axis| Expression { has_half: is_after[axis], ..middle[axis] });
        let mark = [0, 1]
            .map(|axis| Expression { offset: if is_after[axis] { 0 } else { -1 }, ..middle[axis] });
        Self { test, own_origin: origin, own_hole: hole, mark, new_origin: origin, new_hole: mark }
    }

    /// Whether this branch's test is true in a call with `arguments`.
    pub fn holds_hole(&self, arguments: &Arguments) -> bool {
        self.test.iter().all(|&Condition { left, relation, right }| {
            let [left, right] = arguments.evaluate([left, right]);
            match relation {
                Relation::Less => left < right,
                Relation::AtMost => left <= right,
                Relation::AtLeast => left >= right,
                Relation::Greater => left > right,
            }
        })
    }

    /// The arguments of the call that this branch makes from a call with `arguments`.
    pub fn call(&self, arguments: &Arguments) -> Arguments {
        let [origin, hole] = if self.holds_hole(arguments) {
            [self.own_origin, self.own_hole]
        } else {
            [self.new_origin, self.new_hole]
        };
        let [tr, tc] = arguments.evaluate(origin);
        let [dr, dc] = arguments.evaluate(hole);
        Arguments { tr, tc, dr, dc, size: arguments.s() }
    }
}

/// The values of one call's parameters. They are signed, because a mistake can lead off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments {
    pub tr: i128,
    pub tc: i128,
    pub dr: i128,
    pub dc: i128,
    pub size: i128,
}

impl Arguments {
    /// Creates the arguments of the call on the square `window`, which lacks `hole`.
    pub fn new(window: Window, hole: Cell) -> Self {
        Self {
            tr: window.origin.row.into(),
            tc: window.origin.col.into(),
            dr: hole.row.into(),
            dc: hole.col.into(),
            size: window.width.into(),
        }
    }

    /// The local variable `s`, which is half the size.
    pub fn s(&self) -> i128 {
        self.size / 2
    }

    /// The values of two expressions in this call.
    pub fn evaluate(&self, [first, second]: [Expression; 2]) -> [i128; 2] {
        [self.value_of(first), self.value_of(second)]
    }

    /// The value of one expression in this call.
    pub fn value_of(&self, Expression { variable, has_half, offset }: Expression) -> i128 {
        let start = match variable {
            Variable::Tr => self.tr,
            Variable::Tc => self.tc,
            Variable::Dr => self.dr,
            Variable::Dc => self.dc,
        };
        start + if has_half { self.s() } else { 0 } + i128::from(offset)
    }
}

/// Returns the cell at `row` and `col`, or `None` if either is negative.
pub fn cell_at([row, col]: [i128; 2]) -> Option<Cell> {
    Some(Cell::new(row.try_into().ok()?, col.try_into().ok()?))
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.variable {
            Variable::Tr => "tr",
            Variable::Tc => "tc",
            Variable::Dr => "dr",
            Variable::Dc => "dc",
        };
        let half = if self.has_half { "+s" } else { "" };
        match self.offset {
            0 => write!(formatter, "{name}{half}"),
            offset => write!(formatter, "{name}{half}{offset:+}"),
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        })
    }
}
