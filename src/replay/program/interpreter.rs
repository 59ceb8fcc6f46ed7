//! Runs a [`Program`], and tells an [`Observer`] what it does.
//!
//! One observer records every line for a replay. [`Style::run`] keeps only the board, because
//! finding a mistake tries thousands of programs, which is too many to record.

use std::ops::ControlFlow;

use super::{Arguments, Counter, Program, cell_at};
use crate::board::tiling::{BoardSize, Cell, Quadrant, Statement, Tiling};

/// The stack overflows when it holds this many calls and another is made. A real stack is deeper,
/// but this limit is low enough for a user to step through.
pub const MAX_DEPTH: usize = 32;

/// A number that is written to a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellWrite {
    pub cell: Cell,
    pub value: i64,
}

/// Receives the events of a program as it runs.
pub trait Observer {
    /// A call begins.
    fn enter(&mut self, _arguments: &Arguments) {}

    /// A line of the innermost call has run. `tile` is the counter as that call now sees it.
    fn line(&mut self, statement: Statement, tile: u32, write: Option<CellWrite>);

    /// With [`BaseCase::Fill`], a call on a 2×2 writes to a cell, but only if that is still empty.
    fn fill(&mut self, _write: CellWrite) {}

    /// The innermost call ends.
    fn leave(&mut self) {}
}

/// Runs `program` in `style` on the board of `tiling`. Returns `Break` if the stack overflows.
pub fn interpret(
    program: &Program,
    style: Style,
    tiling: &Tiling,
    observer: &mut impl Observer,
) -> ControlFlow<()> {
    let mut interpreter = Interpreter { program, style, tiling, observer, tile: 0 };
    interpreter.call(&Arguments::new(tiling.window(), tiling.defect()), 0)
}

struct Interpreter<'a, O> {
    program: &'a Program,
    style: Style,
    tiling: &'a Tiling,
    observer: &'a mut O,
    tile: u32,
}

impl<O: Observer> Interpreter<'_, O> {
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
            // Such a program marks the defect first, so the defect never counts as empty.
            let write = self.write_to([row, col], t);
            if let Some(write) = write.filter(|write| write.cell != self.tiling.defect()) {
                self.observer.fill(write);
            }
        }
    }

    /// Returns a write of `value` at `place`, or `None` if that is off the board.
    fn write_to(&self, place: [i128; 2], value: u32) -> Option<CellWrite> {
        let cell = cell_at(place).filter(|&cell| self.tiling.size().contains(cell))?;
        Some(CellWrite { cell, value: value.into() })
    }

    fn note(&mut self, statement: Statement) {
        self.observer.line(statement, self.tile, None);
    }
}

/// The ways in which correct programs differ from the textbook's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The order in which the quadrants are visited.
    pub order: [Quadrant; 4],
    pub base_case: BaseCase,
}

/// How the recursion ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseCase {
    /// A 1×1 returns at once.
    Return,
    /// A 1×1 returns, but only after it has taken a number.
    CountAndReturn,
    /// A 2×2 writes its number into those of its cells that are still empty.
    Fill,
}

/// What a program leaves in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The number, or 0 if nothing was written.
    pub value: u32,
    /// Whether the cell was written twice, so its number may depend on the order of the quadrants.
    pub is_contested: bool,
}

impl Style {
    /// The style with `base_case` that visits the quadrants in the textbook's order.
    pub fn in_textbook_order(base_case: BaseCase) -> Self {
        Self { order: Quadrant::ALL, base_case }
    }

    /// The styles with `base_case`, in all 24 orders. The textbook's order is the first.
    pub fn all_with(base_case: BaseCase) -> impl Iterator<Item = Self> {
        quadrant_orders().map(move |order| Self { order, base_case })
    }

    /// Runs `program` in this style on the board of `tiling`. Returns the cells in reading order.
    pub fn run(self, program: &Program, tiling: &Tiling) -> Vec<Written> {
        let size = tiling.size();
        let mut board = WrittenBoard { size, cells: vec![Written::default(); size.cell_count()] };
        // If the stack overflows, the result is whatever the program had written by then.
        let _ = interpret(program, self, tiling, &mut board);
        board.cells
    }
}

/// All 24 orders of the four quadrants. The textbook's order is the first.
pub fn quadrant_orders() -> impl Iterator<Item = [Quadrant; 4]> {
    // Each pair of bits of a byte picks one quadrant.
    let picks = |byte: u8| [6, 4, 2, 0].map(|shift| Quadrant::ALL[usize::from(byte >> shift) % 4]);
    (0..=u8::MAX)
        .map(picks)
        .filter(|order| Quadrant::ALL.iter().all(|quadrant| order.contains(quadrant)))
}

/// An observer that keeps only the board.
struct WrittenBoard {
    size: BoardSize,
    cells: Vec<Written>,
}

impl Observer for WrittenBoard {
    #[inline]
    fn line(&mut self, _: Statement, _: u32, write: Option<CellWrite>) {
        if let Some(CellWrite { cell, value }) = write {
            let cell = &mut self.cells[self.size.index_of(cell)];
            *cell = Written { value: value as u32, is_contested: cell.value != 0 };
        }
    }

    fn fill(&mut self, CellWrite { cell, value }: CellWrite) {
        match &mut self.cells[self.size.index_of(cell)] {
            cell if cell.value == 0 => cell.value = value as u32,
            cell => cell.is_contested = true,
        }
    }
}
