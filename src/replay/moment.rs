//! The plain data in which a run describes itself.

use super::SourceLine;
use crate::board::tiling::{BoardSize, Cell, Order, Quadrant, Statement, Window};
use crate::replay::program::{Arguments, Program};
use crate::scene::Hue;

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This many trominoes are on the board, each of them whole.
    Step { step: u128, order: Order },
    /// The code has just run one of the [lines](super::Run::lines) of a step. The code runs in
    /// depth order only. Lines are counted within a step, because a total would overflow at k = 63.
    Line { step: u128, index: usize },
}

impl Progress {
    /// Nothing has been placed.
    pub const BARE: Self = Self::at_step(0);
    /// Beyond the last step of any run: the finished board, with no call in progress.
    pub const FINISHED: Self = Self::at_step(u128::MAX);

    /// A step in depth order.
    pub const fn at_step(step: u128) -> Self {
        Self::Step { step, order: Order::Depth }
    }

    pub fn step(self) -> u128 {
        match self {
            Self::Step { step, .. } | Self::Line { step, .. } => step,
        }
    }

    pub fn order(self) -> Order {
        match self {
            Self::Step { order, .. } => order,
            Self::Line { .. } => Order::Depth,
        }
    }
}

/// One call of the algorithm: the part of the board that it covers, and its place in the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub window: Window,
    /// The cell that it must leave alone.
    pub hole: Cell,
    /// Its step in depth order. A call that places no tromino has the next step to come.
    pub number: u128,
    /// How many trominoes it places, with those of the calls below it.
    pub trominoes: u128,
    /// The program's own variables. In a correct run, `t` is the same as `number`.
    pub arguments: Arguments,
    pub t: u128,
    /// Which call of a recording it is. Where calls are computed, their windows tell them apart.
    pub index: usize,
}

impl Call {
    /// In depth order, the first step after everything that this call does.
    pub fn step_after(&self) -> u128 {
        self.number + self.trominoes
    }

    /// Which quadrant of `caller` it covers.
    pub fn quadrant_in(&self, caller: &Self) -> Quadrant {
        let offset = caller.window.inside(self.window.origin);
        Quadrant::at(u64::from(offset.row > 0), u64::from(offset.col > 0))
    }
}

/// A line of the program as one call runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeLine {
    /// The window of that call.
    pub window: Window,
    pub place: LinePlace,
    /// The cell that the line tests, writes, or gives to a call as its hole.
    pub named_cell: Option<Cell>,
    /// How many calls of its own the call has made and finished by then.
    pub calls_made: usize,
}

/// Which line of a program's text is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinePlace {
    /// A statement of the textbook's function, in whichever language that is shown.
    Textbook {
        statement: Statement,
        /// Whether the program finds the call's hole in the quadrant that the statement is about.
        holds_hole: bool,
    },
    File(SourceLine),
}

impl LinePlace {
    pub fn of_statement(program: &Program, arguments: &Arguments, statement: Statement) -> Self {
        let holds_hole = statement
            .quadrant()
            .is_some_and(|quadrant| program.branch(quadrant).holds_hole(arguments));
        Self::Textbook { statement, holds_hole }
    }

    pub fn statement(self) -> Option<Statement> {
        if let Self::Textbook { statement, .. } = self { Some(statement) } else { None }
    }

    /// Whether the two are the same line, wherever the hole is.
    pub fn is_like(self, other: Self) -> bool {
        self == other || self.statement().is_some_and(|own| other.statement() == Some(own))
    }
}

impl CodeLine {
    pub fn new(program: &Program, call: &Call, statement: Statement) -> Self {
        let place = LinePlace::of_statement(program, &call.arguments, statement);
        let named_cell = program.cell_named_by(statement, &call.arguments);
        let calls_made = match statement {
            Statement::Return => Quadrant::ALL.len(),
            _ => statement.quadrant().map_or(0, |quadrant| quadrant as usize),
        };
        Self { window: call.window, place, named_cell, calls_made }
    }
}

/// The state of the algorithm at one place in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// The calls in progress, the outermost first. There are none on the bare board.
    pub stack: Vec<Call>,
    /// The line that has just run. A whole step stands for the line that takes its number.
    pub line: Option<CodeLine>,
    /// The program's global counter.
    pub counter: u128,
    /// How many calls have begun.
    pub calls_begun: u128,
    /// A cell of the tromino that has just been placed, in a run whose calls may place many.
    pub placed_cell: Option<Cell>,
    /// The brick that this tromino is half of, in a call that lays bricks.
    pub brick: Option<Window>,
}

impl Moment {
    /// The innermost call.
    pub fn call(&self) -> Option<Call> {
        self.stack.last().copied()
    }

    /// The sub-boards of the calls in progress, the outermost first.
    pub fn windows(&self) -> Vec<Window> {
        self.stack.iter().map(|call| call.window).collect()
    }

    /// The call that made the innermost one.
    pub fn caller(&self) -> Option<Call> {
        self.stack.iter().rev().nth(1).copied()
    }

    /// The calls that have taken their number, which are all but one that has only just begun.
    pub fn numbered_calls(&self) -> &[Call] {
        let has_just_begun =
            self.line.is_some_and(|line| line.place.statement() == Some(Statement::TestSize));
        &self.stack[..self.stack.len() - usize::from(has_just_begun)]
    }
}

/// What a whole run does at one depth of its recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthCount {
    /// The size of the sub-boards there, if they all have the same.
    pub size: Option<BoardSize>,
    /// The hue of their trominoes in the colouring by level, if they all have the same.
    pub hue: Option<Hue>,
    pub calls: u128,
    pub trominoes: u128,
}
