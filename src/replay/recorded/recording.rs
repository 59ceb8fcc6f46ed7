//! The record of a program's run on one board: its calls, and the lines that each call ran.

use super::CallTree;
use crate::board::tiling::{Cell, Tiling};
use crate::replay::LinePlace;
use crate::replay::program::{Arguments, CellWrite};

/// The record of a program's run on one board. It is filled in as the program runs.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The board that the program was given.
    pub tiling: Tiling,
    /// The calls, of which a finished recording has at least one. Their events index `lines`.
    pub calls: CallTree<RecordedCall>,
    pub lines: Vec<RecordedLine>,
    /// Whether the outermost call returned.
    pub has_finished: bool,
    /// Whether the program left a correct tiling.
    pub is_right: bool,
    /// The index of the first line that does harm. Every wrong run has one.
    pub harm: Option<usize>,
    /// How many steps have begun. A step is the placing of one tromino.
    steps: usize,
}

/// The data recorded for one call.
#[derive(Clone, Copy, Debug)]
pub struct RecordedCall {
    /// The call's sub-board and hole, counted from 0, whatever the program's own conventions are.
    pub arguments: Arguments,
    /// How many steps had begun before this call.
    pub steps_before: usize,
    /// The number of the call's tromino, or 0 if the call never took a number.
    pub t: i64,
}

/// The state just after a line has run.
#[derive(Clone, Copy, Debug)]
pub struct RecordedLine {
    /// An index into [`Recording::calls`].
    pub call: usize,
    pub place: LinePlace,
    pub named_cell: Option<Cell>,
    /// The value of the tromino counter, as this call sees it.
    pub counter: u128,
    /// How many steps have begun.
    pub step: usize,
    pub write: Option<CellWrite>,
}

impl Recording {
    /// An empty recording of a run on `tiling`.
    pub fn new(tiling: Tiling) -> Self {
        Self {
            tiling,
            calls: CallTree::default(),
            lines: Vec::new(),
            has_finished: false,
            is_right: false,
            harm: None,
            steps: 0,
        }
    }

    /// Records that a call begins.
    pub fn enter(&mut self, arguments: Arguments) {
        let call = RecordedCall { arguments, steps_before: self.steps, t: 0 };
        self.calls.enter(call, self.lines.len());
    }

    /// Starts a new step at the next line. In it, the innermost call places tromino number `t`.
    pub fn begin_step(&mut self, t: i64) {
        self.steps += 1;
        if let Some(call) = self.calls.innermost() {
            self.calls[call].data.t = t;
        }
    }

    /// Records that the innermost call has run a line.
    pub fn add_line(
        &mut self,
        place: LinePlace,
        named_cell: Option<Cell>,
        counter: u128,
        write: Option<CellWrite>,
    ) {
        let call = self.calls.innermost().unwrap_or(0);
        self.lines.push(RecordedLine { call, place, named_cell, counter, step: self.steps, write });
    }

    /// Records that the innermost call returns.
    pub fn leave(&mut self) {
        self.calls.leave(self.lines.len());
    }

    /// How many steps begin within `call` and the calls below it. Every call runs at least one
    /// line.
    pub fn steps_within(&self, call: usize) -> usize {
        let call = &self.calls[call];
        self.lines[call.events.end - 1].step - call.data.steps_before
    }

    /// The writes of `call` itself, in order.
    pub fn own_writes(&self, call: usize) -> impl Iterator<Item = CellWrite> {
        let lines = &self.lines[self.calls[call].events.clone()];
        lines.iter().filter(move |line| line.call == call).filter_map(|line| line.write)
    }
    /// The board that the program prints, in reading order, with 0 where nothing was written.
    pub fn board(&self) -> Vec<i64> {
        let size = self.tiling.size();
        let mut board = vec![0; size.cell_count()];
        for write in self.lines.iter().filter_map(|line| line.write) {
            board[size.index_of(write.cell)] = write.value;
        }
        board
    }
}
