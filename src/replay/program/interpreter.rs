//! The one interpreter of a program's table. What is kept of a run is up to its observer.

use std::ops::ControlFlow;

use super::{Arguments, BaseCase, Counter, Program, Style, cell_at};
use crate::board::tiling::{Cell, Quadrant, Statement, Tiling};

/// The stack overflows when it holds this many calls and another is made. A real one is deeper, but
/// the end is the same, and this many can be stepped through.
pub const MAX_DEPTH: usize = 32;

/// A number that is written to a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellWrite {
    pub cell: Cell,
    pub value: i64,
}

/// Something that watches a program run.
pub trait Observer {
    /// A call begins.
    fn enter(&mut self, _arguments: &Arguments) {}

    /// A line of the innermost call has run. `tile` is the counter as that call now sees it.
    fn line(&mut self, statement: Statement, tile: u32, write: Option<CellWrite>);

    /// A call on a 2×2 offers its number to a cell, which takes it only if it is still empty.
    fn fill(&mut self, _write: CellWrite) {}

    /// The innermost call ends.
    fn leave(&mut self) {}
}

/// Runs `program` in `style` on the board of `tiling`, and breaks if the stack overflows.
pub fn interpret(
    program: &Program,
    style: Style,
    tiling: &Tiling,
    observer: &mut impl Observer,
) -> ControlFlow<()> {
    let mut machine = Machine { program, style, tiling, observer, tile: 0 };
    machine.call(&Arguments::new(tiling.window(), tiling.defect()), 0)
}

struct Machine<'a, O> {
    program: &'a Program,
    style: Style,
    tiling: &'a Tiling,
    observer: &'a mut O,
    tile: u32,
}

impl<O: Observer> Machine<'_, O> {
    /// Makes a call that has `depth` others above it on the stack.
    fn call(&mut self, arguments: &Arguments, depth: usize) -> ControlFlow<()> {
        if depth == MAX_DEPTH {
            return ControlFlow::Break(());
        }
        self.observer.enter(arguments);
        self.note(Statement::TestSize);
        let mut end = ControlFlow::Continue(());
        if self.program.has_base_case && arguments.size == 1 {
            self.tile += u32::from(self.style.base_case == BaseCase::CountAndReturn);
        } else {
            let callers_tile = self.tile;
            end = self.cover(arguments, depth);
            if self.program.counter == Counter::PassedByValue {
                self.tile = callers_tile;
            }
        }
        self.observer.leave();
        end
    }

    /// Runs the lines that follow the base case.
    fn cover(&mut self, arguments: &Arguments, depth: usize) -> ControlFlow<()> {
        self.tile += 1;
        let t = self.tile;
        self.note(Statement::TakeNumber);
        if arguments.size == 2 && self.style.base_case == BaseCase::Fill {
            self.fill(arguments, t);
            return ControlFlow::Continue(());
        }
        for quadrant in self.style.order {
            let branch = self.program.branch(quadrant);
            self.note(Statement::TestHole(quadrant));
            if !branch.holds_hole(arguments) {
                let writes_counter = self.program.counter == Counter::WrittenDirectly;
                let value = if writes_counter { self.tile } else { t };
                let write = self.write_to(arguments.evaluate(branch.mark), value);
                self.observer.line(Statement::Mark(quadrant), self.tile, write);
            }
            self.note(Statement::Recurse(quadrant));
            self.call(&branch.call(arguments), depth + 1)?;
        }
        self.note(Statement::Return);
        ControlFlow::Continue(())
    }

    fn fill(&mut self, arguments: &Arguments, t: u32) {
        for quadrant in Quadrant::ALL {
            let row = arguments.tr + i128::from(quadrant.row());
            let col = arguments.tc + i128::from(quadrant.col());
            // Such a program marks the defect before it begins.
            let write = self.write_to([row, col], t);
            if let Some(write) = write.filter(|write| write.cell != self.tiling.defect()) {
                self.observer.fill(write);
            }
        }
    }

    /// The write of `value` to a row and a column, unless they are off the board.
    fn write_to(&self, place: [i128; 2], value: u32) -> Option<CellWrite> {
        let cell = cell_at(place).filter(|&cell| self.tiling.size().contains(cell))?;
        Some(CellWrite { cell, value: value.into() })
    }

    fn note(&mut self, statement: Statement) {
        self.observer.line(statement, self.tile, None);
    }
}
