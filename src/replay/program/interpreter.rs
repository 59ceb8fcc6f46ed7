//! Runs a program, and records every line of the run.

use std::ops::ControlFlow;

use super::{Arguments, Counter, Program, cell_at};
use crate::board::tiling::{BoardSize, Cell, Quadrant, Statement, Tiling};

/// The stack overflows when it holds this many calls and another is made. A real one is deeper, but
/// the end is the same, and this many can be stepped through.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct RecordedCall {
    pub arguments: Arguments,
    /// Indices into [`Recording::calls`].
    pub caller: Option<usize>,
    pub children: Vec<usize>,
    /// How many calls are above it on the stack.
    pub depth: usize,
    /// How many numbers had been taken when it began, and when it ended.
    pub steps_before: usize,
    pub steps_after: usize,
    /// The number that it took, if it got so far.
    pub t: u32,
}

/// The state just after a line has run.
#[derive(Clone, Copy, Debug)]
pub struct RecordedLine {
    /// An index into [`Recording::calls`].
    pub call: usize,
    pub statement: Statement,
    /// The value of `tile` as this call sees it.
    pub tile: u32,
    /// How many numbers have been taken.
    pub step: usize,
    pub write: Option<CellWrite>,
}

/// A number that is written to a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellWrite {
    pub cell: Cell,
    pub value: u32,
}

/// Everything that a program did on one board.
#[derive(Clone, Debug)]
pub struct Recording {
    pub size: BoardSize,
    /// In the order in which they were made.
    pub calls: Vec<RecordedCall>,
    pub lines: Vec<RecordedLine>,
    pub has_overflowed: bool,
}

impl Recording {
    /// Runs `program` on the board of `tiling`, which must be small enough to record.
    pub fn new(program: &Program, tiling: &Tiling) -> Self {
        let recording = Self {
            size: tiling.size(),
            calls: Vec::new(),
            lines: Vec::new(),
            has_overflowed: false,
        };
        let mut machine = Machine { program, recording, tile: 0, step: 0 };
        let end = machine.cover(Arguments::new(tiling.window(), tiling.defect()), None);
        Self { has_overflowed: end.is_break(), ..machine.recording }
    }

    /// The board that the program prints, in reading order, with 0 where nothing was written.
    pub fn board(&self) -> Vec<u32> {
        let mut board = vec![0; self.size.window().cells().count()];
        for write in self.lines.iter().filter_map(|line| line.write) {
            board[self.size.index_of(write.cell)] = write.value;
        }
        board
    }
}

struct Machine<'a> {
    program: &'a Program,
    recording: Recording,
    tile: u32,
    step: usize,
}

impl Machine<'_> {
    /// Makes one call, and breaks if the stack overflows.
    fn cover(&mut self, arguments: Arguments, caller: Option<usize>) -> ControlFlow<()> {
        let calls = &mut self.recording.calls;
        let call = calls.len();
        let depth = caller.map_or(0, |caller| calls[caller].depth + 1);
        if depth == MAX_DEPTH {
            return ControlFlow::Break(());
        }
        if let Some(caller) = caller {
            calls[caller].children.push(call);
        }
        calls.push(RecordedCall {
            arguments,
            caller,
            children: Vec::new(),
            depth,
            steps_before: self.step,
            steps_after: self.step,
            t: 0,
        });
        let callers_tile = self.tile;
        let end = self.run_body(call, &arguments);
        self.recording.calls[call].steps_after = self.step;
        if self.program.counter == Counter::PassedByValue {
            self.tile = callers_tile;
        }
        end
    }

    fn run_body(&mut self, call: usize, arguments: &Arguments) -> ControlFlow<()> {
        self.note(call, Statement::TestSize, None);
        if self.program.has_base_case && arguments.size == 1 {
            return ControlFlow::Continue(());
        }
        self.tile += 1;
        self.step += 1;
        let t = self.tile;
        self.recording.calls[call].t = t;
        self.note(call, Statement::TakeNumber, None);
        for quadrant in Quadrant::ALL {
            let branch = self.program.branch(quadrant);
            self.note(call, Statement::TestHole(quadrant), None);
            if !branch.holds_hole(arguments) {
                let value =
                    if self.program.counter == Counter::WrittenDirectly { self.tile } else { t };
                let on_board = cell_at(arguments.evaluate(branch.mark))
                    .filter(|&cell| self.recording.size.contains(cell));
                self.note(
                    call,
                    Statement::Mark(quadrant),
                    on_board.map(|cell| CellWrite { cell, value }),
                );
            }
            self.note(call, Statement::Recurse(quadrant), None);
            self.cover(branch.call(arguments), Some(call))?;
        }
        self.note(call, Statement::Return, None);
        ControlFlow::Continue(())
    }

    fn note(&mut self, call: usize, statement: Statement, write: Option<CellWrite>) {
        self.recording.lines.push(RecordedLine {
            call,
            statement,
            tile: self.tile,
            step: self.step,
            write,
        });
    }
}
