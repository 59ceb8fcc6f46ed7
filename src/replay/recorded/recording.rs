//! All that a program did on one board: its calls, and the lines that each ran.

use crate::board::tiling::{Cell, Tiling};
use crate::replay::LinePlace;
use crate::replay::program::Arguments;

#[derive(Clone, Debug)]
pub struct RecordedCall {
    /// Its sub-board and its hole, counted from 0, whatever the program calls them.
    pub arguments: Arguments,
    /// Indices into [`Recording::calls`].
    pub caller: Option<usize>,
    pub children: Vec<usize>,
    /// How many calls are above it on the stack.
    pub depth: usize,
    /// The index of the first line that it ran.
    pub first_line: usize,
    /// How many steps had begun when it began, and when it ended.
    pub steps_before: usize,
    pub steps_after: usize,
    /// The number of its tromino, if it got so far.
    pub t: i64,
}

/// The state just after a line has run.
#[derive(Clone, Copy, Debug)]
pub struct RecordedLine {
    /// An index into [`Recording::calls`].
    pub call: usize,
    pub place: LinePlace,
    pub named_cell: Option<Cell>,
    /// The count of trominoes as this call sees it.
    pub counter: u128,
    /// How many steps have begun.
    pub step: usize,
    pub write: Option<RecordedWrite>,
}

/// A number that is written to a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedWrite {
    pub cell: Cell,
    pub value: i64,
}

#[derive(Clone, Debug)]
pub struct Recording {
    /// The board that it was given.
    pub tiling: Tiling,
    /// In the order in which they were made. There is at least one.
    pub calls: Vec<RecordedCall>,
    pub lines: Vec<RecordedLine>,
    /// Whether the outermost call returned.
    pub has_finished: bool,
    pub is_right: bool,
    /// The index of the first line that does harm. There is one unless it is right.
    pub harm: Option<usize>,
}

impl Recording {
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

/// Makes a [`Recording`] as a program runs.
pub struct RecordingMaker {
    recording: Recording,
    /// The index of the innermost call.
    current: Option<usize>,
    step: usize,
}

impl RecordingMaker {
    pub fn new(tiling: Tiling) -> Self {
        let recording = Recording {
            tiling,
            calls: Vec::new(),
            lines: Vec::new(),
            has_finished: false,
            is_right: false,
            harm: None,
        };
        Self { recording, current: None, step: 0 }
    }

    pub fn enter(&mut self, arguments: Arguments) {
        let calls = &mut self.recording.calls;
        let call = calls.len();
        let caller = self.current.replace(call);
        if let Some(caller) = caller {
            calls[caller].children.push(call);
        }
        calls.push(RecordedCall {
            arguments,
            caller,
            children: Vec::new(),
            depth: caller.map_or(0, |caller| calls[caller].depth + 1),
            first_line: self.recording.lines.len(),
            steps_before: self.step,
            steps_after: self.step,
            t: 0,
        });
    }

    /// The next line begins a step, in which the innermost call places the tromino numbered `t`.
    pub fn begin_step(&mut self, t: i64) {
        self.step += 1;
        if let Some(call) = self.current {
            self.recording.calls[call].t = t;
        }
    }

    /// Adds a line of the innermost call, and returns its index.
    pub fn line(
        &mut self,
        place: LinePlace,
        named_cell: Option<Cell>,
        counter: u128,
        write: Option<RecordedWrite>,
    ) -> usize {
        let call = self.current.unwrap_or(0);
        self.recording.lines.push(RecordedLine {
            call,
            place,
            named_cell,
            counter,
            step: self.step,
            write,
        });
        self.recording.lines.len() - 1
    }

    pub fn leave(&mut self) {
        let Some(call) = self.current else { return };
        self.recording.calls[call].steps_after = self.step;
        self.current = self.recording.calls[call].caller;
    }

    /// The recording, with any calls that are still in progress ended where they are.
    pub fn finish(mut self) -> Recording {
        while self.current.is_some() {
            self.leave();
        }
        self.recording
    }

    pub fn arguments(&self) -> Option<Arguments> {
        Some(self.recording.calls[self.current?].arguments)
    }
}
