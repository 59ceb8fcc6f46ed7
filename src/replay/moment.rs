//! The plain data types that describe the state of a run.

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
    /// The cell that the call must not cover.
    pub hole: Cell,
    /// The call's step in depth order. If it places no tromino, this is the next step to come.
    pub number: u128,
    /// How many trominoes this call and its descendants place.
    pub trominoes: u128,
    /// The program's own variables. In a correct run, `t` is the same as `number`.
    pub arguments: Arguments,
    pub t: u128,
    /// The call's index in a recording. A computed call has 0, and is identified by its window.
    pub index: usize,
}

impl Call {
    /// A call of a correct run, whose variables follow from its place.
    pub fn new(window: Window, hole: Cell, number: u128, trominoes: u128) -> Self {
        let arguments = Arguments::new(window, hole);
        Self { window, hole, number, trominoes, arguments, t: number, index: 0 }
    }

    /// In depth order, the first step after everything that this call does.
    pub fn step_after(&self) -> u128 {
        self.number + self.trominoes
    }

    /// Returns the quadrant of `caller` that this call covers.
    pub fn quadrant_in(&self, caller: &Self) -> Quadrant {
        let offset = caller.window.inside(self.window.origin);
        Quadrant::at(u64::from(offset.row > 0), u64::from(offset.col > 0))
    }
}

/// One execution of a line of the program, within a particular call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeLine {
    /// The window of the call that runs the line.
    pub window: Window,
    pub place: LinePlace,
    /// The cell that the line tests, writes, or gives to a call as its hole.
    pub named_cell: Option<Cell>,
    /// How many recursive calls the running call has completed before this line.
    pub calls_made: usize,
}

/// A location in a program's source code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinePlace {
    /// A statement of the textbook's function, independent of the language in which it is shown.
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

    /// Whether both places are the same line, ignoring `holds_hole`.
    pub fn is_like(self, other: Self) -> bool {
        self == other
            || self.statement().is_some_and(|statement| other.statement() == Some(statement))
    }
}

/// The state of the algorithm at one place in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// The calls in progress, the outermost first. There are none on the bare board.
    pub stack: Vec<Call>,
    /// The line that has just run. At a whole step, this is the line that takes the step's number.
    pub line: Option<CodeLine>,
    /// The program's global counter.
    pub counter: u128,
    /// How many calls have begun.
    pub calls_begun: u128,
    /// A cell of the current tromino, in a run whose order can be changed.
    pub placed_cell: Option<Cell>,
    /// The brick that contains the tromino just placed, if the call lays bricks.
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

    /// Returns the calls that have taken a number: the stack, minus a call that has just begun.
    pub fn numbered_calls(&self) -> &[Call] {
        let has_just_begun =
            self.line.is_some_and(|line| line.place.statement() == Some(Statement::TestSize));
        &self.stack[..self.stack.len() - usize::from(has_just_begun)]
    }
}

/// What a whole run does at one depth of its recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthCount {
    /// The size of the sub-boards at this depth, if they are all the same size.
    pub size: Option<BoardSize>,
    /// The hue of this depth's trominoes when coloured by level, if they all have the same hue.
    pub hue: Option<Hue>,
    pub calls: u128,
    pub trominoes: u128,
}
